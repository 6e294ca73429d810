/* The grade of one submission. */
#ifndef SPMD_GRADE_SUBMISSION_H
#define SPMD_GRADE_SUBMISSION_H

#include "grade/course.h"

/* For a process of its own: it makes `folder`, and moves there. The path is absolute. */
Sheet *grade_submission(Course *course, const char *path, const char *folder);

#endif
