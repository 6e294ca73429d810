/* One step of one rank: it learns how some of its postings have ended, and the explorer fires its
 * transitions until it waits again. */
#include "petri/export/unfolder.h"

static void begin_at(Unfolder *unfolder, const Marking *marking, uint32_t rank)
{
    Explorer *explorer = unfolder->explorer;
    explorer->marking = marking_clone(unfolder->machine, marking);
    explorer->marking->history = g_new0(History, 1);
    explorer->current = rank;
}

/* Returns the rank that was there, with its reference. */
static Rank *exchange_rank(Marking *marking, uint32_t index, Rank *rank)
{
    Rank *before = marking->ranks[index];
    rank->references++;
    marking->ranks[index] = rank;
    return before;
}

LocalState *state_start(Unfolder *unfolder, const Marking *initial, uint32_t rank)
{
    begin_at(unfolder, unfolder->idle, rank);
    LocalState *state = ARENA_NEW(unfolder->arena, LocalState, 1);
    *state = (LocalState){rank, .hash.exact = mix(0, rank), .marking = unfolder->explorer->marking,
                          .open = ARENA_NEW(unfolder->arena, Open, 0), .leader = state};
    rank_unref(exchange_rank(state->marking, rank, initial->ranks[rank]));
    g_hash_table_insert(unfolder->states, GSIZE_TO_POINTER(state->hash.exact), state);
    return state;
}

void state_free(void *data)
{
    marking_free(((LocalState *)data)->marking);
}

/* Takes a posting off the list, and returns its position in its queue. */
static uint32_t close_posting(GArray *open, const Posting *posting)
{
    uint32_t position = 0;
    for (guint i = 0;; i++) {
        const Open *other = &g_array_index(open, Open, i);
        if (other->claim != 0 || other->posting->kind != posting->kind)
            continue;
        if (other->posting == posting) {
            g_array_remove_index(open, i);
            return position;
        }
        position += posting->kind != POSTED_SEND ||
                    send_destination(other->posting->call) == send_destination(posting->call);
    }
}

/* Puts another's message into the rank's inbox, and returns its position. */
static uint32_t show_message(Explorer *explorer, const Posting *send)
{
    GArray *inbox = own_rank(explorer, explorer->current)->inbox;
    Message message = {call_ref(send->call), object_ref(send->payload), .request = NO_INDEX};
    g_array_append_val(inbox, message);
    return inbox->len - 1;
}

static void drop_message(Explorer *explorer, uint32_t receiver, uint32_t position)
{
    Rank *rank = own_rank(explorer, receiver);
    message_clear(rank_message(rank, position));
    g_array_remove_index(rank->inbox, position);
}

static void learn_send(Explorer *explorer, uint32_t receiver, uint32_t nth)
{
    uint32_t position = unclaimed_position(peek_rank(explorer, receiver), nth);
    messages_buffer(explorer, explorer->current,
                    rank_message(peek_rank(explorer, receiver), position)->request, 0);
    drop_message(explorer, receiver, position);
}

static Round *add_round(Marking *marking, const Communicator *communicator)
{
    Round *round = g_malloc0(sizeof *round + communicator->members->size * sizeof(Participant));
    round->references = 1;
    round->communicator = communicator;
    g_ptr_array_add(marking->rounds, round);
    return round;
}

static void seat(Round *round, Call *call)
{
    if (!round->members[call->own].call)
        round->members[call->own] = (Participant){call_ref(call), .request = NO_INDEX};
}

/* The other members stand in as they were when they joined, and what happens to them is dropped.
 * Each member makes the round's communicators anew, and must come to the same contexts. */
static void learn_round(Explorer *explorer, const Stage *stage, uint32_t position)
{
    const Meeting *meeting = stage->meeting;
    Marking *marking = explorer->marking;
    uint32_t own = explorer->current;
    Round *own_round = marking_round(explorer->machine, marking, position), *other_round = NULL;
    g_autofree Rank **displaced = g_new0(Rank *, marking->size);
    for (uint32_t i = 0; i < meeting->count; i++) {
        const Posting *join = meeting->joins[i];
        Call *call = join->call;
        bool is_near = call->communicator->context == own_round->communicator->context;
        if (!is_near && !other_round)
            other_round = add_round(marking, call->communicator);
        Round *round = is_near ? own_round : other_round;
        seat(round, call);
        round->joined = call->communicator->members->size;
        if (call->rank != own)
            displaced[call->rank] = exchange_rank(marking, call->rank, join->poster);
        if (call_makes_contexts(call))
            own_rank(explorer, call->rank)->communicators_made = meeting->key;
    }
    collective_finish_round(explorer, position);
    for (uint32_t rank = 0; rank < marking->size; rank++) {
        if (displaced[rank]) {
            rank_unref(marking->ranks[rank]);
            marking->ranks[rank] = displaced[rank];
        }
    }
}

static void learn(Explorer *explorer, GArray *open, const Stage *stage)
{
    const Posting *posting = stage->posting;
    uint32_t position = close_posting(open, posting);
    if (posting->kind == POSTED_SEND)
        learn_send(explorer, send_destination(posting->call), position);
    else if (posting->kind == POSTED_RECEIVE)
        messages_match(explorer, explorer->current, position,
                       show_message(explorer, stage->message));
    else
        learn_round(explorer, stage, position);
}

static void probe(Explorer *explorer, GArray *open, Posting *send)
{
    uint32_t rank = explorer->current, position = show_message(explorer, send);
    messages_finish_probe(explorer, rank, position);
    Open claimed = {send, NO_INDEX, rank_message(peek_rank(explorer, rank), position)->claim};
    if (claimed.claim != 0)
        g_array_append_val(open, claimed);
    else
        drop_message(explorer, rank, position);
}

static void begin_step(Explorer *explorer, StepKind kind, Choice choice, GArray *open,
                       const GArray *links)
{
    const Link *first = (const Link *)links->data;
    if (kind == STEP_PROBE)
        probe(explorer, open, first->stage->posting);
    else if (kind == STEP_CANCEL)
        close_posting(open, first->stage->posting);
    else
        for (guint i = 0; i < links->len; i++)
            learn(explorer, open, first[i].stage);
    if (kind != STEP_GO_ON && kind != STEP_PROBE &&
        peek_rank(explorer, choice.rank)->status == RANK_WAITING)
        choice_take(explorer, &choice);
}

/* Members that disagree on a collective wait for ever. After any other error MPI promises nothing,
 * so no net can say what follows. */
static void judge_error(Unfolder *unfolder, const Location *where)
{
    const Report *report = unfolder->explorer->marking->history->reports;
    const Finding *finding = report ? report->witnessed.finding : NULL;
    if (!finding)
        unfolder_refuse(unfolder, where, "a path could not be followed to its end");
    else if (finding->group != GROUP_COLLECTIVE_MISMATCH)
        unfolder_refuse(unfolder, &finding->location, "what follows an error is undefined: %s",
                        finding->text);
}

static void judge_stop(Unfolder *unfolder, const Rank *rank)
{
    Machine *machine = unfolder->machine;
    const Location *where = process_location(machine, rank->process);
    if (machine->steps >= machine->step_limit)
        unfolder_refuse(unfolder, where,
                        "the budget ended; raise --spmd-steps, or make the run "
                        "shorter with --spmd-args");
    else if (machine->bound)
        unfolder_refuse(unfolder, NULL, "it would leave behaviours out (%s)", machine->bound);
    else if (rank->status == RANK_DECIDING)
        unfolder_refuse(unfolder, where,
                        "communication depends on a branch whose condition the checker cannot "
                        "follow, such as a file's contents, a clock or skipped arithmetic");
    else if (rank->status == RANK_STOPPED)
        judge_error(unfolder, where);
    else if (rank->status == RANK_WAITING && rank->call->row->form == COMPLETE_PARTITION)
        unfolder_refuse(unfolder, where,
                        "%s may see a part of a message, and a token is a whole one",
                        rank->call->row->name);
    else if (rank->status == RANK_FAILED && where && !unfolder->facts->job_end.file)
        unfolder->facts->job_end = *where;
}

static LocalState *intern_state(Unfolder *unfolder, LocalState draft, const GArray *open)
{
    Hash postings = {0};
    for (guint i = 0; i < open->len; i++)
        postings.exact += mix(g_array_index(open, Open, i).posting->pending.key,
                              g_array_index(open, Open, i).awaited);
    draft.hash = marking_hash(unfolder->machine, draft.marking);
    hash_word(&draft.hash, mix(mix(postings.exact, draft.made), draft.rank));
    LocalState *state = g_hash_table_lookup(unfolder->states, GSIZE_TO_POINTER(draft.hash.exact));
    if (state) {
        marking_free(draft.marking);
        return state;
    }
    draft.open = arena_copy(unfolder->arena, open->data, open->len * sizeof(Open));
    draft.open_count = open->len;
    state = arena_copy(unfolder->arena, &draft, sizeof draft);
    g_hash_table_insert(unfolder->states, GSIZE_TO_POINTER(draft.hash.exact), state);
    return state;
}

LocalState *state_run(Unfolder *unfolder, const LocalState *from, StepKind kind, Choice choice,
                      GArray *links)
{
    Explorer *explorer = unfolder->explorer;
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(Open));
    g_array_append_vals(open, from->open, from->open_count);
    begin_at(unfolder, from->marking, from->rank);
    choice.rank = from->rank;
    begin_step(explorer, kind, choice, open, links);
    fire_rank(explorer, from->rank);

    Rank *rank = own_rank(explorer, from->rank);
    judge_stop(unfolder, rank);
    /* A count of the polls that failed must not keep their states apart. */
    if (rank->status == RANK_WAITING && (rank->call->row->flags & ROW_POLLS))
        machine_forget_irrelevant(unfolder->machine, rank->process);
    LocalState draft = {from->rank, from->depth + 1, from->made, .marking = explorer->marking};
    if (!unfolder->refusal)
        postings_collect(unfolder, &draft, open, links);
    if (!unfolder->refusal)
        return intern_state(unfolder, draft, open);
    marking_free(draft.marking);
    return NULL;
}

bool meeting_agrees(Unfolder *unfolder, const Meeting *meeting)
{
    Explorer *explorer = unfolder->explorer;
    begin_at(unfolder, unfolder->idle, meeting->joins[0]->call->rank);
    Round *round = NULL;
    bool agrees = true;
    for (uint32_t i = 0; agrees && i < meeting->count; i++) {
        Call *call = meeting->joins[i]->call;
        if (i == 0 || i == meeting->split)
            round = add_round(explorer->marking, call->communicator);
        rank_unref(exchange_rank(explorer->marking, call->rank, meeting->joins[i]->poster));
        seat(round, call);
        explorer->current = call->rank;
        agrees = explorer_emit(explorer, (Event){EVENT_JOIN, .rank = call->rank, .call = call,
                                                 .other = round->members[0].call, .round = round});
        round->joined++;
        if (!agrees)
            judge_error(unfolder, call->location);
    }
    marking_free(explorer->marking);
    return agrees;
}
