/* What went wrong in a real run, other than waiting. */
#include "trace/journal.h"

#include <signal.h>

const JournalOperation *journal_truncated(const Journal *journal, uint32_t rank)
{
    const GPtrArray *operations = journal->ranks[rank].operations;
    for (guint i = 0; i < operations->len; i++) {
        const JournalOperation *receive = operations->pdata[i];
        if (receive->entry->kind == ENTRY_RECEIVE && receive->partner && !receive->is_guess &&
            receive->entry->number >= 0 && receive->partner->entry->number > receive->entry->number)
            return receive;
    }
    return NULL;
}

const JournalOperation *journal_unreceived(const Journal *journal, uint32_t rank)
{
    const GPtrArray *operations = journal->ranks[rank].operations;
    bool is_whole = journal->gap == NEVER && !journal->damage && !journal->is_cut;
    for (guint i = 0; is_whole && i < operations->len; i++) {
        const JournalOperation *send = operations->pdata[i];
        if (journal_is_message(send) && !send->partner &&
            journal->ranks[send->entry->peer].has_shut_down)
            return send;
    }
    return NULL;
}

/* By a signal with which mpiexec ends the other ranks when one has failed. */
static bool is_put_down(const LogEntry *exit)
{
    return exit && (exit->tag == SIGKILL || exit->tag == SIGTERM || exit->tag == SIGINT);
}

static Failure failure_of(const Journal *journal, uint32_t index)
{
    const JournalRank *rank = &journal->ranks[index];
    const LogEntry *exit = rank->exit;
    const JournalCall *call = rank->open->len > 0 ? rank->open->pdata[rank->open->len - 1] : NULL;
    Failure failure = {index, call, .time = exit ? exit->time : NEVER};
    bool is_crash = exit && exit->tag != 0 && !is_put_down(exit);
    if (call && call->site->entry->flags & SITE_ABORTS) {
        failure.how = "aborts the job";
        failure.time = call->entry->time;
    } else if (call && !is_crash && rank->last_error > call->entry->time) {
        /* The library prints its error, and has mpiexec kill every rank, this one too. */
        failure.how = "gets an error from the library";
        failure.time = rank->last_error;
    } else if (exit && exit->tag != 0) {
        failure.how = arena_printf(journal->arena, "is killed by signal %d (%s)", exit->tag,
                                   g_strsignal(exit->tag));
        failure.may_be_victim = !is_crash;
    } else if (exit && exit->number != 0) {
        failure.how = arena_printf(journal->arena, "exits with status %d", (int)exit->number);
    } else if (exit && rank->has_started_up && !rank->has_shut_down && !journal->is_cut &&
               !journal->damage) {
        failure.how = "exits without shutting the library down";
    }
    return failure;
}

Failure journal_failure(const Journal *journal)
{
    Failure first = {TRACE_NONE, .time = NEVER, .may_be_victim = true};
    for (uint32_t i = 0; journal_ending(journal) == ENDING_BY_ITSELF && i < journal->size; i++) {
        Failure failure = failure_of(journal, i);
        /* A rank's last words are timed when they are read, which may be after others have died. */
        bool is_likelier = failure.may_be_victim == first.may_be_victim ? failure.time < first.time
                                                                        : first.may_be_victim;
        if (failure.how && is_likelier)
            first = failure;
    }
    return first;
}

const char *journal_dissent(Journal *journal, const JournalRound *round)
{
    const JournalCall *first = round->first->call, *other = round->dissenter->call;
    bool is_same_kind = round->first->entry->variant == round->dissenter->entry->variant;
    return arena_printf(journal->arena, "the %s of rank %u meets the %s of rank %u%s",
                        first->site->function, first->rank, other->site->function, other->rank,
                        is_same_kind ? ", which has another root" : "");
}
