/* Uses the proof for all P: explores the counts that it doubts, since only a run may warn, and
 * words what was proved. */
#include "checks/campaign.h"

enum {
    BUILD_WALK_STEPS = 150000,
    BUILD_OPERATIONS = 150000,
    BUILD_REPLAY_STEPS = 2000000,
    THOROUGH_WALK_STEPS = 10000000,
    THOROUGH_OPERATIONS = 20000000,
    THOROUGH_REPLAY_STEPS = 200000000,
    LONG_SHOT_DIVISOR = 16,
    REPLAY_STEPS_PER_RANK = 20000,
    BUILD_COUNTS_PER_DOUBT = 3,
    THOROUGH_COUNTS_PER_DOUBT = 16,
    LARGEST_DOUBLING_COUNT = 64,
    LARGEST_REPLAYED_COUNT = 1 << 17,
    MOST_STATED_BOUNDS = 8,
};

static const Count *explored(const Campaign *campaign, uint32_t size)
{
    for (guint i = 0; i < campaign->counts->len; i++) {
        const Count *count = campaign->counts->pdata[i];
        if (count->size == size && count->was_run)
            return count;
    }
    return NULL;
}

/* Whether the proof would have had a doubt about such a finding. */
static bool is_covered(Group group)
{
    return group != GROUP_LEAK && group != GROUP_LOCAL_RACE && group != GROUP_BUFFER_TYPE &&
           group != GROUP_BUFFER_OVERLAP && group != GROUP_CONTRACT;
}

static uint32_t least_failing(const Campaign *campaign, uint32_t from)
{
    uint32_t least = UINT32_MAX;
    for (guint i = 0; i < campaign->candidates->len; i++) {
        const Candidate *candidate = &g_array_index(campaign->candidates, Candidate, i);
        if (candidate->is_certain && is_covered(candidate->finding->group) &&
            candidate->finding->process_count >= from)
            least = MIN(least, candidate->finding->process_count);
    }
    return least;
}

/* A count to explore, and whether there is good reason to expect a fault. */
typedef struct {
    uint32_t size;
    bool is_promising;
} Replay;

static int compare_replays(const void *left, const void *right)
{
    const Replay *a = left, *b = right;
    return a->size != b->size ? (a->size > b->size) - (a->size < b->size)
                              : b->is_promising - a->is_promising;
}

static void add_replays(GArray *replays, const Counts *counts, uint32_t most, bool is_promising)
{
    for (uint32_t i = 0; i < MIN(most, counts->listed_count); i++)
        g_array_append_val(replays, ((Replay){counts->listed[i], is_promising && i == 0}));
}

static GArray *counts_to_explore(const Campaign *campaign)
{
    const Proof *proof = campaign->proof;
    bool is_thorough = campaign->request->effort == EFFORT_THOROUGH;
    GArray *replays = g_array_new(false, false, sizeof(Replay));
    for (guint i = 0; i < proof->doubts->len; i++) {
        const Doubt *doubt = &g_array_index(proof->doubts, Doubt, i);
        bool is_outside = doubt->kind == DOUBT_OUTSIDE;
        /* A doubt that a run has already belied is seldom right later. */
        if (is_outside && doubt->counts.listed[0] > MAX_PROCESS_COUNT)
            continue;
        if (is_thorough || (!is_outside && !explored(campaign, doubt->counts.listed[0])))
            add_replays(replays, &doubt->counts, is_outside ? 1 : MOST_LISTED_COUNTS, true);
    }
    if (is_thorough && proof->doubtful.is_all_listed)
        add_replays(replays, &proof->doubtful, MOST_LISTED_COUNTS, false);
    if (is_thorough && !campaign_first_passing(campaign))
        add_replays(replays, &proof->accepted, 1, true);
    if (is_thorough && proof->doubles && proof->doubts->len > 0)
        for (uint32_t size = 2; size <= LARGEST_DOUBLING_COUNT; size++)
            g_array_append_val(replays, ((Replay){size, true}));
    g_array_sort(replays, compare_replays);
    return replays;
}

static bool is_settled(const Count *count)
{
    return count && !count->bound && count->leads->len == 0 && !count->is_pinned;
}

/* A further count that shows nothing must not weaken what the others have verified. */
static void replay(Campaign *campaign, uint32_t size, uint64_t steps)
{
    guint known_counts = campaign->counts->len, known_candidates = campaign->candidates->len;
    bool is_needed = !campaign_first_passing(campaign);
    campaign_explore_count(campaign, size, steps);
    if (!is_needed && campaign->candidates->len == known_candidates &&
        !is_settled(explored(campaign, size)))
        g_ptr_array_set_size(campaign->counts, (gint)known_counts);
}

static void replay_doubts(Campaign *campaign)
{
    const CheckRequest *check = campaign->request;
    bool is_thorough = check->effort == EFFORT_THOROUGH;
    g_autoptr(GArray) replays = counts_to_explore(campaign);
    uint64_t allowance = check->steps  ? check->steps
                         : is_thorough ? THOROUGH_REPLAY_STEPS
                                       : BUILD_REPLAY_STEPS;
    uint64_t start = campaign->machine->steps;
    for (guint i = 0; i < replays->len; i++) {
        Replay next = g_array_index(replays, Replay, i);
        uint64_t used = campaign->machine->steps - start;
        uint64_t limit = next.is_promising ? allowance : allowance / LONG_SHOT_DIVISOR;
        if (next.size >= least_failing(campaign, 0) ||
            next.size > (is_thorough ? LARGEST_REPLAYED_COUNT : MAX_PROCESS_COUNT))
            break;
        bool is_repeat = i > 0 && g_array_index(replays, Replay, i - 1).size == next.size;
        if (used < limit && !is_repeat && !explored(campaign, next.size))
            replay(campaign, next.size,
                   (limit - used) / 2 + (uint64_t)next.size * REPLAY_STEPS_PER_RANK);
    }
}

static bool is_listed(const Counts *counts, uint32_t size)
{
    for (uint32_t i = 0; i < counts->listed_count; i++)
        if (counts->listed[i] == size)
            return true;
    return false;
}

/* One doubt may lead to a fault beyond counts that another has left open. */
static void look_below_fault(Campaign *campaign)
{
    const Counts *doubtful = &campaign->proof->doubtful;
    uint64_t given = campaign->request->steps;
    uint64_t end = campaign->machine->steps + (given ? given : THOROUGH_REPLAY_STEPS / 4);
    if (least_failing(campaign, 0) == UINT32_MAX || doubtful->listed_count == 0)
        return;
    uint32_t last = doubtful->listed[doubtful->listed_count - 1];
    for (uint32_t size = doubtful->listed[0];
         size < least_failing(campaign, 0) && campaign->machine->steps < end; size++)
        if ((size > last ? !doubtful->is_all_listed : is_listed(doubtful, size)) &&
            !explored(campaign, size))
            replay(campaign, size,
                   (end - campaign->machine->steps) / LONG_SHOT_DIVISOR +
                       (uint64_t)size * REPLAY_STEPS_PER_RANK);
}

static void hear_proving(void *listener, uint64_t steps)
{
    const Campaign *campaign = listener;
    tell_progress(campaign->request, (CheckProgress){.activity = ACTIVITY_PROVING, .steps = steps});
}

void campaign_prove(Campaign *campaign)
{
    const CheckRequest *check = campaign->request;
    if (check->process_counts || check->effort == EFFORT_FILE ||
        !registry_has_rows(campaign->net->registry))
        return;
    bool is_thorough = check->effort == EFFORT_THOROUGH;
    ProofRequest request = {is_thorough ? THOROUGH_WALK_STEPS : BUILD_WALK_STEPS,
                            is_thorough ? THOROUGH_OPERATIONS : BUILD_OPERATIONS,
                            is_thorough ? THOROUGH_COUNTS_PER_DOUBT : BUILD_COUNTS_PER_DOUBT,
                            check->wants_verdict,
                            {.hear = hear_proving, .listener = campaign}};
    campaign->proof = proof_new(campaign->net, &request);
    replay_doubts(campaign);
    if (is_thorough)
        look_below_fault(campaign);
}

/* Whether the runs bear out that just the doubtful counts fail. */
static bool agrees_with_runs(const Campaign *campaign)
{
    const Counts *doubtful = &campaign->proof->doubtful;
    for (guint i = 0; i < campaign->counts->len; i++) {
        const Count *count = campaign->counts->pdata[i];
        if (count->passes && count->size <= doubtful->listed[doubtful->listed_count - 1] &&
            is_listed(doubtful, count->size) !=
                (least_failing(campaign, count->size) == count->size))
            return false;
    }
    return true;
}

void campaign_note_failing_counts(const Campaign *campaign, Finding *finding)
{
    const Proof *proof = campaign->proof;
    if (!proof || proof->doubtful.listed_count == 0 || !is_covered(finding->group) ||
        finding->process_count != proof->doubtful.listed[0] || !agrees_with_runs(campaign))
        return;
    bool is_exact = true;
    for (guint i = 0; i < proof->doubts->len; i++)
        is_exact &= g_array_index(proof->doubts, Doubt, i).kind == DOUBT_FAULT;
    g_autoptr(GString) text = g_string_new(proof->doubtful.every);
    for (uint32_t i = 0; !proof->doubtful.every && i < MIN(proof->doubtful.listed_count, 8); i++)
        g_string_append_printf(text, "%s%u", i ? "," : "P = ", proof->doubtful.listed[i]);
    if (!proof->doubtful.every)
        g_string_append(text, " and some larger counts");
    if (strcmp(text->str, "every P >= 2") != 0)
        finding_note(campaign->arena, finding, finding->location,
                     is_exact ? "the program fails for %s"
                              : "the program may fail for %s, and for no other count",
                     text->str);
}

/* The first doubt that the runs have not put to rest; or NULL. */
static const Doubt *open_doubt(const Campaign *campaign, uint32_t *size)
{
    const Proof *proof = campaign->proof;
    bool is_open = !proof->doubtful.is_all_listed;
    *size = proof->doubtful.listed[0];
    for (uint32_t i = proof->doubtful.listed_count; i-- > 0;) {
        if (!is_settled(explored(campaign, proof->doubtful.listed[i]))) {
            is_open = true;
            *size = proof->doubtful.listed[i];
        }
    }
    if (!is_open)
        return NULL;
    for (guint i = 0; i < proof->doubts->len; i++) {
        const Doubt *doubt = &g_array_index(proof->doubts, Doubt, i);
        if (!doubt->counts.is_all_listed || is_listed(&doubt->counts, *size)) {
            *size = doubt->counts.listed[0];
            return doubt;
        }
    }
    return &g_array_index(proof->doubts, Doubt, 0);
}

static void state_premises(const Campaign *campaign, Verdict *verdict, Arena *arena)
{
    const Proof *proof = campaign->proof;
    g_autoptr(GString) counts = g_string_new(NULL);
    for (guint i = 0; i < verdict->process_counts->len; i++)
        g_string_append_printf(counts, "%s%u", i ? "," : "",
                               g_array_index(verdict->process_counts, uint32_t, i));
    if (verdict->reason)
        g_string_append_printf(counts, " (%s)", verdict->reason);
#define ASSUME(...) g_ptr_array_add(verdict->assumptions, arena_printf(arena, __VA_ARGS__))
    ASSUME("the proof covers deadlock freedom and matching; the other checks were made for P = %s",
           counts->str);
    ASSUME("loops and recursions end, accesses stay within their objects, and no integer overflows "
           "in a product or a "
           "shift of variables, or because P, an unknown value or a loop's count exceeds 1048576");
    if (proof->tag_limit)
        ASSUME("the library's tag limit is %" G_GINT64_FORMAT
               " and tags stay within it; the standard guarantees only 32767",
               proof->tag_limit);
    else
        ASSUME("the library's tag limit is at least the standard's 32767");
    if (proof->may_reorder)
        ASSUME("a grid keeps the order of the ranks");
    if (proof->unread_test.file)
        ASSUME("P passes the program's own test at %s",
               machine_place(campaign->machine, proof->unread_test));
    for (guint i = 0; i < MIN(proof->bounds->len, MOST_STATED_BOUNDS); i++) {
        const AssumedBound *bound = &g_array_index(proof->bounds, AssumedBound, i);
        ASSUME("%s at %s", bound->claim, machine_place(campaign->machine, bound->location));
    }
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint i = MOST_STATED_BOUNDS; i < proof->bounds->len; i++)
        g_string_append_printf(
            others, "%s%s", others->len ? ", " : "",
            machine_place(campaign->machine,
                          g_array_index(proof->bounds, AssumedBound, i).location));
    if (others->len > 0)
        ASSUME("so do the bounds at %s", others->str);
#undef ASSUME
}

/* A test that the proof could not read may turn away counts that it takes to be accepted. */
static const char *accepted_counts(const Campaign *campaign)
{
    const Proof *proof = campaign->proof;
    bool is_known = proof->accepted.all && !(proof->unread_test.file && proof->may_reject_more);
    for (uint32_t i = 0; proof->may_reject_more && i < proof->accepted.listed_count; i++) {
        const Count *count = explored(campaign, proof->accepted.listed[i]);
        is_known &= !count || count->passes || count->leads->len > 0;
    }
    return is_known ? proof->accepted.all : "all P that the program accepts";
}

void campaign_state_proof(const Campaign *campaign, CheckResult *result)
{
    const Proof *proof = campaign->proof;
    Verdict *verdict = &result->verdict;
    Arena *arena = result->findings->arena;
    if (!proof || verdict->coverage == COVERAGE_UNCHECKED)
        return;
    for (guint i = 0; i < result->findings->items->len; i++)
        if (((const Finding *)result->findings->items->pdata[i])->group != GROUP_POSSIBLE)
            return;
    uint32_t size;
    const Doubt *doubt = open_doubt(campaign, &size);
    if (doubt) {
        bool is_later = size > g_array_index(verdict->process_counts, uint32_t, 0);
        verdict->obstacle = arena_printf(
            arena, "%s: %s%s", machine_place(campaign->machine, doubt->location), doubt->reason,
            is_later ? arena_printf(arena, ", first with P = %u", size) : "");
    } else if (campaign->candidates->len == 0 && proof->accepted.listed_count > 0) {
        state_premises(campaign, verdict, arena);
        verdict->coverage = COVERAGE_VERIFIED;
        verdict->reason = NULL;
        verdict->proved_counts = arena_string(arena, accepted_counts(campaign));
    }
}
