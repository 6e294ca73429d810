/* Judges what an exercise asks beyond freedom from findings. */
#ifndef SPMD_GRADE_REQUIREMENTS_H
#define SPMD_GRADE_REQUIREMENTS_H

#include "grade/observation.h"

/* call_requirements.c: those that are required, and those that are forbidden. */
void judge_calls(const Observation *observation, Sheet *sheet);

/* run_requirements.c: the process counts, and the communication itself. Returns runs that fail a
 * requirement; or NULL. */
const Runs *judge_runs(const Observation *observation, Sheet *sheet);

/* The patterns of a reference solution, for Course.reference; NULL if it cannot serve as one. */
json_t *describe_reference(const Observation *observation, GError **error);

#endif
