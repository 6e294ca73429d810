/* The proof for all P: that no rank waits for ever, and that messages and collectives match.
 *
 * Its result is a set of doubtful counts. Every other count is proved; see docs/all-counts.md. */
#ifndef SPMD_PETRI_ALL_COUNTS_PROOF_H
#define SPMD_PETRI_ALL_COUNTS_PROOF_H

#include "petri/net.h"
#include "support/pulse.h"

enum { MOST_LISTED_COUNTS = 64 };

/* A set of process counts. */
typedef struct {
    uint32_t listed_count;
    uint32_t listed[MOST_LISTED_COUNTS]; /* the least ones, ascending */
    bool is_all_listed;
    const char *every; /* such as "every odd P"; NULL if it has no short description */
    const char *all;   /* such as "all odd P >= 3" */
} Counts;

typedef enum {
    DOUBT_FAULT,   /* these counts fail, for some inputs */
    DOUBT_SUSPECT, /* they may */
    DOUBT_OUTSIDE, /* they get to something that the proof does not cover */
} DoubtKind;

typedef struct {
    DoubtKind kind;
    Location location;
    const char *reason;
    Counts counts;
} Doubt;

typedef struct {
    Location location;
    const char *claim;
} AssumedBound;

typedef struct {
    uint64_t steps, operations; /* of the walk, and of isl */
    uint32_t listed_count;      /* of each set of counts */
    bool wants_verdict;         /* else only the doubts matter */
    Pulse pulse;                /* of the walk */
} ProofRequest;

typedef struct {
    Arena *arena;
    GArray *doubts;       /* in the order of the program */
    Counts doubtful;      /* of all doubts together */
    Counts accepted;      /* those that the program's own tests let through */
    GArray *bounds;       /* AssumedBound */
    Location unread_test; /* one on P alone that could not be read; or none */
    int64_t tag_limit;    /* that it relies on; 0 if the standard guarantees all its tags */
    bool may_reject_more; /* than `accepted` says */
    bool may_reorder, doubles;
} Proof;

Proof *proof_new(Net *net, const ProofRequest *request);
void proof_free(Proof *proof);

#endif
