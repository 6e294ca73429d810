/* Borrows locations from the runs that the checker has explored.
 *
 * A rank's path depends only on its inputs and on what it receives. So a run is trusted for as long
 * as the rank made the same calls with the same messages, and the checker guessed nothing. */
#include "trace/replay.h"

#include <string.h>

struct Borrower {
    Journal *journal;
    GHashTable *disputed; /* JournalCall * */
};

/* How far one rank of the real run has been followed. */
typedef struct {
    guint next;
    bool has_parted, is_in_call;
    GHashTable *functions; /* that it has called; true for those that poll */
} Follower;

Borrower *borrower_new(Journal *journal)
{
    Borrower *borrower = g_new(Borrower, 1);
    *borrower = (Borrower){journal, g_hash_table_new(NULL, NULL)};
    return borrower;
}

static bool is_posting(const TraceEvent *event)
{
    return event->kind == TRACE_SEND || event->kind == TRACE_RECEIVE || event->kind == TRACE_JOIN;
}

/* Whether the real call posts what the run's call does, which is in the events after it. */
static bool posts_alike(Journal *journal, const Trace *run, uint32_t call, const JournalCall *real,
                        const JournalOperation **operations)
{
    for (uint32_t i = call + 1; i < run->event_count && run->events[i].kind != TRACE_CALL; i++) {
        const TraceEvent *event = &run->events[i];
        if (event->cause != call || !is_posting(event) || event->kind == TRACE_JOIN)
            continue;
        const JournalOperation *posted = real->posted;
        for (; posted; posted = posted->next)
            if (posted->entry->kind == (event->kind == TRACE_SEND ? ENTRY_SEND : ENTRY_RECEIVE) &&
                (event->peer == TRACE_ANY || event->peer == (uint32_t)posted->entry->peer) &&
                g_strcmp0(event->text, journal_text(journal, posted)) == 0)
                break;
        if (!posted)
            return false;
        operations[i] = posted;
    }
    operations[call] = real->posted;
    return true;
}

static void lend(Borrower *borrower, JournalCall *call, const Location *location)
{
    if (call->site->location || !location || !location->file)
        return;
    Arena *arena = borrower->journal->arena;
    if (!call->location)
        call->location = arena_copy(arena, location, sizeof *location);
    else if (call->location->line != location->line ||
             strcmp(call->location->file->path, location->file->path) != 0)
        g_hash_table_add(borrower->disputed, call);
}

/* Polls are passed over on both sides, since their number differs from run to run. */
static bool follow_call(Borrower *borrower, Follower *follower, const Trace *run, uint32_t index,
                        const JournalOperation **operations)
{
    const TraceEvent *event = &run->events[index];
    const GPtrArray *calls = borrower->journal->ranks[event->rank].calls;
    void *polls;
    if (!g_hash_table_lookup_extended(follower->functions, event->text, NULL, &polls))
        return index + 1 == run->event_count || !is_posting(event + 1);
    if (polls)
        return true;
    JournalCall *real = NULL;
    while (follower->next < calls->len && (!real || real->site->entry->flags & SITE_POLLS))
        real = calls->pdata[follower->next++];
    if (!real || real->entry->time > borrower->journal->gap ||
        strcmp(real->site->function, event->text) != 0 ||
        !posts_alike(borrower->journal, run, index, real, operations))
        return false;
    lend(borrower, real, event->location);
    return true;
}

static bool follow(Borrower *borrower, Follower *follower, const Trace *run, uint32_t index,
                   const JournalOperation **operations)
{
    const TraceEvent *event = &run->events[index];
    const JournalOperation *real = event->cause == TRACE_NONE ? NULL : operations[event->cause];
    switch (event->kind) {
    case TRACE_CALL:
        follower->is_in_call = true;
        return event->thread == 0 && follow_call(borrower, follower, run, index, operations);
    case TRACE_RETURN:
        follower->is_in_call = false;
        return true;
    case TRACE_NOTE:
        return follower->is_in_call;
    case TRACE_MATCH:
    case TRACE_PROBE:
        return !real || !real->partner || real->partner->call->rank == event->peer;
    default:
        return true;
    }
}

void borrower_hear(void *listener, const Trace *run)
{
    Borrower *borrower = listener;
    const Journal *journal = borrower->journal;
    if (run->size != journal->size)
        return;
    g_autofree Follower *followers = g_new0(Follower, run->size);
    for (uint32_t rank = 0; rank < run->size; rank++) {
        const GPtrArray *sites = journal->ranks[rank].sites;
        followers[rank].functions = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < sites->len; i++) {
            const JournalSite *site = sites->pdata[i];
            g_hash_table_insert(followers[rank].functions, (char *)site->function,
                                GINT_TO_POINTER(site->entry->flags & SITE_POLLS));
        }
    }
    g_autofree const JournalOperation **operations =
        g_new0(const JournalOperation *, run->event_count + 1);
    for (uint32_t i = 0; i < run->event_count; i++) {
        Follower *follower = &followers[run->events[i].rank];
        follower->has_parted =
            follower->has_parted || !follow(borrower, follower, run, i, operations);
    }
    for (uint32_t rank = 0; rank < run->size; rank++)
        g_hash_table_unref(followers[rank].functions);
}

void borrower_finish(Borrower *borrower)
{
    GHashTableIter disputed;
    g_hash_table_iter_init(&disputed, borrower->disputed);
    for (void *call; g_hash_table_iter_next(&disputed, &call, NULL);)
        ((JournalCall *)call)->location = NULL;
    g_hash_table_unref(borrower->disputed);
    g_free(borrower);
}
