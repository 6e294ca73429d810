/* What happens around every traced call. */
#include "runtime/tracer.h"

#include <errno.h>

/* These change what the tracer knows, but are not logged. */
static bool is_bookkeeping(const Wrapped *function)
{
    return function->handle == HANDLE_DATATYPE || function->handle == HANDLE_SESSION;
}

static uint8_t site_flags(const Call *call)
{
    const Wrapped *function = call->function;
    bool takes_any = function->form == COMPLETE_ANY || function->form == COMPLETE_SOME;
    return (takes_any ? SITE_TAKES_ANY : 0) | (call_polls(call) ? SITE_POLLS : 0) |
           (function->primitive == DO_START_UP ? SITE_STARTS_UP : 0) |
           (function->primitive == DO_SHUT_DOWN ? SITE_SHUTS_DOWN : 0) |
           (function->primitive == DO_ABORT ? SITE_ABORTS : 0) |
           (function->primitive == DO_DETACH_BUFFER ? SITE_DRAINS : 0);
}

static bool is_one_sided(const Call *call)
{
    return call->scope && row_is_one_sided(&(Row){.primitive = call->function->primitive});
}

static void open_call(Call *call)
{
    Thread *thread = call->thread;
    Primitive primitive = call->function->primitive;
    thread->call = (LogEntry){ENTRY_CALL, .id = ++tracer.last_id, .tag = thread->id,
                              .number = call->ordinal, .time = call->time};
    thread->site = call->site;
    g_array_set_size(thread->awaited, 0);
    writer_add_call(thread->call, call->site);
    if (primitive == DO_START)
        requests_start(call);
    else if (primitive == DO_COMPLETE)
        requests_await(call);
    else if (is_one_sided(call))
        windows_post(call);
    else if (call->scope && primitive == DO_COLLECTIVE)
        collectives_post(call, call, call->parts);
    else if (call->scope && !(call->function->flags & ROW_PERSISTENT) &&
             (primitive == DO_TRANSFER || primitive == DO_PROBE))
        transfers_post(call, call, call->parts);
    writer_add_awaited(thread);
    tracer.log->open_calls++;
}

static void close_call(Thread *thread, uint8_t flags)
{
    writer_add(&(LogEntry){ENTRY_RETURN, flags, .id = thread->call.id, .time = thread->returned},
               NULL, 0);
    thread->call.id = 0;
    tracer.log->open_calls--;
}

/* Only a status tells what a wildcard has matched. */
static void ask_for_statuses(Call *call)
{
    GArray *own = call->thread->statuses;
    const MPI_Status *ignored[] = {MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE}; /* they may differ */
    if (!call->statuses || call->file ||
        (*call->statuses != ignored[0] && *call->statuses != ignored[1]))
        return;
    g_array_set_size(own, MAX(own->len, MAX(call->thread->requests->len, 1)));
    *call->statuses = (MPI_Status *)own->data;
}

bool call_begin(Call *call)
{
    int error = errno;
    Thread *thread = tracer_thread();
    /* The library, or a callback of the program, makes this call inside another. */
    if (!thread || (thread->frame && (uintptr_t)call < (uintptr_t)thread->frame)) {
        tracer_note_progress();
        return true;
    }
    call->thread = thread;
    call->released = handle_at(call->changed_handle, call->function->handle);
    if (is_bookkeeping(call->function))
        return true;
    call->time = tracer_settle_output(thread);
    thread->frame = call;

    pthread_mutex_lock(&tracer.lock);
    /* An error handler has left the last call by an exception or a longjmp. */
    if (thread->call.id != 0)
        close_call(thread, CALL_FAILS);
    writer_make_room();
    call->site = tracer_site(call->address, call->function->name, site_flags(call));
    call->scope = scope_of(call);
    call->ordinal = tracer.call_counts[call->function->index]++;
    call->planned = plan_of(call);
    requests_find(call);
    ask_for_statuses(call);
    if (!call_polls(call) || !polling_is_repeat(call))
        open_call(call);
    pthread_mutex_unlock(&tracer.lock);

    bool is_needed = !tracer.plan || force_before(call);
    errno = error;
    return is_needed;
}

static void finish_operations(Call *call)
{
    const Wrapped *function = call->function;
    int kind = call->result;
    if (call->result != MPI_SUCCESS)
        PMPI_Error_class(call->result, &kind);
    if (function->primitive == DO_COMPLETE)
        requests_finish(call);
    else if (function->primitive == DO_CANCEL || function->handle == HANDLE_REQUEST)
        requests_give_up(call);
    else if (is_one_sided(call))
        windows_finish(call);
    if (call->new_request && call->scope && kind == MPI_SUCCESS)
        requests_add(call);
    bool has_happened = kind == MPI_ERR_TRUNCATE || (kind == MPI_SUCCESS && call->has_found);
    for (int i = 0; i < PART_COUNT; i++)
        operation_complete(call, call->parts[i], call->statuses ? *call->statuses : NULL,
                           has_happened ? 0 : COMPLETE_IS_VOID);
}

static void note_handles(const Call *call)
{
    if (call->result != MPI_SUCCESS)
        return;
    if (call->function->primitive == DO_START_UP || call->function->handle == HANDLE_SESSION)
        handles_start(call);
    else if (call->function->handle == HANDLE_DATATYPE)
        type_note_changes(call);
    else
        scope_note_changes(call);
}

static bool has_found_something(const Call *call)
{
    if (call->result != MPI_SUCCESS || !call_polls(call))
        return true;
    return call->function->primitive == DO_COMPLETE ? requests_have_news(call) : *call->flag;
}

static void finish_call(Call *call)
{
    Thread *thread = call->thread;
    call->has_found = has_found_something(call);
    bool is_news = call->has_found && polling_note_success(call);
    if (!call->has_found)
        polling_note_failure(call);
    thread->returned = log_clock();
    if (thread->call.id == 0 && is_news)
        open_call(call);
    if (thread->call.id != 0) {
        finish_operations(call);
        close_call(thread, (call->has_found ? 0 : CALL_FINDS_NOTHING) |
                               (call->result == MPI_SUCCESS ? 0 : CALL_FAILS));
    } else if (call->function->primitive == DO_COMPLETE) {
        requests_finish(call);
    }
    thread->frame = NULL;
}

int call_end(Call *call)
{
    if (!call->thread || !tracer.log)
        return call->result;
    int error = errno;
    if (tracer.plan)
        force_after(call);
    pthread_mutex_lock(&tracer.lock);
    if (!is_bookkeeping(call->function))
        finish_call(call);
    note_handles(call);
    pthread_mutex_unlock(&tracer.lock);
    errno = error;
    return call->result;
}
