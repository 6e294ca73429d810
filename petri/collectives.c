/* Collective rounds: joining, what flows between the members, and leaving.
 *
 * A member normally leaves when all have joined. A library may let it go once it has the data that
 * it needs; that is the collective's form of buffering. */
#include "petri/one_sided.h"
#include "petri/recorder.h"

bool collective_reduces(const Row *row)
{
    return row->form >= FLOW_REDUCE && row->form <= FLOW_EXCLUSIVE_SCAN;
}

static bool is_source(const Neighbours *neighbours, uint32_t member)
{
    for (uint32_t i = 0; i < neighbours->source_count; i++)
        if (neighbours->sources[i].member == member)
            return true;
    return false;
}

bool collective_flows(const Call *call, uint32_t from, uint32_t to)
{
    uint32_t split = call->communicator->split;
    if (call->is_plan || call->row->form > FLOW_LOCAL)
        return true;
    if (split != 0 && (from < split) == (to < split))
        return false;
    switch (call->row->form) {
    case FLOW_NEIGHBOUR_GATHER:
    case FLOW_NEIGHBOUR_ALL:
        return is_source(&call->communicator->neighbours[to], from);
    case FLOW_LOCAL:
        return from == to;
    case FLOW_BROADCAST:
        return (int32_t)from == call->root && from != to;
    case FLOW_SCATTER:
        return (int32_t)from == call->root;
    case FLOW_GATHER:
    case FLOW_REDUCE:
        return (int32_t)to == call->root;
    case FLOW_SCAN:
        return from <= to;
    case FLOW_EXCLUSIVE_SCAN:
        return from < to;
    default:
        return true;
    }
}

Origin collective_origin(const Call *call, uint32_t block)
{
    const Communicator *communicator = call->communicator;
    if (row_is_neighbourly(call->row))
        return communicator->neighbours[call->own].sources[block];
    return (Origin){call->receive.is_per_member
                        ? communicator_peers(communicator, call->own).first + block
                        : (uint32_t)call->root,
                    communicator_number(communicator, call->own)};
}

/* Whether the caller's result needs that member. With nothing to receive from it, it does not. */
static bool needs_member(const Call *call, uint32_t from)
{
    const Data *data = &call->receive;
    if (!collective_flows(call, from, call->own))
        return false;
    if (!data->is_used || call->is_plan || call->row->form >= FLOW_LOCAL ||
        call->row->flags & (ROW_SYMMETRIC | ROW_CONCATENATES))
        return true;
    if (!row_is_neighbourly(call->row))
        return region_bytes(data_region(data, communicator_number(call->communicator, from))) != 0;
    for (uint32_t block = 0; block < data->block_count; block++)
        if (collective_origin(call, block).member == from && region_bytes(data->blocks[block]) != 0)
            return true;
    return false;
}

static const Object *payload_for(const Call *sender, uint32_t block)
{
    block = sender->send.is_per_member ? block : 0;
    return block < sender->payload_count ? sender->payloads[block] : NULL;
}

static Object *combine_members(Explorer *explorer, const Round *round, const Call *call, Span span)
{
    const Call *last = round->members[span.first + span.count - 1].call;
    Object *result =
        payload_for(last, 0) ? object_clone(payload_for(last, 0), &explorer->machine->steps) : NULL;
    for (uint32_t from = span.count - 1; from-- > 0 && result;)
        result = payloads_combine(explorer, call->send.is_used ? call : last, result,
                                  payload_for(round->members[span.first + from].call, 0));
    return result;
}

/* `total` caches the reduction over all members. */
static void receive_reduction(Explorer *explorer, const Round *round, const Call *call,
                              Object **total)
{
    Form form = call->row->form;
    Span span = communicator_peers(round->communicator, call->own);
    if (form == FLOW_SCAN || form == FLOW_EXCLUSIVE_SCAN)
        span.count = MIN(span.count, call->own + (form == FLOW_SCAN));
    if (span.count == 0 || region_bytes(call->receive.whole) == 0)
        return;
    bool is_total = span.count == round->communicator->members->size;
    if (is_total && !*total)
        *total = combine_members(explorer, round, call, span);
    Object *result = is_total ? object_ref(*total) : combine_members(explorer, round, call, span);
    Region region = call->receive.whole;
    int64_t offset = form == FLOW_REDUCE_SCATTER
                         ? region_bytes((Region){.count = call->key, .type = region.type})
                         : 0;
    int64_t length = region_bytes(region);
    bool fits = result && offset >= 0 && length >= 0 && (uint64_t)(offset + length) <= result->size;
    region_write(explorer, call->rank, region, fits ? result : NULL, offset, length);
    object_unref(result);
}

static void receive_concatenation(Explorer *explorer, const Round *round, const Call *call)
{
    Region rest = call->receive.whole;
    for (uint32_t member = 0; member < round->communicator->members->size; member++) {
        const Object *payload = payload_for(round->members[member].call, 0);
        rest.count = round->members[member].call->send.whole.count;
        region_write(explorer, call->rank, rest, payload, 0, payload ? payload->size : 0);
        if (!payload)
            return;
        rest.buffer = value_offset(explorer->machine, rest.buffer, (int64_t)payload->size);
    }
}

static void receive_data(Explorer *explorer, const Round *round, const Call *call, Object **total)
{
    if (call->root == UNKNOWN_RANK) {
        Value buffer = call_argument(explorer->machine, call, ROLE_RECEIVE_BUFFER, 0);
        region_write(explorer, call->rank, (Region){buffer, uninitialised(), NULL}, NULL, 0, 0);
    }
    if (!call->receive.is_used || call->is_plan || call->row->form == FLOW_LOCAL ||
        !data_is_alive(explorer, call->rank, &call->receive))
        return;
    if (collective_reduces(call->row)) {
        receive_reduction(explorer, round, call, total);
        return;
    }
    if (call->row->flags & ROW_CONCATENATES) {
        receive_concatenation(explorer, round, call);
        return;
    }
    for (uint32_t block = 0; block < data_region_count(&call->receive); block++) {
        Origin origin = collective_origin(call, block);
        if (origin.member == NO_INDEX || region_bytes(data_region(&call->receive, block)) == 0)
            continue;
        const Object *payload = payload_for(round->members[origin.member].call, origin.block);
        if (origin.member != call->own || !call->is_in_place)
            region_write(explorer, call->rank, data_region(&call->receive, block), payload, 0,
                         payload ? payload->size : 0);
        explorer->machine->steps += 8;
    }
}

/* Only where data flows is there an order. */
static void learn_from_round(const Round *round, uint32_t member, Clock **learned)
{
    const Call *call = round->members[member].call;
    uint32_t size = round->communicator->members->size, sources = 0;
    for (uint32_t from = 0; from < size; from++)
        sources += needs_member(call, from);
    if (sources == size)
        clock_merge(learned, round->known);
    for (uint32_t from = 0; sources < size && from < size; from++)
        if (needs_member(call, from))
            clock_merge(learned, round->members[from].clock);
}

static void leave(Explorer *explorer, Round *round, uint32_t member, Object **total)
{
    Participant *participant = &round->members[member];
    uint32_t index = participant->request, rank = participant->call->rank;
    if (index == NO_INDEX)
        return;
    participant->request = NO_INDEX;
    receive_data(explorer, round, participant->call, total);
    Request *request = rank_request(own_rank(explorer, rank), index);
    if (explorer->keeps_clocks)
        learn_from_round(round, member, &request->learned);
    request->joins = false;
    request_progressed(explorer, rank, index);
}

/* Its starts pair by request and in any order, so they get a context of their own. */
static void make_persistent_requests(Explorer *explorer, const Round *round)
{
    Communicator *own = arena_copy(explorer->arena, round->communicator, sizeof *own);
    own->context = context_new(explorer, own->members->ranks[0]);
    for (uint32_t member = 0; member < own->members->size; member++) {
        Call *operation = call_copy(round->members[member].call);
        operation->is_plan = false;
        operation->communicator = own;
        request_create(explorer, operation);
        call_unref(operation);
    }
}

static void dissolve_round(Explorer *explorer, uint32_t index)
{
    Round *round = marking_round(explorer->machine, explorer->marking, index);
    Object *total = NULL;
    const Row *row = round->members[round->first].call->row;
    bool communicates = !(row->flags & (ROW_OPENS | ROW_CLOSES));
    for (uint32_t member = 0; member < round->communicator->members->size; member++)
        leave(explorer, round, member, &total);
    object_unref(total);
    g_ptr_array_remove_index(explorer->marking->rounds, index);
    round_unref(round);
    /* Starting the library is not yet getting through the program's set-up. */
    explorer->result.communicated |= communicates;
}

/* The round of one group stays until that of the other is complete too. */
static void finish_bridge(Explorer *explorer, uint32_t index)
{
    GPtrArray *rounds = explorer->marking->rounds;
    for (guint other = 0; other < rounds->len; other++) {
        if (other == index || !bridges_meet(rounds->pdata[index], rounds->pdata[other]))
            continue;
        bridge_make(explorer, rounds->pdata[index], rounds->pdata[other]);
        dissolve_round(explorer, MAX(index, other));
        dissolve_round(explorer, MIN(index, other));
        return;
    }
}

void collective_finish_round(Explorer *explorer, uint32_t index)
{
    const Round *round = explorer->marking->rounds->pdata[index];
    const Call *call = round->members[0].call;
    if (call->row->form == COMM_BRIDGE) {
        finish_bridge(explorer, index);
        return;
    }
    for (uint32_t i = 0; call->row->form == FLOW_FENCE && i < round->communicator->members->size;
         i++)
        epoch_finish_fence(explorer, round->members[i].call);
    if (call->row->flags & ROW_SYMMETRIC)
        symmetric_finish_round(explorer, round);
    else if (call->is_plan)
        make_persistent_requests(explorer, round);
    else if (row_has(call->row, ROLE_NEW_HANDLE))
        communicators_make(explorer, round);
    dissolve_round(explorer, index);
}

static uint32_t open_round(Explorer *explorer, const Call *call)
{
    GPtrArray *rounds = explorer->marking->rounds;
    explorer->machine->steps += rounds->len / 2;
    for (guint i = 0; i < rounds->len; i++) {
        const Round *round = rounds->pdata[i];
        if (round->communicator->context == call->communicator->context &&
            !round->members[call->own].call)
            return i;
    }
    Round *round =
        g_malloc0(sizeof *round + call->communicator->members->size * sizeof(Participant));
    round->references = 1;
    round->communicator = call->communicator;
    round->first = call->own;
    g_ptr_array_add(rounds, round);
    return rounds->len - 1;
}

static void read_payloads(Explorer *explorer, Call *call)
{
    call->payload_count = data_region_count(&call->send);
    call->payloads = g_new(Object *, call->payload_count);
    for (uint32_t i = 0; i < call->payload_count; i++)
        call->payloads[i] = region_read(explorer, call->rank, data_region(&call->send, i));
    explorer->machine->steps += 12UL * call->payload_count;
}

/* Members that disagree have no data to exchange, even where no observer may say so. */
static bool agrees(const Call *call, const Call *first)
{
    return call->row->form == first->row->form && call->is_plan == first->is_plan &&
           (call->root == first->root || call->root == NO_PROCESS || first->root == NO_PROCESS);
}

void collective_join(Explorer *explorer, Call *call, uint32_t request)
{
    if (call->own == NO_INDEX) {
        handle_output(explorer, call, handle_null(explorer, HANDLE_COMMUNICATOR));
        return;
    }
    if (!call->is_plan && call->row->form != FLOW_LOCAL)
        read_payloads(explorer, call);
    uint32_t index = open_round(explorer, call);
    Round *round = marking_round(explorer->machine, explorer->marking, index);
    Rank *rank = own_rank(explorer, call->rank);
    rank_request(rank, request)->joins = true;
    rank_request(rank, request)->mark = record_join(explorer, call, round->mark);
    if (round->mark == 0)
        round->mark = rank_request(rank, request)->mark;
    round->members[call->own] = (Participant){call_ref(call), clock_ref(rank->clock), request, 0};
    clock_merge(&round->known, rank->clock);
    const Call *first = round->members[round->first].call;
    if (call->root == UNKNOWN_RANK || first->root == UNKNOWN_RANK)
        machine_bound(explorer->machine, "the root at %s could not be followed",
                      machine_place(explorer->machine, *call->location));
    if (!explorer_emit(explorer, (Event){EVENT_JOIN, .rank = call->rank, .call = call,
                                         .other = first, .round = round}) ||
        !agrees(call, first)) {
        call_unref(call);
        round->members[call->own].call = call == first ? call_ref(call) : NULL;
        explorer_stop_rank(explorer, call->rank);
    } else if (++round->joined == round->communicator->members->size) {
        collective_finish_round(explorer, index);
    }
}

static uint32_t round_of(const Explorer *explorer, const Call *call)
{
    const GPtrArray *rounds = explorer->marking->rounds;
    for (guint i = 0; i < rounds->len; i++) {
        const Round *round = rounds->pdata[i];
        if (round->communicator->context == call->communicator->context &&
            round->members[call->own].call == call)
            return i;
    }
    return NO_INDEX;
}

bool collective_may_leave(const Explorer *explorer, uint32_t rank, uint32_t request,
                          uint32_t *missing)
{
    const Call *call = rank_request(peek_rank(explorer, rank), request)->call;
    const Round *round = explorer->marking->rounds->pdata[round_of(explorer, call)];
    const Members *members = round->communicator->members;
    bool may_leave = call->root != UNKNOWN_RANK;
    *missing = NO_INDEX;
    for (uint32_t member = 0; member < members->size; member++) {
        if (round->members[member].call)
            continue;
        bool is_needed = needs_member(call, member);
        if (*missing == NO_INDEX || is_needed)
            *missing = members->ranks[member];
        if (is_needed)
            return false;
    }
    explorer->machine->steps += members->size / 4;
    if (call->row->form == COMM_BRIDGE)
        *missing = round->members[call->root].call->key.bits;
    return may_leave && call->row->form != COMM_BRIDGE;
}

void collective_leave_early(Explorer *explorer, uint32_t rank, uint32_t request, uint32_t stall)
{
    const Call *call = rank_request(peek_rank(explorer, rank), request)->call;
    Round *round = marking_round(explorer->machine, explorer->marking, round_of(explorer, call));
    Object *total = NULL;
    round->members[call->own].stall = stall;
    round->has_stalled |= stall != 0;
    record_sequel(explorer, TRACE_BUFFER, rank,
                  rank_request(peek_rank(explorer, rank), request)->mark);
    leave(explorer, round, call->own, &total);
    object_unref(total);
}
