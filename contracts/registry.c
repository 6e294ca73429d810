/* Rows by name and by symbol, life cycles by subject, contracts by symbol, and the lookups on them.
 */
#include "contracts/registry.h"

#include "contracts/mpi.h"
#include "contracts/openmp.h"
#include "contracts/parties.h"
#include "contracts/shmem.h"

struct Registry {
    Arena *arena;
    Program *program;
    GHashTable *symbols; /* row name -> GSList of the SymbolIds that go by it */
    const Row **rows;    /* by symbol */
    const LifeCycle *cycles[HANDLE_KIND_COUNT];
    Vocabulary vocabulary;
    bool has_rows, has_sessions, has_large_names, has_teams;
    Statements statements; /* the program's own */
    GPtrArray *parties;
    Party **party_of; /* by symbol */
};

static void index_bodiless_functions(Registry *registry)
{
    for (SymbolId id = 0; id < program_symbol_count(registry->program); id++) {
        const Symbol *symbol = program_symbol(registry->program, id);
        if ((symbol->flags & (SYMBOL_FUNCTION | SYMBOL_DEFINED)) != SYMBOL_FUNCTION)
            continue;
        const char *name = mpi_row_name(symbol->name);
        GSList *link = ARENA_NEW(registry->arena, GSList, 1);
        *link = (GSList){GUINT_TO_POINTER(id), g_hash_table_lookup(registry->symbols, name)};
        g_hash_table_insert(registry->symbols, (char *)name, link);
        registry->has_large_names |= g_str_has_suffix(name, "_c");
        const Row *row = shmem_row(name, registry->arena);
        registry->rows[id] = row ? row : mpi_fallback_row(name, registry->arena);
    }
}

static void read_shipped_contracts(Registry *registry)
{
    static const unsigned char text[] = {
#include "shipped_contracts.inc"
        0};
    static const char *const names[HANDLE_KIND_COUNT] = {
        "process", "communicator",     "group", "datatype",      "operator",
        "request", "message",          "info",  "error_handler", "window",
        "file",    "session",          "key",   "memory",        "team",
        "context", "symmetric_process"};
    Statements shipped;
    statements_init(&shipped, registry->arena);
    statements_read(&shipped, (const char *)text, NULL);
    for (HandleKind kind = 0; kind < HANDLE_KIND_COUNT; kind++)
        registry->cycles[kind] = statements_cycle(&shipped, names[kind]);
    g_assert(shipped.complaints->items->len == 0);
    statements_clear(&shipped);
}

static void read_own_contracts(Registry *registry)
{
    Program *program = registry->program;
    uint32_t count;
    const Annotation *const *annotations = program_annotations(program, &count);
    statements_init(&registry->statements, registry->arena);
    for (uint32_t i = 0; i < count; i++)
        statements_read(&registry->statements, annotations[i]->text, annotations[i]);
    statements_resolve(&registry->statements);
    registry->party_of = ARENA_NEW(registry->arena, Party *, program_symbol_count(program));
    registry->parties = parties_find(program, &registry->statements, registry->party_of);
    for (guint i = 0; i < registry->parties->len; i++) {
        const Party *party = registry->parties->pdata[i];
        if (party->row && !(program_symbol(program, party->symbol)->flags & SYMBOL_DEFINED))
            registry->rows[party->symbol] = party->row;
    }
}

Registry *registry_new(Program *program)
{
    Arena *arena = arena_new();
    Registry *registry = ARENA_NEW(arena, Registry, 1);
    *registry = (Registry){
        .arena = arena,
        .program = program,
        .symbols = g_hash_table_new(g_str_hash, g_str_equal),
        .rows = ARENA_NEW(arena, const Row *, program_symbol_count(program)),
    };
    index_bodiless_functions(registry);
    mpi_fill_vocabulary(&registry->vocabulary, program, arena);
    shmem_fill_vocabulary(&registry->vocabulary, program, arena);
    mpi_add_rows(registry);
    read_shipped_contracts(registry);
    read_own_contracts(registry);
    for (SymbolId id = 0; id < program_symbol_count(program); id++) {
        registry->has_rows |= registry->rows[id] != NULL;
        registry->has_sessions |=
            registry->rows[id] && registry->rows[id]->handle == HANDLE_SESSION;
    }
    registry->has_teams = openmp_threads_communicate(program, registry);
    return registry;
}

void registry_free(Registry *registry)
{
    if (!registry)
        return;
    g_hash_table_unref(registry->symbols);
    g_ptr_array_unref(registry->parties);
    statements_clear(&registry->statements);
    arena_free(registry->arena);
}

void registry_add_row(Registry *registry, const Row *row)
{
    for (GSList *link = g_hash_table_lookup(registry->symbols, row->name); link; link = link->next)
        registry->rows[GPOINTER_TO_UINT(link->data)] = row;
    if (!(row->flags & ROW_HAS_LARGE) || !registry->has_large_names)
        return;
    g_autofree char *name = g_strconcat(row->name, LARGE_ENDING, NULL);
    if (g_hash_table_contains(registry->symbols, name)) {
        Row *large = arena_copy(registry->arena, row, sizeof *row);
        large->name = arena_string(registry->arena, name);
        large->flags ^= ROW_HAS_LARGE | ROW_LARGE;
        registry_add_row(registry, large);
    }
}

const Party *registry_party(const Registry *registry, SymbolId symbol)
{
    return symbol == NO_INDEX ? NULL : registry->party_of[symbol];
}

const GPtrArray *registry_parties(const Registry *registry)
{
    return registry->parties;
}

const Findings *registry_complaints(const Registry *registry)
{
    return registry->statements.complaints;
}

const Row *registry_row(const Registry *registry, SymbolId symbol)
{
    return symbol == NO_INDEX ? NULL : registry->rows[symbol];
}

bool registry_has_rows(const Registry *registry)
{
    return registry->has_rows;
}

bool registry_has_teams(const Registry *registry)
{
    return registry->has_teams;
}

TeamStep registry_team_step(const Registry *registry, SymbolId symbol)
{
    const Symbol *called = registry->has_teams && symbol != NO_INDEX
                               ? program_symbol(registry->program, symbol)
                               : NULL;
    return called && !(called->flags & SYMBOL_DEFINED) ? openmp_step(called->name) : TEAM_NONE;
}

bool registry_has_sessions(const Registry *registry)
{
    return registry->has_sessions;
}

const LifeCycle *registry_life_cycle(const Registry *registry, HandleKind subject)
{
    return registry->cycles[subject];
}

const Vocabulary *registry_vocabulary(const Registry *registry)
{
    return &registry->vocabulary;
}

const Predefined *vocabulary_find(const Vocabulary *vocabulary, HandleKind kind, Constant value)
{
    /* The header's integers are sign-extended and a register's are not. */
    uint64_t mask = vocabulary->handle_bytes[kind] == 4 ? UINT32_MAX : UINT64_MAX;
    for (uint32_t i = 0; i < vocabulary->predefined_count; i++) {
        const Predefined *handle = &vocabulary->predefined[i];
        if (handle->kind == kind && handle->value.kind == value.kind &&
            ((handle->value.bits ^ value.bits) & mask) == 0 &&
            (value.kind != CONSTANT_ADDRESS || handle->value.symbol == value.symbol))
            return handle;
    }
    return NULL;
}
