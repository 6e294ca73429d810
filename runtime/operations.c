/* An operation's life in the log: a call posts it, and the same or a later one completes it. */
#include "runtime/tracer.h"

/* The witness lists a call's operations in the order in which the call posts them. */
static const LogEntry *planned_for(const Call *call, const LogEntry *entry)
{
    uint32_t earlier = 0;
    for (GList *link = call->planned ? tracer.pending.tail : NULL; link; link = link->prev) {
        const Operation *other = link->data;
        if (other->entry.owner != entry->owner)
            break;
        earlier += other->entry.kind == entry->kind;
    }
    /* The witness knows of a probe only what it saw, even if it takes the message. */
    EntryKind kind = call->function->primitive == DO_PROBE ? ENTRY_PROBE : entry->kind;
    for (uint32_t i = 0; call->planned && i < call->planned->operation_count; i++)
        if (call->planned->operations[i].kind == kind && earlier-- == 0)
            return &call->planned->operations[i];
    return NULL;
}

Operation *operation_post(Call *call, Scope *scope, LogEntry entry, const Side *side)
{
    Operation *operation = g_new(Operation, 1);
    entry.id = ++tracer.last_id;
    entry.owner = call->thread->call.id;
    *operation = (Operation){entry,
                             call->thread->call,
                             call->site,
                             g_rc_box_acquire(scope),
                             side ? type_of(side->type) : NULL,
                             planned_for(call, &entry),
                             {.data = operation}};
    if (side)
        operation->entry.number =
            operation->type && side->count >= 0 ? side->count * operation->type->entry.number : -1;
    /* If the receive dies of the message, nothing else would tell whose it was. */
    if (entry.peer == LOG_ANY && operation->planned && operation->planned->peer >= 0)
        operation->entry.peer = operation->planned->peer;
    g_queue_push_tail_link(&tracer.pending, &operation->link);
    writer_add_operation(operation);
    return operation;
}

void operation_complete(Call *call, Operation *operation, const MPI_Status *status, uint8_t flags)
{
    if (!operation)
        return;
    const LogEntry *posted = &operation->entry;
    LogEntry entry = {ENTRY_COMPLETE,       flags,
                      .id = posted->id,     .owner = call->thread->call.id,
                      .peer = posted->peer, .tag = posted->tag};
    if (status && flags == 0 && posted->peer == LOG_ANY)
        entry.peer = scope_world_rank(operation->scope, status->MPI_SOURCE);
    if (status && flags == 0 && posted->tag == LOG_ANY)
        entry.tag = status->MPI_TAG;
    writer_add(&entry, NULL, 0);
    g_queue_unlink(&tracer.pending, &operation->link);
    scope_release(operation->scope);
    g_free(operation);
}
