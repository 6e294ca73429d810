/* The functions that a submission's code calls or takes the address of. */
#ifndef SPMD_GRADE_USES_H
#define SPMD_GRADE_USES_H

#include "skeleton/program.h"

typedef struct {
    const char *function; /* as the source names it */
    Location location;
} Use;

/* Each function once, of those that code uses which main can lead to. Code in the units before
 * `first_unit` is followed, but its own uses are left out. The array borrows from the program. */
GArray *uses_of(Program *program, uint32_t first_unit);

#endif
