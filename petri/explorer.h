/* The explorer: runs the net for one process count and one scenario, and tells observers of each
 * firing. It branches only where the outcome can differ: at wildcards, polls, choices among
 * requests, buffering that these could notice, and opaque decisions. */
#ifndef SPMD_PETRI_EXPLORER_H
#define SPMD_PETRI_EXPLORER_H

#include "petri/marking.h"

typedef struct Explorer Explorer;

typedef enum {
    WAIT_SEND,      /* for a receive */
    WAIT_RECEIVE,   /* or a probe: for a message */
    WAIT_ROUND,     /* for a member to join */
    WAIT_PARTITION, /* for itself to mark one ready */
    WAIT_LOCK,      /* for its holder to release it */
    WAIT_POST,      /* for a target to expose its window */
    WAIT_ORIGIN,    /* for one to end its accesses */
    WAIT_CHANGE,    /* for exposed memory to get another value */
    WAIT_NOTHING,   /* on requests of which none can finish */
} WaitKind;

/* One thing that a blocked rank waits for. */
typedef struct {
    uint32_t rank;
    WaitKind kind;
    const Call *operation; /* that posted it; the rank may be in a later call */
    uint32_t peer;         /* a world rank; NO_INDEX if there is none */
    bool may_be_buffered;  /* a library that buffers would let the rank go on */
} Wait;

typedef enum {
    EVENT_CALL,      /* `call` is about to fire */
    EVENT_START,     /* `call` is about to start the persistent operation `other` */
    EVENT_VIOLATION, /* `rule` forbids what `stamp` does to `handle` */
    EVENT_BREACH,    /* `clause` of `supplier` has failed, at `stamp` if that has a place */
    EVENT_MATCH,     /* a synchronisation: `other` sent `message`, and `call` receives it */
    EVENT_PROBE,     /* likewise, but `call` only sees it */
    EVENT_JOIN,      /* a synchronisation: `call` joins `round` */
    EVENT_ACCESS,    /* the program touched bytes of an object that an operation owns a part of */
    EVENT_POSTED,    /* a synchronisation: all targets of `call` have exposed their windows */
    EVENT_CONFLICT,  /* nothing orders `earlier` and `later`, which share bytes of the rank's memory
                      */
    EVENT_STALL,     /* nothing can fire unless the library buffers; `waits` is a chain or cycle */
    EVENT_DEADLOCK,  /* nothing can fire at all; likewise */
    EVENT_TERMINATED, /* every rank has ended with success */
} EventKind;

typedef struct {
    EventKind kind;
    const Marking *marking;
    uint32_t rank;
    const Call *call, *other;

    const LifeCycle *cycle;
    const Rule *rule;
    const Handle *handle;
    Stamp stamp;          /* the call, or the end of the program */
    const char *argument; /* that names the handle, as written; or NULL */
    uint32_t alike; /* at the end: the tokens in that state from the same call in the source */

    const Clause *clause;
    const uint8_t *leaves;
    const Visit *supplier, *visit; /* the latter is the call of `stamp`, if it is a party's */
    Value is_right; /* an input condition under which the clause would hold; or concrete */

    const Message *message;
    const Request *request;
    const Round *round;

    const Touch *earlier, *later;
    AccessKind access;
    uint64_t address, length;
    uint64_t period, width; /* see Access */
    bool is_certain;

    const Wait *waits;
    uint32_t wait_count;
    bool is_cycle;
} Event;

typedef void Observer(Explorer *explorer, const Event *event);

enum {
    REPORT_FATAL = 1 << 0,       /* the rank cannot go on */
    REPORT_IF_RESOLVED = 1 << 1, /* holds only if buffering really ends this stall */
    REPORT_WEAK = 1 << 2,        /* rests on a value that the checker could not follow */
    REPORT_NEEDS_ALL = 1 << 3,   /* rounds of a loop that were left out might have prevented it */
    REPORT_BY_CONTRACT = 1 << 4, /* holds whatever functions with contracts do with MPI */
    REPORT_RETURNED = 1 << 5,    /* the call fails, and the program goes on with the error */
};

/* A wildcard that could have matched otherwise; `row` is NULL if there was none. */
typedef struct {
    const Row *row;
    const Location *location;
    uint32_t rank, sender;
} Race;

/* A path, up to some firing. */
typedef struct Recording Recording;

/* A finding, with the circumstances of the path that showed it. */
typedef struct {
    Finding *finding;
    bool is_certain;
    Race race;                /* the last one */
    Value avoidable;          /* an input condition under which it would not happen; or concrete */
    uint32_t condition_count; /* of the run's input conditions, when it was found */
    const Recording *path;    /* or NULL */
} Witnessed;

typedef struct {
    uint32_t size;
    char *const *arguments; /* NULL if they are inputs */
    uint64_t steps;
    uint64_t doubtful_steps;    /* of those, for paths that rest on opaque values */
    uint32_t max_rounds;        /* of a loop whose end is opaque */
    bool stops_at_unknown;      /* a rank ends where it calls unknown code */
    Observer *const *observers; /* up to NULL */
    void *observer_data;
    bool records; /* the paths, so that they can become traces */

    /* If it is not NULL, it hears each recorded path on which all ranks end well. */
    void (*hear_run)(void *listener, const Trace *run);
    void *listener;
    void (*hear_failure)(void *listener, const Trace *run,
                         const Location *at); /* see CheckRequest */
} ExploreRequest;

typedef struct {
    GArray *witnessed;
    uint32_t successes;       /* paths on which every rank ended well, with nothing found */
    uint32_t failures;        /* paths on which a rank ended the job */
    uint32_t others;          /* paths that stopped at an error or a bound */
    bool communicated;        /* a message or a collective round was completed */
    bool found_after_leaving; /* a finding came after a loop was left early */
    const Location *exit_location;
    const char *bound; /* NULL if nothing was left out */
} ExploreResult;

/* The result is valid until the explorer is freed. */
Explorer *explorer_new(Net *net, Machine *machine, const ExploreRequest *request);
const ExploreResult *explorer_run(Explorer *explorer);
void explorer_free(Explorer *explorer);

const Trace *recording_trace(const Explorer *explorer, const Recording *recording, Arena *arena);

/* For observers */
Machine *explorer_machine(const Explorer *explorer);
void *explorer_observer_data(const Explorer *explorer);
Arena *explorer_arena(const Explorer *explorer);
const Vocabulary *explorer_vocabulary(const Explorer *explorer);
const Registry *explorer_registry(const Explorer *explorer);

/* Whether the current path has a finding there, at least as strong as one with these flags would
 * be, so that another need not be worded. */
bool explorer_has_reported(const Explorer *explorer, const Location *location, unsigned flags);

static inline bool explorer_has_finding(const Explorer *explorer, const Location *location)
{
    return explorer_has_reported(explorer, location, 0);
}

/* The last certain one of the current path; or NULL. */
Finding *explorer_finding_at(const Explorer *explorer, const Location *location);

/* `finding` may be NULL, if only the flags are to take effect. */
void explorer_report(Explorer *explorer, Finding *finding, unsigned flags);

/* For a fault of an argument that other inputs might avoid: those for which `is_right` holds. */
void explorer_report_unless(Explorer *explorer, Finding *finding, Value is_right);
void explorer_report_avoidable(Explorer *explorer, Finding *finding, unsigned flags,
                               Value is_right);

bool explorer_is_word(const Explorer *explorer, Value value, Word word);

/* The predefined handle that a value is; or NULL. */
const Predefined *explorer_predefined(const Explorer *explorer, HandleKind kind, Value value);

/* The communicator that a handle of this rank stands for, and the rank's place in it; or NULL. */
const Communicator *handle_communicator(Explorer *explorer, const Rank *rank, Value value,
                                        uint32_t *own);

/* The datatype that a handle of this rank stands for; NULL if it is not known. */
const Datatype *explorer_datatype(Explorer *explorer, const Rank *rank, Value handle);

/* Element `index` of the array that a parameter points to; a number comes as 64 bits. */
Value call_element(Explorer *explorer, const Call *call, int parameter, int64_t index);

/* The nth plain input of a call, likewise. */
Value call_number(Explorer *explorer, const Call *call, int nth);

/* The nth partition that a call names; false past the last. Stop at one that is not known. */
bool call_partition(Explorer *explorer, const Call *call, int64_t nth, Value *partition);

/* Whether an error in the call goes to a handler of the program's, or to a test of its result. */
bool explorer_error_is_expected(Explorer *explorer, const Call *call);

/* Whether the bytes that an unpacking call is at were packed as something else, and if so where. */
const Call *packing_clash(Explorer *explorer, const Call *call, SignatureClash *clash);

/* Whether the buffer's object is still the one that the call was given. */
bool data_is_alive(Explorer *explorer, uint32_t rank, const Data *data);

/* Where a block of a collective's receive buffer comes from. */
Origin collective_origin(const Call *call, uint32_t block);

/* The open epoch that a one-sided access belongs to; or NULL. */
Epoch *epoch_of_access(const Rank *rank, const Call *call);

/* A lock that keeps the call from getting its own, and the rank that holds it; or NULL. */
const Epoch *epoch_barring_lock(const Marking *marking, const Call *call, uint32_t *holder);

/* What a target's post has left for the origin that makes this call; or NULL. */
const Notice *epoch_post_for(const Marking *marking, const Call *call, uint32_t target);

/* The group that the call is given; NULL if it is not known. */
const Members *call_group(Explorer *explorer, const Call *call);

/* Whether the rank may use the buffers of a one-sided write again, since it knows it has arrived.
 */
static inline bool request_is_delivered(const Rank *rank, const Request *request)
{
    return clock_knows(rank->clock, request->delivered);
}

/* What a blocked rank waits for. */
Wait explorer_wait(const Explorer *explorer, uint32_t world_rank);

/* Whether the result of member `to` needs member `from`. */
bool collective_flows(const Call *call, uint32_t from, uint32_t to);
bool collective_reduces(const Row *row);

#endif
