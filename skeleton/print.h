/* The skeleton as text, for debugging and tests. */
#ifndef SPMD_SKELETON_PRINT_H
#define SPMD_SKELETON_PRINT_H

#include "skeleton/program.h"

#include <stdio.h>

/* A line with the symbol's flags, then its body or initial value if it has one. */
void symbol_print(FILE *stream, Program *program, SymbolId id);

#endif
