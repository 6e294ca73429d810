/* Collectives under a condition that varies between ranks.
 *
 * A warning needs four things. The condition's term has different values for two ranks at some
 * process count, or follows a clock. Both ranks may get to the branch. From there to where its
 * sides meet, they surely perform different collectives on a communicator that they share. And no
 * other varying branch could make up the difference. */
#include "checks/static_checks.h"

#include "checks/divergence_report.h"

#include <string.h>

enum {
    MOST_PROCESSES = 8, /* by default */
    MOST_RANKS = 16,    /* that are compared at one process count */
    MOST_ROUNDS = 2048,
    MOST_EXCUSES = 3,
    STEPS_PER_BRANCH = 100000,
    STEPS_IN_ALL = 1000000,
};

typedef struct {
    const StaticCheck *check;
    Findings *findings;
    Walker walker;
    GArray *branches; /* Site: those that may vary, and decide whether a collective runs */
    uint64_t steps_left;
    uint32_t excuses; /* for the current branch: differences that another branch may make up */
} Search;

/* One way through a branch. */
typedef struct {
    uint32_t rank; /* or NO_INDEX */
    uint32_t successor;
    uint32_t rounds; /* before it takes the loop's exit */
    Summary summary;
    Occurrence first[KIND_COUNT];
    Kinds elsewhere; /* that it may do at other branches, and the other process not */
} Side;

static const Term *condition_of(Search *search, Site branch)
{
    return term_of(search->walker.terms, branch.instance, site_instruction(branch)->a);
}

static uint32_t successor_count(Site branch)
{
    return branch.instance->function->blocks[site_block(branch)].successor_count;
}

static bool is_open(Site branch, uint32_t successor)
{
    const Instance *instance = branch.instance;
    Edge edge = instance->function->blocks[site_block(branch)].successors[successor];
    return flow_follows(instance->flow, instance->function, site_block(branch), successor) &&
           instance_takes(instance, edge.block, edge.predecessor_index);
}

static Summary summarise_side(Search *search, Site branch, uint32_t rank, uint32_t successor)
{
    Instance *instance = branch.instance;
    uint32_t block = site_block(branch);
    if (!is_open(branch, successor))
        return (Summary){0};
    search->walker.viewpoint.rank = rank;
    return walker_summarise(&search->walker, instance,
                            instance->function->blocks[block].successors[successor].block,
                            instance->flow->joins[block]);
}

static void walk_side(Search *search, Site branch, Side *side)
{
    side->summary = summarise_side(search, branch, side->rank, side->successor);
    memcpy(side->first, search->walker.first, sizeof side->first);
    side->elsewhere = 0;
}

/* The blocks between the branch and its join. The caller frees them. */
static bool *region_of(Site branch)
{
    const Instance *instance = branch.instance;
    const Function *function = instance->function;
    bool *inside = g_new0(bool, function->block_count);
    uint32_t *stack = g_new(uint32_t, function->block_count + 1);
    uint32_t depth = 0;
    for (stack[depth++] = site_block(branch); depth;) {
        uint32_t b = stack[--depth];
        for (uint32_t i = 0; i < function->blocks[b].successor_count; i++) {
            uint32_t next = function->blocks[b].successors[i].block;
            if (!inside[next] && next != instance->flow->joins[site_block(branch)] &&
                flow_follows(instance->flow, function, b, i)) {
                inside[next] = true;
                stack[depth++] = next;
            }
        }
    }
    g_free(stack);
    return inside;
}

static bool are_alike(const Summary *a, const Summary *b)
{
    return a->sequence.is_exact && a->exits == b->exits &&
           sequences_are_equal(&a->sequence, &b->sequence);
}

/* The function whose text the instance is part of, once small functions are written out. */
static const Instance *host_of(const Instance *instance)
{
    while (instance->context.instance)
        instance = instance->context.instance;
    return instance;
}

static bool is_or_calls(const Instance *caller, const Instance *callee)
{
    for (const CallLink *link = callee->callers; link; link = link->next_caller)
        if (host_of(link->caller.instance) == caller)
            return true;
    return caller == callee;
}

/* The same function, a caller, a callee, or one with the same caller. */
static bool are_neighbours(Site first, Site second)
{
    const Instance *a = host_of(first.instance);
    const Instance *b = host_of(second.instance);
    for (const CallLink *link = a->callers; link; link = link->next_caller)
        if (is_or_calls(host_of(link->caller.instance), b))
            return true;
    return is_or_calls(a, b) || (a->is_entry && b->is_entry);
}

/* Adds what each of the two processes may do at another branch, unless they do the same. */
static void add_other_branch(Search *search, Site other, Side *sides[2])
{
    Walker *walker = &search->walker;
    uint32_t ways[2];
    for (int s = 0; s < 2; s++) {
        walker->viewpoint.rank = sides[s]->rank;
        ways[s] = walker_successor(walker, other.instance, site_block(other));
    }
    /* Far away, only a condition that is known to part the two can be the other half. */
    if (ways[0] == ways[1] && (ways[0] != NO_INDEX || !are_neighbours(walker->wall, other)))
        return;
    Summary first = {0};
    Kinds possible[2] = {0, 0};
    bool is_balanced = true;
    for (int s = 0; s < 2; s++) {
        for (uint32_t i = 0; i < successor_count(other); i++) {
            if ((ways[s] != NO_INDEX && ways[s] != i) || !is_open(other, i))
                continue;
            Summary summary = summarise_side(search, other, sides[s]->rank, i);
            if (!first.sequence.is_reached)
                first = summary;
            is_balanced &= are_alike(&first, &summary);
            /* On the way to the branch in question, the two have not parted yet. */
            if (!summary.meets_wall || ways[s] != NO_INDEX)
                possible[s] |= summary.possible;
        }
    }
    for (int s = 0; s < 2 && !is_balanced; s++)
        sides[s]->elsewhere |= possible[s];
}

static void add_other_branches(Search *search, Site branch, Side *sides[2])
{
    bool *inside = region_of(branch);
    const Term *group = search->walker.viewpoint.group;
    search->walker.wall = branch;
    for (guint i = 0; i < search->branches->len; i++) {
        Site other = g_array_index(search->branches, Site, i);
        bool is_here = other.instance == branch.instance;
        if (is_here && (other.index == branch.index || inside[site_block(other)]))
            continue;
        const Term *condition = condition_of(search, other);
        if (!(condition->mentions & (MENTIONS_IDENTITY | SOURCE_CLOCK)))
            continue;
        /* Its communicator may be the same one under another name. */
        const Term *tested = term_tested_group(condition);
        search->walker.viewpoint.group = tested ? tested : group;
        add_other_branch(search, other, sides);
    }
    search->walker.viewpoint.group = group;
    search->walker.wall = (Site){0};
    g_free(inside);
}

/* A sequence mixes a communicator with its duplicates, and a nonblocking call on one of them may be
 * overtaken by calls on another. So the order counts only as long as all calls block. */
static bool blocks_up_to(const Sequence *sequence, uint32_t last)
{
    for (uint32_t i = 0; i <= last; i++)
        if (sequence->prefix[i] >= NONBLOCKING_KINDS)
            return false;
    return true;
}

/* Whether the calls at the first place where the sequences differ cannot be matched later. */
static bool is_mismatch(const Summary *mine, const Summary *theirs, uint32_t at)
{
    if (at >= theirs->sequence.length)
        return theirs->sequence.is_exact;
    return !(theirs->possible >> mine->sequence.prefix[at] & 1) ||
           (blocks_up_to(&mine->sequence, at) && blocks_up_to(&theirs->sequence, at));
}

/* Finds a collective of `side` that `other` surely does not match. */
static bool find_surplus(const Side *side, const Side *other, bool is_in_main,
                         Divergence *divergence)
{
    const Summary *mine = &side->summary;
    const Summary *theirs = &other->summary;
    /* If only one of them ends early, the other may catch up after the join. */
    if (!mine->sequence.is_reached || !theirs->sequence.is_reached ||
        (mine->exits && theirs->gets_to_end && !is_in_main))
        return false;
    uint32_t at = 0;
    while (at < MIN(mine->sequence.length, theirs->sequence.length) &&
           mine->sequence.prefix[at] == theirs->sequence.prefix[at])
        at++;
    bool is_isolated =
        !((side->elsewhere | other->elsewhere) & (mine->possible | theirs->possible));
    bool has_other = at < theirs->sequence.length;
    Kinds surplus = mine->direct & ~(theirs->possible | other->elsewhere);
    divergence->instead = (Occurrence){0};
    if (is_isolated && at < mine->sequence.length && is_mismatch(mine, theirs, at)) {
        divergence->surplus = side->first[mine->sequence.prefix[at]];
        if (has_other)
            divergence->instead = other->first[theirs->sequence.prefix[at]];
    } else if (surplus) {
        divergence->surplus = side->first[__builtin_ctzll(surplus)];
    } else {
        return false;
    }
    divergence->ranks[0] = side->rank;
    divergence->ranks[1] = other->rank;
    return true;
}

static bool sides_differ(const Search *search, Side *sides[2], Divergence *divergence)
{
    Site branch = divergence->branch;
    bool ends_with_main = branch.instance->function->symbol == search->walker.graph->main &&
                          branch.instance->flow->joins[site_block(branch)] == NO_INDEX;
    return find_surplus(sides[0], sides[1], ends_with_main, divergence) ||
           find_surplus(sides[1], sides[0], ends_with_main, divergence);
}

/* The cheap tests come first. */
static bool judge(Search *search, Side *a, Side *b, Divergence *divergence)
{
    Walker *walker = &search->walker;
    Site branch = divergence->branch;
    Side *sides[2] = {a, b};
    a->elsewhere = b->elsewhere = 0;
    if (search->excuses == MOST_EXCUSES || !sides_differ(search, sides, divergence))
        return false;
    for (int s = 0; s < 2; s++) {
        walker->viewpoint.rank = sides[s]->rank;
        if (!walker_may_reach(walker, branch))
            return false;
    }
    add_other_branches(search, branch, sides);
    if (!sides_differ(search, sides, divergence)) {
        /* What excuses a few pairs of ranks nearly always excuses the rest. */
        search->excuses++;
        return false;
    }
    divergence->size = walker->viewpoint.size;
    divergence->condition =
        term_print(walker->terms, condition_of(search, branch), search->findings->arena);
    divergence_report(divergence, search->check->program, walker->facts, search->findings);
    return true;
}

/* The rounds that the process completes before it leaves by that exit; or NO_INDEX. */
static uint32_t count_rounds(Walker *walker, Site branch, uint32_t exit)
{
    Viewpoint *viewpoint = &walker->viewpoint;
    viewpoint->looping = branch.instance;
    viewpoint->loop = branch.instance->function->blocks[site_block(branch)].loop;
    uint32_t way = NO_INDEX;
    for (viewpoint->round = 0; viewpoint->round < MOST_ROUNDS && walker->steps_left;
         viewpoint->round++) {
        walker->steps_left -= viewpoint->round % 8 == 0;
        way = walker_successor(walker, branch.instance, site_block(branch));
        if (way == NO_INDEX || way == exit)
            break;
    }
    viewpoint->looping = NULL;
    return way == exit ? viewpoint->round : NO_INDEX;
}

static bool compare_rounds(Search *search, Site branch, Side *sides, uint32_t count)
{
    uint32_t exit = loop_exit(branch.instance->function, site_block(branch));
    Side *longest = sides;
    Side *shortest = sides;
    for (Side *side = sides; side < sides + count; side++) {
        longest = side->rounds > longest->rounds ? side : longest;
        shortest = side->rounds < shortest->rounds ? side : shortest;
    }
    if (longest == shortest)
        return false;
    longest->successor = 1 - exit;
    shortest->successor = exit;
    walk_side(search, branch, longest);
    walk_side(search, branch, shortest);
    return judge(search, longest, shortest, &(Divergence){.cause = CAUSE_ROUNDS, .branch = branch});
}

static bool compare_ways(Search *search, Site branch, Side *sides, uint32_t count)
{
    bool varies = false;
    for (uint32_t i = 1; i < count; i++)
        varies |= sides[i].successor != sides[0].successor;
    for (uint32_t b = 0; b < count && varies; b++) {
        walk_side(search, branch, &sides[b]);
        for (uint32_t a = 0; a < b; a++)
            if (sides[a].successor != sides[b].successor &&
                judge(search, &sides[a], &sides[b],
                      &(Divergence){.cause = CAUSE_RANK, .branch = branch}))
                return true;
    }
    return false;
}

/* For a condition whose value is not known: compares its successors. */
static bool compare_successors(Search *search, Site branch, Side *sides, Cause cause)
{
    uint32_t count = MIN(successor_count(branch), MOST_RANKS);
    search->walker.focus = cause == CAUSE_CLOCK ? FOCUS_SHARED : FOCUS_ANY;
    for (uint32_t b = 0; b < count; b++) {
        sides[b].rank = NO_INDEX;
        sides[b].successor = b;
        walk_side(search, branch, &sides[b]);
        for (uint32_t a = 0; a < b; a++)
            if (judge(search, &sides[a], &sides[b],
                      &(Divergence){.cause = cause, .branch = branch}))
                return true;
    }
    return false;
}

typedef enum { VERDICT_FINE, VERDICT_UNKNOWN, VERDICT_REPORTED } BranchVerdict;

static BranchVerdict check_ranks(Search *search, Site branch, Side *sides)
{
    Walker *walker = &search->walker;
    uint32_t size = walker->viewpoint.size;
    uint32_t count = MIN(size, MOST_RANKS);
    uint32_t exit = loop_exit(branch.instance->function, site_block(branch));
    uint32_t known = 0;
    uint32_t counted = 0;
    walker->focus = FOCUS_GROUP;
    for (uint32_t i = 0; i < count; i++) {
        /* Among many processes, the first and the last are the ones that programs single out. */
        sides[i].rank = walker->viewpoint.rank = i < count / 2 ? i : size - (count - i);
        sides[i].successor = walker_successor(walker, branch.instance, site_block(branch));
        known += sides[i].successor != NO_INDEX;
        if (!known && exit != NO_INDEX && counted == i) {
            sides[i].rounds = count_rounds(walker, branch, exit);
            counted += sides[i].rounds != NO_INDEX;
        }
    }
    if (known == count)
        return compare_ways(search, branch, sides, count) ? VERDICT_REPORTED : VERDICT_FINE;
    if (counted == count)
        return compare_rounds(search, branch, sides, count) ? VERDICT_REPORTED : VERDICT_FINE;
    return VERDICT_UNKNOWN;
}

/* Returns whether it found a certain divergence. */
static bool check_branch(Search *search, Site branch, Side *sides)
{
    Walker *walker = &search->walker;
    const Term *condition = condition_of(search, branch);
    const GArray *counts = search->check->process_counts;
    walker->viewpoint = (Viewpoint){.group = term_tested_group(condition)};
    const Function *function = branch.instance->function;
    walker->leaves_loop = loop_exit(function, site_block(branch)) == NO_INDEX
                              ? NO_INDEX
                              : function->blocks[site_block(branch)].loop;
    search->excuses = 0;
    bool is_suspect = false;
    for (uint32_t i = 0; i < (counts ? counts->len : MOST_PROCESSES - 1); i++) {
        walker->viewpoint.size = counts ? g_array_index(counts, uint32_t, i) : i + 2;
        if (walker->viewpoint.size < 2 || search->excuses == MOST_EXCUSES)
            continue;
        BranchVerdict verdict =
            walker->viewpoint.group ? check_ranks(search, branch, sides) : VERDICT_UNKNOWN;
        if (verdict == VERDICT_REPORTED)
            return true;
        uint64_t value = 0;
        walker->viewpoint.rank = NO_INDEX;
        Outcome outcome = term_evaluate(walker->terms, condition, &walker->viewpoint, &value);
        if (outcome == OUTCOME_CLOCKED && compare_successors(search, branch, sides, CAUSE_CLOCK))
            return true;
        is_suspect |= verdict == VERDICT_UNKNOWN && outcome != OUTCOME_KNOWN;
    }
    if (is_suspect && search->check->wants_possible && (condition->mentions & SOURCES_VARYING))
        compare_successors(search, branch, sides, CAUSE_SUSPICION);
    return false;
}

static bool calls_unknown_code(const Instance *instance)
{
    for (uint32_t i = 0; i < instance->function->call_count; i++)
        if (instance->calls[i].is_unknown)
            return true;
    return false;
}

static void check_branches(Search *search)
{
    Side *sides = g_new(Side, MOST_RANKS);
    Site reported = {0};
    bool *inside_reported = NULL;
    for (guint i = 0; i < search->branches->len && search->steps_left; i++) {
        Site branch = g_array_index(search->branches, Site, i);
        if (branch.instance == reported.instance && inside_reported[site_block(branch)])
            continue;
        /* Another unit may hold the other half. The link will tell. */
        if (!search->check->is_whole_program && calls_unknown_code(branch.instance))
            continue;
        uint64_t allowance = MIN(search->steps_left, STEPS_PER_BRANCH);
        search->walker.steps_left = allowance;

        if (check_branch(search, branch, sides)) {
            g_free(inside_reported);
            inside_reported = region_of(branch);
            reported = branch;
        }
        search->steps_left -= allowance - search->walker.steps_left;
    }
    g_free(inside_reported);
    g_free(sides);
}

static void list_branches(Search *search, Instance *instance)
{
    const Function *function = instance->function;
    bool *decides = g_new0(bool, function->block_count);
    bool *performs = g_new0(bool, function->block_count);
    for (uint32_t i = 0; i < function->instruction_count; i++)
        if (function->instructions[i].op == OP_CALL &&
            walker_call_kinds(&search->walker, (Site){instance, i}))
            performs[instance->flow->blocks[i]] = true;
    flow_find_deciders(instance->flow, function, performs, decides);
    for (uint32_t b = 0; b < function->block_count; b++) {
        Site branch = {instance, function->blocks[b].first + function->blocks[b].count - 1};
        if (decides[b] && instance->reached[b] && block_branches(function, b) &&
            (facts_ask(search->walker.facts, instance, site_instruction(branch)->a).sources &
             SOURCES_VARYING))
            g_array_append_val(search->branches, branch);
    }
    g_free(decides);
    g_free(performs);
}

/* Whether any call that may lead to a collective is conditional at all. This decodes only the
 * functions on the way to one, and spares most files and small programs the solver. */
static bool has_conditional_collective(const StaticCheck *check, const CallGraph *graph)
{
    const uint8_t leads = REACHES_COLLECTIVE | REACHES_POINTER_CALL;
    for (SymbolId id = 0; id < graph->count; id++) {
        bool is_on_the_way = graph->nodes[id].has_body && (graph->nodes[id].reaches & leads);
        const Function *function = is_on_the_way ? program_function(check->program, id) : NULL;
        const Flow *flow = function ? flow_of(check->analyses, function) : NULL;
        for (uint32_t i = 0; flow && i < function->instruction_count; i++) {
            const Instruction *call = &function->instructions[i];
            if (call->op != OP_CALL || !flow_is_conditional(flow, flow->blocks[i]) ||
                fate_is_doomed(flow->fates[flow->blocks[i]]))
                continue;
            SymbolId target = call_target(function, call);
            if (target == NO_INDEX || (graph->nodes[target].reaches & leads))
                return true;
        }
    }
    return false;
}

void check_divergence(const StaticCheck *check, Findings *findings)
{
    const CallGraph *graph = call_graph_of(check->analyses);
    if (!(graph->reaches & REACHES_COLLECTIVE) || !(graph->reaches & REACHES_VARIATION) ||
        !has_conditional_collective(check, graph))
        return;
    Facts *facts = facts_of(check->analyses, check->is_whole_program ? SCOPE_PROGRAM : SCOPE_UNIT);
    if (facts_gave_up(facts))
        return;
    Search search = {
        .check = check,
        .findings = findings,
        .branches = g_array_new(false, false, sizeof(Site)),
        .steps_left = STEPS_IN_ALL,
    };
    walker_start(&search.walker, check->program, graph, facts);
    for (uint32_t n = 0; n < facts_instance_count(facts); n++)
        if (search.walker.kinds[n])
            list_branches(&search, facts_instance(facts, n));
    check_branches(&search);
    g_array_free(search.branches, true);
    walker_finish(&search.walker);
}
