/* collective-mismatch: the members of one round disagree on the call, the root, the operator, or
 * the data. */
#include "checks/observers.h"

#include <inttypes.h>

static void report(Explorer *explorer, const Event *event, Group group, const Call *here,
                   const Call *other, const char *text, const char *advice)
{
    Finding *finding = witness_finding(explorer, event, group, here->location, "%s", text);
    note_callers(explorer, finding, here);
    if (!location_equal(*other->location, *here->location))
        NOTE(explorer, finding, other->location, "rank %u calls %s here", other->rank,
             other->row->name);
    if (other->callers[0] != here->callers[0])
        note_callers(explorer, finding, other);
    NOTE(explorer, finding, here->location, "%s", advice);
    explorer_report(explorer, finding, REPORT_FATAL);
}

static size_t plain_length(const Row *row)
{
    return strlen(row->name) - (row->flags & ROW_LARGE ? strlen(LARGE_ENDING) : 0);
}

/* Large-count twins match each other. Blocking and nonblocking calls do not. A function
 * that a contract calls collective matches only itself. */
static bool is_same_operation(const Row *a, const Row *b)
{
    if (a->form == FLOW_UNSTATED || a->form == FLOW_LOCAL)
        return plain_length(a) == plain_length(b) &&
               strncmp(a->name, b->name, plain_length(a)) == 0;
    return a->form == b->form &&
           !((a->flags ^ b->flags) & (ROW_OPENS | ROW_CLOSES | ROW_CONCATENATES)) &&
           memcmp(a->roles, b->roles, sizeof a->roles) == 0;
}

static const char *operator_name(const Call *call)
{
    return call->combiner.basic ? call->combiner.basic->name : "an operator of its own";
}

static bool operators_differ(const Call *a, const Call *b)
{
    bool are_known = (a->combiner.basic || a->combiner.function.kind == VALUE_CONCRETE) &&
                     (b->combiner.basic || b->combiner.function.kind == VALUE_CONCRETE);
    return (row_has(a->row, ROLE_OPERATOR) || a->row->combiner) && are_known &&
           a->combiner.basic != b->combiner.basic;
}

static bool is_same_side(const Call *a, const Call *b)
{
    return communicator_local(a->communicator, a->own).first ==
           communicator_local(b->communicator, b->own).first;
}

/* A bystander names no root, but says that it is in the root's group and is not the root. */
static bool roots_differ(const Call *a, const Call *b)
{
    if (a->root == UNKNOWN_RANK || b->root == UNKNOWN_RANK || !row_has(a->row, ROLE_ROOT))
        return false;
    if (a->root == NO_PROCESS && b->root == NO_PROCESS)
        return !is_same_side(a, b);
    if (a->root != NO_PROCESS)
        return b->root == NO_PROCESS ? roots_differ(b, a) : a->root != b->root;
    Span side = communicator_local(a->communicator, a->own);
    return b->root == (int32_t)a->own || (uint32_t)b->root - side.first >= side.count;
}

static bool check_envelope(Explorer *explorer, const Event *event, const Call *a, const Call *b)
{
    Arena *arena = explorer_arena(explorer);
    if (!is_same_operation(a->row, b->row)) {
        report(explorer, event, GROUP_COLLECTIVE_MISMATCH, a, b,
               arena_printf(arena, "rank %u calls %s while rank %u calls %s on the same %s",
                            a->rank, a->row->name, b->rank, b->row->name,
                            a->row->flags & ROW_SYMMETRIC ? "team" : "communicator"),
               "every rank of a communicator must call the same collectives in the same order");
    } else if (a->communicator->split != 0 && roots_differ(a, b)) {
        report(explorer, event, GROUP_COLLECTIVE_MISMATCH, a, b,
               arena_printf(arena, "ranks %u and %u disagree on the root of %s", a->rank, b->rank,
                            a->row->name),
               "on an intercommunicator the root passes MPI_ROOT, the rest of its group "
               "MPI_PROC_NULL, and the other group the root's rank");
    } else if (a->agreed && b->agreed && a->agreed != b->agreed && is_same_side(a, b)) {
        report(explorer, event, GROUP_COLLECTIVE_MISMATCH, a, b,
               arena_printf(arena, "ranks %u and %u give %s different arguments", a->rank, b->rank,
                            a->row->name),
               "the shape, mode or size that this call sets must be the same on every rank of the "
               "group");
    } else if (a->root != b->root && a->root >= 0 && b->root >= 0) {
        report(explorer, event, GROUP_COLLECTIVE_MISMATCH, a, b,
               arena_printf(arena, "rank %u gives %s the root %d, but rank %u gives it %d", a->rank,
                            a->row->name, a->root, b->rank, b->root),
               "every rank must name the same root");
    } else if (operators_differ(a, b)) {
        report(explorer, event, GROUP_COLLECTIVE_MISMATCH, a, b,
               arena_printf(arena, "rank %u calls %s with %s, but rank %u with %s", a->rank,
                            a->row->name, operator_name(a), b->rank, operator_name(b)),
               "every rank must name the same operator");
    } else if (row_is_in_place_for_all(a->row) && a->is_in_place != b->is_in_place) {
        report(explorer, event, GROUP_COLLECTIVE_MISMATCH, a, b,
               arena_printf(arena, "rank %u passes MPI_IN_PLACE to %s, but rank %u does not",
                            (a->is_in_place ? a : b)->rank, a->row->name,
                            (a->is_in_place ? b : a)->rank),
               "in this collective either every rank passes MPI_IN_PLACE, or none does");
    } else {
        return false;
    }
    return true;
}

static bool check_regions(Explorer *explorer, const Event *event, const Call *from, Region sent,
                          const Call *to, Region expected)
{
    Arena *arena = explorer_arena(explorer);
    SignatureClash clash;
    bool types_differ = sent.type && expected.type &&
                        signatures_clash(sent.type, region_count(sent), expected.type,
                                         region_count(expected), &clash);
    int64_t sent_bytes = region_bytes(sent), expected_bytes = region_bytes(expected);
    if (!types_differ && (sent_bytes < 0 || expected_bytes < 0 || sent_bytes == expected_bytes)) {
        question_lengths(explorer, to, sent, COMPARE_EQUAL, expected);
        return false;
    }
    const char *sent_text, *expected_text, *text;
    clash_texts(arena, sent, expected, types_differ ? &clash : NULL, &sent_text, &expected_text);
    if (collective_reduces(from->row))
        text = arena_printf(arena, "rank %u calls %s with %s, but rank %u with %s", to->rank,
                            to->row->name, expected_text, from->rank, sent_text);
    else if (from == to)
        text = arena_printf(arena, "rank %u contributes %s to %s, but expects %s from itself",
                            from->rank, sent_text, from->row->name, expected_text);
    else
        text = arena_printf(arena, "rank %u sends %s in %s, but rank %u expects %s from it",
                            from->rank, sent_text, from->row->name, to->rank, expected_text);
    report(explorer, event, types_differ ? GROUP_TYPE_MISMATCH : GROUP_COLLECTIVE_MISMATCH, to,
           from, text,
           types_differ ? "MPI does not convert between datatypes; use the same one on all ranks"
                        : "in a collective the amount sent must be exactly the amount expected; a "
                          "count is per rank, not "
                          "the total, and blocks of different sizes need the call's v form");
    return true;
}

static bool check_flow(Explorer *explorer, const Event *event, const Call *from, const Call *to)
{
    if (!from || !to || !from->send.is_used || !to->receive.is_used ||
        !collective_flows(from, from->own, to->own))
        return false;
    bool is_neighbourly = row_is_neighbourly(to->row);
    uint32_t first = is_neighbourly ? 0 : communicator_number(to->communicator, from->own);
    for (uint32_t block = first; block < (is_neighbourly ? to->receive.block_count : first + 1);
         block++) {
        Origin origin = collective_origin(to, block);
        if (origin.member == from->own && origin.block != NO_INDEX &&
            check_regions(explorer, event, from, data_region(&from->send, origin.block), to,
                          data_region(&to->receive, block)))
            return true;
    }
    return false;
}

/* Every member of a scattered reduction lists the shares of all. */
static bool check_shares(Explorer *explorer, const Event *event, const Call *first)
{
    const Call *call = event->call;
    int counts = row_parameter(call->row, ROLE_RECEIVE_COUNTS, 0);
    for (uint32_t i = 0; counts >= 0 && is_same_side(call, first) &&
                         i < communicator_local(call->communicator, call->own).count;
         i++) {
        Value here = call_element(explorer, call, counts, i);
        Value there = call_element(explorer, first, counts, i);
        if (!value_is_known(here) || !value_is_known(there) || here.bits == there.bits)
            continue;
        report(explorer, event, GROUP_COLLECTIVE_MISMATCH, call, first,
               arena_printf(explorer_arena(explorer),
                            "element %u of the counts of %s is %" PRId64 " on rank %u, but %" PRId64
                            " on rank %u",
                            i, call->row->name, (int64_t)here.bits, call->rank, (int64_t)there.bits,
                            first->rank),
               "every rank must pass the same array of counts");
        return true;
    }
    return false;
}

/* The member of a call's group that has passed another; or NULL. */
static const Call *dissenter(const Round *round, const Call *call)
{
    for (uint32_t i = 0; i < call->group->size; i++) {
        uint32_t member = members_find(round->communicator->members, call->group->ranks[i]);
        const Call *other = member == NO_INDEX ? NULL : round->members[member].call;
        if (other && other->group->hash != call->group->hash)
            return other;
    }
    return NULL;
}

static void check_groups(Explorer *explorer, const Event *event)
{
    uint32_t size = event->round->communicator->members->size;
    for (uint32_t member = 0; event->round->joined + 1 == size && member < size; member++) {
        const Call *call = event->round->members[member].call;
        const Call *other = dissenter(event->round, call);
        if (!other)
            continue;
        report(explorer, event, GROUP_COLLECTIVE_MISMATCH, call, other,
               arena_printf(explorer_arena(explorer),
                            "rank %u gives %s a group that holds rank %u, but that rank gives it "
                            "another group",
                            call->rank, call->row->name, other->rank),
               "all members of a group must pass the same ranks, in the same order");
        return;
    }
}

static uint32_t count_arcs(const Call *call, Arc arc, bool is_incoming)
{
    uint32_t count = 0;
    for (uint32_t i = is_incoming ? 0 : call->incoming_arcs;
         i < (is_incoming ? call->incoming_arcs : call->arc_count); i++)
        count += call->arcs[i].from == arc.from && call->arcs[i].to == arc.to;
    return count;
}

/* Both ends of an edge list it. */
static void check_adjacency(Explorer *explorer, const Event *event)
{
    const Round *round = event->round;
    uint32_t size = round->communicator->members->size;
    for (uint32_t member = 0; round->joined + 1 == size && member < size; member++) {
        const Call *call = round->members[member].call;
        explorer_machine(explorer)->steps += (uint64_t)call->arc_count * call->arc_count / 2;
        for (uint32_t i = 0; i < call->arc_count; i++) {
            const Call *from = round->members[call->arcs[i].from].call,
                       *to = round->members[call->arcs[i].to].call;
            uint32_t out = count_arcs(from, call->arcs[i], false),
                     in = count_arcs(to, call->arcs[i], true);
            if (out == in)
                continue;
            report(explorer, event, GROUP_COLLECTIVE_MISMATCH, from, to,
                   arena_printf(
                       explorer_arena(explorer),
                       "rank %u gives %s %u edges to rank %u, but that rank gives it %u from there",
                       from->rank, call->row->name, out, to->rank, in),
                   "each edge is a destination at its start and a source at its end");
            return;
        }
    }
}

static Region reduced_region(const Call *call)
{
    return call->send.is_used ? call->send.whole : call->receive.whole;
}

static void check_data(Explorer *explorer, const Event *event, const Call *first)
{
    const Call *call = event->call;
    if (call->row->form == COMM_FROM_GROUP)
        check_groups(explorer, event);
    if (call->row->form == COMM_ADJACENT)
        check_adjacency(explorer, event);
    if (call->row->form >= FLOW_LOCAL || (call->row->flags & ROW_CONCATENATES) ||
        (!call->send.is_used && !call->receive.is_used))
        return;
    if (collective_reduces(call->row)) {
        if ((first->send.is_used || first->receive.is_used) &&
            !check_shares(explorer, event, first))
            check_regions(explorer, event, first, reduced_region(first), call,
                          reduced_region(call));
        return;
    }
    /* With a root, only it has to be compared with every member. */
    bool is_leaf = call->root >= 0 && call->root != (int32_t)call->own;
    uint32_t end = is_leaf ? (uint32_t)call->root + 1 : call->communicator->members->size;
    for (uint32_t member = is_leaf ? (uint32_t)call->root : 0; member < end; member++) {
        const Call *other = event->round->members[member].call;
        if (check_flow(explorer, event, call, other) || check_flow(explorer, event, other, call))
            return;
        explorer_machine(explorer)->steps += 4;
    }
}

/* The lower rank's call carries the warning, whichever joined first. */
static bool check_pair(Explorer *explorer, const Event *event, const Call *other)
{
    bool is_lower = event->call->rank < other->rank;
    return check_envelope(explorer, event, is_lower ? event->call : other,
                          is_lower ? other : event->call);
}

void observe_collectives(Explorer *explorer, const Event *event)
{
    if (event->kind != EVENT_JOIN || check_pair(explorer, event, event->other))
        return;
    /* Between two groups, agreeing with the first member is not agreeing with all. */
    const Round *round = event->round;
    const Call *model = event->other;
    for (uint32_t i = 0; round->communicator->split != 0 && i < round->communicator->members->size;
         i++) {
        const Call *other = round->members[i].call;
        if (other && check_pair(explorer, event, other))
            return;
        if (other && other != event->call && model->root == NO_PROCESS)
            model = other;
    }
    check_data(explorer, event, model);
}
