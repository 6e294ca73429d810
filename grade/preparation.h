/* What is done once for a class: the teacher's sources are compiled, and the reference is checked.
 */
#ifndef SPMD_GRADE_PREPARATION_H
#define SPMD_GRADE_PREPARATION_H

#include "grade/course.h"

/* For a process of its own, like grade_submission. The result has the members `records` and
 * `reference` for the Course; or `error`, and maybe the compiler's `messages`. */
json_t *prepare_course(Course *course, const char *folder);

#endif
