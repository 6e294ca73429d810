/* Leaving a time loop that the budget cannot pay for, so that what follows is checked too.
 *
 * All ranks are held at the start of one round. If they all get there with no message or collective
 * outstanding, and their last two rounds communicated alike, the rounds are self-contained
 * repetitions, and leaving now is what a shorter run would do. */
#include "petri/one_sided.h"
#include "petri/recorder.h"

enum { ROUNDS_BEFORE_LEAVING = 2 };

static bool is_in_loop(const Process *process, const Process *model, uint32_t depth, uint32_t loop)
{
    if (process->depth < depth)
        return false;
    for (uint32_t i = 0; i < depth; i++)
        if (process->frames[i].code != model->frames[i].code ||
            (i + 1 < depth && process->frames[i].pc != model->frames[i].pc))
            return false;
    const Frame *frame = &process->frames[depth - 1];
    return loop_contains(frame->code->function, loop, frame->block);
}

/* The next round that no rank has begun; 0 unless all are in the loop and well into it. */
static uint32_t next_common_round(const Explorer *explorer, uint32_t depth, uint32_t loop)
{
    const Process *model = peek_rank(explorer, 0)->process;
    uint32_t most = 0;
    for (uint32_t rank = 0; rank < explorer->marking->size; rank++) {
        const Process *process = peek_rank(explorer, rank)->process;
        if (peek_rank(explorer, rank)->status >= RANK_HELD ||
            rank_team(peek_rank(explorer, rank)) || !is_in_loop(process, model, depth, loop))
            return 0;
        const Frame *frame = &process->frames[depth - 1];
        if (frame_rounds(process, frame, loop) > ROUNDS_BEFORE_LEAVING &&
            !frame_loop_is_steady(process, frame, loop))
            return 0;
        most = MAX(most, frame_rounds(process, frame, loop));
    }
    return most + 1 >= ROUNDS_BEFORE_LEAVING ? most + 1 : 0;
}

static LoopRound outermost_common_loop(const Explorer *explorer)
{
    const Process *model = peek_rank(explorer, 0)->process;
    for (uint32_t depth = 1; depth <= model->depth; depth++) {
        const Frame *frame = &model->frames[depth - 1];
        const Function *function = frame->code->function;
        for (uint32_t loop = 0; loop < function->loop_count; loop++) {
            if (!loop_contains(function, loop, frame->block) ||
                !frame->code->control->loops[loop].communicates)
                continue;
            uint32_t round = next_common_round(explorer, depth, loop);
            if (round != 0 && code_loop_test(frame->code, loop) != NO_INDEX)
                return (LoopRound){depth, loop, round};
        }
    }
    return (LoopRound){0};
}

static void set_hold(Explorer *explorer, LoopRound hold)
{
    explorer->marking->history->is_holding = hold.depth != 0;
    for (uint32_t rank = 0; rank < explorer->marking->size; rank++)
        own_rank(explorer, rank)->process->hold = hold;
}

void long_loop_consider(Explorer *explorer)
{
    Machine *machine = explorer->machine;
    if (machine->steps < explorer->impatient_at || explorer->is_looking_ahead)
        return;
    LoopRound hold = outermost_common_loop(explorer);
    uint64_t left = machine->step_limit - MIN(machine->steps, machine->step_limit);
    explorer->impatient_at = machine->steps + left / (hold.depth != 0 ? 4 : 32) + 1000;
    if (hold.depth != 0)
        set_hold(explorer, hold);
}

static bool has_active_requests(const Marking *marking)
{
    for (uint32_t rank = 0; rank < marking->size; rank++)
        for (guint i = 0; i < marking->ranks[rank]->handles->len; i++)
            if (rank_request(marking->ranks[rank], i)->is_active)
                return true;
    return false;
}

bool long_loop_resolve(Explorer *explorer)
{
    Marking *marking = explorer->marking;
    uint32_t held = 0;
    bool is_quiet = marking->rounds->len == 0;
    for (uint32_t rank = 0; marking->history->is_holding && rank < marking->size; rank++) {
        held += peek_rank(explorer, rank)->status == RANK_HELD;
        is_quiet = is_quiet && peek_rank(explorer, rank)->inbox->len == 0;
    }
    if (held == 0)
        return false;
    LoopRound hold = peek_rank(explorer, 0)->process->hold;
    bool leaves = held == marking->size && is_quiet;
    for (uint32_t rank = 0; leaves && rank < marking->size; rank++) {
        const Process *process = peek_rank(explorer, rank)->process;
        leaves = is_in_loop(process, peek_rank(explorer, 0)->process, hold.depth, hold.loop) &&
                 frame_loop_is_steady(process, process_frame(process), hold.loop);
    }
    if (leaves) {
        const Function *function = process_frame(peek_rank(explorer, 0)->process)->code->function;
        machine_bound(explorer->machine, "%u rounds of the loop at %s", hold.round,
                      machine_place(explorer->machine,
                                    function->locations[function->loops[hold.loop].location]));
        marking->history->left_a_loop = explorer->has_left_a_loop = true;
        record_remark(explorer, TRACE_NOTE, 0, "loop left early: no rank runs its other rounds");
        /* The loop may be there to complete them. */
        if (has_active_requests(marking))
            explorer_doubt(explorer);
    }
    set_hold(explorer, (LoopRound){0});
    for (uint32_t index = 0; index < marking->size; index++) {
        Rank *rank = own_rank(explorer, index);
        if (rank->status != RANK_HELD)
            continue;
        if (leaves)
            rank->process->leaving = hold;
        rank->status = RANK_RUNNING;
        explorer_wake(explorer, index);
    }
    return true;
}
