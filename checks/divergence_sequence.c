/* Walks a function's blocks as one process sees them: a branch whose term has a value for that
 * process goes one way, and any other goes both. Calls are followed, with their arguments. */
#include "checks/divergence_sequence.h"

#include <string.h>

enum {
    DEEPEST_CALL = 24,
    DEEPEST_GUARD = 2,
    STEPS_PER_CALL = 1000,
};
static const Kinds ALL_KINDS = UINT64_MAX;
static const Sequence EMPTY = {.is_exact = true, .is_reached = true};

G_STATIC_ASSERT(COMM_SHARE - FLOW_UNSTATED < NONBLOCKING_KINDS);

static Summary summarise(Walker *walker, Instance *instance, uint32_t from, uint32_t to,
                         uint32_t depth);

bool sequences_are_equal(const Sequence *a, const Sequence *b)
{
    return a->is_reached == b->is_reached && a->is_exact == b->is_exact &&
           a->certain == b->certain && a->length == b->length &&
           memcmp(a->prefix, b->prefix, a->length) == 0;
}

static Sequence followed_by(Sequence a, const Sequence *b)
{
    a.is_reached &= b->is_reached;
    a.certain |= b->certain;
    for (uint32_t i = 0; i < b->length && a.is_exact; i++) {
        a.is_exact = a.length < LONGEST_PREFIX;
        if (a.is_exact)
            a.prefix[a.length++] = b->prefix[i];
    }
    a.is_exact &= b->is_exact;
    return a;
}

static Sequence either(Sequence a, const Sequence *b)
{
    if (!a.is_reached || !b->is_reached)
        return a.is_reached ? a : *b;
    uint8_t shared = 0;
    while (shared < MIN(a.length, b->length) && a.prefix[shared] == b->prefix[shared])
        shared++;
    a.is_exact &= b->is_exact && shared == a.length && shared == b->length;
    a.length = shared;
    a.certain &= b->certain;
    return a;
}

static Summary perhaps(Kinds kinds)
{
    return (Summary){.sequence = {.is_exact = !kinds, .is_reached = true},
                     .possible = kinds,
                     .gets_to_end = true};
}

/* Releasing a communicator involves nobody else in practice, and a communicator that is made among
 * a group involves only that group. */
static bool is_collective(const Row *row)
{
    return row && row->primitive == DO_COLLECTIVE && row->form >= FLOW_UNSTATED &&
           row->form <= COMM_SHARE && row->form != COMM_AMONG_GROUP && row->form != FLOW_LOCAL &&
           row->form != FLOW_FENCE && !row_has(row, ROLE_TEAM) && !row_has(row, ROLE_FIRST_MEMBER);
}

static uint8_t kind_of(const Row *row)
{
    return (uint8_t)(row->form - FLOW_UNSTATED +
                     (row_has(row, ROLE_NEW_REQUEST) ? NONBLOCKING_KINDS : 0));
}

/* A function of the system may run one that has been handed over, as a task or a thread. */
static Kinds library_kinds(const Walker *walker, Site call)
{
    const CallTargets *targets = site_targets(call);
    const Row *row = facts_row(walker->facts, call);
    if (targets->is_unknown)
        return ALL_KINDS;
    if (targets->library != NO_INDEX &&
        call_node_calls_back(&walker->graph->nodes[targets->library]))
        return walker->handed_over;
    return is_collective(row) ? UINT64_C(1) << kind_of(row) : 0;
}

static void spread_kinds(Walker *walker)
{
    Kinds *kinds = walker->kinds;
    GPtrArray *grown = g_ptr_array_new();
    for (uint32_t n = 0; n < facts_instance_count(walker->facts); n++) {
        Instance *instance = facts_instance(walker->facts, n);
        for (uint32_t i = 0; i < instance->function->instruction_count; i++)
            if (instance->function->instructions[i].op == OP_CALL)
                kinds[n] |= library_kinds(walker, (Site){instance, i});
        if (kinds[n])
            g_ptr_array_add(grown, instance);
    }
    for (guint next = 0; next < grown->len; next++) {
        const Instance *callee = g_ptr_array_index(grown, next);
        for (const CallLink *link = callee->callers; link; link = link->next_caller) {
            if (kinds[callee->number] & ~kinds[link->caller.instance->number])
                g_ptr_array_add(grown, link->caller.instance);
            kinds[link->caller.instance->number] |= kinds[callee->number];
        }
    }
    g_ptr_array_free(grown, true);
}

void walker_start(Walker *walker, Program *program, const CallGraph *graph, Facts *facts)
{
    *walker = (Walker){.facts = facts,
                       .terms = terms_new(facts),
                       .graph = graph,
                       .kinds = g_new0(Kinds, facts_instance_count(facts) + 1)};
    spread_kinds(walker);
    for (uint32_t n = 0; n < facts_instance_count(facts); n++) {
        const Instance *instance = facts_instance(facts, n);
        if (instance->is_entry &&
            (program_symbol(program, instance->function->symbol)->flags & SYMBOL_ADDRESS_TAKEN))
            walker->handed_over |= walker->kinds[n];
    }
    if (walker->handed_over)
        spread_kinds(walker);
}

void walker_finish(Walker *walker)
{
    terms_free(walker->terms);
    g_free(walker->kinds);
}

Kinds walker_call_kinds(const Walker *walker, Site call)
{
    Kinds kinds = library_kinds(walker, call);
    for (const CallLink *link = site_targets(call)->callees; link; link = link->next_callee)
        kinds |= walker->kinds[link->callee->number];
    return kinds;
}

static bool is_in_focus(const Walker *walker, const Term *group)
{
    if (term_is_word(walker->terms, group, WORD_WORLD))
        return true;
    if (walker->focus == FOCUS_GROUP)
        return group == walker->viewpoint.group;
    return group->kind == TERM_PARAMETER ||
           (walker->focus == FOCUS_ANY && group->kind == TERM_UNKNOWN);
}

static Summary summarise_collective(Walker *walker, Site call, const Row *row)
{
    int position = row_parameter(row, ROLE_COMMUNICATOR, 0);
    const Frame *frame = walker->viewpoint.frame;
    /* A contract that names no communicator means the world. */
    const Term *group =
        position < 0 ? NULL
                     : term_group(term_in_frame(walker->terms,
                                                term_of(walker->terms, call.instance,
                                                        site_call(call)->arguments[position].value),
                                                &frame));
    if (group && term_is_word(walker->terms, group, WORD_SELF))
        return perhaps(0);
    uint8_t kind = kind_of(row);
    Summary summary = perhaps(UINT64_C(1) << kind);
    if (group && !is_in_focus(walker, group))
        return summary;
    summary.sequence = (Sequence){summary.possible, {kind}, 1, true, true};
    if (!walker->first[kind].collective.instance)
        walker->first[kind] = (Occurrence){call, walker->call};
    return summary;
}

static Summary summarise_callee(Walker *walker, const CallLink *link, uint32_t depth)
{
    Instance *callee = link->callee;
    Kinds kinds = walker->focus == FOCUS_NONE ? 0 : walker->kinds[callee->number];
    /* A helper such as require(size == 2) ends the job for some viewpoints. */
    bool is_guard = depth < DEEPEST_GUARD &&
                    (walker->graph->nodes[callee->function->symbol].reaches & REACHES_END) &&
                    !walker->kinds[callee->number];
    if (!kinds && !is_guard)
        return perhaps(0);
    bool is_recursive = false;
    for (const Frame *frame = walker->viewpoint.frame; frame; frame = frame->caller)
        is_recursive |= frame->link->callee == callee;
    if (is_recursive || depth >= DEEPEST_CALL || fate_is_doomed(callee->flow->fates[0]) ||
        walker->callee_steps > STEPS_PER_CALL)
        return perhaps(kinds);

    Frame frame = {link, walker->viewpoint.frame};
    walker->viewpoint.frame = &frame;
    Summary summary = summarise(walker, callee, 0, NO_INDEX, depth + 1);
    walker->viewpoint.frame = frame.caller;
    /* A callback runs any number of times. */
    return link->first_passed ? perhaps(summary.possible) : summary;
}

static Summary summarise_call(Walker *walker, Site call, uint32_t depth)
{
    const CallTargets *targets = site_targets(call);
    const Row *row = facts_row(walker->facts, call);
    const LibcFunction *libc =
        targets->library == NO_INDEX ? NULL : walker->graph->nodes[targets->library].libc;
    if (targets->is_unknown || (libc && (libc->effect == LIBC_THROW || libc->effect == LIBC_JUMP)))
        return perhaps(ALL_KINDS);
    Summary summary = {0};
    if (is_collective(row) && walker->focus != FOCUS_NONE)
        summary = summarise_collective(walker, call, row);
    else if (targets->library != NO_INDEX || !targets->callees)
        summary = perhaps(library_kinds(walker, call));
    /* A call without a row cannot stand in for one that has a row, but it may be collective. */
    if (row && row->primitive == DO_UNMODELLED)
        summary.sequence.is_exact = false;
    for (const CallLink *link = targets->callees; link; link = link->next_callee) {
        Summary callee = summarise_callee(walker, link, depth);
        summary.sequence = either(summary.sequence, &callee.sequence);
        summary.possible |= callee.possible;
        summary.gets_to_end |= callee.gets_to_end;
        summary.exits |= callee.exits;
        summary.meets_wall |= callee.meets_wall;
    }
    return summary;
}

typedef struct {
    uint32_t block;
    Sequence before;
    Summary own; /* of the block's calls */
    bool is_queued;
} Visit;

typedef struct {
    Walker *walker;
    Instance *instance;
    uint32_t to, depth;
    GHashTable *visits; /* block + 1 to Visit * */
    GQueue queue;
    Summary total;
} Walk;

uint32_t loop_exit(const Function *function, uint32_t block)
{
    const Block *branch = &function->blocks[block];
    for (uint32_t i = 0; i < 2 && branch->successor_count == 2 && branch->loop != NO_INDEX; i++)
        if (!loop_contains(function, branch->loop, branch->successors[i].block))
            return i;
    return NO_INDEX;
}

/* Whether staying in the loop means running the block. One under `if (round == 0)` may have run
 * for the last time, on all ranks alike. */
static bool runs_in_every_round(const Instance *instance, uint32_t loop, uint32_t block)
{
    const Flow *flow = instance->flow;
    while (block != NO_INDEX) {
        uint32_t earlier = NO_INDEX;
        for (uint32_t i = flow->first_decider[block]; i < flow->first_decider[block + 1]; i++) {
            uint32_t decider = flow->deciders[i];
            if (decider >= block || !loop_contains(instance->function, loop, decider))
                continue;
            if (loop_exit(instance->function, decider) == NO_INDEX)
                return false;
            earlier = decider;
        }
        block = earlier;
    }
    return true;
}

static Summary summarise_block(Walk *walk, uint32_t b)
{
    Walker *walker = walk->walker;
    const Function *function = walk->instance->function;
    const Block *block = &function->blocks[b];
    Summary own = perhaps(0);
    for (uint32_t i = block->first; i < block->first + block->count && own.gets_to_end; i++) {
        if (function->instructions[i].op != OP_CALL)
            continue;
        if (walk->depth == 0) {
            walker->call = (Site){walk->instance, i};
            walker->callee_steps = 0;
        }
        Summary call = summarise_call(walker, (Site){walk->instance, i}, walk->depth);
        /* Where the process may have ended, what follows is not certain. */
        Sequence longer = followed_by(own.sequence, &call.sequence);
        own.sequence = own.exits ? either(own.sequence, &longer) : longer;
        own.gets_to_end = call.gets_to_end;
        own.exits |= call.exits;
        walk->total.possible |= call.possible;
        if (call.sequence.is_reached && call.sequence.certain && walk->depth == 0 &&
            (walker->leaves_loop == NO_INDEX ||
             runs_in_every_round(walk->instance, walker->leaves_loop, b)))
            walk->total.direct |= call.sequence.certain;
        walk->total.meets_wall |= call.meets_wall;
    }
    if (walk->instance->flow->fates[b] == FATE_LEAVES &&
        block_terminator(function, b)->op != OP_RETURN) {
        own.exits |= own.gets_to_end;
        own.gets_to_end = false;
    }
    return own;
}

static void arrive(Walk *walk, uint32_t block, const Sequence *sequence)
{
    if (block == walk->to || block == NO_INDEX) {
        walk->total.gets_to_end |= block == walk->to;
        walk->total.sequence = either(walk->total.sequence, sequence);
        return;
    }
    Visit *visit = g_hash_table_lookup(walk->visits, GUINT_TO_POINTER(block + 1));
    if (!visit) {
        visit = g_new0(Visit, 1);
        visit->block = block;
        g_hash_table_insert(walk->visits, GUINT_TO_POINTER(block + 1), visit);
        visit->own = summarise_block(walk, block);
    }
    Sequence joined = either(visit->before, sequence);
    if (!sequences_are_equal(&joined, &visit->before) && !visit->is_queued) {
        visit->is_queued = true;
        g_queue_push_tail(&walk->queue, visit);
    }
    visit->before = joined;
}

uint32_t walker_successor(Walker *walker, Instance *instance, uint32_t block)
{
    const Function *function = instance->function;
    uint64_t value = 0;
    if (!block_branches(function, block))
        return 0;
    const Term *condition = term_of(walker->terms, instance, block_terminator(function, block)->a);
    if (term_evaluate(walker->terms, condition, &walker->viewpoint, &value) != OUTCOME_KNOWN)
        return NO_INDEX;
    return fold_branch(function, block, value);
}

static void leave(Walk *walk, const Visit *visit)
{
    Instance *instance = walk->instance;
    const Function *function = instance->function;
    uint32_t b = visit->block;
    Sequence after = followed_by(visit->before, &visit->own.sequence);
    if (visit->own.exits) {
        walk->total.exits = true;
        walk->total.sequence = either(walk->total.sequence, &after);
    }
    if (!visit->own.gets_to_end || instance->flow->fates[b] == FATE_FAILS)
        return;
    Site wall = walk->walker->wall;
    bool is_wall = wall.instance && wall.instance->function == function && site_block(wall) == b;
    walk->total.meets_wall |= is_wall;
    if (is_wall || block_terminator(function, b)->op == OP_RETURN) {
        arrive(walk, is_wall ? instance->flow->joins[b] : NO_INDEX, &after);
        return;
    }
    uint32_t chosen = walker_successor(walk->walker, instance, b);
    for (uint32_t i = 0; i < function->blocks[b].successor_count; i++) {
        Edge edge = function->blocks[b].successors[i];
        if ((chosen == NO_INDEX || chosen == i) && flow_follows(instance->flow, function, b, i) &&
            instance_takes(instance, edge.block, edge.predecessor_index))
            arrive(walk, edge.block, &after);
    }
}

static Summary summarise(Walker *walker, Instance *instance, uint32_t from, uint32_t to,
                         uint32_t depth)
{
    Walk walk = {.walker = walker,
                 .instance = instance,
                 .to = to,
                 .depth = depth,
                 .visits = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    if (walker->steps_left)
        arrive(&walk, from, &EMPTY);
    while (walk.queue.length && walker->steps_left) {
        walker->steps_left--;
        walker->callee_steps++;
        Visit *visit = g_queue_pop_head(&walk.queue);
        visit->is_queued = false;
        leave(&walk, visit);
    }
    g_queue_clear(&walk.queue);
    g_hash_table_destroy(walk.visits);
    return walker->steps_left ? walk.total : perhaps(walker->kinds[instance->number]);
}

Summary walker_summarise(Walker *walker, Instance *instance, uint32_t from, uint32_t to)
{
    memset(walker->first, 0, sizeof walker->first);
    return summarise(walker, instance, from, to, 0);
}

static bool may_reach_in_function(Walker *walker, Site site)
{
    const Function *function = site.instance->function;
    walker->callee_steps = 0;
    for (uint32_t i = function->blocks[site_block(site)].first; i < site.index; i++)
        if (function->instructions[i].op == OP_CALL &&
            !summarise_call(walker, (Site){site.instance, i}, 0).gets_to_end)
            return false;
    return summarise(walker, site.instance, 0, site_block(site), 0).gets_to_end;
}

/* As when each rank makes an object of the class for its role. */
static bool target_may_vary(const Walker *walker, Site call)
{
    return site_targets(call)->callees->next_callee &&
           (facts_ask(walker->facts, call.instance, site_instruction(call)->a).sources &
            SOURCE_RANK);
}

bool walker_may_reach(Walker *walker, Site site)
{
    Focus focus = walker->focus;
    walker->focus = FOCUS_NONE;
    GHashTable *seen = g_hash_table_new(NULL, NULL);
    GQueue entered = G_QUEUE_INIT;
    bool is_reached = false;
    if (may_reach_in_function(walker, site))
        g_queue_push_tail(&entered, site.instance);
    while (entered.length && !is_reached) {
        const Instance *callee = g_queue_pop_head(&entered);
        is_reached = callee->is_entry;
        for (const CallLink *link = callee->callers; link && !is_reached;
             link = link->next_caller) {
            Instance *caller = link->caller.instance;
            if (!g_hash_table_contains(seen, caller) && !target_may_vary(walker, link->caller) &&
                may_reach_in_function(walker, link->caller)) {
                g_hash_table_add(seen, caller);
                g_queue_push_head(&entered, caller);
            }
        }
    }
    g_queue_clear(&entered);
    g_hash_table_destroy(seen);
    walker->focus = focus;
    return is_reached && walker->steps_left;
}
