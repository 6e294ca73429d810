/* local-race: a buffer that is touched, or dies, while a pending operation owns it. */
#include "checks/observers.h"

typedef struct {
    const Event *event;
    int64_t distance; /* from the access to the owned buffer */
    bool is_hit;
} Sweep;

static bool sweep_run(void *data, int64_t offset, int64_t bytes,
                      const BasicType *type G_GNUC_UNUSED)
{
    Sweep *sweep = data;
    int64_t period = (int64_t)sweep->event->period;
    int64_t first = MAX(sweep->distance + offset, 0);
    int64_t end = MIN(sweep->distance + offset + bytes, (int64_t)sweep->event->length);
    sweep->is_hit = first < end && (period == 0 || first % period < (int64_t)sweep->event->width ||
                                    first % period + end - first > period);
    return !sweep->is_hit;
}

static bool access_overlaps(Explorer *explorer, const Event *event, Region owned)
{
    Sweep sweep = {event, (int64_t)(owned.buffer.bits - event->address), false};
    if (value_is_known(owned.buffer) && region_bytes(owned) > 0 &&
        !datatype_each_run(owned.type, region_count(owned), false, sweep_run, &sweep))
        machine_lesser_bound(explorer_machine(explorer),
                             "an access among the many parts of a datatype",
                             *process_location(explorer_machine(explorer),
                                               event->marking->ranks[event->rank]->process));
    return sweep.is_hit;
}

static bool data_overlaps(Explorer *explorer, const Event *event, const Data *data, Region touched)
{
    if (address_object(data->whole.buffer.bits) != address_object(touched.buffer.bits))
        return false;
    /* Comparing two datatypes costs more than finding an address in one. */
    explorer_machine(explorer)->steps +=
        (event->kind == EVENT_ACCESS ? 2UL : 16UL) * data_region_count(data);
    for (uint32_t i = 0; i < data_region_count(data); i++)
        if (event->kind == EVENT_ACCESS ? access_overlaps(explorer, event, data_region(data, i))
                                        : regions_overlap(data_region(data, i), touched))
            return true;
    return false;
}

/* A partition is the operation's once it is marked ready, or until it is seen to have arrived. */
static bool owns_part(Explorer *explorer, const Event *event, const Request *request,
                      const Data *data, Region touched, uint64_t serial)
{
    const Call *call = request->call;
    bool sends = data == &call->send;
    if (data->serial != serial || !data_overlaps(explorer, event, data, touched))
        return false;
    if (!request->ready)
        return !sends || call->partition_count == 0;
    Data part = *data;
    part.whole.count = concrete(region_count(data->whole) / call->partition_count);
    for (uint32_t i = 0; i < call->partition_count; i++) {
        if (request->ready[i] == sends && data_overlaps(explorer, event, &part, touched))
            return true;
        part.whole.buffer.bits += part.whole.count.bits * datatype_extent(part.whole.type);
    }
    return false;
}

static bool owns_array(Explorer *explorer, const Event *event, const Call *call, Region touched,
                       uint64_t serial)
{
    for (uint32_t i = 0; i < call->array_count; i++)
        if (call->arrays[i].serial == serial &&
            data_overlaps(explorer, event, &call->arrays[i], touched))
            return true;
    return false;
}

typedef struct {
    const Call *pending; /* NULL if the access is allowed */
    const Rule *rule;
    bool only_reads;
} Owner;

static const Rule *forbidding_rule(Explorer *explorer, const Handle *handle, Trigger trigger)
{
    const Rule *rule = life_cycle_rule(
        registry_life_cycle(explorer_registry(explorer), HANDLE_REQUEST), handle->state, trigger);
    return rule && rule->violation ? rule : NULL;
}

/* The pending operation whose contract forbids the access. */
static Owner owner(Explorer *explorer, const Event *event, Region touched, bool changes)
{
    const Rank *rank = event->marking->ranks[event->rank];
    Machine *machine = explorer_machine(explorer);
    const Object *object = value_is_known(touched.buffer)
                               ? machine_object(machine, rank->process, touched.buffer.bits)
                               : NULL;
    if (!object || object->watchers == 0)
        return (Owner){0};
    machine->steps += 4 + rank->handles->len / 2;
    for (guint i = 0; i < rank->handles->len; i++) {
        const Handle *handle = rank_handle(rank, i);
        const Call *call = handle->request.call;
        if (!handle->request.owns_buffers || request_is_delivered(rank, &handle->request))
            continue;
        const Rule *rule = NULL;
        if (owns_part(explorer, event, &handle->request, &call->receive, touched, object->serial))
            rule =
                forbidding_rule(explorer, handle, changes ? ON_CHANGE_RECEIVED : ON_READ_RECEIVED);
        else if (owns_part(explorer, event, &handle->request, &call->send, touched,
                           object->serial) ||
                 owns_array(explorer, event, call, touched, object->serial))
            rule = forbidding_rule(explorer, handle, changes ? ON_CHANGE_SENT : ON_READ_SENT);
        if (rule)
            return (Owner){call, rule, rule->trigger == ON_CHANGE_SENT};
    }
    return (Owner){0};
}

static void report(Explorer *explorer, const Event *event, const Location *location, Owner owner,
                   const char *deed, unsigned flags)
{
    if (explorer_has_reported(explorer, location, flags))
        return;
    Arena *arena = explorer_arena(explorer);
    RuleWords words = {
        .who = witness_who(explorer, event), .maker = owner.pending->row->name, .deed = deed};
    Finding *finding = witness_finding(explorer, event, owner.rule->group, location, "%s",
                                       rule_text(arena, owner.rule->violation, &words));
    NOTE(explorer, finding, owner.pending->location, "%s", owner.rule->cause);
    NOTE(explorer, finding, location, "%s", owner.rule->advice);
    explorer_report(explorer, finding, flags);
}

static void observe_access(Explorer *explorer, const Event *event)
{
    Machine *machine = explorer_machine(explorer);

    Region touched = {concrete(event->address), concrete(event->length), byte_datatype()};
    Owner owned = owner(explorer, event, touched, event->access != ACCESS_READ);
    if (!owned.pending)
        return;
    Process *process = event->marking->ranks[event->rank]->process;
    if (!event->is_certain) {
        machine_lesser_bound(
            machine, "code that could not be followed may touch the buffer of a pending operation",
            *process_location(machine, process));
        return;
    }
    const Object *object = machine_object(machine, process, event->address);
    /* At the end of the program the request that was never completed is the finding. */
    if (event->marking->ranks[event->rank]->library.state == STATE_RELEASED)
        return;
    /* The bytes of a block's variable stay in their frame, so a one-sided call reads the right ones
     * unless the compiler reuses the slot. A store to the variable, or a return, is certain to
     * matter. */
    bool is_latent = owned.only_reads && owned.pending->row->primitive == DO_ACCESS &&
                     process->depth > 0 &&
                     frame_instruction(process_frame(process))->op == OP_LOCAL_END;
    if (is_latent)
        machine_lesser_bound(machine, "a pending access reads a variable whose block has ended",
                             *process_location(machine, process));
    const char *verb = event->access == ACCESS_READ    ? "reads"
                       : event->access == ACCESS_WRITE ? "writes to"
                       : object->kind == OBJECT_HEAP   ? "frees"
                                                       : "leaves the scope of";
    report(explorer, event, process_location(machine, process), owned,
           arena_printf(explorer_arena(explorer), object->name ? "%s '%s'" : "%s memory", verb,
                        object->name),
           is_latent ? REPORT_WEAK : 0);
}

/* `operation` is the event's call, or one that it starts. */
static bool observe_data(Explorer *explorer, const Event *event, const Call *operation,
                         const Data *data)
{
    for (uint32_t i = 0; i < data_region_count(data); i++) {
        Owner owned = owner(explorer, event, data_region(data, i), data == &operation->receive);
        if (owned.pending) {
            CallFacts facts = call_facts(explorer, operation);
            report(explorer, event, event->call->location, owned,
                   arena_printf(facts.arena, "passes %s to %s",
                                argument_name(&facts, data->parameter), operation->row->name),
                   0);
            return true;
        }
    }
    return false;
}

void observe_ownership(Explorer *explorer, const Event *event)
{
    const Call *operation = event->kind == EVENT_START ? event->other : event->call;
    if (event->kind == EVENT_ACCESS)
        observe_access(explorer, event);
    else if ((event->kind == EVENT_START ||
              (event->kind == EVENT_CALL && !(operation->row->flags & ROW_PERSISTENT))) &&
             !observe_data(explorer, event, operation, &operation->receive) &&
             !observe_data(explorer, event, operation, &operation->send) &&
             operation->array_count > 0 && operation->row->primitive == DO_ACCESS)
        observe_data(explorer, event, operation, operation->arrays);
}
