/* Posts the join of a collective's round. The k-th joins of a scope's members are one round. */
#include "runtime/tracer.h"

/* A side that the library ignores at this rank may hold anything. */
static const Side *significant_side(const Call *recipe)
{
    Form form = recipe->function->form;
    bool is_receiver = form == FLOW_SCATTER && *recipe->root != recipe->scope->own;
    bool is_in_place = recipe->send.buffer == MPI_IN_PLACE && !recipe->combiner;
    const Side *side =
        is_receiver || is_in_place || !recipe->send.type ? &recipe->receive : &recipe->send;
    /* A count for each member leaves `count` at 0. */
    return side->count > 0 ? side : NULL;
}

static bool is_predefined(MPI_Op combiner)
{
    const MPI_Op predefined[] = {MPI_SUM, MPI_MAX,  MPI_MIN, MPI_PROD, MPI_LAND,   MPI_BAND,
                                 MPI_LOR, MPI_LXOR, MPI_BOR, MPI_BXOR, MPI_MAXLOC, MPI_MINLOC};
    for (size_t i = 0; i < G_N_ELEMENTS(predefined); i++)
        if (combiner == predefined[i])
            return true;
    return false;
}

/* The leaders of two groups find each other through another communicator. */
static Operation *post_handshake(Call *call)
{
    Scope *bridge = g_hash_table_lookup(tracer.scopes[HANDLE_COMMUNICATOR], KEY(call->bridge));
    if (*call->root != call->scope->own || !bridge)
        return NULL;
    LogEntry entry = {ENTRY_SEND, OPERATION_IS_BUFFERED,
                      .peer = scope_world_rank(bridge, *call->target),
                      .tag = TAG_OF_BRIDGE - (call->send.tag & (INT32_MAX / 2))};
    if (entry.peer == LOG_NOBODY)
        return NULL;
    operation_complete(call, operation_post(call, bridge, entry, NULL), NULL, 0);
    entry.kind = ENTRY_RECEIVE;
    entry.flags = OPERATION_IS_AWAITED;
    return operation_post(call, bridge, entry, NULL);
}

void collectives_post(Call *call, const Call *recipe, Operation **parts)
{
    const Wrapped *function = recipe->function;
    Scope *scope = recipe->scope;
    if (function->form == COMM_RELEASE || function->flags & ROW_ENDS)
        return;
    bool is_awaited = !recipe->new_request || (call == recipe && function->flags & ROW_PERSISTENT);
    const Side *side = significant_side(recipe);
    bool is_bounded =
        function->form == FLOW_BARRIER ||
        (side && recipe->communicator && (!recipe->combiner || is_predefined(recipe->combiner)));
    LogEntry entry = {ENTRY_JOIN,
                      (is_awaited ? OPERATION_IS_AWAITED : 0) |
                          (is_bounded ? 0 : OPERATION_IS_OPEN_ENDED),
                      .peer = recipe->root && scope->size == scope->peer_count
                                  ? scope_world_rank(scope, *recipe->root)
                                  : LOG_NOBODY,
                      .tag = scope->definition.entry.tag,
                      .number = -1,
                      .variant = function->form * 2 + (recipe->new_request != NULL)};
    parts[0] = operation_post(call, scope, entry, side);
    scope->definition.entry.tag = (entry.tag + 1U) & INT32_MAX;
    if (function->form == COMM_BRIDGE)
        parts[1] = post_handshake(call);
}
