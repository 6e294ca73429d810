/* Indexes the rows of contracts/ by name. */
#include "grade/library.h"

#include "contracts/mpi.h"
#include "contracts/shmem.h"

#include <string.h>

struct Library {
    Arena *arena;
    GHashTable *rows; /* those that were asked for, by name */
    GPtrArray *names;
};

Library *library_new(void)
{
    Library *library = g_new(Library, 1);
    *library = (Library){arena_new(), g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new()};
    for (const RowTable *const *table = mpi_row_tables; *table; table++)
        for (const Row *row = (*table)->rows; row < (*table)->rows + (*table)->count; row++)
            g_ptr_array_add(library->names, (char *)row->name);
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
    void *known;
    if (g_hash_table_lookup_extended(library->rows, function, NULL, &known))
        return known;
    char *name = arena_string(library->arena, function);
    const Row *row = mpi_row_named(name);
    row = row ? row : shmem_row(name, library->arena);
    g_hash_table_insert(library->rows, name, (Row *)row);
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
