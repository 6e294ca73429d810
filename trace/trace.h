/* What the ranks did, in an order in which it can happen: a finding's witness, or a real run. */
#ifndef SPMD_TRACE_TRACE_H
#define SPMD_TRACE_TRACE_H

#include "support/location.h"

#include <stddef.h>

/* Ranks are those of the world. Events name each other by their position, and only earlier ones. */
#define TRACE_NONE UINT32_MAX
#define TRACE_ANY (UINT32_MAX - 1) /* the peer of a wildcard */

/* `cause` of each kind is in brackets. */
typedef enum {
    TRACE_CALL,     /* enters the library function `text`; mere queries are left out */
    TRACE_RETURN,   /* [call] */
    TRACE_SEND,     /* [call] posts a message of `number` bytes to `peer` */
    TRACE_RECEIVE,  /* [call] posts a receive from `peer` */
    TRACE_MATCH,    /* [receive] takes the send `partner` of `peer` */
    TRACE_PROBE,    /* [call] sees the send `partner` of `peer` */
    TRACE_JOIN,     /* [call] a round of `number`, with first join `partner` and root `peer` */
    TRACE_BUFFER,   /* [send or join] the library lets it finish before the others are there */
    TRACE_COMPLETE, /* [send, receive or join] the current call learns that it has finished */
    TRACE_ACCESS,   /* [call] touches `number` bytes of the memory of `peer` */
    TRACE_TOKEN,    /* [its last move] a handle moves to the obligation place `text`, or to none */
    TRACE_NOTE,     /* the checker says `text`: a poll fails, a branch is guessed, a loop is left */
    TRACE_PRINT,    /* the program writes the line `text` */
    TRACE_ENTER,    /* the program begins its region `text` */
    TRACE_LEAVE,    /* [enter] */
    TRACE_VALUE,    /* the program shows a named value, spelled in `text` */
    TRACE_END,      /* the process ends well */
    TRACE_FAIL,     /* it ends the job; `text` may say how */
} TraceKind;

typedef struct {
    TraceKind kind;
    uint32_t rank;
    uint32_t cause, partner, peer; /* each may be TRACE_NONE */
    int64_t number;                /* -1 if it is not known */
    uint64_t time;                 /* in a real run: nanoseconds since its start */
    const char *text; /* of a send, receive, join or access: such as "3 MPI_INT, tag 7"; or NULL */
    const Location *location; /* or NULL */
    uint32_t thread;          /* of the rank; 0 is its first */
} TraceEvent;

/* A rank that is blocked where the trace ends. */
typedef struct {
    uint32_t rank;
    uint32_t peer;  /* or TRACE_NONE */
    uint32_t event; /* the send, receive, join or call that cannot finish */
    bool is_cause;  /* it is in the cycle, or at the end of the chain, that holds the others up */
} TraceWait;

/* What makes the program take this path. Each list ends with NULL, and may be NULL. */
typedef struct {
    const char *const *arguments;   /* argv[1..] */
    const char *const *environment; /* NAME=value */
    const char *const *others;      /* in words, such as a file that exists */
    const char *typed;              /* standard input; or NULL */
} TraceInputs;

typedef struct {
    uint32_t size; /* ranks */
    uint32_t event_count, wait_count;
    const TraceEvent *events;
    const TraceWait *waits;
    TraceInputs inputs;
    uint32_t fault_rank; /* where the finding shows; or TRACE_NONE */
    bool is_real;        /* so events have times */
    bool is_partial;     /* rounds of a loop, or the end, are left out */
} Trace;

/* The call that an event goes back to through its causes; or TRACE_NONE. */
uint32_t trace_call_of(const Trace *trace, uint32_t event);

#endif
