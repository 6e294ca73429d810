/* Whether a real run showed the fault of a witness. The witness's end says what to look for: ranks
 * that are blocked, a match, a round, a call, or what is left over when all have finished. */
#include "trace/replay.h"

#include <string.h>

typedef struct {
    const Trace *witness;
    Journal *journal;
    const JournalCall **calls;           /* for each call of the witness; NULL if it was not made */
    const JournalOperation **operations; /* likewise for what they post */
} Comparison;

#define SAY(comparison, ...) arena_printf((comparison)->journal->arena, __VA_ARGS__)

static char *call_key(uint32_t rank, const char *function, int64_t ordinal)
{
    return g_strdup_printf("%u %s %" G_GINT64_FORMAT, rank, function, ordinal);
}

static const JournalOperation *nth_posted(const JournalCall *call, EntryKind kind, uint32_t nth)
{
    for (const JournalOperation *posted = call ? call->posted : NULL; posted; posted = posted->next)
        if (posted->entry->kind == kind && nth-- == 0)
            return posted;
    return NULL;
}

static void find_counterparts(Comparison *comparison)
{
    const Trace *witness = comparison->witness;
    g_autoptr(GHashTable) made = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t rank = 0; rank < witness->size; rank++) {
        const GPtrArray *calls = comparison->journal->ranks[rank].calls;
        for (guint i = 0; i < calls->len; i++) {
            JournalCall *call = calls->pdata[i];
            g_hash_table_insert(made, call_key(rank, call->site->function, call->entry->number),
                                call);
        }
    }
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < witness->event_count; i++) {
        const TraceEvent *event = &witness->events[i];
        EntryKind kind = event->kind == TRACE_SEND      ? ENTRY_SEND
                         : event->kind == TRACE_RECEIVE ? ENTRY_RECEIVE
                         : event->kind == TRACE_JOIN    ? ENTRY_JOIN
                                                        : ENTRY_CALL;
        if (event->kind != TRACE_CALL && (kind == ENTRY_CALL || event->cause == TRACE_NONE))
            continue;
        char *sort = kind == ENTRY_CALL ? call_key(event->rank, event->text, 0)
                                        : call_key(event->cause, "", kind);
        uint32_t earlier = GPOINTER_TO_UINT(g_hash_table_lookup(counts, sort));
        g_hash_table_insert(counts, sort, GUINT_TO_POINTER(earlier + 1));
        g_autofree char *key =
            call_key(event->rank, kind == ENTRY_CALL ? event->text : "", earlier);
        if (kind == ENTRY_CALL)
            comparison->calls[i] = g_hash_table_lookup(made, key);
        else
            comparison->operations[i] = nth_posted(comparison->calls[event->cause], kind, earlier);
    }
}

static const char *call_text(const Comparison *comparison, uint32_t call)
{
    const TraceEvent *event = &comparison->witness->events[call];
    return event->location && event->location->file
               ? SAY(comparison, "%s at %s:%u", event->text, event->location->file->name,
                     event->location->line)
               : event->text;
}

/* The rank's last call that has not returned. */
static uint32_t last_open_call(const Trace *witness, uint32_t rank)
{
    g_autoptr(GHashTable) returned = g_hash_table_new(NULL, NULL);
    for (uint32_t i = witness->event_count; i-- > 0;) {
        const TraceEvent *event = &witness->events[i];
        if (event->kind == TRACE_RETURN)
            g_hash_table_add(returned, GUINT_TO_POINTER(event->cause));
        else if (event->kind == TRACE_CALL && event->rank == rank &&
                 !g_hash_table_contains(returned, GUINT_TO_POINTER(i)))
            return i;
    }
    return TRACE_NONE;
}

/* The first thing in the witness that the run did not do; or NULL. */
static const char *departure(const Comparison *comparison)
{
    const Trace *witness = comparison->witness;
    for (uint32_t i = 0; i < witness->event_count; i++) {
        const TraceEvent *event = &witness->events[i];
        uint32_t call = trace_call_of(witness, i);
        bool posts =
            event->kind == TRACE_SEND || event->kind == TRACE_RECEIVE || event->kind == TRACE_JOIN;
        if (call == TRACE_NONE || (!posts && event->kind != TRACE_MATCH))
            continue;
        const JournalOperation *real = comparison->operations[posts ? i : event->cause];
        const char *difference = NULL;
        if (!comparison->calls[call])
            difference = "does not reach";
        else if (real && event->kind == TRACE_SEND && (uint32_t)real->entry->peer != event->peer)
            difference = "sends to another rank in";
        else if (real && !posts && real->partner && real->partner->call->rank != event->peer)
            difference = "takes another rank's message in";
        if (difference)
            return SAY(comparison, "rank %u %s the %s", event->rank, difference,
                       call_text(comparison, call));
    }
    return NULL;
}

static bool is_blocked_alike(const Comparison *comparison, uint32_t call, const JournalWait *real)
{
    const Trace *witness = comparison->witness;
    if (!real->call || call == TRACE_NONE)
        return false;
    const JournalRank *rank = &comparison->journal->ranks[real->call->rank];
    const GPtrArray *calls = rank->open->len > 0 ? rank->open : rank->polls;
    for (guint i = 0; i < calls->len; i++) {
        const JournalCall *blocked = calls->pdata[i];
        /* A library may take a request without a partner for an inactive one, and choose none. */
        bool may_be_another =
            witness->is_partial || blocked->site->entry->flags & (SITE_POLLS | SITE_TAKES_ANY);
        const Location *ours = blocked->site->location, *theirs = witness->events[call].location;
        if (blocked == comparison->calls[call] ||
            (may_be_another && strcmp(blocked->site->function, witness->events[call].text) == 0 &&
             (!ours || !theirs || ours->line == theirs->line)))
            return true;
    }
    return false;
}

static ReplayVerdict judge_waits(const Comparison *comparison)
{
    const Trace *witness = comparison->witness;
    if (journal_ending(comparison->journal) != ENDING_HANG)
        return (ReplayVerdict){REPLAY_MISSED, "the job does not hang"};
    Standstill real = journal_standstill(comparison->journal);
    for (const TraceWait *wait = witness->waits; wait < witness->waits + witness->wait_count;
         wait++) {
        uint32_t call = last_open_call(witness, wait->rank);
        if (!is_blocked_alike(comparison, call, &real.waits[wait->rank]))
            return (ReplayVerdict){
                REPLAY_MISSED,
                SAY(comparison, "the job hangs, but rank %u is not blocked in %s", wait->rank,
                    call == TRACE_NONE ? "the same place" : call_text(comparison, call))};
    }
    return (ReplayVerdict){REPLAY_REPRODUCED, "the same ranks are blocked in the same calls"};
}

static bool types_differ(const LogEntry *a, const LogEntry *b)
{
    return a && b && a->length > 0 && b->length > 0 && strcmp(log_data(a), log_data(b)) != 0;
}

static const char *match_evidence(const Comparison *comparison, const TraceEvent *match)
{
    const JournalOperation *receive = comparison->operations[match->cause];
    const JournalOperation *send = receive ? receive->partner : NULL;
    if (!send || send != comparison->operations[match->partner])
        return NULL;
    if (receive->entry->number >= 0 && send->entry->number > receive->entry->number)
        return SAY(comparison, "rank %u gets the same message from rank %u, and has no room for it",
                   match->rank, match->peer);
    if (types_differ(send->type, receive->type))
        return SAY(comparison, "rank %u takes the %s of rank %u for %s, which the library allows",
                   match->rank, log_data(send->type), match->peer, log_data(receive->type));
    if (send->entry->flags & OPERATION_IS_READY &&
        send->call->entry->time < receive->call->entry->time)
        return SAY(comparison, "the ready send of rank %u comes before rank %u posts its receive",
                   match->peer, match->rank);
    return NULL;
}

static const char *round_evidence(const Comparison *comparison, const JournalOperation *join)
{
    const JournalRound *round = join ? join->round : NULL;
    return round && round->dissenter ? journal_dissent(comparison->journal, round) : NULL;
}

/* All ranks of the witness have finished. */
static const char *leftover_evidence(const Comparison *comparison, bool *is_expected)
{
    const Trace *witness = comparison->witness;
    const Journal *journal = comparison->journal;
    g_autofree uint32_t *partners = g_new0(uint32_t, witness->event_count + 1);
    for (const TraceEvent *event = witness->events; event < witness->events + witness->event_count;
         event++)
        if ((event->kind == TRACE_MATCH || event->kind == TRACE_JOIN) &&
            event->partner != TRACE_NONE)
            partners[event->partner]++;
    for (uint32_t i = 0; i < witness->event_count; i++) {
        const TraceEvent *event = &witness->events[i];
        const JournalOperation *real = comparison->operations[i];
        if (event->kind == TRACE_SEND && partners[i] == 0 && !(real && journal_is_void(real))) {
            *is_expected = true;
            if (real && !real->partner && journal->ranks[event->peer].has_shut_down)
                return SAY(comparison, "rank %u never receives the same message from rank %u",
                           event->peer, event->rank);
        } else if (event->kind == TRACE_JOIN && event->partner == i &&
                   partners[i] < event->number) {
            *is_expected = true;
            if (real && real->round->joined < journal_scope_size(real))
                return SAY(comparison, "only %u of %u ranks join the %s", real->round->joined,
                           journal_scope_size(real), call_text(comparison, event->cause));
        }
    }
    return NULL;
}

/* Any member of a collective may be the one whose library notices. */
static bool is_call_of_fault(const Comparison *comparison, const JournalCall *real)
{
    const Trace *witness = comparison->witness;
    const TraceEvent *last = &witness->events[witness->event_count - 1];
    for (uint32_t i = 0; last->kind == TRACE_JOIN && i < witness->event_count; i++) {
        const TraceEvent *join = &witness->events[i];
        if (join->kind == TRACE_JOIN && join->partner == last->partner &&
            join->cause != TRACE_NONE && comparison->calls[join->cause] == real)
            return true;
    }
    uint32_t call = last_open_call(witness, real->rank);
    return real->rank == witness->fault_rank && call != TRACE_NONE &&
           comparison->calls[call] == real;
}

static ReplayVerdict judge_fault(const Comparison *comparison)
{
    const Trace *witness = comparison->witness;
    uint32_t last = witness->event_count - 1;
    const char *evidence = NULL;
    bool is_expected = false;
    if (witness->fault_rank == TRACE_NONE)
        evidence = leftover_evidence(comparison, &is_expected);
    else if (witness->events[last].kind == TRACE_MATCH)
        evidence = match_evidence(comparison, &witness->events[last]);
    else if (witness->events[last].kind == TRACE_JOIN)
        evidence = round_evidence(comparison, comparison->operations[last]);
    Failure failure = journal_failure(comparison->journal);
    if (!evidence && failure.call && is_call_of_fault(comparison, failure.call))
        evidence = SAY(comparison, "rank %u %s in the same call", failure.rank, failure.how);
    if (!evidence && !failure.call && failure.rank != TRACE_NONE &&
        failure.rank == witness->fault_rank && witness->events[last].kind == TRACE_END)
        evidence = SAY(comparison, "rank %u %s", failure.rank, failure.how);
    if (evidence)
        return (ReplayVerdict){REPLAY_REPRODUCED, evidence};
    if (failure.rank != TRACE_NONE)
        return (ReplayVerdict){REPLAY_MISSED, "the job fails, but in another place"};
    return is_expected ? (ReplayVerdict){REPLAY_MISSED, "nothing of the kind is left over"}
                       : (ReplayVerdict){REPLAY_UNSHOWN, "the library does not notice this fault"};
}

ReplayVerdict replay_judge(const Trace *witness, Journal *journal)
{
    if (witness->event_count == 0)
        return (ReplayVerdict){REPLAY_UNSHOWN, "the fault comes before any communication"};
    g_autofree const JournalCall **calls = g_new0(const JournalCall *, witness->event_count);
    g_autofree const JournalOperation **operations =
        g_new0(const JournalOperation *, witness->event_count);
    Comparison comparison = {witness, journal, calls, operations};
    find_counterparts(&comparison);
    ReplayVerdict verdict =
        witness->wait_count > 0 ? judge_waits(&comparison) : judge_fault(&comparison);
    const char *difference = verdict.outcome == REPLAY_REPRODUCED || journal->gap != NEVER
                                 ? NULL
                                 : departure(&comparison);
    if (difference)
        return (ReplayVerdict){REPLAY_MISSED,
                               SAY(&comparison, "the run leaves the witness: %s", difference)};
    return verdict;
}
