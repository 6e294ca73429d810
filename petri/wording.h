/* A call's data and envelope in words, as findings and witnesses name them. */
#ifndef SPMD_PETRI_WORDING_H
#define SPMD_PETRI_WORDING_H

#include "petri/explorer.h"

/* "3 MPI_INT", or "data" where nothing is known. */
const char *region_text(Arena *arena, Region region);

/* "tag 7" or "any tag". */
const char *tag_text(Explorer *explorer, Value tag);

#endif
