/* The functions that a rank runs though no call names them: constructors before main, exit handlers
 * after it, and callbacks. The token leaves its place for the function, and comes back to it. */
#include "petri/export/describer.h"

#include "analysis/call_graph.h"

enum { ANY_COUNT = -1, DELETE_PARAMETERS = 4, COPY_PARAMETERS = 6 };

typedef struct {
    Net *net;
    const CallGraph *graph;
    int parameters; /* that a function must have */
    GPtrArray *found;
} Finder;

static void add_function(Finder *finder, SymbolId id)
{
    Program *program = finder->net->program;
    const Function *function = net_includes(finder->net, id) ? program_function(program, id) : NULL;
    if (function && !g_ptr_array_find(finder->found, function, NULL) &&
        (finder->parameters == ANY_COUNT || finder->parameters == (int)function->parameter_count))
        g_ptr_array_add(finder->found, (Function *)function);
}

static void add_any_pointer(Finder *finder)
{
    for (SymbolId id = 0; id < finder->graph->count; id++)
        if (program_symbol(finder->net->program, id)->flags & SYMBOL_ADDRESS_TAKEN)
            add_function(finder, id);
}

/* The functions that a call is given; or, if it does not name them, all that it may be given. */
static void add_arguments(Finder *finder, const Function *function, const Instruction *call)
{
    const CallSite *site = &function->calls[call->extra];
    const Row *row = finder->graph->nodes[call_target(function, call)].row;
    bool names_one = row != NULL, hides_one = false;
    for (uint32_t i = 0; i < site->argument_count; i++) {
        Operand value = site->arguments[i].value;
        const Constant *constant =
            operand_is_constant(value) ? operand_constant(function, value) : NULL;
        hides_one |= !constant && row && i < MAX_PARAMETERS && row->roles[i] == ROLE_FUNCTION;
        if (constant && constant->kind == CONSTANT_ADDRESS &&
            (program_symbol(finder->net->program, constant->symbol)->flags & SYMBOL_FUNCTION)) {
            add_function(finder, constant->symbol);
            names_one = true;
        }
    }
    if (hides_one || !names_one)
        add_any_pointer(finder);
}

static bool takes_exit_handler(const CallNode *node)
{
    return node->libc && (node->libc->flags & LIBC_AT_EXIT);
}

static bool takes_attribute_callbacks(const CallNode *node)
{
    return node->row && node->row->handle == HANDLE_KEY && row_has(node->row, ROLE_FUNCTION);
}

static void add_registered(Finder *finder, bool (*registers)(const CallNode *))
{
    for (SymbolId id = 0; id < finder->graph->count; id++) {
        const CallNode *node = &finder->graph->nodes[id];
        for (uint32_t i = 0; registers(node) && i < node->caller_count; i++) {
            const Function *caller = program_function(finder->net->program, node->callers[i]);
            for (uint32_t j = 0; caller && j < caller->instruction_count; j++) {
                const Instruction *at = &caller->instructions[j];
                if (at->op == OP_CALL && call_target(caller, at) == id)
                    add_arguments(finder, caller, at);
            }
        }
    }
}

static void add_around_main(Finder *finder, bool is_after)
{
    uint32_t count;
    const SymbolId *listed =
        (is_after ? program_destructors : program_constructors)(finder->net->program, &count);
    for (uint32_t i = 0; i < count; i++)
        add_function(finder, listed[i]);
    if (is_after)
        add_registered(finder, takes_exit_handler);
}

static void add_callbacks(Finder *finder, const Place *place)
{
    SymbolId target = call_target(place->function, place->instruction);
    if (target == NO_INDEX)
        return;
    const CallNode *node = &finder->graph->nodes[target];
    TeamStep step = registry_team_step(finder->net->registry, target);
    if (step == TEAM_TASK || step == TEAM_DEPENDENT_TASK ||
        (node->libc && call_node_calls_back(node) && !takes_exit_handler(node)))
        add_arguments(finder, place->function, place->instruction);
}

GPtrArray *find_detours(Net *net, const Place *place)
{
    Finder finder = {net, call_graph_of(net->analyses), ANY_COUNT, g_ptr_array_new()};
    if (!place->instruction && place->function->symbol == finder.graph->main) {
        add_around_main(&finder, place->kind == PLACE_EXIT);
    } else if (place->kind == PLACE_INVOKE) {
        add_callbacks(&finder, place);
    } else if (place->kind == PLACE_CALL &&
               (row_copies_attributes(place->row) || row_deletes_attributes(place->row))) {
        finder.parameters = row_copies_attributes(place->row) ? COPY_PARAMETERS : DELETE_PARAMETERS;
        add_registered(&finder, takes_attribute_callbacks);
    }
    return finder.found;
}

bool may_exit(Net *net, const Place *place)
{
    const CallGraph *graph = call_graph_of(net->analyses);
    SymbolId target =
        place->kind == PLACE_INVOKE ? call_target(place->function, place->instruction) : NO_INDEX;
    return target != NO_INDEX && graph->main != NO_INDEX && !net_includes(net, target) &&
           (graph->nodes[target].reaches & REACHES_END);
}
