/* A witness and a real run, side by side. A call of one is the call of the other that has the same
 * rank and function, and as many earlier calls of that function. */
#ifndef SPMD_TRACE_REPLAY_H
#define SPMD_TRACE_REPLAY_H

#include "trace/journal.h"

/* The log that tells a rank which choices to take. Without a witness it has no entry.
 * `hurries_send` asks that the last message be sent before its receive is posted. */
GByteArray *replay_plan(const Trace *witness, uint32_t rank, bool hurries_send);

typedef enum {
    REPLAY_REPRODUCED,
    REPLAY_MISSED,  /* the run left the witness, or the library did not fail */
    REPLAY_UNSHOWN, /* the run followed the witness, but a run cannot show such a fault */
} ReplayOutcome;

typedef struct {
    ReplayOutcome outcome;
    const char *reason; /* the evidence, or what differed. The journal owns it */
} ReplayVerdict;

ReplayVerdict replay_judge(const Trace *witness, Journal *journal);

/* Gives the calls that have no location those of explored runs, as far as each rank did the same
 * as in such a run, and all such runs agree. */
typedef struct Borrower Borrower;
Borrower *borrower_new(Journal *journal);
void borrower_hear(void *listener, const Trace *run);
void borrower_finish(Borrower *borrower);

#endif
