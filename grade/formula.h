/* A limit as a function of the process count, such as 2 * ceil(log2(P)). */
#ifndef SPMD_GRADE_FORMULA_H
#define SPMD_GRADE_FORMULA_H

#include "grade/basics.h"

/* The largest whole number that the formula allows at that count. It fails only on a formula that
 * is malformed, whatever the count; one that has no value there allows nothing. */
bool formula_limit(const char *formula, uint32_t count, int64_t *limit, GError **error);

#endif
