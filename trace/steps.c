/* Groups events into steps, and ranks by the steps that they take. */
#include "trace/steps.h"

#include <glib.h>
#include <string.h>

/* The first two of a class and its last show how it meets its neighbours. */
enum { MOST_UNFOLDED_RANKS = 6, LEADING_LANES = 2, LEAST_CLASS = LEADING_LANES + 3 };

static uint64_t blend(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0xFF51AFD7ED558CCDULL;
    return (hash ^ hash >> 32) + 1;
}

/* Partners, sizes and printed values differ from round to round of one loop. */
static uint64_t shape_of(const TraceEvent *event)
{
    bool is_named = event->text && (event->kind == TRACE_CALL || event->kind == TRACE_ENTER);
    uint64_t shape = blend(event->kind, is_named ? g_str_hash(event->text) : 0);
    const Location *at = event->location;
    return at ? blend(shape, (uint64_t)at->line << 32 | at->column) : shape;
}

static uint32_t owning_step(const Steps *steps, const TraceEvent *event, uint32_t open_call)
{
    switch (event->kind) {
    case TRACE_COMPLETE:
    case TRACE_TOKEN:
    case TRACE_NOTE:
        return open_call;
    case TRACE_LEAVE:
        return TRACE_NONE;
    default:
        return event->cause == TRACE_NONE ? TRACE_NONE : steps->step_of[event->cause];
    }
}

static void link_sequel(Steps *steps, const TraceEvent *event, uint32_t position)
{
    bool follows =
        event->kind == TRACE_RETURN || event->kind == TRACE_MATCH || event->kind == TRACE_TOKEN;
    if (follows && event->cause != TRACE_NONE)
        steps->sequel[event->cause] = position;
    if (event->kind == TRACE_MATCH && event->partner != TRACE_NONE)
        steps->sequel[event->partner] = position;
    if (event->kind == TRACE_JOIN && event->partner != TRACE_NONE)
        steps->joined[event->partner]++;
}

static uint32_t *list_of_none(Arena *arena, uint32_t count)
{
    return memset(ARENA_NEW(arena, uint32_t, count), 0xFF, count * sizeof(uint32_t));
}

Steps steps_of(const Trace *trace, Arena *arena)
{
    uint32_t count = trace->event_count;
    Steps steps = {ARENA_NEW(arena, RankSteps, trace->size), list_of_none(arena, count),
                   list_of_none(arena, count), ARENA_NEW(arena, uint32_t, count)};
    uint32_t *open_calls = list_of_none(arena, trace->size);
    for (uint32_t i = 0; i < count; i++) {
        const TraceEvent *event = &trace->events[i];
        uint32_t owner = owning_step(&steps, event, open_calls[event->rank]);
        steps.step_of[i] = owner == TRACE_NONE ? i : owner;
        steps.ranks[event->rank].count += owner == TRACE_NONE;
        link_sequel(&steps, event, i);
        if (event->kind == TRACE_CALL || event->kind == TRACE_RETURN)
            open_calls[event->rank] = event->kind == TRACE_CALL ? i : TRACE_NONE;
    }
    for (RankSteps *rank = steps.ranks; rank < steps.ranks + trace->size; rank++)
        *rank = (RankSteps){0, ARENA_NEW(arena, uint32_t, rank->count),
                            ARENA_NEW(arena, uint64_t, rank->count)};
    for (uint32_t i = 0; i < count; i++) {
        RankSteps *rank = &steps.ranks[trace->events[i].rank];
        if (steps.step_of[i] != i)
            continue;
        rank->steps[rank->count] = i;
        rank->shapes[rank->count++] = shape_of(&trace->events[i]);
    }
    return steps;
}

bool event_is_pending(const Trace *trace, const Steps *steps, uint32_t event)
{
    const TraceEvent *at = &trace->events[event];
    if (at->kind == TRACE_JOIN)
        return at->partner != TRACE_NONE && steps->joined[at->partner] < at->number;
    return (at->kind == TRACE_CALL || at->kind == TRACE_SEND || at->kind == TRACE_RECEIVE) &&
           steps->sequel[event] == TRACE_NONE;
}

/* Ranks differ too by what they print, and by what they leave unfinished. */
static uint64_t *classes_of_ranks(const Trace *trace, const Steps *steps, Arena *arena)
{
    uint64_t *classes = ARENA_NEW(arena, uint64_t, trace->size);
    for (uint32_t i = 0; i < trace->event_count; i++) {
        const TraceEvent *event = &trace->events[i];
        uint64_t *class = &classes[event->rank];
        if (steps->step_of[i] == i)
            *class = blend(*class, shape_of(event));
        if (event->text && (event->kind == TRACE_PRINT || event->kind == TRACE_VALUE))
            *class = blend(*class, g_str_hash(event->text));
        if (event_is_pending(trace, steps, i))
            *class = blend(*class, event->kind);
    }
    return classes;
}

/* The rank of the fault, and those of a short cycle, are never folded. */
static void set_apart(const Trace *trace, uint64_t *classes)
{
    uint32_t causes = 0;
    for (uint32_t i = 0; i < trace->wait_count; i++)
        causes += trace->waits[i].is_cause;
    for (uint32_t i = 0; causes < LEAST_CLASS && i < trace->wait_count; i++)
        if (trace->waits[i].is_cause)
            classes[trace->waits[i].rank] = trace->waits[i].rank;
    if (trace->fault_rank != TRACE_NONE)
        classes[trace->fault_rank] = trace->fault_rank;
}

const uint32_t *alike_ranks(const Trace *trace, const Steps *steps, Arena *arena)
{
    uint64_t *classes = classes_of_ranks(trace, steps, arena);
    set_apart(trace, classes);
    uint32_t *stand_ins = list_of_none(arena, trace->size);
    uint32_t *members = ARENA_NEW(arena, uint32_t, trace->size);
    for (uint32_t first = 0; first < trace->size; first++) {
        uint32_t count = 0;
        for (uint32_t rank = first; stand_ins[first] == TRACE_NONE && rank < trace->size; rank++)
            if (classes[rank] == classes[first])
                members[count++] = rank;
        bool folds = trace->size > MOST_UNFOLDED_RANKS && count >= LEAST_CLASS;
        for (uint32_t i = 0; i < count; i++)
            stand_ins[members[i]] =
                members[folds && i >= LEADING_LANES && i + 1 < count ? LEADING_LANES : i];
    }
    return stand_ins;
}
