/* Writes down, for one rank, the choices that the library took in a witness. */
#include "trace/replay.h"

#include <string.h>

typedef struct {
    LogEntry entry;
    uint32_t first, last; /* a call's operations; 0 for none */
    uint32_t next;
} Choice;

static void add_operation(Choice *choices, uint32_t call, uint32_t event, EntryKind kind)
{
    choices[event].entry = (LogEntry){kind, .peer = LOG_NOBODY};
    *(choices[call].last ? &choices[choices[call].last].next : &choices[call].first) = event;
    choices[call].last = event;
}

/* `current` is the call that the event's thread is in. */
static void note_event(const Trace *witness, Choice *choices, uint32_t index, uint32_t current)
{
    const TraceEvent *event = &witness->events[index];
    if (event->cause == TRACE_NONE)
        return;
    LogEntry *cause = &choices[event->cause].entry;
    switch (event->kind) {
    case TRACE_RETURN:
        cause->flags &= ~CALL_NEVER_RETURNS;
        break;
    case TRACE_SEND:
    case TRACE_RECEIVE:
    case TRACE_JOIN:
        add_operation(choices, event->cause, index,
                      event->kind == TRACE_SEND      ? ENTRY_SEND
                      : event->kind == TRACE_RECEIVE ? ENTRY_RECEIVE
                                                     : ENTRY_JOIN);
        break;
    case TRACE_PROBE:
        add_operation(choices, event->cause, index, ENTRY_PROBE);
        choices[index].entry.peer = event->peer;
        break;
    case TRACE_MATCH:
        cause->peer = event->peer;
        break;
    case TRACE_BUFFER:
        cause->flags |= OPERATION_IS_BUFFERED;
        break;
    case TRACE_COMPLETE:
        cause->owner = current;
        break;
    default:
        break;
    }
}

GByteArray *replay_plan(const Trace *witness, uint32_t rank, bool hurries_send)
{
    GByteArray *log = log_new();
    if (!witness || witness->event_count == 0)
        return log;
    g_autofree Choice *choices = g_new0(Choice, witness->event_count);
    g_autoptr(GHashTable) current = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < witness->event_count; i++) {
        const TraceEvent *event = &witness->events[i];
        void *thread = GUINT_TO_POINTER(event->thread);
        if (event->rank == rank && event->kind == TRACE_CALL) {
            choices[i].entry = (LogEntry){ENTRY_CALL, CALL_NEVER_RETURNS, .id = i + 1};
            g_hash_table_insert(current, thread, GUINT_TO_POINTER(i + 1));
        } else if (event->rank == rank) {
            note_event(witness, choices, i, GPOINTER_TO_UINT(g_hash_table_lookup(current, thread)));
        }
    }
    uint32_t last = witness->event_count - 1, late = trace_call_of(witness, last);
    if (hurries_send && witness->events[last].kind == TRACE_MATCH && late != TRACE_NONE)
        choices[late].entry.flags |= CALL_COMES_LATE;
    for (uint32_t i = 0; i < witness->event_count; i++) {
        if (choices[i].entry.kind != ENTRY_CALL)
            continue;
        log_append(log, choices[i].entry, witness->events[i].text, strlen(witness->events[i].text));
        for (uint32_t operation = choices[i].first; operation; operation = choices[operation].next)
            log_append(log, choices[operation].entry, NULL, 0);
    }
    return log;
}
