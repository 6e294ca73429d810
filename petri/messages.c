/* Point-to-point: posting, the matching rules, delivery and probes. */
#include "petri/recorder.h"
#include "petri/team.h"

/* Tags that cannot be compared are taken to match, which is a guess. */
static bool tags_are_comparable(Value a, Value b)
{
    return value_is_known(a) ? value_is_known(b) : value_equal(a, b);
}

bool messages_accepts(const Call *receive, const Call *send)
{
    return receive->communicator &&
           (receive->source == ANY_SOURCE || receive->source == (int32_t)send->own) &&
           receive->communicator->context == send->communicator->context &&
           (receive->has_any_tag || !tags_are_comparable(receive->receive_tag, send->send_tag) ||
            receive->receive_tag.bits == send->send_tag.bits);
}

static bool accepts(const Call *receive, const Message *message)
{
    return message->claim == 0 && messages_accepts(receive, message->call);
}

static const Call *posted_call(const Rank *rank, uint32_t position)
{
    return rank_request(rank, rank_receive(rank, position))->call;
}

static bool is_wanted_earlier(const Rank *rank, uint32_t earlier, const Message *message)
{
    for (uint32_t i = 0; i < earlier; i++)
        if (accepts(posted_call(rank, i), message))
            return true;
    return false;
}

/* For a receive that names its source: the one message that it can take now; or NO_INDEX. */
static uint32_t certain_message(const Explorer *explorer, const Call *call, uint32_t earlier)
{
    const Rank *rank = peek_rank(explorer, call->rank);
    explorer->machine->steps += rank->inbox->len / 4;
    for (guint i = 0; !explorer->is_alone && i < rank->inbox->len; i++)
        if (accepts(call, rank_message(rank, i)))
            return is_wanted_earlier(rank, earlier, rank_message(rank, i)) ? NO_INDEX : i;
    return NO_INDEX;
}

void messages_candidates(const Explorer *explorer, const Call *call, uint32_t earlier,
                         GArray *found)
{
    const Rank *rank = peek_rank(explorer, call->rank);
    g_array_set_size(found, 0);
    if (rank->inbox->len == 0 || !call->communicator)
        return;
    g_autofree bool *has_sent = g_new0(bool, call->communicator->members->size);
    for (uint32_t i = 0; i < rank->inbox->len; i++) {
        const Message *message = rank_message(rank, i);
        if (!accepts(call, message) || has_sent[message->call->own])
            continue;
        has_sent[message->call->own] = true;
        if (!is_wanted_earlier(rank, earlier, message))
            g_array_append_val(found, i);
    }
    explorer->machine->steps += 4 + rank->inbox->len;
}

static void guess_if_tags_differ(Explorer *explorer, const Call *receive, const Call *send)
{
    if (receive->has_any_tag || !receive->communicator ||
        tags_are_comparable(receive->receive_tag, send->send_tag))
        return;
    machine_bound(explorer->machine, "the tag at %s could not be followed",
                  machine_place(explorer->machine, *receive->location));
    explorer_doubt(explorer);
}

static Status message_status(const Message *message)
{
    return (Status){message->call->send_tag, region_status_bytes(message->call->send.whole),
                    (int32_t)communicator_number(message->call->communicator, message->call->own),
                    false};
}

static void finish_send(Explorer *explorer, Message *message, const Clock *receiver)
{
    if (message->request == NO_INDEX)
        return;
    uint32_t sender = message->call->rank, index = message->request;
    message->request = NO_INDEX;
    Request *request = rank_request(own_rank(explorer, sender), index);
    request->sends = false;
    if (message->call->row->form == SEND_SYNCHRONOUS)
        clock_merge(&request->learned, receiver);
    request_progressed(explorer, sender, index);
}

static const Occupant *add_occupant(Explorer *explorer, const Occupant *earlier, Occupant occupant)
{
    occupant.earlier = earlier;
    return arena_copy(explorer->arena, &occupant, sizeof occupant);
}

static void keep_room(Explorer *explorer, const Message *message, Moment received)
{
    const Call *send = message->call;
    if (send->row->form != SEND_BUFFERED || message->is_detached)
        return;
    Rank *sender = own_rank(explorer, send->rank);
    bool has_gone = false;
    for (const Occupant *old = sender->occupants; old; old = old->earlier) {
        has_gone |= clock_knows(sender->clock, old->received);
        explorer->machine->steps++;
    }
    const Occupant *staying = has_gone ? NULL : sender->occupants;
    for (const Occupant *old = sender->occupants; has_gone && old; old = old->earlier)
        if (!clock_knows(sender->clock, old->received))
            staying = add_occupant(explorer, staying, *old);
    sender->occupants = add_occupant(
        explorer, staying, (Occupant){NULL, MAX(region_bytes(send->send.whole), 0), received});
}

/* A message gets past an earlier wildcard receive only once that has matched another. So whoever
 * takes it, knowing `known`, learns that the other was sent. */
static void learn_from_wildcards(Explorer *explorer, const Rank *rank, const Message *message,
                                 const Clock *known, Clock **learned)
{
    if (!explorer->keeps_clocks || message->claim != 0)
        return;
    for (guint i = 0; i < rank->handles->len; i++) {
        const Request *earlier = rank_request(rank, i);
        if (earlier->is_active && !earlier->receives && earlier->call->source == ANY_SOURCE &&
            clock_knows(known, earlier->started) && messages_accepts(earlier->call, message->call))
            clock_merge(learned, earlier->learned);
    }
    explorer->machine->steps += rank->handles->len / 8;
}

static void deliver(Explorer *explorer, uint32_t index, uint32_t request_index, uint32_t position)
{
    Rank *rank = own_rank(explorer, index);
    Message message = *rank_message(rank, position);
    g_array_remove_index(rank->inbox, position);
    Request *request = rank_request(rank, request_index);
    const Call *call = request->call;
    explorer->result.communicated = true;
    explorer->marking->firings++;
    guess_if_tags_differ(explorer, call, message.call);
    record_meeting(explorer, TRACE_MATCH, index, request->receive_mark, &message);
    if (!explorer_emit(explorer,
                       (Event){EVENT_MATCH, .rank = index, .call = call, .other = message.call,
                               .message = &message, .request = request}))
        explorer_stop_rank(explorer, index);
    else if (data_is_alive(explorer, index, &call->receive))
        region_write(explorer, index, call->receive.whole, message.payload, 0,
                     message.payload ? message.payload->size : 0);
    keep_room(explorer, &message, request->started);
    Clock *posted = clock_ref(request->known);
    learn_from_wildcards(explorer, rank, &message, request->known, &request->learned);
    request->receives = false;
    request->status = message_status(&message);
    clock_merge(&request->learned, message.clock);
    request_progressed(explorer, index, request_index);
    finish_send(explorer, &message, posted);
    clock_unref(posted);
    message_clear(&message);
    explorer->machine->steps += 40;
}

void messages_match(Explorer *explorer, uint32_t world_rank, uint32_t receive, uint32_t message)
{
    Rank *rank = own_rank(explorer, world_rank);
    uint32_t request = rank_receive(rank, receive);
    g_array_remove_index(rank->receives, receive);
    deliver(explorer, world_rank, request, message);
}

static void match_from(Explorer *explorer, uint32_t index, uint32_t first)
{
    const Rank *rank = own_rank(explorer, index);
    for (uint32_t i = first; i < rank->receives->len && rank->inbox->len > 0;) {
        const Call *call = posted_call(rank, i);
        uint32_t message =
            call->source == ANY_SOURCE ? NO_INDEX : certain_message(explorer, call, i);
        if (message == NO_INDEX)
            i++;
        else
            messages_match(explorer, index, i, message);
    }
}

void messages_match_certain(Explorer *explorer, uint32_t rank)
{
    match_from(explorer, rank, 0);
}

/* Only the first receive that accepts a new message can take it. */
static void offer_newest(Explorer *explorer, uint32_t index)
{
    const Rank *rank = peek_rank(explorer, index);
    uint32_t newest = rank->inbox->len - 1;
    for (uint32_t i = 0; i < rank->receives->len; i++) {
        const Call *call = posted_call(rank, i);
        if (!accepts(call, rank_message(rank, newest)))
            continue;
        if (call->source != ANY_SOURCE && certain_message(explorer, call, i) == newest)
            messages_match(explorer, index, i, newest);
        break;
    }
    explorer->machine->steps += rank->receives->len / 4;
    if (rank_team(rank) || (rank->status == RANK_WAITING && rank->call->row->primitive == DO_PROBE))
        explorer_wake(explorer, index);
}

static void post_send(Explorer *explorer, Call *call, uint32_t request)
{
    Rank *sender = own_rank(explorer, call->rank);
    bool is_buffered = call->row->form == SEND_BUFFERED;
    Message message = {.call = call_ref(call),
                       .payload = region_read(explorer, call->rank, call->send.whole),
                       .clock = clock_ref(sender->clock),
                       .request = is_buffered ? NO_INDEX : request,
                       .mark = record_send(explorer, call)};
    rank_request(sender, request)->mark = message.mark;
    rank_request(sender, request)->sends = !is_buffered;
    uint32_t destination = call->communicator->members->ranks[call->destination];
    g_array_append_val(own_rank(explorer, destination)->inbox, message);
    offer_newest(explorer, destination);
}

static void receive_claimed(Explorer *explorer, const Call *call, uint32_t request)
{
    Rank *rank = own_rank(explorer, call->rank);
    uint32_t handle = call->handles[row_parameter(call->row, ROLE_MESSAGE, 0)];
    call_output(explorer, call, ROLE_MESSAGE, 0, 0, handle_null(explorer, HANDLE_MESSAGE));
    for (uint32_t i = 0; handle != NO_INDEX && i < rank->inbox->len; i++) {
        if (rank_message(rank, i)->claim == handle + 1) {
            rank_request(rank, request)->receive_mark =
                record_receive(explorer, call, rank_message(rank, i));
            deliver(explorer, call->rank, request, i);
            return;
        }
    }
}

void messages_post(Explorer *explorer, uint32_t world_rank, uint32_t request)
{
    Rank *rank = own_rank(explorer, world_rank);
    Call *call = rank_request(rank, request)->call;
    bool receives = call->source != NO_PROCESS;
    rank_request(rank, request)->receives = receives;
    if (call->destination != NO_PROCESS)
        post_send(explorer, call, request);
    if (row_has(call->row, ROLE_MESSAGE))
        receive_claimed(explorer, call, request);
    if (receives) {
        rank_request(rank, request)->receive_mark = record_receive(explorer, call, NULL);
        g_array_append_val(rank->receives, request);
        match_from(explorer, world_rank, rank->receives->len - 1);
    }
}

void messages_finish_probe(Explorer *explorer, uint32_t world_rank, uint32_t position)
{
    Rank *rank = own_rank(explorer, world_rank);
    const Call *call = rank->call;
    Message *message = position == NO_INDEX ? NULL : rank_message(rank, position);
    if (message) {
        guess_if_tags_differ(explorer, call, message->call);
        Clock *known = clock_ref(rank->clock);
        learn_from_wildcards(explorer, rank, message, known, &rank->clock);
        clock_unref(known);
        clock_merge(&rank->clock, message->clock);
        record_meeting(explorer, TRACE_PROBE, world_rank, call->mark, message);
        explorer_emit(explorer, (Event){EVENT_PROBE, .rank = world_rank, .call = call,
                                        .other = message->call, .message = message});
    }
    if (row_has(call->row, ROLE_NEW_HANDLE)) {
        if (message)
            message->claim =
                1 + handle_create(explorer, call, (Handle){.kind = HANDLE_MESSAGE}, ON_CREATE);
        handle_output(explorer, call,
                      message ? handle_value(message->claim - 1)
                              : explorer->words[WORD_NO_PROCESS_MESSAGE]);
    }
    call_output(explorer, call, ROLE_OUT_FLAG, 0, 0, concrete(1));
    status_write(explorer, call, ROLE_STATUS, 0,
                 message ? message_status(message)
                         : (Status){explorer->words[WORD_ANY_TAG], concrete(0), NO_PROCESS, false});
    /* Seeing a message changes no resource place, so a loop that only probes makes no progress. */
    uint64_t firings = explorer->marking->firings;
    fire_done(explorer, world_rank);
    explorer->marking->firings = firings;
}

bool messages_probe(Explorer *explorer, uint32_t world_rank)
{
    const Rank *rank = peek_rank(explorer, world_rank);
    const Call *call = rank->call;
    uint32_t message = NO_INDEX;
    if (call->source != NO_PROCESS) {
        if (call->source == ANY_SOURCE || (call->row->flags & ROW_POLLS))
            return false;
        message = certain_message(explorer, call, rank->receives->len);
        if (message == NO_INDEX)
            return false;
    }
    messages_finish_probe(explorer, world_rank, message);
    return true;
}

static Message *pending_message(Explorer *explorer, const Call *call, uint32_t request,
                                uint32_t *position)
{
    Rank *receiver = own_rank(explorer, call->communicator->members->ranks[call->destination]);
    for (*position = receiver->inbox->len; (*position)-- > 0;) {
        Message *message = rank_message(receiver, *position);
        if (message->call == call && message->request == request)
            return message;
    }
    return NULL;
}

void messages_buffer(Explorer *explorer, uint32_t rank, uint32_t request, uint32_t stall)
{
    uint32_t position;
    Message *message = pending_message(
        explorer, rank_request(peek_rank(explorer, rank), request)->call, request, &position);
    if (message) {
        message->stall = stall;
        record_sequel(explorer, TRACE_BUFFER, rank, message->mark);
        finish_send(explorer, message, NULL);
    }
}

bool messages_can_cancel(const Explorer *explorer, const Call *call)
{
    uint32_t index = call->request_count > 0 ? call->requests[0] : NO_INDEX;
    const Request *request =
        index == NO_INDEX ? NULL : rank_request(peek_rank(explorer, call->rank), index);
    if (!request || !request->is_active)
        return false;
    /* In another order of events, the cancellation may come before the match. */
    if (request_is_finished(request) && !request->status.is_cancelled)
        machine_lesser_bound(explorer->machine, "one outcome of the cancellation", *call->location);
    return request->sends || request->receives;
}

void messages_cancel(Explorer *explorer, const Call *call)
{
    Rank *rank = own_rank(explorer, call->rank);
    uint32_t index = call->requests[0], position;
    Request *request = rank_request(rank, index);
    for (position = 0; request->receives && position < rank->receives->len; position++) {
        if (rank_receive(rank, position) == index) {
            g_array_remove_index(rank->receives, position);
            request->receives = false;
            request->status.is_cancelled = true;
        }
    }
    Message *message =
        request->sends ? pending_message(explorer, request->call, index, &position) : NULL;
    if (message && message->claim == 0) {
        Rank *receiver = own_rank(
            explorer, request->call->communicator->members->ranks[request->call->destination]);
        message_clear(message);
        g_array_remove_index(receiver->inbox, position);
        request->sends = false;
        request->status.is_cancelled = true;
    }
    messages_match_certain(explorer, call->rank);
}
