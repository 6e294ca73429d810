/* A value as a term over the rank, P, inputs and loop indices, for reading. */
#ifndef SPMD_ANALYSIS_TERMS_H
#define SPMD_ANALYSIS_TERMS_H

#include "analysis/analyses.h"

/* Such as "(rank + 1) % P". What no term expresses appears under its name in the source. The text
 * lives as long as `analyses`. */
const char *term_text(Analyses *analyses, const Function *function, Operand operand);

/* The same for an argument of a call. It is the better choice there: a named constant, an address
 * and what has no readable term appear as the user wrote them. */
const char *term_argument_text(Analyses *analyses, const Function *function,
                               const Argument *argument);

/* Shows `read` the term itself, which lasts only for that call. Where the callers of the function
 * make it differ, it is in terms of the parameters. */
struct Terms;
struct Term;
void term_read(Analyses *analyses, const Function *function, Operand operand,
               void (*read)(struct Terms *terms, const struct Term *term, void *data), void *data);

#endif
