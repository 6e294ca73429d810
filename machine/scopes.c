/* The ends of locals that no OP_LOCAL_END marks, which matter only to watchers. */
#include "machine/internal.h"

static bool is_before(Location a, Location b)
{
    return a.file == b.file && (a.line < b.line || (a.line == b.line && a.column < b.column));
}

/* A handler begins at a closing brace of its try statement. A macro puts a whole block at one
 * point, which says nothing of its order. */
void native_end_try_block(NativeCall *call)
{
    Process *process = call->process;
    const Frame *frame = process_frame(process);
    const Function *function = frame->code->function;
    Location handler = instruction_location(function, call->instruction);
    if (process->watchers == 0)
        return;
    call->machine->steps += function->instruction_count / 8;
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const Instruction *end = &function->instructions[i];
        if (end->op == OP_LOCAL_END && is_before(function->locals[end->extra].declared, handler) &&
            !is_before(handler, instruction_location(function, end)))
            process_end_scope(call->machine, process, frame_value(process, frame, end->a));
    }
}

/* For a block that a macro makes. What alloca() returns has no name, and lives on. */
void process_end_earlier_array(Machine *machine, Process *process, const Local *local,
                               Value earlier)
{
    const Object *object = process->watchers > 0 && !process->thread.locals && local->name &&
                                   earlier.kind == VALUE_CONCRETE
                               ? machine_object(machine, process, earlier.bits)
                               : NULL;
    if (object && object->origin == &local->declared &&
        address_object(earlier.bits) >=
            process->memory.symbol_count + 2 * process_frame(process)->stack_base)
        process_end_scope(machine, process, earlier);
}
