/* A real run, read from its logs: each rank's calls, with messages and rounds matched up. */
#ifndef SPMD_TRACE_JOURNAL_H
#define SPMD_TRACE_JOURNAL_H

#include "support/arena.h"
#include "trace/log.h"
#include "trace/trace.h"

#define NEVER UINT64_MAX

/* A place in the machine code that calls one function of the library. */
typedef struct {
    const LogEntry *entry;
    const LogEntry *module; /* or NULL */
    const char *function;
    const Location *location; /* or NULL */
    int32_t tag;              /* that of its first message; LOG_NOBODY if they differ */
    bool has_tag;
} JournalSite;

typedef struct JournalOperation JournalOperation;

typedef struct {
    const LogEntry *entry;
    JournalSite *site;
    uint32_t rank, thread;
    uint64_t returned; /* or NEVER */
    JournalOperation *posted;
    uint32_t awaited_count;
    JournalOperation **awaited; /* of earlier calls; NULL for one that is not traced */
    const Location *location;   /* where the site has none; or NULL */
    uint32_t event;             /* in the latest trace */
    bool is_essential;          /* to how the run ended */
} JournalCall;

typedef struct {
    const JournalOperation *first;
    const JournalOperation *dissenter; /* joined with another function or root; or NULL */
    uint32_t joined;
    uint32_t event, drawn; /* in the latest trace: its first join, and how many there are so far */
} JournalRound;

struct JournalOperation {
    const LogEntry *entry, *scope;
    const LogEntry *type;       /* or NULL */
    const LogEntry *completion; /* or NULL */
    JournalCall *call;
    JournalOperation *next;    /* of that call */
    JournalOperation *partner; /* the other end of a message, or the send that a probe sees */
    JournalRound *round;
    bool follows_gap; /* so its partner cannot be told */
    bool is_lost;     /* it ended within a gap */
    bool is_guess;    /* a pending wildcard, which may have taken another message */
    bool is_met;      /* in the latest trace */
    uint32_t event;
};

/* An entry that a timeline can show. */
typedef struct {
    const LogEntry *entry;
    JournalCall *call; /* or NULL */
    union {
        JournalOperation *operation;
        JournalSite *site; /* of a region or a value */
        const char *line;  /* that was printed */
    };
} JournalItem;

typedef struct {
    LogHeader header;      /* of its calls; all zero if it made none */
    GArray *items, *lines; /* JournalItem */
    GPtrArray *calls, *operations, *sites;
    GPtrArray *open;      /* JournalCall * */
    GPtrArray *polls;     /* JournalCall *: those that have failed since it last got on */
    GHashTable *rounds;   /* how many it has joined, by the identity of the scope */
    GHashTable *threads;  /* their numbers plus 1, by the kernel's */
    const LogEntry *exit; /* or NULL */
    uint64_t last_error;  /* when it last wrote to standard error; or 0 */
    bool has_started_up, has_shut_down; /* or is doing so */
} JournalRank;

typedef struct {
    Arena *arena;
    GArray *readers; /* LogReader */
    GStringChunk *texts;
    uint32_t size;
    char **command;
    uint64_t start;
    const LogEntry *ending; /* NULL while the job runs, or if `spmd` did not live to see it end */
    JournalRank *ranks;
    uint64_t gap;        /* the time from which calls are missing; or NEVER */
    const char *damage;  /* a log that is not whole; or NULL */
    const char *refusal; /* why the program cannot be traced; or NULL */
    bool is_cut;         /* a rank's last calls are missing */
    bool lacks_output;
} Journal;

/* Takes what is whole of a damaged log. NULL if the job's own cannot be read, or any is newer. */
Journal *journal_read(const char *folder, GError **error);
void journal_free(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

/* Pairs the operations. journal_read does it. */
void journal_match(Journal *journal);

/* Adds the locations of sites and calls to the job's log. */
void journal_store_places(const Journal *journal, GByteArray *log);

static inline Ending journal_ending(const Journal *journal)
{
    return journal->ending ? journal->ending->tag : ENDING_UNKNOWN;
}

static inline const Location *journal_location(const JournalCall *call)
{
    return call->site->location ? call->site->location : call->location;
}

static inline uint32_t journal_scope_size(const JournalOperation *operation)
{
    return operation->scope->length / sizeof(int32_t);
}

static inline bool journal_is_void(const JournalOperation *operation)
{
    return operation->completion && operation->completion->flags & COMPLETE_IS_VOID;
}

/* Whether it is a message of the program, and not one that stands for a handshake. */
static inline bool journal_is_message(const JournalOperation *operation)
{
    return operation->entry->kind == ENTRY_SEND && operation->entry->tag >= 0 &&
           !journal_is_void(operation);
}

/* Such as "3 MPI_INT, tag 7", as a witness spells it; or NULL. */
const char *journal_text(Journal *journal, const JournalOperation *operation);

typedef struct {
    const JournalCall *call;           /* NULL if the rank is not blocked */
    const JournalOperation *operation; /* or NULL */
    uint32_t peer;                     /* or TRACE_NONE */
    bool is_cause;
} JournalWait;

typedef struct {
    JournalWait *waits; /* for each rank */
    uint32_t count;     /* of those that are blocked */

    /* For how many nanoseconds the ranks must stay as they are for it to be a hang; or NEVER. */
    uint64_t patience;
} Standstill;

/* Who waits for whom where the logs end. */
Standstill journal_standstill(const Journal *journal);

typedef struct {
    uint32_t rank;           /* TRACE_NONE if no rank has failed */
    const JournalCall *call; /* that it was in; or NULL */
    const char *how;         /* such as "is killed by signal 11 (Segmentation fault)" */
    uint64_t time;
    bool may_be_victim; /* of mpiexec, after another's failure */
} Failure;

/* The first rank to fail. */
Failure journal_failure(const Journal *journal);

/* A receive that was given more than it had room for, or a send that none took; or NULL. */
const JournalOperation *journal_truncated(const Journal *journal, uint32_t rank);
const JournalOperation *journal_unreceived(const Journal *journal, uint32_t rank);

/* For a round that has a dissenter: the two calls that disagree. */
const char *journal_dissent(Journal *journal, const JournalRound *round);

/* The events in the order in which they happened. Of a long run it takes the start and the end,
 * about `budget` events in all. It lasts as long as the journal. */
const Trace *journal_trace(Journal *journal, uint32_t budget);

#endif
