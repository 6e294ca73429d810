/* A row describes one library function: the primitive that it performs and each parameter's role.
 * Everything above this folder knows functions by their rows, never by their names. */
#ifndef SPMD_CONTRACTS_ROW_H
#define SPMD_CONTRACTS_ROW_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_PARAMETERS = 13 };

typedef enum {
    HANDLE_NONE,
    HANDLE_COMMUNICATOR,
    HANDLE_GROUP,
    HANDLE_DATATYPE,
    HANDLE_OPERATOR,
    HANDLE_REQUEST,
    HANDLE_MESSAGE,
    HANDLE_INFO,
    HANDLE_ERROR_HANDLER,
    HANDLE_WINDOW,
    HANDLE_FILE,
    HANDLE_SESSION,
    HANDLE_KEY,    /* of an attribute */
    HANDLE_MEMORY, /* that the library has allocated; the program knows it by its address */
    HANDLE_TEAM,
    HANDLE_CONTEXT,
    HANDLE_SYMMETRIC_PROCESS, /* the process's own token, for the rows that are ROW_SYMMETRIC */
    HANDLE_KIND_COUNT
} HandleKind;

/* clang-format off */
typedef enum {
    ROLE_END,
    ROLE_IGNORED, /* read at most, and of no consequence */

    /* Data. The roles without a direction serve both. */
    ROLE_SEND_BUFFER, ROLE_SEND_COUNT, ROLE_SEND_COUNTS, ROLE_SEND_OFFSETS,
    ROLE_SEND_TYPE, ROLE_SEND_TYPES,
    ROLE_RECEIVE_BUFFER, ROLE_RECEIVE_COUNT, ROLE_RECEIVE_COUNTS, ROLE_RECEIVE_OFFSETS,
    ROLE_RECEIVE_TYPE, ROLE_RECEIVE_TYPES,
    ROLE_BUFFER, ROLE_COUNT, ROLE_TYPE, ROLE_PARTITIONS, ROLE_FILE_OFFSET,

    /* Envelope */
    ROLE_DESTINATION, ROLE_SOURCE, ROLE_SEND_TAG, ROLE_RECEIVE_TAG, ROLE_ROOT, ROLE_PEER, ROLE_TAG,

    /* Handles that are used. An inspected datatype need not be committed. */
    ROLE_COMMUNICATOR, ROLE_OTHER_COMMUNICATOR, ROLE_GROUP, ROLE_OPERATOR, ROLE_INSPECTED_TYPE,
    ROLE_INSPECTED_TYPES, ROLE_INFO, ROLE_ERROR_HANDLER, ROLE_REQUEST_VALUE, ROLE_COMMITTED_TYPE,
    ROLE_WINDOW, ROLE_FILE, ROLE_SESSION, ROLE_TEAM, ROLE_CONTEXT,

    /* The other side of a one-sided call. A symmetric address names an object of the caller, and
     * means the same one on the target. */
    ROLE_TARGET, ROLE_TARGET_OFFSET, ROLE_TARGET_COUNT, ROLE_TARGET_TYPE, ROLE_SYMMETRIC_ADDRESS,
    ROLE_SIGNAL_ADDRESS, ROLE_SIGNAL_VALUE, ROLE_SIGNAL_OPERATOR,

    /* An element by value or by address, a relation to compare by, and distances between elements */
    ROLE_VALUE, ROLE_VALUES, ROLE_COMPARED_VALUE, ROLE_COMPARED_BUFFER, ROLE_RELATION,
    ROLE_DESTINATION_STRIDE, ROLE_SOURCE_STRIDE,

    /* Of a synchronisation; and the members of a collective, as a first, a logarithm of the
     * distance between them, and a number */
    ROLE_ASSERTION, ROLE_LOCK_KIND, ROLE_FIRST_MEMBER, ROLE_MEMBER_SPACING, ROLE_MEMBER_COUNT,

    /* An attribute's key, a number on which all members of a collective must agree, a string, and an
     * array of int whose length follows from other arguments */
    ROLE_KEY, ROLE_AGREED, ROLE_TEXT, ROLE_INTS,

    /* Pointers to handles: of the row's `handle` kind, written or changed; then requests */
    ROLE_NEW_HANDLE, ROLE_CHANGED_HANDLE,
    ROLE_NEW_REQUEST, ROLE_REQUEST, ROLE_REQUESTS, ROLE_MESSAGE,

    /* Plain inputs, which the primitive takes in order. A length is never negative, and is the
     * length of the row's arrays. Wide ones are of the size of an address. */
    ROLE_NUMBER, ROLE_LENGTH, ROLE_NUMBERS, ROLE_WIDE_NUMBERS, ROLE_ADDRESS, ROLE_FUNCTION,
    ROLE_STATUS_IN,

    /* Outputs, likewise in order. What the primitive does not write is opaque. */
    ROLE_OUT_NUMBER, ROLE_OUT_WIDE, ROLE_OUT_NUMBERS, ROLE_OUT_TEXT, ROLE_OUT_FLAG,
    ROLE_OUT_POINTER, ROLE_STATUS, ROLE_STATUSES,
    ROLE_KIND_COUNT
} Role;

typedef enum {
    /* Those that involve other ranks, or what is pending between them */
    DO_START_UP, DO_SHUT_DOWN,
    DO_TRANSFER,   /* a send, a receive, or both */
    DO_PROBE, DO_COMPLETE, DO_START, DO_CANCEL, DO_MARK_READY,
    DO_COLLECTIVE,
    DO_ACCESS,      /* to the memory of a rank that takes no part */
    DO_SYNCHRONISE, /* opens, completes or orders such accesses */
    DO_WATCH,       /* waits until they have given the caller's memory a value */
    DO_UNMODELLED, /* might do anything; lowers the verdict */

    /* Those that change the rank's own handles */
    DO_RELEASE, DO_COMMIT, DO_MAKE_GROUP, DO_MAKE_TYPE, DO_MAKE_OPERATOR, DO_MAKE_PLAIN,
    DO_ATTACH_BUFFER, DO_DETACH_BUFFER, DO_SET_ERROR_HANDLER, DO_LOCAL_DATA, DO_ATTRIBUTE,
    DO_EXPOSE, DO_CONCEAL,

    /* Those that only answer */
    DO_ABORT, DO_QUERY, DO_ALLOCATE, DO_DEALLOCATE,
} Primitive;

/* Which form of its primitive a row is. */
typedef enum {
    FORM_PLAIN,
    /* DO_TRANSFER */
    SEND_SYNCHRONOUS, SEND_BUFFERED, SEND_READY,
    /* DO_ACCESS. The last two are atomic, and fetch if they have somewhere to put the result. */
    REMOTE_PUT, REMOTE_GET, REMOTE_UPDATE, REMOTE_SWAP_IF,
    /* DO_SYNCHRONISE. Without a target, a lock or a flush is of all. */
    SYNC_LOCK, SYNC_UNLOCK, SYNC_FLUSH, SYNC_FLUSH_LOCAL, SYNC_MEMORY, SYNC_ORDER,
    SYNC_POST, SYNC_START, SYNC_COMPLETE, SYNC_WAIT,
    /* DO_COMPLETE and DO_WATCH; FORM_PLAIN is one request or element */
    COMPLETE_ALL, COMPLETE_ANY, COMPLETE_SOME, COMPLETE_PARTITION,
    /* DO_COLLECTIVE: where the data flows */
    FLOW_UNSTATED,
    FLOW_BARRIER, FLOW_BROADCAST, FLOW_GATHER, FLOW_SCATTER, FLOW_ALL_GATHER, FLOW_ALL_TO_ALL,
    FLOW_REDUCE, FLOW_ALL_REDUCE, FLOW_REDUCE_SCATTER, FLOW_SCAN, FLOW_EXCLUSIVE_SCAN,
    FLOW_NEIGHBOUR_GATHER, FLOW_NEIGHBOUR_ALL,
    FLOW_LOCAL, /* on a file: nothing flows between the members */
    FLOW_FENCE, /* on a window: a barrier that first completes the caller's accesses */
    /* DO_COLLECTIVE: how a communicator, or a file or window with its members, is made or ended */
    COMM_DUPLICATE, COMM_SPLIT, COMM_SPLIT_BY_NODE, COMM_FROM_GROUP, COMM_AMONG_GROUP, COMM_GRID,
    COMM_SUBGRID, COMM_GRAPH, COMM_EDGES, COMM_ADJACENT, COMM_BRIDGE, COMM_MERGE, COMM_OPEN,
    COMM_EXPOSE, COMM_SHARE, COMM_STRIDED, COMM_AXES,
    HEAP_ALLOCATE, HEAP_RESIZE, HEAP_FREE, /* of memory that is symmetric */
    COMM_RELEASE,
    /* DO_MAKE_GROUP */
    SET_OF_COMMUNICATOR, SET_OF_REMOTE, SET_OF_NAME,
    SET_INCLUDE, SET_EXCLUDE, SET_INCLUDE_RANGES, SET_EXCLUDE_RANGES,
    SET_UNION, SET_INTERSECTION, SET_DIFFERENCE,
    /* DO_MAKE_TYPE */
    TYPE_CONTIGUOUS, TYPE_VECTOR, TYPE_BYTE_VECTOR, TYPE_INDEXED, TYPE_BYTE_INDEXED,
    TYPE_INDEXED_BLOCK, TYPE_BYTE_INDEXED_BLOCK, TYPE_STRUCT, TYPE_SUBARRAY, TYPE_RESIZED,
    TYPE_DUPLICATE, TYPE_DISTRIBUTED, TYPE_DECODED,
    /* DO_ATTRIBUTE */
    ATTRIBUTE_SET, ATTRIBUTE_DELETE,
    /* DO_LOCAL_DATA */
    DATA_PACK, DATA_UNPACK, DATA_REDUCE,
    /* DO_QUERY; FORM_PLAIN has opaque answers */
    ASK_RANK, ASK_SIZE, ASK_CLOCK, ASK_STARTED, ASK_FINISHED, ASK_COUNT, ASK_ELEMENTS,
    ASK_CANCELLED, ASK_COMPARISON, ASK_TRANSLATION, ASK_IS_INTER, ASK_ATTRIBUTE, ASK_VERSION,
    ASK_TYPE_SIZE, ASK_EXTENT, ASK_TRUE_EXTENT, ASK_PACK_SIZE, ASK_ADDRESS, ASK_SUM,
    ASK_DIFFERENCE, ASK_SAME, ASK_REMOTE_SIZE, ASK_LOWER_BOUND, ASK_UPPER_BOUND,
    ASK_THREAD_LEVEL, ASK_MAIN_THREAD, ASK_SHARED_PART, ASK_REACHABLE, ASK_TEAM,
    ASK_FACTORS, ASK_TOPOLOGY, ASK_GRID, ASK_GRID_DIMENSIONS,
    ASK_GRID_RANK, ASK_GRID_COORDINATES, ASK_GRID_SHIFT,
    ASK_GRAPH, ASK_GRAPH_SIZE, ASK_GRAPH_DEGREE, ASK_GRAPH_NEIGHBOURS,
    ASK_OWN_DEGREES, ASK_OWN_NEIGHBOURS,
} Form;
/* clang-format on */

enum {
    ROW_POLLS = 1 << 0,         /* returns at once and says whether it succeeded */
    ROW_PERSISTENT = 1 << 1,    /* its request does nothing until it is started */
    ROW_ANY_TIME = 1 << 2,      /* allowed before start-up and after shut-down */
    ROW_RETURNS_VALUE = 1 << 3, /* its result is the answer, not an error code */
    ROW_HAS_LARGE = 1 << 4,     /* the registry adds a large-count twin */
    ROW_LARGE = 1 << 5,         /* counts in arrays and outputs are 64 bits wide */
    ROW_KEEPS_REQUEST = 1 << 6, /* reports completion without releasing the request */
    ROW_CONTAINED = 1 << 7,     /* unmodelled, but has no bearing on what is modelled */
    ROW_BY_CONTRACT = 1 << 8,   /* it also changes what its other arguments lead to */
    ROW_BEGINS = 1 << 9,        /* the first half of a split collective */
    ROW_ENDS = 1 << 10,
    ROW_NEEDS_QUIET = 1 << 11, /* no operation on its file may be pending */
    ROW_OUTSIDE = 1 << 12,     /* unmodelled, since it involves processes of another job */
    /* Of a library whose processes expose their globals and heap. Its members are all processes,
     * unless the call names others. */
    ROW_SYMMETRIC = 1 << 13,
    ROW_OPENS = 1 << 14, /* such a library, for the caller */
    ROW_CLOSES = 1 << 15,
    ROW_CLOSES_ITSELF = 1 << 16, /* the library that it opens needs no closing */
    ROW_FREES_BUFFERS = 1 << 17, /* an access that is complete at its origin when it returns */
    ROW_FLUSHES = 1 << 18,       /* first completes the caller's accesses */
    ROW_CONCATENATES = 1 << 19,  /* gathers blocks whose sizes the receivers do not know */
    ROW_CLEARS = 1 << 20,        /* the memory that it allocates */
    ROW_TRIES = 1 << 21,         /* see row_only_tries; its result is the answer */

    ROW_IN_SEQUENCE = 1 << 22,     /* an access that a sequential file allows */
    ROW_AGREES_ON_TRUTH = 1 << 23, /* its ROLE_AGREED is a flag */
    ROW_AGREES_ON_TEXT = 1 << 24,  /* all members must pass the same ROLE_TEXT */
};

#define LARGE_ENDING "_c" /* of the name of a large-count twin */

typedef struct BasicType BasicType;
typedef struct BasicOperator BasicOperator;

/* A row with a ROLE_NEW_REQUEST is nonblocking. */
typedef struct {
    const char *name;
    Primitive primitive;
    Form form;
    uint32_t flags;
    HandleKind handle;
    uint8_t roles[MAX_PARAMETERS + 1]; /* Role, up to ROLE_END */
    const BasicType *element; /* where the function's name says so, in place of an argument */
    const BasicOperator *combiner;
} Row;

/* The index of the nth parameter in that role, counting from 0; or -1. A directed data role also
 * finds the undirected one. */
int row_parameter(const Row *row, Role role, int nth);

static inline bool row_has(const Row *row, Role role)
{
    return row_parameter(row, role, 0) >= 0;
}

/* Whether the function writes through a parameter in this role. */
bool role_is_written(Role role);

/* The kind of handle that a parameter in this role is or points to; or HANDLE_NONE. */
HandleKind role_handle_kind(const Row *row, Role role);

/* The parameter whose communicator, file or window gives the call its members; or -1. */
int row_membership(const Row *row);

static inline bool row_is_neighbourly(const Row *row)
{
    return row->form == FLOW_NEIGHBOUR_GATHER || row->form == FLOW_NEIGHBOUR_ALL;
}

static inline bool row_is_atomic(const Row *row)
{
    return row->form == REMOTE_UPDATE || row->form == REMOTE_SWAP_IF;
}

static inline bool row_fetches(const Row *row)
{
    return row->primitive == DO_ACCESS &&
           (row_has(row, ROLE_RECEIVE_BUFFER) || (row->flags & ROW_RETURNS_VALUE));
}

static inline bool row_is_one_sided(const Row *row)
{
    return row->primitive >= DO_ACCESS && row->primitive <= DO_WATCH;
}

/* Whether a one-sided call that would have to wait returns, and says so. */
static inline bool row_only_tries(const Row *row)
{
    return (row->primitive == DO_SYNCHRONISE || row->primitive == DO_WATCH) &&
           (row_has(row, ROLE_OUT_FLAG) || (row->flags & ROW_TRIES));
}

/* Whether the library's thread level has a say in a call. Reading the clock is taken not to. */
static inline bool row_needs_thread_support(const Row *row)
{
    return !(row->flags & (ROW_ANY_TIME | ROW_BY_CONTRACT)) && row->form != ASK_CLOCK &&
           row->form != ASK_THREAD_LEVEL && row->form != ASK_MAIN_THREAD;
}

/* Whether a call changes the marking, so that it cannot be skipped with the code around it. */
static inline bool row_communicates(const Row *row)
{
    return row->primitive < DO_ABORT;
}

/* Where every member both sends and receives, working in place is a decision of all of them. */
static inline bool row_is_in_place_for_all(const Row *row)
{
    Form form = row->form;
    return (form == FLOW_ALL_REDUCE || form == FLOW_ALL_GATHER || form == FLOW_ALL_TO_ALL ||
            (form == FLOW_REDUCE_SCATTER && !row_has(row, ROLE_RECEIVE_COUNTS))) &&
           !(row->flags & ROW_SYMMETRIC);
}

static inline bool row_copies_attributes(const Row *row)
{
    return row->form == COMM_DUPLICATE || row->form == TYPE_DUPLICATE;
}

static inline bool row_deletes_attributes(const Row *row)
{
    return row->primitive == DO_SHUT_DOWN || row->primitive == DO_ATTRIBUTE ||
           (row->roles[0] == ROLE_CHANGED_HANDLE && row->primitive != DO_COMMIT);
}

#endif
