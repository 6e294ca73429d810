/* The machine performs the net's local steps: it runs one rank's code from one control place to
 * the next, on concrete, input and opaque values. It knows nothing of other ranks. */
#ifndef SPMD_MACHINE_MACHINE_H
#define SPMD_MACHINE_MACHINE_H

#include "analysis/control.h"
#include "analysis/slice.h"
#include "machine/inputs.h"
#include "machine/memory.h"
#include "machine/targets.h"
#include "support/pulse.h"

typedef struct FloatTable FloatTable;
typedef struct Machine Machine;
typedef struct Process Process;
typedef struct Summary Summary;
typedef struct NativeCall NativeCall;
typedef void Native(NativeCall *call);

/* What earlier executions of a loop have shown. */
typedef struct {
    bool is_exhausted;   /* it has run out of fuel */
    bool is_untraceable; /* its footprint could not be worked out */
    uint8_t fuel_factor; /* 0 until asked for */
    uint64_t skip_steps; /* that skipping it last took */
} LoopRecord;

/* A function, prepared for running. */
typedef struct {
    const Function *function;
    const FunctionControl *control;
    const Value *constants;
    uint32_t slot_count; /* its registers, then one counter for each loop */
    LoopRecord *loops;
    uint64_t *live_out; /* a bit set for each block; computed on demand */
} Code;

typedef struct {
    Code *code;
    uint32_t block, pc;
    uint32_t base;       /* of its slots */
    uint32_t stack_base; /* the stack objects that were there before it */
    uint64_t extra_arguments;
    bool stops_on_return, is_interposed;
    bool is_nested_region; /* of a team: it runs with one thread */
} Frame;

/* A loop in one frame, and a round of it. */
typedef struct {
    uint32_t depth, loop, round;
} LoopRound;

typedef struct {
    Value function, argument;
} ExitHandler;

typedef enum { PHASE_CONSTRUCTORS, PHASE_MAIN, PHASE_EXIT_HANDLERS } Phase;

/* A thread's place in its team. Outside a team that really runs, it is all 0. */
typedef struct {
    uint32_t team_size;
    Value number;           /* opaque in a task, which any thread may run */
    uint32_t serial_levels; /* the regions that it has begun inside the team's */
    uint32_t ordered_loops_begun, ordered_loops_ended;
    bool has_exited;       /* it goes on to end the process */
    GArray *locals;        /* ObjectId; NULL for the first thread, which has the store's stack */
    uint64_t library_data; /* likewise 0 */
    uint64_t yielded_for;  /* the start of the loop that it last paused for; see STOP_YIELD */
} ThreadState;

/* The store of a rank and the call stack of its running thread. */
struct Process {
    uint32_t rank;
    Memory memory;
    Frame *frames;
    uint32_t depth, frame_capacity;
    Value *slots;
    uint32_t slot_capacity;

    Phase phase;
    uint32_t next_routine; /* constructor or destructor */
    GArray *exit_handlers; /* or NULL */
    const Location *exit_location;
    const Instruction *last_jump; /* of the outermost function */
    Value argument_count, arguments;
    uint64_t exception;    /* in flight */
    uint64_t library_data; /* address of the library models' own variables; or 0 */

    ThreadState thread;

    uint8_t watched_kinds; /* a bit for each ObjectKind of which every object is watched */
    bool yields;           /* others may be about to touch its memory; see STOP_YIELD */
    bool idles;            /* its polls keep failing, so it stores irrelevant values as opaque */
    uint32_t watchers;     /* of all its objects together */
    uint64_t watched_at;   /* its clock when it last touched an object that has any */
    uint32_t pattern;      /* a sum over the calls that it has made, and their partners */
    uint64_t opaque_count;
    uint64_t work;     /* steps that it has run itself */
    LoopRound hold;    /* stop on entering this round, if depth is not 0 */
    LoopRound leaving; /* take this loop's exit when it is tested, if depth is not 0 */
};

typedef enum {
    STOP_NONE,
    STOP_CALL,      /* before a row, a party, a team's step, or unknown code that may communicate */
    STOP_CAME_BACK, /* from a frame that stops on its return */
    STOP_DECISION,  /* before a branch on an opaque value that changes communication */
    STOP_HELD,      /* at the start of the round in `hold` */
    STOP_YIELD,     /* in a long loop, to let others catch up before the rest of it is skipped */
    STOP_THREAD_END, /* of any but the first */
    STOP_EXITED,     /* with success */
    STOP_FAILED,     /* the job ends: an abort, a crash, or an exit with a failure */
    STOP_LOST,       /* the machine cannot go on; it has stated a bound */
    STOP_BUDGET,
    STOP_RETURNED, /* from machine_run_function's function */
} Stop;

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_FREE } AccessKind;

/* If `period` is not 0, only the first `width` of every `period` bytes are touched. Such an access
 * is never certain. */
typedef struct {
    AccessKind kind;
    bool is_certain;
    uint64_t address, length;
    uint64_t period, width;
} Access;

typedef struct {
    void *data;
    /* Answers a call whose row does not communicate, inside code that is being skipped. */
    Value (*answer)(void *data, Process *process, const Row *row, const CallSite *site,
                    const Value *arguments);
    /* The program touched an object that has watchers. An access that is not certain may be a
     * mere question: the hook objects to it by machine_lesser_bound, and does nothing else. */
    void (*access)(void *data, Process *process, Access access);
} MachineHooks;

typedef struct {
    bool is_resolved, was_called, is_party, is_team_step;
    bool is_predefined; /* a handle of the library, which has an image */
    Native *native;
    const Row *row;
    Code *code;
    Object *image; /* of a global, before any rank has written to it */
} SymbolInfo;

struct Machine {
    Arena *arena;
    Program *program;
    const Registry *registry;
    Analyses *analyses;
    uint32_t symbol_count;
    SymbolInfo *symbols;
    TargetTable *targets;
    FloatTable *floats;
    Inputs *inputs;
    MachineHooks hooks;

    Pulse pulse;
    uint64_t steps, step_limit;
    uint64_t fuel[RELEVANCE_DIRECT + 1]; /* for one execution of a loop that can be skipped */
    GPtrArray *assumed_guards;           /* see CheckRequest; or NULL */
    bool skips_left_rounds; /* a loop that is left early gets the effects of its other rounds */
    uint32_t return_depth;
    Stop stop;                  /* set by whatever ends the current instruction's run */
    Summary *summary;           /* while code is being skipped */
    const Location *skipped_at; /* while an access of skipped code is being reported */
    GPtrArray *assumptions;     /* of all runs: what the verdict relies on */
    const char *lesser_bound;   /* see machine_lesser_bound */
    const char *bound;          /* the first thing that this run left out; or NULL */
};

Machine *machine_new(Program *program, const Registry *registry, Analyses *analyses);
void machine_free(Machine *machine);

/* States the reason why this run cannot verify, unless it has one. */
void machine_bound(Machine *machine, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Likewise, but the reason is given only if there is no other. */
void machine_lesser_bound(Machine *machine, const char *what, Location location);

/* `text` is a constant string. */
void machine_assume(Machine *machine, const char *text);

/* "file.c:12", for such reasons. */
const char *machine_place(Machine *machine, Location location);

/* A rank about to run its constructors. `arguments` is NULL if the command line is an input. */
Process *process_new(Machine *machine, char *const *arguments);
Process *process_clone(Machine *machine, const Process *process);
void process_free(Process *process);
Hash process_hash(Machine *machine, const Process *process);

static inline bool process_watches(const Process *process, const Object *object)
{
    return object && (object->watchers > 0 ||
                      ((process->watched_kinds >> object->kind & 1) && !object->is_read_only));
}

/* Sets which kinds of object are all watched. */
static inline void process_watch_kinds(Process *process, uint8_t kinds)
{
    process->watchers += (kinds != 0) - (process->watched_kinds != 0);
    process->watched_kinds = kinds;
}

static inline Frame *process_frame(const Process *process)
{
    return &process->frames[process->depth - 1];
}

static inline const Instruction *frame_instruction(const Frame *frame)
{
    return &frame->code->function->instructions[frame->pc];
}

static inline Value frame_value(const Process *process, const Frame *frame, Operand operand)
{
    return operand < 0 ? frame->code->constants[~operand] : process->slots[frame->base + operand];
}

/* A loop's slot holds the rounds completed in `ref`. If the loop can be skipped, `bits` is the
 * clock and `kind` the number of heap objects at its start. If not, `bits` holds the pattern before
 * this round and that of the last one, and `kind` whether the last two rounds had the same. */
static inline Value *frame_loop_slot(const Process *process, const Frame *frame, uint32_t loop)
{
    return &process->slots[frame->base + frame->code->function->register_count + loop];
}

static inline uint32_t frame_rounds(const Process *process, const Frame *frame, uint32_t loop)
{
    return frame_loop_slot(process, frame, loop)->ref;
}

/* Whether the loop's last two rounds made the same calls to the same partners. */
static inline bool frame_loop_is_steady(const Process *process, const Frame *frame, uint32_t loop)
{
    return frame_loop_slot(process, frame, loop)->kind;
}

/* Where the process is, in the innermost frame that is the user's own code. */
const Location *process_location(const Machine *machine, const Process *process);

Stop machine_run(Machine *machine, Process *process);

/* Runs a function to its end on top of the current frames. If this is false, the process is of no
 * further use. */
bool machine_run_function(Machine *machine, Process *process, Value function,
                          const Value *arguments, uint32_t count);

/* After STOP_CALL: runs a function first, and then comes to the call again. False if it has no
 * body. */
bool machine_interpose(Machine *machine, Process *process, Value function, const Value *arguments,
                       uint32_t count);

/* After STOP_CALL: the callee, or NO_INDEX for a pointer of unknown value; and going on. */
SymbolId machine_callee(const Machine *machine, const Process *process);
void machine_finish_call(Process *process, Value result);
void machine_skip_call(Machine *machine, Process *process);

/* After STOP_DECISION. The exit side is the one of two that leaves the loop; or NO_INDEX. */
uint32_t frame_exit_side(const Frame *frame);
bool frame_successor_is_doomed(const Frame *frame, uint32_t successor);
void machine_take(Machine *machine, Process *process, uint32_t successor);

/* Makes the registers that no communication depends on opaque, so that states can repeat. */
void machine_forget_irrelevant(Machine *machine, Process *process);

/* The block that tests once in every round whether to leave the loop; or NO_INDEX. */
uint32_t code_loop_test(const Code *code, uint32_t loop);

#endif
