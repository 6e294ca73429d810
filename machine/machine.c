/* The machine's tables: what each symbol stands for, prepared on first use. */
#include "machine/floats.h"
#include "machine/internal.h"

Machine *machine_new(Program *program, const Registry *registry, Analyses *analyses)
{
    Arena *arena = arena_new();
    Machine *machine = ARENA_NEW(arena, Machine, 1);
    *machine = (Machine){.arena = arena,
                         .program = program,
                         .registry = registry,
                         .analyses = analyses,
                         .symbol_count = program_symbol_count(program),
                         .symbols = ARENA_NEW(arena, SymbolInfo, program_symbol_count(program)),
                         .assumptions = g_ptr_array_new(),
                         .floats = float_table_new(),
                         .inputs = inputs_table_new()};
    machine->targets = targets_new(&machine->steps);
    return machine;
}

void machine_free(Machine *machine)
{
    for (SymbolId symbol = 0; symbol < machine->symbol_count; symbol++)
        object_unref(machine->symbols[symbol].image);
    g_ptr_array_unref(machine->assumptions);
    targets_free(machine->targets);
    float_table_free(machine->floats);
    inputs_table_free(machine->inputs);
    arena_free(machine->arena);
}

void machine_bound(Machine *machine, const char *format, ...)
{
    if (machine->bound)
        return;
    va_list arguments;
    va_start(arguments, format);
    machine->bound = arena_vprintf(machine->arena, format, arguments);
    va_end(arguments);
}

void machine_lesser_bound(Machine *machine, const char *what, Location location)
{
    if (!machine->lesser_bound)
        machine->lesser_bound =
            arena_printf(machine->arena, "%s at %s", what, machine_place(machine, location));
}

void machine_assume(Machine *machine, const char *text)
{
    if (!g_ptr_array_find(machine->assumptions, text, NULL))
        g_ptr_array_add(machine->assumptions, (char *)text);
}

const char *machine_place(Machine *machine, Location location)
{
    if (!location.file)
        return "an unknown place";
    g_autofree char *name = g_path_get_basename(location.file->name);
    return arena_printf(machine->arena, "%s:%u", name, location.line);
}

static Code *prepare_code(Machine *machine, const Function *function)
{
    Value *constants = ARENA_NEW(machine->arena, Value, function->constant_count);
    for (uint32_t i = 0; i < function->constant_count; i++) {
        constants[i] = constant_value(function->constants[i]);
        if (constants[i].kind == VALUE_OPAQUE)
            constants[i].bits = mix(function->symbol, i);
    }
    Code *code = ARENA_NEW(machine->arena, Code, 1);
    *code = (Code){.function = function,
                   .control = control_of(machine->analyses, function),
                   .constants = constants,
                   .slot_count = function->register_count + function->loop_count,
                   .loops = ARENA_NEW(machine->arena, LoopRecord, function->loop_count)};
    return code;
}

const SymbolInfo *machine_symbol(Machine *machine, SymbolId id)
{
    SymbolInfo *info = &machine->symbols[id];
    if (info->is_resolved)
        return info;
    info->is_resolved = true;
    const Symbol *symbol = program_symbol(machine->program, id);
    info->row = registry_row(machine->registry, id);
    info->is_team_step = registry_team_step(machine->registry, id) != TEAM_NONE;
    info->is_party = registry_party(machine->registry, id);
    if (!info->row && (!(symbol->flags & SYMBOL_DEFINED) || (symbol->flags & SYMBOL_MODEL)))
        info->native = library_native(symbol->name);
    const Function *function = info->native ? NULL : program_function(machine->program, id);
    if (function)
        info->code = prepare_code(machine, function);
    return info;
}

SymbolId machine_function_at(const Machine *machine, uint64_t address)
{
    SymbolId id = address_object(address);
    bool is_function = is_address(address) && id < machine->symbol_count &&
                       (program_symbol(machine->program, id)->flags & SYMBOL_FUNCTION);
    return is_function ? id : NO_INDEX;
}

static Object *defined_image(Machine *machine, const Symbol *symbol, const Global *global)
{
    Object *image = object_new(OBJECT_GLOBAL, symbol->size, concrete(0));
    uint64_t length = MIN(global->byte_count, image->size), uncharged = 0;
    for (uint64_t offset = 0; offset < length; offset += sizeof(uint64_t)) {
        uint64_t word = 0;
        uint32_t bytes = MIN(sizeof word, length - offset);
        memcpy(&word, global->bytes + offset, bytes);
        if (word != 0)
            object_write(image, offset, bytes, concrete(word), &uncharged);
    }
    for (uint32_t i = 0; i < global->relocation_count; i++) {
        const Relocation *relocation = &global->relocations[i];
        Value value = constant_value(relocation->value);
        if (value.kind == VALUE_OPAQUE)
            value.bits = mix(g_str_hash(symbol->name), relocation->offset);
        if (relocation->offset + sizeof(uint64_t) <= image->size)
            object_write(image, relocation->offset, sizeof(uint64_t), value, &uncharged);
    }
    image->grown_at = 0;
    image->name = global->name;
    image->type = global->type;
    image->origin = global->declared.file ? &global->declared : NULL;
    machine->steps += length / 64;
    return image;
}

/* A library's variable is not known, unless it holds a predefined handle. */
static Object *foreign_image(Machine *machine, SymbolId id)
{
    Object *image = object_new(OBJECT_GLOBAL, MAX_OBJECT_BYTES, opaque(mix(id, id), 0));
    const Vocabulary *vocabulary = registry_vocabulary(machine->registry);
    for (uint32_t i = 0; i < vocabulary->predefined_count; i++) {
        const Predefined *handle = &vocabulary->predefined[i];
        if (handle->value.kind != CONSTANT_ADDRESS || handle->value.symbol != id)
            continue;
        machine->symbols[id].is_predefined = true;
        if (handle->is_variable)
            object_write(image, 0, vocabulary->handle_bytes[handle->kind],
                         constant_value(handle->value), &machine->steps);
    }
    return image;
}

Object *machine_global_image(Machine *machine, SymbolId id)
{
    SymbolInfo *info = &machine->symbols[id];
    const Symbol *symbol = program_symbol(machine->program, id);
    if (info->image || (symbol->flags & SYMBOL_FUNCTION))
        return info->image;
    const Global *global = program_global(machine->program, id);
    info->image = global ? defined_image(machine, symbol, global) : foreign_image(machine, id);
    info->image->is_read_only = symbol->flags & SYMBOL_CONSTANT;
    return info->image;
}

static bool dominates(const Function *function, uint32_t above, uint32_t block)
{
    while (block != NO_INDEX && block > above)
        block = function->blocks[block].dominator;
    return block == above;
}

static bool runs_every_round(const Function *function, uint32_t loop, uint32_t block)
{
    const Block *header = &function->blocks[function->loops[loop].header];
    for (uint32_t i = 0; i < header->predecessor_count; i++)
        if (loop_contains(function, loop, header->predecessors[i]) &&
            !dominates(function, block, header->predecessors[i]))
            return false;
    return true;
}

uint32_t code_loop_test(const Code *code, uint32_t loop)
{
    const Function *function = code->function;
    for (uint32_t index = function->loops[loop].header; index < function->block_count; index++) {
        const Block *block = &function->blocks[index];
        if (block->loop != loop || block_terminator(function, index)->op != OP_BRANCH)
            continue;
        for (uint32_t side = 0; side < 2; side++) {
            uint32_t target = block->successors[side].block;
            if (!loop_contains(function, loop, target) && !code->control->blocks[target].doomed &&
                runs_every_round(function, loop, index))
                return index;
        }
    }
    return NO_INDEX;
}
