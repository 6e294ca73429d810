/* Turns what was observed of one program into its grade. */
#ifndef SPMD_GRADE_ASSESSMENT_H
#define SPMD_GRADE_ASSESSMENT_H

#include "grade/observation.h"
#include "grade/quoting.h"

/* Adds the verdict and the criteria, but not the score. False if the program never communicates. */
bool assess(const Observation *observation, Quoting *quoting, Sheet *sheet);

#endif
