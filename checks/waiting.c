/* deadlock and unsafe-send: who waits for whom, and why. A round that a finished rank never joined
 * is a collective-mismatch. */
#include "checks/observers.h"
#include "checks/repairs.h"

enum { NOTED_PLACES = 4 };

static const Rank *rank_of(const Event *event, uint32_t rank)
{
    return event->marking->ranks[rank];
}

static const char *awaited_text(Explorer *explorer, Wait wait)
{
    Arena *arena = explorer_arena(explorer);
    const Call *call = wait.operation;
    switch (wait.kind) {
    case WAIT_SEND:
        return arena_printf(arena, "rank %u to receive its message with %s", wait.peer,
                            tag_text(explorer, call->send_tag));
    case WAIT_RECEIVE:
        return arena_printf(arena, "a message from %s with %s",
                            call->source == ANY_SOURCE ? "any rank"
                                                       : arena_printf(arena, "rank %u", wait.peer),
                            tag_text(explorer, call->receive_tag));
    case WAIT_PARTITION:
        return "a partition that it has not marked ready";
    case WAIT_LOCK:
        return arena_printf(arena, "rank %u to release its lock", wait.peer);
    case WAIT_POST:
        return arena_printf(arena, "rank %u to post an epoch that includes it", wait.peer);
    case WAIT_ORIGIN:
        return arena_printf(arena, "rank %u to start and complete an epoch on its window",
                            wait.peer);
    case WAIT_CHANGE:
        return "a value that no rank will write";
    case WAIT_ROUND:
        if (call->row->form == COMM_BRIDGE)
            return arena_printf(arena, "rank %u to call %s with matching leaders and tag",
                                wait.peer, call->row->name);
        return arena_printf(arena, "rank %u to call %s%s", wait.peer, call->row->name,
                            call->row->flags & ROW_SYMMETRIC ? "" : " on the same communicator");
    default:
        return "a request that cannot complete";
    }
}

static const char *cycle_ranks(Explorer *explorer, const Event *event)
{
    g_autoptr(GArray) ranks = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < event->wait_count; i++)
        g_array_append_vals(ranks, &event->waits[i].rank, 1);
    return ranks_text(explorer_arena(explorer), ranks);
}

/* The calls that the ranks of the cycle are in, such as "MPI_Recv and MPI_Barrier". */
static const char *cycle_calls(Explorer *explorer, const Event *event)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (uint32_t i = 0; i < event->wait_count; i++) {
        const Row *row = rank_of(event, event->waits[i].rank)->call->row;
        if (!g_ptr_array_find(rows, row, NULL))
            g_ptr_array_add(rows, (Row *)row);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < rows->len; i++)
        g_string_append_printf(text, "%s%s",
                               i == 0               ? ""
                               : i + 1 == rows->len ? " and "
                                                    : ", ",
                               ((const Row *)rows->pdata[i])->name);
    return arena_string(explorer_arena(explorer), text->str);
}

static void note_wait(Explorer *explorer, const Event *event, Finding *finding, Wait wait)
{
    const Call *call = rank_of(event, wait.rank)->call;
    NOTE(explorer, finding, call->location, "rank %u waits in %s for %s", wait.rank,
         call->row->name, awaited_text(explorer, wait));
    if (wait.operation != call)
        NOTE(explorer, finding, wait.operation->location, "rank %u posted that %s here", wait.rank,
             wait.operation->row->name);
}

/* One note for each place at which ranks wait, those of the cycle first. */
static void note_waits(Explorer *explorer, const Event *event, Finding *finding,
                       const Wait *headline, bool notes_all)
{
    const Location *noted[NOTED_PLACES] = {rank_of(event, headline->rank)->call->location};
    uint32_t count = 1;
    if (event->wait_count > 1 || headline->operation != rank_of(event, headline->rank)->call)
        note_wait(explorer, event, finding, *headline);
    note_callers(explorer, finding, rank_of(event, headline->rank)->call);
    uint32_t candidates = event->wait_count + (notes_all ? event->marking->size : 0);
    for (uint32_t i = 0; i < candidates && count < NOTED_PLACES; i++) {
        uint32_t rank = i < event->wait_count ? event->waits[i].rank : i - event->wait_count;
        bool is_new = rank_of(event, rank)->status == RANK_WAITING && rank != headline->rank;
        for (uint32_t j = 0; is_new && j < count; j++)
            is_new = noted[j] != rank_of(event, rank)->call->location ||
                     (count == 1 && i < event->wait_count);
        if (is_new) {
            noted[count++] = rank_of(event, rank)->call->location;
            note_wait(explorer, event, finding, explorer_wait(explorer, rank));
        }
    }
}

/* A message that almost matches usually shows the slip. */
static bool note_near_miss(Explorer *explorer, const Event *event, Finding *finding,
                           const Wait *wait)
{
    const Rank *rank = rank_of(event, wait->rank);
    const Call *receive = wait->operation, *best = NULL;
    for (guint i = 0; wait->kind == WAIT_RECEIVE && i < rank->inbox->len; i++)
        if (!best || (best->rank != wait->peer && rank_message(rank, i)->call->rank == wait->peer))
            best = rank_message(rank, i)->call;
    if (!best)
        return false;
    bool is_elsewhere = best->communicator->context != receive->communicator->context;
    NOTE(explorer, finding, best->location,
         "rank %u has sent it a message with %s%s, which does not match", best->rank,
         tag_text(explorer, best->send_tag), is_elsewhere ? " on another communicator" : "");
    return true;
}

/* A receive tells more than the collective that another rank has gone on to. */
static const Wait *headline_of(const Event *event, bool may_be_buffered)
{
    const Wait *best = NULL;
    for (const Wait *wait = event->waits; wait < event->waits + event->wait_count; wait++)
        if (wait->may_be_buffered == may_be_buffered &&
            (!best || (best->kind == WAIT_ROUND) > (wait->kind == WAIT_ROUND) ||
             ((best->kind == WAIT_ROUND) == (wait->kind == WAIT_ROUND) && wait->rank < best->rank)))
            best = wait;
    return best;
}

static void report_stall(Explorer *explorer, const Event *event)
{
    const Wait *wait = headline_of(event, true);
    const Call *call = wait->operation;
    if (explorer_has_reported(explorer, call->location, REPORT_IF_RESOLVED))
        return;
    Arena *arena = explorer_arena(explorer);
    bool is_send = wait->kind == WAIT_SEND;
    const char *who;
    if (event->wait_count > 1)
        who = arena_printf(arena, "%s wait for each other in %s", cycle_ranks(explorer, event),
                           cycle_calls(explorer, event));
    else
        who = arena_printf(arena, "rank %u waits in %s for %s", wait->rank,
                           rank_of(event, wait->rank)->call->row->name,
                           wait->peer == wait->rank ? "itself"
                                                    : arena_printf(arena, "rank %u", wait->peer));
    Finding *finding =
        witness_finding(explorer, event, is_send ? GROUP_UNSAFE_SEND : GROUP_DEADLOCK,
                        call->location, "%s unless %s", who,
                        is_send ? "the library buffers the message"
                                : arena_printf(arena, "the library lets rank %u leave %s early",
                                               wait->rank, call->row->name));
    note_waits(explorer, event, finding, wait, false);
    NOTE(explorer, finding, call->location, "%s",
         is_send ? "small messages are usually buffered, so this may hang only on larger input; "
                   "use MPI_Sendrecv, or post the "
                   "receive first with MPI_Irecv"
                 : "any collective may wait for all ranks, even if today's library does not; put "
                   "the calls in the same order on all ranks");
    repair_exchange(explorer, event, finding, call);
    explorer_report(explorer, finding, REPORT_IF_RESOLVED);
}

static bool report_abandoned_round(Explorer *explorer, const Event *event)
{
    for (guint i = 0; i < event->marking->rounds->len; i++) {
        const Round *round = event->marking->rounds->pdata[i];
        const Members *members = round->communicator->members;
        const Call *call = round->members[round->first].call;
        for (uint32_t member = 0; member < members->size; member++) {
            const Rank *absent = rank_of(event, members->ranks[member]);
            if (round->members[member].call || absent->status != RANK_DONE)
                continue;
            Finding *finding =
                witness_finding(explorer, event, GROUP_COLLECTIVE_MISMATCH, call->location,
                                "rank %u calls %s, but rank %u finishes without calling it",
                                call->rank, call->row->name, members->ranks[member]);
            note_callers(explorer, finding, call);
            if (absent->library.moved.at)
                NOTE(explorer, finding, absent->library.moved.at, "rank %u has gone on to here",
                     members->ranks[member]);
            NOTE(explorer, finding, call->location,
                 "a collective must be called by every rank of its communicator; the others may "
                 "wait for ever");
            explorer_report(explorer, finding, REPORT_NEEDS_ALL);
            return true;
        }
    }
    return false;
}

static void report_deadlock(Explorer *explorer, const Event *event)
{
    if (report_abandoned_round(explorer, event))
        return;
    const Wait *wait = headline_of(event, false);
    const Call *call = rank_of(event, wait->rank)->call;

    bool is_alone = event->wait_count == 1;
    Finding *finding =
        is_alone ? witness_finding(explorer, event, GROUP_DEADLOCK, call->location,
                                   "rank %u waits for ever in %s for %s", wait->rank,
                                   call->row->name, awaited_text(explorer, *wait))
                 : witness_finding(explorer, event, GROUP_DEADLOCK, call->location,
                                   "%s wait for each other for ever in %s",
                                   cycle_ranks(explorer, event), cycle_calls(explorer, event));
    note_waits(explorer, event, finding, wait, true);
    const Location *finished =
        wait->peer != NO_INDEX && rank_of(event, wait->peer)->status == RANK_DONE
            ? rank_of(event, wait->peer)->library.moved.at
            : NULL;
    if (finished)
        NOTE(explorer, finding, finished, "rank %u has already finished here", wait->peer);
    const char *advice =
        "each rank waits for something that another would do only later; reorder the calls, or use "
        "MPI_Sendrecv or nonblocking calls";
    if (note_near_miss(explorer, event, finding, wait))
        advice = "a receive matches a message only if the source, the tag and the communicator all "
                 "agree";
    else if (wait->kind == WAIT_LOCK)
        advice = "a lock may wait for its holder; take locks in one order, and hold none while "
                 "waiting for a rank that wants it";
    else if (wait->kind == WAIT_POST || wait->kind == WAIT_ORIGIN)
        advice = "the groups of a post and its starts must name each other, and a start may wait "
                 "for the posts; post first";
    else if (wait->kind == WAIT_CHANGE)
        advice =
            "check the value, the address and the target of the write that should end the wait";
    else if (call->row->flags & ROW_SYMMETRIC)
        advice = "every member of a team must make its collectives, in the same order";
    else if (is_alone)
        advice = "every send and receive needs a partner, at every process count; check the ranks "
                 "and the conditions on both sides";
    NOTE(explorer, finding, call->location, "%s", advice);
    repair_exchange(explorer, event, finding, call);
    explorer_report(explorer, finding, REPORT_NEEDS_ALL);
}

void observe_waiting(Explorer *explorer, const Event *event)
{
    if (event->kind == EVENT_STALL)
        report_stall(explorer, event);
    else if (event->kind == EVENT_DEADLOCK)
        report_deadlock(explorer, event);
    else if (event->kind == EVENT_TERMINATED)
        report_abandoned_round(explorer, event);
}
