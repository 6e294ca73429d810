/* What the skeleton knows of the machine code that was made beside it. */
#ifndef SPMD_SKELETON_OPTIMISATION_H
#define SPMD_SKELETON_OPTIMISATION_H

#include "skeleton/program.h"

/* Whether the function was compiled at -O0, so that its code is in the order of its source. */
bool program_is_unoptimised(const Program *program, SymbolId symbol);

#endif
