/* The PMPI library behind `spmd run`: its one context, and what its files share.
 *
 * A wrapper describes its arguments in a Call, and brackets the real function with call_begin and
 * call_end. Unless a comment says otherwise, the other functions need the tracer's lock. */
#ifndef SPMD_RUNTIME_TRACER_H
#define SPMD_RUNTIME_TRACER_H

#include "contracts/row.h"
#include "runtime/settings.h"
#include "trace/log.h"

#include <mpi.h>
#include <poll.h>
#include <pthread.h>

#define EXPORTED __attribute__((visibility("default")))
#define KEY(handle) ((void *)(uintptr_t)(handle))

typedef struct {
    const char *name;
    uint32_t index;
    Primitive primitive;
    Form form;
    uint32_t flags;
    HandleKind handle;
    bool takes_array; /* of requests */
    bool has_count_list;
} Wrapped;

extern const uint32_t wrapped_count;

/* It is written before its first use, and again after a gap. */
typedef struct {
    LogEntry entry;
    const void *data;
    uint32_t generation; /* in which it was last written */
} Definition;

typedef struct Site {
    Definition definition;
    Definition *module;
    struct Site *next; /* a call through a pointer reaches several functions */
} Site;

/* A communicator, window or file. It counts its references. */
typedef struct {
    Definition definition;
    int *ranks; /* in the world: first those that a peer's number names, then any others */
    int size, peer_count;
    int own;          /* this process's rank in it */
    GPtrArray *epoch; /* Operation *: the locks and handshakes that are open on a window */
} Scope;

/* A call of the witness. In each operation, `peer` is the source to force, and `owner` the id of
 * the call that completes it. */
typedef struct {
    const LogEntry *entry;
    uint32_t operation_count;
    const LogEntry *operations;
} Planned;

typedef struct {
    LogEntry entry;
    LogEntry poster;
    Site *site;
    Scope *scope;
    Definition *type;        /* or NULL */
    const LogEntry *planned; /* or NULL */
    GList link;              /* in the tracer's `pending` */
} Operation;

/* One direction of a call's data. `peer` leads to the wrapper's parameter, or is NULL. */
typedef struct {
    const void *buffer;
    MPI_Count count;
    MPI_Datatype type;
    int *peer;
    int tag;
} Side;

enum { PART_COUNT = 2 }; /* a call sends and receives at most once */

typedef struct Call Call;

typedef struct {
    MPI_Request handle;
    const MPI_Request *variable; /* that first held it */
    Operation *parts[PART_COUNT];
    Call *recipe;      /* the call that made it, if it is persistent */
    int peer;          /* the recipe's */
    MPI_Request gate;  /* in a replay: a barrier or a send that must finish first */
    void *copy;        /* of the data that `gate` sends */
    uint64_t finder;   /* the last search that found it */
    bool is_cancelled; /* or so the program has asked */
    GList link;        /* among those with this handle */
} Request;

typedef struct {
    int id;            /* the kernel's */
    const Call *frame; /* of the wrapper that it is in, or NULL. It may dangle after a longjmp */
    LogEntry call;     /* the open one; its id is 0 if there is none */
    Site *site;
    GArray *awaited;     /* uint32_t: operations of earlier calls */
    GPtrArray *requests; /* Request *, or NULL, for each of the call's */
    GArray *statuses;    /* for a program that ignores them */
    GArray *masked;      /* MPI_Request: in a replay, those that the call may choose from */
    uint64_t returned;   /* the time at which it last left the library */
} Thread;

/* The wrapper sets the members for which its function has parameters. Those that lead to a
 * parameter let the tracer change it. */
struct Call {
    const Wrapped *function;
    const void *address;
    Side send, receive;
    MPI_Comm communicator, bridge;
    uintptr_t window, file;
    MPI_Group group;
    MPI_Op combiner;
    const int *root, *target;
    int lock_kind, partitions;
    void *new_handle, *changed_handle;
    MPI_Request *new_request, **requests, *request_value;
    MPI_Count length;
    int *flag, *out_number, *out_numbers;
    MPI_Status **statuses;
    int result;

    Thread *thread; /* NULL if the call is not traced */
    Site *site;
    Scope *scope;
    const Planned *planned;
    int64_t ordinal;
    uint64_t time;
    uintptr_t released; /* what `changed_handle` led to before the call */
    Operation *parts[PART_COUNT];
    MPI_Request *handles; /* the program's own array */
    uint64_t poll;        /* tells it from other polls */
    bool has_found;
    bool has_gate;
    MPI_Request gate; /* in a replay: it must finish before the call, or its request, does */
    void *copy;       /* of the data that `gate` sends */
};

typedef struct {
    MPI_Request request;
    void *copy; /* of the data that it sends; or NULL */
} Loose;

/* What the rank has done since it last got on. */
typedef struct {
    GHashTable *failed; /* of Call.poll */
    GHashTable *peeked; /* by Call.poll: the source and tag that a probe has found and left */
    uint64_t sampled;   /* the one at which samples are taken */
    uint64_t count, hasty_count;
    uint64_t sampled_at, state, switches, cpu_time;
} Polling;

typedef struct {
    pthread_once_t once;
    pthread_mutex_t lock;
    pthread_key_t thread_key;
    int rank;

    LogHeader *log; /* NULL if this process is not traced */
    int descriptor;
    uint64_t limit, allocated;
    uint64_t kept; /* the length that the log goes back to when it is full */
    uint32_t generation, last_id;

    struct pollfd streams[STREAM_COUNT];
    uint64_t stream_nodes[STREAM_COUNT];

    GPtrArray *threads;
    GHashTable *sites, *modules;
    GHashTable *scopes[HANDLE_KIND_COUNT];
    GHashTable *makings; /* how many scopes each parent and set of members has made */
    GHashTable *groups;  /* Scope *, for the calls that a group makes together */
    GHashTable *types, *derived_types;
    GHashTable *requests; /* GQueue of Request: a library may give finished ones one handle */
    GQueue pending;       /* Operation */
    MPI_Group world;
    int64_t *call_counts;
    uint64_t search_count;
    Polling polling;

    GHashTable *plan;    /* GArray of Planned for each function's name; NULL unless it replays */
    bool polls_for_ever; /* the witness ends in a poll, which the rank has reached */
    bool leaves_early;   /* in the witness, from some collective */
    MPI_Comm direct;     /* for direct collectives; null unless some rank leaves early */
    GArray *loose;       /* Loose: sends and barriers that the replay has left to themselves */
} Tracer;

extern Tracer tracer; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

/* calls.c, without the lock. call_begin says whether to call the real function. */
bool call_begin(Call *call);
int call_end(Call *call);

static inline bool call_polls(const Call *call)
{
    return call->flag || call->function->flags & ROW_POLLS;
}

/* tracer.c. The first three need no lock. */
Thread *tracer_thread(void); /* NULL if this process is not traced */
void tracer_note_progress(void);
uint64_t tracer_settle_output(const Thread *thread); /* returns the time */
Site *tracer_site(const void *address, const char *function, uint8_t flags);

/* writer.c */
bool writer_open(const char *path);
void writer_add(const LogEntry *entry, const void *data, size_t length);
uint32_t writer_define(Definition *definition);
uint32_t writer_define_site(Site *site);
void writer_add_call(LogEntry call, Site *site);
void writer_add_operation(Operation *operation);
void writer_add_awaited(const Thread *thread);
void writer_make_room(void); /* between calls */

/* handles.c */
void handles_start(const Call *call);
uintptr_t handle_at(const void *address, HandleKind kind);
Scope *scope_of(const Call *call);
Scope *scope_of_group(MPI_Group group);
Scope *scope_derive(const Scope *parent); /* with the same members */
void scope_release(Scope *scope);
void scope_note_changes(const Call *call);
int scope_world_rank(const Scope *scope, int peer); /* LOG_NOBODY if there is no such peer */
Definition *type_of(MPI_Datatype type);             /* NULL unless it is known to be valid */
void type_note_changes(const Call *call);

/* operations.c. `side` and `status` may be NULL. */
Operation *operation_post(Call *call, Scope *scope, LogEntry entry, const Side *side);
void operation_complete(Call *call, Operation *operation, const MPI_Status *status, uint8_t flags);

/* Each posts what the call does. `recipe` is the call itself, or the one that it starts. */
void transfers_post(Call *call, const Call *recipe, Operation **parts);
void collectives_post(Call *call, const Call *recipe, Operation **parts);
void windows_post(Call *call);
void windows_finish(Call *call);

/* requests.c */
void requests_find(Call *call);
void requests_start(Call *call);
void requests_await(Call *call);
void requests_finish(Call *call);
void requests_add(Call *call);
void requests_give_up(Call *call); /* cancels or frees one */
void requests_rename(Request *request, MPI_Request handle);
bool requests_have_news(const Call *call);

/* polling.c */
bool polling_is_repeat(Call *call);
void polling_note_failure(const Call *call);
void polling_forget(void);
bool polling_note_success(const Call *call); /* whether it is news */

/* forcing.c. The last two must not have the lock. */
void plan_load(const char *path);
const Planned *plan_of(const Call *call);
bool force_before(Call *call);
void force_after(Call *call);

/* direct_collectives.c, without the lock. direct_collective says whether it has made the call. */
void direct_start(void);
bool direct_collective(Call *call);

/* loose.c, without the lock. send_copy returns the copy, which must outlive the request. */
void *send_copy(const Side *side, MPI_Comm communicator, bool is_synchronous, MPI_Request *request);
void loose_send(const Side *side, MPI_Comm communicator);
void loose_add(MPI_Request request, void *copy);
void loose_finish(void);

#endif
