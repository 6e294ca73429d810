/* The interpreter's loop, and what happens at branches and loops: follow, skip, or stop. */
#include "machine/floats.h"
#include "machine/internal.h"

/* Any loop may run this long before the slice is asked, so small programs are followed exactly. */
enum { FREE_FUEL = 2000 };

/* A loop of few rounds is set-up more often than work. One that keeps many allocations makes every
 * later skip dearer, since its pointers then have that many targets. */
enum { FEW_ROUNDS = 32, MANY_OBJECTS = 48, DEAR_SKIP = 50000 };

static uint32_t live_objects(const Process *process)
{
    return process->memory.heap_count - process->memory.free_count;
}

static Relevance loop_relevance(Machine *machine, const Code *code, uint32_t loop)
{
    return slice_of(machine->analyses, code->function)->loops[loop];
}

/* Work on integers alone builds structure, such as index lists, and is cheap for what it tells. */
static uint64_t numeric_fuel(const Machine *machine, Code *code, uint32_t loop)
{
    enum { STRUCTURE_FACTOR = 8 };
    const Function *function = code->function;
    for (uint32_t block = function->loops[loop].header;
         code->loops[loop].fuel_factor == 0 && block < function->block_count; block++) {
        const Instruction *at = &function->instructions[function->blocks[block].first];
        for (uint32_t i = 0;
             i < function->blocks[block].count && loop_contains(function, loop, block); i++)
            if (at[i].op == OP_CALL || (at[i].op == OP_STORE && at[i].type.kind != SCALAR_INTEGER))
                code->loops[loop].fuel_factor = 1;
    }
    if (code->loops[loop].fuel_factor == 0)
        code->loops[loop].fuel_factor = STRUCTURE_FACTOR;
    return machine->fuel[RELEVANCE_NUMERIC] * code->loops[loop].fuel_factor;
}

/* A loop that ran out of fuel once will do so again, so it gets little the next time. One that
 * works near the buffer of a pending operation matters, whatever it computes. */
static bool is_out_of_fuel(Machine *machine, const Process *process, uint32_t loop, Value counter)
{
    Code *code = process_frame(process)->code;
    uint64_t used = process->work + machine->steps - counter.bits;
    /* Without a footprint, only a round that really runs can show a race. */
    bool needs_round =
        counter.ref == 0 && process->watchers > 0 && code->loops[loop].is_untraceable;
    if (code->loops[loop].is_exhausted ? needs_round : used <= FREE_FUEL)
        return false;
    Relevance relevance = loop_relevance(machine, code, loop);
    if (process->watched_at > counter.bits || counter.ref < FEW_ROUNDS)
        relevance = MAX(relevance, RELEVANCE_NUMERIC);
    uint64_t fuel = relevance == RELEVANCE_NUMERIC ? numeric_fuel(machine, code, loop)
                                                   : machine->fuel[relevance];
    if (relevance != RELEVANCE_DIRECT && live_objects(process) > counter.kind + MANY_OBJECTS)
        fuel = 0;
    if (code->loops[loop].is_exhausted)
        fuel = relevance == RELEVANCE_DIRECT ? fuel / 16 : 0;
    /* Where skipping is dear, the loop may well end before it has cost as much. */
    if (code->loops[loop].skip_steps > DEAR_SKIP)
        fuel = MAX(fuel, code->loops[loop].skip_steps);
    if (used < fuel)
        return false;
    code->loops[loop].is_exhausted = true;
    return true;
}

static void enter_round(Machine *machine, Process *process, uint32_t loop, bool is_first)
{
    Frame *frame = process_frame(process);
    const LoopControl *control = &frame->code->control->loops[loop];
    Value *counter = frame_loop_slot(process, frame, loop);
    if (is_first)
        *counter = (Value){process->work + machine->steps, live_objects(process), 0};
    else
        counter->ref++;
    if (control->skippable) {
        if (frame->code->control->blocks[frame->block].doomed ||
            !is_out_of_fuel(machine, process, loop, *counter))
            return;
        if (process->yields && machine->return_depth == 0 &&
            process->thread.yielded_for != counter->bits) {
            process->thread.yielded_for = counter->bits;
            machine->stop = STOP_YIELD;
        } else {
            LoopRecord *record = &frame->code->loops[loop];
            uint64_t before = machine->steps;
            machine_skip_loop(machine, process, loop);
            record->skip_steps = machine->steps - before;
        }
        return;
    }
    uint32_t pattern = is_first ? 0 : process->pattern - (uint32_t)(counter->bits >> 32);
    counter->kind = pattern != 0 && pattern == (uint32_t)counter->bits;
    counter->bits = (uint64_t)process->pattern << 32 | pattern;
    if (process->hold.depth == process->depth && process->hold.loop == loop &&
        process->hold.round == counter->ref && !process->thread.locals)
        machine->stop = STOP_HELD;
}

void machine_arrive(Machine *machine, Process *process, uint32_t from, uint32_t block)
{
    Frame *frame = process_frame(process);
    const Function *function = frame->code->function;
    const Block *target = &function->blocks[block];
    frame->block = block;
    frame->pc = target->first + target->phi_count;
    if (target->loop != NO_INDEX && function->loops[target->loop].header == block)
        enter_round(machine, process, target->loop, !loop_contains(function, target->loop, from));
}

void machine_take(Machine *machine, Process *process, uint32_t successor)
{
    Frame *frame = process_frame(process);
    const Function *function = frame->code->function;
    Edge edge = function->blocks[frame->block].successors[successor];
    const Block *target = &function->blocks[edge.block];
    /* Clang sends every return statement to one block, at the closing brace. */
    if (process->depth == 1)
        process->last_jump = frame_instruction(frame);
    if (target->phi_count > 0) {
        const Instruction *phis = &function->instructions[target->first];
        Value incoming[target->phi_count];
        for (uint32_t i = 0; i < target->phi_count; i++)
            incoming[i] = frame_value(process, frame,
                                      function->operands[phis[i].extra + edge.predecessor_index]);
        for (uint32_t i = 0; i < target->phi_count; i++)
            process->slots[frame->base + phis[i].result] = incoming[i];
    }
    machine_arrive(machine, process, frame->block, edge.block);
}

bool frame_successor_is_doomed(const Frame *frame, uint32_t successor)
{
    const Block *block = &frame->code->function->blocks[frame->block];
    return frame->code->control->blocks[block->successors[successor].block].doomed;
}

uint32_t block_exit_side(const Function *function, uint32_t index)
{
    const Block *block = &function->blocks[index];
    for (uint32_t side = 0; side < 2 && block->loop != NO_INDEX && block->successor_count == 2;
         side++)
        if (!loop_contains(function, block->loop, block->successors[side].block))
            return side;
    return NO_INDEX;
}

uint32_t frame_exit_side(const Frame *frame)
{
    return block_exit_side(frame->code->function, frame->block);
}

/* A loop whose rounds already branch on opaque values has little left to tell, so each such branch
 * uses up its fuel faster. */
static void skip_branch(Machine *machine, Process *process, uint32_t join)
{
    enum { FUEL_FACTOR = 8 };
    uint64_t before = machine->steps;
    machine_skip_region(machine, process, join);
    process->work += FUEL_FACTOR * (machine->steps - before);
}

static void branch_on_opaque(Machine *machine, Process *process)
{
    const Frame *frame = process_frame(process);
    const Block *block = &frame->code->function->blocks[frame->block];
    const BlockControl *control = &frame->code->control->blocks[frame->block];
    uint32_t surviving = 0, survivor = 0;
    for (uint32_t i = 0; i < block->successor_count; i++) {
        if (!frame_successor_is_doomed(frame, i)) {
            surviving++;
            survivor = i;
        }
    }
    const Location *at = process_location(machine, process);
    if (at && surviving < block->successor_count && machine->assumed_guards &&
        !g_ptr_array_find(machine->assumed_guards, at, NULL))
        g_ptr_array_add(machine->assumed_guards, (Location *)at);
    if (surviving == 0)
        machine->stop = STOP_FAILED;
    else if (surviving == 1)
        machine_take(machine, process, survivor);
    else if (control->decides)
        machine->stop = STOP_DECISION;
    else
        skip_branch(machine, process, control->join);
}

static uint64_t branch_site(const Frame *frame, uint32_t which)
{
    return mix((uint64_t)frame->code->function->symbol << 32 | frame->pc, which);
}

/* Skipping a loop that nothing depends on covers all of its trip counts at once. */
static bool skips_input_loop(Machine *machine, Process *process)
{
    const Frame *frame = process_frame(process);
    uint32_t loop = frame->code->function->blocks[frame->block].loop, side = frame_exit_side(frame);
    if (side == NO_INDEX || process->watchers > 0 || frame_successor_is_doomed(frame, side) ||
        frame->code->control->blocks[frame->block].doomed ||
        !frame->code->control->loops[loop].skippable ||
        loop_relevance(machine, frame->code, loop) != RELEVANCE_NONE)
        return false;
    machine_skip_region(machine, process, frame->code->control->loops[loop].after);
    return true;
}

/* What the loop has counted is not what a whole run would have. Ranks that agree still do. */
static void leave_loop_early(Machine *machine, Process *process)
{
    const Frame *frame = process_frame(process);
    const Function *function = frame->code->function;
    process->leaving.depth = 0;
    if (machine->skips_left_rounds) {
        machine_skip_rounds(machine, process);
        return;
    }
    for (uint32_t index = 0; index < function->register_count; index++) {
        uint32_t definition = function->registers[index].definition;
        Value *value = &process->slots[frame->base + index];
        if (definition != NO_INDEX && value_is_known(*value) && !is_address(value->bits) &&
            function->registers[index].type.kind != SCALAR_POINTER &&
            loop_contains(function, process->leaving.loop, instruction_block(function, definition)))
            *value = opaque(mix(branch_site(frame, index), value->bits), 0);
    }
    machine->steps += function->register_count;
    machine_take(machine, process, frame_exit_side(frame));
}

static void branch(Machine *machine, Process *process, Value condition)
{
    const Frame *frame = process_frame(process);
    if (process->leaving.depth == process->depth &&
        frame->block == code_loop_test(frame->code, process->leaving.loop)) {
        leave_loop_early(machine, process);
        return;
    }
    if (!value_is_known(condition)) {
        branch_on_opaque(machine, process);
        return;
    }
    uint32_t taken = condition.bits ? 0 : 1;
    if (condition.kind == VALUE_INPUT) {
        if (skips_input_loop(machine, process))
            return;
        bool tests_loop =
            frame_exit_side(frame) != NO_INDEX && !frame_successor_is_doomed(frame, taken);
        inputs_follow(machine->inputs, condition,
                      frame_successor_is_doomed(frame, 1 - taken) ? CONDITION_ASSUMED
                      : tests_loop                                ? CONDITION_LOOP
                                                                  : CONDITION_OPEN,
                      branch_site(frame, 0));
    }
    machine_take(machine, process, taken);
}

static void branch_many_ways(Machine *machine, Process *process, const Instruction *instruction,
                             Value selector)
{
    if (!value_is_known(selector)) {
        branch_on_opaque(machine, process);
        return;
    }
    const Frame *frame = process_frame(process);
    const Operand *cases = &frame->code->function->operands[instruction->extra];
    uint32_t count = frame->code->function->blocks[frame->block].successor_count - 1;
    for (uint32_t i = 0; i < count; i++) {
        Value label = frame_value(process, frame, cases[i]);
        if (selector.kind == VALUE_INPUT)
            inputs_follow(machine->inputs,
                          value_compare(machine, COMPARE_EQUAL, instruction->type, selector, label),
                          CONDITION_OPEN, branch_site(frame, i));
        if (label.bits == selector.bits) {
            machine_take(machine, process, i + 1);
            return;
        }
    }
    machine_take(machine, process, 0);
}

static void return_from(Machine *machine, Process *process, const Instruction *instruction)
{
    const Frame *frame = process_frame(process);
    Value results[MAX(instruction->c, 1)];
    for (int32_t i = 0; i < instruction->c; i++)
        results[i] =
            frame_value(process, frame, frame->code->function->operands[instruction->extra + i]);
    process_return(machine, process, results, instruction->c);
}

static void compute_unknown(Process *process, const Frame *frame, const Instruction *instruction)
{
    uint64_t identity = mix(branch_site(frame, process->rank), ++process->opaque_count);
    for (uint32_t i = 0; i < instruction->result_count; i++)
        process->slots[frame->base + instruction->result + i] = opaque(mix(identity, i), 0);
}

static void land(Machine *machine, Process *process, const Instruction *instruction)
{
    const Frame *frame = process_frame(process);
    Value *results = &process->slots[frame->base + instruction->result];
    Value thrown = machine_load(machine, process,
                                concrete(process->exception - EXCEPTION_HEADER_BYTES), POINTER);
    results[0] = concrete(process->exception);
    results[1] = landing_selector(machine, process, frame->code, instruction, thrown);
}

/* Everything that the fast loop leaves. */
static void step(Machine *machine, Process *process)
{
    Frame *frame = process_frame(process);
    const Function *function = frame->code->function;
    const Instruction *instruction = frame_instruction(frame);
    /* A function without registers may have no slots at all. */
    Value unused, *result = instruction->result_count
                                ? &process->slots[frame->base + instruction->result]
                                : &unused;
#define A frame_value(process, frame, instruction->a)
#define B frame_value(process, frame, instruction->b)
#define C frame_value(process, frame, instruction->c)
    switch ((Opcode)instruction->op) {
    case OP_SELECT:
    case OP_INDEX:
        *result = value_compute(machine, instruction, A, B, C);
        break;
    case OP_UNKNOWN:
        compute_unknown(process, frame, instruction);
        break;
    case OP_LOCAL:
    case OP_ALLOCA:
        if (instruction->op == OP_ALLOCA)
            process_end_earlier_array(machine, process, &function->locals[instruction->extra],
                                      *result);
        *result =
            concrete(machine_add_local(machine, process, &function->locals[instruction->extra],
                                       instruction->op == OP_LOCAL ? concrete(1) : A));
        break;
    case OP_LOCAL_END:
        process_end_scope(machine, process, A);
        break;
    case OP_LOAD:
        *result = machine_load(machine, process, A, instruction->type);
        break;
    case OP_STORE:
        machine_store(machine, process, A, instruction->type,
                      process->idles ? value_if_relevant(machine, frame, instruction->b, B) : B);
        break;
    case OP_COPY:
        machine_copy(machine, process, A, B, C);
        break;
    case OP_FILL:
        machine_fill(machine, process, A, B, C);
        break;
    case OP_VA_START:
        machine_start_arguments(machine, process, A, concrete(frame->extra_arguments));
        break;
    case OP_LANDING:
        land(machine, process, instruction);
        break;
    case OP_SELECTOR:
        *result = concrete(address_object(A.bits) + 1);
        break;
    case OP_CALL:
        machine_call(machine, process);
        return;
    case OP_JUMP:
    case OP_INVOKED:
        machine_take(machine, process, 0);
        return;
    case OP_BRANCH:
        branch(machine, process, A);
        return;
    case OP_SWITCH:
        branch_many_ways(machine, process, instruction, A);
        return;
    case OP_RETURN:
        return_from(machine, process, instruction);
        return;
    case OP_RESUME:
        process->exception = A.bits;
        process_unwind(machine, process);
        return;
    case OP_UNREACHABLE:
        machine->stop = STOP_FAILED;
        return;
    default: {
        bool is_unary = instruction->op > OP_COMPARE && instruction->op != OP_FIELD;
        *result = value_compute(machine, instruction, A, is_unary ? A : B, concrete(0));
    }
    }
#undef A
#undef B
#undef C
    if (machine->stop == STOP_NONE)
        frame->pc++;
}

static inline const Object *plain_object(const Process *process, uint64_t address, uint32_t bytes)
{
    const Object *object =
        is_address(address) ? memory_object(&process->memory, address_object(address)) : NULL;
    uint64_t offset = address_offset(address);
    bool is_plain = object && !process_watches(process, object) && offset < object->size &&
                    bytes <= object->size - offset;
    return is_plain ? object : NULL;
}

static inline bool load_plainly(const Process *process, uint64_t address, Scalar type,
                                uint64_t *bits)
{
    uint32_t bytes = scalar_bytes(type), within;
    const Object *object = plain_object(process, address, bytes);
    const Page *page =
        object ? object_concrete_page(object, address_offset(address), bytes, &within) : NULL;
    if (!page)
        return false;
    memcpy(bits, page->bytes + within, sizeof *bits);
    *bits = truncate_bits(*bits, type.bits);
    return true;
}

/* Into a page that is this state's alone, and has not been hashed since it last changed. */
static inline bool store_plainly(const Process *process, uint64_t address, Scalar type,
                                 uint64_t bits)
{
    uint32_t bytes = scalar_bytes(type);
    Object *object = (Object *)plain_object(process, address, bytes);
    if (!object || object->references > 1 || object->is_hashed || object->is_read_only ||
        process->memory.chunks[address_object(address) / CHUNK_OBJECTS]->references > 1)
        return false;
    uint64_t offset = address_offset(address), index = offset >> object->page_shift;
    uint32_t within = offset & ((1U << object->page_shift) - 1);
    Page *page = index < object->page_count ? object->pages[index] : NULL;
    if (!page || page->references > 1 || within + bytes > page->size || (bytes != 4 && bytes != 8))
        return false;
    uint8_t *data = page->bytes + within;
    if (bytes == 8) {
        memcpy(data, &bits, 8);
        memset(data + page->size, BYTE_CONCRETE, 8);
    } else {
        memcpy(data, &bits, 4);
        memset(data + page->size, BYTE_CONCRETE, 4);
    }
    page->is_hashed = false;
    object->holds_pointers |= is_address(bits);
    return true;
}

/* Runs the straight-line instructions whose operands are concrete: nearly all of them. */
static void run_plainly(Machine *machine, Process *process)
{
    Frame *frame = process_frame(process);
    Value *slots = process->slots ? process->slots + frame->base : NULL;
    const Value *constants = frame->code->constants;
    const Instruction *first = frame_instruction(frame), *at = first;
#define OPERAND(field) (at->field < 0 ? &constants[~at->field] : &slots[at->field])
    for (;; at++) {
        Opcode op = at->op;
        if (op > OP_STORE || (op >= OP_SELECT && op < OP_FIELD) || (op >= OP_SDIV && op <= OP_UREM))
            break;
        const Value *a = OPERAND(a);
        bool is_unary = op == OP_LOAD || (op > OP_COMPARE && op < OP_SELECT);
        const Value *b = is_unary ? a : OPERAND(b);
        if ((a->kind | b->kind) != VALUE_CONCRETE)
            break;
        uint64_t bits;
        if (op == OP_LOAD) {
            if (!load_plainly(process, a->bits, at->type, &bits))
                break;
        } else if (op == OP_FIELD) {
            bits = a->bits + b->bits;
        } else if (op == OP_INDEX) {
            bits = a->bits + (uint64_t)signed_bits(b->bits, at->from.bits) * OPERAND(c)->bits;
        } else if (op == OP_ADD) {
            bits = truncate_bits(a->bits + b->bits, at->type.bits);
        } else if (op == OP_STORE) {
            if (process->idles || !store_plainly(process, a->bits, at->type, b->bits))
                break;
            continue;
        } else if (involves_long_double(at->type, at->from)) {
            break;
        } else {
            bits = compute_bits(op, at->predicate, at->type, at->from, a->bits, b->bits);
        }
        slots[at->result] = concrete(bits);
    }
#undef OPERAND
    frame->pc += at - first;
    machine->steps += 1 + (at - first);
}

Stop machine_run(Machine *machine, Process *process)
{
    /* While it runs, `work` plus the machine's steps is the process's own clock. */
    process->work -= machine->steps;
    while (machine->stop == STOP_NONE) {
        if (machine->steps >= machine->step_limit) {
            machine->stop = STOP_BUDGET;
        } else if (process->depth == 0) {
            Stop stop = process_start_next(machine, process);
            machine->stop = stop == STOP_NONE ? machine->stop : stop;
        } else {
            pulse_note(&machine->pulse, machine->steps);
            run_plainly(machine, process);
            step(machine, process);
        }
    }
    process->work += machine->steps;
    Stop stop = machine->stop;
    machine->stop = STOP_NONE;
    return stop;
}
