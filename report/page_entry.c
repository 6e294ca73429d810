/* One entry of the page as JSON: its words, its trace whole and folded, and the source around each
 * place that they name. report/page/ reads it. */
#include "report/page.h"

#include "trace/fold.h"

#include <string.h>

enum { CONTEXT_LINES = 6, LONGEST_WHOLE_FILE = 300, LONGEST_TEXT = 2000 };

typedef struct {
    Sources *sources;
    json_t *files;
    GHashTable *file_numbers; /* path to 1 + its position in `files` */
} Quotes;

static const char *const kind_names[] = {
    [TRACE_CALL] = "call",       [TRACE_RETURN] = "return", [TRACE_SEND] = "send",
    [TRACE_RECEIVE] = "receive", [TRACE_MATCH] = "match",   [TRACE_PROBE] = "probe",
    [TRACE_JOIN] = "join",       [TRACE_BUFFER] = "buffer", [TRACE_COMPLETE] = "complete",
    [TRACE_ACCESS] = "access",   [TRACE_TOKEN] = "token",   [TRACE_NOTE] = "note",
    [TRACE_PRINT] = "print",     [TRACE_ENTER] = "enter",   [TRACE_LEAVE] = "leave",
    [TRACE_VALUE] = "value",     [TRACE_END] = "end",       [TRACE_FAIL] = "fail",
};

static json_t *json_bytes(const char *bytes, size_t length)
{
    g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)MIN(length, LONGEST_TEXT));
    return json_sprintf("%s%s", valid, length > LONGEST_TEXT ? "…" : "");
}

static json_t *json_words(const char *text)
{
    return text ? json_bytes(text, strlen(text)) : NULL;
}

static json_t *json_list(const char *const *texts)
{
    json_t *list = json_array();
    for (; texts && *texts; texts++)
        json_array_append_new(list, json_words(*texts));
    return list;
}

static void quote_lines(const Quotes *quotes, const SourceFile *file, json_t *lines, uint32_t first,
                        uint32_t last)
{
    SourceLine line;
    for (uint32_t number = first; number <= last; number++) {
        char key[16];
        g_snprintf(key, sizeof key, "%u", number);
        if (!json_object_get(lines, key) && sources_line(quotes->sources, file, number, &line))
            json_object_set_new(lines, key, json_bytes(line.text, line.length));
    }
}

/* [file, line, column]; or NULL. */
static json_t *json_place(const Quotes *quotes, const Location *at)
{
    if (!at || !at->file)
        return NULL;
    const char *path = at->file->path ? at->file->path : at->file->name;
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(quotes->file_numbers, path));
    if (number == 0) {
        json_t *lines = json_object();
        SourceLine line;
        if (!sources_line(quotes->sources, at->file, LONGEST_WHOLE_FILE + 1, &line))
            quote_lines(quotes, at->file, lines, 1, LONGEST_WHOLE_FILE);
        json_array_append_new(quotes->files,
                              json_pack("{so so}", "name",
                                        json_words(source_display_name(at->file)), "lines", lines));
        number = json_array_size(quotes->files);
        g_hash_table_insert(quotes->file_numbers, (char *)path, GSIZE_TO_POINTER(number));
    }
    quote_lines(quotes, at->file,
                json_object_get(json_array_get(quotes->files, number - 1), "lines"),
                at->line - MIN(at->line, CONTEXT_LINES), at->line + CONTEXT_LINES);
    return json_pack("[iii]", (int)number - 1, at->line, at->column);
}

static json_t *json_index(uint32_t index)
{
    return index == TRACE_NONE  ? NULL
           : index == TRACE_ANY ? json_string("any")
                                : json_integer(index);
}

static json_t *json_event(const Quotes *quotes, const Trace *trace, const TraceEvent *event)
{
    return json_pack("{ss si so* so* so* so* so* so* so* so*}", "kind", kind_names[event->kind],
                     "rank", event->rank, "cause", json_index(event->cause), "partner",
                     json_index(event->partner), "peer", json_index(event->peer), "number",
                     event->number < 0 ? NULL : json_integer(event->number), "time",
                     trace->is_real ? json_integer((json_int_t)event->time) : NULL, "thread",
                     event->thread ? json_integer(event->thread) : NULL, "text",
                     json_words(event->text), "place", json_place(quotes, event->location));
}

static json_t *json_view(const Quotes *quotes, const Trace *trace, const uint32_t *stand_ins)
{
    json_t *events = json_array(), *waits = json_array(), *lanes = json_array();
    for (uint32_t i = 0; i < trace->event_count; i++)
        json_array_append_new(events, json_event(quotes, trace, &trace->events[i]));
    for (uint32_t i = 0; i < trace->wait_count; i++) {
        const TraceWait *wait = &trace->waits[i];
        json_array_append_new(waits, json_pack("{si so* so* sb}", "rank", wait->rank, "peer",
                                               json_index(wait->peer), "event",
                                               json_index(wait->event), "isCause", wait->is_cause));
    }
    for (uint32_t rank = 0; rank < trace->size; rank++)
        json_array_append_new(lanes, json_integer(stand_ins ? stand_ins[rank] : rank));
    return json_pack("{so so so}", "events", events, "waits", waits, "standIns", lanes);
}

/* By rank: the nanoseconds inside the library, and the time of its last event. */
static json_t *json_times(const Trace *trace, Arena *arena)
{
    uint64_t *inside = ARENA_NEW(arena, uint64_t, trace->size);
    uint64_t *last = ARENA_NEW(arena, uint64_t, trace->size);
    for (const TraceEvent *event = trace->events; event < trace->events + trace->event_count;
         event++) {
        last[event->rank] = MAX(last[event->rank], event->time);
        if (event->kind == TRACE_RETURN && event->cause != TRACE_NONE)
            inside[event->rank] += event->time - MIN(event->time, trace->events[event->cause].time);
    }
    json_t *times = json_array();
    for (uint32_t rank = 0; rank < trace->size; rank++)
        json_array_append_new(times,
                              json_pack("[II]", (json_int_t)inside[rank], (json_int_t)last[rank]));
    return times;
}

static json_t *json_trace(const Quotes *quotes, const Trace *trace)
{
    if (!trace)
        return NULL;
    Arena *arena = arena_new();
    FoldedTrace folded = trace_fold(trace, arena);
    bool has_whole = folded.is_folded && trace->event_count <= MOST_SHOWN_EVENTS;
    const TraceInputs *inputs = &trace->inputs;
    json_t *json =
        json_pack("{sb sb so* so so* so* s{so so so so*}}", "isPartial", trace->is_partial,
                  "isFolded", folded.is_folded, "faultRank", json_index(trace->fault_rank),
                  "folded", json_view(quotes, &folded.trace, folded.stand_ins), "whole",
                  has_whole ? json_view(quotes, trace, NULL) : NULL, "times",
                  trace->is_real ? json_times(trace, arena) : NULL, "inputs", "arguments",
                  json_list(inputs->arguments), "environment", json_list(inputs->environment),
                  "others", json_list(inputs->others), "typed", json_words(inputs->typed));
    arena_free(arena);
    return json;
}

json_t *page_finding(const Finding *finding, const char *explanation, Sources *sources)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    Quotes quotes = {sources, json_array(), numbers};
    json_t *place = json_place(&quotes, &finding->location), *notes = json_array();
    for (const Note *note = finding->notes; note; note = note->next)
        json_array_append_new(notes, json_pack("{so so*}", "text", json_words(note->text), "place",
                                               json_place(&quotes, &note->location)));
    return json_pack("{ss so so* so ss* so* so}", "group", group_name(finding->group), "heading",
                     json_words(finding->text), "place", place, "notes", notes, "explanation",
                     explanation, "trace", json_trace(&quotes, finding->witness), "files",
                     quotes.files);
}

json_t *page_run(const char *heading, const char *summary, const Trace *trace, Sources *sources)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    Quotes quotes = {sources, json_array(), numbers};
    return json_pack("{so so* s[] so* so}", "heading", json_words(heading), "summary",
                     json_words(summary), "notes", "trace", json_trace(&quotes, trace), "files",
                     quotes.files);
}
