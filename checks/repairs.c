/* Decides which findings have a mechanical repair, and describes it. */
#include "checks/repairs.h"

#include "contracts/remedies.h"
#include "finding/repair.h"

#include <string.h>

typedef struct {
    const Row *row;
    const CallSite *site;
    Location location;
} WrittenCall;

static void attach(Arena *arena, Finding *finding, const Repair *repair)
{
    finding->repair = arena_copy(arena, repair, sizeof *repair);
}

/* Rows that the registry makes end with the check, and so do their names. */
static RepairCall repair_call(const Row *row, Location location)
{
    return (RepairCall){g_intern_string(row->name), location, strlen((const char *)row->roles)};
}

void repair_argument(const CallFacts *call, Finding *finding, int parameter, const char *name,
                     bool replaces_constant)
{
    attach(call->arena, finding,
           &(Repair){REPAIR_ARGUMENT, name, .calls = {repair_call(call->row, call->location)},
                     .argument = parameter, .replaces_constant = replaces_constant});
}

static const CType *without_arrays(const CType *type)
{
    while (type && type->kind == CTYPE_ARRAY)
        type = type->element;
    return type;
}

static const CType *element_of(const CallFacts *call, int parameter)
{
    return parameter < 0 ? NULL : without_arrays(call->site->arguments[parameter].pointee);
}

void repair_datatype(const CallFacts *call, Finding *finding, int parameter, const CType *leaf,
                     const BasicType *given)
{
    bool sends = call->row->roles[parameter] == ROLE_SEND_BUFFER;
    int datatype = row_parameter(call->row, sends ? ROLE_SEND_TYPE : ROLE_RECEIVE_TYPE, 0);
    const CType *element = element_of(call, parameter);
    const char *name = remedy_datatype(call->vocabulary, leaf);
    /* With a one-byte datatype the count is in bytes, and would have to change too. A pointer to
     * void or to a record may lead to other types as well. */
    if (datatype < 0 || !name || given->size == 1 || !element || element->kind != leaf->kind ||
        element->size != leaf->size)
        return;
    /* One datatype cannot fit the two different buffers of a reduction. */
    const CType *other = element_of(
        call, row_parameter(call->row, sends ? ROLE_RECEIVE_BUFFER : ROLE_SEND_BUFFER, 0));
    if (call->row->roles[datatype] == ROLE_TYPE && other && other->kind != CTYPE_UNKNOWN &&
        (other->kind != leaf->kind || other->size != leaf->size))
        return;
    repair_argument(call, finding, datatype, name, true);
}

static const Row *row_named(Explorer *explorer, const char *name)
{
    SymbolId symbol = name ? program_find(explorer_machine(explorer)->program, name) : NO_INDEX;
    return symbol == NO_INDEX ? NULL : registry_row(explorer_registry(explorer), symbol);
}

static bool describe_release(Explorer *explorer, const Event *event, const Row *maker,
                             Repair *repair)
{
    const Handle *handle = event->handle;
    Stamp end = event->marking->ranks[event->rank]->library.moved;
    const Row *release = remedy_move(handle->kind, ON_RELEASE);
    const Row *shut_down = row_named(explorer, end.name);
    bool is_made_later = handle->kind != HANDLE_REQUEST && row_has(maker, ROLE_NEW_REQUEST);
    bool is_lost_in_passing = handle->overwritten_at && !handle->made_in_loop;
    if (!release || is_made_later || is_lost_in_passing)
        return false;
    repair->kind = REPAIR_RELEASE;
    repair->name = release->name;
    if (shut_down && end.at && event->alike <= 1)
        repair->calls[1] = repair_call(shut_down, *end.at);
    repair->must_be_latest = handle->kind == HANDLE_WINDOW || handle->kind == HANDLE_SESSION;
    const Predefined *null = explorer_vocabulary(explorer)->null_handles[handle->kind];
    if (handle->kind == HANDLE_COMMUNICATOR && maker->form != COMM_DUPLICATE && null)
        repair->null = null->name;
    return true;
}

static bool describe_handle_repair(Explorer *explorer, const Event *event, Repair *repair)
{
    const Handle *handle = event->handle;
    const Row *maker = row_named(explorer, handle->made.name);
    Role role = handle->kind == HANDLE_REQUEST ? ROLE_NEW_REQUEST : ROLE_NEW_HANDLE;
    if (!maker || !handle->made.at || !row_has(maker, role) || row_parameter(maker, role, 1) >= 0)
        return false;
    repair->calls[0] = repair_call(maker, *handle->made.at);
    repair->argument = row_parameter(maker, role, 0);
    if (event->rule->group == GROUP_LEAK)
        return describe_release(explorer, event, maker, repair);
    const Row *commit = remedy_move(handle->kind, ON_ACTIVATE);
    const Rule *committing = life_cycle_rule(event->cycle, handle->state, ON_ACTIVATE);
    if (!commit || event->rule->trigger != ON_USE || !committing || committing->violation)
        return false;
    repair->kind = REPAIR_FOLLOW;
    repair->name = commit->name;
    return true;
}

void repair_life_cycle(Explorer *explorer, const Event *event, Finding *finding)
{
    if (event->rule->location.file)
        return;
    Repair repair = {0};
    if (event->handle->kind == HANDLE_NONE && event->rule->trigger == ON_EXIT)
        repair = (Repair){REPAIR_PRECEDE, remedy_move(HANDLE_NONE, ON_RELEASE)->name,
                          .calls = {{.location = finding->location}}};
    else if (!describe_handle_repair(explorer, event, &repair))
        return;
    attach(explorer_arena(explorer), finding, &repair);
}

/* The next call with a row, if no branch comes first. */
static WrittenCall following_call(Explorer *explorer, const Place *place)
{
    const Function *function = place->function;
    uint32_t index = place->instruction - function->instructions;
    for (index++; index < function->instruction_count; index++) {
        const Instruction *at = &function->instructions[index];
        SymbolId callee = at->op == OP_CALL ? call_target(function, at) : NO_INDEX;
        const Row *row =
            callee == NO_INDEX ? NULL : registry_row(explorer_registry(explorer), callee);
        if (row)
            return (WrittenCall){row, &function->calls[at->extra],
                                 instruction_location(function, at)};
        if (at->op < OP_JUMP)
            continue;
        if (at->op != OP_JUMP && at->op != OP_INVOKED)
            break;
        const Block *block = &function->blocks[instruction_block(function, index)];
        uint32_t next = function->blocks[block->successors[0].block].first;
        if (next <= index)
            break;
        index = next - 1;
    }
    return (WrittenCall){0};
}

/* Whether it is a plain blocking transfer that names its partner in that role alone. One that a
 * contract states names no buffer, and MPI has nothing to put in its place. */
static bool is_one_way(WrittenCall call, Role buffer, Role partner, Role opposite)
{
    const Row *row = call.row;
    return row && row->primitive == DO_TRANSFER && !(row->flags & ROW_LARGE) &&
           (row->form == FORM_PLAIN || row->form == SEND_SYNCHRONOUS) && row_has(row, partner) &&
           row_has(row, buffer) && !row_has(row, opposite) && !row_has(row, ROLE_NEW_REQUEST) &&
           call.site->argument_count == strlen((const char *)row->roles);
}

static bool are_alike(WrittenCall send, Role sent, WrittenCall receive, Role received)
{
    const char *first = send.site->arguments[row_parameter(send.row, sent, 0)].text;
    const char *second = receive.site->arguments[row_parameter(receive.row, received, 0)].text;
    return first && second && strcmp(first, second) == 0 && !g_str_has_suffix(first, "...");
}

static Role as_sent(Role role)
{
    return role == ROLE_BUFFER  ? ROLE_SEND_BUFFER
           : role == ROLE_COUNT ? ROLE_SEND_COUNT
           : role == ROLE_TYPE  ? ROLE_SEND_TYPE
                                : role;
}

void repair_exchange(Explorer *explorer, const Event *event, Finding *finding, const Call *blocked)
{
    if (!event->is_cycle)
        return;
    WrittenCall calls[2] = {{blocked->row, blocked->site, *blocked->location},
                            following_call(explorer, blocked->place)};
    uint8_t sender = !row_has(blocked->row, ROLE_DESTINATION), receiver = !sender;
    WrittenCall send = calls[sender], receive = calls[receiver];
    if (!is_one_way(send, ROLE_SEND_BUFFER, ROLE_DESTINATION, ROLE_SOURCE) ||
        !is_one_way(receive, ROLE_RECEIVE_BUFFER, ROLE_SOURCE, ROLE_DESTINATION) ||
        !are_alike(send, ROLE_COMMUNICATOR, receive, ROLE_COMMUNICATOR))
        return;
    bool replaces = are_alike(send, ROLE_SEND_BUFFER, receive, ROLE_RECEIVE_BUFFER);
    if (replaces && (!are_alike(send, ROLE_SEND_COUNT, receive, ROLE_RECEIVE_COUNT) ||
                     !are_alike(send, ROLE_SEND_TYPE, receive, ROLE_RECEIVE_TYPE)))
        return;

    const Row *merged = remedy_exchange(replaces);
    Repair repair = {REPAIR_MERGE, merged->name,
                     .calls = {repair_call(calls[0].row, calls[0].location),
                               repair_call(calls[1].row, calls[1].location)}};
    for (uint32_t i = 0; i < repair.calls[0].argument_count; i++)
        repair.written |= (uint32_t)role_is_written(blocked->row->roles[i]) << i;
    for (const uint8_t *role = merged->roles; *role != ROLE_END; role++) {
        int sent = row_parameter(send.row, as_sent(*role), 0);
        repair.picks[repair.pick_count++] =
            sent >= 0 ? (RepairPick){sender, sent}
                      : (RepairPick){receiver, row_parameter(receive.row, *role, 0)};
    }
    attach(explorer_arena(explorer), finding, &repair);
}
