/* Collectives in which a member waits only for those whose data it needs.
 *
 * A library's trees make it wait for others too, so a witness in which it leaves early might not
 * replay. In such a replay all members send their data directly, on a communicator of the tracer.
 */
#include "runtime/tracer.h"

#include <stdlib.h>

enum { LEAST_TAG_LIMIT = 32767 };

void direct_start(void)
{
    int leaves_early = tracer.leaves_early, any_does = false;
    PMPI_Allreduce(&leaves_early, &any_does, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    if (!any_does)
        return;
    PMPI_Comm_dup(MPI_COMM_WORLD, &tracer.direct);
    PMPI_Comm_set_errhandler(tracer.direct, MPI_ERRORS_RETURN);
}

static int tag_of(const Call *call)
{
    return (int)((uint64_t)call->scope->definition.entry.number % LEAST_TAG_LIMIT);
}

static Side block_of(Side side, int member)
{
    MPI_Aint bound = 0, extent = 0;
    PMPI_Type_get_extent(side.type, &bound, &extent);
    side.buffer = (const void *)((uintptr_t)side.buffer + member * side.count * extent);
    return side;
}

static void send_to(const Call *call, int member, Side side)
{
    side.peer = &call->scope->ranks[member];
    side.tag = tag_of(call);
    loose_send(&side, tracer.direct);
}

/* A nonblocking call receives once, and that is its request. */
static void receive_from(Call *call, int member, Side side)
{
    int source = member == MPI_PROC_NULL ? member : call->scope->ranks[member];
    void *buffer = (void *)side.buffer;
    int result = call->new_request ? PMPI_Irecv(buffer, side.count, side.type, source, tag_of(call),
                                                tracer.direct, call->new_request)
                                   : PMPI_Recv(buffer, side.count, side.type, source, tag_of(call),
                                               tracer.direct, MPI_STATUS_IGNORE);
    if (result != MPI_SUCCESS)
        PMPI_Comm_call_errhandler(call->communicator, call->result = result);
}

static void spread(Call *call)
{
    bool scatters = call->function->form == FLOW_SCATTER, is_root = *call->root == call->scope->own;
    bool keeps_own = is_root && (!scatters || call->receive.buffer == MPI_IN_PLACE);
    for (int member = 0; is_root && member < call->scope->size; member++)
        if (member != *call->root || !keeps_own)
            send_to(call, member, scatters ? block_of(call->send, member) : call->send);
    if (keeps_own)
        receive_from(call, MPI_PROC_NULL, (Side){.type = MPI_BYTE});
    else
        receive_from(call, *call->root, call->receive);
}

static void gather(Call *call)
{
    bool is_in_place = call->send.buffer == MPI_IN_PLACE;
    if (!is_in_place)
        send_to(call, *call->root, call->send);
    for (int member = 0; *call->root == call->scope->own && member < call->scope->size; member++)
        if (member != *call->root || !is_in_place)
            receive_from(call, member, block_of(call->receive, member));
}

/* Returns the side with a buffer of its own, which lies in `*room`. */
static Side side_like(Side side, void **room)
{
    MPI_Aint bound = 0, extent = 0, first = 0, length = 0;
    PMPI_Type_get_extent(side.type, &bound, &extent);
    PMPI_Type_get_true_extent(side.type, &first, &length);
    MPI_Aint last = MAX(side.count - 1, 0) * extent;
    *room = g_malloc(length + labs(last) + 1);
    side.buffer = (const void *)((uintptr_t)*room - first - MIN(last, 0));
    return side;
}

/* Combines the data of the first members. An operator need not commute. */
static void combine(Call *call, int count)
{
    g_autofree void *room = NULL;
    Side operand = side_like(call->receive, &room);
    receive_from(call, count - 1, call->receive);
    for (int member = count - 1; member-- > 0;) {
        receive_from(call, member, operand);
        PMPI_Reduce_local(operand.buffer, (void *)call->receive.buffer, operand.count, operand.type,
                          call->combiner);
    }
}

static void reduce(Call *call)
{
    int own = call->scope->own, size = call->scope->size;
    bool includes_own = call->function->form != FLOW_EXCLUSIVE_SCAN;
    Side side = call->send.buffer == MPI_IN_PLACE ? call->receive : call->send;
    for (int member = 0; member < size; member++)
        if (call->root ? member == *call->root : member > own - includes_own)
            send_to(call, member, side);
    int count = !call->root ? own + includes_own : *call->root == own ? size : 0;
    if (count > 0)
        combine(call, count);
}

static void copy_data(const Call *call, Side to, Side from)
{
    PMPI_Sendrecv(from.buffer, from.count, from.type, tracer.rank, tag_of(call), (void *)to.buffer,
                  to.count, to.type, tracer.rank, tag_of(call), tracer.direct, MPI_STATUS_IGNORE);
}

/* One request cannot stand for several receives, so a nonblocking gather or reduction stays the
 * library's. A member that only gives data takes part with a copy, and need not wait. */
static bool give_copy(Call *call)
{
    Form form = call->function->form;
    if (call->root ? *call->root == call->scope->own : call->scope->own > 0)
        return false;
    void *room = NULL;
    Side own = call->send.buffer == MPI_IN_PLACE ? call->receive : call->send;
    Side copy = side_like(own, &room);
    copy_data(call, copy, own);
    if (form == FLOW_SCAN && own.buffer != call->receive.buffer)
        copy_data(call, call->receive, own);
    MPI_Request request = MPI_REQUEST_NULL;
    if (form == FLOW_GATHER)
        PMPI_Igather(copy.buffer, copy.count, copy.type, NULL, 0, copy.type, *call->root,
                     call->communicator, &request);
    else if (form == FLOW_REDUCE)
        PMPI_Ireduce(copy.buffer, NULL, copy.count, copy.type, call->combiner, *call->root,
                     call->communicator, &request);
    else
        (form == FLOW_SCAN ? PMPI_Iscan : PMPI_Iexscan)(MPI_IN_PLACE, (void *)copy.buffer,
                                                        copy.count, copy.type, call->combiner,
                                                        call->communicator, &request);
    loose_add(request, room);
    receive_from(call, MPI_PROC_NULL, (Side){.type = MPI_BYTE});
    return true;
}

bool direct_collective(Call *call)
{
    const Scope *scope = call->scope;
    Form form = call->function->form;
    if (tracer.direct == MPI_COMM_NULL || !call->communicator || call->function->has_count_list ||
        call->function->flags & ROW_LARGE || scope->size != scope->peer_count ||
        (call->root && scope_world_rank(scope, *call->root) == LOG_NOBODY))
        return false;
    if (form == FLOW_BROADCAST || form == FLOW_SCATTER)
        spread(call);
    else if (form != FLOW_GATHER && form != FLOW_REDUCE && form != FLOW_SCAN &&
             form != FLOW_EXCLUSIVE_SCAN)
        return false;
    else if (call->new_request)
        return give_copy(call);
    else if (form == FLOW_GATHER)
        gather(call);
    else
        reduce(call);
    return true;
}
