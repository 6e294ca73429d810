/* One-sided calls. A lock is an operation that lasts until it is released. The handshakes of
 * post, start, complete and wait are empty messages. A library may put off waiting for either, so
 * every later call of the epoch awaits them. */
#include "runtime/tracer.h"

static void open_in_epoch(Call *call, LogEntry entry)
{
    g_ptr_array_add(call->scope->epoch, operation_post(call, call->scope, entry, NULL));
}

static void send_handshake(Call *call, int peer, int tag)
{
    LogEntry entry = {ENTRY_SEND, OPERATION_IS_BUFFERED, .peer = peer, .tag = tag};
    operation_complete(call, operation_post(call, call->scope, entry, NULL), NULL, 0);
}

static void open_epoch(Call *call)
{
    Form form = call->function->form;
    if (form == SYNC_LOCK) {
        int peer = call->target ? scope_world_rank(call->scope, *call->target) : LOG_ANY;
        bool is_exclusive = call->target && call->lock_kind == MPI_LOCK_EXCLUSIVE;
        if (peer != LOG_NOBODY)
            open_in_epoch(call, (LogEntry){ENTRY_LOCK, is_exclusive ? OPERATION_IS_EXCLUSIVE : 0,
                                           .peer = peer});
        return;
    }
    const Scope *group =
        form == SYNC_POST || form == SYNC_START ? scope_of_group(call->group) : NULL;
    for (int i = 0; group && i < group->size; i++) {
        if (form == SYNC_POST)
            send_handshake(call, group->ranks[i], TAG_OF_POST);
        open_in_epoch(call, (LogEntry){ENTRY_RECEIVE, .peer = group->ranks[i],
                                       .tag = form == SYNC_POST ? TAG_OF_COMPLETE : TAG_OF_POST});
    }
}

static bool concerns(const Call *call, const Operation *open)
{
    Form form = call->function->form;
    if (form == SYNC_POST || form == SYNC_MEMORY ||
        (form == SYNC_WAIT) != (open->entry.tag == TAG_OF_COMPLETE))
        return false;
    return !call->target || open->entry.peer == LOG_ANY ||
           open->entry.peer == scope_world_rank(call->scope, *call->target);
}

void windows_post(Call *call)
{
    if (call->function->primitive == DO_ACCESS) {
        LogEntry entry = {ENTRY_ACCESS, .peer = scope_world_rank(call->scope, *call->target)};
        Side side = type_of(call->receive.type) ? call->receive : call->send;
        /* The atomic calls on one element have no count. */
        if (side.count == 0 && row_is_atomic(&(Row){.form = call->function->form}))
            side.count = 1;
        if (entry.peer != LOG_NOBODY)
            call->parts[0] = operation_post(call, call->scope, entry, &side);
    } else {
        open_epoch(call);
    }
    for (guint i = 0; i < call->scope->epoch->len; i++) {
        const Operation *open = call->scope->epoch->pdata[i];
        if (concerns(call, open))
            g_array_append_val(call->thread->awaited, open->entry.id);
    }
}

void windows_finish(Call *call)
{
    Form form = call->function->form;
    bool closes = form == SYNC_UNLOCK || form == SYNC_COMPLETE || form == SYNC_WAIT;
    bool has_failed = call->result != MPI_SUCCESS;
    GPtrArray *epoch = call->scope->epoch;
    for (guint i = epoch->len; i-- > 0;) {
        Operation *open = epoch->pdata[i];
        if (has_failed ? open->entry.owner != call->thread->call.id
                       : !closes || !call->has_found || !concerns(call, open))
            continue;
        int peer = open->entry.peer;
        g_ptr_array_remove_index(epoch, i);
        operation_complete(call, open, NULL, has_failed ? COMPLETE_IS_VOID : 0);
        if (form == SYNC_COMPLETE)
            send_handshake(call, peer, TAG_OF_COMPLETE);
    }
}
