/* Deriving places and transitions from the skeleton and the rows. */
#include "petri/net.h"

#include "analysis/call_graph.h"

#define BIT(resource) (1U << RESOURCE_##resource)

static guint place_hash(const void *key)
{
    const Place *place = key;
    return g_direct_hash(place->instruction) / sizeof(Instruction) + place->function->symbol * 8 +
           place->kind;
}

static gboolean place_equal(const void *left, const void *right)
{
    const Place *a = left, *b = right;
    return a->kind == b->kind && a->function == b->function && a->instruction == b->instruction &&
           a->row == b->row;
}

Net *net_new(Program *program, const Registry *registry, Analyses *analyses)
{
    Arena *arena = arena_new();
    Net *net = ARENA_NEW(arena, Net, 1);
    *net = (Net){.arena = arena,
                 .program = program,
                 .registry = registry,
                 .analyses = analyses,
                 .places = g_hash_table_new(place_hash, place_equal)};
    return net;
}

void net_free(Net *net)
{
    g_hash_table_unref(net->places);
    if (net->calls)
        g_ptr_array_unref(net->calls);
    arena_free(net->arena);
}

static Place *place_at(Net *net, PlaceKind kind, const Function *function,
                       const Instruction *instruction, const Row *row)
{
    Place key = {.kind = kind, .function = function, .instruction = instruction, .row = row};
    Place *place = g_hash_table_lookup(net->places, &key);
    if (!place) {
        key.number = net->place_count++;
        place = arena_copy(net->arena, &key, sizeof key);
        g_hash_table_add(net->places, place);
    }
    return place;
}

static Transition synchronisation(const Row *row)
{
    switch (row->form) {
    case SYNC_LOCK:
    case SYNC_POST:
    case SYNC_START:
        return (Transition){FIRE_SYNCHRONISE, .produces = BIT(EPOCHS)};
    case SYNC_UNLOCK:
    case SYNC_COMPLETE:
    case SYNC_WAIT:
        return (Transition){FIRE_SYNCHRONISE, .consumes = BIT(EPOCHS) | BIT(ACCESSES)};
    case SYNC_FLUSH:
        return (Transition){FIRE_SYNCHRONISE, .consumes = BIT(ACCESSES)};
    default:
        return (Transition){FIRE_SYNCHRONISE, .consumes = BIT(ACCESSES), .produces = BIT(ACCESSES)};
    }
}

static Transition first_transition(const Row *row)
{
    bool posts = !(row->flags & ROW_PERSISTENT);
    switch (row->primitive) {
    case DO_TRANSFER:
        return (Transition){FIRE_POST,
                            .produces =
                                (posts && row_has(row, ROLE_DESTINATION) ? BIT(MESSAGES) : 0) |
                                (posts && (row_has(row, ROLE_SOURCE) || row_has(row, ROLE_MESSAGE))
                                     ? BIT(RECEIVES)
                                     : 0)};
    case DO_ACCESS: {
        unsigned epochs = row->flags & ROW_SYMMETRIC ? 0 : BIT(EPOCHS);
        return (Transition){FIRE_ACCESS, .consumes = epochs,
                            .produces = epochs | BIT(ACCESSES) |
                                        (row_has(row, ROLE_NEW_REQUEST) ? BIT(COMPLETED) : 0)};
    }
    case DO_SYNCHRONISE:
        return synchronisation(row);
    case DO_WATCH:
        return (Transition){FIRE_WATCH, .consumes = BIT(ACCESSES), .produces = BIT(ACCESSES)};
    case DO_COLLECTIVE:
        if (row->form == FLOW_FENCE)
            return (Transition){FIRE_JOIN, .consumes = BIT(ACCESSES) | BIT(EPOCHS),
                                .produces =
                                    BIT(ROUNDS) | (row_has(row, ROLE_ASSERTION) ? BIT(EPOCHS) : 0)};
        if (row->flags & ROW_FLUSHES)
            return (Transition){FIRE_JOIN, .consumes = BIT(ACCESSES), .produces = BIT(ROUNDS)};
        return row->form == COMM_RELEASE ? (Transition){.kind = FIRE_RELEASE}
                                         : (Transition){FIRE_JOIN, .produces = BIT(ROUNDS)};
    case DO_PROBE:
        return (Transition){FIRE_PROBE, .consumes = BIT(MESSAGES), .produces = BIT(MESSAGES)};
    case DO_COMPLETE:
        return (Transition){FIRE_COMPLETE, .consumes = BIT(COMPLETED)};
    case DO_MARK_READY:
        return (Transition){FIRE_MARK_READY, .produces = BIT(MESSAGES)};
    case DO_START:
        return (Transition){FIRE_START, .produces = BIT(MESSAGES) | BIT(RECEIVES) | BIT(ROUNDS)};
    case DO_CANCEL:
        return (Transition){FIRE_CANCEL, .consumes = BIT(RECEIVES), .produces = BIT(COMPLETED)};
    case DO_MAKE_GROUP:
    case DO_MAKE_TYPE:
    case DO_MAKE_OPERATOR:
    case DO_MAKE_PLAIN:
        return (Transition){.kind = FIRE_CREATE};
    case DO_RELEASE:
        return (Transition){.kind = FIRE_RELEASE};
    case DO_UNMODELLED:
        return (Transition){.kind = FIRE_UNMODELLED};
    default:
        return (Transition){.kind = FIRE_UPDATE};
    }
}

static Place *chain(Net *net, Place *from, Transition transition, PlaceKind kind)
{
    transition.to = place_at(net, kind, from->function, from->instruction, from->row);
    from->transitions = arena_copy(net->arena, &transition, sizeof transition);
    from->transition_count = 1;
    return transition.to;
}

Place *net_call_place(Net *net, const Function *function, const Instruction *call, const Row *row)
{
    Place *place = place_at(net, PLACE_CALL, function, call, row);
    if (place->transitions)
        return place;
    Transition first = first_transition(row);
    bool blocks = (first.kind == FIRE_POST || first.kind == FIRE_JOIN) &&
                  (!row_has(row, ROLE_NEW_REQUEST) ||
                   (first.kind == FIRE_JOIN && (row->flags & ROW_PERSISTENT)));
    Place *next = chain(net, place, first, blocks ? PLACE_WAITING : PLACE_RETURNED);
    if (row->primitive == DO_ABORT)
        place->transition_count = 0;
    if (blocks)

        chain(net, next, (Transition){FIRE_COMPLETE, .consumes = BIT(COMPLETED)}, PLACE_RETURNED);
    return place;
}

Place *net_invoke_place(Net *net, const Function *function, const Instruction *call)
{
    return place_at(net, PLACE_INVOKE, function, call, NULL);
}

Place *net_entry_place(Net *net, const Function *function)
{
    return place_at(net, PLACE_ENTRY, function, NULL, NULL);
}

Place *net_exit_place(Net *net, const Function *function)
{
    return place_at(net, PLACE_EXIT, function, NULL, NULL);
}

/* Those that communicate, and those that only lead to a call with a row. */
static void find_included(Net *net)
{
    uint32_t count = program_symbol_count(net->program);
    net->is_included = ARENA_NEW(net->arena, bool, count);
    for (bool changed = true; changed;) {
        changed = false;
        for (SymbolId id = 0; id < count; id++) {
            const Symbol *symbol = program_symbol(net->program, id);
            if (net->is_included[id] || !(symbol->flags & SYMBOL_DEFINED) ||
                !(symbol->flags & SYMBOL_FUNCTION) || !control_is_reachable(net->analyses, id))
                continue;
            bool is_included = control_function_communicates(net->analyses, id);
            for (uint32_t i = 0; i < symbol->callee_count; i++)
                is_included |= net->is_included[symbol->callees[i]] ||
                               registry_row(net->registry, symbol->callees[i]);
            net->is_included[id] = is_included;
            changed |= is_included;
        }
    }
}

bool net_includes(Net *net, SymbolId function)
{
    if (!net->is_included)
        find_included(net);
    return function != NO_INDEX && net->is_included[function];
}

static void mark_thrower(Net *net, const CallGraph *graph, SymbolId id)
{
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(SymbolId));
    g_array_append_val(pending, id);
    for (guint i = 0; i < pending->len; i++) {
        id = g_array_index(pending, SymbolId, i);
        if (!net->may_throw[id])
            g_array_append_vals(pending, graph->nodes[id].callers, graph->nodes[id].caller_count);
        net->may_throw[id] = true;
    }
}

static void find_throwers(Net *net, const CallGraph *graph)
{
    net->may_throw = ARENA_NEW(net->arena, bool, graph->count);
    for (SymbolId id = 0; id < graph->count; id++) {
        const CallNode *node = &graph->nodes[id];
        if (node->libc ? node->libc->effect == LIBC_THROW || (node->libc->flags & LIBC_CATCHABLE)
                       : node->reaches & REACHES_POINTER_CALL)
            mark_thrower(net, graph, id);
    }
}

/* Whether an exception may leave the function there, for a handler further up. */
static bool unwinds(Net *net, const Function *function, const Instruction *at)
{
    const CallGraph *graph = call_graph_of(net->analyses);
    if (!graph->catches || function->symbol == graph->main)
        return false;
    if (at->op != OP_CALL || at[1].op == OP_INVOKED)
        return at->op == OP_RESUME;
    if (!net->may_throw)
        find_throwers(net, graph);
    SymbolId target = call_target(function, at);
    return target == NO_INDEX || net->may_throw[target];
}

/* The first control place in a block from instruction `first` on; or NULL. */
static Place *place_in_block(Net *net, const Function *function, uint32_t block, uint32_t first)
{
    const Instruction *terminator = block_terminator(function, block);
    for (const Instruction *at = &function->instructions[first]; at < terminator; at++) {
        if (at->op != OP_CALL)
            continue;
        const Row *row = registry_row(net->registry, call_target(function, at));
        if (row)
            return net_call_place(net, function, at, row);
        if (net_includes(net, call_target(function, at)) ||
            control_call_communicates(net->analyses, function, at))
            return net_invoke_place(net, function, at);
    }
    if (terminator->op == OP_RETURN)
        return net_exit_place(net, function);
    bool is_choice = terminator->op == OP_BRANCH || terminator->op == OP_SWITCH;
    if (is_choice && control_of(net->analyses, function)->blocks[block].decides)
        return place_at(net, PLACE_DECISION, function, terminator, NULL);
    return NULL;
}

static void add_local_step(GArray *steps, Place *to, uint32_t successor)
{
    for (guint i = 0; i < steps->len; i++)
        if (g_array_index(steps, Transition, i).to == to &&
            g_array_index(steps, Transition, i).successor == successor)
            return;
    g_array_append_val(steps, ((Transition){FIRE_LOCAL, to, 0, 0, successor}));
}

static void find_local_steps(Net *net, const Function *function, uint32_t block, uint32_t first,
                             uint32_t successor, GArray *steps)
{
    g_autofree bool *is_seen = g_new0(bool, function->block_count);
    g_autofree uint32_t *pending = g_new(uint32_t, function->block_count + 1);
    for (uint32_t count = 0;; block = pending[--count], first = function->blocks[block].first) {
        Place *place = place_in_block(net, function, block, first);
        if (place)
            add_local_step(steps, place, successor);
        const Instruction *end = place && place->instruction
                                     ? place->instruction
                                     : block_terminator(function, block) + 1;
        for (const Instruction *at = &function->instructions[first]; at < end; at++)
            if (unwinds(net, function, at))
                add_local_step(steps, net_exit_place(net, function), successor);
        for (uint32_t i = 0; !place && i < function->blocks[block].successor_count; i++) {
            uint32_t next = function->blocks[block].successors[i].block;
            if (!is_seen[next])
                pending[count++] = next;
            is_seen[next] = true;
        }
        if (count == 0)
            return;
    }
}

const Transition *net_transitions(Net *net, Place *place, uint32_t *count)
{
    if (!place->transitions && place->kind != PLACE_EXIT) {
        const Function *function = place->function;
        g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Transition));
        uint32_t index = place->instruction ? place->instruction - function->instructions : 0;
        uint32_t block = instruction_block(function, index);
        if (place->kind != PLACE_DECISION)
            find_local_steps(net, function, block, place->instruction ? index + 1 : 0, NO_INDEX,
                             steps);
        if (place->kind == PLACE_INVOKE && unwinds(net, function, place->instruction))
            add_local_step(steps, net_exit_place(net, function), NO_INDEX);
        for (uint32_t i = 0;
             place->kind == PLACE_DECISION && i < function->blocks[block].successor_count; i++) {
            uint32_t next = function->blocks[block].successors[i].block;
            find_local_steps(net, function, next, function->blocks[next].first, i, steps);
        }
        place->transitions = arena_copy(net->arena, steps->data, steps->len * sizeof(Transition));
        place->transition_count = steps->len;
    }
    *count = place->transition_count;
    return place->transitions;
}

static bool calls_a_row(const Net *net, const Symbol *symbol)
{
    for (uint32_t i = 0; i < symbol->callee_count; i++) {
        const Row *row = registry_row(net->registry, symbol->callees[i]);
        if ((row && row_communicates(row)) || registry_party(net->registry, symbol->callees[i]))
            return true;
    }
    return false;
}

const GPtrArray *net_calls(Net *net)
{
    if (net->calls)
        return net->calls;
    net->calls = g_ptr_array_new();
    for (SymbolId id = 0; id < program_symbol_count(net->program); id++) {
        if (!calls_a_row(net, program_symbol(net->program, id)) ||
            !control_is_reachable(net->analyses, id))
            continue;
        const Function *function = program_function(net->program, id);
        for (uint32_t i = 0; function && i < function->instruction_count; i++) {
            const Instruction *at = &function->instructions[i];
            SymbolId callee = at->op == OP_CALL ? call_target(function, at) : NO_INDEX;
            const Row *row = registry_row(net->registry, callee);
            if ((row ? row_communicates(row) : registry_party(net->registry, callee) != NULL) &&
                !control_of(net->analyses, function)->blocks[instruction_block(function, i)].doomed)
                g_ptr_array_add(net->calls, row ? net_call_place(net, function, at, row)
                                                : net_invoke_place(net, function, at));
        }
    }
    return net->calls;
}
