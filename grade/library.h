/* The functions of MPI and OpenSHMEM by name, and the patterns by which an exercise names calls. */
#ifndef SPMD_GRADE_LIBRARY_H
#define SPMD_GRADE_LIBRARY_H

#include "contracts/row.h"
#include "grade/basics.h"

typedef struct Library Library;

Library *library_new(void);
void library_free(Library *library);

/* NULL for any other function. A profiling entry and a large-count twin get the plain one's row. */
const Row *library_row(Library *library, const char *function);

/* The names of MPI's functions. */
const GPtrArray *library_names(const Library *library);

/* A pattern is a name, in which * and ? stand for anything, or the word `collectives`. */
bool library_matches(Library *library, const char *pattern, const char *function);

/* Whether it involves another rank. */
bool row_exchanges(const Row *row);

/* Whether it is a collective that moves the program's data between ranks. */
bool row_moves_data_collectively(const Row *row);

#endif
