/* MPI, described as data: its functions and constants. Its rows and life cycles are in mpi/. */
#ifndef SPMD_CONTRACTS_MPI_H
#define SPMD_CONTRACTS_MPI_H

#include "contracts/registry.h"

typedef struct {
    const char *title;
    size_t count;
    const Row *rows;
} RowTable;

extern const RowTable *const mpi_row_tables[]; /* up to NULL */

void mpi_add_rows(Registry *registry);

void mpi_fill_vocabulary(Vocabulary *vocabulary, const Program *program, Arena *arena);

/* The name under which a function's row is listed: that of a profiling entry is the plain one. */
const char *mpi_row_name(const char *function);

/* NULL if no table lists it. A profiling entry and a large-count twin get the plain one's row. */
const Row *mpi_row_named(const char *function);

/* The row of another library's or a later standard's MPI function, or of MPICH's QMPI entries;
 * NULL for any other function. */
const Row *mpi_fallback_row(const char *function, Arena *arena);

#endif
