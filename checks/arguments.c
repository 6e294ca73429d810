/* invalid-argument: ranks, tags, counts, handles, operators and pointers, as a run has them. */
#include "checks/call_check.h"

#include <inttypes.h>

static bool check_number(const Check *check, int parameter, Value value)
{
    if (value.kind == VALUE_UNINITIALISED)
        return reject_uninitialised(check, parameter);
    if (!value_is_known(value))
        return false;
    Role role = check->call->row->roles[parameter];
    if (role == ROLE_ROOT && check->call->root != UNKNOWN_RANK)
        return false;
    Finding *finding =
        rule_number(&check->facts, parameter, (int64_t)value.bits, group_size(check->call));
    bool is_rank =
        role == ROLE_DESTINATION || role == ROLE_SOURCE || role == ROLE_ROOT || role == ROLE_TARGET;
    uint64_t limit =
        is_rank ? group_size(check->call) : (uint64_t)check->facts.vocabulary->tag_limit;
    return finding && reject_unless(check, finding, is_below(check, value, limit));
}

static bool check_handle(const Check *check, int parameter, Value value)
{
    const Row *row = check->call->row;
    HandleKind kind = role_handle_kind(row, row->roles[parameter]);
    if (value.kind == VALUE_UNINITIALISED && kind != HANDLE_REQUEST) {
        Finding *finding =
            invalid(check, "create the handle on every path that leads here, on every rank",
                    "the %s given to %s is uninitialised",
                    check->facts.vocabulary->handle_nouns[kind], row->name);
        finding->group = GROUP_HANDLE;
        return reject(check, finding);
    }
    const Predefined *predefined = explorer_predefined(check->explorer, kind, value);
    if (predefined)
        return predefined->is_null && reject(check, rule_null_handle(&check->facts, parameter));
    if (value.kind != VALUE_CONCRETE || value.bits != 0 || kind == HANDLE_REQUEST)
        return false;
    return reject(check, invalid(check, "pass a predefined handle, or one that a call has created",
                                 "%s is given 0 in %s, which is no %s", row->name,
                                 argument_name(&check->facts, parameter),
                                 check->facts.vocabulary->handle_nouns[kind]));
}

static bool is_pointer_role(Role role)
{
    return role == ROLE_SEND_COUNTS || role == ROLE_SEND_OFFSETS || role == ROLE_SEND_TYPES ||
           role == ROLE_RECEIVE_COUNTS || role == ROLE_RECEIVE_OFFSETS ||
           role == ROLE_RECEIVE_TYPES || role == ROLE_INSPECTED_TYPES ||
           (role >= ROLE_NEW_HANDLE && role <= ROLE_MESSAGE) ||
           (role >= ROLE_NUMBERS && role != ROLE_ADDRESS);
}

static bool is_list_role(Role role)
{
    return role == ROLE_INSPECTED_TYPES || role == ROLE_REQUESTS || role == ROLE_NUMBERS ||
           role == ROLE_WIDE_NUMBERS || role == ROLE_OUT_NUMBERS || role == ROLE_STATUSES;
}

static uint32_t array_length(const Call *call, Role role)
{
    if (call->row->form == FLOW_REDUCE_SCATTER)
        return communicator_local(call->communicator, call->own).count;
    return (role <= ROLE_SEND_TYPES ? &call->send : &call->receive)->block_count;
}

static bool check_pointer(const Check *check, int parameter)
{
    Value pointer = check->call->arguments[parameter];
    Role role = check->call->row->roles[parameter];
    if ((is_list_role(role) && list_length(check) <= 0) ||
        (role <= ROLE_RECEIVE_TYPES && array_length(check->call, role) == 0))
        return false;
    if (pointer.kind == VALUE_UNINITIALISED)
        return reject_uninitialised(check, parameter);
    return pointer.kind == VALUE_CONCRETE && pointer.bits == 0 &&
           reject(check, rule_null_pointer(&check->facts, parameter));
}

static bool check_elements(const Check *check, int parameter, int64_t count)
{
    Role role = check->call->row->roles[parameter];
    for (int64_t i = 0; i < MIN(count, MAX_RUNS); i++) {
        Value element = call_element(check->explorer, check->call, parameter, i);
        /* Libraries do not look at the datatype of a block that is empty. */
        bool is_moot =
            role == ROLE_SEND_TYPES
                ? region_count(check->call->send.blocks[i]) <= 0
                : role == ROLE_RECEIVE_TYPES && region_count(check->call->receive.blocks[i]) <= 0;
        if (is_moot)
            continue;
        if (role_handle_kind(check->call->row, role) != HANDLE_NONE
                ? check_handle(check, parameter, element)
                : check_number(check, parameter, element))
            return true;
    }
    return false;
}

static bool check_parameter(const Check *check, int parameter)
{
    const Call *call = check->call;
    Role role = call->row->roles[parameter];
    Value argument = call->arguments[parameter];
    if ((call->ignored >> parameter & 1) ||
        (is_pointer_role(role) && check_pointer(check, parameter)))
        return !(call->ignored >> parameter & 1);
    switch (role) {
    case ROLE_SEND_COUNTS:
    case ROLE_RECEIVE_COUNTS:
    case ROLE_SEND_TYPES:
    case ROLE_RECEIVE_TYPES:
        return check_elements(check, parameter, array_length(call, role));
    case ROLE_INSPECTED_TYPES:
        return check_elements(check, parameter, list_length(check));
    case ROLE_REQUEST:
    case ROLE_REQUESTS:
        for (uint32_t i = 0;
             i < call->request_count && (i == 0 || call->row->primitive == DO_START); i++)
            if (check_handle(check, parameter, call->request_values[i]))
                return true;
        return false;
    case ROLE_REQUEST_VALUE:
        return check_handle(check, parameter, argument);
    case ROLE_NEW_HANDLE:
    case ROLE_NEW_REQUEST:
    case ROLE_IGNORED:
        return false;
    default:
        if (role_handle_kind(call->row, role) != HANDLE_NONE)
            return check_handle(check, parameter, call->handle_values[parameter]);
        Scalar type = call->site->arguments[parameter].type;
        if (type.kind == SCALAR_INTEGER && value_is_known(argument) && type.bits < 64)
            argument = value_convert(check->machine, OP_SIGN_EXTEND, INT64, type, argument);
        return type.kind == SCALAR_INTEGER && role != ROLE_VALUE &&
               check_number(check, parameter, argument);
    }
}

static bool check_buffer(const Check *check, const Data *data)
{
    const Call *call = check->call;
    bool has_data = false, is_absolute = false;
    for (uint32_t i = 0; i < data_region_count(data); i++) {
        Region region = data_region(data, i);
        has_data |= region_bytes(region) > 0;
        is_absolute |= (region.type && is_address((uint64_t)region.type->true_lower)) ||
                       !value_is_known(region.buffer) || is_address(region.buffer.bits);
    }
    Value buffer = data->whole.buffer;
    if (data->is_used && explorer_is_word(check->explorer, buffer, WORD_IN_PLACE))
        return reject(check,
                      invalid(check,
                              "MPI_IN_PLACE stands for the send buffer of a collective, on ranks "
                              "that also receive "
                              "(for the receive buffer at the root of a scatter)",
                              "%s is given MPI_IN_PLACE where it is not allowed", call->row->name));
    if (has_data && buffer.kind == VALUE_UNINITIALISED)
        return reject_uninitialised(check, data->parameter);
    return has_data && !is_absolute && buffer.kind == VALUE_CONCRETE && buffer.bits == 0 &&
           reject(check, rule_null_pointer(&check->facts, data->parameter));
}

static bool check_operator(const Check *check)
{
    const Call *call = check->call;
    const Datatype *type = call->send.whole.type;
    if (!call->combiner.basic || !call->send.is_used || call->row->primitive == DO_ACCESS)
        return false;
    if (type && !type->basic && call->combiner.basic->combination < COMBINE_REPLACE)
        return reject(check,
                      invalid(check,
                              "pass the predefined datatype and a larger count, or define an "
                              "operator with MPI_Op_create",
                              "%s applies %s to a derived datatype, for which it is not defined",
                              call->row->name, call->combiner.basic->name));
    return reject(check,
                  rule_operator(&check->facts, call->combiner.basic, type ? type->basic : NULL));
}

void observe_arguments(Explorer *explorer, const Event *event)
{
    if (event->kind != EVENT_CALL)
        return;
    const Call *call = event->call;
    Check check = {explorer, event, call, explorer_machine(explorer), call_facts(explorer, call)};
    for (int i = 0; call->row->roles[i] != ROLE_END; i++)
        if (check_parameter(&check, i))
            return;
    (void)(check_buffer(&check, &call->send) || check_buffer(&check, &call->receive) ||
           check_operator(&check) || check_construction(&check) || check_operation(&check) ||
           check_one_sided(&check));
}
