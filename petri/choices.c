/* The alternatives at a marking where nothing more is certain to happen.
 *
 * Buffering a send, or failing a poll that cannot succeed, commutes with everything else, unless it
 * leads to a message that a pending wildcard or poll could then see. A look-ahead on a scratch
 * marking finds out, and only then do they become alternatives too. */
#include "petri/one_sided.h"
#include "petri/recorder.h"

enum {
    LOOK_AHEAD_ROUNDS = 16,
    ENUMERATED_SUBSETS = 4, /* of more finished requests, only single ones and all are tried */
    PATIENT_POLLS = 24,     /* after this many failures in a row, a rank waits for the others */
    MAX_POLLS = 4096,
};

static void add(GArray *choices, Choice choice)
{
    g_array_append_val(choices, choice);
}

static uint32_t recent_polls(const Explorer *explorer, const Rank *rank)
{
    return rank->polled_at == explorer->marking->firings ? rank->poll_count : 0;
}

/* Whether the rank was in this state at one of its failed polls, from the `first` on. */
static bool repeats_poll(Explorer *explorer, const Rank *rank, uint32_t first)
{
    uint32_t end = recent_polls(explorer, rank);
    first = MAX(first, end - MIN(end, REMEMBERED_POLLS));
    uint64_t state = first < end ? process_hash(explorer->machine, rank->process).blind : 0;
    for (uint32_t i = first; i < end; i++)
        if (rank->polls[i % REMEMBERED_POLLS] == state)
            return true;
    return false;
}

/* A poll may go on failing for as long as that leads its rank to new states. */
static bool may_miss_again(Explorer *explorer, uint32_t index)
{
    const Rank *rank = peek_rank(explorer, index);
    if (repeats_poll(explorer, rank, 0))
        return false;
    if (recent_polls(explorer, rank) < REMEMBERED_POLLS)
        return true;
    machine_bound(explorer->machine, "%d failures of the poll at %s", REMEMBERED_POLLS,
                  machine_place(explorer->machine, *rank->call->location));
    return false;
}

/* Whether no other message can become a candidate, whatever the other ranks do first. */
static bool is_closed(const Explorer *explorer, const Call *call, uint32_t candidates)
{
    const Members *members = call->communicator->members;
    const Rank *rank = peek_rank(explorer, call->rank);
    uint32_t senders = 0;
    for (uint32_t i = 0; i < members->size; i++) {
        const Rank *sender = peek_rank(explorer, members->ranks[i]);
        if (sender == rank ? rank->call != call : !rank_has_ended(sender))
            senders++;
    }
    explorer->machine->steps += members->size / 4;
    return candidates >= senders;
}

static uint32_t live_senders(const Explorer *explorer, const Rank *rank, const GArray *messages)
{
    uint32_t count = 0;
    for (guint i = 0; i < messages->len; i++) {
        const Rank *sender = peek_rank(
            explorer, rank_message(rank, g_array_index(messages, uint32_t, i))->call->rank);
        count += sender != rank && !rank_has_ended(sender);
    }
    return count;
}

/* Returns true if what it added is a persistent set on its own. */
static bool add_messages(Explorer *explorer, const Call *call, Choice choice, GArray *choices)
{
    const Rank *rank = peek_rank(explorer, call->rank);
    g_autoptr(GArray) messages = g_array_new(false, false, sizeof(uint32_t));
    messages_candidates(explorer, call, choice.first, messages);
    choice.is_racing = messages->len > 1;
    bool may_miss = false;
    for (guint i = 0; i < messages->len; i++) {
        choice.second = g_array_index(messages, uint32_t, i);
        may_miss |= !rank_message(rank, choice.second)->was_missed;
        add(choices, choice);
    }
    if (messages->len > 0 && (call->row->flags & ROW_POLLS) &&
        (may_miss || may_miss_again(explorer, call->rank)))
        add(choices, (Choice){.kind = CHOOSE_MISS, .rank = call->rank});
    return messages->len > 0 && choice.first == 0 &&
           (call->source != ANY_SOURCE ||
            is_closed(explorer, call, live_senders(explorer, rank, messages)));
}

static void add_subsets(Explorer *explorer, uint32_t rank, uint32_t finished, GArray *choices)
{
    Choice choice = {CHOOSE_COMPLETE, rank, .subset = UINT64_MAX};
    add(choices, choice);
    if (finished > ENUMERATED_SUBSETS) {
        machine_bound(explorer->machine, "some of the ways to complete the requests at %s",
                      machine_place(explorer->machine, *peek_rank(explorer, rank)->call->location));
        for (uint32_t i = 0; i < MIN(finished, 63); i++)
            add(choices, (Choice){CHOOSE_COMPLETE, rank, .subset = 1ULL << i});
        return;
    }
    for (choice.subset = 1; choice.subset + 1 < 1ULL << finished; choice.subset++)
        add(choices, choice);
}

static bool add_completions(Explorer *explorer, uint32_t index, GArray *choices)
{
    const Rank *rank = peek_rank(explorer, index);
    Form form = rank->call->row->form;
    const uint32_t *requests;
    uint32_t count = requests_awaited(rank, &requests), finished = 0, unfinished = 0;
    bool may_miss = false;
    for (uint32_t i = 0; i < count; i++) {
        const Request *request = requests[i] == NO_INDEX ? NULL : rank_request(rank, requests[i]);
        if (!request || !request->is_active)
            continue;
        unfinished += !request_is_finished(request);
        if (!request_is_finished(request))
            continue;
        finished++;
        may_miss |= !request->was_missed;
        if (form == COMPLETE_ANY)
            add(choices, (Choice){CHOOSE_COMPLETE, index, .first = i});
    }
    explorer->machine->steps += count / 2;
    if (finished == 0 || (unfinished > 0 && form != COMPLETE_ANY && form != COMPLETE_SOME))
        return false;
    if (form == COMPLETE_SOME)
        add_subsets(explorer, index, finished, choices);
    else if (form != COMPLETE_ANY)
        add(choices, (Choice){.kind = CHOOSE_COMPLETE, .rank = index});
    if (rank_is_polling(rank) && (may_miss || may_miss_again(explorer, index)))
        add(choices, (Choice){.kind = CHOOSE_MISS, .rank = index});
    return unfinished == 0;
}

static bool keep_only_from(GArray *choices, guint first)
{
    g_array_remove_range(choices, 0, first);
    return true;
}

/* Returns true if the choices left are those of one rank that nothing else can affect. */
static bool find_enabled(Explorer *explorer, GArray *choices, bool *can_succeed)
{
    for (uint32_t index = 0; index < explorer->marking->size; index++) {
        const Rank *rank = peek_rank(explorer, index);
        for (uint32_t i = 0; i < rank->receives->len && rank->inbox->len > 0; i++) {
            const Call *call = rank_request(rank, rank_receive(rank, i))->call;
            guint first = choices->len;
            if (call->source == ANY_SOURCE &&
                add_messages(explorer, call, (Choice){CHOOSE_MATCH, index, .first = i}, choices) &&
                can_succeed)
                return keep_only_from(choices, first);
        }
        if (rank->status != RANK_WAITING)
            continue;
        guint first = choices->len;
        bool is_alone =
            rank->call->row->primitive == DO_PROBE
                ? add_messages(explorer, rank->call,
                               (Choice){CHOOSE_PROBE, index, .first = rank->receives->len}, choices)
                : add_completions(explorer, index, choices);
        if (can_succeed && is_alone)
            return keep_only_from(choices, first);
        if (can_succeed)
            can_succeed[index] = choices->len > first;
    }
    explorer->machine->steps += explorer->marking->size;
    return contention_find(explorer, choices);
}

/* A cycle of polls blocks its rank only if none of them could have succeeded. */

static bool poll_is_spinning(Explorer *explorer, uint32_t index)
{
    const Rank *rank = peek_rank(explorer, index);
    return repeats_poll(explorer, rank, rank->first_forced);
}

static void add_failures(Explorer *explorer, const bool *can_succeed, uint32_t patience,
                         GArray *choices)
{
    for (uint32_t index = 0; index < explorer->marking->size; index++) {
        const Rank *rank = peek_rank(explorer, index);
        if (rank_is_polling(rank) && !can_succeed[index] &&
            recent_polls(explorer, rank) < patience && !poll_is_spinning(explorer, index))
            add(choices, (Choice){.kind = CHOOSE_FAIL, .rank = index});
    }
}

static void add_bufferings(Explorer *explorer, GArray *choices)
{
    for (uint32_t index = 0; index < explorer->marking->size; index++)
        if (peek_rank(explorer, index)->status == RANK_WAITING &&
            explorer_wait(explorer, index).may_be_buffered)
            add(choices, (Choice){.kind = CHOOSE_BUFFER, .rank = index});
}

static guint count_enabled(Explorer *explorer)
{
    g_autoptr(GArray) choices = g_array_new(false, false, sizeof(Choice));
    find_enabled(explorer, choices, NULL);
    return choices->len;
}

bool has_deciding_rank(const Explorer *explorer)
{
    for (uint32_t index = 0; index < explorer->marking->size; index++)
        if (peek_rank(explorer, index)->status == RANK_DECIDING)
            return true;
    return false;
}

static bool would_enable_more(Explorer *explorer, const bool *can_succeed, guint enabled)
{
    Marking *real = explorer->marking;
    explorer->marking = marking_clone(explorer->machine, real);
    explorer->marking->history = g_memdup2(real->history, sizeof(History));
    explorer->is_looking_ahead = true;
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Choice));
    bool is_more = false;
    int round = 0;
    for (; round < LOOK_AHEAD_ROUNDS && !is_more; round++) {
        g_array_set_size(steps, 0);
        add_bufferings(explorer, steps);
        if (steps->len == 0)
            add_failures(explorer, can_succeed, PATIENT_POLLS, steps);
        if (steps->len == 0)
            break;
        for (guint i = 0; i < steps->len; i++)
            choice_take(explorer, &g_array_index(steps, Choice, i));
        explorer_settle(explorer);
        is_more = count_enabled(explorer) != enabled || has_deciding_rank(explorer);
    }
    if (!is_more && round == LOOK_AHEAD_ROUNDS)
        machine_bound(explorer->machine, "no rank more than %d sends ahead of a wildcard",
                      LOOK_AHEAD_ROUNDS);
    marking_free(explorer->marking);
    explorer->marking = real;
    explorer->is_looking_ahead = false;
    return is_more;
}

/* Pollers that never repeat a state are neither blocked nor of any use. */
static void exhaust_pollers(Explorer *explorer, const bool *can_succeed, GArray *choices)
{
    add_failures(explorer, can_succeed, UINT32_MAX, choices);
    if (choices->len == 0)
        return;
    g_array_set_size(choices, 1);
    uint32_t index = g_array_index(choices, Choice, 0).rank;
    if (recent_polls(explorer, peek_rank(explorer, index)) < MAX_POLLS)
        return;
    machine_bound(explorer->machine, "%d failures of the poll at %s", MAX_POLLS,
                  machine_place(explorer->machine, *peek_rank(explorer, index)->call->location));
    explorer_stop_rank(explorer, index);
    g_array_set_size(choices, 0);
}

/* Whether it waits only for a choice, as far as a glance tells. */
static bool may_get_on(Explorer *explorer, uint32_t index)
{
    const Rank *rank = peek_rank(explorer, index);
    if (rank->status != RANK_WAITING)
        return false;
    const Row *row = rank->call->row;
    return rank->inbox->len > 0 || rank_is_polling(rank) || row->form == COMPLETE_ANY ||
           row->form == COMPLETE_SOME || row_is_one_sided(row) ||
           explorer_wait(explorer, index).may_be_buffered;
}

/* A cancellation waits until nothing else is certain to happen. If its operation is unmatched even
 * then, it succeeds in a real run. Any of several may be first, and its rank may then match what
 * another was to cancel. */
static bool find_cancellations(Explorer *explorer, GArray *choices)
{
    guint before = choices->len;
    for (uint32_t index = 0; index < explorer->marking->size; index++) {
        const Rank *rank = peek_rank(explorer, index);
        if (rank->status != RANK_WAITING || rank->call->row->primitive != DO_CANCEL)
            continue;
        bool has_rival = rank->inbox->len > 0;
        for (uint32_t other = 0; other < explorer->marking->size; other++)
            has_rival |= other != index && may_get_on(explorer, other);
        if (has_rival)
            machine_lesser_bound(explorer->machine, "one outcome of the cancellation",
                                 *rank->call->location);
        add(choices, (Choice){.kind = CHOOSE_CANCEL, .rank = index});
    }
    return choices->len > before;
}

void choices_find(Explorer *explorer, GArray *choices)
{
    g_autofree bool *can_succeed = g_new0(bool, explorer->marking->size);
    if (find_cancellations(explorer, choices) || find_enabled(explorer, choices, can_succeed))
        return;
    guint enabled = choices->len;
    add_failures(explorer, can_succeed, PATIENT_POLLS, choices);
    guint unbuffered = choices->len;
    if (unbuffered > 0) {
        add_bufferings(explorer, choices);
        bool is_moot = enabled == 0 && choices->len == unbuffered;
        if (choices->len > enabled && !is_moot &&
            !would_enable_more(explorer, can_succeed, enabled))
            g_array_set_size(choices, enabled > 0 ? enabled : 1);
        /* A match that needed buffering races with those that did not. */
        for (guint i = 0; choices->len > unbuffered && i < enabled; i++)
            g_array_index(choices, Choice, i).is_racing = true;
        return;
    }
    contention_find_last_resort(explorer, choices);
    if (choices->len == 0)
        exhaust_pollers(explorer, can_succeed, choices);
    if (choices->len > 0)
        add_bufferings(explorer, choices);
    if (choices->len > 1)
        g_array_remove_index(choices, 0);
}

static void fail_poll(Explorer *explorer, const Choice *choice)
{
    Machine *machine = explorer->machine;
    Rank *rank = own_rank(explorer, choice->rank);
    const Call *call = rank->call;
    if (choice->kind == CHOOSE_MISS) {
        for (guint i = 0; call->row->primitive == DO_PROBE && i < rank->inbox->len; i++)
            rank_message(rank, i)->was_missed = true;
        for (uint32_t i = 0; i < call->request_count; i++)
            if (call->requests[i] != NO_INDEX &&
                request_is_finished(rank_request(rank, call->requests[i])))
                rank_request(rank, call->requests[i])->was_missed = true;
    }
    record_remark(explorer, TRACE_NOTE, choice->rank, "nothing yet: the poll fails");
    rank->poll_count = recent_polls(explorer, rank);
    rank->polled_at = explorer->marking->firings;
    if (choice->kind == CHOOSE_MISS || rank->poll_count == 0)
        rank->first_forced = rank->poll_count + (choice->kind == CHOOSE_MISS);
    if (rank->poll_count > 0)
        machine_forget_irrelevant(machine, rank->process);
    rank->polls[rank->poll_count++ % REMEMBERED_POLLS] = process_hash(machine, rank->process).blind;
    call_output(explorer, call, ROLE_OUT_FLAG, 0, 0, concrete(0));
    call_output(explorer, call, ROLE_OUT_NUMBER, 0, 0,
                call->row->form == COMPLETE_SOME ? concrete(0) : explorer->words[WORD_UNDEFINED]);
    uint64_t firings = explorer->marking->firings;
    fire_done(explorer, choice->rank);
    explorer->marking->firings = firings;
    rank->process->idles = rank->poll_count > 1;
}

static void note_race(Explorer *explorer, const Choice *choice, Call *call)
{
    if (!choice->is_racing || call->source != ANY_SOURCE)
        return;
    History *history = explorer->marking->history;
    history->race =
        (Race){call->row, call->location, call->rank,
               rank_message(peek_rank(explorer, choice->rank), choice->second)->call->rank};
}

void choice_take(Explorer *explorer, const Choice *choice)
{
    const Rank *rank = peek_rank(explorer, choice->rank);
    explorer->current = choice->rank;
    switch (choice->kind) {
    case CHOOSE_MATCH:
        note_race(explorer, choice, rank_request(rank, rank_receive(rank, choice->first))->call);
        messages_match(explorer, choice->rank, choice->first, choice->second);
        messages_match_certain(explorer, choice->rank);
        break;
    case CHOOSE_PROBE:
        note_race(explorer, choice, rank->call);
        messages_finish_probe(explorer, choice->rank, choice->second);
        break;
    case CHOOSE_COMPLETE:
        requests_complete(explorer, choice);
        break;
    case CHOOSE_BUFFER:
        rank_buffer(explorer, choice->rank, 0);
        break;
    case CHOOSE_CANCEL:
        messages_cancel(explorer, rank->call);
        fire_done(explorer, choice->rank);
        break;
    case CHOOSE_TURN:
        own_rank(explorer, choice->rank)->worker.grant = choice->first ? GRANT_MISS : GRANT_FIRE;
        explorer_wake(explorer, choice->rank);
        break;
    case CHOOSE_SIDE:
        decision_take(explorer, choice);
        break;
    default:
        fail_poll(explorer, choice);
    }
}
