/* Makes the real library take the choices of a witness. Every one is a choice that the standard
 * allows it. Where the plan is silent, sends and collectives block.
 *
 *     a send blocks            it is synchronous
 *     a send is buffered       a copy is sent in its place, and left to itself
 *     a collective blocks      it also waits for a nonblocking barrier, which all members start
 *     a member leaves early    data goes directly to the members that need it
 *     a wildcard matches       it names the source
 *     a poll fails, succeeds   it is not made; it waits first
 *     a request is chosen      the call sees no other */
#include "runtime/tracer.h"

#include <limits.h>

enum { LATENESS_NANOSECONDS = 500000000 };

void plan_load(const char *path)
{
    /* The entries stay in use for as long as the process lives. */
    LogReader reader;
    if (!log_open(&reader, path, NULL))
        return;
    tracer.plan = g_hash_table_new(g_str_hash, g_str_equal);
    tracer.loose = g_array_new(false, false, sizeof(Loose));
    GArray *calls = NULL;
    for (const LogEntry *entry; (entry = log_next(&reader));) {
        if (entry->kind != ENTRY_CALL) {
            tracer.leaves_early |=
                entry->kind == ENTRY_JOIN && entry->flags & OPERATION_IS_BUFFERED;
            if (calls)
                g_array_index(calls, Planned, calls->len - 1).operation_count++;
            continue;
        }
        calls = g_hash_table_lookup(tracer.plan, log_data(entry));
        if (!calls)
            g_hash_table_insert(tracer.plan, (char *)log_data(entry),
                                calls = g_array_new(false, false, sizeof(Planned)));
        Planned planned = {entry, 0, (const LogEntry *)(reader.contents + reader.position)};
        g_array_append_val(calls, planned);
    }
}

const Planned *plan_of(const Call *call)
{
    GArray *calls = tracer.plan ? g_hash_table_lookup(tracer.plan, call->function->name) : NULL;
    if (!calls || call->ordinal >= calls->len)
        return NULL;
    const Planned *planned = &g_array_index(calls, Planned, call->ordinal);
    tracer.polls_for_ever = call_polls(call) && planned->entry->flags & CALL_NEVER_RETURNS;
    return planned;
}

static int forced_source(const Operation *operation)
{
    for (int i = 0; operation && operation->planned && i < operation->scope->peer_count; i++)
        if (operation->scope->ranks[i] == operation->planned->peer)
            return i;
    return MPI_ANY_SOURCE;
}

static bool is_buffered(const Operation *operation)
{
    return operation->planned && operation->planned->flags & OPERATION_IS_BUFFERED;
}

static bool can_force_send(const Call *recipe, const Operation *send)
{
    Form form = recipe->function->form;
    return send && (form == FORM_PLAIN || form == SEND_READY) && recipe->partitions == 0 &&
           send->entry.number >= 0 && send->entry.number < INT_MAX / 2 &&
           recipe->send.count <= INT_MAX && recipe->send.tag >= 0;
}

static bool force_transfer(Call *call)
{
    const Side *side = &call->send;
    if (call->parts[1] && *call->receive.peer == MPI_ANY_SOURCE)
        *call->receive.peer = forced_source(call->parts[1]);
    if (!can_force_send(call, call->parts[0]))
        return true;
    if (is_buffered(call->parts[0])) {
        loose_send(side, call->communicator);
    } else if (!call->new_request || call->receive.peer) {
        call->copy = send_copy(side, call->communicator, true, &call->gate);
        call->has_gate = true;
    } else {
        call->result = PMPI_Issend(side->buffer, side->count, side->type, *side->peer, side->tag,
                                   call->communicator, call->new_request);
        return false;
    }
    *side->peer = MPI_PROC_NULL;
    return true;
}

/* A persistent request cannot be changed, so one that does as planned takes its place. */
static void renew(Request *request, MPI_Request *handle)
{
    const Call *recipe = request->recipe;
    const Side *side = recipe->send.peer ? &recipe->send : &recipe->receive;
    bool is_wildcard = recipe->receive.peer && request->peer == MPI_ANY_SOURCE;
    /* The program may have freed the datatype or the communicator since. */
    if (!type_of(side->type) || scope_of(recipe) != recipe->scope ||
        (!is_wildcard && !can_force_send(recipe, request->parts[0])))
        return;
    bool sends_copy = !is_wildcard && is_buffered(request->parts[0]);
    if (sends_copy)
        loose_send(side, recipe->communicator);
    PMPI_Request_free(handle);
    if (is_wildcard)
        PMPI_Recv_init((void *)side->buffer, side->count, side->type,
                       forced_source(request->parts[1]), side->tag, recipe->communicator, handle);
    else
        PMPI_Ssend_init(side->buffer, side->count, side->type,
                        sends_copy ? MPI_PROC_NULL : request->peer, side->tag, recipe->communicator,
                        handle);
    pthread_mutex_lock(&tracer.lock);
    requests_rename(request, *handle);
    pthread_mutex_unlock(&tracer.lock);
}

static bool force_collective(Call *call)
{
    Form form = call->function->form;
    if (!call->parts[0] || form <= FLOW_BARRIER || form > FLOW_NEIGHBOUR_ALL ||
        call->function->flags & ROW_PERSISTENT)
        return true;
    PMPI_Ibarrier(call->communicator, &call->gate);
    call->has_gate = !is_buffered(call->parts[0]);
    if (!call->has_gate)
        loose_add(call->gate, NULL);
    return !direct_collective(call);
}

static bool fail_poll(Call *call)
{
    if (call->flag)
        *call->flag = false;
    if (call->out_number)
        *call->out_number = call->function->form == COMPLETE_SOME ? 0 : MPI_UNDEFINED;
    return false;
}

static bool returns_in_plan(const Call *call)
{
    return call->planned && !(call->planned->entry->flags & CALL_NEVER_RETURNS);
}

static bool force_probe(Call *call)
{
    if (!call->parts[1] || !returns_in_plan(call))
        return true;
    if (!call->parts[1]->planned)
        return !call_polls(call) || fail_poll(call);
    if (*call->receive.peer == MPI_ANY_SOURCE)
        *call->receive.peer = forced_source(call->parts[1]);
    if (call_polls(call))
        PMPI_Probe(*call->receive.peer, call->receive.tag, call->communicator, MPI_STATUS_IGNORE);
    return true;
}

typedef enum { NOT_IN_PLAN, CHOSEN, PASSED_OVER } Fate;

static Fate fate_of(const Call *call, const Request *request)
{
    for (int i = 0; request && returns_in_plan(call) && i < PART_COUNT; i++)
        if (request->parts[i] && request->parts[i]->planned)
            return request->parts[i]->planned->owner == call->planned->entry->id ? CHOSEN
                                                                                 : PASSED_OVER;
    return NOT_IN_PLAN;
}

/* Whether the request's gate has finished. */
static bool pass_gate(Request *request, bool may_wait)
{
    int is_open = true;
    if (request && may_wait)
        PMPI_Wait(&request->gate, MPI_STATUS_IGNORE);
    else if (request)
        PMPI_Test(&request->gate, &is_open, MPI_STATUS_IGNORE);
    if (request && is_open)
        g_clear_pointer(&request->copy, g_free);
    return is_open;
}

static bool force_completion(Call *call)
{
    GPtrArray *requests = call->thread->requests;
    Form form = call->function->form;
    bool chooses = form == COMPLETE_ANY || form == COMPLETE_SOME;
    guint counts[PASSED_OVER + 1] = {0};
    for (guint i = 0; i < requests->len; i++) {
        Fate fate = fate_of(call, requests->pdata[i]);
        counts[fate]++;
        if (!chooses && !pass_gate(requests->pdata[i], fate == CHOSEN || !call_polls(call)))
            return fail_poll(call);
    }
    /* The witness does not say what these calls answered. */
    if (call->function->flags & ROW_KEEPS_REQUEST)
        return true;
    if (counts[CHOSEN] == 0)
        return !call_polls(call) || counts[PASSED_OVER] == 0 || fail_poll(call);

    GArray *masked = g_array_set_size(call->thread->masked, requests->len);
    for (guint i = 0; i < requests->len; i++) {
        Fate fate = fate_of(call, requests->pdata[i]);
        for (int is_done = fate != CHOSEN || (!chooses && !call_polls(call)); !is_done;)
            if (PMPI_Request_get_status(call->handles[i], &is_done, MPI_STATUS_IGNORE) !=
                MPI_SUCCESS)
                break;
        g_array_index(masked, MPI_Request, i) =
            fate == CHOSEN ? call->handles[i] : MPI_REQUEST_NULL;
    }
    if (chooses)
        *call->requests = (MPI_Request *)masked->data;
    return true;
}

bool force_before(Call *call)
{
    if (call->planned && call->planned->entry->flags & CALL_COMES_LATE)
        nanosleep(&(struct timespec){.tv_nsec = LATENESS_NANOSECONDS}, NULL);
    switch (call->function->primitive) {
    case DO_TRANSFER:
        return force_transfer(call);
    case DO_PROBE:
        return force_probe(call);
    case DO_COMPLETE:
        return force_completion(call);
    case DO_COLLECTIVE:
        return force_collective(call);
    case DO_START:
        for (guint i = 0; i < call->thread->requests->len; i++) {
            Request *request = call->thread->requests->pdata[i];
            if (request && request->recipe && request->recipe->function->primitive == DO_TRANSFER)
                renew(request, &call->handles[i]);
        }
        return true;
    case DO_SHUT_DOWN:
        loose_finish();
        return true;
    default:
        return true;
    }
}

void force_after(Call *call)
{
    if (call->function->primitive == DO_START_UP && call->result == MPI_SUCCESS)
        direct_start();
    if (call->requests && *call->requests != call->handles)
        for (guint i = 0; i < call->thread->requests->len; i++)
            if (fate_of(call, call->thread->requests->pdata[i]) == CHOSEN)
                call->handles[i] = (*call->requests)[i];
    if (!call->has_gate || call->new_request)
        return;
    if (call->result == MPI_SUCCESS) {
        call->result = PMPI_Wait(&call->gate, MPI_STATUS_IGNORE);
        g_free(call->copy);
    } else {
        loose_add(call->gate, call->copy);
    }
}
