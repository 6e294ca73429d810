/* Merges the ranks' logs into one trace. All ranks read one clock, before a call does anything and
 * after it has done everything, so the order of their times respects happens-before. */
#include "trace/journal.h"

#include <inttypes.h>

typedef struct {
    const JournalItem *item;
    uint64_t time;
    uint32_t rank, order;
} Moment;

typedef struct {
    Journal *journal;
    GArray *events;
    GHashTable *regions;  /* for each rank's thread, a GArray of the events that entered them */
    uint64_t from, until; /* what lies between them is left out */
    uint64_t lines_resume;
    const Moment *now;
} Merger;

const char *journal_text(Journal *journal, const JournalOperation *operation)
{
    const LogEntry *entry = operation->entry, *type = operation->type;
    bool has_tag = log_has_tag(entry);
    if (log_is_handshake(entry))
        return entry->tag == TAG_OF_POST       ? "the window is open"
               : entry->tag == TAG_OF_COMPLETE ? "the accesses are over"
                                               : "the leaders' handshake";
    char data[128] = "data", text[sizeof data + 32];
    if (type && entry->number >= 0 && type->length > 0 && type->number > 0)
        g_snprintf(data, sizeof data, "%" PRId64 " %s", entry->number / type->number,
                   log_data(type));
    else if (type && entry->number >= 0)
        g_snprintf(data, sizeof data, "%" PRId64 " bytes of a derived datatype", entry->number);
    else if (!has_tag)
        return NULL;
    if (!has_tag)
        g_strlcpy(text, data, sizeof text);
    else if (entry->tag == LOG_ANY)
        g_snprintf(text, sizeof text, "%s, any tag", data);
    else
        g_snprintf(text, sizeof text, "%s, tag %d", data, entry->tag);
    return g_string_chunk_insert_const(journal->texts, text);
}

static uint64_t time_of(const JournalItem *item)
{
    const JournalCall *call = item->call;
    bool is_at_return = item->entry->kind == ENTRY_RETURN || item->entry->kind == ENTRY_COMPLETE;
    if (!call)
        return item->entry->time;
    return is_at_return && call->returned != NEVER ? call->returned : call->entry->time;
}

/* The event is valid until the next is added. */
static TraceEvent *add(Merger *merger, TraceKind kind, uint32_t cause)
{
    const Moment *now = merger->now;
    const JournalCall *call = now->item ? now->item->call : NULL;
    uint64_t start = merger->journal->start;
    TraceEvent event = {kind,
                        now->rank,
                        cause,
                        TRACE_NONE,
                        TRACE_NONE,
                        .number = -1,
                        .time = MAX(now->time, start) - start,
                        .thread = call ? call->thread : 0};
    g_array_append_val(merger->events, event);
    return &g_array_index(merger->events, TraceEvent, merger->events->len - 1);
}

static uint32_t trace_peer(int32_t peer)
{
    return peer == LOG_ANY ? TRACE_ANY : peer < 0 ? TRACE_NONE : (uint32_t)peer;
}

static void add_posting(Merger *merger, JournalOperation *operation)
{
    static const TraceKind kinds[] = {[ENTRY_SEND] = TRACE_SEND,
                                      [ENTRY_RECEIVE] = TRACE_RECEIVE,
                                      [ENTRY_JOIN] = TRACE_JOIN,
                                      [ENTRY_ACCESS] = TRACE_ACCESS};
    const LogEntry *entry = operation->entry;
    bool is_failed_poll =
        operation->call->site->entry->flags & SITE_POLLS && journal_is_void(operation);
    if (entry->kind == ENTRY_PROBE || entry->kind == ENTRY_LOCK || is_failed_poll)
        return;
    operation->event = merger->events->len;
    TraceEvent *event = add(merger, kinds[entry->kind], operation->call->event);
    event->peer = trace_peer(entry->peer);
    event->number = entry->kind == ENTRY_RECEIVE ? -1 : entry->number;
    event->text = journal_text(merger->journal, operation);
    event->location = journal_location(operation->call);
    if (operation->round) {
        if (operation->round->drawn++ == 0)
            operation->round->event = operation->event;
        event->partner = operation->round->event;
        event->number = journal_scope_size(operation);
    }
}

static void add_meeting(Merger *merger, JournalOperation *receive)
{
    const JournalOperation *send = receive->partner;
    bool is_probe = receive->entry->kind == ENTRY_PROBE;
    uint32_t cause = is_probe ? receive->call->event : receive->event;
    if (!send || receive->is_met || receive->is_guess || send->event == TRACE_NONE ||
        cause == TRACE_NONE)
        return;
    receive->is_met = true;
    TraceEvent *event = add(merger, is_probe ? TRACE_PROBE : TRACE_MATCH, cause);
    event->rank = receive->call->rank;
    event->thread = receive->call->thread;
    event->partner = send->event;
    event->peer = send->call->rank;
}

static void add_completion(Merger *merger, JournalOperation *operation)
{
    const LogEntry *entry = operation->entry;
    const JournalOperation *partner = operation->partner;
    bool has_happened = operation->completion->flags == 0;
    if (entry->kind != ENTRY_SEND && !journal_is_void(operation) && partner)
        add_meeting(merger, operation);
    else if (has_happened && partner && entry->flags & OPERATION_IS_SYNCHRONOUS)
        add_meeting(merger, operation->partner);
    if (operation->event == TRACE_NONE || entry->kind == ENTRY_ACCESS ||
        operation->completion->flags & COMPLETE_IS_DETACHED)
        return;
    /* Where calls are left out, the others may have been there unseen. */
    bool is_ahead = operation->round
                        ? operation->round->drawn < journal_scope_size(operation)
                        : entry->kind == ENTRY_SEND && (!partner || partner->event == TRACE_NONE);
    if (has_happened && is_ahead && merger->now->time <= merger->from)
        add(merger, TRACE_BUFFER, operation->event);
    add(merger, TRACE_COMPLETE, operation->event);
}

static void add_mark(Merger *merger, const JournalItem *item)
{
    const LogEntry *entry = item->entry;
    uint32_t rank = merger->now->rank, cause = TRACE_NONE;
    void *key = (void *)((uintptr_t)rank << 32 | (uint32_t)entry->tag);
    GArray *entered = g_hash_table_lookup(merger->regions, key);
    if (!entered)
        g_hash_table_insert(merger->regions, key,
                            entered = g_array_new(false, false, sizeof(uint32_t)));
    if (entry->kind == ENTRY_ENTER) {
        g_array_append_val(entered, merger->events->len);
    } else if (entry->kind == ENTRY_LEAVE) {
        if (entered->len == 0)
            return;
        cause = g_array_index(entered, uint32_t, entered->len - 1);
        g_array_set_size(entered, entered->len - 1);
    }
    TraceEvent *event = add(merger,
                            entry->kind == ENTRY_ENTER   ? TRACE_ENTER
                            : entry->kind == ENTRY_LEAVE ? TRACE_LEAVE
                                                         : TRACE_VALUE,
                            cause);
    event->text = entry->kind == ENTRY_LEAVE ? NULL : log_data(entry);
    event->location = item->site ? item->site->location : NULL;
    event->thread = GPOINTER_TO_UINT(g_hash_table_lookup(merger->journal->ranks[rank].threads,
                                                         GUINT_TO_POINTER(entry->tag))) -
                    1;
}

static void add_item(Merger *merger, const JournalItem *item)
{
    TraceEvent *event;
    switch (item->entry->kind) {
    case ENTRY_CALL:
        item->call->event = merger->events->len;
        event = add(merger, TRACE_CALL, TRACE_NONE);
        event->text = item->call->site->function;
        event->location = journal_location(item->call);
        break;
    case ENTRY_RETURN:
        if (item->entry->flags & CALL_FINDS_NOTHING &&
            item->call->awaited_count + !!item->call->posted > 0)
            add(merger, TRACE_NOTE, TRACE_NONE)->text = "the poll finds nothing yet";
        add(merger, TRACE_RETURN, item->call->event);
        break;
    case ENTRY_COMPLETE:
        add_completion(merger, item->operation);
        break;
    case ENTRY_PRINT:
        add(merger, TRACE_PRINT, TRACE_NONE)->text = item->line;
        break;
    case ENTRY_ENTER:
    case ENTRY_LEAVE:
    case ENTRY_VALUE:
        add_mark(merger, item);
        break;
    default:
        add_posting(merger, item->operation);
    }
}

/* Narrows the start and the end of the run to a share of the budget for each list. */
static void fit(Merger *merger, const GArray *items, uint32_t share)
{
    if (items->len <= share)
        return;
    uint32_t last = items->len - 1 - share / 4;
    merger->from = MIN(merger->from, time_of(&g_array_index(items, JournalItem, share / 4 * 3)));
    merger->until = MAX(merger->until, time_of(&g_array_index(items, JournalItem, last)));
}

static bool is_drawn(const Merger *merger, const JournalItem *item)
{
    if (item->call && item->call->is_essential)
        return true;
    uint64_t time = item->call ? item->call->entry->time : item->entry->time;
    if (item->call && item->call->entry->flags & CALL_IS_RESTATED)
        return false;
    return time <= merger->from ||
           time >= (item->entry->kind == ENTRY_PRINT ? merger->lines_resume : merger->until);
}

static int compare_moments(const void *a, const void *b)
{
    const Moment *first = a, *second = b;
    if (first->time != second->time)
        return first->time < second->time ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

static void add_moment(GArray *moments, const JournalItem *item, uint64_t time, uint32_t rank)
{
    Moment moment = {item, time, rank, moments->len};
    g_array_append_val(moments, moment);
}

/* A moment without an item stands for what a rank's lane leaves out. */
static GArray *choose_moments(Merger *merger, uint32_t budget)
{
    const Journal *journal = merger->journal;
    uint64_t total = 0;
    for (uint32_t i = 0; i < journal->size; i++)
        total += journal->ranks[i].items->len + journal->ranks[i].lines->len;
    for (uint32_t i = 0; i < journal->size && total > budget; i++) {
        fit(merger, journal->ranks[i].items, MAX(budget / journal->size, 16));
        fit(merger, journal->ranks[i].lines, MAX(budget / journal->size, 16));
    }
    merger->lines_resume = merger->until;
    merger->until = journal->gap == NEVER ? merger->until : NEVER;

    GArray *moments = g_array_new(false, false, sizeof(Moment));
    for (uint32_t index = 0; index < journal->size; index++) {
        const GArray *lists[] = {journal->ranks[index].items, journal->ranks[index].lines};
        uint64_t first_left_out = NEVER;
        for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
            for (guint i = 0; i < lists[list]->len; i++) {
                const JournalItem *item = &g_array_index(lists[list], JournalItem, i);
                if (is_drawn(merger, item))
                    add_moment(moments, item, time_of(item), index);
                else if (time_of(item) > merger->from)
                    first_left_out = MIN(first_left_out, time_of(item));
            }
        }
        if (first_left_out != NEVER)
            add_moment(moments, NULL, first_left_out, index);
    }
    g_array_sort(moments, compare_moments);
    return moments;
}

static void start_afresh(const Journal *journal, const Standstill *standstill)
{
    for (uint32_t index = 0; index < journal->size; index++) {
        const JournalRank *rank = &journal->ranks[index];
        for (guint i = 0; i < rank->operations->len; i++) {
            JournalOperation *operation = rank->operations->pdata[i];
            operation->event = operation->call->event = TRACE_NONE;
            operation->is_met = false;
            if (operation->round)
                operation->round->drawn = 0;
        }
        for (guint i = 0; i < rank->open->len; i++)
            ((JournalCall *)rank->open->pdata[i])->is_essential = true;
        const JournalWait *wait = &standstill->waits[index];
        if (wait->call)
            ((JournalCall *)wait->call)->is_essential = true;
        if (wait->operation)
            wait->operation->call->is_essential = true;
    }
}

static void add_endings(Merger *merger, Failure failure, uint64_t last)
{
    const Journal *journal = merger->journal;
    JournalOperation *truncated =
        failure.rank == TRACE_NONE ? NULL
                                   : (JournalOperation *)journal_truncated(journal, failure.rank);
    for (uint32_t index = 0; index < journal->size; index++) {
        const LogEntry *exit = journal->ranks[index].exit;
        Moment now = {NULL, MAX(last, exit ? exit->time : 0), .rank = index};
        merger->now = &now;
        if (index == failure.rank) {
            if (truncated)
                add_meeting(merger, truncated);
            TraceEvent *event = add(merger, TRACE_FAIL, TRACE_NONE);
            event->text = failure.how;
            event->location = failure.call ? journal_location(failure.call) : NULL;
        } else if (exit && exit->tag == 0 && exit->number == 0) {
            add(merger, TRACE_END, TRACE_NONE);
        } else {
            continue;
        }
        last = now.time;
    }
}

static void list_waits(const Journal *journal, const Standstill *standstill, Trace *trace)
{
    TraceWait *waits = ARENA_NEW(journal->arena, TraceWait, journal->size);
    for (uint32_t index = 0; index < journal->size; index++) {
        const JournalWait *wait = &standstill->waits[index];
        if (!wait->call)
            continue;
        bool is_posted = wait->operation && wait->operation->event != TRACE_NONE;
        bool is_cause = wait->is_cause && journal_ending(journal) == ENDING_HANG;
        waits[trace->wait_count++] = (TraceWait){
            index, wait->peer, is_posted ? wait->operation->event : wait->call->event, is_cause};
        if (is_cause && trace->fault_rank == TRACE_NONE)
            trace->fault_rank = index;
    }
    trace->waits = waits;
}

const Trace *journal_trace(Journal *journal, uint32_t budget)
{
    g_autoptr(GArray) events = g_array_new(false, false, sizeof(TraceEvent));
    g_autoptr(GHashTable) regions =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    Merger merger = {journal, events, regions, .from = journal->gap};
    Standstill standstill = journal_standstill(journal);
    Failure failure = journal_failure(journal);
    start_afresh(journal, &standstill);
    g_autoptr(GArray) moments = choose_moments(&merger, budget);
    Trace trace = {journal->size, .inputs.arguments = (const char *const *)journal->command + 1,
                   .fault_rank = failure.rank, .is_real = true,
                   .is_partial = journal->is_cut || journal->damage};
    for (guint i = 0; i < moments->len; i++) {
        merger.now = &g_array_index(moments, Moment, i);
        if (merger.now->item) {
            add_item(&merger, merger.now->item);
            continue;
        }
        add(&merger, TRACE_NOTE, TRACE_NONE)->text = "the middle of the run is left out";
        trace.is_partial = true;
        /* Nothing tells which of them a later end belongs to. */
        g_hash_table_remove_all(regions);
    }
    add_endings(&merger, failure, merger.now ? merger.now->time : 0);
    trace.event_count = events->len;
    trace.events = arena_copy(journal->arena, events->data, events->len * sizeof(TraceEvent));
    if (journal_ending(journal) != ENDING_BY_ITSELF)
        list_waits(journal, &standstill, &trace);
    return arena_copy(journal->arena, &trace, sizeof trace);
}
