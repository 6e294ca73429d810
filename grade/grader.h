/* Grades a class. */
#ifndef SPMD_GRADE_GRADER_H
#define SPMD_GRADE_GRADER_H

#include "grade/course.h"
#include "grade/workers.h"

/* A sheet for each of the paths, in their order. NULL on failure, and with no error if a signal
 * asked the program to end; see workers_run. It leaves files in `scratch`, a real and empty folder.
 * Progress, and what Clang says of the teacher's files, go to `log`. */
json_t *grade_all(const GPtrArray *paths, const Exercise *exercise, const Toolchain *toolchain,
                  const WorkLimits *limits, const char *scratch, FILE *log, GError **error);

#endif
