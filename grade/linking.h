/* Which programs the units of a submission make with the teacher's, and whether they would link. */
#ifndef SPMD_GRADE_LINKING_H
#define SPMD_GRADE_LINKING_H

#include "grade/course.h"

typedef struct {
    char *name;          /* of the file that defines main */
    GPtrArray *records;  /* the paths of the skeletons of the submission's units */
    GPtrArray *errors;   /* what a linker would say */
    GPtrArray *replaced; /* the library's functions that the submission defines */
    GPtrArray *unused;   /* the sources that it does not need */
    bool has_spare_main; /* the submission's, in whose place the teacher's runs */
    char *rivalry;       /* says which two sources could have served; or NULL */
} LinkPlan;

/* At least one plan: one for each main. `records` are the skeletons of the `sources`, in turn. NULL
 * if one cannot be read. */
GPtrArray *plan_links(const Course *course, const GPtrArray *sources, const GPtrArray *records,
                      GError **error);

#endif
