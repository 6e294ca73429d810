/* Follows every address in the skeleton from main: of code and of data, so that a table of function
 * pointers is seen too. */
#include "grade/uses.h"

typedef struct {
    Program *program;
    uint32_t first_unit;
    bool *is_met, *is_listed; /* by symbol */
    GArray *queue;            /* SymbolId */
    GArray *uses;
    const Function *function; /* being read */
    Location location;
    bool is_own;
} Walk;

static void meet(Walk *walk, SymbolId symbol)
{
    if (!walk->is_met[symbol])
        g_array_append_val(walk->queue, symbol);
    walk->is_met[symbol] = true;
}

static void meet_constant(Walk *walk, const Constant *constant)
{
    if (constant->kind != CONSTANT_ADDRESS)
        return;
    meet(walk, constant->symbol);
    const Symbol *symbol = program_symbol(walk->program, constant->symbol);
    if (!walk->is_own || walk->is_listed[constant->symbol] || !(symbol->flags & SYMBOL_FUNCTION))
        return;
    walk->is_listed[constant->symbol] = true;
    /* An asm label gives a library's function another name in the source. */
    bool is_mangled = g_str_has_prefix(symbol->name, "_Z");
    Use use = {is_mangled ? program_display_name(walk->program, constant->symbol) : symbol->name,
               walk->location};
    g_array_append_val(walk->uses, use);
}

static void meet_operand(Operand operand, void *data)
{
    Walk *walk = data;
    if (operand_is_constant(operand))
        meet_constant(walk, operand_constant(walk->function, operand));
}

static void read_symbol(Walk *walk, SymbolId id)
{
    uint32_t unit = program_symbol(walk->program, id)->unit;
    if (unit >= program_unit_count(walk->program))
        return;
    walk->is_own = unit >= walk->first_unit;
    const Function *function = walk->function = program_function(walk->program, id);
    for (uint32_t i = 0; function && i < function->instruction_count; i++) {
        walk->location = instruction_location(function, &function->instructions[i]);
        instruction_each_operand(function, &function->instructions[i], meet_operand, walk);
    }
    const Global *global = program_global(walk->program, id);
    for (uint32_t i = 0; global && i < global->relocation_count; i++) {
        walk->location = global->declared;
        meet_constant(walk, &global->relocations[i].value);
    }
}

GArray *uses_of(Program *program, uint32_t first_unit)
{
    g_autofree bool *is_met = g_new0(bool, program_symbol_count(program));
    g_autofree bool *is_listed = g_new0(bool, program_symbol_count(program));
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(SymbolId));
    Walk walk = {program,   first_unit, is_met,
                 is_listed, queue,      .uses = g_array_new(false, false, sizeof(Use))};
    meet(&walk, program_find(program, "main"));
    for (int is_late = 0; is_late < 2; is_late++) {
        uint32_t count;
        const SymbolId *roots =
            (is_late ? program_destructors : program_constructors)(program, &count);
        for (uint32_t i = 0; i < count; i++)
            meet(&walk, roots[i]);
    }
    for (guint i = 0; i < queue->len; i++)
        read_symbol(&walk, g_array_index(queue, SymbolId, i));
    return walk.uses;
}
