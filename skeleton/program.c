/* The program as its users see it: gathers records, has them linked, and decodes on demand. */
#include "skeleton/annotation_list.h"
#include "skeleton/optimisation.h"

typedef struct {
    uint32_t count;
    SymbolId *symbols;
} SymbolList;

struct Program {
    Arena *arena;
    bool is_borrower; /* of another program's inputs, files and records */
    Inputs *inputs;
    GHashTable *files;
    GPtrArray *records, *models;
    Linked linked;
    SymbolList constructors, destructors;
    GHashTable *header_constants; /* name to Constant */
    GArray *side_files;           /* of SideFile */
    GPtrArray *annotations;
};

static Program *empty_program(void)
{
    Program *program = g_new0(Program, 1);
    program->arena = arena_new();
    program->records = g_ptr_array_new();
    program->header_constants = g_hash_table_new(g_str_hash, g_str_equal);
    program->side_files = g_array_new(false, false, sizeof(SideFile));
    return program;
}

Program *program_new(void)
{
    Program *program = empty_program();
    program->inputs = inputs_new();
    program->files = g_hash_table_new(g_str_hash, g_str_equal);
    program->models = g_ptr_array_new();
    return program;
}

void program_free(Program *program)
{
    if (!program)
        return;
    if (!program->is_borrower) {
        inputs_free(program->inputs);
        g_hash_table_unref(program->files);
        g_ptr_array_unref(program->models);
    }
    if (program->linked.names)
        g_hash_table_unref(program->linked.names);
    g_hash_table_unref(program->header_constants);
    g_array_unref(program->side_files);
    g_clear_pointer(&program->annotations, g_ptr_array_unref);
    g_ptr_array_unref(program->records);
    arena_free(program->arena);
    g_free(program);
}

void program_add_library_directory(Program *program, const char *directory)
{
    inputs_add_library_directory(program->inputs, directory);
}

bool program_add_file(Program *program, const char *path, GError **error)
{
    RecordStore store = {program->arena, program->files, program->records, false};
    return inputs_read(program->inputs, &store, path, error);
}

bool program_add_models(Program *program, const char *path, GError **error)
{
    RecordStore store = {program->arena, program->files, program->models, true};
    Inputs *apart = inputs_new(); /* the models' symbol tables say nothing about the program */
    bool added = inputs_read(apart, &store, path, error);
    inputs_free(apart);
    return added;
}

void program_add_side_file(Program *program, const char *path, const char *contents)
{
    RecordStore store = {program->arena, program->files, program->records, false};
    g_autofree char *directory = g_get_current_dir();
    SideFile side_file = {
        store_source_file(&store, arena_string(program->arena, path), directory, false),
        arena_string(program->arena, contents)};
    g_array_append_val(program->side_files, side_file);
}

typedef struct {
    uint32_t library, priority, position;
    SymbolId symbol;
} Turn;

/* Shared libraries start before what needs them, which was read first. */
static int compare_turns(const void *left, const void *right)
{
    const Turn *first = left;
    const Turn *second = right;
    if (first->library != second->library)
        return first->library > second->library ? -1 : 1;
    if (first->priority != second->priority)
        return first->priority < second->priority ? -1 : 1;
    return (first->position > second->position) - (first->position < second->position);
}

static SymbolList order_structors(Program *program, bool after_main)
{
    g_autoptr(GArray) turns = g_array_new(false, false, sizeof(Turn));
    for (uint32_t i = 0; i < program->linked.unit_count; i++) {
        const LinkedUnit *unit = &program->linked.units[i];
        Structors list = after_main ? unit->record->destructors : unit->record->constructors;
        for (uint32_t k = 0; k < list.count; k++) {
            Turn turn = {unit->record->library, list.items[k].priority, turns->len,
                         unit->symbols[list.items[k].symbol]};
            g_array_append_val(turns, turn);
        }
    }
    g_array_sort(turns, compare_turns);
    SymbolList ordered = {turns->len, ARENA_NEW(program->arena, SymbolId, turns->len)};
    for (uint32_t i = 0; i < turns->len; i++)
        ordered.symbols[after_main ? turns->len - 1 - i : i] = g_array_index(turns, Turn, i).symbol;
    return ordered;
}

/* Units agree, as they use one MPI. The longest list is that of a unit that saw all of mpi.h. */
static void index_header_constants(Program *program)
{
    const LinkedUnit *best = NULL;
    for (uint32_t i = 0; i < program->linked.unit_count; i++) {
        const LinkedUnit *unit = &program->linked.units[i];
        if (!best || unit->record->header_constant_count > best->record->header_constant_count)
            best = unit;
    }
    if (!best)
        return;
    Cursor cursor = best->record->header_constants;
    uint32_t count = best->record->header_constant_count;
    Constant *values = ARENA_NEW(program->arena, Constant, count);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = record_read_string(best->record, &cursor);
        values[i] = unit_read_constant(best, &cursor);
        if (name && !cursor.failed)
            g_hash_table_insert(program->header_constants, (char *)name, &values[i]);
    }
}

void program_link(Program *program)
{
    program->linked =
        link_records(program->records, program->models, program->inputs, program->arena);
    program->constructors = order_structors(program, false);
    program->destructors = order_structors(program, true);
    index_header_constants(program);
    program->annotations =
        annotation_list_new(&program->linked, program->side_files, program->arena);
}

Program *program_of_unit(Program *program, uint32_t unit)
{
    Program *part = empty_program();
    part->is_borrower = true;
    /* Knowing no providers, it finds what the compile of that unit found. */
    part->inputs = inputs_new();
    part->models = program->models;
    g_ptr_array_add(part->records, program->records->pdata[unit]);
    program_link(part);
    inputs_free(g_steal_pointer(&part->inputs));
    return part;
}

uint32_t program_unit_count(const Program *program)
{
    return program->records->len;
}

const Unit *program_unit(const Program *program, uint32_t unit)
{
    uint32_t own = program->records->len;
    const Record *record =
        unit < own ? program->records->pdata[unit] : program->models->pdata[unit - own];
    return &record->unit;
}

uint32_t program_symbol_count(const Program *program)
{
    return program->linked.symbol_count;
}

const Symbol *program_symbol(const Program *program, SymbolId symbol)
{
    return &program->linked.symbols[symbol].symbol;
}

bool program_is_unoptimised(const Program *program, SymbolId symbol)
{
    return program->linked.symbols[symbol].stored->flags & STORED_UNOPTIMISED;
}

SymbolId program_find(const Program *program, const char *name)
{
    return linked_find(&program->linked, name);
}

const char *program_display_name(Program *program, SymbolId symbol)
{
    const LinkedSymbol *linked = &program->linked.symbols[symbol];
    return linked->display_name ? linked->display_name : linked->symbol.name;
}

const Annotation *const *program_annotations(Program *program, uint32_t *count)
{
    *count = program->annotations->len;
    return (const Annotation *const *)program->annotations->pdata;
}

void program_drop_annotations(Program *program, uint32_t first_unit)
{
    for (guint unit = first_unit; unit < program->records->len; unit++)
        ((Record *)program->records->pdata[unit])->annotation_count = 0;
}

/* The plugin takes the name from the declaration, so neither mangling nor an asm label shows. */
const char *program_source_name(Program *program, SymbolId function)
{
    const LinkedSymbol *linked = &program->linked.symbols[function];
    return linked->stored->flags & STORED_AUXILIARY ? linked->symbol.name
                                                    : program_display_name(program, function);
}

uint32_t program_argument_position(const Program *program, SymbolId function, uint32_t index)
{
    const StoredSymbol *shifted = program->linked.symbols[function].shifted;
    if (!shifted || index == NO_INDEX)
        return index;
    if (index < shifted->position_count)
        return shifted->positions[index];
    return shifted->parameter_count + (index - shifted->position_count);
}

static LinkedSymbol *definition(const Program *program, SymbolId symbol, uint32_t kind)
{
    if (symbol >= program->linked.symbol_count)
        return NULL;
    LinkedSymbol *linked = &program->linked.symbols[symbol];
    uint32_t flags = linked->symbol.flags & (SYMBOL_DEFINED | SYMBOL_FUNCTION);
    return flags == (SYMBOL_DEFINED | kind) ? linked : NULL;
}

/* A body that passed the checksum and is malformed all the same counts as missing. */
static void disown(LinkedSymbol *linked)
{
    linked->symbol.flags &= ~(uint32_t)SYMBOL_DEFINED;
}

const Function *program_function(Program *program, SymbolId symbol)
{
    LinkedSymbol *linked = definition(program, symbol, SYMBOL_FUNCTION);
    if (!linked || linked->function)
        return linked ? linked->function : NULL;
    uint32_t unit = linked->symbol.unit;
    Function *function =
        unit_load_function(&program->linked.units[unit], linked->stored, program->arena);
    if (!function) {
        disown(linked);
        return NULL;
    }
    function->symbol = symbol;
    function->unit = unit;
    linked->function = function;
    return function;
}

const Global *program_global(Program *program, SymbolId symbol)
{
    LinkedSymbol *linked = definition(program, symbol, 0);
    if (!linked)
        return NULL;
    if (!linked->global)
        linked->global = unit_load_global(&program->linked.units[linked->symbol.unit],
                                          linked->stored, program->arena);
    if (!linked->global)
        disown(linked);
    return linked->global;
}

const SymbolId *program_constructors(const Program *program, uint32_t *count)
{
    *count = program->constructors.count;
    return program->constructors.symbols;
}

const SymbolId *program_destructors(const Program *program, uint32_t *count)
{
    *count = program->destructors.count;
    return program->destructors.symbols;
}

bool program_header_constant(const Program *program, const char *name, Constant *value)
{
    const Constant *found = g_hash_table_lookup(program->header_constants, name);
    if (found)
        *value = *found;
    return found != NULL;
}

Architecture program_architecture(const Program *program)
{
    if (!program->records->len)
        return ARCHITECTURE_OTHER;
    return ((const Record *)program->records->pdata[0])->architecture;
}
