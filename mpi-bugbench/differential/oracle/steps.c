/* The steps that MPI 4.0 allows in a state. A blocking call comes as a start and a completion. */
#include "mpi-bugbench/differential/oracle/oracle.h"

#include <string.h>

enum { MAX_LOCAL_STEPS = 1000, MAX_TERMS = 16 };

/* Gives up on the program unless the number is in the range, and returns one that is. */
static int within(Search *search, int number, int least, int end, const char *refusal)
{
    if (number >= least && number < end)
        return number;
    search->refusal = refusal;
    return least;
}

static int8_t small(Search *search, int number)
{
    return within(search, number, UNDEFINED + 1, INT8_MAX + 1,
                  "a value that is undefined or large");
}

static int8_t *variable(Search *search, Rank *rank, int address)
{
    return &rank->variables[within(search, address, 0, MAX_VARIABLES, "an index out of range")];
}

static int operate(Search *search, char sign, int left, int right)
{
    switch (sign) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '/':
        return left / within(search, right, 1, INT8_MAX, "a division by zero");
    case '%':
        return left % within(search, right, 1, INT8_MAX, "a division by zero");
    case '^':
        return left ^ right;
    case '<':
        return left < right;
    case '>':
        return left > right;
    case '=':
        return left == right;
    default:
        return left != right;
    }
}

const Instruction *rank_instruction(const Search *search, const Rank *rank)
{
    return &g_array_index(search->program->code, Instruction, rank->next);
}

static int argument(Search *search, Rank *rank, Argument which)
{
    const GArray *terms = rank_instruction(search, rank)->arguments[which];
    int stack[MAX_TERMS] = {0}, top = 0;
    for (guint i = 0; terms && i < terms->len; i++) {
        Term term = g_array_index(terms, Term, i);
        if (!term.sign) {
            stack[++top] = term.number;
        } else if (term.sign == '@') {
            stack[top] = (int)small(search, *variable(search, rank, stack[top]));
        } else {
            top--;
            stack[top] = operate(search, term.sign, stack[top], stack[top + 1]);
        }
    }
    return stack[top];
}

/* No other rank can see what happens between two calls. */
static void run_to_call(Search *search, Rank *rank)
{
    for (int steps = 0; steps < MAX_LOCAL_STEPS; steps++) {
        Action action = rank_instruction(search, rank)->action;
        if (action != SET && action != UNLESS)
            return;
        int value = argument(search, rank, ARG_VALUE), target = argument(search, rank, ARG_TARGET);
        if (action == SET)
            *variable(search, rank, target) = small(search, value);
        rank->next = action == UNLESS && !value ? target : rank->next + 1;
    }
    search->refusal = "an endless loop";
}

static void return_from_call(Search *search, State *next, int rank, StepKind kind)
{
    next->ranks[rank].next++;
    run_to_call(search, &next->ranks[rank]);
    search_add_step(search, next, kind);
}

State state_initial(Search *search, int input)
{
    State state = {0};
    for (int index = 0; index < search->program->size; index++) {
        Rank *rank = &state.ranks[index];
        rank->variables[INPUT] = input;
        rank->variables[FIRST_RANK] = index;
        rank->variables[FIRST_RANK + 1] = search->program->size;
        for (int member = 0; member < MAX_RANKS; member++)
            rank->members[0][member] = member;
        run_to_call(search, rank);
    }
    return state;
}

static bool has_ended(const Search *search, const Rank *rank)
{
    return rank_instruction(search, rank)->action == END;
}

static int size_of(const Rank *rank, int comm)
{
    return rank->variables[FIRST_RANK + 2 * comm + 1];
}

static Operation operation_at(Search *search, Rank *rank)
{
    const Instruction *at = rank_instruction(search, rank);
    int comm = argument(search, rank, ARG_COMM);
    Operation operation = {
        .line = at->line,
        .action = at->action,
        .form = at->form,
        .context = comm * MAX_RANKS + rank->members[comm][0],
        .comm = comm,
        .own = rank->variables[FIRST_RANK + 2 * comm],
        .peer =
            within(search, argument(search, rank, ARG_PEER), at->action == JOIN ? 0 : NO_PROCESS,
                   size_of(rank, comm), "a rank out of range"),
        .tag = within(search, argument(search, rank, ARG_TAG), at->action == SEND ? 0 : ANY,
                      INT8_MAX, "a tag out of range"),
        .count = argument(search, rank, ARG_COUNT),
        .is_real = argument(search, rank, ARG_IS_REAL),
        .value = small(search, argument(search, rank, ARG_VALUE)),
        .key = argument(search, rank, ARG_KEY),
        .slot = within(search, argument(search, rank, ARG_SLOT), 0, MAX_REQUESTS,
                       "an index out of range"),
    };
    if (at->action == SEND && operation.peer == ANY)
        search->refusal = "a rank out of range";
    return operation;
}

static void finish_request(Rank *rank, Operation *operation)
{
    if (operation->slot != ANY)
        rank->requests[operation->slot].state = FINISHED;
    operation->slot = ANY;
}

static void retire(Rank *rank, Operation *operation)
{
    finish_request(rank, operation);
    Operation *last = &rank->pending[--rank->pending_count];
    memmove(operation, operation + 1, (last - operation) * sizeof *last);
    *last = (Operation){0};
}

/* Collectives: the k-th that a member starts on a communicator meets the k-th of each other. */

static bool is_part_on(const Operation *operation, int context)
{
    return operation->action == JOIN && operation->context == context;
}

static const Operation *counterpart(const State *state, int index, const Operation *part,
                                    int member)
{
    const Rank *rank = &state->ranks[index];
    const Rank *other = &state->ranks[rank->members[part->comm][member]];
    int earlier = 0;
    for (const Operation *at = rank->pending; at < part; at++)
        earlier += is_part_on(at, part->context);
    for (int i = 0; i < other->pending_count; i++)
        if (is_part_on(&other->pending[i], part->context) && earlier-- == 0)
            return &other->pending[i];
    return NULL;
}

static bool needs_data(const Operation *part, int member)
{
    return part->form == FROM_ROOT    ? member == part->peer
           : part->form == TO_ROOT    ? part->own == part->peer
           : part->form == FROM_LOWER ? member <= part->own
                                      : true;
}

bool operation_may_be_favoured(const State *state, int rank, const Operation *operation)
{
    if (operation->slot == ANY || operation->action == RECEIVE || operation->form == SYNCHRONOUS)
        return false;
    for (int member = 0;
         operation->action == JOIN && member < size_of(&state->ranks[rank], operation->comm);
         member++)
        if (needs_data(operation, member) && !counterpart(state, rank, operation, member))
            return false;
    return true;
}

bool operation_is_abandoned(const Search *search, const State *state, int rank,
                            const Operation *operation)
{
    const Rank *own = &state->ranks[rank];
    for (int member = 0; operation->action == JOIN && member < size_of(own, operation->comm);
         member++)
        if (has_ended(search, &state->ranks[own->members[operation->comm][member]]) &&
            !counterpart(state, rank, operation, member))
            return true;
    return false;
}

static void make_communicator(const State *state, int index, const Operation *part, Rank *rank)
{
    Request *request = &rank->requests[part->slot];
    int8_t *numbers = &rank->variables[FIRST_RANK + 2 * request->target];
    int size = size_of(rank, part->comm);
    for (int member = 0; member < size; member++) {
        const Operation *joiner = counterpart(state, index, part, member);
        int place = 0;
        if (joiner->value != part->value)
            continue;
        for (int rival = 0; rival < size; rival++) {
            const Operation *other = counterpart(state, index, part, rival);
            place += other->value == part->value &&
                     (other->key < joiner->key || (other->key == joiner->key && rival < member));
        }
        rank->members[request->target][place] = rank->members[part->comm][member];
        numbers[0] = member == part->own ? place : numbers[0];
        numbers[1]++;
    }
    request->target = 0;
}

/* The result is the sum of the values that the member needs, or the root's. */
static void take_result(Search *search, const State *state, int index, const Operation *part,
                        Rank *rank)
{
    if (part->slot == ANY || (part->form == TO_ROOT && part->own != part->peer))
        return;
    if (part->form == SPLIT) {
        make_communicator(state, index, part, rank);
        return;
    }
    int sum = 0;
    for (int member = 0; member < size_of(rank, part->comm); member++)
        if (needs_data(part, member))
            sum += counterpart(state, index, part, member)->value;
    rank->requests[part->slot].value = small(search, sum);
}

/* Returns false if the members disagree. */
static bool join(Search *search, State *state, int index, const Operation *part)
{
    const Rank *rank = &state->ranks[index];
    int size = size_of(rank, part->comm), joined = 0;
    bool agree = true;
    Operation *parts[MAX_RANKS];
    for (int member = 0; member < size; member++) {
        const Operation *other = parts[member] =
            (Operation *)counterpart(state, index, part, member);
        joined += other != NULL;
        if (other && (other->tag != part->tag || other->peer != part->peer)) {
            search->faults[MISMATCH][part->line] = search->faults[MISMATCH][other->line] = true;
            agree = false;
        }
    }
    if (joined < size || !agree)
        return agree;
    const int8_t *members = rank->members[part->comm];
    for (int member = 0; member < size; member++)
        take_result(search, state, members[member], parts[member], &state->ranks[members[member]]);
    for (int member = 0; member < size; member++)
        retire(&state->ranks[members[member]], parts[member]);
    return true;
}

/* Messages. */

static uint16_t posted_receives(const Rank *rank)
{
    uint16_t slots = 0;
    for (int i = 0; i < rank->pending_count; i++)
        if (rank->pending[i].action == RECEIVE)
            slots |= 1 << rank->pending[i].slot;
    return slots;
}

static bool is_sent_to(const Rank *sender, const Operation *send, int receiver)
{
    return send->action == SEND && sender->members[send->comm][send->peer] == receiver;
}

static bool accepts(const Operation *receive, const Operation *send)
{
    if (receive->action == RECEIVE && receive->form == CLAIMING)
        return send->is_claimed;
    return !send->is_claimed && receive->context == send->context &&
           (receive->peer == ANY || receive->peer == send->own) &&
           (receive->tag == ANY || receive->tag == send->tag);
}

/* The position of the sender's message that a receive or probe may take, or ANY. Neither messages
 * nor receives overtake each other (3.5); `earlier` of the receiver's operations precede this. */
static int candidate(const State *state, int receiver, const Operation *receive, int earlier,
                     int sender)
{
    const Rank *from = &state->ranks[sender], *to = &state->ranks[receiver];
    for (int i = 0; i < from->pending_count; i++) {
        const Operation *send = &from->pending[i];
        if (!is_sent_to(from, send, receiver) || !accepts(receive, send))
            continue;
        for (int j = 0; j < earlier; j++)
            if (to->pending[j].action == RECEIVE && accepts(&to->pending[j], send))
                return ANY;
        return i;
    }
    return ANY;
}

static void match(Search *search, State next, int receiver, int position, int sender, int message)
{
    Rank *from = &next.ranks[sender], *to = &next.ranks[receiver];
    Operation *send = &from->pending[message], *receive = &to->pending[position];
    bool is_long = send->count > receive->count;
    bool is_alien = send->count > 0 && receive->count > 0 && send->is_real != receive->is_real;
    search->faults[TRUNCATION][receive->line] |= is_long;
    search->faults[WRONG_TYPE][receive->line] |= is_alien;
    if (is_long || is_alien) {
        search_add_step(search, NULL, STEP_FATAL);
        return;
    }
    if (send->form == READY && !(send->posted >> receive->slot & 1))
        search->faults[EARLY_READY_SEND][send->line] = true;
    /* The slot's next receive will be a later one. */
    for (Rank *rank = next.ranks; rank < next.ranks + MAX_RANKS; rank++)
        for (int i = 0; i < rank->pending_count; i++)
            if (is_sent_to(rank, &rank->pending[i], receiver))
                rank->pending[i].posted &= ~(1 << receive->slot);
    Request *request = &to->requests[receive->slot];
    request->value = send->count > 0 ? send->value : request->value;
    request->source = send->own;
    request->tag = send->tag;
    request->length = send->count;
    retire(from, send);
    retire(to, receive - (from == to && message < position));
    search_add_step(search, &next, STEP_PROGRESS);
}

static void start(Search *search, State next, int index)
{
    Rank *rank = &next.ranks[index];
    Operation operation = operation_at(search, rank);
    Request *request = &rank->requests[operation.slot];
    if (request->state != UNUSED)
        search->refusal = "a request that is lost";
    within(search, rank->pending_count, 0, MAX_PENDING, "too many pending operations");
    if (search->refusal)
        return;
    *request =
        (Request){ACTIVE, argument(search, rank, ARG_TARGET), 0, UNDEFINED, UNDEFINED, UNDEFINED};
    if (request->target && operation.form != SPLIT) {
        int8_t *buffer = variable(search, rank, request->target);
        request->value = small(search, *buffer);
        *buffer = UNDEFINED;
    }
    if (operation.form == BUFFERED || operation.peer == NO_PROCESS)
        finish_request(rank, &operation);
    if (operation.peer != NO_PROCESS) {
        if (operation.form == READY)
            operation.posted =
                posted_receives(&next.ranks[rank->members[operation.comm][operation.peer]]);
        rank->pending[rank->pending_count++] = operation;
    }
    if (operation.action == JOIN &&
        !join(search, &next, index, &rank->pending[rank->pending_count - 1]))
        search_add_step(search, NULL, STEP_FATAL);
    else
        return_from_call(search, &next, index, STEP_PROGRESS);
}

static void write_status(Search *search, Rank *rank, int source, int tag, int length)
{
    if (!argument(search, rank, ARG_HAS_STATUS))
        return;
    rank->variables[SOURCE] = source;
    rank->variables[TAG] = tag;
    rank->variables[LENGTH] = length;
}

static void write_flag(Search *search, Rank *rank, bool flag)
{
    if (argument(search, rank, ARG_POLLS) && rank_instruction(search, rank)->form != SOME_OF)
        rank->variables[FLAG] = flag;
}

/* The standard promises only that a poll does not fail for ever (3.7.4, 3.8.1). */
static void fail_poll(Search *search, State next, int index)
{
    Rank *rank = &next.ranks[index];
    if (!argument(search, rank, ARG_POLLS))
        return;
    write_flag(search, rank, false);
    write_status(search, rank, UNDEFINED, UNDEFINED, UNDEFINED);
    Form form = rank_instruction(search, rank)->form;
    if (form == ONE_OF || form == SOME_OF)
        rank->variables[INDEX] = form == ONE_OF ? UNDEFINED : 0;
    return_from_call(search, &next, index, STEP_IDLE);
}

static void probe(Search *search, State state, int index)
{
    Operation wanted = operation_at(search, &state.ranks[index]);
    if (wanted.peer == NO_PROCESS)
        search->refusal = "a rank out of range";
    for (int sender = 0; sender < search->program->size; sender++) {
        int message = candidate(&state, index, &wanted, state.ranks[index].pending_count, sender);
        if (message == ANY)
            continue;
        State next = state;
        Operation *send = &next.ranks[sender].pending[message];
        send->is_claimed = wanted.form == CLAIMING;
        write_flag(search, &next.ranks[index], true);
        write_status(search, &next.ranks[index], send->own, send->tag, send->count);
        return_from_call(search, &next, index, send->is_claimed ? STEP_PROGRESS : STEP_IDLE);
    }
    fail_poll(search, state, index);
}

/* Completes the requests whose bits are set, counting from the call's first. */
static void complete_these(Search *search, State next, int index, unsigned chosen)
{
    Rank *rank = &next.ranks[index];
    Request *requests = &rank->requests[argument(search, rank, ARG_SLOT)];
    Form form = rank_instruction(search, rank)->form;
    write_flag(search, rank, true);
    write_status(search, rank, UNDEFINED, UNDEFINED, UNDEFINED);
    if (form != PLAIN)
        rank->variables[INDEX] = !chosen          ? UNDEFINED
                                 : form == ONE_OF ? __builtin_ctz(chosen)
                                                  : __builtin_popcount(chosen);
    for (int i = 0; chosen >> i; i++) {
        if (!(chosen >> i & 1))
            continue;
        write_status(search, rank, requests[i].source, requests[i].tag, requests[i].length);
        if (requests[i].target)
            rank->variables[requests[i].target] = requests[i].value;
        requests[i] = (Request){0};
    }
    return_from_call(search, &next, index, chosen ? STEP_PROGRESS : STEP_IDLE);
}

static void complete(Search *search, State state, int index)
{
    Rank *rank = &state.ranks[index];
    Form form = rank_instruction(search, rank)->form;
    int count = argument(search, rank, ARG_COUNT);
    int first = within(search, argument(search, rank, ARG_SLOT), 0, MAX_REQUESTS - count + 1,
                       "an index out of range");
    unsigned used = 0, finished = 0;
    for (int i = 0; i < count && !search->refusal; i++) {
        used |= (rank->requests[first + i].state != UNUSED) << i;
        finished |= (rank->requests[first + i].state == FINISHED) << i;
    }
    if (search->refusal)
        return;
    if (used == 0 || (form == PLAIN && finished == used))
        complete_these(search, state, index, used);
    for (unsigned chosen = finished; form != PLAIN && chosen; chosen = (chosen - 1) & finished)
        if (form == SOME_OF || __builtin_popcount(chosen) == 1)
            complete_these(search, state, index, chosen);
    if (used != 0)
        fail_poll(search, state, index);
}

/* A standard send may be buffered (3.4), and a collective need not synchronise (6.14). */
static void favour(Search *search, State next, int index, int position)
{
    Rank *rank = &next.ranks[index];
    if (rank->pending[position].action == JOIN)
        take_result(search, &next, index, &rank->pending[position], rank);
    finish_request(rank, &rank->pending[position]);
    search_add_step(search, &next, STEP_FAVOUR);
}

void state_expand(Search *search, const State *state)
{
    for (int index = 0; index < search->program->size; index++) {
        const Rank *rank = &state->ranks[index];
        Action action = rank_instruction(search, rank)->action;
        search->is_reached[rank_instruction(search, rank)->line] = true;
        if (action == PROBE)
            probe(search, *state, index);
        else if (action == COMPLETE)
            complete(search, *state, index);
        else if (action != END)
            start(search, *state, index);
        for (int i = 0; action == END && i < MAX_REQUESTS; i++)
            if (rank->requests[i].state != UNUSED)
                search->refusal = "a request that is lost";
        for (int i = 0; i < rank->pending_count; i++) {
            const Operation *operation = &rank->pending[i];
            if (operation_may_be_favoured(state, index, operation))
                favour(search, *state, index, i);
            for (int sender = 0; operation->action == RECEIVE && sender < search->program->size;
                 sender++) {
                int message = candidate(state, index, operation, i, sender);
                if (message != ANY)
                    match(search, *state, index, i, sender, message);
            }
        }
    }
}
