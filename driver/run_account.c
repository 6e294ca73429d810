/* Puts a run into words: how it ended, who waited for whom, and how much it communicated. */
#include "driver/run_account.h"

#include "report/sources.h"

#include <inttypes.h>

enum { MAX_LISTED_WAITS = 8 };

#define SAY(journal, ...) arena_printf((journal)->arena, __VA_ARGS__)

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static const char *place_of(Journal *journal, const JournalCall *call)
{
    const Location *at = call ? journal_location(call) : NULL;
    return at ? SAY(journal, "%s:%u: ", source_display_name(at->file), at->line) : "";
}

static const char *awaited_text(Journal *journal, const JournalWait *wait)
{
    const JournalOperation *operation = wait->operation;
    const char *peer = wait->peer == TRACE_NONE ? "any rank" : SAY(journal, "rank %u", wait->peer);
    if (!operation || (wait->peer == TRACE_NONE && !log_has_tag(operation->entry)))
        return wait->peer == TRACE_NONE ? "" : SAY(journal, " for %s", peer);
    const LogEntry *entry = operation->entry;
    if (entry->kind == ENTRY_LOCK)
        return SAY(journal, " for %s to release its lock", peer);
    if (entry->kind == ENTRY_JOIN)
        return SAY(journal, " for %s to make the same call", peer);
    if (log_is_handshake(entry))
        return SAY(journal, " for %s to %s", peer,
                   entry->tag == TAG_OF_POST       ? "open its window"
                   : entry->tag == TAG_OF_COMPLETE ? "complete its accesses"
                                                   : "answer as the other leader");
    return SAY(journal,
               entry->kind == ENTRY_SEND ? " for %s to receive its message (%s)"
                                         : " for a message from %s (%s)",
               peer, journal_text(journal, operation));
}

static void add_wait(Journal *journal, const JournalWait *wait, Words *details)
{
    const JournalCall *call = wait->call;
    bool has_finished =
        wait->peer != TRACE_NONE &&
        (journal->ranks[wait->peer].has_shut_down ||
         journal->ranks[wait->peer].open->len + journal->ranks[wait->peer].polls->len == 0) &&
        journal_ending(journal) == ENDING_HANG;
    words_add_printf(details, "%srank %u %s in %s%s%s", place_of(journal, call), call->rank,
                     call->returned == NEVER ? "waits" : "polls", call->site->function,
                     awaited_text(journal, wait),
                     has_finished ? SAY(journal, ", but rank %u has finished", wait->peer) : "");
    const JournalCall *poster = wait->operation ? wait->operation->call : call;
    if (poster != call && journal_location(poster))
        words_add_printf(details, "%srank %u posted that %s here", place_of(journal, poster),
                         call->rank, poster->site->function);
}

/* The causes come first. */
static void add_waits(Journal *journal, const Standstill *standstill, Words *details)
{
    uint32_t listed = 0;
    for (int are_causes = true; are_causes >= false; are_causes--)
        for (const JournalWait *wait = standstill->waits; wait < standstill->waits + journal->size;
             wait++)
            if (wait->call && wait->is_cause == are_causes && listed++ < MAX_LISTED_WAITS)
                add_wait(journal, wait, details);
    if (listed > MAX_LISTED_WAITS)
        words_add_printf(details, "and %u more; the page shows them all",
                         listed - MAX_LISTED_WAITS);
}

static const char *hang_text(Journal *journal, const Standstill *standstill)
{
    const JournalWait *waits = standstill->waits;
    uint32_t first = 0;
    while (first < journal->size && !waits[first].is_cause)
        first++;
    if (first == journal->size)
        return "the job hangs";
    uint32_t peer = waits[first].peer;
    if (peer == TRACE_NONE || peer == first || !waits[peer].is_cause)
        return SAY(journal, "the job hangs: rank %u waits for ever in %s", first,
                   waits[first].call->site->function);
    g_autoptr(GString) ranks = g_string_new(NULL);
    uint32_t count = 1;
    g_string_printf(ranks, "%u", first);
    for (uint32_t at = peer; at != first; at = waits[at].peer, count++)
        g_string_append_printf(ranks, "%s%u", waits[at].peer == first ? " and " : ", ", at);
    return count > MAX_LISTED_WAITS
               ? SAY(journal, "the job hangs: %u ranks wait for each other in a cycle", count)
               : SAY(journal, "the job hangs: ranks %s wait for each other", ranks->str);
}

static void add_message_faults(Journal *journal, Words *details)
{
    const JournalOperation *truncated = NULL, *unreceived = NULL;
    for (uint32_t rank = 0; rank < journal->size; rank++) {
        truncated = truncated ? truncated : journal_truncated(journal, rank);
        unreceived = unreceived ? unreceived : journal_unreceived(journal, rank);
    }
    if (truncated)
        words_add_printf(
            details, "%srank %u has room for %" PRId64 " bytes, but rank %u sends %" PRId64,
            place_of(journal, truncated->call), truncated->call->rank, truncated->entry->number,
            truncated->partner->call->rank, truncated->partner->entry->number);
    if (unreceived && journal_ending(journal) == ENDING_BY_ITSELF)
        words_add_printf(details, "%srank %u sends a message (%s) that rank %d never receives",
                         place_of(journal, unreceived->call), unreceived->call->rank,
                         journal_text(journal, unreceived), unreceived->entry->peer);
}

static void add_mismatch(Journal *journal, Words *details)
{
    for (const JournalRank *rank = journal->ranks; rank < journal->ranks + journal->size; rank++) {
        for (guint i = 0; i < rank->operations->len; i++) {
            const JournalRound *round = ((JournalOperation *)rank->operations->pdata[i])->round;
            if (round && round->dissenter) {
                words_add_printf(details, "%s%s", place_of(journal, round->first->call),
                                 journal_dissent(journal, round));
                return;
            }
        }
    }
}

static void add_traffic(const Journal *journal, Words *details)
{
    uint64_t messages = 0, bytes = 0, rounds = 0, accesses = 0;
    for (const JournalRank *rank = journal->ranks; rank < journal->ranks + journal->size; rank++) {
        for (guint i = 0; i < rank->operations->len; i++) {
            const JournalOperation *operation = rank->operations->pdata[i];
            messages += journal_is_message(operation);
            bytes += journal_is_message(operation) ? MAX(operation->entry->number, 0) : 0;
            rounds += operation->round && operation->round->first == operation;
            accesses += operation->entry->kind == ENTRY_ACCESS;
        }
    }
    g_autofree char *size = g_format_size(bytes);
    g_autoptr(GString) text = g_string_new(journal->gap == NEVER ? "" : "more than ");
    g_string_append_printf(text, "%" PRIu64 " message%s (%s), %" PRIu64 " collective%s", messages,
                           plural(messages), size, rounds, plural(rounds));
    if (accesses > 0)
        g_string_append_printf(text, ", %" PRIu64 " one-sided access%s", accesses,
                               accesses == 1 ? "" : "es");
    g_string_replace(text, "\u00A0", " ", 0);
    words_add(details, text->str);
}

/* Between starting up and shutting down, as far as the calls are all there; or -1. */
static double share_in_calls(const Journal *journal, const JournalRank *rank)
{
    uint64_t start = NEVER, end = 0, inside = 0;
    for (guint i = 0; i < rank->calls->len; i++) {
        const JournalCall *call = rank->calls->pdata[i];
        if (call->returned > journal->gap || call->returned == NEVER || call->thread != 0 ||
            call->entry->flags & CALL_IS_RESTATED)
            continue;
        bool is_first = call->site->entry->flags & SITE_STARTS_UP;
        bool is_last = call->site->entry->flags & SITE_SHUTS_DOWN;
        start = MIN(start, is_first ? call->returned : call->entry->time);
        end = is_last ? call->entry->time : call->returned;
        inside += is_first || is_last ? 0 : call->returned - call->entry->time;
    }
    return end > start ? 100.0 * inside / (end - start) : -1;
}

static void add_time_in_calls(const Journal *journal, Words *details)
{
    uint32_t least = 0, most = 0;
    g_autofree double *shares = g_new(double, journal->size);
    for (uint32_t i = 0; i < journal->size; i++) {
        shares[i] = share_in_calls(journal, &journal->ranks[i]);
        least = shares[i] < shares[least] ? i : least;
        most = shares[i] > shares[most] ? i : most;
    }
    if (shares[least] >= 0 && least != most)
        words_add_printf(details, "time spent in MPI: from %.0f%% (rank %u) to %.0f%% (rank %u)",
                         shares[least], least, shares[most], most);
}

static void add_shortcomings(const Journal *journal, Words *details)
{
    if (journal->damage)
        words_add_printf(details, "%s is cut short or damaged; this is what is whole",
                         journal->damage);
    if (journal->is_cut)
        words_add(details, "a rank's trace ran out of room, and its end is missing; free some "
                           "space, or raise --trace-limit");
    else if (journal->gap != NEVER || journal->lacks_output)
        words_add(details, "the trace reached its limit, so part of the run is missing from it; "
                           "--trace-limit=MB raises that");
}

static const char *ending_text(Journal *journal, Account *account)
{
    Standstill standstill = journal_standstill(journal);
    Failure failure = journal_failure(journal);
    const LogEntry *ending = journal->ending;
    double seconds = ending ? (double)(ending->time - journal->start) / 1e9 : 0;
    if (journal_ending(journal) != ENDING_BY_ITSELF)
        add_waits(journal, &standstill, account->details);
    switch (journal_ending(journal)) {
    case ENDING_BY_ITSELF:
        break;
    case ENDING_HANG:
        return hang_text(journal, &standstill);
    case ENDING_INTERRUPTED:
        return SAY(journal, "the job is interrupted after %.2f s", seconds);
    case ENDING_OUT_OF_TIME:
        return SAY(journal, "the job is still running after %.0f s, the limit of --timeout",
                   seconds);
    default:
        return "the trace ends before the job does";
    }
    if (failure.call && journal_location(failure.call))
        words_add_printf(account->details, "%srank %u is in this call",
                         place_of(journal, failure.call), failure.rank);
    const GPtrArray *calls = failure.rank == TRACE_NONE ? NULL : journal->ranks[failure.rank].calls;
    const JournalCall *latest = calls && calls->len > 0 ? calls->pdata[calls->len - 1] : NULL;
    if (!failure.call && latest)
        words_add_printf(account->details, "%sits last call was %s", place_of(journal, latest),
                         latest->site->function);
    if (failure.rank != TRACE_NONE)
        return SAY(journal, "the job fails: rank %u %s%s%s", failure.rank, failure.how,
                   failure.call ? " in " : "", failure.call ? failure.call->site->function : "");
    if (ending->number != 0)
        return SAY(journal, "the job fails: mpiexec exits with status %d", (int)ending->number);
    account->has_fault = false;
    return SAY(journal, "the job runs to its end: %u process%s, %.2f s", journal->size,
               journal->size == 1 ? "" : "es", seconds);
}

Account account_of(Journal *journal)
{
    Ending ending = journal_ending(journal);
    Account account = {.details = words_new(),
                       .has_fault = ending != ENDING_INTERRUPTED && ending != ENDING_UNKNOWN};
    account.headline = ending_text(journal, &account);
    add_message_faults(journal, account.details);
    add_mismatch(journal, account.details);
    add_traffic(journal, account.details);
    if (!account.has_fault)
        add_time_in_calls(journal, account.details);
    add_shortcomings(journal, account.details);
    return account;
}
