/* A marking of the net: where each rank's token is, and what the resource and obligation places
 * hold. Resources are kept with the rank that they wait for, and ranks are shared copy-on-write. */
#ifndef SPMD_PETRI_MARKING_H
#define SPMD_PETRI_MARKING_H

#include "petri/sharing.h"

typedef struct {
    Call *call;
    Object *payload;  /* NULL if its size is not known */
    Clock *clock;     /* or NULL */
    uint32_t request; /* the sender's; NO_INDEX once the send is complete */
    uint32_t stall;   /* not 0: buffering it ended that stall */
    uint32_t claim;   /* not 0: 1 + the handle of the matched probe that took it */
    Mark mark;
    bool was_missed;  /* a poll has failed to see it */
    bool is_detached; /* the buffer that it was sent through has been given up */
} Message;

typedef struct {
    Value tag, bytes;
    int32_t source;
    bool is_cancelled;
} Status;

typedef struct {
    Call *call; /* NULL if the handle is no request, or is gone */
    bool is_active;
    bool sends, receives, joins; /* the parts that are not finished */
    bool owns_buffers;
    bool was_missed;
    bool is_hidden; /* the program has no handle to it */
    Moment started; /* if clocks are kept */
    Status status;
    Clock *known;            /* its rank's clock when it was started; or NULL */
    Moment delivered;        /* of a one-sided write: whoever knows this may use its buffer */
    Value result;            /* of a blocking call */
    Clock *learned;          /* what completing it tells the rank; or NULL */
    uint32_t made;           /* 1 + the communicator that is ready once it completes; or 0 */
    uint32_t unready;        /* of the partitions of a started send */
    uint8_t *ready;          /* by partition, shared: marked, or seen to arrive; NULL if none is */
    Mark mark, receive_mark; /* of its send or join; of its receive */
} Request;

typedef struct {
    Value copy, delete, state;
} Callbacks;

typedef struct {
    HandleKind kind;
    Value object, key, value;
    Callbacks callbacks;
    const Place *copier; /* not NULL: it waits for the duplicate of `object` that this call makes */
} Attribute;

/* A datatype that another was built from. */
typedef struct {
    Value handle;
    const Datatype *type;
} Ingredient;

/* How many partitioned transfers a rank has set up with one envelope. */
typedef struct Channel {
    const struct Channel *earlier;
    uint64_t key;
    uint32_t count;
} Channel;

/* A buffered message that the explorer has matched. In a real run it may still take up room, until
 * its sender can know that the receive is posted. */
typedef struct Occupant {
    const struct Occupant *earlier;
    int64_t bytes;
    Moment received;
} Occupant;

typedef enum { ERRORS_FATAL, ERRORS_RETURN, ERRORS_HANDLED } ErrorMode;

/* A token in an obligation place, with what its handle stands for. */
typedef struct {
    HandleKind kind;
    uint8_t state;
    uint32_t doubts; /* the calls that may have moved it, by values that could not be followed */
    Stamp made, moved;
    Mark mark;                      /* of its last move */
    const Location *made_in_loop;   /* the innermost one around that call; or NULL */
    const Location *overwritten_at; /* where a new handle took its variable; or NULL */
    const Communicator *communicator;
    uint32_t own;
    const Members *group;
    const Window *window;
    const Datatype *type;
    const Ingredient *ingredients;
    uint32_t ingredient_count;
    Operator combiner;
    const Callbacks *callbacks; /* of a key */
    uint8_t error_mode;
    Value address;     /* of memory */
    Value access_mode; /* of a file */
    const Row *begun;  /* likewise: its split collective; or NULL */
    Request request;
} Handle;

typedef enum {
    RANK_RUNNING,  /* in a local step */
    RANK_WAITING,  /* at `place`, whose transition is not enabled or is a choice */
    RANK_DECIDING, /* at a branch on an opaque value */
    RANK_SYNCING,  /* at a call that waits for other threads */
    RANK_PAUSED,   /* until no other token can fire */
    RANK_HELD,     /* at the start of a round of a loop */
    RANK_DONE,
    RANK_FAILED,  /* it ended the job */
    RANK_STOPPED, /* at an error, or where the checker could not follow it */
} RankStatus;

typedef struct Ledger Ledger;
typedef struct Visit Visit;

typedef struct {
    uint64_t address;
    bool writes;
} Dependence;

/* Who a token is within its rank. */
typedef struct {
    uint64_t actor;
    uint32_t number;         /* in its team; NO_INDEX for a task */
    uint32_t serial, parent; /* 0 is the first thread's */
    uint32_t group;          /* the innermost task group; or 0 */
    uint32_t barrier;        /* the one that it waits at, counting from 1; or 0 */
    bool has_copied;         /* it is at the second barrier of a broadcast */
    bool is_waiting_to_begin;
    const Dependence *dependences;
    uint32_t dependence_count;
    enum { GRANT_NONE, GRANT_FIRE, GRANT_MISS } grant; /* the explorer has chosen its call */
    uint64_t paused_at;
} Worker;

enum { REMEMBERED_POLLS = 8 };

typedef struct {
    uint32_t references;
    RankStatus status;
    Process *process;
    Place *place;
    Call *call;
    uint32_t own_request; /* of the blocking call that it is in */
    uint64_t woke_at;     /* the firing that last ended a wait */

    Worker worker;
    Value result;     /* of the call that it is about to leave */
    Sharing *sharing; /* or NULL */

    Handle library, symmetric_library; /* the process's own tokens */
    GArray *handles;
    Ledger *ledger;        /* NULL until it calls a function that a contract speaks of */
    uint32_t first_unused; /* no request before it can be reused */
    GArray *inbox;         /* Message, in the order sent */
    GArray *receives;      /* posted ones, in order: uint32_t handles */
    Value attached_buffer, attached_size;
    const Occupant *occupants;
    GArray *attributes; /* or NULL */
    const Channel *channels;
    uint32_t sessions;       /* that are not finalised */
    uint8_t self_error_mode; /* that of the world is the library's */
    bool has_error_mode;     /* it has asked for errors not to be fatal somewhere */
    uint64_t communicators_made;
    Clock *clock;

    /* Its states at the polls that failed since the marking last changed */
    uint64_t polled_at, polls[REMEMBERED_POLLS];
    uint32_t poll_count;
    uint32_t first_forced; /* from this one on, none of them could have succeeded */

    bool is_hashed;
    Hash hash;
} Rank;

typedef struct {
    Call *call; /* NULL until it joins */
    Clock *clock;
    uint32_t request; /* NO_INDEX once it has its result */
    uint32_t stall;   /* not 0: letting it leave early ended that stall */
} Participant;

typedef struct {
    uint32_t references;
    const Communicator *communicator;
    uint32_t joined, first; /* how many, and which member came first */
    bool has_stalled;       /* some member has such a stall */
    Mark mark;              /* of the first join */
    Clock *known;           /* by those that have joined, together */
    Participant members[];
} Round;

typedef struct History History;

typedef struct {
    uint32_t size;
    Rank **ranks;
    GPtrArray *rounds; /* oldest first */
    uint64_t firings;  /* that changed a resource place */
    uint64_t stores;   /* that changed exposed memory */
    History *history;  /* how it was reached; owned */
} Marking;

Rank *rank_new(Process *process);
void rank_unref(Rank *rank);
void round_unref(Round *round);
void message_clear(Message *message);
void request_forget(Request *request);
void request_set_ready(Request *request, uint8_t *ready);

/* The history is left to the caller. */
Marking *marking_clone(Machine *machine, const Marking *marking);
void marking_free(Marking *marking);

/* These make their result the marking's own, to be changed. */
Rank *marking_rank(Machine *machine, Marking *marking, uint32_t rank);
Round *marking_round(Machine *machine, Marking *marking, uint32_t index);

Hash marking_hash(Machine *machine, const Marking *marking);

/* Of the accesses that may still race, and of who knows them. In touch_history.c. */
uint64_t touches_hash(Machine *machine, const Marking *marking);

static inline Handle *rank_handle(const Rank *rank, uint32_t index)
{
    return &g_array_index(rank->handles, Handle, index);
}

static inline Request *rank_request(const Rank *rank, uint32_t index)
{
    return &rank_handle(rank, index)->request;
}

static inline Message *rank_message(const Rank *rank, uint32_t index)
{
    return &g_array_index(rank->inbox, Message, index);
}

static inline uint32_t rank_receive(const Rank *rank, uint32_t index)
{
    return g_array_index(rank->receives, uint32_t, index);
}

static inline bool request_is_finished(const Request *request)
{
    return !request->sends && !request->receives && !request->joins;
}

static inline bool rank_is_polling(const Rank *rank)
{
    return rank->status == RANK_WAITING && (rank->call->row->flags & ROW_POLLS);
}

static inline bool rank_has_ended(const Rank *rank)
{
    return rank->status >= RANK_DONE;
}

#endif
