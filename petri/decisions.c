/* Branches on opaque values: one decision for each identity, on all ranks alike.
 *
 * A decision is a guess, and what is found behind it is in doubt. The exception is the test of a
 * loop that all ranks make together on one value: any number of rounds is then a real run, unless
 * the loop counts up to that value. */
#include "petri/recorder.h"

/* The first path runs this many rounds of a loop whose end is opaque. */
enum { USUAL_ROUNDS = 2, MAX_REMEMBERED = 512 };

static const Frame *deciding_frame(const Explorer *explorer, uint32_t rank)
{
    return process_frame(peek_rank(explorer, rank)->process);
}

/* The question that a rank asks. `negated` tells how the answer maps to its branch's sides. */
static uint64_t question(const Explorer *explorer, uint32_t rank, uint32_t *negated)
{
    const Process *process = peek_rank(explorer, rank)->process;
    const Instruction *branch = frame_instruction(process_frame(process));
    Value value = frame_value(process, process_frame(process), branch->a);
    uint64_t site =
        (uint64_t)process_frame(process)->code->function->symbol << 32 | process_frame(process)->pc;
    *negated = 0;
    if (value.kind == VALUE_UNINITIALISED)
        return mix(mix(site, rank), process->work);
    if (branch->op == OP_SWITCH)
        return mix(site, value.bits);
    *negated = value.bits & 1;
    return value.bits & ~1ULL;
}

bool decision_recall(Explorer *explorer, uint32_t rank)
{
    uint32_t negated, searched = 0;
    uint64_t identity = question(explorer, rank, &negated);
    const Decision *decision = explorer->marking->history->decisions;
    while (decision && decision->identity != identity)
        decision = ++searched < MAX_REMEMBERED ? decision->earlier : NULL;
    explorer->machine->steps += searched / 2;
    if (!decision)
        return false;
    Rank *own = own_rank(explorer, rank);
    own->status = RANK_RUNNING;
    /* A loop that an unknown value keeps going is not waiting for memory to change. */
    if (own->sharing)
        own->sharing->spin.count = 0;
    own->process->work -= explorer->machine->steps;
    machine_take(explorer->machine, own->process, decision->outcome ^ negated);
    own->process->work += explorer->machine->steps;
    return true;
}

static void record_decision(Explorer *explorer, uint32_t rank, uint32_t side)
{
    History *history = explorer->marking->history;
    uint32_t negated;
    Decision decision = {history->decisions, question(explorer, rank, &negated), 0};
    decision.outcome = side ^ negated;
    history->decisions = arena_copy(explorer->arena, &decision, sizeof decision);
    history->decision_hash += mix(decision.identity, decision.outcome);
}

void decision_take(Explorer *explorer, const Choice *choice)
{
    if (choice->doubt)
        explorer->marking->history->doubt = choice->doubt;
    record_remark(explorer, TRACE_NOTE, choice->rank, "unknown condition: one side is taken");
    for (uint32_t rank = 0; rank < explorer->marking->size; rank++) {
        if (rank == choice->rank || choice->is_for_all)
            record_decision(explorer, rank, choice->first);
        explorer->current = rank;
        if (peek_rank(explorer, rank)->status == RANK_DECIDING && decision_recall(explorer, rank))
            fire_rank(explorer, rank);
    }
}

static bool all_are_at_branch(const Explorer *explorer, uint32_t first)
{
    for (uint32_t rank = 0; rank < explorer->marking->size; rank++)
        if (peek_rank(explorer, rank)->status != RANK_DECIDING ||
            frame_instruction(deciding_frame(explorer, rank)) !=
                frame_instruction(deciding_frame(explorer, first)))
            return false;
    return true;
}

static bool all_ask_alike(const Explorer *explorer, uint32_t first)
{
    uint32_t negated;
    uint64_t identity = question(explorer, first, &negated);
    for (uint32_t rank = 0; rank < explorer->marking->size; rank++)
        if (question(explorer, rank, &negated) != identity)
            return false;
    return true;
}

static bool loop_has_collective(const Explorer *explorer, const Function *function, uint32_t loop)
{
    const Net *net = explorer->net;
    g_autoptr(GArray) callees = g_array_new(false, false, sizeof(SymbolId));
    g_autofree bool *is_seen = g_new0(bool, program_symbol_count(net->program));
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        SymbolId callee = function->instructions[i].op == OP_CALL
                              ? call_target(function, &function->instructions[i])
                              : NO_INDEX;
        if (callee != NO_INDEX && loop_contains(function, loop, instruction_block(function, i)))
            g_array_append_val(callees, callee);
    }
    for (guint i = 0; i < callees->len; i++) {
        SymbolId callee = g_array_index(callees, SymbolId, i);
        const Row *row = registry_row(net->registry, callee);
        if (row && row->primitive == DO_COLLECTIVE)
            return true;
        const Symbol *symbol = program_symbol(net->program, callee);
        if (!is_seen[callee] && control_function_communicates(net->analyses, callee))
            g_array_append_vals(callees, symbol->callees, symbol->callee_count);
        is_seen[callee] = true;
    }
    return false;
}

/* Records this test of a loop. Returns how many came before it in this execution of the loop, or
 * NO_INDEX if the marking is one that an earlier round had, up to opaque data. */
static uint32_t count_loop_tests(Explorer *explorer, uint32_t rank, uint32_t loop)
{
    History *history = explorer->marking->history;
    for (uint32_t other = 0; other < explorer->marking->size; other++)
        if (peek_rank(explorer, other)->status == RANK_DECIDING)
            machine_forget_irrelevant(explorer->machine, own_rank(explorer, other)->process);
    const Frame *frame = deciding_frame(explorer, rank);
    LoopDecision now = {history->loop_decisions, frame_instruction(frame), rank,
                        frame_rounds(peek_rank(explorer, rank)->process, frame, loop),
                        marking_hash(explorer->machine, explorer->marking).blind};
    history->loop_decisions = arena_copy(explorer->arena, &now, sizeof now);
    uint32_t count = 0, round = now.round, searched = 0;
    for (const LoopDecision *past = now.earlier; past && searched++ < MAX_REMEMBERED;
         past = past->earlier) {
        if (past->branch != now.branch || past->rank != rank)
            continue;
        if (past->round >= round)
            break;
        if (past->state == now.state && past->round > 0)
            return NO_INDEX;
        round = past->round;
        count++;
    }
    return count;
}

static const Doubt *new_doubts(Explorer *explorer, uint32_t count)
{
    Doubt *sides = ARENA_NEW(explorer->arena, Doubt, count);
    for (uint32_t i = 0; i < count; i++)
        sides[i] = (Doubt){explorer->marking->history->doubt, sides, count};
    return sides;
}

static uint32_t past_jumps(const Function *function, uint32_t block)
{
    while (function->blocks[block].count == 1 && block_terminator(function, block)->op == OP_JUMP &&
           function->blocks[block].successors->block > block)
        block = function->blocks[block].successors->block;
    return block;
}

/* A way out that the loop's own test does not take, such as a return on an error, is not the way
 * that runs usually go. */
static bool is_usual_exit(const Frame *frame, uint32_t exit)
{
    const Function *function = frame->code->function;
    Frame test = *frame;
    test.block = code_loop_test(frame->code, function->blocks[frame->block].loop);
    if (test.block == NO_INDEX || test.block == frame->block)
        return true;
    uint32_t usual = function->blocks[test.block].successors[frame_exit_side(&test)].block;
    uint32_t after = frame->code->control->loops[function->blocks[frame->block].loop].after;
    return after == past_jumps(function, usual) || after == usual ||
           past_jumps(function, function->blocks[frame->block].successors[exit].block) ==
               past_jumps(function, usual);
}

static const Instruction *definition_of(const Function *function, Operand operand)
{
    uint32_t index =
        operand_is_constant(operand) ? NO_INDEX : function->registers[operand].definition;
    return index == NO_INDEX ? NULL : &function->instructions[index];
}

static bool is_stepped(const Function *function, const Instruction *phi)
{
    if (!phi || phi->op != OP_PHI)
        return false;
    const Block *block =
        &function->blocks[instruction_block(function, phi - function->instructions)];
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const Instruction *next = definition_of(function, function->operands[phi->extra + i]);
        if (next && (next->op == OP_ADD || next->op == OP_SUB))
            return true;
    }
    return false;
}

/* Whether the branch tests a counter, rather than a flag or a tolerance. */
static bool tests_count(const Function *function, const Instruction *branch)
{
    const Instruction *test = definition_of(function, branch->a);
    if (!test || test->op != OP_COMPARE || test->from.kind == SCALAR_FLOAT)
        return false;
    return (!operand_is_constant(test->a) && !operand_is_constant(test->b)) ||
           is_stepped(function, definition_of(function, MAX(test->a, test->b)));
}

/* The rounds that are surely part of a real run. A count may have been checked against a limit,
 * or be derived from that of an earlier loop. NO_INDEX if any number is. */
static uint32_t trusted_rounds(History *history, const Frame *frame)
{
    if (!tests_count(frame->code->function, frame_instruction(frame)))
        return NO_INDEX;
    if (!history->first_count)
        history->first_count = frame_instruction(frame);
    return history->first_count == frame_instruction(frame) ? USUAL_ROUNDS : 1;
}

static void add_loop_sides(Explorer *explorer, uint32_t rank, uint32_t exit, GArray *choices)
{
    const Frame *frame = deciding_frame(explorer, rank);
    const Function *function = frame->code->function;
    uint32_t loop = function->blocks[frame->block].loop;
    uint32_t rounds = frame_rounds(peek_rank(explorer, rank)->process, frame, loop);
    bool is_together = all_are_at_branch(explorer, rank), is_for_all = false;
    /* Ranks that share a loop's collectives must agree on its end, so they are taken to. */
    if (is_together && !all_ask_alike(explorer, rank))
        is_together = is_for_all = loop_has_collective(explorer, function, loop);
    if (is_for_all)
        machine_lesser_bound(explorer->machine, "all ranks are taken to agree on the test",
                             function->locations[function->loops[loop].location]);
    uint32_t tests = count_loop_tests(explorer, rank, loop);
    uint32_t trusted = is_together ? trusted_rounds(explorer->marking->history, frame) : 0;
    bool is_usual = is_usual_exit(frame, exit);
    /* A marking that repeats has nothing new to show, but its findings can dispel a doubt. */
    bool repeats = tests == NO_INDEX;
    if (repeats && !(is_together && is_usual && rounds > trusted))
        return;
    bool may_stay = !is_usual || rounds < USUAL_ROUNDS || tests < explorer->request.max_rounds;
    /* What shows after every number of rounds that is tried does not rest on the count. */
    const Doubt *doubts = new_doubts(explorer, may_stay || !is_together ? 2 : 1);
    /* A program may know that its loop runs at least once. */
    bool may_end = trusted == NO_INDEX ? rounds > 0 : trusted == USUAL_ROUNDS && rounds == trusted;
    Choice leave = {CHOOSE_SIDE, rank, exit, .is_for_all = is_for_all,
                    .doubt = may_end ? NULL : &doubts[0]};
    Choice stay = {CHOOSE_SIDE, rank, 1 - exit, .is_for_all = is_for_all,
                   .doubt = rounds < trusted ? NULL : &doubts[1]};
    if (!is_usual) {
        g_array_append_val(choices, stay);
        if (tests < explorer->request.max_rounds)
            g_array_append_val(choices, leave);
        else
            machine_lesser_bound(
                explorer->machine, "only the first rounds leave the loop",
                *process_location(explorer->machine, peek_rank(explorer, rank)->process));

        return;
    }
    if (rounds >= USUAL_ROUNDS)
        g_array_append_val(choices, leave);
    if (may_stay)
        g_array_append_val(choices, stay);
    else if (!repeats)
        machine_bound(
            explorer->machine, "%u rounds of the loop at %s", rounds,
            machine_place(explorer->machine, function->locations[function->loops[loop].location]));
    if (rounds < USUAL_ROUNDS)
        g_array_append_val(choices, leave);
}

bool decisions_find(Explorer *explorer, GArray *choices)
{
    uint32_t rank = 0;
    while (rank < explorer->marking->size && peek_rank(explorer, rank)->status != RANK_DECIDING)
        rank++;
    if (rank == explorer->marking->size)
        return false;
    const Frame *frame = deciding_frame(explorer, rank);
    if (frame_exit_side(frame) != NO_INDEX) {
        add_loop_sides(explorer, rank, frame_exit_side(frame), choices);
        return true;
    }
    const Block *block = &frame->code->function->blocks[frame->block];
    for (uint32_t side = 0; side < block->successor_count; side++)
        if (!frame_successor_is_doomed(frame, side))
            g_array_append_val(choices, ((Choice){CHOOSE_SIDE, rank, .first = side}));
    const Doubt *doubts = new_doubts(explorer, choices->len);
    for (guint i = 0; i < choices->len; i++)
        g_array_index(choices, Choice, i).doubt = &doubts[i];
    return true;
}
