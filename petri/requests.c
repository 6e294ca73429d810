/* Requests from start to completion, and statuses. A blocking call is a request that the program
 * never sees, completed at once. */
#include "petri/one_sided.h"
#include "petri/recorder.h"

static Status empty_status(const Explorer *explorer, int32_t source)
{
    return (Status){explorer->words[WORD_ANY_TAG], concrete(0), source, false};
}

uint32_t request_create(Explorer *explorer, Call *call)
{
    Trigger trigger = ON_CREATE;
    bool is_hidden = call->is_plan || !row_has(call->row, ROLE_NEW_REQUEST);
    if (!is_hidden)
        row_trigger(call->row, ROLE_NEW_REQUEST, &trigger);
    Handle handle = {.kind = HANDLE_REQUEST,
                     .request = {.call = call_ref(call), .is_hidden = is_hidden}};
    uint32_t index = handle_create(explorer, call, handle, trigger);
    if (!is_hidden)
        handle_store(explorer, call, ROLE_NEW_REQUEST, handle_value(index));
    return index;
}

/* What a file holds, and how much of it there is, is not known. */
static void access_file(Explorer *explorer, Request *request)
{
    const Call *call = request->call;
    request->status.bytes =
        call->send.is_used
            ? region_status_bytes(call->send.whole)
            : machine_fresh(explorer->machine, own_rank(explorer, call->rank)->process);
    if (call->receive.is_used)
        region_write(explorer, call->rank, call->receive.whole, NULL, 0, 0);
}

void request_start(Explorer *explorer, uint32_t world_rank, uint32_t handle)
{
    Rank *rank = own_rank(explorer, world_rank);
    Request *request = rank_request(rank, handle);
    if (request->is_active || !request->call)
        return;
    if (request->call != rank->call)
        explorer_emit(explorer, (Event){EVENT_START, .rank = world_rank, .call = rank->call,
                                        .other = request->call});
    request->is_active = true;
    request->was_missed = false;
    request->mark = request->receive_mark = 0;
    request->status = empty_status(explorer, NO_PROCESS);
    request->started = rank_tick(explorer, rank);
    clock_unref(request->known);
    request->known = clock_ref(rank->clock);
    request->owns_buffers = !request->is_hidden;
    if (request->owns_buffers)
        call_watch_buffers(explorer, request->call, 1);
    explorer->marking->firings++;
    Call *call = request->call;
    /* Each start of a collective has payloads of its own. */
    if (call != rank->call && call->row->primitive == DO_COLLECTIVE) {
        request->call = call_copy(call);
        call_unref(call);
        call = request->call;
    }
    touches_begin_buffers(explorer, call);
    request_set_ready(request, NULL);
    request->unready = call->send.is_used ? call->partition_count : 0;
    if (row_has(call->row, ROLE_FILE))
        access_file(explorer, request);
    rank->process->pattern +=
        mix(mix(mix(call->place->number, call->destination), call->source), call->root);
    if (call->row->primitive == DO_COLLECTIVE)
        collective_join(explorer, call, handle);
    else if (request->unready > 0)
        request->sends = true;
    else
        messages_post(explorer, world_rank, handle);
}

void request_disown_buffers(Explorer *explorer, Request *request)
{
    if (request->call)
        touches_end(explorer, request->call, true);

    if (request->owns_buffers)
        call_watch_buffers(explorer, request->call, -1);
    request->owns_buffers = false;
}

static void drop_if_unwanted(Rank *rank, uint32_t index)
{
    Handle *handle = rank_handle(rank, index);
    if (handle->state != STATE_RELEASED || !request_is_finished(&handle->request))
        return;
    request_forget(&handle->request);
    rank->first_unused = MIN(rank->first_unused, index);
}

void hold_create(Explorer *explorer, Call *call)
{
    Handle hold = {.kind = HANDLE_REQUEST,
                   .request = {call_ref(call), .owns_buffers = true, .is_hidden = true}};
    handle_create(explorer, call, hold, ON_HOLD);
    call_watch_buffers(explorer, call, 1);
}

void hold_release(Explorer *explorer, const Call *call)
{
    Rank *rank = own_rank(explorer, call->rank);
    for (guint i = 0; i < rank->handles->len; i++) {
        const Request *hold = rank_request(rank, i);
        if (hold->is_hidden && hold->owns_buffers && hold->call->row->primitive != DO_ACCESS &&
            hold->call->communicator == call->communicator) {
            handle_move(explorer, call, rank_handle(rank, i), ON_RELEASE, -1);
            request_release(explorer, call->rank, i);
        }
    }
}

void request_progressed(Explorer *explorer, uint32_t world_rank, uint32_t request)
{
    Rank *rank = own_rank(explorer, world_rank);
    drop_if_unwanted(rank, request);
    if (rank->status == RANK_WAITING || rank_team(rank))
        explorer_wake(explorer, world_rank);
}

/* Nothing will ever tell the program that the operation has finished, except its own protocol. */
void request_release(Explorer *explorer, uint32_t world_rank, uint32_t request)
{
    Rank *rank = own_rank(explorer, world_rank);
    request_disown_buffers(explorer, rank_request(rank, request));
    drop_if_unwanted(rank, request);
}

uint32_t requests_awaited(const Rank *rank, const uint32_t **requests)
{
    bool is_own = rank->place->kind == PLACE_WAITING;
    *requests = is_own ? &rank->own_request : rank->call->requests;
    return is_own ? 1 : rank->call->request_count;
}

static Request *active_request(const Rank *rank, uint32_t index)
{
    return index != NO_INDEX && rank_request(rank, index)->is_active ? rank_request(rank, index)
                                                                     : NULL;
}

static Status complete_one(Explorer *explorer, Rank *rank, const uint32_t *requests,
                           uint32_t position)
{
    const Call *call = rank->call;
    Request *request = active_request(rank, requests[position]);
    if (!request)
        return empty_status(explorer, ANY_SOURCE);
    Status status = request->status;
    record_sequel(explorer, TRACE_COMPLETE, call->rank, request->mark);
    record_sequel(explorer, TRACE_COMPLETE, call->rank, request->receive_mark);
    clock_merge(&rank->clock, request->learned);
    rank->result = request->result;
    if (request->call->row->primitive == DO_ACCESS)
        remote_complete_request(explorer, request->call);
    if (call->row->form != COMPLETE_PARTITION || !partitions_see_arrival(explorer, call, request))
        request_disown_buffers(explorer, request);
    if (request->made)
        handle_move(explorer, call, rank_handle(rank, request->made - 1), ON_COMPLETE, -1);
    if (call->row->flags & ROW_KEEPS_REQUEST)
        return status;
    request->is_active = false;
    Handle *handle = rank_handle(rank, requests[position]);
    handle_move(explorer, call, handle, ON_COMPLETE, -1);
    if (handle->state == STATE_RELEASED && !request->is_hidden)
        call_output(explorer, call, row_has(call->row, ROLE_REQUEST) ? ROLE_REQUEST : ROLE_REQUESTS,
                    0, position, handle_null(explorer, HANDLE_REQUEST));
    drop_if_unwanted(rank, requests[position]);
    explorer->machine->steps += 20;
    return status;
}

static void complete_some(Explorer *explorer, Rank *rank, const Choice *choice)
{
    const Call *call = rank->call;
    int64_t done = 0, active = 0;
    for (uint32_t i = 0, finished = 0; i < call->request_count; i++) {
        const Request *request = active_request(rank, call->requests[i]);
        active += request != NULL;
        if (!request || !request_is_finished(request))
            continue;
        uint32_t bit = MIN(finished, 63);
        finished++;
        if (!(choice->subset >> bit & 1))
            continue;
        call_output(explorer, call, ROLE_OUT_NUMBERS, 0, done, concrete(i));
        status_write(explorer, call, ROLE_STATUSES, done++,
                     complete_one(explorer, rank, call->requests, i));
    }
    call_output(explorer, call, ROLE_OUT_NUMBER, 0, 0,
                active ? concrete(done) : explorer->words[WORD_UNDEFINED]);
}

void requests_complete(Explorer *explorer, const Choice *choice)
{
    Rank *rank = own_rank(explorer, choice->rank);
    const Call *call = rank->call;
    const uint32_t *requests;
    uint32_t count = requests_awaited(rank, &requests);
    if (call->row->form == COMPLETE_ANY) {
        bool is_none = choice->first == NO_INDEX;
        call_output(explorer, call, ROLE_OUT_NUMBER, 0, 0,
                    is_none ? explorer->words[WORD_UNDEFINED] : concrete(choice->first));
        status_write(explorer, call, ROLE_STATUS, 0,
                     is_none ? empty_status(explorer, ANY_SOURCE)
                             : complete_one(explorer, rank, requests, choice->first));
    } else if (call->row->form == COMPLETE_SOME) {
        complete_some(explorer, rank, choice);
    } else {
        for (uint32_t i = 0; i < count; i++)
            status_write(explorer, call,
                         call->row->form == COMPLETE_ALL ? ROLE_STATUSES : ROLE_STATUS, i,
                         complete_one(explorer, rank, requests, i));
    }
    call_output(explorer, call, ROLE_OUT_FLAG, 0, 0, concrete(1));
    fire_done(explorer, choice->rank);
}

bool requests_complete_certain(Explorer *explorer, uint32_t world_rank)
{
    const Rank *rank = peek_rank(explorer, world_rank);
    const Row *row = rank->call->row;
    const uint32_t *requests;
    uint32_t count = requests_awaited(rank, &requests), active = 0;
    Choice choice = {CHOOSE_COMPLETE, world_rank, .first = NO_INDEX, .subset = UINT64_MAX};
    explorer->machine->steps += 2 + count / 4;
    for (uint32_t i = count; i-- > 0;) {
        const Request *request = active_request(rank, requests[i]);
        if (!request)
            continue;
        if (!request_is_finished(request))
            return false;
        active++;
        choice.first = i;
    }
    bool is_choice = (row->flags & ROW_POLLS)
                         ? active > 0
                         : active > 1 && (row->form == COMPLETE_ANY || row->form == COMPLETE_SOME);
    if (!is_choice)
        requests_complete(explorer, &choice);
    return !is_choice;
}

/* The messages still in the attached buffer become sends that the rank's call waits for. */
static void await_buffered_messages(Explorer *explorer, Call *call)
{
    for (uint32_t receiver = 0; receiver < explorer->marking->size; receiver++) {
        for (guint i = 0; i < peek_rank(explorer, receiver)->inbox->len; i++) {
            const Message *pending = rank_message(peek_rank(explorer, receiver), i);
            Call *send = pending->call;
            if (send->rank != call->rank || send->row->form != SEND_BUFFERED ||
                pending->is_detached)
                continue;
            Handle handle = {
                .kind = HANDLE_REQUEST,
                .request = {call_ref(send), .is_active = true, .sends = true, .is_hidden = true}};
            uint32_t request = handle_create(explorer, call, handle, ON_CREATE);
            Message *message = rank_message(own_rank(explorer, receiver), i);
            message->request = request;
            message->is_detached = true;
            call->requests = g_renew(uint32_t, call->requests, call->request_count + 1);
            call->requests[call->request_count++] = request;
        }
    }
    explorer->machine->steps += explorer->marking->size;
}

bool requests_drain_buffer(Explorer *explorer, uint32_t index)
{
    Rank *rank = own_rank(explorer, index);
    Call *call = rank->call;
    if (call->request_count == 0)
        await_buffered_messages(explorer, call);
    for (uint32_t i = 0; i < call->request_count; i++)
        if (!request_is_finished(rank_request(rank, call->requests[i])))
            return false;
    for (uint32_t i = 0; i < call->request_count; i++)
        complete_one(explorer, rank, call->requests, i);
    rank->occupants = NULL;
    return true;
}

/* The length of a message goes where the header's struct has no public member. */
static int64_t hidden_offset(const Explorer *explorer)
{
    return word_number(explorer, WORD_STATUS_SOURCE) == 0
               ? word_number(explorer, WORD_STATUS_SIZE) - 8
               : 0;
}

void status_write(Explorer *explorer, const Call *call, Role role, int64_t index, Status status)
{
    Machine *machine = explorer->machine;
    Value array = call_argument(machine, call, role, 0);
    if (array.kind == VALUE_UNINITIALISED || (value_is_known(array) && !is_address(array.bits)))
        return;
    Process *process = own_rank(explorer, call->rank)->process;
    Value at = value_offset(machine, array, index * word_number(explorer, WORD_STATUS_SIZE));
    int64_t source = status.source == ANY_SOURCE   ? word_number(explorer, WORD_ANY_SOURCE)
                     : status.source == NO_PROCESS ? word_number(explorer, WORD_NO_PROCESS)
                                                   : status.source;
    Value tag = value_is_known(status.tag)
                    ? value_convert(machine, OP_RESIZE, INT32, INT64, status.tag)
                    : status.tag;
    machine_store(machine, process,
                  value_offset(machine, at, word_number(explorer, WORD_STATUS_SOURCE)), INT32,
                  concrete((uint32_t)source));
    machine_store(machine, process,
                  value_offset(machine, at, word_number(explorer, WORD_STATUS_TAG)), INT32, tag);
    /* A call that succeeds leaves this member alone, but programs often test it all the same. */
    Value error = value_offset(machine, at, word_number(explorer, WORD_STATUS_ERROR));
    if (machine_load(machine, process, error, INT32).kind == VALUE_UNINITIALISED)
        machine_store(machine, process, error, INT32, concrete(0));
    machine_store(machine, process, value_offset(machine, at, hidden_offset(explorer)), INT64,
                  status.is_cancelled ? concrete(STATUS_CANCELLED) : status.bytes);
}

Value status_bytes(Explorer *explorer, const Call *call)
{
    Machine *machine = explorer->machine;
    Value status = call_argument(machine, call, ROLE_STATUS_IN, 0);
    Process *process = own_rank(explorer, call->rank)->process;
    if (value_is_known(status) && !is_address(status.bits))
        return machine_fresh(machine, process);
    return machine_load(machine, process, value_offset(machine, status, hidden_offset(explorer)),
                        INT64);
}

/* An opaque count travels as its identity plus a code for the element size. A receiver that asks
 * with the same size gets the sender's very count back. */
Value region_status_bytes(Region region)
{
    if (region_bytes(region) >= 0)
        return concrete(region_bytes(region));
    return opaque(region.count.bits + mix(0, region.type ? region.type->size : 0), 0);
}

Value status_count(Value bytes, const Datatype *type)
{
    return opaque(bytes.bits - mix(0, type->size), 0);
}
