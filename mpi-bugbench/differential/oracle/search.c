/* Builds the whole graph of states, and reads the faults off it. */
#include "mpi-bugbench/differential/oracle/oracle.h"

#include <string.h>

typedef struct {
    uint32_t from, to;
    StepKind kind;
} Edge;

static guint hash_words(const void *bytes, size_t size)
{
    uint64_t hash = 0;
    for (size_t offset = 0; offset + sizeof hash <= size; offset += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)bytes + offset, sizeof word);
        hash = (hash << 7 | hash >> 57) + word * 0x9e3779b97f4a7c15;
    }
    return hash ^ hash >> 32;
}

static guint rank_hash(const void *rank)
{
    return hash_words(rank, sizeof(Rank));
}

static gboolean ranks_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Rank)) == 0;
}

static guint stored_hash(const void *state)
{
    return hash_words(state, sizeof(StoredState));
}

static gboolean stored_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(StoredState)) == 0;
}

static const Rank *shared_copy(Search *search, const Rank *rank)
{
    Rank *copy = g_hash_table_lookup(search->known_ranks, rank);
    if (!copy)
        g_hash_table_add(search->known_ranks, copy = g_memdup2(rank, sizeof *rank));
    return copy;
}

static State state_at(const Search *search, uint32_t number)
{
    State state;
    for (int i = 0; i < MAX_RANKS; i++)
        state.ranks[i] = *search->states[number].ranks[i];
    return state;
}

static uint32_t number_of(Search *search, const State *state)
{
    StoredState stored;
    for (int i = 0; i < MAX_RANKS; i++) {
        const Rank *before = search->state_count ? search->states[search->current].ranks[i] : NULL;
        stored.ranks[i] = before && ranks_equal(before, &state->ranks[i])
                              ? before
                              : shared_copy(search, &state->ranks[i]);
    }
    const StoredState *known = g_hash_table_lookup(search->known, &stored);
    if (known)
        return known - search->states;
    if (search->state_count == search->state_limit) {
        search->refusal = "too many states";
        return 0;
    }
    search->states[search->state_count] = stored;
    g_hash_table_add(search->known, &search->states[search->state_count]);
    return search->state_count++;
}

static bool is_final(const Search *search, uint32_t number)
{
    for (int i = 0; i < search->program->size; i++)
        if (rank_instruction(search, search->states[number].ranks[i])->action != END)
            return false;
    return true;
}

void search_add_step(Search *search, const State *next, StepKind kind)
{
    Edge edge = {search->current, next ? number_of(search, next) : search->current, kind};
    g_array_append_val(search->edges, edge);
}

/* For each state, whether steps of the kinds in `ways` lead to an end, or to a step of a kind in
 * `goals`. Both have a bit for each StepKind. */
static bool *states_that_reach(const Search *search, unsigned ways, unsigned goals)
{
    bool *reaches = g_new(bool, search->state_count);
    for (uint32_t i = 0; i < search->state_count; i++)
        reaches[i] = is_final(search, i);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (guint i = search->edges->len; i-- > 0;) {
            Edge edge = g_array_index(search->edges, Edge, i);
            if (!reaches[edge.from] &&
                (goals >> edge.kind & 1 || (ways >> edge.kind & 1 && reaches[edge.to])))
                reaches[edge.from] = has_grown = true;
        }
    }
    return reaches;
}

/* Notes the faults of a state in which no rank can get on, unless the library does it a favour. */
static void judge_standstill(Search *search, uint32_t number, bool is_helpless)
{
    State whole = state_at(search, number);
    const State *state = &whole;
    bool is_end = is_final(search, number), is_clean = is_end;
    for (int index = 0; index < search->program->size; index++) {
        const Rank *rank = &state->ranks[index];
        const Instruction *at = rank_instruction(search, rank);
        if (is_helpless && at->action != END)
            search->faults[HANG][at->line] = true;
        is_clean &= rank->pending_count == 0;
        for (int i = 0; i < rank->pending_count; i++) {
            const Operation *operation = &rank->pending[i];
            bool is_send = operation->action == SEND;
            if (is_end && is_send)
                search->faults[UNMATCHED][operation->line] = true;
            if (operation_is_abandoned(search, state, index, operation))
                search->faults[MISMATCH][operation->line] = true;
            if (operation_may_be_favoured(state, index, operation))
                search->faults[is_send ? NEEDS_BUFFER : NEEDS_EARLY_LEAVE][operation->line] = true;
        }
    }
    search->can_succeed |= is_clean;
}

static void judge(Search *search)
{
    unsigned idle = 1 << STEP_IDLE, fatal = 1 << STEP_FATAL, sure = 1 << STEP_PROGRESS | fatal;
    g_autofree bool *gets_on = states_that_reach(search, idle, sure);
    g_autofree bool *may_get_on = states_that_reach(search, idle, sure | 1 << STEP_FAVOUR);
    g_autofree bool *may_end = states_that_reach(search, ~0U, fatal);
    bool hangs = false, is_endless = false;
    for (uint32_t i = 0; i < search->state_count; i++) {
        if (!gets_on[i] || is_final(search, i))
            judge_standstill(search, i, !may_get_on[i]);
        hangs |= !may_get_on[i];
        is_endless |= !may_end[i];
    }
    if (is_endless && !hangs)
        search->refusal = "an endless loop";
}

void search_run(Search *search)
{
    g_autoptr(GHashTable) known = search->known = g_hash_table_new(stored_hash, stored_equal);
    g_autoptr(GHashTable) known_ranks = search->known_ranks =
        g_hash_table_new_full(rank_hash, ranks_equal, g_free, NULL);
    g_autoptr(GArray) edges = search->edges = g_array_new(false, false, sizeof(Edge));
    for (int input = 0; input < search->program->inputs; input++) {
        State initial = state_initial(search, input);
        number_of(search, &initial);
    }
    for (; search->current < search->state_count && !search->refusal; search->current++) {
        State state = state_at(search, search->current);
        state_expand(search, &state);
    }
    if (!search->refusal)
        judge(search);
}
