/* Ties operations to the program's requests, and finds out which of them a call has completed. */
#include "runtime/tracer.h"

enum { MAX_NAMESAKES_TRIED = 16 };

static void list(Request *request)
{
    GQueue *namesakes = g_hash_table_lookup(tracer.requests, KEY(request->handle));
    if (!namesakes)
        g_hash_table_insert(tracer.requests, KEY(request->handle), namesakes = g_queue_new());
    g_queue_push_tail_link(namesakes, &request->link);
}

static void unlist(Request *request)
{
    GQueue *namesakes = g_hash_table_lookup(tracer.requests, KEY(request->handle));
    g_queue_unlink(namesakes, &request->link);
    if (namesakes->length == 0) {
        g_hash_table_remove(tracer.requests, KEY(request->handle));
        g_queue_free(namesakes);
    }
}

void requests_rename(Request *request, MPI_Request handle)
{
    unlist(request);
    request->handle = handle;
    list(request);
}

/* Of those with one handle, the one that this variable was given, or else each in turn. */
static Request *find(const MPI_Request *variable, uint64_t finder)
{
    GQueue *namesakes = g_hash_table_lookup(tracer.requests, KEY(*variable));
    Request *best = NULL;
    GList *link = namesakes ? namesakes->head : NULL;
    for (int tried = 0; link && tried < MAX_NAMESAKES_TRIED; link = link->next, tried++) {
        Request *request = link->data;
        if (request->finder != finder && (!best || request->variable == variable))
            best = request;
        if (best && best->variable == variable)
            break;
    }
    if (best) {
        best->finder = finder;
        g_queue_unlink(namesakes, &best->link);
        g_queue_push_tail_link(namesakes, &best->link);
    }
    return best;
}

void requests_find(Call *call)
{
    const Wrapped *function = call->function;
    call->handles = call->requests                       ? *call->requests
                    : function->handle == HANDLE_REQUEST ? call->changed_handle
                                                         : call->request_value;
    g_ptr_array_set_size(call->thread->requests, 0);
    uint64_t finder = ++tracer.search_count;
    MPI_Count count = function->takes_array ? call->length : 1;
    for (MPI_Count i = 0; call->handles && i < count; i++)
        g_ptr_array_add(call->thread->requests, find(&call->handles[i], finder));
}

void requests_add(Call *call)
{
    Request *request = g_new(Request, 1);
    *request = (Request){*call->new_request, call->new_request,
                         .gate = call->has_gate ? call->gate : MPI_REQUEST_NULL, .copy = call->copy,
                         .link = {.data = request}};
    if (call->function->flags & ROW_PERSISTENT) {
        Call *recipe = request->recipe = g_memdup2(call, sizeof *call);
        /* The starts of a persistent collective have an order of their own. */
        recipe->scope = call->function->primitive == DO_COLLECTIVE ? scope_derive(call->scope)
                                                                   : g_rc_box_acquire(call->scope);
        request->peer = *(call->send.peer      ? call->send.peer
                          : call->receive.peer ? call->receive.peer
                          : call->root         ? call->root
                                               : &(int){0});
        recipe->send.peer = call->send.peer ? &request->peer : NULL;
        recipe->receive.peer = call->receive.peer ? &request->peer : NULL;
        recipe->root = call->root ? &request->peer : NULL;
    } else {
        for (int i = 0; i < PART_COUNT; i++)
            request->parts[i] = g_steal_pointer(&call->parts[i]);
    }
    list(request);
}

void requests_start(Call *call)
{
    for (guint i = 0; i < call->thread->requests->len; i++) {
        Request *request = call->thread->requests->pdata[i];
        if (!request || !request->recipe || request->parts[0] || request->parts[1])
            continue;
        if (request->recipe->function->primitive == DO_COLLECTIVE)
            collectives_post(call, request->recipe, request->parts);
        else
            transfers_post(call, request->recipe, request->parts);
    }
}

void requests_await(Call *call)
{
    for (guint i = 0; i < call->thread->requests->len; i++) {
        const Request *request = call->thread->requests->pdata[i];
        bool is_traced = request && (request->recipe || request->parts[0] || request->parts[1]);
        if (!is_traced && call->handles[i] != MPI_REQUEST_NULL)
            g_array_append_vals(call->thread->awaited, &(uint32_t){0}, 1);
        for (int part = 0; request && part < PART_COUNT; part++)
            if (request->parts[part])
                g_array_append_val(call->thread->awaited, request->parts[part]->entry.id);
    }
}

static void complete(Call *call, Request *request, const MPI_Status *status, uint8_t flags)
{
    int is_cancelled = false;
    if (status && request->is_cancelled)
        PMPI_Test_cancelled(status, &is_cancelled);
    for (int i = 0; i < PART_COUNT; i++)
        operation_complete(call, g_steal_pointer(&request->parts[i]), status,
                           is_cancelled ? COMPLETE_IS_VOID : flags);
    request->is_cancelled = false;
}

static void forget(Request *request)
{
    unlist(request);
    if (request->recipe)
        scope_release(request->recipe->scope);
    g_free(request->recipe);
    g_free(request);
}

/* How many requests the call says it has finished. */
static int finished_count(const Call *call)
{
    Form form = call->function->form;
    if ((call->flag && !*call->flag) || form == COMPLETE_PARTITION)
        return 0;
    if (form == COMPLETE_ANY || form == COMPLETE_SOME)
        return *call->out_number == MPI_UNDEFINED ? 0
               : form == COMPLETE_ANY             ? 1
                                                  : *call->out_number;
    return call->thread->requests->len;
}

static guint finished_position(const Call *call, int nth)
{
    return call->function->form == COMPLETE_ANY    ? *call->out_number
           : call->function->form == COMPLETE_SOME ? call->out_numbers[nth]
                                                   : nth;
}

bool requests_have_news(const Call *call)
{
    for (int i = 0; i < finished_count(call); i++) {
        const Request *request = call->thread->requests->pdata[finished_position(call, i)];
        /* One without a partner has no parts, and finishes once unless it is kept. */
        if (request && (request->parts[0] || request->parts[1] ||
                        (!request->recipe && !(call->function->flags & ROW_KEEPS_REQUEST))))
            return true;
    }
    return call->function->form == COMPLETE_PARTITION && *call->flag;
}

void requests_finish(Call *call)
{
    GPtrArray *requests = call->thread->requests;
    /* After an error only the handles tell what has finished. */
    bool has_failed = call->result != MPI_SUCCESS;
    int count = has_failed ? (int)requests->len : finished_count(call);
    for (int i = 0; i < count; i++) {
        guint position = has_failed ? (guint)i : finished_position(call, i);
        Request *request = requests->pdata[position];
        if (!request)
            continue;
        bool is_gone = call->handles[position] == MPI_REQUEST_NULL;
        bool has_status = !has_failed || call->function->form == FORM_PLAIN ||
                          call->function->form == COMPLETE_ALL;
        if (!has_failed || is_gone || request->recipe)
            complete(call, request, has_status && *call->statuses ? &(*call->statuses)[i] : NULL,
                     0);
        if (is_gone)
            forget(request);
    }
}

void requests_give_up(Call *call)
{
    Request *request = call->thread->requests->len > 0 ? call->thread->requests->pdata[0] : NULL;
    if (!request || call->result != MPI_SUCCESS)
        return;
    if (call->function->primitive == DO_CANCEL) {
        request->is_cancelled = true;
        return;
    }
    complete(call, request, NULL, request->is_cancelled ? COMPLETE_IS_VOID : COMPLETE_IS_DETACHED);
    forget(request);
}
