/* The stored form of a real run: a folder of logs, each a header and then entries.
 * docs/running.md describes it. Numbers are in the byte order of the machine that ran the job. */
#ifndef SPMD_TRACE_LOG_H
#define SPMD_TRACE_LOG_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define LOG_MAGIC "SPMDRUN"
enum { LOG_VERSION = 1 };

/* The files of the folder. All but the first are a rank's: 0.calls, 1.calls and so on. */
#define LOG_JOB "job"
#define LOG_CALLS "calls"
#define LOG_OUTPUT "output"
#define LOG_PLAN "plan"

enum {
    LOG_IS_CUT = 1 << 0,      /* the writer ran out of room, and stopped */
    LOG_HAS_THREADS = 1 << 1, /* more than one may call the library */
};

/* What follows `length` lets another process watch the rank. */
typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t flags;
    volatile uint64_t length;     /* up to the end of the last whole entry; 0 for the file's */
    volatile uint64_t progress;   /* grows whenever the rank is seen to get on */
    volatile uint64_t idle_polls; /* grows while it polls, and does nothing else */
    volatile uint32_t open_calls;
    uint32_t process;
} LogHeader;

/* How a job came to its end. */
typedef enum {
    ENDING_UNKNOWN,
    ENDING_BY_ITSELF,
    ENDING_HANG,
    ENDING_INTERRUPTED,
    ENDING_OUT_OF_TIME,
} Ending;

/* Each comment names the fields in use. The numbers are stored, so new kinds go last. */
typedef enum {
    /* Definitions, which later entries name by their id */
    ENTRY_MODULE = 1, /* id, number: file size, time: of its last change, text: path */
    ENTRY_SITE,       /* id, owner: module, number: return address, flags, text: function */
    ENTRY_TYPE,       /* id, number: size, text: name, if it is predefined */
    ENTRY_SCOPE,      /* id, number: alike on all members, tag: rounds so far, data: ranks */

    ENTRY_CALL,   /* id, name: site, tag: thread, number: earlier calls of the function, time */
    ENTRY_RETURN, /* id, flags, time */

    /* Operations: id, owner: call, scope, name: type, peer, tag, number: bytes, flags */
    ENTRY_SEND,
    ENTRY_RECEIVE,
    ENTRY_PROBE,
    ENTRY_JOIN, /* peer: root, tag: round, variant: alike if the members agree */
    ENTRY_ACCESS,
    ENTRY_LOCK,
    ENTRY_AWAIT,    /* owner: call, data: operations of earlier calls; 0 for an untraced one */
    ENTRY_COMPLETE, /* id: operation, owner: call, peer and tag: those that matched, flags */

    ENTRY_GAP,     /* time. Entries are lost; what is still pending is stated again */
    ENTRY_ENTER,   /* name: site, tag: thread, time, text */
    ENTRY_LEAVE,   /* the same */
    ENTRY_VALUE,   /* the same */
    ENTRY_REFUSAL, /* text: why the process cannot be traced */

    ENTRY_PRINT, /* tag: file descriptor, time, data */
    ENTRY_EXIT,  /* number: status, tag: signal, time */

    ENTRY_JOB,    /* tag: ranks, number: limit of a log, time, data: words, each ending in 0 */
    ENTRY_ENDING, /* tag: Ending, number: status of mpiexec, time, text: what the replay showed */
    ENTRY_FILE,   /* id, data: path and name, each ending in 0 */
    ENTRY_PLACE,  /* owner: rank, id: which site or call, name: file, peer: line, tag: column, flags
                   */
} EntryKind;

enum {
    SITE_TAKES_ANY = 1 << 0, /* one finished operation is enough */
    SITE_POLLS = 1 << 1,
    SITE_STARTS_UP = 1 << 2,
    SITE_SHUTS_DOWN = 1 << 3,
    SITE_ABORTS = 1 << 4,
    SITE_DRAINS = 1 << 5, /* waits until the rank's buffered sends are gone */

    CALL_IS_RESTATED = 1 << 0,
    CALL_FINDS_NOTHING = 1 << 1,
    CALL_FAILS = 1 << 2,
    CALL_NEVER_RETURNS = 1 << 3, /* in a plan */
    CALL_COMES_LATE = 1 << 4,    /* in a plan */

    OPERATION_IS_AWAITED = 1 << 0, /* by the call that posts it */
    OPERATION_IS_SYNCHRONOUS = 1 << 1,
    OPERATION_IS_BUFFERED = 1 << 2,
    OPERATION_IS_READY = 1 << 3,
    OPERATION_IS_EXCLUSIVE = 1 << 4,
    OPERATION_IS_PARTITIONED = 1 << 5,
    OPERATION_IS_OPEN_ENDED = 1 << 6, /* its size does not tell how long it may take */

    COMPLETE_IS_VOID = 1 << 0,     /* it was cancelled or refused, or the probe found nothing */
    COMPLETE_IS_DETACHED = 1 << 1, /* its request was freed, and it goes on unseen */

    ENDING_REPRODUCES = 1 << 0,
    PLACE_IS_OF_CALL = 1 << 0,
};

/* Peers are ranks of the world. The last tags are of the messages that stand for handshakes. */
enum { LOG_NOBODY = -1, LOG_ANY = -2, TAG_OF_POST = -3, TAG_OF_COMPLETE = -4, TAG_OF_BRIDGE = -5 };

/* Its data follows it, with at least one zero byte up to a multiple of 8. Ids count from 1. */
typedef struct {
    uint8_t kind, flags;
    uint16_t check;
    uint32_t length; /* of the data */
    uint32_t id, owner, scope, name;
    int32_t peer, tag;
    int64_t number; /* -1 if it is not known */
    union {
        uint64_t time; /* nanoseconds of the machine's monotonic clock */
        uint64_t variant;
    };
} LogEntry;

uint64_t log_clock(void);
char *log_path(const char *folder, uint32_t rank, const char *ending);

static inline size_t log_entry_bytes(size_t length)
{
    return sizeof(LogEntry) + (length == 0 ? 0 : (length + 8) & ~(size_t)7);
}

static inline const char *log_data(const LogEntry *entry)
{
    return entry->length == 0 ? "" : (const char *)(entry + 1);
}

/* Of an operation: whether it is a send, a receive or a probe. */
static inline bool log_has_tag(const LogEntry *operation)
{
    return operation->kind <= ENTRY_PROBE;
}

static inline bool log_is_handshake(const LogEntry *operation)
{
    return log_has_tag(operation) && operation->tag < LOG_ANY;
}

static inline uint64_t log_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

/* Writes log_entry_bytes(length) bytes. */
void log_store(void *to, const LogEntry *entry, const void *data, size_t length);

/* A log in memory, which starts with its header. */
GByteArray *log_new(void);
void log_append(GByteArray *log, LogEntry entry, const void *data, size_t length);

typedef struct {
    char *contents;
    LogHeader header;
    size_t position, end;
    bool is_damaged; /* known once log_next has returned NULL */
} LogReader;

#define LOG_ERROR g_quark_from_static_string("spmd-log")
typedef enum { LOG_ERROR_ABSENT, LOG_ERROR_DAMAGED, LOG_ERROR_NEWER } LogError;

bool log_open(LogReader *reader, const char *path, GError **error);

/* NULL after the last whole entry. */
const LogEntry *log_next(LogReader *reader);

void log_close(LogReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LogReader, log_close)

/* The texts in an entry's data. */
char **log_words(const LogEntry *entry);

#endif
