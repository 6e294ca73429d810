/* A campaign: all the runs of one check, over process counts and scenarios, within one budget. */
#ifndef SPMD_CHECKS_CAMPAIGN_H
#define SPMD_CHECKS_CAMPAIGN_H

#include "checks/checker.h"
#include "machine/solver.h"
#include "petri/all_counts/proof.h"
#include "petri/explorer.h"

/* What is known about one process count. */
typedef struct {
    uint32_t size;
    bool was_run;
    bool passes;    /* a run got through set-up */
    bool has_fault; /* a run showed a certain finding */
    bool is_pinned; /* a run, even one that set-up turned away, relied on the value of an input */
    const char *bound;
    const Location *exit_location; /* of the first run */
    Scenario passing;
    uint64_t failing_steps; /* the most that a run took to be turned away */
    uint64_t first_steps;   /* that the first run to pass took */
    GPtrArray *leads;       /* other scenarios to try */
    GHashTable *sides_taken, *scenarios_run;
} Count;

typedef struct {
    Finding *finding;
    uint32_t run;
    bool is_certain;
} Candidate;

typedef struct {
    Arena *arena;
    Arena *result_arena; /* for what outlasts the campaign */
    const CheckRequest *request;
    Net *net;
    Machine *machine;
    Solver solver;
    uint64_t budget;
    uint32_t runs;
    uint32_t size; /* of the latest run */
    GPtrArray *counts;
    GArray *candidates;
    Proof *proof; /* NULL if none was tried */
} Campaign;

static inline uint64_t campaign_steps_left(const Campaign *campaign)
{
    return campaign->budget - MIN(campaign->budget, campaign->machine->steps);
}

static inline void tell_progress(const CheckRequest *request, CheckProgress progress)
{
    if (request->hear_progress)
        request->hear_progress(request->watcher, progress);
}

/* scenarios.c */
Count *campaign_count(Campaign *campaign, uint32_t size);
void count_clear(void *data);
void count_run(Campaign *campaign, Count *count, Scenario scenario, uint64_t steps);

/* Runs the most promising untried scenario; false if there is none. */
bool count_follow_lead(Campaign *campaign, Count *count, uint64_t steps);

/* schedule.c */
void campaign_run(Campaign *campaign);
const Count *campaign_first_passing(const Campaign *campaign);

/* One more count, with steps of its own. */
void campaign_explore_count(Campaign *campaign, uint32_t size, uint64_t steps);

/* all_counts.c */
void campaign_prove(Campaign *campaign);
void campaign_note_failing_counts(const Campaign *campaign, Finding *finding);
void campaign_state_proof(const Campaign *campaign, CheckResult *result);

/* causes.c: lists one finding for each cause. */
void campaign_list_findings(const Campaign *campaign, Findings *findings);
void findings_add_unless_explained(Findings *findings, const Finding *finding);

#endif
