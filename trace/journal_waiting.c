/* Who waits for whom where the logs end, and whether anything could still release them. */
#include "trace/journal.h"

#define SECOND UINT64_C(1000000000)

/* What has a partner is given the time that a slow link would need. */
enum { SECONDS_IF_STUCK = 1, SECONDS_IF_POLLING = 3, SECONDS_IF_MATCHED = 10 };
enum { NANOSECONDS_PER_BYTE = 100 };

/* From the weakest reason to wait to the strongest. */
typedef enum {
    FINISHES,     /* at once */
    IS_MATCHED,   /* it should finish in a time that its size tells */
    IS_UNTOLD,    /* nothing tells how long it may take */
    MAY_BE_STUCK, /* it has no partner, but the library need not wait for one */
    IS_STUCK,
} Outlook;

typedef struct {
    Outlook outlook;
    uint32_t peer;
    uint64_t bytes; /* that may be on their way */
    const JournalOperation *operation;
} Prospect;

static uint32_t peer_of(const JournalOperation *operation)
{
    return operation->entry->peer < 0 ? TRACE_NONE : (uint32_t)operation->entry->peer;
}

static uint64_t bytes_of(const JournalOperation *operation)
{
    return CLAMP(operation->entry->number, 0, INT64_C(1) << 40);
}

static bool is_awaited_by(const JournalOperation *operation, const GPtrArray *calls)
{
    for (guint i = 0; i < calls->len; i++) {
        const JournalCall *call = calls->pdata[i];
        for (uint32_t j = 0; j < call->awaited_count; j++)
            if (call->awaited[j] == operation)
                return true;
    }
    return false;
}

/* A rank that is still in a call for its lock may not have it yet. */
static Prospect lock_prospect(const Journal *journal, const JournalOperation *lock)
{
    for (uint32_t index = 0; index < journal->size; index++) {
        const JournalRank *rank = &journal->ranks[index];
        for (guint i = 0; index != lock->call->rank && i < rank->operations->len; i++) {
            const JournalOperation *held = rank->operations->pdata[i];
            const LogEntry *ours = lock->entry, *theirs = held->entry;
            if (theirs->kind == ENTRY_LOCK && !held->completion && !held->is_lost &&
                held->scope->number == lock->scope->number &&
                (ours->flags | theirs->flags) & OPERATION_IS_EXCLUSIVE &&
                (ours->peer == theirs->peer || ours->peer == LOG_ANY || theirs->peer == LOG_ANY) &&
                !is_awaited_by(held, rank->open))
                return (Prospect){IS_STUCK, index, 0, lock};
        }
    }
    return (Prospect){IS_UNTOLD, TRACE_NONE, 0, lock};
}

/* A member that has joined, but whose call also waits for a message from outside. */
static bool is_held_up(const JournalRank *member, const JournalRound *round)
{
    for (guint i = 0; i < member->open->len; i++) {
        const JournalOperation *join = ((JournalCall *)member->open->pdata[i])->posted;
        for (const JournalOperation *other = join; other && join->round == round;
             other = other->next)
            if (other->entry->kind == ENTRY_RECEIVE && !other->partner && !other->follows_gap)
                return true;
    }
    return false;
}

static Prospect join_prospect(const Journal *journal, const JournalOperation *join)
{
    const int32_t *members = (const int32_t *)log_data(join->scope);
    const JournalRound *round = join->round;
    for (uint32_t i = 0; i < journal_scope_size(join); i++) {
        const JournalRank *member = &journal->ranks[members[i]];
        void *joined = g_hash_table_lookup(member->rounds, (void *)join->scope->number);
        if (GPOINTER_TO_INT(joined) <= join->entry->tag || is_held_up(member, round))
            return (Prospect){MAY_BE_STUCK, members[i], bytes_of(join), join};
    }
    if (round->dissenter) {
        bool is_as_first = join->entry->variant == round->first->entry->variant &&
                           join->entry->peer == round->first->entry->peer;
        return (Prospect){MAY_BE_STUCK, (is_as_first ? round->dissenter : round->first)->call->rank,
                          bytes_of(join), join};
    }
    return (Prospect){join->entry->flags & OPERATION_IS_OPEN_ENDED ? IS_UNTOLD : IS_MATCHED,
                      TRACE_NONE, bytes_of(join) * journal_scope_size(join), join};
}

static Prospect prospect_of(const Journal *journal, const JournalOperation *operation)
{
    if (!operation || operation->entry->kind == ENTRY_ACCESS)
        return (Prospect){IS_UNTOLD, TRACE_NONE, 0, operation};
    const LogEntry *entry = operation->entry;
    if (entry->kind == ENTRY_JOIN)
        return join_prospect(journal, operation);
    if (entry->kind == ENTRY_LOCK)
        return lock_prospect(journal, operation);
    Prospect prospect = {IS_STUCK, peer_of(operation), 0, operation};
    if (entry->kind == ENTRY_SEND && entry->flags & OPERATION_IS_BUFFERED) {
        prospect.outlook = FINISHES;
    } else if (operation->partner) {
        const JournalOperation *send = entry->kind == ENTRY_SEND ? operation : operation->partner;
        prospect.outlook = send->entry->number < 0 ? IS_UNTOLD : IS_MATCHED;
        prospect.bytes = bytes_of(send);
    } else if (entry->kind == ENTRY_SEND && !(entry->flags & OPERATION_IS_SYNCHRONOUS)) {
        prospect.outlook = MAY_BE_STUCK;
    }
    /* It may have a partner that the logs do not show. */
    if (journal->gap != NEVER)
        prospect.bytes = bytes_of(operation);
    return prospect;
}

typedef struct {
    Prospect reason; /* the strongest */
    uint64_t bytes;
    uint32_t counts[IS_STUCK + 1];
} Tally;

static void count_in(Tally *tally, Prospect prospect)
{
    if (!tally->reason.operation || prospect.outlook > tally->reason.outlook)
        tally->reason = prospect;
    tally->bytes += prospect.bytes;
    tally->counts[prospect.outlook]++;
}

static void count_buffered(const JournalRank *rank, Tally *tally)
{
    for (guint i = 0; i < rank->operations->len; i++) {
        const JournalOperation *send = rank->operations->pdata[i];
        if (journal_is_message(send) && send->entry->flags & OPERATION_IS_BUFFERED &&
            !(send->partner && send->partner->completion))
            count_in(tally, (Prospect){send->partner ? IS_MATCHED : MAY_BE_STUCK, peer_of(send),
                                       bytes_of(send), send});
    }
}

/* Starting up and shutting down may wait for every process. */
static Prospect process_prospect(const Journal *journal, bool is_starting)
{
    bool has_leftovers = false;
    for (uint32_t i = 0; i < journal->size; i++) {
        const JournalRank *rank = &journal->ranks[i];
        if (is_starting ? !rank->has_started_up && rank->exit : !rank->has_shut_down)
            return (Prospect){IS_STUCK, i, 0, NULL};
    }
    for (uint32_t i = 0; i < journal->size && !is_starting; i++)
        has_leftovers |= journal_unreceived(journal, i) != NULL;
    return (Prospect){has_leftovers ? IS_MATCHED : IS_UNTOLD, TRACE_NONE, 0, NULL};
}

static Tally tally_of(const Journal *journal, const JournalCall *call)
{
    Tally tally = {.reason.peer = TRACE_NONE};
    uint8_t flags = call->site->entry->flags;
    for (const JournalOperation *own = call->posted; own; own = own->next)
        if (own->entry->flags & OPERATION_IS_AWAITED)
            count_in(&tally, prospect_of(journal, own));
    for (uint32_t i = 0; i < call->awaited_count; i++)
        count_in(&tally, prospect_of(journal, call->awaited[i]));
    if (flags & SITE_DRAINS)
        count_buffered(&journal->ranks[call->rank], &tally);
    if (flags & (SITE_STARTS_UP | SITE_SHUTS_DOWN))
        count_in(&tally, process_prospect(journal, flags & SITE_STARTS_UP));
    return tally;
}

static uint64_t patience_for(const Journal *journal, const JournalCall *call, const Tally *tally)
{
    const uint32_t *counts = tally->counts;
    bool takes_any = call->site->entry->flags & SITE_TAKES_ANY, is_exact = journal->gap == NEVER;
    bool polls = call->site->entry->flags & SITE_POLLS;
    uint64_t least = (polls ? SECONDS_IF_POLLING : SECONDS_IF_STUCK) * SECOND;
    if (counts[IS_STUCK] > 0 && !takes_any && is_exact)
        return least;
    if (tally->reason.outlook == FINISHES)
        return polls ? least : NEVER;
    if (counts[IS_UNTOLD] > 0 && (takes_any || counts[IS_STUCK] == 0))
        return NEVER;
    bool is_unmatched = takes_any ? counts[IS_MATCHED] == 0 : counts[MAY_BE_STUCK] > 0;
    return (is_unmatched && is_exact ? least : SECONDS_IF_MATCHED * SECOND) +
           tally->bytes * NANOSECONDS_PER_BYTE;
}

/* Following the waits leads into a cycle, or to a rank that waits for no blocked one. */
static void mark_causes(JournalWait *waits, uint32_t size)
{
    g_autofree uint32_t *walker = g_new0(uint32_t, size);
    for (uint32_t start = 0; start < size; start++) {
        uint32_t at = start;
        while (waits[at].call && walker[at] == 0) {
            walker[at] = start + 1;
            if (waits[at].peer != TRACE_NONE && waits[waits[at].peer].call)
                at = waits[at].peer;
        }
        while (walker[at] == start + 1 && !waits[at].is_cause) {
            waits[at].is_cause = true;
            if (waits[at].peer != TRACE_NONE && waits[waits[at].peer].call)
                at = waits[at].peer;
        }
    }
}

Standstill journal_standstill(const Journal *journal)
{
    Standstill standstill = {ARENA_NEW(journal->arena, JournalWait, journal->size), 0, 0};
    if (journal->damage || journal->is_cut)
        return (Standstill){standstill.waits, 0, NEVER};
    bool is_any_in_call = false;
    for (uint32_t index = 0; index < journal->size; index++) {
        const JournalRank *rank = &journal->ranks[index];
        bool is_polling = rank->open->len == 0 && rank->header.idle_polls > 0;
        const GPtrArray *calls = is_polling ? rank->polls : rank->open;
        if (rank->exit && rank->exit->tag == 0)
            continue;
        if (calls->len == 0)
            standstill.patience = NEVER;
        Outlook strongest = FINISHES;
        for (guint i = 0; i < calls->len; i++) {
            const JournalCall *call = calls->pdata[i];
            Tally tally = tally_of(journal, call);
            is_any_in_call = true;
            standstill.patience = MAX(standstill.patience, patience_for(journal, call, &tally));
            /* The others' view of a rank that shuts down is that it has finished. */
            if (call->site->entry->flags & SITE_SHUTS_DOWN ||
                (standstill.waits[index].call && tally.reason.outlook < strongest))
                continue;
            strongest = tally.reason.outlook;
            standstill.waits[index] =
                (JournalWait){call, tally.reason.operation, tally.reason.peer, false};
        }
        standstill.count += standstill.waits[index].call != NULL;
    }
    mark_causes(standstill.waits, journal->size);
    if (!is_any_in_call)
        standstill.patience = NEVER;
    return standstill;
}
