/* Posts sends, receives and probes. */
#include "runtime/tracer.h"

static uint8_t send_mode(Form form)
{
    switch (form) {
    case SEND_SYNCHRONOUS:
        return OPERATION_IS_SYNCHRONOUS;
    case SEND_BUFFERED:
        return OPERATION_IS_BUFFERED;
    case SEND_READY:
        return OPERATION_IS_READY;
    default:
        return 0;
    }
}

static Operation *post(Call *call, const Call *recipe, EntryKind kind, Side side, uint8_t flags)
{
    if (!side.peer)
        return NULL;
    LogEntry entry = {kind, flags, .peer = scope_world_rank(recipe->scope, *side.peer),
                      .tag = side.tag == MPI_ANY_TAG ? LOG_ANY : MAX(side.tag, LOG_NOBODY)};
    if (kind != ENTRY_SEND && *side.peer == MPI_ANY_SOURCE)
        entry.peer = LOG_ANY;
    if (entry.peer == LOG_NOBODY)
        return NULL;
    if (recipe->partitions > 0) {
        entry.flags |= OPERATION_IS_PARTITIONED;
        side.count *= recipe->partitions;
    }
    if (!recipe->new_request)
        entry.flags |= OPERATION_IS_AWAITED;
    return operation_post(call, recipe->scope, entry, &side);
}

void transfers_post(Call *call, const Call *recipe, Operation **parts)
{
    /* A matching probe takes its message, so that nothing is left for the receive to do. */
    bool only_looks = recipe->function->primitive == DO_PROBE && !recipe->new_handle;
    parts[0] = post(call, recipe, ENTRY_SEND, recipe->send, send_mode(recipe->function->form));
    parts[1] = post(call, recipe, only_looks ? ENTRY_PROBE : ENTRY_RECEIVE, recipe->receive, 0);
}
