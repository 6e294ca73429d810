/* The control places of the coloured net and the transitions between them, function by function.
 * A control token is (rank, stack, store), and each step applies a declared operator to the store.
 */
#include "petri/export/describer.h"

#include "analysis/terms.h"

#define CONTROL "(one (tuple rank stack store))"
#define IN_CALLEE "(one (tuple rank (listappend stack $) store))"

static const char *const transition_names[] = {
    [FIRE_LOCAL] = "local step",        [FIRE_POST] = "post",     [FIRE_JOIN] = "join",
    [FIRE_COMPLETE] = "complete",       [FIRE_PROBE] = "probe",   [FIRE_START] = "start",
    [FIRE_MARK_READY] = "mark ready",   [FIRE_CANCEL] = "cancel", [FIRE_ACCESS] = "access",
    [FIRE_SYNCHRONISE] = "synchronise", [FIRE_WATCH] = "watch",   [FIRE_CREATE] = "create",
    [FIRE_RELEASE] = "release",         [FIRE_UPDATE] = "update", [FIRE_UNMODELLED] = "unmodelled"};

static NetNode *node_of(const Describer *describer, const Place *place)
{
    return description_node(describer->out, place_id(describer, place));
}

static Location place_location(const Place *place)
{
    return place->instruction ? instruction_location(place->function, place->instruction)
                              : place->function->location;
}

static const char *place_label(const Describer *describer, const Place *place)
{
    Program *program = describer->net->program;
    if (!place->instruction)
        return arena_printf(describer->arena, "%s %s",
                            place->kind == PLACE_ENTRY ? "enter" : "leave",
                            program_display_name(program, place->function->symbol));
    SymbolId callee =
        place->kind == PLACE_DECISION ? NO_INDEX : call_target(place->function, place->instruction);
    const char *what = place->kind == PLACE_DECISION ? "decision"
                       : callee == NO_INDEX          ? "call through a pointer"
                                                     : program_display_name(program, callee);
    const char *when = place->kind == PLACE_WAITING    ? "in "
                       : place->kind == PLACE_RETURNED ? "after "
                                                       : "";
    return arena_printf(describer->arena, "%s%s\n%s", when, what,
                        description_spot(describer->out, place_location(place)));
}

static void add_place(Describer *describer, Place *place, const Cluster *cluster)
{
    if (node_of(describer, place))
        return;
    g_ptr_array_add(describer->places, place);
    description_add_node(describer->out,
                         (NetNode){place->kind == PLACE_RETURNED ? NODE_PASSAGE : NODE_CONTROL,
                                   place_id(describer, place), place_label(describer, place),
                                   cluster, place_location(place),
                                   .wants_source = place->kind == PLACE_CALL ||
                                                   place->kind == PLACE_INVOKE ||
                                                   place->kind == PLACE_DECISION,
                                   .sort = spell(describer->signature, "Control")});
}

static void add_places(Describer *describer, const Function *function)
{
    Net *net = describer->net;
    const Cluster *cluster = description_add_cluster(
        describer->out, arena_printf(describer->arena, "cluster%u", function->symbol),
        program_display_name(net->program, function->symbol));
    guint next = describer->places->len;
    add_place(describer, net_entry_place(net, function), cluster);
    for (; next < describer->places->len; next++) {
        uint32_t count;
        const Transition *transitions =
            net_transitions(net, describer->places->pdata[next], &count);
        for (uint32_t i = 0; i < count; i++)
            add_place(describer, transitions[i].to, cluster);
    }
    /* A rank that calls exit gets there too. */
    if (function->symbol == program_find(net->program, "main"))
        add_place(describer, net_exit_place(net, function), cluster);
}

static NetNode *add_transition(Describer *describer, const Place *place, NodeKind kind,
                               const char *id, const char *label)
{
    return description_add_node(describer->out,
                                (NetNode){kind, id, label, node_of(describer, place)->cluster,
                                          .location = place_location(place)});
}

static void add_guard(Describer *describer, NetNode *transition, const NetTerm *guard)
{
    transition->guard = transition->guard
                            ? spell(describer->signature, "(and $ $)", transition->guard, guard)
                            : guard;
}

/* What a decision tests: a truth, or the number of a switch. */
static const NetTerm *tested_term(Describer *describer, const Place *place)
{
    const Instruction *branch = place->instruction;
    return branch->op == OP_BRANCH
               ? operand_truth(describer, place->function, branch->a)
               : operand_number(describer, place->function, branch->a, branch->type.bits).term;
}

static void guard_side(Describer *describer, const Place *place, const NetTerm *tested,
                       uint32_t side, NetNode *transition)
{
    Analyses *analyses = describer->net->analyses;
    Signature *signature = describer->signature;
    const Function *function = place->function;
    const Instruction *branch = place->instruction;
    const char *text = term_text(analyses, function, branch->a);
    if (branch->op == OP_BRANCH) {
        transition->label = arena_printf(describer->arena, side == 0 ? "[%s]" : "[not (%s)]", text);
        add_guard(describer, transition, spell(signature, side == 0 ? "$" : "(not $)", tested));
        return;
    }
    const Operand *cases = &function->operands[branch->extra];
    transition->label = side == 0 ? arena_printf(describer->arena, "[%s is no other case]", text)
                                  : arena_printf(describer->arena, "[%s == %s]", text,
                                                 term_text(analyses, function, cases[side - 1]));
    uint32_t block = instruction_block(function, branch - function->instructions);
    for (uint32_t i = 1; i < function->blocks[block].successor_count; i++)
        if (side == 0 || side == i)
            add_guard(
                describer, transition,
                spell(signature, side == 0 ? "(inequality $ $)" : "(equality $ $)", tested,
                      operand_number(describer, function, cases[i - 1], branch->type.bits).term));
}

/* Where the code after a place can lead to several, by branches that are no decisions. */
static void guard_target(Describer *describer, const Transition *steps, uint32_t count,
                         uint32_t index, NetNode *transition)
{
    uint32_t alike = 0;
    for (uint32_t i = 0; i < count; i++)
        alike += steps[i].successor == steps[index].successor;
    Signature *signature = describer->signature;
    if (alike > 1)
        add_guard(describer, transition,
                  spell(signature, "(equality ($ rank store) $)",
                        signature_operator(signature, "next_place", NULL, "Rank Store integer"),
                        spell_number(signature, steps[index].to->number)));
}

/* `learned` may be NULL. */
static void add_output(Describer *describer, const Place *from, NetNode *transition,
                       const Place *to, const NetTerm *learned)
{
    Signature *signature = describer->signature;
    const char *spot = description_spot(describer->out, place_location(from));
    const char *name =
        transition->kind == NODE_FIRING
            ? arena_printf(describer->arena, "%s at %s", transition->label, spot)
            : arena_printf(describer->arena, "code from %s to %s", spot,
                           to->kind == PLACE_EXIT
                               ? "the end"
                               : description_spot(describer->out, place_location(to)));
    const NetTerm *step =
        signature_operator(signature, arena_printf(describer->arena, "run_%s", transition->id),
                           name, learned ? "Rank Store Outcome Store" : "Rank Store Store");
    describe_arc(describer, ARC_CONTROL, transition, node_of(describer, to), NULL,
                 spell(signature,
                       learned ? "(one (tuple rank stack ($ rank store $)))"
                               : "(one (tuple rank stack ($ rank store)))",
                       step, learned));
}

static void add_input(Describer *describer, const Place *place, NetNode *transition)
{
    describe_arc(describer, ARC_CONTROL, node_of(describer, place), transition, NULL,
                 spell(describer->signature, CONTROL));
}

static bool may_poll(const Place *place)
{
    return place->kind == PLACE_CALL &&
           ((place->row->flags & ROW_POLLS) || row_only_tries(place->row));
}

static void add_firing(Describer *describer, const Place *place, const Transition *firing)
{
    NetNode *transition = add_transition(describer, place, NODE_FIRING,
                                         arena_printf(describer->arena, "t%u_0", place->number),
                                         transition_names[firing->kind]);
    add_input(describer, place, transition);
    add_output(describer, place, transition, firing->to,
               describe_resource_arcs(describer, place, firing, transition));
    if (place->kind == PLACE_CALL)
        describe_obligation_arcs(describer, place, transition);
    if (!may_poll(place))
        return;
    NetNode *miss = add_transition(describer, place, NODE_FIRING,
                                   arena_printf(describer->arena, "t%u_1", place->number), "miss");
    add_input(describer, place, miss);
    add_output(describer, place, miss, firing->to, NULL);
}

static void add_stack_arc(Describer *describer, const Place *site, NetNode *from, NetNode *to)
{
    describe_arc(
        describer, ARC_CALL, from, to, arena_printf(describer->arena, "stack + p%u", site->number),
        spell(describer->signature, IN_CALLEE, spell_number(describer->signature, site->number)));
}

/* The steps from a place; or, after a call of `callee`, from that function's exit. */
static void add_local_steps(Describer *describer, Place *place, const Function *callee,
                            const NetTerm *guard, uint32_t *serial)
{
    uint32_t count;
    const Transition *steps = net_transitions(describer->net, place, &count);
    NetNode *exit = callee ? node_of(describer, net_exit_place(describer->net, callee)) : NULL;
    const NetTerm *tested = place->kind == PLACE_DECISION ? tested_term(describer, place) : NULL;
    for (uint32_t i = 0; i < count && (!callee || exit); i++) {
        NetNode *transition =
            add_transition(describer, place, tested ? NODE_GUARDED_STEP : NODE_LOCAL_STEP,
                           arena_printf(describer->arena, "t%u_%u", place->number, (*serial)++),
                           transition_names[FIRE_LOCAL]);
        transition->guard = guard;
        if (tested)
            guard_side(describer, place, tested, steps[i].successor, transition);
        guard_target(describer, steps, count, i, transition);
        if (callee)
            add_stack_arc(describer, place, exit, transition);
        else
            add_input(describer, place, transition);
        add_output(describer, place, transition, steps[i].to, NULL);
        if (place->kind == PLACE_INVOKE)
            describe_obligation_arcs(describer, place, transition);
    }
}

static bool may_call(const Describer *describer, const Place *place, SymbolId callee)
{
    Net *net = describer->net;
    SymbolId target = call_target(place->function, place->instruction);
    if (!net_includes(net, callee) || !program_function(net->program, callee))
        return false;
    const Symbol *symbol = program_symbol(net->program, callee);
    return target != NO_INDEX
               ? callee == target
               : (symbol->flags & SYMBOL_ADDRESS_TAKEN) &&
                     symbol->parameter_count ==
                         place->function->calls[place->instruction->extra].argument_count;
}

/* A call's token goes to the callee's entry, and comes back from its exit. Through a pointer it may
 * reach any function whose address is taken, or code that is no part of the net. */
static void add_invocation(Describer *describer, Place *place)
{
    Signature *signature = describer->signature;
    Program *program = describer->net->program;
    SymbolId target = call_target(place->function, place->instruction);
    bool is_direct = target != NO_INDEX;
    uint32_t serial = 0, callees = 0;
    const NetTerm *pointer =
        is_direct ? NULL
                  : spell(signature, "($ rank store)",
                          signature_operator(signature, "callee", NULL, "Rank Store integer"));
    for (SymbolId id = is_direct ? target : 0;
         id < (is_direct ? target + 1 : program_symbol_count(program)); id++) {
        if (!may_call(describer, place, id))
            continue;
        const Function *callee = program_function(program, id);
        Place *entry = net_entry_place(describer->net, callee);
        NetNode *call =
            add_transition(describer, place, NODE_LOCAL_STEP,
                           arena_printf(describer->arena, callees ? "call%u_%u" : "call%u",
                                        place->number, callees),
                           "call");
        callees++;
        if (pointer)
            call->guard =
                spell(signature, "(equality $ $)", pointer, spell_number(signature, entry->number));
        add_input(describer, place, call);
        add_stack_arc(describer, place, call, node_of(describer, entry));
        add_local_steps(describer, place, callee, NULL, &serial);
    }
    if (pointer || callees == 0)
        add_local_steps(describer, place, NULL,
                        pointer ? spell(signature, "(lt $ 0)", pointer) : NULL, &serial);
}

/* The number of the place that a rank turns aside to; negative if it goes straight on. */
static const NetTerm *detour_term(Describer *describer)
{
    return spell(describer->signature, "($ rank store)",
                 signature_operator(describer->signature, "detour", NULL, "Rank Store integer"));
}

static NetNode *add_turn(Describer *describer, const Place *place, const Place *to,
                         const char *label)
{
    Signature *signature = describer->signature;
    NetNode *turn = add_transition(
        describer, place, NODE_GUARDED_STEP,
        arena_printf(describer->arena, "turn%u_%u", place->number, to->number), label);
    turn->guard = spell(signature, "(equality $ $)", detour_term(describer),
                        spell_number(signature, to->number));
    add_input(describer, place, turn);
    return turn;
}

static void add_detour(Describer *describer, const Place *place, const Function *callee)
{
    Place *entry = net_entry_place(describer->net, callee);
    const char *label = place->kind == PLACE_ENTRY  ? "before main"
                        : place->kind == PLACE_EXIT ? "at exit"
                                                    : "call back";
    add_stack_arc(describer, place, add_turn(describer, place, entry, label),
                  node_of(describer, entry));
    NetNode *exit = node_of(describer, net_exit_place(describer->net, callee));
    if (!exit)
        return;
    NetNode *back = add_transition(
        describer, place, NODE_LOCAL_STEP,
        arena_printf(describer->arena, "back%u_%u", place->number, entry->number), "return");
    add_stack_arc(describer, place, exit, back);
    add_output(describer, place, back, place, NULL);
}

static void add_exit(Describer *describer, const Place *place)
{
    Net *net = describer->net;
    const Place *end =
        net_exit_place(net, program_function(net->program, program_find(net->program, "main")));
    describe_arc(describer, ARC_CALL, add_turn(describer, place, end, "exit"),
                 node_of(describer, end), "empty stack",
                 spell(describer->signature, "(one (tuple rank (emptylist integer) store))"));
}

/* The nodes from `first` on hold the place's other transitions. */
static void add_detours(Describer *describer, const Place *place, guint first)
{
    g_autoptr(GPtrArray) callees = find_detours(describer->net, place);
    bool exits = may_exit(describer->net, place);
    const GPtrArray *nodes = describer->out->nodes;
    for (guint i = first; (callees->len > 0 || exits) && i < nodes->len; i++)
        if (!node_is_place(nodes->pdata[i]))
            add_guard(describer, nodes->pdata[i],
                      spell(describer->signature, "(lt $ 0)", detour_term(describer)));
    for (guint i = 0; i < callees->len; i++)
        add_detour(describer, place, callees->pdata[i]);
    if (exits)
        add_exit(describer, place);
}

static void add_transitions(Describer *describer, Place *place)
{
    uint32_t serial = 0;
    guint first = describer->out->nodes->len;
    if (place->kind == PLACE_INVOKE)
        add_invocation(describer, place);
    else if (place->kind != PLACE_CALL && place->kind != PLACE_WAITING)
        add_local_steps(describer, place, NULL, NULL, &serial);
    else if (place->transition_count > 0)
        add_firing(describer, place, place->transitions);
    add_detours(describer, place, first);
}

/* PNML has no term for the numbers below a constant, so a transition counts the ranks out. */
static void add_launch(Describer *describer, const Function *main_function)
{
    Signature *signature = describer->signature;
    NetNode *entry = node_of(describer, net_entry_place(describer->net, main_function));
    NetNode *ranks = description_add_node(
        describer->out,
        (NetNode){NODE_CONTROL, "processes", "P processes", entry->cluster,
                  .sort = spell(signature, "integer"), .initial = spell(signature, "(one P)")});
    NetNode *launch = description_add_node(
        describer->out, (NetNode){NODE_FIRING, "launch", "launch each rank", entry->cluster,
                                  .guard = spell(signature, "(gt unstarted 0)")});
    const NetTerm *rank = spell(signature, "(subtraction unstarted 1)");
    describe_arc(describer, ARC_CONTROL, ranks, launch, NULL, spell(signature, "(one unstarted)"));
    describe_arc(describer, ARC_CONTROL, launch, ranks, NULL, spell(signature, "(one $)", rank));
    describe_arc(
        describer, ARC_CONTROL, launch, entry, "{rank | 0 <= rank < P}",
        spell(signature, "(one (tuple $ (emptylist integer) (initial_store $ P)))", rank, rank));
}

NetDescription *net_describe(Program *program, uint32_t size, const Highlight *highlight)
{
    Registry *registry = registry_new(program);
    Analyses *analyses = analyses_new(program, registry);
    NetDescription *out = description_new(size);
    out->signature = signature_new(out->arena);
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    Describer describer = {net_new(program, registry, analyses), out, out->signature, out->arena,
                           .places = places};
    declare_colours(&describer);
    for (SymbolId id = 0; id < program_symbol_count(program); id++) {
        const Function *function =
            net_includes(describer.net, id) || id == program_find(program, "main")
                ? program_function(program, id)
                : NULL;
        if (function)
            add_places(&describer, function);
        if (function && id == program_find(program, "main"))
            add_launch(&describer, function);
    }
    for (guint i = 0; i < places->len; i++)
        add_transitions(&describer, places->pdata[i]);
    describe_library(&describer);
    if (highlight)
        describe_highlight(&describer, highlight);
    net_free(describer.net);
    analyses_free(analyses);
    registry_free(registry);
    return out;
}
