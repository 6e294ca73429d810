/* Steps that meet through a message, a round or a request form a group, which is hidden only as a
 * whole. So each arrow that is drawn has both ends, and each marking is one of the real run. */
#include "trace/fold.h"

#include "trace/repeats.h"
#include "trace/steps.h"

#include <glib.h>

/* The period of a step that is left out for length alone. */
#define NO_PERIOD UINT32_MAX

typedef struct {
    const Trace *trace;
    Arena *arena;
    Steps steps;
    const uint32_t *stand_ins;

    /* By step */
    uint32_t *groups;  /* a forest */
    uint32_t *periods; /* not 0: it may be hidden */
    bool *is_hidden;
} Folding;

static bool has_lane(const Folding *folding, uint32_t event)
{
    uint32_t rank = folding->trace->events[event].rank;
    return folding->stand_ins[rank] == rank;
}

static uint32_t group_of(const Folding *folding, uint32_t event)
{
    uint32_t step = folding->steps.step_of[event];
    while (folding->groups[step] != step)
        step = folding->groups[step] = folding->groups[folding->groups[step]];
    return step;
}

static void form_groups(const Folding *folding)
{
    for (uint32_t i = 0; i < folding->trace->event_count; i++) {
        const TraceEvent *event = &folding->trace->events[i];
        folding->groups[i] = i;
        /* Ranks without a lane would only tie more rounds together. */
        uint32_t met = event->kind == TRACE_COMPLETE || event->kind == TRACE_LEAVE ? event->cause
                                                                                   : event->partner;
        if (met != TRACE_NONE &&
            (event->kind == TRACE_JOIN || (has_lane(folding, i) && has_lane(folding, met))))
            folding->groups[group_of(folding, i)] = group_of(folding, met);
    }
}

static void mark_repeats(const Folding *folding)
{
    for (uint32_t rank = 0; rank < folding->trace->size; rank++) {
        const RankSteps *own = &folding->steps.ranks[rank];
        if (folding->stand_ins[rank] != rank)
            continue;
        g_autofree uint32_t *periods = g_new0(uint32_t, own->count);
        repeats_mark(own->shapes, own->count, periods);
        for (uint32_t i = 0; i < own->count; i++)
            folding->periods[own->steps[i]] = periods[i];
    }
}

static bool is_shown(const Folding *folding, uint32_t event)
{
    return event != TRACE_NONE && has_lane(folding, event) &&
           !folding->is_hidden[folding->steps.step_of[event]];
}

static uint32_t count_shown(const Folding *folding)
{
    uint32_t shown = 0;
    for (uint32_t i = 0; i < folding->trace->event_count; i++)
        shown += is_shown(folding, i);
    return shown;
}

static void hide_groups(const Folding *folding)
{
    uint32_t count = folding->trace->event_count;
    g_autofree bool *stays = g_new0(bool, count);
    for (uint32_t i = 0; i < count; i++)
        if (has_lane(folding, i) && (folding->periods[folding->steps.step_of[i]] == 0 ||
                                     event_is_pending(folding->trace, &folding->steps, i)))
            stays[group_of(folding, i)] = true;
    for (uint32_t i = 0; i < count; i++)
        folding->is_hidden[i] = !stays[group_of(folding, i)];
}

/* The end explains the finding, so more of it stays than of the start. Each lane gets an equal
 * share, since the explorer runs one rank as far as it goes. */
static void mark_middles(const Folding *folding, uint32_t lanes)
{
    enum { EVENTS_PER_STEP = 6 };
    uint32_t start = MOST_SHOWN_EVENTS / EVENTS_PER_STEP / lanes / 4 + 1, end = 2 * start;
    for (uint32_t rank = 0; rank < folding->trace->size; rank++) {
        const RankSteps *own = &folding->steps.ranks[rank];
        for (uint32_t i = start; i + end < own->count; i++)
            folding->periods[own->steps[i]] = NO_PERIOD;
    }
}

static void hide_steps(const Folding *folding)
{
    uint32_t lanes = 0;
    for (uint32_t rank = 0; rank < folding->trace->size; rank++)
        lanes += folding->stand_ins[rank] == rank;
    mark_repeats(folding);
    hide_groups(folding);
    if (count_shown(folding) <= MOST_SHOWN_EVENTS)
        return;
    mark_middles(folding, MAX(lanes, 1));
    hide_groups(folding);
    /* In a pipeline, or with thousands of messages in flight, every group has a reason to stay. */
    if (count_shown(folding) > 2 * MOST_SHOWN_EVENTS)
        for (uint32_t i = 0; i < folding->trace->event_count; i++)
            folding->is_hidden[i] = folding->periods[i] == NO_PERIOD;
}

/* By step: for the first of a run of hidden ones, the note that replaces them. */
static const TraceEvent **word_gaps(const Folding *folding)
{
    const Trace *trace = folding->trace;
    const TraceEvent **notes = ARENA_NEW(folding->arena, const TraceEvent *, trace->event_count);
    for (uint32_t rank = 0; rank < trace->size; rank++) {
        const RankSteps *own = &folding->steps.ranks[rank];
        for (uint32_t i = 0; folding->stand_ins[rank] == rank && i < own->count; i++) {
            uint32_t first = own->steps[i], period = folding->periods[first], length = 0;
            for (; i < own->count && folding->is_hidden[own->steps[i]]; i++, length++)
                period = folding->periods[own->steps[i]] == period ? period : NO_PERIOD;
            if (length == 0)
                continue;
            bool is_text = period == 1 && trace->events[first].kind == TRACE_PRINT;
            bool is_rounds = length % period == 0;
            uint32_t number = is_rounds ? length / period : length;
            const char *text = arena_printf(folding->arena, "%u more %s%s", number,
                                            is_text     ? "line"
                                            : is_rounds ? "round"
                                                        : "step",
                                            number == 1 ? "" : "s");
            TraceEvent note = {TRACE_NOTE, rank,   TRACE_NONE,   TRACE_NONE,
                               TRACE_NONE, length, .text = text, .time = trace->events[first].time};
            notes[first] = arena_copy(folding->arena, &note, sizeof note);
        }
    }
    return notes;
}

static bool is_kept(const Folding *folding, const uint32_t *positions, uint32_t index)
{
    const TraceEvent *event = &folding->trace->events[index];
    uint32_t sequel = folding->steps.sequel[index];
    bool has_cause = event->cause != TRACE_NONE && positions[event->cause] != TRACE_NONE;
    if (!has_lane(folding, index))
        return event->kind == TRACE_SEND
                   ? is_shown(folding, sequel)
                   : event->kind == TRACE_MATCH && is_shown(folding, event->partner);
    /* A token that a hidden step moves must still be in the right place at each one that is shown.
     */
    if (event->kind == TRACE_TOKEN && !is_shown(folding, index))
        return is_shown(folding, event->cause) || is_shown(folding, sequel) ||
               (sequel == TRACE_NONE && (event->text || has_cause));
    bool needs_cause = event->cause != TRACE_NONE && event->kind != TRACE_TOKEN;
    return is_shown(folding, index) && (has_cause || !needs_cause);
}

static uint32_t moved(const uint32_t *positions, uint32_t event)
{
    return event == TRACE_NONE ? TRACE_NONE : positions[event];
}

/* A round lacks as many members as before, and counts only the joins that are kept. */
static void recount_rounds(GArray *events, const uint32_t *kept_joins)
{
    for (guint i = 0; i < events->len; i++) {
        TraceEvent *event = &g_array_index(events, TraceEvent, i);
        if (event->kind == TRACE_JOIN && event->partner != TRACE_NONE)
            event->number += kept_joins[event->partner];
    }
}

static void copy_kept(const Folding *folding, uint32_t *positions, GArray *events)
{
    const Trace *trace = folding->trace;
    const TraceEvent **notes = word_gaps(folding);
    g_autofree uint32_t *first_joins = g_new0(uint32_t, trace->event_count); /* 1 + its position */
    g_autofree uint32_t *kept_joins = g_new0(uint32_t, 2 * (size_t)trace->event_count);
    for (uint32_t i = 0; i < trace->event_count; i++) {
        TraceEvent event = trace->events[i];
        if (notes[i])
            g_array_append_vals(events, notes[i], 1);
        bool keeps = is_kept(folding, positions, i);
        /* A token's next move follows on from the last one that is kept. */
        positions[i] = keeps                       ? events->len
                       : event.kind == TRACE_TOKEN ? moved(positions, event.cause)
                                                   : TRACE_NONE;
        if (!keeps)
            continue;
        if (event.kind == TRACE_JOIN && event.partner != TRACE_NONE) {
            if (first_joins[event.partner] == 0)
                first_joins[event.partner] = 1 + events->len;
            event.number -= folding->steps.joined[event.partner];
            event.partner = first_joins[event.partner] - 1;
            kept_joins[event.partner]++;
        } else {
            event.partner = moved(positions, event.partner);
        }
        event.cause = moved(positions, event.cause);
        g_array_append_val(events, event);
    }
    recount_rounds(events, kept_joins);
}

FoldedTrace trace_fold(const Trace *trace, Arena *arena)
{
    uint32_t count = trace->event_count;
    Folding folding = {trace,
                       arena,
                       steps_of(trace, arena),
                       .groups = ARENA_NEW(arena, uint32_t, count),
                       .periods = ARENA_NEW(arena, uint32_t, count),
                       .is_hidden = ARENA_NEW(arena, bool, count)};
    folding.stand_ins = alike_ranks(trace, &folding.steps, arena);
    form_groups(&folding);
    hide_steps(&folding);

    uint32_t *positions = ARENA_NEW(arena, uint32_t, count);
    g_autoptr(GArray) events = g_array_new(false, false, sizeof(TraceEvent));
    copy_kept(&folding, positions, events);
    FoldedTrace folded = {*trace, folding.stand_ins, count_shown(&folding) < count};
    folded.trace.event_count = events->len;
    folded.trace.events = arena_copy(arena, events->data, events->len * sizeof(TraceEvent));
    TraceWait *waits = ARENA_NEW(arena, TraceWait, trace->wait_count);
    folded.trace.waits = waits;
    folded.trace.wait_count = 0;
    for (uint32_t i = 0; i < trace->wait_count; i++) {
        TraceWait wait = trace->waits[i];
        wait.event = moved(positions, wait.event);
        if (folding.stand_ins[wait.rank] == wait.rank)
            waits[folded.trace.wait_count++] = wait;
    }
    return folded;
}
