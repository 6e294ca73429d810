/* How much a run communicates, and in what pattern. */
#ifndef SPMD_GRADE_TRAFFIC_H
#define SPMD_GRADE_TRAFFIC_H

#include "grade/exercise.h"

/* Of the submission's own calls. */
typedef struct {
    int64_t messages, rounds;
    uint32_t idle_rank; /* the first that neither sends nor receives data; or TRACE_NONE */
    bool communicates;  /* if only by a barrier */
    json_t *pattern;    /* how often each thing happens, by its wording: "rank 0 sends to rank 1" */
} Traffic;

/* Whether the place is outside the folder of the teacher's files. */
bool is_students(const Location *location, const char *teachers_folder);

/* The caller releases the pattern. */
Traffic traffic_of(const Trace *run, const Exercise *exercise, const char *teachers_folder);

#endif
