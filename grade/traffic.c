/* Replays a trace on a machine on which a message takes one round, and a rank can send one message
 * and receive one in each round. */
#include "grade/traffic.h"

#include <string.h>

typedef struct {
    const Trace *run;
    const Exercise *exercise;
    const char *teachers_folder;
    Traffic traffic;
    int64_t *clocks;   /* by rank: the last round that it has used or waited for */
    int64_t *arrivals; /* by event: the round in which a send, receive or first join gets through */
    bool *takes_part;  /* by rank */
    GHashTable *busy;  /* from a rank and a round in which it receives, to a later round to try */
} Replay;

bool is_students(const Location *location, const char *teachers_folder)
{
    const char *path = location && location->file ? location->file->path : NULL;
    return !path || !g_str_has_prefix(path, teachers_folder);
}

__attribute__((format(printf, 2, 3))) static void tally(Replay *replay, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *thing = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_t *pattern = replay->traffic.pattern;
    int64_t earlier = replay->exercise->pattern == PATTERN_PARTNERS ? 0 : number_of(pattern, thing);
    json_object_set_new(pattern, thing, json_integer(earlier + 1));
}

static void reach(Replay *replay, int64_t round)
{
    replay->traffic.rounds = MAX(replay->traffic.rounds, round);
}

/* The first round from this one on in which the rank is free to receive. */
static int64_t arrive(Replay *replay, uint32_t rank, int64_t round)
{
    int64_t free_round = round, size = replay->run->size;
    for (void *next;
         (next = g_hash_table_lookup(replay->busy, (void *)(free_round * size + rank)));)
        free_round = (int64_t)next;
    /* Pointing all the rounds on the way at the end keeps a long queue from being walked again. */
    while (round <= free_round) {
        void *key = (void *)(round * size + rank);
        void *next = g_hash_table_lookup(replay->busy, key);
        g_hash_table_insert(replay->busy, key, (void *)(free_round + 1));
        round = next ? (int64_t)next : round + 1;
    }
    reach(replay, free_round);
    return free_round;
}

static int64_t depart(Replay *replay, const TraceEvent *event, const char *verb)
{
    replay->traffic.messages++;
    replay->traffic.communicates = true;
    replay->takes_part[event->rank] = true;
    tally(replay, "rank %u %s rank %u", event->rank, verb, event->peer);
    reach(replay, ++replay->clocks[event->rank]);
    return replay->clocks[event->rank];
}

static const Row *row_of(const Replay *replay, const TraceEvent *event)
{
    uint32_t call = trace_call_of(replay->run, event - replay->run->events);
    return call == TRACE_NONE
               ? NULL
               : library_row(replay->exercise->library, replay->run->events[call].text);
}

/* A collective costs what the best tree would: one message less than it has members, in as many
 * rounds as it takes to double up to them. */
static void join(Replay *replay, const TraceEvent *event)
{
    const Row *row = row_of(replay, event);
    if (!row || event->number < 2)
        return;
    /* A persistent collective is joined by the call that starts it. */
    bool is_started = row->primitive == DO_START;
    replay->traffic.communicates |= is_started || row_exchanges(row);
    if (!is_started && !row_moves_data_collectively(row))
        return;
    int64_t *end = &replay->arrivals[event->partner];
    replay->traffic.messages += *end == 0 ? event->number - 1 : 0;
    *end = MAX(*end, replay->clocks[event->rank] + g_bit_storage(event->number - 1));
    reach(replay, *end);
    replay->takes_part[event->rank] = true;
    tally(replay, "rank %u joins a collective of %u ranks", event->rank, (unsigned)event->number);
}

static void complete(Replay *replay, const TraceEvent *event)
{
    const TraceEvent *cause = &replay->run->events[event->cause];
    int64_t round = replay->arrivals[cause->kind == TRACE_JOIN ? cause->partner : event->cause];
    replay->clocks[event->rank] = MAX(replay->clocks[event->rank], round);
}

static void replay_event(Replay *replay, uint32_t index)
{
    const TraceEvent *event = &replay->run->events[index];
    bool is_own = is_students(event->location, replay->teachers_folder);
    bool leaves = is_own && event->peer != event->rank && event->peer < replay->run->size;
    if (event->kind == TRACE_SEND && leaves) {
        replay->arrivals[index] = depart(replay, event, "sends to");
    } else if (event->kind == TRACE_ACCESS && leaves) {
        arrive(replay, event->peer, depart(replay, event, "accesses"));
        replay->takes_part[event->peer] = true;
    } else if (event->kind == TRACE_MATCH && event->peer != event->rank) {
        const Location *receive = replay->run->events[event->cause].location;
        bool is_own_receive = is_students(receive, replay->teachers_folder);
        replay->traffic.communicates |= is_own_receive;
        replay->takes_part[event->rank] |= is_own_receive;
        if (replay->arrivals[event->partner] > 0)
            replay->arrivals[event->cause] =
                arrive(replay, event->rank, replay->arrivals[event->partner]);
    } else if (event->kind == TRACE_JOIN && is_own) {
        join(replay, event);
    } else if (event->kind == TRACE_COMPLETE) {
        complete(replay, event);
    }
}

Traffic traffic_of(const Trace *run, const Exercise *exercise, const char *teachers_folder)
{
    g_autofree int64_t *clocks = g_new0(int64_t, run->size);
    g_autofree int64_t *arrivals = g_new0(int64_t, run->event_count);
    g_autofree bool *takes_part = g_new0(bool, run->size);
    g_autoptr(GHashTable) busy = g_hash_table_new(NULL, NULL);
    Traffic empty = {.idle_rank = TRACE_NONE, .pattern = json_object()};
    Replay replay = {run, exercise, teachers_folder, empty, clocks, arrivals, takes_part, busy};
    for (uint32_t i = 0; i < run->event_count; i++)
        replay_event(&replay, i);
    for (uint32_t rank = run->size; run->size > 1 && rank-- > 0;)
        replay.traffic.idle_rank = takes_part[rank] ? replay.traffic.idle_rank : rank;
    return replay.traffic;
}
