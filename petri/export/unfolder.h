/* What the files of the unfolding share.
 *
 * A control place is one local state of one rank: a marking of the explorer in which only that rank
 * runs, and in which it learns of the others only when a call of its own returns. So the effect of
 * a step depends on nothing but the places that it reads, and the step is a transition as it
 * stands. Steps are found by playing the net while it grows. */
#ifndef SPMD_PETRI_EXPORT_UNFOLDER_H
#define SPMD_PETRI_EXPORT_UNFOLDER_H

#include "petri/export/unfold.h"
#include "petri/internal.h"

typedef struct Posting Posting;
typedef struct LocalState LocalState;

/* The joins that make one round. Two groups meet when they make an intercommunicator. */
typedef struct {
    uint64_t key;
    uint32_t count, split;
    Posting **joins;
} Meeting;

/* A place of a posting: it is pending, or has finished with one outcome. */
typedef struct {
    uint64_t key;
    Posting *posting;
    const Posting *message; /* that a receive has taken */
    const Meeting *meeting; /* that a join was part of */
    NetNode *node;
} Stage;

typedef enum { POSTED_SEND, POSTED_RECEIVE, POSTED_JOIN } PostingKind;

/* An operation, with all that its partners can tell of it. No two that a rank has open are the same
 * posting, so its places hold at most one token together. */
struct Posting {
    PostingKind kind;
    Call *call;
    Object *payload;   /* of a send; or NULL */
    Rank *poster;      /* of a join */
    Posting **earlier; /* that were open when it was posted, and that it may have to let go first */
    uint32_t earlier_count;
    Stage pending;
    Stage *token;     /* in the marking being played; or NULL */
    NetNode *settled; /* the complement of `pending`, if a transition needs one */
};

/* A posting of which its rank has not seen the end. */
typedef struct {
    Posting *posting;
    uint32_t awaited; /* its request's position among those that the rank waits for; or NO_INDEX */
    uint32_t claim;   /* not 0: it is another's message, which a matched probe has taken */
} Open;

/* LINK_LACKS: the place must be empty. */
typedef enum { LINK_TAKES, LINK_GIVES, LINK_READS, LINK_LACKS } LinkKind;

typedef struct {
    LinkKind kind;
    Stage *stage;
} Link;

typedef enum {
    STEP_GO_ON, /* from the start, or once all that the call waits for has finished */
    STEP_COMPLETE,
    STEP_PROBE,
    STEP_MISS,
    STEP_CANCEL,
    /* Of the library, with no control token */
    STEP_MATCH,
    STEP_FINISH_ROUND,
    STEP_NEVER, /* a round whose members disagree */
} StepKind;

typedef struct {
    StepKind kind;
    LocalState *from, *to;
    Link *links;
    uint32_t link_count;
    bool is_listed;
} Step;

struct LocalState {
    uint32_t rank;
    uint32_t depth; /* the steps that first led to it */
    uint32_t made;  /* how many of its joins have made communicators */
    Hash hash;
    Marking *marking;
    Open *open;
    uint32_t open_count;

    /* The states of a cycle of failing polls share the place of their leader, so that a rank that
     * polls in vain for ever is blocked. */
    LocalState *leader;       /* itself if it is in no such cycle; NULL until that is known */
    LocalState *next_in_spin; /* up to NULL */
    Step *miss;               /* or NULL */
    NetNode *node;
};

typedef struct {
    Arena *arena;
    const UnfoldRequest *request;
    Explorer *explorer;
    Machine *machine;
    Marking *idle; /* all ranks have ended: the others, as one rank's marking holds them */
    bool has_cancellations, has_matched_probes;
    GHashTable *states, *postings, *stages, *steps; /* by key */
    GPtrArray *listed;                              /* the steps that some marking enables */
    LocalState **starts, **at;                      /* by rank */
    guint weighed_states; /* how many there were when memory was last measured */
    UnfoldFacts *facts;
    const char *refusal; /* the first; or NULL */
} Unfolder;

static inline const Rank *state_rank(const LocalState *state)
{
    return state->marking->ranks[state->rank];
}

static inline uint32_t send_destination(const Call *send)
{
    return send->communicator->members->ranks[send->destination];
}

static inline bool posting_is_pending(const Posting *posting)
{
    return posting->token == &posting->pending;
}

static inline bool posting_is_finished(const Posting *posting)
{
    return posting->token && !posting_is_pending(posting);
}

static inline void links_add(GArray *links, LinkKind kind, Stage *stage)
{
    g_array_append_val(links, ((Link){kind, stage}));
}

/* unfold.c. `where` may be NULL. */
void unfolder_refuse(Unfolder *unfolder, const Location *where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* unfold_postings.c: adds to `open` what the current marking holds beyond it, and links for that.
 */
void postings_collect(Unfolder *unfolder, LocalState *state, GArray *open, GArray *links);
void posting_free(void *data);
Stage *posting_finished(Unfolder *unfolder, Posting *posting, const Posting *message,
                        const Meeting *meeting);
bool call_makes_contexts(const Call *call);

/* The position of the nth message that is in a rank's inbox and that no probe has taken. */
uint32_t unclaimed_position(const Rank *receiver, uint32_t nth);

/* unfold_states.c */
LocalState *state_start(Unfolder *unfolder, const Marking *initial, uint32_t rank);
void state_free(void *data);

/* Runs the rank from a state to the next call at which it waits. `links` says what it learns first,
 * and gains what it posts. NULL after a refusal. */
LocalState *state_run(Unfolder *unfolder, const LocalState *from, StepKind kind, Choice choice,
                      GArray *links);
bool meeting_agrees(Unfolder *unfolder, const Meeting *meeting);

/* unfold_steps.c: the steps that the marking enables; or enough of them that no step of the net is
 * lost. `first` is the rank to try first, and is left at the one that has the steps. */
void steps_find(Unfolder *unfolder, uint32_t *first, GPtrArray *steps);

/* unfold_places.c */
void unfolder_describe(Unfolder *unfolder, NetDescription *net);

#endif
