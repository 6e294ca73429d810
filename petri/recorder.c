/* A path's events are a list, newest first, so that branches share their past. */
#include "petri/recorder.h"

#include "petri/wording.h"

/* Of all paths of one run together. */
enum { MAX_RECORDED_EVENTS = 2000000 };

struct Recorded {
    const Recorded *earlier;
    Mark mark;
    TraceEvent event;
};

struct Recording {
    const Recorded *last;
    Trace outline; /* all but the events and the inputs */
};

static bool is_recording(Explorer *explorer)
{
    if (!explorer->request.records || explorer->is_looking_ahead)
        return false;
    explorer->marking->history->lost_events |= explorer->recorded_count >= MAX_RECORDED_EVENTS;
    return !explorer->marking->history->lost_events;
}

static uint32_t position_of(Mark mark)
{
    return mark == 0 ? TRACE_NONE : mark - 1;
}

static TraceEvent event_of(const Explorer *explorer, TraceKind kind, uint32_t rank, Mark cause)
{
    uint32_t thread = peek_rank(explorer, rank)->worker.serial;
    return (TraceEvent){kind,       rank,         position_of(cause), TRACE_NONE,
                        TRACE_NONE, .number = -1, .thread = thread};
}

static Mark append(Explorer *explorer, TraceEvent event)
{
    History *history = explorer->marking->history;
    Recorded recorded = {history->recorded, history->recorded ? history->recorded->mark + 1 : 1,
                         event};
    history->recorded = arena_copy(explorer->arena, &recorded, sizeof recorded);
    explorer->recorded_count++;
    return recorded.mark;
}

Mark record_call(Explorer *explorer, const Call *call)
{
    if (!is_recording(explorer) || call->row->primitive == DO_QUERY)
        return 0;
    TraceEvent event = event_of(explorer, TRACE_CALL, call->rank, 0);
    event.text = call->row->name;
    event.location = call->location;
    return append(explorer, event);
}

/* A persistent operation is posted by a later call than the one that describes it. */
static TraceEvent posting(const Explorer *explorer, TraceKind kind, const Call *operation)
{
    const Call *poster = peek_rank(explorer, operation->rank)->call;
    TraceEvent event =
        event_of(explorer, kind, operation->rank, poster ? poster->mark : operation->mark);
    event.location = operation->location;
    return event;
}

static const char *transfer_text(Explorer *explorer, Region region, Value tag)
{
    return arena_printf(explorer->arena, "%s, %s", region_text(explorer->arena, region),
                        tag_text(explorer, tag));
}

Mark record_send(Explorer *explorer, const Call *send)
{
    if (!is_recording(explorer))
        return 0;
    TraceEvent event = posting(explorer, TRACE_SEND, send);
    event.peer = send->communicator->members->ranks[send->destination];
    event.number = MAX(region_bytes(send->send.whole), -1);
    event.text = transfer_text(explorer, send->send.whole, send->send_tag);
    return append(explorer, event);
}

Mark record_receive(Explorer *explorer, const Call *receive, const Message *claimed)
{
    if (!is_recording(explorer))
        return 0;
    TraceEvent event = posting(explorer, TRACE_RECEIVE, receive);
    event.peer = claimed ? claimed->call->rank
                 : receive->source == ANY_SOURCE
                     ? TRACE_ANY
                     : receive->communicator->members->ranks[receive->source];
    event.text = transfer_text(explorer, receive->receive.whole,
                               claimed ? claimed->call->send_tag : receive->receive_tag);
    return append(explorer, event);
}

Mark record_join(Explorer *explorer, const Call *call, Mark first_join)
{
    if (!is_recording(explorer))
        return 0;
    TraceEvent event = posting(explorer, TRACE_JOIN, call);
    const Members *members = call->communicator->members;
    const Recorded *last = explorer->marking->history->recorded;
    event.partner = first_join ? position_of(first_join) : last ? last->mark : 0;
    event.number = members->size;
    if (row_has(call->row, ROLE_ROOT) && call->root >= 0 && (uint32_t)call->root < members->size)
        event.peer = members->ranks[call->root];
    const Data *data = call->send.is_used ? &call->send : &call->receive;
    if (data->is_used && !data->is_per_member)
        event.text = region_text(explorer->arena, data->whole);
    return append(explorer, event);
}

void record_access(Explorer *explorer, const Call *call)
{
    if (!is_recording(explorer) || call->remote.rank == NO_INDEX)
        return;
    TraceEvent event = posting(explorer, TRACE_ACCESS, call);
    event.peer = call->remote.rank;
    event.number = MAX(region_bytes(call->remote.region), -1);
    event.text = region_text(explorer->arena, call->remote.region);
    append(explorer, event);
}

void record_meeting(Explorer *explorer, TraceKind kind, uint32_t rank, Mark cause,
                    const Message *message)
{
    if (!is_recording(explorer))
        return;
    TraceEvent event = event_of(explorer, kind, rank, cause);
    event.partner = position_of(message->mark);
    event.peer = message->call->rank;
    append(explorer, event);
}

void record_sequel(Explorer *explorer, TraceKind kind, uint32_t rank, Mark cause)
{
    if (cause != 0 && is_recording(explorer))
        append(explorer, event_of(explorer, kind, rank, cause));
}

Mark record_token(Explorer *explorer, const Event *move)
{
    const Handle *handle = move->handle;
    if (!is_recording(explorer) || handle->request.is_hidden)
        return 0;
    TraceEvent event = event_of(explorer, TRACE_TOKEN, move->rank, handle->mark);
    event.location = move->stamp.at;
    if (handle->state != STATE_RELEASED)
        event.text = arena_printf(explorer->arena, "%s: %s", move->cycle->name,
                                  move->cycle->states[handle->state]);
    return append(explorer, event);
}

void record_remark(Explorer *explorer, TraceKind kind, uint32_t rank, const char *text)
{
    if (!is_recording(explorer))
        return;
    TraceEvent event = event_of(explorer, kind, rank, 0);
    event.text = text;
    event.location = process_location(explorer->machine, peek_rank(explorer, rank)->process);
    append(explorer, event);
}

static Mark awaited_mark(const Rank *rank, Wait wait)
{
    for (guint i = 0; i < rank->handles->len; i++) {
        const Request *request = rank_request(rank, i);
        Mark mark = wait.kind == WAIT_RECEIVE ? request->receive_mark : request->mark;
        if (request->call == wait.operation && request->is_active && mark != 0)
            return mark;
    }
    return rank->call->mark;
}

static void list_waits(Explorer *explorer, const Event *stall, Trace *trace)
{
    uint64_t steps = explorer->machine->steps;
    TraceWait *waits = ARENA_NEW(explorer->arena, TraceWait, trace->size);
    for (uint32_t index = 0; index < trace->size; index++) {
        const Rank *rank = peek_rank(explorer, index);
        if (rank->status != RANK_WAITING)
            continue;
        Wait wait = explorer_wait(explorer, index);
        TraceWait *listed = &waits[trace->wait_count++];
        *listed = (TraceWait){index, wait.peer, position_of(awaited_mark(rank, wait)), false};
        for (uint32_t i = 0; i < stall->wait_count; i++)
            listed->is_cause |= stall->waits[i].rank == index;
    }
    trace->waits = waits;
    explorer->machine->steps = steps;
}

const Recording *recording_so_far(Explorer *explorer)
{
    if (!explorer->request.records)
        return NULL;
    const History *history = explorer->marking->history;
    const Event *event = explorer->heard;
    Recording recording = {history->recorded,
                           {explorer->marking->size, .fault_rank = TRACE_NONE,
                            .is_partial = history->left_a_loop || history->lost_events}};
    if (event && event->kind != EVENT_TERMINATED && !history->lost_events) {
        recording.outline.fault_rank = event->rank;
        if (event->wait_count > 0)
            list_waits(explorer, event, &recording.outline);
    }
    return arena_copy(explorer->arena, &recording, sizeof recording);
}

const Trace *recording_trace(const Explorer *explorer, const Recording *recording, Arena *arena)
{
    Trace trace = recording->outline;
    trace.event_count = recording->last ? recording->last->mark : 0;
    TraceEvent *events = ARENA_NEW(arena, TraceEvent, trace.event_count);
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Recorded *recorded = recording->last; recorded; recorded = recorded->earlier) {
        TraceEvent *event = &events[recorded->mark - 1];
        *event = recorded->event;
        if (!event->text)
            continue;
        if (!g_hash_table_contains(texts, event->text))
            g_hash_table_add(texts, arena_string(arena, event->text));
        event->text = g_hash_table_lookup(texts, event->text);
    }
    trace.events = events;
    trace.waits = arena_copy(arena, trace.waits, trace.wait_count * sizeof(TraceWait));
    trace.inputs = inputs_for_trace(explorer->machine->inputs, explorer->request.arguments, arena);
    return arena_copy(arena, &trace, sizeof trace);
}
