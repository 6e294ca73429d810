/* spmd_prover MODELS OBJECT...: prints the small counts at which the proof for all P has no doubt.
 * In `spmd check` the explorer would find the fault first, and hide a proof that overlooks it. */
#include "petri/all_counts/proof.h"

#include <stdio.h>

enum { WALK_STEPS = 1000000, OPERATIONS = 2000000, MAX_RANKS = 4 };

static bool load(Program *program, char **paths, GError **error)
{
    for (char **path = paths + 1; *path; path++)
        if (!program_add_file(program, *path, error))
            return false;
    return program_add_models(program, *paths, error);
}

static bool may_hold(const Counts *counts, uint32_t size)
{
    for (uint32_t i = 0; i < counts->listed_count; i++)
        if (counts->listed[i] >= size)
            return counts->listed[i] == size;
    return !counts->is_all_listed;
}

static void write_proved(Program *program)
{
    Registry *registry = registry_new(program);
    Analyses *analyses = analyses_new(program, registry);
    Net *net = net_new(program, registry, analyses);
    Proof *proof = proof_new(net, &(ProofRequest){.steps = WALK_STEPS,
                                                  .operations = OPERATIONS,
                                                  .listed_count = MAX_RANKS,
                                                  .wants_verdict = true});
    for (uint32_t size = 2; size <= MAX_RANKS; size++)
        if (!may_hold(&proof->doubtful, size))
            printf("%u\n", size);
    proof_free(proof);
    net_free(net);
    analyses_free(analyses);
    registry_free(registry);
}

int main(int argc, char **argv)
{
    Program *program = program_new();
    g_autoptr(GError) error = NULL;
    bool is_loaded = argc > 2 && load(program, argv + 1, &error);
    if (is_loaded) {
        program_link(program);
        write_proved(program);
    } else {
        fprintf(stderr, "%s\n", error ? error->message : "usage: spmd_prover MODELS OBJECT...");
    }
    program_free(program);
    return is_loaded ? 0 : 2;
}
