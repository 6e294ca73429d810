/* Obligation places: the states of life cycles, and the clauses of contracts. A call has an arc for
 * each rule that may apply to it. Which one does is for the store to say. */
#include "petri/export/describer.h"

typedef struct {
    Describer *describer;
    NetNode *transition;
    guint first_arc; /* of the transition's obligation arcs */
} Linker;

static NetNode *obligation_place(Describer *describer, const char *id, const char *owner,
                                 const char *state)
{
    NetNode *known = description_node(describer->out, id);
    return known ? known
                 : description_add_node(
                       describer->out,
                       (NetNode){NODE_OBLIGATION, id,
                                 arena_printf(describer->arena, "%s:\n%s", owner, state),
                                 .sort = spell(describer->signature, "Obligation")});
}

static void link_place(Linker *linker, NetNode *place, bool takes)
{
    Describer *describer = linker->describer;
    NetNode *from = takes ? place : linker->transition, *to = takes ? linker->transition : place;
    for (guint i = linker->first_arc; i < describer->out->arcs->len; i++) {
        const NetArc *arc = describer->out->arcs->pdata[i];
        if (arc->from == from && arc->to == to)
            return;
    }
    const char *verb = takes ? "leaving" : "entering";
    const NetTerm *moved = signature_operator(
        describer->signature, arena_printf(describer->arena, "%s_%s", verb, place->id),
        arena_printf(describer->arena, "%s %s", verb, place->label),
        "Rank Store (multisetsort Obligation)");
    describe_arc(describer, ARC_OBLIGATION, from, to, NULL,
                 spell(describer->signature, "($ rank store)", moved));
}

static NetNode *state_place(Describer *describer, const LifeCycle *cycle, uint8_t state)
{
    return obligation_place(
        describer,
        arena_printf(describer->arena, "obligation%u_%d", g_str_hash(cycle->name), state),
        cycle->name, cycle->states[state]);
}

/* A process has its token from the start. A handle gets one when it is made. */
static void link_rules(Linker *linker, const LifeCycle *cycle, uint8_t trigger, bool starts_absent)
{
    Describer *describer = linker->describer;
    for (uint32_t i = 0; i < cycle->rule_count; i++) {
        const Rule *rule = &cycle->rules[i];
        if (rule->trigger != trigger || rule->violation)
            continue;
        if (rule->from != STATE_ABSENT || starts_absent) {
            NetNode *from = state_place(describer, cycle, rule->from);
            if (rule->from == STATE_ABSENT && !from->initial)
                from->initial = spell(describer->signature, "($ P)",
                                      signature_operator(describer->signature, "each_process", NULL,
                                                         "integer (multisetsort Obligation)"));
            link_place(linker, from, true);
        }
        link_place(linker, state_place(describer, cycle, rule->to), false);
    }
}

static void link_life_cycle(Linker *linker, HandleKind subject, Trigger trigger)
{
    link_rules(linker, registry_life_cycle(linker->describer->net->registry, subject), trigger,
               subject == HANDLE_NONE || subject == HANDLE_SYMMETRIC_PROCESS);
}

static void link_row(Linker *linker, const Row *row)
{
    Trigger trigger;
    for (int i = 0; i == 0 || row->roles[i - 1] != ROLE_END; i++)
        if (row_trigger(row, row->roles[i], &trigger))
            link_life_cycle(linker,
                            row->roles[i] == ROLE_END ? row_process_kind(row)
                                                      : role_handle_kind(row, row->roles[i]),
                            trigger);
    if (row->primitive == DO_COMPLETE)
        link_life_cycle(linker, HANDLE_REQUEST, ON_COMPLETE);
}

static NetNode *clause_place(Describer *describer, const Clause *clause)
{
    return obligation_place(describer, arena_printf(describer->arena, "clause%u", clause->number),
                            clause->is_post ? "POST" : "PRE", clause->formula->text);
}

/* The place of a POST holds what its suppliers owe, and that of a PRE the calls that meet it. */
static void link_clause(Linker *linker, const Clause *clause, const Party *callee, bool is_supplier)
{
    bool has_place = false, is_named = false;
    Map maps[MAX_MAPS];
    uint32_t count;
    for (uint32_t i = 0; i < clause->leaf_count; i++) {
        const Formula *leaf = clause->leaves[i];
        has_place |= leaf->kind <= FORMULA_FORBID;
        is_named |= deed_names(&leaf->deed, callee, maps, &count) ||
                    deed_names(&leaf->until, callee, maps, &count);
        if (is_supplier && leaf->kind == FORMULA_EVENT)
            link_rules(linker, leaf->cycle, leaf->trigger, false);
    }
    if (clause->is_post ? is_supplier && has_place : is_named)
        link_place(linker, clause_place(linker->describer, clause), false);
    if (clause->is_post ? is_named : is_supplier && has_place)
        link_place(linker, clause_place(linker->describer, clause), true);
}

void describe_obligation_arcs(Describer *describer, const Place *place, NetNode *transition)
{
    Linker linker = {describer, transition, describer->out->arcs->len};
    if (place->row)
        link_row(&linker, place->row);
    const Registry *registry = describer->net->registry;
    const Party *callee =
        registry_party(registry, call_target(place->function, place->instruction));
    for (guint i = 0; callee && i < registry_parties(registry)->len; i++) {
        const Party *party = registry_parties(registry)->pdata[i];
        for (guint j = 0; j < party->clauses->len; j++)
            link_clause(&linker, party->clauses->pdata[j], callee, party == callee);
    }
}
