/* The marking at which a finding's witness ends, in words at its places. */
#include "petri/export/describer.h"

#include "finding/finding.h"

#include <string.h>

enum { MAX_LINES = 4 };

typedef struct {
    Describer *describer;
    const Trace *trace;
    GHashTable *lines; /* NetNode -> how many it has been given */
} Marker;

static void add_line(Marker *marker, NetNode *node, const char *line)
{
    if (!node)
        return;
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(marker->lines, node)) + 1;
    g_hash_table_insert(marker->lines, node, GUINT_TO_POINTER(count));
    if (count <= MAX_LINES)
        node->highlight =
            arena_printf(marker->describer->arena, "%s%s%s", count > 1 ? node->highlight : "",
                         count > 1 ? "\n" : "", line);
}

static void count_the_rest(Marker *marker)
{
    GHashTableIter iterator;
    void *key, *count;
    g_hash_table_iter_init(&iterator, marker->lines);
    while (g_hash_table_iter_next(&iterator, &key, &count)) {
        NetNode *node = key;
        if (GPOINTER_TO_UINT(count) > MAX_LINES)
            node->highlight = arena_printf(marker->describer->arena, "%s\nand %u more",
                                           node->highlight, GPOINTER_TO_UINT(count) - MAX_LINES);
    }
}

/* A call in a system header has the location of the user's call that leads to it. */
static const Place *place_at(const Describer *describer, Location location, const char *name)
{
    const Place *found = NULL;
    for (guint i = 0; location.file && i < describer->places->len; i++) {
        const Place *place = describer->places->pdata[i];
        if (!place->instruction || place->kind == PLACE_WAITING || place->kind == PLACE_RETURNED ||
            !location_equal(instruction_location(place->function, place->instruction), location))
            continue;
        if (name && place->row && strcmp(place->row->name, name) == 0)
            return place;
        found = found ? found : place;
    }
    return found;
}

static NetNode *node_at(const Describer *describer, const Place *place)
{
    return place ? description_node(describer->out, place_id(describer, place)) : NULL;
}

typedef struct {
    const TraceEvent *call; /* the last one; or NULL */
    bool has_posted, has_returned, has_ended;
} Position;

static NetNode *rank_node(const Describer *describer, Position position)
{
    Net *net = describer->net;
    const Function *main_function =
        program_function(net->program, program_find(net->program, "main"));
    if (position.has_ended || !position.call)
        return node_at(describer, position.has_ended ? net_exit_place(net, main_function)
                                                     : net_entry_place(net, main_function));
    const Place *place = position.call->location
                             ? place_at(describer, *position.call->location, position.call->text)
                             : NULL;
    while (place && place->row && place->kind != PLACE_RETURNED && place->transition_count > 0 &&
           (position.has_returned ||
            (position.has_posted && place->transitions->to->kind == PLACE_WAITING)))
        place = place->transitions->to;
    return node_at(describer, place);
}

/* "ranks 0-3, 6" */
static const char *ranks_at(Arena *arena, NetNode **nodes, uint32_t size, uint32_t first)
{
    g_autoptr(GString) text = g_string_new(NULL);
    NetNode *node = nodes[first];
    uint32_t count = 0;
    for (uint32_t rank = first, end; rank < size; rank = end + 1) {
        for (end = rank; end < size && nodes[end] == node; end++)
            nodes[end] = NULL;
        if (end > rank)
            g_string_append_printf(text,
                                   end - rank == 1   ? "%s%u"
                                   : end - rank == 2 ? "%s%u, %u"
                                                     : "%s%u-%u",
                                   count > 0 ? ", " : "", rank, end - 1);
        count += end - rank;
    }
    return arena_printf(arena, "● rank%s %s", count > 1 ? "s" : "", text->str);
}

static void mark_ranks(Marker *marker)
{
    const Trace *trace = marker->trace;
    g_autofree Position *positions = g_new0(Position, trace->size);
    for (const TraceEvent *event = trace->events; event < trace->events + trace->event_count;
         event++) {
        Position *position = &positions[event->rank];
        if (event->kind == TRACE_CALL)
            *position = (Position){.call = event};
        position->has_posted |=
            event->kind == TRACE_SEND || event->kind == TRACE_RECEIVE || event->kind == TRACE_JOIN;
        position->has_returned |=
            event->kind == TRACE_RETURN && &trace->events[event->cause] == position->call;
        position->has_ended |= event->kind == TRACE_END;
    }
    g_autofree NetNode **nodes = g_new(NetNode *, trace->size);
    for (uint32_t rank = 0; rank < trace->size; rank++)
        nodes[rank] = rank_node(marker->describer, positions[rank]);
    for (uint32_t rank = 0; rank < trace->size; rank++) {
        NetNode *node = nodes[rank];
        if (node)
            add_line(marker, node, ranks_at(marker->describer->arena, nodes, trace->size, rank));
    }
}

static const char *pending_text(Marker *marker, const TraceEvent *event)
{
    Describer *describer = marker->describer;
    const char *spot =
        description_spot(describer->out, event->location ? *event->location : (Location){0});
    if (event->kind == TRACE_JOIN)
        return arena_printf(describer->arena, "● rank %u, %s", event->rank, spot);
    const char *peer =
        event->peer == TRACE_ANY ? "any" : arena_printf(describer->arena, "%u", event->peer);
    return arena_printf(describer->arena, "● %u %s %s: %s, %s", event->rank,
                        event->kind == TRACE_SEND ? "to" : "from", peer, event->text, spot);
}

static void mark_pending(Marker *marker)
{
    const Trace *trace = marker->trace;
    /* By event: its matches, or for the first join of a round its members. */
    g_autofree uint32_t *met = g_new0(uint32_t, trace->event_count);
    for (const TraceEvent *event = trace->events; event < trace->events + trace->event_count;
         event++) {
        if ((event->kind == TRACE_MATCH || event->kind == TRACE_JOIN) &&
            event->partner != TRACE_NONE)
            met[event->partner]++;
        if (event->kind == TRACE_MATCH && event->cause != TRACE_NONE)
            met[event->cause]++;
    }
    for (uint32_t i = 0; i < trace->event_count; i++) {
        const TraceEvent *event = &trace->events[i];
        bool is_pending =
            event->kind == TRACE_JOIN
                ? met[event->partner] < event->number
                : (event->kind == TRACE_SEND || event->kind == TRACE_RECEIVE) && met[i] == 0;
        if (is_pending)
            add_line(marker,
                     resource_place(marker->describer, event->kind == TRACE_SEND ? RESOURCE_MESSAGES
                                                       : event->kind == TRACE_JOIN
                                                           ? RESOURCE_ROUNDS
                                                           : RESOURCE_RECEIVES),
                     pending_text(marker, event));
    }
}

void describe_highlight(Describer *describer, const Highlight *highlight)
{
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    Marker marker = {describer, highlight->witness, lines};
    add_line(&marker, node_at(describer, place_at(describer, highlight->location, NULL)),
             "▶ the finding is here");
    if (highlight->witness) {
        mark_ranks(&marker);
        mark_pending(&marker);
    }
    count_the_rest(&marker);
}
