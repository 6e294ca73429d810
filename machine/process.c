/* A rank's state as a whole: making and locating it. */
#include "machine/internal.h"

#include <stdio.h>

static uint64_t string_object(Machine *machine, Process *process, const char *text)
{
    size_t length = strlen(text);
    Object *object = object_new(OBJECT_HEAP, length + 1, concrete(0));
    for (size_t i = 0; i < length; i++)
        object_write(object, i, 1, concrete((uint8_t)text[i]), &machine->steps);
    return machine_add_object(machine, process, object);
}

static Value input_argument(Machine *machine, Process *process, uint32_t index)
{
    char name[32];
    (void)snprintf(name, sizeof name, "argv[%u]", index);
    Value is_there = value_compare(machine, COMPARE_GREATER | COMPARE_SIGNED, INT32,
                                   process->argument_count, concrete(index));
    uint64_t address = is_there.bits ? machine_text_object(machine, process,
                                                           input_text(machine->inputs, name, index))
                                     : address_of(0, index);
    return input_pointer(machine->inputs, is_there, address);
}

static void set_up_arguments(Machine *machine, Process *process, char *const *given)
{
    uint32_t count = given ? g_strv_length((char **)given) : MAX_INPUT_ARGUMENTS;
    process->argument_count = given ? concrete(count + 1) : input_argument_count(machine->inputs);
    process->arguments =
        machine_allocate(machine, process, concrete(8 * (count + 2UL)), concrete(0));
    machine_store(machine, process, process->arguments, POINTER,
                  concrete(string_object(machine, process, "./a.out")));
    for (uint32_t i = 1; i <= count; i++)
        machine_store(machine, process, value_offset(machine, process->arguments, 8L * i), POINTER,
                      given ? concrete(string_object(machine, process, given[i - 1]))
                            : input_argument(machine, process, i));
}

Process *process_new(Machine *machine, char *const *arguments)
{
    Process *process = g_new0(Process, 1);
    process->memory.symbol_count = machine->symbol_count;
    process->library_data =
        machine_allocate(machine, process, concrete(LIBRARY_DATA_BYTES), concrete(0)).bits;
    set_up_arguments(machine, process, arguments);
    return process;
}

const Location *process_location(const Machine *machine, const Process *process)
{
    if (machine->skipped_at)
        return machine->skipped_at;
    const Location *innermost = process->exit_location;
    for (uint32_t depth = process->depth; depth-- > 0;) {
        const Frame *frame = &process->frames[depth];
        const Function *function = frame->code->function;
        const Location *location = &function->locations[frame_instruction(frame)->location];
        bool is_model = program_symbol(machine->program, function->symbol)->flags & SYMBOL_MODEL;
        if (location->file && !location->file->is_system && !is_model)
            return location;
        if (depth + 1 == process->depth)
            innermost = location->file ? location : &function->location;
    }
    return innermost;
}

Value value_if_relevant(Machine *machine, const Frame *frame, Operand operand, Value value)
{
    if (operand_is_constant(operand) || !value_is_known(value) || is_address(value.bits))
        return value;
    const Function *function = frame->code->function;
    return slice_of(machine->analyses, function)->registers[operand] == RELEVANCE_NONE
               ? opaque(mix_value(function->registers[operand].definition, value), 0)
               : value;
}

void machine_forget_irrelevant(Machine *machine, Process *process)
{
    for (Frame *frame = process->frames; frame < process->frames + process->depth; frame++) {
        const Function *function = frame->code->function;
        g_autofree uint64_t *live = frame_live_registers(machine, frame);
        for (uint32_t i = 0; i < function->register_count; i++) {
            Value *slot = &process->slots[frame->base + i];
            uint32_t definition = function->registers[i].definition;
            /* Only what a loop carries round can keep its states from repeating. */
            if (bit_is_set(live, i) && definition != NO_INDEX &&
                function->instructions[definition].op == OP_PHI)
                *slot = value_if_relevant(machine, frame, (Operand)i, *slot);
        }
    }
}
