/* Runs the walk and the prover, and turns their suspicions into doubts that need no isl. */
#include "petri/all_counts/prover.h"

enum { MOST_DOUBTS = 8, DESCRIBING_OPERATIONS = 2000000 };

static const Counts every_count = {
    .listed_count = 1, .listed = {2}, .every = "every P >= 2", .all = "all P >= 2"};

static void doubt_everything(Proof *proof, Location location, const char *reason)
{
    g_array_append_val(proof->doubts, ((Doubt){DOUBT_OUTSIDE, location, reason, every_count}));
    proof->doubtful = every_count;
}

/* Returns the suspicions, or NULL if the budget ended. */
static GArray *attempt(Prover *prover, bool is_hasty)
{
    prover->is_hasty = is_hasty;
    prover->is_on_grid = false;
    prover->levels[0] = (Level){0};
    prover->accepted = NULL;
    prover->applied_rejections = 0;
    prover->sample_steps = prover->request->steps;
    prover->suspicions = g_array_new(false, false, sizeof(Suspicion));
    g_ptr_array_set_size(prover->rejections, 0);
    g_array_set_size(prover->collectors, 0);
    g_array_set_size(prover->payloads, 0);
    g_hash_table_remove_all(prover->shapes);
    prover_run(prover);
    if (prover_is_spent(prover))
        g_clear_pointer(&prover->suspicions, g_array_unref);
    return g_steal_pointer(&prover->suspicions);
}

static Set counts_of(Sets *isl, const GArray *suspicions)
{
    Set counts = counts_parse(isl, "false");
    for (guint i = 0; i < suspicions->len; i++)
        counts = set_or(isl, counts, g_array_index(suspicions, Suspicion, i).counts);
    return counts;
}

static bool has_obstacle(const GArray *suspicions)
{
    for (guint i = 0; i < suspicions->len; i++)
        if (g_array_index(suspicions, Suspicion, i).kind == DOUBT_OUTSIDE)
            return true;
    return false;
}

/* Each attempt covers all that fails, so only the counts that both suspect are in doubt. */
static void state_doubts(Prover *prover, const GArray *hasty, const GArray *patient)
{
    Sets *isl = prover->sets;
    Proof *proof = prover->proof;
    Set doubtful = counts_of(isl, hasty);
    bool prefers_hasty = !patient;
    if (patient) {
        Set others = counts_of(isl, patient);
        prefers_hasty = has_obstacle(patient) && !has_obstacle(hasty) &&
                        !set_is_empty(isl, set_minus(isl, others, doubtful));
        doubtful = set_and(isl, doubtful, others);
    }
    const GArray *suspicions = prefers_hasty ? hasty : patient;
    uint32_t listed_count = prover->request->listed_count;
    Set covered = counts_parse(isl, "false"), outside = covered;
    for (guint i = 0; i < suspicions->len; i++) {
        const Suspicion *suspicion = &g_array_index(suspicions, Suspicion, i);
        Set counts = set_and(isl, suspicion->counts, doubtful);
        /* A call that was left out leaves its partners unmatched, which says nothing. */
        if (suspicion->is_structural || suspicion->kind == DOUBT_OUTSIDE)
            counts = set_minus(isl, counts, outside);
        if (set_is_empty(isl, set_minus(isl, counts, covered)))
            continue;
        Doubt doubt = {suspicion->kind, suspicion->site->location,
                       arena_string(proof->arena, suspicion->reason),
                       counts_describe(isl, proof->arena, counts, listed_count, false)};
        if (doubt.kind == DOUBT_FAULT && prefers_hasty && prover->was_hasty)
            doubt.kind = DOUBT_SUSPECT;
        if (proof->doubts->len < MOST_DOUBTS)
            g_array_append_val(proof->doubts, doubt);
        if (doubt.kind == DOUBT_OUTSIDE)
            outside = set_or(isl, outside, counts);
        if (doubt.kind == DOUBT_FAULT || proof->doubts->len == MOST_DOUBTS)
            covered = set_or(isl, covered, counts);
    }
    proof->doubtful = counts_describe(
        isl, proof->arena, doubtful,
        counts_most(isl, doubtful) == INT64_MAX ? listed_count : MOST_LISTED_COUNTS, true);
}

static bool accepts_only_powers(Prover *prover)
{
    Sets *isl = prover->sets;
    if (!prover->outline->other_bits)
        return false;
    Set others = set_where(isl, prover_parameter(prover, prover->outline->other_bits),
                           ORDER_GREATER, affine_constant(isl, 0));
    return set_is_empty(isl, set_counts(isl, set_and(isl, others, prover_context(prover))));
}

static void state_accepted(Prover *prover)
{
    Proof *proof = prover->proof;
    bool tests_size = false;
    for (guint i = 0; i < prover->rejections->len; i++)
        tests_size |=
            ((const Site *)prover->rejections->pdata[i])->guard->uses & (USES_SIZE | USES_RANK);
    if (!prover->request->wants_verdict || (!tests_size && !prover->exchanging) ||
        !prover_sets(prover))
        return;
    Sets *isl = prover->sets;
    Set accepted = set_counts(isl, prover_context(prover));
    if (prover->exchanging && !set_is_empty(isl, prover->exchanging))
        accepted = set_and(isl, accepted, prover->exchanging);
    proof->accepted =
        counts_describe(isl, proof->arena, accepted, prover->request->listed_count, true);
    proof->may_reject_more = prover->exchanging || proof->unread_test.file;
    if (proof->accepted.all && accepts_only_powers(prover)) {
        proof->accepted.all =
            arena_printf(proof->arena, "%s that are powers of two", proof->accepted.all);
        proof->may_reject_more = false;
    }
}

static void prove(Prover *prover)
{
    Proof *proof = prover->proof;
    g_autoptr(GArray) hasty = attempt(prover, true);
    g_autoptr(GArray) patient = NULL;
    Location reached = prover->reached ? prover->reached->location : (Location){0};
    if (hasty) {
        /* Translating a rejection may add to these; nothing rests on that any more. */
        g_autoptr(GArray) ignored = prover->suspicions =
            g_array_new(false, false, sizeof(Suspicion));
        state_accepted(prover);
    }
    if (!hasty || prover_is_spent(prover)) {
        doubt_everything(proof, reached,
                         prover->lacks_library ? "isl cannot be loaded"
                                               : "the proof's budget ended");
        return;
    }
    if (hasty->len == 0)
        return;
    if (prover->was_hasty && !prover->is_hopeless)
        patient = attempt(prover, false);
    if (prover->request->wants_verdict && !prover->is_hopeless) {
        sets_allow(prover->sets, prover->request->operations);
        samples_narrow(prover, hasty);
        if (patient)
            samples_narrow(prover, patient);
    }
    sets_allow(prover->sets, DESCRIBING_OPERATIONS);
    state_doubts(prover, hasty, patient);
    if (sets_are_spent(prover->sets))
        doubt_everything(proof, reached, "the proof's budget ended");
}

Proof *proof_new(Net *net, const ProofRequest *request)
{
    Arena *arena = arena_new(), *scratch = arena_new();
    Proof *proof = ARENA_NEW(arena, Proof, 1);
    *proof = (Proof){.arena = arena,
                     .doubts = g_array_new(false, false, sizeof(Doubt)),
                     .bounds = g_array_new(false, false, sizeof(AssumedBound)),
                     .doubtful = {.is_all_listed = true},
                     .accepted = every_count};
    Exprs pool;
    Outline outline;
    exprs_init(&pool, scratch, request->steps);
    pool.pulse = request->pulse;
    outline_build(&outline, net, &pool);
    proof->may_reorder = outline.may_reorder;
    proof->tag_limit = outline.has_large_tags ? registry_vocabulary(net->registry)->tag_limit : 0;
    Prover prover = {.outline = &outline,
                     .request = request,
                     .proof = proof,
                     .pool = &pool,
                     .axes = outline.grid ? outline.grid->axis_count : 1U + outline.has_periods,
                     .parameters = g_ptr_array_new(),
                     .shapes = g_hash_table_new(NULL, NULL),
                     .rejections = g_ptr_array_new(),
                     .deferred_rejections = g_ptr_array_new(),
                     .ends = g_ptr_array_new(),
                     .pending = g_ptr_array_new(),
                     .matches = g_array_new(false, false, sizeof(Link)),
                     .blockers = g_array_new(false, false, sizeof(Blocker)),
                     .payloads = g_array_new(false, false, sizeof(Payload)),
                     .collectors = g_array_new(false, false, sizeof(Collector))};
    g_ptr_array_add(prover.parameters, (void *)pool.size);
    if (exprs_are_spent(&pool))
        doubt_everything(proof, outline.stopped_at, "the proof's budget ended");
    else
        prove(&prover);

    GPtrArray *lists[] = {prover.parameters, prover.rejections, prover.deferred_rejections,
                          prover.ends, prover.pending};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_array_unref(prover.matches);
    g_array_unref(prover.blockers);
    g_array_unref(prover.collectors);
    g_array_unref(prover.payloads);
    g_hash_table_unref(prover.shapes);
    sets_free(prover.sets);
    outline_clear(&outline);
    exprs_clear(&pool);
    arena_free(scratch);
    return proof;
}

void proof_free(Proof *proof)
{
    if (!proof)
        return;
    g_array_unref(proof->doubts);
    g_array_unref(proof->bounds);
    arena_free(proof->arena);
}
