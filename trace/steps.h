/* A trace as steps: a call with the events that belong to it, or an event that stands alone. A step
 * goes by the position of its first event. */
#ifndef SPMD_TRACE_STEPS_H
#define SPMD_TRACE_STEPS_H

#include "support/arena.h"
#include "trace/trace.h"

typedef struct {
    uint32_t count;
    uint32_t *steps;
    uint64_t *shapes; /* by step in that list: equal for the same thing done at the same place */
} RankSteps;

typedef struct {
    RankSteps *ranks;

    /* By event */
    uint32_t *step_of;
    uint32_t
        *sequel; /* the return of a call, the match of a send or receive, a token's next move */
    uint32_t *joined; /* of a round's first join: how many have joined */
} Steps;

Steps steps_of(const Trace *trace, Arena *arena);

/* Whether it is a call, send, receive or join that has not finished where the trace ends. */
bool event_is_pending(const Trace *trace, const Steps *steps, uint32_t event);

/* By rank: the one whose lane shows it. Of many ranks that take the same steps, a few keep their
 * own lanes and one stands in for the rest. */
const uint32_t *alike_ranks(const Trace *trace, const Steps *steps, Arena *arena);

#endif
