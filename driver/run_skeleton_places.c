/* Tells from the skeleton which call in the source a site of the machine code is.
 *
 * Unoptimised code has its calls in the order of the source. Otherwise the site may be any call in
 * its function, or in one that was inlined there, whose tag does not rule it out. */
#include "contracts/mpi.h"
#include "driver/run_places.h"
#include "skeleton/optimisation.h"

#include <string.h>

typedef struct {
    const Function *function;
    const Instruction *instruction;
} SourceCall;

static const Location *location_of(const SourceCall *call)
{
    return &call->function->locations[call->instruction->location];
}

static void add_calls(Program *program, SymbolId caller, SymbolId callee, GArray *calls)
{
    const Symbol *symbol = program_symbol(program, caller);
    bool mentions = false;
    for (uint32_t i = 0; i < symbol->callee_count; i++)
        mentions |= symbol->callees[i] == callee;
    const Function *function = mentions ? program_function(program, caller) : NULL;
    for (uint32_t i = 0; function && i < function->instruction_count; i++) {
        SourceCall call = {function, &function->instructions[i]};
        if (call.instruction->op == OP_CALL && call_target(function, call.instruction) == callee)
            g_array_append_val(calls, call);
    }
}

static int compare_places(const void *a, const void *b)
{
    const Location *first = location_of(a), *second = location_of(b);
    return first->line != second->line ? (int)(first->line - second->line)
                                       : (int)(first->column - second->column);
}

static bool may_have_tag(const SourceCall *call, const JournalSite *site)
{
    const Row *row = site->has_tag && site->tag >= 0 ? mpi_row_named(site->function) : NULL;
    if (!row || row_has(row, ROLE_SEND_TAG) == row_has(row, ROLE_RECEIVE_TAG))
        return true;
    uint32_t position =
        MAX(row_parameter(row, ROLE_SEND_TAG, 0), row_parameter(row, ROLE_RECEIVE_TAG, 0));
    const CallSite *arguments = &call->function->calls[call->instruction->extra];
    if (position >= arguments->argument_count ||
        !operand_is_constant(arguments->arguments[position].value))
        return true;
    const Constant *tag = operand_constant(call->function, arguments->arguments[position].value);
    return tag->kind != CONSTANT_BITS || (int32_t)tag->bits == site->tag;
}

/* What may have been inlined into the functions, or reached from them by a jump, joins them. */
static void add_reach(Program *program, GArray *functions)
{
    g_autofree bool *is_listed = g_new0(bool, program_symbol_count(program));
    bool has_all_pointers = false;
    for (guint i = 0; i < functions->len; i++)
        is_listed[g_array_index(functions, SymbolId, i)] = true;
    for (guint i = 0; i < functions->len; i++) {
        const Symbol *symbol = program_symbol(program, g_array_index(functions, SymbolId, i));
        bool adds_pointers = symbol->calls_indirectly && !has_all_pointers;
        has_all_pointers |= adds_pointers;
        uint32_t count = symbol->callee_count + (adds_pointers ? program_symbol_count(program) : 0);
        for (uint32_t j = 0; j < count; j++) {
            bool is_named = j < symbol->callee_count;
            SymbolId id = is_named ? symbol->callees[j] : j - symbol->callee_count;
            if (is_listed[id] ||
                !(is_named || program_symbol(program, id)->flags & SYMBOL_ADDRESS_TAKEN))
                continue;
            is_listed[id] = true;
            g_array_append_val(functions, id);
        }
    }
}

static const Location *only_candidate(const GArray *calls, const JournalSite *site)
{
    const Location *only = NULL;
    for (guint i = 0; i < calls->len; i++) {
        const SourceCall *call = &g_array_index(calls, SourceCall, i);
        if (!may_have_tag(call, site))
            continue;
        if (only &&
            (only->line != location_of(call)->line || only->file != location_of(call)->file))
            return NULL;
        only = location_of(call);
    }
    return only;
}

static const Location *by_position(GArray *calls, const JournalSite *site, MachineSite machine)
{
    if (calls->len == 0 || calls->len != machine.count)
        return NULL;
    for (guint i = 0; i < calls->len; i++)
        if (location_of(&g_array_index(calls, SourceCall, i))->file !=
            location_of(&g_array_index(calls, SourceCall, 0))->file)
            return NULL;
    g_array_sort(calls, compare_places);
    const SourceCall *call = &g_array_index(calls, SourceCall, machine.position);
    return may_have_tag(call, site) ? location_of(call) : NULL;
}

const Location *skeleton_location(Program *program, const JournalSite *site, MachineSite machine)
{
    SymbolId callee = program_find(program, site->function);
    if (!machine.caller || callee == NO_INDEX ||
        program_symbol(program, callee)->flags & SYMBOL_ADDRESS_TAKEN)
        return NULL;
    /* Static functions of several files may have one name. */
    g_autoptr(GArray) functions = g_array_new(false, false, sizeof(SymbolId));
    for (SymbolId id = 0; id < program_symbol_count(program); id++)
        if (program_symbol(program, id)->flags & SYMBOL_DEFINED &&
            strcmp(program_symbol(program, id)->name, machine.caller) == 0)
            g_array_append_val(functions, id);
    g_autoptr(GArray) calls = g_array_new(false, false, sizeof(SourceCall));
    const Location *location = NULL;
    if (functions->len == 1 &&
        program_is_unoptimised(program, g_array_index(functions, SymbolId, 0))) {
        add_calls(program, g_array_index(functions, SymbolId, 0), callee, calls);
        location = by_position(calls, site, machine);
    }
    if (!location) {
        g_array_set_size(calls, 0);
        add_reach(program, functions);
        for (guint i = 0; i < functions->len; i++)
            add_calls(program, g_array_index(functions, SymbolId, i), callee, calls);
        location = only_candidate(calls, site);
    }
    return location && location->file ? location : NULL;
}
