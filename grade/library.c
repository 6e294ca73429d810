/* Indexes the rows of contracts/ by name. */
#include "grade/library.h"

#include "contracts/mpi.h"
#include "contracts/shmem.h"

#include <string.h>

struct Library {
    Arena *arena;
    GHashTable *rows; /* name to Row */
    GPtrArray *names;
};

Library *library_new(void)
{
    Library *library = g_new(Library, 1);
    *library = (Library){arena_new(), g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new()};
    for (const RowTable *const *table = mpi_row_tables; *table; table++) {
        for (const Row *row = (*table)->rows; row < (*table)->rows + (*table)->count; row++) {
            g_ptr_array_add(library->names, (char *)row->name);
            g_hash_table_insert(library->rows, (char *)row->name, (Row *)row);
            if (row->flags & ROW_HAS_LARGE)
                g_hash_table_insert(library->rows, arena_printf(library->arena, "%s_c", row->name),
                                    (Row *)row);
        }
    }
    return library;
}

void library_free(Library *library)
{
    g_ptr_array_unref(library->names);
    g_hash_table_unref(library->rows);
    arena_free(library->arena);
    g_free(library);
}

const Row *library_row(Library *library, const char *function)
{
    const char *name = mpi_row_name(function);
    const Row *row = g_hash_table_lookup(library->rows, name);
    if (!row && (row = shmem_row(arena_string(library->arena, name), library->arena)))
        g_hash_table_insert(library->rows, arena_string(library->arena, name), (Row *)row);
    return row;
}

const GPtrArray *library_names(const Library *library)
{
    return library->names;
}

bool library_matches(Library *library, const char *pattern, const char *function)
{
    const Row *row = library_row(library, function);
    if (strcmp(pattern, "collectives") == 0)
        return row && row_moves_data_collectively(row);
    return g_pattern_match_simple(pattern, function) ||
           (row && g_pattern_match_simple(pattern, row->name));
}

bool row_exchanges(const Row *row)
{
    return !(row->flags & (ROW_OPENS | ROW_CLOSES)) &&
           (row->primitive == DO_TRANSFER || row->primitive == DO_COLLECTIVE ||
            row->primitive == DO_ACCESS);
}

bool row_moves_data_collectively(const Row *row)
{
    return row->primitive == DO_COLLECTIVE && row->form > FLOW_BARRIER && row->form < FLOW_LOCAL;
}
