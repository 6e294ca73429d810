/* A trace made short enough to read: alike ranks share a lane, and of repeated rounds the first and
 * the last stay. What is unfinished at the end stays too, and so do the partners of what stays. */
#ifndef SPMD_TRACE_FOLD_H
#define SPMD_TRACE_FOLD_H

#include "support/arena.h"
#include "trace/trace.h"

/* Past this many events, the middle of a folded trace is left out as well. */
enum { MOST_SHOWN_EVENTS = 6000 };

/* In `trace`, a note whose `number` is positive stands for that many steps. A rank without a lane
 * keeps only its ends of the messages that are shown, with no cause. */
typedef struct {
    Trace trace;
    const uint32_t *stand_ins; /* by rank: the one whose lane shows it */
    bool is_folded;
} FoldedTrace;

/* Borrows texts and locations. */
FoldedTrace trace_fold(const Trace *trace, Arena *arena);

#endif
