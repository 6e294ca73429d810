/* Pairs each receive with its send, and gathers joins into rounds.
 *
 * Messages with one sender, receiver, scope and tag do not overtake each other, and receives take
 * them in the order in which they were posted. A status has told what each wildcard stood for. */
#include "trace/journal.h"

static void *channel_of(const JournalOperation *operation, uint32_t sender, uint32_t receiver,
                        int32_t tag)
{
    uint64_t hash = log_mix(operation->scope->number, (uint64_t)sender << 32 | receiver);
    uint64_t is_partitioned = (operation->entry->flags & OPERATION_IS_PARTITIONED) != 0;
    return (void *)log_mix(hash, is_partitioned << 32 | (uint32_t)tag);
}

static bool can_be_paired(const JournalOperation *operation)
{
    return !operation->follows_gap && !journal_is_void(operation);
}

static void join_round(Journal *journal, GHashTable *rounds, JournalOperation *join)
{
    void *key = (void *)log_mix(join->scope->number, join->entry->tag);
    JournalRound *round = g_hash_table_lookup(rounds, key);
    if (!round) {
        round = ARENA_NEW(journal->arena, JournalRound, 1);
        round->first = join;
        g_hash_table_insert(rounds, key, round);
    }
    join->round = round;
    round->joined++;
    const LogEntry *first = round->first->entry;
    if (!round->dissenter &&
        (first->variant != join->entry->variant || first->peer != join->entry->peer))
        round->dissenter = join;
}

static void pair(JournalOperation *receive, JournalOperation *send)
{
    receive->partner = send;
    if (receive->entry->kind == ENTRY_RECEIVE)
        send->partner = receive;
}

static bool fits(const JournalOperation *receive, const JournalOperation *send)
{
    const LogEntry *wanted = receive->entry;
    return !send->partner && send->scope->number == receive->scope->number &&
           !((send->entry->flags ^ wanted->flags) & OPERATION_IS_PARTITIONED) &&
           (wanted->peer == LOG_ANY || (uint32_t)wanted->peer == send->call->rank) &&
           (wanted->tag == LOG_ANY ? send->entry->tag >= 0 : wanted->tag == send->entry->tag);
}

/* A synchronous send that has finished was surely taken. Otherwise the oldest is likeliest. */
static bool is_likelier(const JournalOperation *send, const JournalOperation *other)
{
    bool was_taken = send->completion && send->entry->flags & OPERATION_IS_SYNCHRONOUS;
    bool other_was_taken = other->completion && other->entry->flags & OPERATION_IS_SYNCHRONOUS;
    return was_taken != other_was_taken ? was_taken
                                        : send->call->entry->time < other->call->entry->time;
}

static void pair_wildcard(JournalOperation *receive, const GPtrArray *inbox)
{
    JournalOperation *best = NULL;
    for (guint i = 0; i < inbox->len; i++) {
        JournalOperation *send = inbox->pdata[i];
        if (!fits(receive, send))
            continue;
        receive->is_guess |= best && best->call->rank != send->call->rank;
        if (!best || (best->call->rank != send->call->rank && is_likelier(send, best)))
            best = send;
    }
    if (best)
        pair(receive, best);
}

static void pair_receives(const JournalRank *rank, uint32_t index, GHashTable *channels,
                          GPtrArray *inbox)
{
    g_autoptr(GPtrArray) wildcards = g_ptr_array_new();
    for (guint i = 0; i < rank->operations->len; i++) {
        JournalOperation *receive = rank->operations->pdata[i];
        EntryKind kind = receive->entry->kind;
        if ((kind != ENTRY_RECEIVE && kind != ENTRY_PROBE) || !can_be_paired(receive))
            continue;
        const LogEntry *known = receive->completion ? receive->completion : receive->entry;
        if (known->peer == LOG_ANY || known->tag == LOG_ANY) {
            g_ptr_array_add(wildcards, receive);
            continue;
        }
        GQueue *sends =
            g_hash_table_lookup(channels, channel_of(receive, known->peer, index, known->tag));
        if (sends && sends->length > 0)
            pair(receive, kind == ENTRY_PROBE ? g_queue_peek_head(sends) : g_queue_pop_head(sends));
    }
    guint left = 0;
    for (guint i = 0; wildcards->len > 0 && i < inbox->len; i++)
        if (!((JournalOperation *)inbox->pdata[i])->partner)
            inbox->pdata[left++] = inbox->pdata[i];
    g_ptr_array_set_size(inbox, left);
    for (guint i = 0; i < wildcards->len; i++)
        pair_wildcard(wildcards->pdata[i], inbox);
}

void journal_match(Journal *journal)
{
    g_autoptr(GHashTable) rounds = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) channels =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
    g_autoptr(GPtrArray) inboxes =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (uint32_t index = 0; index < journal->size; index++)
        g_ptr_array_add(inboxes, g_ptr_array_new());
    for (uint32_t index = 0; index < journal->size; index++) {
        const GPtrArray *operations = journal->ranks[index].operations;
        for (guint i = 0; i < operations->len; i++) {
            JournalOperation *operation = operations->pdata[i];
            const LogEntry *entry = operation->entry;
            if (entry->kind == ENTRY_JOIN)
                join_round(journal, rounds, operation);
            if (entry->kind != ENTRY_SEND || !can_be_paired(operation))
                continue;
            void *key = channel_of(operation, index, entry->peer, entry->tag);
            GQueue *sends = g_hash_table_lookup(channels, key);
            if (!sends)
                g_hash_table_insert(channels, key, sends = g_queue_new());
            g_queue_push_tail(sends, operation);
            g_ptr_array_add(inboxes->pdata[entry->peer], operation);
        }
    }
    for (uint32_t index = 0; index < journal->size; index++)
        pair_receives(&journal->ranks[index], index, channels, inboxes->pdata[index]);
}
