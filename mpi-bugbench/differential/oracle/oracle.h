/* An exhaustive model checker for the programs of ../description.py. It shares no code with the
 * product, and has no reduction: every step of every rank and of the library is tried in every
 * state. */
#ifndef SPMD_ORACLE_H
#define SPMD_ORACLE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    MAX_RANKS = 4,
    MAX_COMMUNICATORS = 3,
    MAX_VARIABLES = 40,
    MAX_REQUESTS = 10,
    MAX_PENDING = 10,
    MAX_LINES = 2048,
};

/* The first variables. Each communicator then has two: the rank in it, and its size. */
enum { SOURCE, TAG, LENGTH, FLAG, INDEX, INPUT, FIRST_RANK };

enum { ANY = -1, NO_PROCESS = -2, UNDEFINED = INT8_MIN };

typedef enum { SET, UNLESS, SEND, RECEIVE, JOIN, PROBE, COMPLETE, END, ACTION_COUNT } Action;

typedef enum {
    PLAIN,
    SYNCHRONOUS,
    BUFFERED,
    READY,
    CLAIMING, /* MPI_Mprobe and MPI_Mrecv */
    ONE_OF,
    SOME_OF,
    FROM_ALL,
    FROM_ROOT,
    TO_ROOT,
    FROM_LOWER,
    SPLIT,
    FORM_COUNT
} Form;

typedef enum {
    ARG_SLOT,
    ARG_COMM,
    ARG_PEER, /* or the root */
    ARG_TAG,  /* of a collective, a number for its function and operator */
    ARG_COUNT,
    ARG_IS_REAL,
    ARG_VALUE,
    ARG_TARGET, /* a variable, or 0 for none; where to jump; the communicator that a split makes */
    ARG_KEY,
    ARG_POLLS,
    ARG_HAS_STATUS,
    ARG_KINDS
} Argument;

/* A term of an expression in postfix order: a number, or else an operator. */
typedef struct {
    char sign;
    int number;
} Term;

typedef struct {
    Action action;
    Form form;
    int line;
    GArray *arguments[ARG_KINDS]; /* of Term; 0 if absent */
} Instruction;

typedef struct {
    int size, inputs;
    GArray *code;
} Program;

/* A send or receive that has not matched, or a part in a collective that not all have joined. */
typedef struct {
    int16_t line;
    uint16_t posted; /* of a ready send, the slots of the receives that were there before it */
    int8_t action, form, context, comm, own, peer, tag, count, is_real, value, key;
    int8_t slot; /* or ANY, once the library has let the request finish */
    int8_t is_claimed, padding;
} Operation;

typedef struct {
    enum __attribute__((packed)) { UNUSED, ACTIVE, FINISHED } state;
    int8_t target, value, source, tag, length;
} Request;

typedef struct {
    int16_t next, pending_count;
    Operation pending[MAX_PENDING]; /* oldest first */
    Request requests[MAX_REQUESTS];
    int8_t variables[MAX_VARIABLES];
    int8_t members[MAX_COMMUNICATORS][MAX_RANKS];
} Rank;

/* Has no hidden padding, so that states compare as bytes. */
typedef struct {
    Rank ranks[MAX_RANKS];
} State;

/* Equal ranks are stored once. */
typedef struct {
    const Rank *ranks[MAX_RANKS];
} StoredState;

typedef enum {
    HANG,
    NEEDS_BUFFER,
    NEEDS_EARLY_LEAVE,
    EARLY_READY_SEND,
    UNMATCHED,
    MISMATCH,
    TRUNCATION,
    WRONG_TYPE,
    FAULT_COUNT
} Fault;

typedef enum {
    STEP_IDLE,     /* a poll or probe that changes nothing outside its rank */
    STEP_PROGRESS, /* one that every library must take in the end */
    STEP_FAVOUR,   /* buffering, or leaving a collective early */
    STEP_FATAL,
} StepKind;

typedef struct {
    const Program *program;
    const char *refusal; /* why the program is outside what the oracle judges */
    bool faults[FAULT_COUNT][MAX_LINES];
    bool is_reached[MAX_LINES];
    bool can_succeed;
    uint32_t current, state_count, state_limit;
    StoredState *states;
    GHashTable *known, *known_ranks;
    GArray *edges;
} Search;

State state_initial(Search *search, int input);
void state_expand(Search *search, const State *state);
bool operation_may_be_favoured(const State *state, int rank, const Operation *operation);
bool operation_is_abandoned(const Search *search, const State *state, int rank,
                            const Operation *operation);
const Instruction *rank_instruction(const Search *search, const Rank *rank);

void search_add_step(Search *search, const State *next, StepKind kind);
void search_run(Search *search);

#endif
