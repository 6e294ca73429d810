/* A rank's handles, and moving their tokens between obligation places by the registry's rules. */
#include "petri/recorder.h"

/* Handles are numbers that no library's predefined ones come near. */
#define HANDLE_BASE 0xB5000000U

/* A freed handle keeps its number for a while, so that a later use of it is recognised. Requests
 * are renumbered at once, or no loop would come round to the same marking. */
enum { HANDLES_BEFORE_REUSE = 256 };

Value handle_value(uint32_t index)
{
    return concrete(HANDLE_BASE + index);
}

uint32_t handle_find(const Rank *rank, HandleKind kind, Value value)
{
    uint64_t index = value.bits - HANDLE_BASE;
    bool is_found = value_is_known(value) && index < rank->handles->len &&
                    rank_handle(rank, index)->kind == kind;
    return is_found ? index : NO_INDEX;
}

Scalar handle_scalar(const Explorer *explorer, HandleKind kind)
{
    return explorer->vocabulary->handle_bytes[kind] == 8 ? POINTER : INT32;
}

Value handle_null(const Explorer *explorer, HandleKind kind)
{
    const Predefined *null = explorer->vocabulary->null_handles[kind];
    return null ? constant_value(null->value) : concrete(0);
}

const Predefined *explorer_predefined(const Explorer *explorer, HandleKind kind, Value value)
{
    if (!value_is_known(value))
        return NULL;
    Constant constant = {.kind = CONSTANT_BITS, .bits = value.bits};
    if (is_address(value.bits))
        constant =
            (Constant){CONSTANT_ADDRESS, address_object(value.bits), address_offset(value.bits)};
    return vocabulary_find(explorer->vocabulary, kind, constant);
}

static const Datatype *predefined_type(Explorer *explorer, const Predefined *handle)
{
    const Vocabulary *vocabulary = explorer->vocabulary;
    const Datatype **type = &explorer->predefined_types[handle - vocabulary->predefined];
    if (*type || !handle->type)
        return *type;
    const Datatype *first = NULL, *second = NULL;
    for (uint32_t i = 0; handle->type->first && i < vocabulary->predefined_count; i++) {
        if (strcmp(vocabulary->predefined[i].name, handle->type->first) == 0)
            first = predefined_type(explorer, &vocabulary->predefined[i]);
        if (strcmp(vocabulary->predefined[i].name, handle->type->second) == 0)
            second = predefined_type(explorer, &vocabulary->predefined[i]);
    }
    return *type = datatype_basic(explorer->arena, handle->type, first, second);
}

const Datatype *explorer_datatype(Explorer *explorer, const Rank *rank, Value handle)
{
    uint32_t index = handle_find(rank, HANDLE_DATATYPE, handle);
    if (index != NO_INDEX)
        return rank_handle(rank, index)->type;
    const Predefined *predefined = explorer_predefined(explorer, HANDLE_DATATYPE, handle);
    return predefined ? predefined_type(explorer, predefined) : NULL;
}

const Communicator *handle_communicator(Explorer *explorer, const Rank *rank, Value value,
                                        uint32_t *own)
{
    uint32_t index = handle_find(rank, HANDLE_COMMUNICATOR, value),
             world_rank = rank->process->rank;
    *own = index != NO_INDEX ? rank_handle(rank, index)->own : world_rank;
    if (index != NO_INDEX)
        return rank_handle(rank, index)->communicator;
    if (explorer_is_word(explorer, value, WORD_WORLD))
        return explorer->world;
    if (!explorer_is_word(explorer, value, WORD_SELF))
        return NULL;
    *own = 0;
    if (!explorer->selves[world_rank]) {
        Communicator self = {.context = mix(1, world_rank),
                             .members = members_new(explorer->arena, &world_rank, 1)};
        explorer->selves[world_rank] = arena_copy(explorer->arena, &self, sizeof self);
    }
    return explorer->selves[world_rank];
}

const Members *handle_group(Explorer *explorer, const Rank *rank, Value value)
{
    static const Members empty = {0};
    uint32_t index = handle_find(rank, HANDLE_GROUP, value);
    if (index != NO_INDEX)
        return rank_handle(rank, index)->group;
    return explorer_is_word(explorer, value, WORD_EMPTY_GROUP) ? &empty : NULL;
}

bool token_move(Explorer *explorer, Event step, uint8_t trigger)
{
    Handle *handle = (Handle *)step.handle;
    step.rule = life_cycle_rule(step.cycle, handle->state, trigger);
    if (!step.rule)
        return true;
    if (step.rule->violation)
        return explorer_emit(explorer, step);
    if (handle->state == STATE_ABSENT)
        handle->made = step.stamp;
    bool moves = handle->state != step.rule->to;
    handle->state = step.rule->to;
    handle->moved = step.stamp;
    if (moves)
        handle->mark = record_token(explorer, &step);
    return true;
}

static Event step_of(const Explorer *explorer, const Call *call, const Handle *handle)
{
    uint32_t rank = call ? call->rank : explorer->current;
    return (Event){EVENT_VIOLATION,
                   .rank = rank,
                   .call = call,
                   .handle = handle,
                   .cycle = registry_life_cycle(explorer->net->registry, handle->kind),
                   .stamp = call ? (Stamp){call->row->name, call->location}
                                 : (Stamp){"the end of the program",
                                           process_location(explorer->machine,
                                                            peek_rank(explorer, rank)->process)}};
}

bool handle_move(Explorer *explorer, const Call *call, Handle *handle, Trigger trigger,
                 int parameter)
{
    Event step = step_of(explorer, call, handle);
    step.argument = parameter < 0 ? NULL : call->site->arguments[parameter].text;
    return token_move(explorer, step, trigger);
}

void handles_end(Explorer *explorer, const Call *call, Trigger trigger)
{
    Rank *rank = own_rank(explorer, call ? call->rank : explorer->current);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < rank->handles->len; i++) {
            const Handle *handle = rank_handle(rank, i);
            if (handle->state == STATE_RELEASED)
                continue;
            Event step = step_of(explorer, call, handle);
            step.alike = GPOINTER_TO_UINT(g_hash_table_lookup(counts, handle->made.at));
            if (pass == 0)
                g_hash_table_insert(counts, (void *)handle->made.at,
                                    GUINT_TO_POINTER(step.alike + 1));
            else
                token_move(explorer, step, trigger);
        }
    }
}

const Location *process_loop(const Process *process)
{
    for (uint32_t depth = process->depth; depth-- > 0;) {
        const Function *function = process->frames[depth].code->function;
        uint32_t loop = function->blocks[process->frames[depth].block].loop;
        const Location *at =
            loop == NO_INDEX ? NULL : &function->locations[function->loops[loop].location];
        if (at && at->file && !at->file->is_system)
            return at;
    }
    return NULL;
}

static uint32_t unused_handle(Explorer *explorer, Rank *rank, HandleKind kind)
{
    bool is_request = kind == HANDLE_REQUEST;
    uint32_t first = is_request ? rank->first_unused : 0, index = first;
    for (; index < rank->handles->len && (is_request || rank->handles->len > HANDLES_BEFORE_REUSE);
         index++) {
        const Handle *handle = rank_handle(rank, index);
        if (handle->kind == kind && handle->state == STATE_RELEASED && !handle->request.call)
            break;
    }
    explorer->machine->steps += (index - first) / 2;
    if (!is_request && rank->handles->len <= HANDLES_BEFORE_REUSE)
        index = rank->handles->len;
    if (is_request)
        rank->first_unused = index + 1;
    if (index == rank->handles->len)
        g_array_set_size(rank->handles, index + 1);
    return index;
}

uint32_t handle_create(Explorer *explorer, const Call *call, Handle handle, Trigger trigger)
{
    Rank *rank = own_rank(explorer, call->rank);
    uint32_t index = unused_handle(explorer, rank, handle.kind);
    if (!handle.request.is_hidden)
        handle.made_in_loop = process_loop(rank->process);
    handle_move(explorer, call, &handle, trigger, -1);
    *rank_handle(rank, index) = handle;
    return index;
}

void handle_output(Explorer *explorer, const Call *call, Value value)
{
    handle_store(explorer, call, ROLE_NEW_HANDLE, value);
}

void handle_store(Explorer *explorer, const Call *call, Role role, Value value)
{
    int parameter = row_parameter(call->row, role, 0);
    if (parameter < 0)
        return;
    Rank *rank = own_rank(explorer, call->rank);
    uint32_t old = handle_find(rank, role_handle_kind(call->row, role),
                               call_element(explorer, call, parameter, 0));
    if (old != NO_INDEX && handle_value(old).bits != value.bits)
        rank_handle(rank, old)->overwritten_at = call->location;
    call_output(explorer, call, role, 0, 0, value);
}

/* A value that is no handle of the rank's has a token too, in a place of its own. */
static bool move_value(Explorer *explorer, const Call *call, int parameter, Value value,
                       Trigger trigger)
{
    Rank *rank = own_rank(explorer, call->rank);
    HandleKind kind = role_handle_kind(call->row, call->row->roles[parameter]);
    uint32_t index = handle_find(rank, kind, value);
    if (index != NO_INDEX)
        return handle_move(explorer, call, rank_handle(rank, index), trigger, parameter);
    for (guint i = 0; value.kind == VALUE_OPAQUE &&
                      (trigger == ON_RELEASE || trigger == ON_ACTIVATE) && i < rank->handles->len;
         i++)
        rank_handle(rank, i)->doubts +=
            rank_handle(rank, i)->kind == kind && rank_handle(rank, i)->state != STATE_RELEASED;
    if (value.kind == VALUE_OPAQUE)
        return true;
    /* A library may have further handles, as addresses of its own variables. */
    bool is_predefined =
        explorer_predefined(explorer, kind, value) ||
        (is_address(value.bits) && address_object(value.bits) < explorer->machine->symbol_count);
    Handle stranger = {.kind = kind, .state = is_predefined ? STATE_PREDEFINED : STATE_ABSENT};
    return handle_move(explorer, call, &stranger, trigger, parameter);
}

static bool apply_to_types(Explorer *explorer, const Call *call, int parameter, Trigger trigger)
{
    Role role = call->row->roles[parameter];
    const Data *data = role == ROLE_INSPECTED_TYPES ? NULL
                       : role == ROLE_SEND_TYPES    ? &call->send
                                                    : &call->receive;
    Value length = data ? concrete(data->block_count) : call_number(explorer, call, 0);
    for (uint32_t i = 0; value_is_known(length) && i < MIN(length.bits, MAX_RUNS); i++)
        if ((!data || region_count(data->blocks[i]) > 0) &&
            !move_value(explorer, call, parameter, call_element(explorer, call, parameter, i),
                        trigger))
            return false;
    return true;
}

static bool apply_to_parameter(Explorer *explorer, const Call *call, int parameter)
{
    Role role = call->row->roles[parameter];
    Trigger trigger;
    if ((call->ignored >> parameter & 1) || role == ROLE_NEW_HANDLE || role == ROLE_NEW_REQUEST ||
        !row_trigger(call->row, role, &trigger))
        return true;
    if (role == ROLE_SEND_TYPES || role == ROLE_RECEIVE_TYPES || role == ROLE_INSPECTED_TYPES)
        return apply_to_types(explorer, call, parameter, trigger);
    if (role != ROLE_REQUEST && role != ROLE_REQUESTS && role != ROLE_REQUEST_VALUE)
        return move_value(explorer, call, parameter, call->handle_values[parameter], trigger);
    for (uint32_t i = 0; i < call->request_count; i++)
        if (!move_value(explorer, call, parameter, call->request_values[i], trigger))
            return false;
    return true;
}

bool handles_apply_call(Explorer *explorer, const Call *call)
{
    for (int i = 0; call->row->roles[i] != ROLE_END; i++)
        if (!apply_to_parameter(explorer, call, i))
            return false;
    return true;
}
