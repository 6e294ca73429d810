/* One row for each MPI function: the list of their tables, and the names that they go by. */
#include "contracts/mpi/rows.h"

const RowTable *const mpi_row_tables[] = {&mpi_point_to_point,
                                          &mpi_partitioned,
                                          &mpi_requests,
                                          &mpi_collectives,
                                          &mpi_communicators,
                                          &mpi_groups,
                                          &mpi_topologies,
                                          &mpi_datatypes,
                                          &mpi_environment,
                                          &mpi_sessions,
                                          &mpi_info,
                                          &mpi_processes,
                                          &mpi_tools,
                                          &mpi_extensions,
                                          &mpi_files,
                                          &mpi_windows,
                                          NULL};

void mpi_add_rows(Registry *registry)
{
    for (const RowTable *const *table = mpi_row_tables; *table; table++)
        for (size_t i = 0; i < (*table)->count; i++)
            registry_add_row(registry, &(*table)->rows[i]);
}

const char *mpi_row_name(const char *function)
{
    return g_str_has_prefix(function, "PMPI_") || g_str_has_prefix(function, "PMPIX_")
               ? function + 1
               : function;
}

const Row *mpi_row_named(const char *function)
{
    const char *name = mpi_row_name(function);
    for (const RowTable *const *table = mpi_row_tables; *table; table++) {
        for (const Row *row = (*table)->rows; row < (*table)->rows + (*table)->count; row++) {
            const char *rest = g_str_has_prefix(name, row->name) ? name + strlen(row->name) : NULL;
            if (rest && (!*rest || (row->flags & ROW_HAS_LARGE && strcmp(rest, LARGE_ENDING) == 0)))
                return row;
        }
    }
    return NULL;
}

const Row *mpi_fallback_row(const char *function, Arena *arena)
{
    if (!g_str_has_prefix(function, "MPI_") && !g_str_has_prefix(function, "MPIX_") &&
        !g_str_has_prefix(function, "QMPI"))
        return NULL;
    Row *row = ARENA_NEW(arena, Row, 1);
    *row = (Row){.name = function, .primitive = DO_UNMODELLED, .flags = ROW_ANY_TIME};
    return row;
}
