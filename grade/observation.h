/* One program's check, and what its runs did. */
#ifndef SPMD_GRADE_OBSERVATION_H
#define SPMD_GRADE_OBSERVATION_H

#include "grade/course.h"
#include "report/sources.h"

/* The runs with one process count that ended well. */
typedef struct {
    uint32_t size;
    int64_t messages, rounds; /* the most of any */
    uint32_t idle_rank;       /* in a whole run; or TRACE_NONE */
    bool may_have_idle_rank;  /* in a partial run */
    bool is_partial;          /* a run is */
    json_t *patterns;         /* the different ones, if the exercise has a reference */
    json_t *timeline;         /* the worst, as an entry of report/page.h; or NULL */
} Runs;

typedef struct {
    const Course *course;
    Program *program;
    Sources *sources;
    CheckResult *result;
    GArray *uses;      /* Use */
    GArray *runs;      /* Runs, by ascending size */
    GHashTable *calls; /* a set: the library's functions that the submission calls in a run */
    bool communicates; /* in a run */

    /* The least run that the teacher's code ends after the submission has communicated. */
    uint32_t rejected_size; /* or 0 */
    json_t *rejection;      /* its timeline; or NULL */
    bool is_test_in_doubt;  /* such an ending rests on a value that could not be followed */
    bool evades_test;       /* the submission ends a rank before the teacher's main does */
} Observation;

/* The models and the teacher's units, not yet linked; NULL on failure. */
Program *prepare_program(const Course *course, GError **error);

/* Checks the program of those skeletons and the teacher's; NULL on failure. Timelines quote
 * `sources`; with NULL there are none. */
Observation *observe(Course *course, const GPtrArray *records, Sources *sources, GError **error);
void observation_free(Observation *observation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Observation, observation_free)

/* NULL if no run with that count ended well. */
Runs *runs_at(const Observation *observation, uint32_t size);

/* Whether the options let the finding count. */
bool finding_counts(const Course *course, const Finding *finding);

/* How many of the findings count, and are certain. */
unsigned certain_finding_count(const Observation *observation);

#endif
