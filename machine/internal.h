/* What the machine's own files share. */
#ifndef SPMD_MACHINE_INTERNAL_H
#define SPMD_MACHINE_INTERNAL_H

#include "machine/native.h"
#include "machine/suspects.h"

enum { MAX_CALL_DEPTH = 10000, PADDED_ARGUMENTS = 8 };

/* While code is being skipped, an opaque value that it made has this identity. */
enum { PENDING_IDENTITY = 0 };

typedef struct {
    uint64_t address;
    uint32_t bytes;
} Written;

struct Summary {
    bool changed; /* in this pass */
    bool threw;
    bool is_private; /* it read something that `digest` does not account for */
    uint64_t digest; /* of all that it read: equal digests mean equal results, on any rank */
    GArray *written; /* the cells that hold PENDING_IDENTITY */
    GHashTable *smears;
    GHashTable *gathered; /* the pointers found at a set of places */
    bool moved_pointers;  /* in this pass, so that `gathered` is out of date */
    Value *allocation;    /* what the call being evaluated allocated in an earlier pass */
    Suspects *suspects;   /* if set, possible accesses to watched objects go there */
};

/* machine.c */
const SymbolInfo *machine_symbol(Machine *machine, SymbolId id);
Object *machine_global_image(Machine *machine, SymbolId id);
SymbolId machine_function_at(const Machine *machine, uint64_t address);

/* access.c */
uint64_t machine_add_object(Machine *machine, Process *process, Object *object);
uint64_t machine_add_local(Machine *machine, Process *process, const Local *local, Value count);
void machine_pop_stack(Machine *machine, Process *process, uint32_t stack_count);

static inline uint32_t process_stack_count(const Process *process)
{
    return process->thread.locals ? process->thread.locals->len : process->memory.stack_count;
}

void machine_report(Machine *machine, Process *process, Access access);
void machine_report_access(Machine *machine, Process *process, const Object *object,
                           AccessKind kind, uint64_t address, uint64_t length, bool is_certain);

/* weak.c: accesses that may or may not happen, at any of a set of places. A length of 0 reaches to
 * the end of the object. */
Value value_join(Machine *machine, Value a, Value b);
Value weak_load(Machine *machine, Process *process, uint32_t places, Scalar type);
void weak_store(Machine *machine, Process *process, uint32_t places, Scalar type, Value value);
void weak_smear(Machine *machine, Process *process, uint32_t places, uint64_t length,
                uint32_t new_targets);
void weak_report(Machine *machine, Process *process, AccessKind kind, uint32_t places,
                 uint64_t length);
uint32_t weak_gather(Machine *machine, Process *process, uint32_t places, uint64_t length);

/* frames.c */
Stop process_start_next(Machine *machine, Process *process);
void process_push(Machine *machine, Process *process, Code *code, const CallSite *site,
                  const Value *arguments, uint32_t count);
void process_return(Machine *machine, Process *process, const Value *results, uint32_t count);
void process_unwind(Machine *machine, Process *process);
bool process_would_catch(Machine *machine, Process *process, Value thrown);
Value landing_selector(Machine *machine, Process *process, const Code *code,
                       const Instruction *landing, Value thrown);
void process_end_scope(Machine *machine, Process *process, Value address);

/* scopes.c: before a variable-length array is made, perhaps again. `earlier` is in its register. */
void process_end_earlier_array(Machine *machine, Process *process, const Local *local,
                               Value earlier);

/* calls.c */
void machine_call(Machine *machine, Process *process);
void native_shallow(NativeCall *call); /* may write where its arguments point, and no further */
void call_native(NativeCall *call, Native *native);
void machine_start_arguments(Machine *machine, Process *process, Value list, Value arguments);

/* run.c */
uint32_t block_exit_side(const Function *function, uint32_t index); /* see frame_exit_side */
void machine_arrive(Machine *machine, Process *process, uint32_t from, uint32_t block);

/* summary.c: skips from the frame's position, a terminator, to `join`. */
void machine_skip_region(Machine *machine, Process *process, uint32_t join);

/* Likewise from the start of a round. */
void machine_skip_loop(Machine *machine, Process *process, uint32_t loop);

/* Likewise from the test of a loop that communicates, over its remaining rounds, to its exit. */
void machine_skip_rounds(Machine *machine, Process *process);

/* Code that has just been skipped, while the frame is still where it starts. */
typedef struct {
    Suspects *suspects;
    uint32_t join;
    bool is_loop;                /* it starts with a round, and not at an opaque branch */
    Value *registers, *arriving; /* what it leaves in the frame, and in the join's phis */
} Skipped;

/* footprint.c: reports each suspect as certain, as uncertain or not at all, and fills in the final
 * values of a loop's counters. False if the code could not be followed. */
bool footprint_judge(Machine *machine, Process *process, const Skipped *skipped);

/* liveness.c: a bit set of the registers that may be read from the frame's position on. */
uint64_t *frame_live_registers(Machine *machine, const Frame *frame);
/* The value of an operand; or an opaque one, if no communication depends on it. */
Value value_if_relevant(Machine *machine, const Frame *frame, Operand operand, Value value);

static inline bool bit_is_set(const uint64_t *set, uint32_t bit)
{
    return (set[bit / 64] >> (bit % 64)) & 1;
}

#endif
