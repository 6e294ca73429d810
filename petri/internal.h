/* What the explorer's own files share. */
#ifndef SPMD_PETRI_INTERNAL_H
#define SPMD_PETRI_INTERNAL_H

#include "machine/access.h"
#include "machine/arithmetic.h"
#include "petri/explorer.h"

/* A guess about an opaque value. What is found on every side of it does not depend on it. */
typedef struct Doubt {
    const struct Doubt *parent;
    const struct Doubt *sides; /* it and its alternatives */
    uint32_t side_count;
} Doubt;

typedef struct Decision {
    const struct Decision *earlier;
    uint64_t identity;
    uint32_t outcome;
} Decision;

typedef struct LoopDecision {
    const struct LoopDecision *earlier;
    const Instruction *branch;
    uint32_t rank, round;
    uint64_t state; /* blind hash */
} LoopDecision;

typedef struct Report {
    const struct Report *earlier;
    Witnessed witnessed;
    const Doubt *doubt;
    uint64_t at;    /* in firings */
    uint32_t stall; /* that must be resolved for it to hold; or 0 */
} Report;

typedef struct Recorded Recorded;

/* The lists are immutable, so that branches share their past. */
struct History {
    const Report *reports;
    const Recorded *recorded;
    const Doubt *doubt;
    const Decision *decisions;
    uint64_t decision_hash;
    const LoopDecision *loop_decisions;
    const Instruction *first_count; /* the first test of a loop against an opaque count */
    Race race;
    uint32_t stalls;
    bool left_a_loop, is_holding, lost_events;
    bool passed_library; /* a function whose contract does not say what it does with MPI */
};

typedef enum {
    CHOOSE_MATCH,    /* `first` is a posted receive, `second` a message */
    CHOOSE_PROBE,    /* `second` is a message */
    CHOOSE_COMPLETE, /* `first` is a position among the call's requests, or `subset` several */
    CHOOSE_MISS,     /* a poll fails, though it could succeed */
    CHOOSE_FAIL,     /* a poll fails, as it must */
    CHOOSE_BUFFER,   /* the library lets the rank go on early */
    CHOOSE_CANCEL,
    CHOOSE_TURN, /* of a rank at a contested call; with `first` set, a try fails */
    CHOOSE_SIDE, /* `first` is the successor of an opaque branch */
} ChoiceKind;

typedef struct {
    ChoiceKind kind;
    uint32_t rank, first, second;
    uint64_t subset;
    bool is_racing;
    bool is_for_all;    /* CHOOSE_SIDE: every rank takes it, whatever value it tests */
    const Doubt *doubt; /* that taking it adds; or NULL */
} Choice;

struct Explorer {
    Arena *arena;
    Net *net;
    Machine *machine;
    const Vocabulary *vocabulary;
    ExploreRequest request;
    ExploreResult result;
    const Communicator *world, **selves;
    const Datatype **predefined_types;
    Value words[WORD_COUNT];
    uint64_t waiting_slots; /* of all branches that wait */
    bool keeps_clocks;
    bool keeps_touches;
    bool has_exclusive_locks, has_fetches; /* anywhere in the program */
    SymbolId thread_flush;     /* the function by which threads refresh their view; or NO_INDEX */
    GHashTable *element_types; /* BasicType -> Datatype */
    GHashTable *teams;         /* context -> Communicator, of those that no call makes */

    Marking *marking; /* being run */
    uint32_t current; /* the rank whose transition is firing */
    uint32_t *agenda; /* a ring of the ranks that may be able to fire */
    bool *is_on_agenda;
    uint32_t agenda_first, agenda_count;
    bool is_looking_ahead; /* on a scratch marking: observers hear nothing */
    const Event *heard;    /* by the observers now; or NULL */
    bool is_alone;         /* it runs one rank, and its user decides what each receive takes */
    bool is_fatal;         /* an observer said so of the last event */
    bool returns_error;    /* likewise */
    GPtrArray *packings;   /* Call: the first ones of the run, of any rank and path */
    uint64_t impatient_at; /* the step at which to think of leaving a long loop */
    bool has_left_a_loop;  /* on any path */
    uint64_t doubtful_steps;
    uint32_t recorded_count;

    GQueue pending, doubtful; /* branches not yet taken */
    GHashTable *visited;
    GHashTable *chosen_results; /* the input terms that stand for a call's success or failure */
    GArray *doubted;            /* Report: findings that so far rest on a doubt */
};

/* explore.c */
void explorer_begin(Explorer *explorer); /* at the initial marking */
void explorer_wake(Explorer *explorer, uint32_t rank);
bool explorer_emit(Explorer *explorer, Event event); /* false if it was fatal */
void explorer_settle(Explorer *explorer);
void explorer_doubt(Explorer *explorer);
void explorer_stop_rank(Explorer *explorer, uint32_t rank);

/* What a rank does from now on is unknown to anyone, and comes after what it has done so far. */
Moment rank_tick(Explorer *explorer, Rank *rank);

/* The tick that will first tell others of what the rank does now. */
static inline Moment rank_now(const Rank *rank)
{
    return (Moment){rank->worker.actor, 1 + clock_tick(rank->clock, rank->worker.actor)};
}

static inline Rank *own_rank(Explorer *explorer, uint32_t rank)
{
    return marking_rank(explorer->machine, explorer->marking, rank);
}

static inline const Rank *peek_rank(const Explorer *explorer, uint32_t rank)
{
    return explorer->marking->ranks[rank];
}

static inline int64_t word_number(const Explorer *explorer, Word word)
{
    return (int64_t)explorer->words[word].bits;
}

/* reports.c: hands the path's findings to the result; true if it had none. */
bool reports_commit(Explorer *explorer, bool is_cut_short);

/* call.c: NULL if the call does not fit its row. */
Call *call_bind(Explorer *explorer, Rank *rank, Place *place, const CallSite *site,
                const Value *arguments);

/* The string in a role, in the explorer's arena; NULL if it is not known. */
const char *call_text(Explorer *explorer, const Call *call);
Scalar call_element_type(const Explorer *explorer, const Call *call, int parameter);

/* Writes to element `index` of the nth output in a role. */
void call_output(Explorer *explorer, const Call *call, Role role, int nth, int64_t index,
                 Value value);

/* regions.c */
void call_bind_data(Explorer *explorer, Rank *rank, Call *call);
Object *region_read(Explorer *explorer, uint32_t rank, Region region);
void region_write(Explorer *explorer, uint32_t rank, Region region, const Object *payload,
                  uint64_t offset, uint64_t length);
const Datatype *call_element_datatype(Explorer *explorer, const Call *call, Role stride);
const Datatype *explorer_element_datatype(Explorer *explorer, const BasicType *element);
void call_watch_buffers(Explorer *explorer, const Call *call, int change);

/* handles.c */
uint32_t handle_find(const Rank *rank, HandleKind kind, Value value);
Value handle_value(uint32_t index);
Value handle_null(const Explorer *explorer, HandleKind kind);
Scalar handle_scalar(const Explorer *explorer, HandleKind kind);
uint32_t handle_create(Explorer *explorer, const Call *call, Handle handle, Trigger trigger);
void handle_output(Explorer *explorer, const Call *call, Value value);
void handle_store(Explorer *explorer, const Call *call, Role role, Value value);
bool handle_move(Explorer *explorer, const Call *call, Handle *handle, Trigger trigger,
                 int parameter);

/* Applies the rule for `step.handle`, of `step.cycle`; false if a violation was fatal. */
bool token_move(Explorer *explorer, Event step, uint8_t trigger);
const Location *process_loop(const Process *process); /* the innermost that it is in; or NULL */
void handles_end(Explorer *explorer, const Call *call, Trigger trigger);
bool handles_apply_call(Explorer *explorer, const Call *call);
const Members *handle_group(Explorer *explorer, const Rank *rank, Value value);

/* fire.c */
void fire_rank(Explorer *explorer, uint32_t world_rank);
void fire_done(Explorer *explorer, uint32_t rank); /* its waiting transition has fired */
void fire_unmodelled(Explorer *explorer, const Call *call);
Value answer_in_skipped_code(void *data, Process *process, const Row *row, const CallSite *site,
                             const Value *arguments);

/* obligations.c and duties.c, for the current rank. It is at a call of `party`; it has come back
 * from a call, perhaps of none; it passes buffers to `call`; it touches memory; it ends. */
void obligations_enter(Explorer *explorer, const Party *party);
void obligations_leave(Explorer *explorer);
void obligations_hear_call(Explorer *explorer, const Call *call);
void duties_hear_access(Explorer *explorer, const Event *access);
void obligations_end(Explorer *explorer);

/* messages.c */
bool messages_accepts(const Call *receive, const Call *send);
void messages_post(Explorer *explorer, uint32_t world_rank, uint32_t request);
void messages_match(Explorer *explorer, uint32_t world_rank, uint32_t receive, uint32_t message);
void messages_match_certain(Explorer *explorer, uint32_t rank);
bool messages_probe(Explorer *explorer, uint32_t world_rank);
void messages_finish_probe(Explorer *explorer, uint32_t world_rank, uint32_t position);
void messages_cancel(Explorer *explorer, const Call *call);
bool messages_can_cancel(const Explorer *explorer, const Call *call);
void messages_buffer(Explorer *explorer, uint32_t rank, uint32_t request, uint32_t stall);

/* The messages that `call` could take now, at most one from each sender. The first `earlier` posted
 * receives have priority. */
void messages_candidates(const Explorer *explorer, const Call *call, uint32_t earlier,
                         GArray *found);

/* requests.c */
uint32_t request_create(Explorer *explorer, Call *call);

/* A hold owns a call's buffers, until a later call on the same object lets go of them. */
void hold_create(Explorer *explorer, Call *call);
void request_disown_buffers(Explorer *explorer, Request *request);
void hold_release(Explorer *explorer, const Call *call);
void request_start(Explorer *explorer, uint32_t world_rank, uint32_t handle);
void request_progressed(Explorer *explorer, uint32_t world_rank, uint32_t request);
void request_release(Explorer *explorer, uint32_t world_rank, uint32_t request);
uint32_t requests_awaited(const Rank *rank, const uint32_t **requests);
bool requests_complete_certain(Explorer *explorer, uint32_t world_rank);
void requests_complete(Explorer *explorer, const Choice *choice);
bool requests_drain_buffer(Explorer *explorer, uint32_t rank); /* true once it is empty */
void status_write(Explorer *explorer, const Call *call, Role role, int64_t index, Status status);
Value status_bytes(Explorer *explorer, const Call *call);
Value region_status_bytes(Region region);
Value status_count(Value bytes, const Datatype *type);
enum { STATUS_CANCELLED = -1 };

/* collectives.c */
void collective_join(Explorer *explorer, Call *call, uint32_t request);
void collective_finish_round(Explorer *explorer, uint32_t index); /* that all have joined */
bool collective_may_leave(const Explorer *explorer, uint32_t rank, uint32_t request,
                          uint32_t *missing);
void collective_leave_early(Explorer *explorer, uint32_t rank, uint32_t request, uint32_t stall);

/* reduction.c: `right` is the contribution of the lower rank. Takes over `left`; NULL if a size is
 * not known. */
Object *payloads_combine(Explorer *explorer, const Call *call, Object *left, const Object *right);
Value payload_element(const Object *payload, uint64_t offset, const BasicType *type);
Value elements_compare(Machine *machine, const BasicType *type, uint8_t outcomes, Value a, Value b);

/* communicators.c */
bool communicator_prepare(Explorer *explorer, Call *call);
void communicators_make(Explorer *explorer, const Round *round);
bool bridges_meet(const Round *a, const Round *b);
void bridge_make(Explorer *explorer, const Round *a, const Round *b);
uint64_t context_new(Explorer *explorer, uint32_t world_rank);

/* graphs.c and grids.c */
bool graph_prepare(Explorer *explorer, Call *call);
const Neighbours *graph_neighbours(Explorer *explorer, const Call *const *calls, uint32_t size);
const Neighbours *grid_neighbours(Explorer *explorer, const Communicator *grid);
bool graph_answer(Explorer *explorer, const Call *call);

/* partitions.c */
bool partitions_prepare(Explorer *explorer, Call *call);
void partitions_mark(Explorer *explorer, const Call *call);
bool partitions_see_arrival(Explorer *explorer, const Call *call, Request *request); /* if known */

/* attributes.c */
bool attributes_interpose(Explorer *explorer, const Call *call); /* true if a callback runs first */
void attributes_inherit(Explorer *explorer, const Call *call, Value object);
void attribute_set(Explorer *explorer, const Call *call);
bool attribute_answer(Explorer *explorer, const Call *call);

/* errors.c */
ErrorMode call_error_mode(Explorer *explorer, const Call *call);
ErrorMode error_mode_of(const Explorer *explorer, Value handler);
void error_mode_set(Explorer *explorer, const Call *call);

/* groups.c, type_constructors.c, queries.c, grids.c, packing.c */
void group_make(Explorer *explorer, const Call *call);
void type_make(Explorer *explorer, const Call *call);
Value query_answer(Explorer *explorer, const Call *call);
void query_forget_outputs(Explorer *explorer, const Call *call);
bool grid_answer(Explorer *explorer, const Call *call);
void local_data_move(Explorer *explorer, const Call *call);

/* choices.c */
void choices_find(Explorer *explorer, GArray *choices);
void choice_take(Explorer *explorer, const Choice *choice);
bool has_deciding_rank(const Explorer *explorer);

/* stalls.c */
void rank_buffer(Explorer *explorer, uint32_t world_rank, uint32_t stall);
bool stall_resolve(Explorer *explorer); /* false at a deadlock */

/* decisions.c */
bool decision_recall(Explorer *explorer, uint32_t rank);
bool decisions_find(Explorer *explorer, GArray *choices); /* false if no rank is deciding */
void decision_take(Explorer *explorer, const Choice *choice);

/* long_loops.c */
void long_loop_consider(Explorer *explorer);
bool long_loop_resolve(Explorer *explorer); /* true if ranks were held, and now go on */

#endif
