/* A witness as a SARIF code flow, with a thread flow for each rank. Viewers list every step, and
 * GitHub shows at most 1,000, so a long witness keeps the last steps of each rank. */
#include "report/sarif_parts.h"

enum { MAX_RANKS = 32, MAX_STEPS = 320 };

static const Location *place_of(const Trace *trace, uint32_t index)
{
    while (index != TRACE_NONE && !trace->events[index].location)
        index = trace->events[index].cause;
    const Location *location = index == TRACE_NONE ? NULL : trace->events[index].location;
    return location && location->file && location->file->path ? location : NULL;
}

static const char *function_of(const Trace *trace, uint32_t index)
{
    uint32_t call = index == TRACE_NONE ? TRACE_NONE : trace_call_of(trace, index);
    return call == TRACE_NONE ? "a call" : trace->events[call].text;
}

static void append_peer(GString *out, const char *preposition, uint32_t peer)
{
    if (peer == TRACE_ANY)
        g_string_append_printf(out, " %s any rank", preposition);
    else if (peer != TRACE_NONE)
        g_string_append_printf(out, " %s rank %u", preposition, peer);
}

static void append_operation(GString *out, const Trace *trace, uint32_t index,
                             const char *preposition)
{
    const TraceEvent *event = &trace->events[index];
    g_string_append_printf(out, "calls %s", function_of(trace, index));
    append_peer(out, preposition, event->peer);
    if (event->text)
        g_string_append_printf(out, " (%s)", event->text);
}

/* What the rank does, without its name; nothing for an event that is not worth a step. */
static void append_deed(GString *out, const Trace *trace, uint32_t index)
{
    const TraceEvent *event = &trace->events[index];
    switch (event->kind) {
    case TRACE_CALL:
        g_string_append_printf(out, "calls %s", event->text);
        break;
    case TRACE_SEND:
        append_operation(out, trace, index, "to send to");
        break;
    case TRACE_RECEIVE:
        append_operation(out, trace, index, "to receive from");
        break;
    case TRACE_JOIN:
        append_operation(out, trace, index, "with its root at");
        break;
    case TRACE_ACCESS:
        append_operation(out, trace, index, "on the memory of");
        break;
    case TRACE_MATCH:
    case TRACE_PROBE:
        g_string_append_printf(out, "%s the message from rank %u",
                               event->kind == TRACE_MATCH ? "gets" : "sees", event->peer);
        break;
    case TRACE_BUFFER:
        g_string_append_printf(out, "goes on, since the library lets %s finish early",
                               function_of(trace, index));
        break;
    case TRACE_NOTE:
        g_string_append_printf(out, "gets here: %s", event->text);
        break;
    case TRACE_END:
        g_string_append(out, "finishes");
        break;
    case TRACE_FAIL:
        g_string_append(out, "ends the job");
        break;
    default:
        break;
    }
}

typedef struct {
    const Finding *finding;
    const Trace *trace;
    Sources *sources;
    json_t **steps; /* by rank, the latest first; NULL for a rank that is left out */
    size_t steps_per_rank;
    bool is_cut;
} Flow;

static void add_step(Flow *flow, uint32_t rank, Location location, const char *text, uint32_t order)
{
    bool is_last = order >= flow->trace->event_count;
    json_array_append_new(flow->steps[rank],
                          json_pack("{s:o, s:I, s:s}", "location",
                                    sarif_location(location, text, flow->sources), "executionOrder",
                                    (json_int_t)order, "importance",
                                    is_last ? "essential" : "important"));
}

/* Those at fault first, then the lowest. */
static void choose_ranks(Flow *flow)
{
    const Trace *trace = flow->trace;
    g_autoptr(GArray) wishes = g_array_new(false, false, sizeof(uint32_t));
    g_array_append_vals(wishes, &trace->fault_rank, trace->fault_rank < trace->size);
    for (uint32_t i = 0; i < trace->wait_count; i++)
        g_array_append_vals(wishes, &trace->waits[i].rank, trace->waits[i].is_cause);
    for (uint32_t rank = 0; rank < trace->size; rank++)
        g_array_append_val(wishes, rank);
    for (guint i = 0, count = 0; i < wishes->len && count < MAX_RANKS; i++) {
        json_t **steps = &flow->steps[g_array_index(wishes, uint32_t, i)];
        count += !*steps;
        *steps = *steps ? *steps : json_array();
    }
    flow->steps_per_rank = MAX_STEPS / MIN(trace->size, MAX_RANKS);
    flow->is_cut = trace->size > MAX_RANKS;
}

/* All ranks wait at once, so these steps share their place in the order. */
static void add_ending(Flow *flow)
{
    const Trace *trace = flow->trace;
    Location fault = flow->finding->location;
    if (trace->wait_count == 0 && trace->fault_rank < trace->size && fault.file)
        add_step(flow, trace->fault_rank, fault, flow->finding->text, trace->event_count);
    for (uint32_t i = 0; i < trace->wait_count; i++) {
        TraceWait wait = trace->waits[i];
        const Location *location = place_of(trace, wait.event);
        if (!flow->steps[wait.rank] || !location)
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "rank %u is stuck: this %s waits", wait.rank,
                        function_of(trace, wait.event));
        append_peer(text, "for", wait.peer);
        add_step(flow, wait.rank, *location, text->str, trace->event_count);
    }
}

static bool is_operation(TraceKind kind)
{
    return kind == TRACE_SEND || kind == TRACE_RECEIVE || kind == TRACE_JOIN ||
           kind == TRACE_ACCESS;
}

static void add_events(Flow *flow)
{
    const Trace *trace = flow->trace;
    g_autofree bool *is_told = g_new0(bool, trace->event_count); /* a call, by its operations */
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t index = trace->event_count; index-- > 0;) {
        const TraceEvent *event = &trace->events[index];
        if (is_operation(event->kind) && event->cause != TRACE_NONE)
            is_told[event->cause] = true;
        const Location *location = place_of(trace, index);
        if (!flow->steps[event->rank] || is_told[index] || !location)
            continue;
        bool is_full = json_array_size(flow->steps[event->rank]) == flow->steps_per_rank;
        if (is_full && flow->is_cut)
            continue;
        g_string_truncate(text, 0);
        if (event->thread > 0)
            g_string_printf(text, "thread %u of ", event->thread);
        g_string_append_printf(text, "rank %u ", event->rank);
        size_t subject_length = text->len;
        append_deed(text, trace, index);
        if (text->len > subject_length && is_full)
            flow->is_cut = true;
        else if (text->len > subject_length)
            add_step(flow, event->rank, *location, text->str, index);
    }
}

static json_t *thread_flow(uint32_t rank, const json_t *steps)
{
    json_t *locations = json_array();
    for (size_t i = json_array_size(steps); i-- > 0;)
        json_array_append(locations, json_array_get(steps, i));
    g_autofree char *name = g_strdup_printf("rank %u", rank);
    return json_pack("{s:s, s:o, s:o}", "id", name, "message", sarif_message(name), "locations",
                     locations);
}

json_t *sarif_code_flow(const Finding *finding, Sources *sources)
{
    const Trace *trace = finding->witness;
    if (!trace || trace->size == 0)
        return NULL;
    g_autofree json_t **steps = g_new0(json_t *, trace->size);
    Flow flow = {.finding = finding, .trace = trace, .sources = sources, .steps = steps};
    choose_ranks(&flow);
    add_ending(&flow);
    add_events(&flow);

    json_auto_t *threads = json_array();
    for (uint32_t rank = 0; rank < trace->size; rank++) {
        if (json_array_size(steps[rank]) > 0)
            json_array_append_new(threads, thread_flow(rank, steps[rank]));
        json_decref(steps[rank]);
    }
    if (json_array_size(threads) == 0)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "A run with %u process%s", trace->size, trace->size == 1 ? "" : "es");
    if (flow.is_cut)
        g_string_append_printf(text, ": at most the last %zu steps of each of %zu ranks",
                               flow.steps_per_rank, json_array_size(threads));
    if (trace->is_partial)
        g_string_append(text, ". The checker left a part of it out");
    g_string_append_c(text, '.');
    return json_pack("{s:o, s:O}", "message", sarif_message(text->str), "threadFlows", threads);
}
