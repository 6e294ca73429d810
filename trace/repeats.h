/* Finds the rounds that a sequence repeats, at every depth of nesting. */
#ifndef SPMD_TRACE_REPEATS_H
#define SPMD_TRACE_REPEATS_H

#include <stdint.h>

/* Where a round stands four times or more in a row, the elements of all but the first and the last
 * get its length in `periods`. The other elements are left as they are. */
void repeats_mark(const uint64_t *sequence, uint32_t length, uint32_t *periods);

#endif
