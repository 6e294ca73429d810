/* The checker's entry: a linked program in, findings and a verdict out. */
#ifndef SPMD_CHECKS_CHECKER_H
#define SPMD_CHECKS_CHECKER_H

#include "finding/finding.h"
#include "finding/verdict.h"
#include "skeleton/program.h"

enum { MAX_PROCESS_COUNT = 4096 };

typedef enum {
    EFFORT_FILE,     /* one unit, while compiling: only what is certain from it alone */
    EFFORT_BUILD,    /* the whole program, while linking */
    EFFORT_THOROUGH, /* spmd check */
} Effort;

typedef enum { ACTIVITY_ANALYSING, ACTIVITY_EXPLORING, ACTIVITY_PROVING } Activity;

typedef struct {
    Activity activity;
    uint32_t process_count; /* while exploring */
    uint64_t steps;
    uint64_t budget; /* while exploring. The counts that the proof doubts may go beyond it */
} CheckProgress;

typedef struct {
    Effort effort;
    const GArray *process_counts; /* uint32_t, ascending; NULL to let the checker choose */
    char *const *arguments;       /* argv[1..], NULL-terminated; NULL if they are unknown */
    uint64_t steps;               /* 0 for the effort's default */
    bool wants_possible;          /* whether GROUP_POSSIBLE is worth spending steps on */
    bool wants_verdict;           /* likewise for what only the verdict shows */
    bool wants_witnesses;         /* recording them changes no result */
    bool skips_proof; /* for a first answer; the counts that it would doubt are not explored */

    /* If it is not NULL, `watcher` hears of each activity, and very often of its steps. */
    void (*hear_progress)(void *watcher, CheckProgress progress);
    void *watcher;

    /* If it is not NULL, it hears each explored path on which all ranks end well. The trace lasts
     * only for the call. */
    void (*hear_run)(void *listener, const Trace *run);
    void *listener;

    /* Likewise for each path on which a rank ends the job, at that place. */
    void (*hear_failure)(void *listener, const Trace *run, const Location *at);

    /* If it is not NULL, it gets the Location of each branch on an unknown value that has a side
     * which ends the job. That side is assumed not to be taken. They belong to the program. */
    GPtrArray *assumed_guards;

    struct Partners *partners; /* if it is not NULL, the check fills it; see partners.h */
} CheckRequest;

typedef struct {
    Findings *findings; /* sorted; its arena owns the verdict's texts too */
    Verdict verdict;
    bool needed_proof; /* whether the counts that it doubted have shown anything */
} CheckResult;

/* A program without main gets the checks that need no caller, and is COVERAGE_UNCHECKED.
 * The result borrows source files from `program`. */
CheckResult *check_program(Program *program, const CheckRequest *request);
void check_result_free(CheckResult *result);

#endif
