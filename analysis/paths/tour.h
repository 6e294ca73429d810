/* A tour is the walk from one root: the activations of functions in it, and what has been seen at
 * each instruction. Private to this folder. */
#ifndef SPMD_ANALYSIS_PATHS_TOUR_H
#define SPMD_ANALYSIS_PATHS_TOUR_H

#include "analysis/call_graph.h"
#include "analysis/doom.h"
#include "analysis/pair_map.h"
#include "analysis/paths/path.h"
#include "analysis/solver.h"

enum { FAR = UINT8_MAX, DEEPEST_CALL = 8 };

/* How many calls by name lie between a function and something; FAR if it never gets there. */
typedef enum {
    TO_SOURCE,  /* a call that makes or moves a token */
    TO_SUBJECT, /* any call with a row or a contract */
    TO_UNSEEN,  /* one of those, or code that might make one */
    TO_SYSTEM,  /* any of those, or a system function without a description */
    TO_THROW,   /* the user's own `throw` */
    GOAL_COUNT
} Goal;

/* What holds for all roots of a program. */
typedef struct {
    Analyses *analyses;
    Program *program;
    const Registry *registry;
    const CallGraph *graph;
    Arena *arena;
    bool is_whole_program;
    bool calls_unknown;
    uint8_t *distances[GOAL_COUNT];
    struct Liveness **liveness; /* by symbol */

    /* By depth of calls. A callee is walked to its end before its caller goes on. */
    Solver *solvers[DEEPEST_CALL + 1];
    uint32_t task_counts[DEEPEST_CALL + 1];
} Survey;

typedef struct {
    const Function *function;
    const uint8_t *fates;
    Arena *arena;
    Spot *call; /* NULL for the root */
    Spot *spots;
    Name first_name;     /* for each register */
    uint32_t first_spot; /* numbers its spots within the tour */
    uint32_t depth, return_count;
    bool is_doomed, is_guarded; /* its call is in a doomed block, or in a `try` block */
} Activation;

/* What became of the tokens of one statement that a call made, or that it moved. */
typedef struct Outcome {
    const void *statement;
    bool is_maker;
    struct Outcome *next;
    Breach *breach;
    bool is_firm; /* lost on a path that rests on no guess */
    bool is_spared;
} Outcome;

/* An instruction of an activation. */
struct Spot {
    Trail trail;
    Activation *activation;
    Activation *entered;
    Path *paths;   /* those that start here */
    Path *passing; /* those that are yet to go on from here, and have nothing to meet */
    Breach *fault;
    Outcome *outcomes;
    uint32_t block;
    Name list;           /* the variable that it stores a new request in; or 0 */
    bool is_spared;      /* some path gets past it without a fault */
    bool is_passed_over; /* some path gets past this call without entering it */
    bool may_be_guarded; /* a test on the way may rule its fault out */
};

typedef enum { NAMES_VALUE, NAMES_LOCAL, NAMES_ALLOCATION, NAMES_HANDLE } NameKind;

typedef struct {
    Spot *spot;
    Name twin;
    uint8_t kind;
    bool was_used;
    uint32_t seen; /* the last collection that found it in use */
    uint64_t size;
    const char *label;
} NameRecord;

struct Tour {
    Survey *survey;
    Arena *arena;
    uint64_t steps, budget;
    GPtrArray *spots; /* by number */
    GArray *names;    /* NameRecord, from first_name */
    Name first_name;
    uint32_t collections;
    PairMap made_names; /* spot, slot -> Name */
    PairMap returns;    /* first spot of an activation, spot -> returns with a token from there */
    Spot *spot;         /* being walked */
    bool is_closed;     /* the root is reachable in a program that calls no unknown code */
    bool is_cut;        /* the path goes no further */
};

static inline uint32_t spot_number(const Spot *spot)
{
    return spot->activation->first_spot + (uint32_t)(spot - spot->activation->spots);
}

static inline bool spot_is_doomed(const Spot *spot)
{
    return spot->activation->is_doomed || fate_is_doomed(spot->activation->fates[spot->block]);
}

static inline const CallSite *spot_site(const Spot *spot)
{
    return &spot->trail.function->calls[spot->trail.instruction->extra];
}

/* survey.c */
Survey survey_new(Analyses *analyses, Arena *arena, bool is_whole_program);
void survey_clear(Survey *survey);
bool survey_calls_out(const Survey *survey,
                      SymbolId function); /* its body does more than compute */
bool survey_returns_twice(const Survey *survey, SymbolId function); /* it calls setjmp */

/* liveness.c */

/* Whether the spot is in a loop that can show nothing on this path. The less is known in it, the
 * sooner it is done with. */
bool tour_is_dull(Tour *tour, const Path *path, const Spot *spot);

/* Drops what is known of registers that the block cannot use; with NO_INDEX, of all of them. */
void tour_drop_registers(Tour *tour, Path *path, const Activation *activation, uint32_t block);

/* names.c */
NameRecord *name_record(const Tour *tour, Name name); /* NULL for a symbol or a constant */
Name names_add(Tour *tour, uint32_t count);
bool name_is_symbol(const Tour *tour, Name name);
bool name_is_object(const Tour *tour, Name name);       /* and so differs from every other object */
bool names_are_apart(const Tour *tour, Name a, Name b); /* they cannot point into one object */
uint64_t name_size(const Tour *tour, Name name);        /* 0 if not known */
const char *name_label(const Tour *tour, Name name);
Datum datum_as_signed(Datum datum, uint32_t bits);
Datum datum_of_constant(Constant constant);
Datum tour_operand(const Tour *tour, const Path *path, Operand operand);
Datum tour_argument(const Tour *tour, const Path *path, uint32_t index); /* sign-extended */
void tour_assign(Tour *tour, Path *path, Name first, Datum *values, uint32_t count);
void tour_set_result(Tour *tour, Path *path, Datum value);

/* A new value, which the current spot makes in that slot. All but NAMES_VALUE are private. */
Datum tour_make(Tour *tour, Path *path, uint32_t slot, NameKind kind);

/* tour.c. These take over the path. */
void tour_root(Tour *tour, const Function *function);
void tour_enter(Tour *tour, Path *path, const Function *callee);
void tour_after_call(Tour *tour, Path *path);
void tour_throw(Tour *tour, Path *path);
bool tour_is_guarded(const Spot *call);

/* instructions.c */
void tour_instruction(Tour *tour, Path *path);
void tour_end_locals(Tour *tour, Path *path, const Activation *activation, bool is_unwinding);

/* calls.c. Returns whether the path is still the caller's to walk on. */
bool tour_call(Tour *tour, Path *path);

void call_escape_arguments(Tour *tour, Path *path);
void call_touch_by_table(Tour *tour, Path *path, const LibcFunction *libc);

/* rows.c */
void tour_row(Tour *tour, Path *path, const Row *row);

/* tokens.c */
bool tokens_matter(const Path *path); /* some token may lead to a breach in code that is near */
void tokens_add(Path *path, const Token *token);
void tokens_spare(const Token *token, bool as_maker);
void tokens_drop(Path *path, guint index); /* it has nothing more to say */
void tokens_give_up(Path *path, guint index);
void tokens_give_up_all(Path *path);
void tokens_meet_unknown(Tour *tour, Path *path, bool only_library);
void tokens_lose(Tour *tour, Path *path, guint index, Breach breach);
void tokens_fault(Tour *tour, Path *path, Breach breach);
void tokens_settle_spot(Tour *tour, const Path *path);
void tokens_count_return(Tour *tour, const Path *path, Activation *activation);

/* What can no longer be reached: all that is private, or the locals in a range of names. */
typedef struct {
    bool is_final, is_by_exception;
    Name first, end;
} Sweep;

bool sweep_finds_dead(const Tour *tour, const Path *path, Sweep sweep, Datum datum);
void tokens_sweep(Tour *tour, Path *path, Sweep sweep);

/* A range of bytes that the program touches. */
typedef struct {
    Touch touch;
    Datum at;
    int64_t bytes;
    Datum array; /* the start of the array that `at` indexes; or UNKNOWN */
    int parameter;
} Access;

enum { TO_END_OF_ARRAY = -1 };

/* Whether it certainly touches the buffer of which at least `bytes` bytes are in use. */
bool access_hits(const Tour *tour, Access access, Datum buffer, int64_t bytes);
void tokens_touch(Tour *tour, Path *path, Access access);

/* lives.c */
enum { HELD_SUBJECT, HELD_SENT, HELD_SENT_BYTES, HELD_RECEIVED, HELD_RECEIVED_BYTES };

typedef struct {
    const LifeCycle *cycle;
    uint8_t trigger;
    Datum subject;
    int parameter;
    HandleKind kind; /* if the life cycle is the library's */
} Happening;

Token *life_find(const Path *path, const LifeCycle *cycle, Datum subject); /* NULL: of any cycle */
bool life_is_shipped(const Tour *tour, const LifeCycle *cycle);
const Predefined *life_predefined(const Tour *tour, HandleKind kind, Datum handle);
bool life_creates(const LifeCycle *cycle, uint8_t trigger);
bool life_is_over(const Token *token); /* no rule moves it any more */
void life_apply(Tour *tour, Path *path, Happening happening);
void life_doubt(Tour *tour, Path *path, Happening happening); /* it may have happened */
void life_shut_down(Tour *tour, Path *path);
void life_touch(Tour *tour, Path *path, guint index, Access access);
void life_sweep(Tour *tour, Path *path, guint index, Sweep sweep);

#endif
