/* Whether a call fits the state of what it works on: the attached buffer, packed data, a status, a
 * request, a file or a key. */
#include "checks/call_check.h"

#include <inttypes.h>

/* The bytes of the rank's buffered messages that may not have been received. */
static int64_t bytes_in_buffer(const Check *check)
{
    const Marking *marking = check->event->marking;
    int64_t bytes = 0;
    for (const Occupant *sent = check_rank(check)->occupants; sent; sent = sent->earlier)
        bytes += clock_knows(check_rank(check)->clock, sent->received) ? 0 : sent->bytes;
    for (uint32_t receiver = 0; receiver < marking->size; receiver++) {
        for (guint i = 0; i < marking->ranks[receiver]->inbox->len; i++) {
            const Message *message = rank_message(marking->ranks[receiver], i);
            const Call *send = message->call;
            if (send->rank == check->call->rank && send->row->form == SEND_BUFFERED &&
                !message->is_detached)
                bytes += MAX(region_bytes(send->send.whole), 0);
        }
        check->machine->steps += 1 + marking->ranks[receiver]->inbox->len / 4;
    }
    return bytes;
}

/* Of the earlier messages only the data is counted, since a library may have sent them on. */
static bool check_buffered_send(const Check *check, const Call *send)
{
    Value space = check_rank(check)->attached_size;
    if (send->row->form != SEND_BUFFERED || !send->send.is_used || space.kind != VALUE_CONCRETE)
        return false;
    int64_t earlier = bytes_in_buffer(check),
            bytes = earlier + MAX(region_bytes(send->send.whole), 0);
    int64_t overhead = (int64_t)check->facts.vocabulary->words[WORD_BUFFER_OVERHEAD].bits;
    return bytes + overhead > (int64_t)space.bits &&
           reject_as(check, GROUP_BUFFER_OVERFLOW,
                     invalid(check,
                             "attach MPI_BSEND_OVERHEAD bytes more than each pending message "
                             "needs, with MPI_Buffer_attach",
                             "%s must buffer %" PRId64 " bytes%s, but %" PRId64 " are attached",
                             send->row->name,
                             bytes > (int64_t)space.bits ? bytes : bytes + overhead,
                             bytes <= (int64_t)space.bits ? " with its overhead"
                             : earlier > 0 ? " with the earlier messages that are still pending"
                                           : "",
                             (int64_t)space.bits));
}

static bool check_attachment(const Check *check)
{
    Value attached = check_rank(check)->attached_buffer;
    return check->call->row->primitive == DO_ATTACH_BUFFER && !value_equal(attached, concrete(0)) &&
           reject(check,
                  invalid(check, "a process has one buffer at a time; call MPI_Buffer_detach first",
                          "%s is called while a buffer is attached", check->call->row->name));
}

static bool check_unpacked_type(const Check *check)
{
    SignatureClash clash;
    const Call *packing = check->call->row->form == DATA_UNPACK
                              ? packing_clash(check->explorer, check->call, &clash)
                              : NULL;
    if (!packing)
        return false;
    Finding *finding =
        invalid(check, "unpack the same datatypes in the same order as they were packed",
                "%s reads %s where %s was packed", check->call->row->name, clash.right->name,
                clash.left->name);
    NOTE(check->explorer, finding, packing->location, "rank %u packed it here", packing->rank);
    return reject_as(check, GROUP_TYPE_MISMATCH, finding);
}

static bool check_packing(const Check *check)
{
    const Call *call = check->call;
    bool packs = call->row->form == DATA_PACK;
    if (!packs && call->row->form != DATA_UNPACK)
        return false;
    Region typed = (packs ? &call->send : &call->receive)->whole;
    Value room = (packs ? &call->receive : &call->send)->whole.count;
    int parameter = row_parameter(call->row, ROLE_OUT_NUMBER, 0);
    Value position = call_element(check->explorer, call, parameter, 0);
    if (position.kind == VALUE_UNINITIALISED)
        return reject_uninitialised(check, parameter);
    if (region_bytes(typed) <= 0 || !value_is_known(position) || !value_is_known(room))
        return false;
    Value bytes =
        value_binary(check->machine, OP_MUL, INT64, typed.count, concrete(typed.type->size));
    Value fits = value_compare(check->machine, COMPARE_LESS | COMPARE_EQUAL | COMPARE_SIGNED, INT64,
                               value_binary(check->machine, OP_ADD, INT64, position, bytes), room);
    if (!value_is_known(fits) || fits.bits)
        return false;
    Finding *finding = invalid(
        check, "start the position at 0 for each message, and size the buffer with MPI_Pack_size",
        "%s %s %" PRId64 " bytes at position %" PRId64
        ", but the buffer's size is given as %" PRId64,
        call->row->name, packs ? "writes" : "reads", (int64_t)bytes.bits, (int64_t)position.bits,
        (int64_t)room.bits);
    finding->group = GROUP_BUFFER_OVERFLOW;
    return reject_unless(check, finding, fits);
}

static bool check_status(const Check *check)
{
    const Call *call = check->call;
    int parameter = row_parameter(call->row, ROLE_STATUS_IN, 0);
    if (parameter < 0 || call->arguments[parameter].kind != VALUE_CONCRETE)
        return false;
    Value status = call->arguments[parameter];
    const char *advice = "pass the same MPI_Status to the receive, probe or wait first; "
                         "MPI_STATUS_IGNORE there leaves it unset";
    if (explorer_is_word(check->explorer, status, WORD_IGNORE_STATUS))
        return reject(check, invalid(check, advice,
                                     "%s is given MPI_STATUS_IGNORE, which holds nothing to read",
                                     call->row->name));
    Value source = value_offset(check->machine, status,
                                (int64_t)check->facts.vocabulary->words[WORD_STATUS_SOURCE].bits);
    Process *process = check->event->marking->ranks[call->rank]->process;
    return is_address(status.bits) &&
           machine_load(check->machine, process, source, INT32).kind == VALUE_UNINITIALISED &&
           reject(check, invalid(check, advice, "%s is given %s, which is uninitialised",
                                 call->row->name, argument_name(&check->facts, parameter)));
}

static const Request *given_request(const Check *check, uint32_t position)
{
    const Call *call = check->call;
    bool frees = call->row->primitive == DO_RELEASE && call->row->handle == HANDLE_REQUEST;
    uint32_t index = frees                            ? call->handles[0]
                     : position < call->request_count ? call->requests[position]
                                                      : NO_INDEX;
    const Request *request = index == NO_INDEX ? NULL : rank_request(check_rank(check), index);
    return request && request->call ? request : NULL;
}

static bool check_withdrawal(const Check *check)
{
    const Call *call = check->call;
    bool cancels = call->row->primitive == DO_CANCEL;
    const Request *request =
        cancels || call->row->primitive == DO_RELEASE ? given_request(check, 0) : NULL;
    if (request && cancels && !request->is_active)
        return reject_as(check, GROUP_REQUEST,
                         invalid(check, "only a pending operation can be cancelled",
                                 "%s is given a request that is not active", call->row->name));
    if (!request || !request->is_active ||
        (request->call->row->primitive != DO_COLLECTIVE && request->call->partition_count == 0))
        return false;
    return reject_as(
        check, GROUP_REQUEST,
        invalid(check, "complete it with MPI_Wait or MPI_Test",
                "%s is given the request of an %s, but a %s can be neither "
                "freed nor cancelled",
                call->row->name, request->call->row->name,
                request->call->partition_count ? "partitioned transfer" : "collective"));
}

static bool check_repeated_requests(const Check *check)
{
    const Call *call = check->call;
    if (call->row->primitive != DO_COMPLETE || call->request_count < 2)
        return false;
    g_autofree bool *is_listed = g_new0(bool, check_rank(check)->handles->len);
    for (uint32_t i = 0; i < call->request_count; i++) {
        const Request *request = given_request(check, i);
        if (!request || !request->is_active)
            continue;
        if (is_listed[call->requests[i]])
            return reject_as(
                check, GROUP_REQUEST,
                invalid(
                    check,
                    "keep each request in one element, and set the unused ones to MPI_REQUEST_NULL",
                    "%s is given the request of one %s twice", call->row->name,
                    request->call->row->name));
        is_listed[call->requests[i]] = true;
    }
    return false;
}

static bool check_partitions(const Check *check)
{
    const Call *call = check->call;
    bool marks = call->row->primitive == DO_MARK_READY;
    const Request *request =
        marks || call->row->form == COMPLETE_PARTITION ? given_request(check, 0) : NULL;
    if (!request)
        return false;
    const Call *transfer = request->call;
    if (!row_has(transfer->row, ROLE_PARTITIONS) ||
        row_has(transfer->row, ROLE_DESTINATION) != marks)
        return reject_as(check, GROUP_REQUEST,
                         invalid(check,
                                 marks ? "pass the request of MPI_Psend_init"
                                       : "pass the request of MPI_Precv_init",
                                 "%s is given the request of an %s", call->row->name,
                                 transfer->row->name));
    if (marks && !request->is_active)
        return reject_as(check, GROUP_REQUEST,
                         invalid(check, "call MPI_Start first, in every round",
                                 "%s is given a request that has not been started",
                                 call->row->name));
    g_autofree bool *is_ready = request->ready
                                    ? g_memdup2(request->ready, transfer->partition_count)
                                    : g_new0(bool, transfer->partition_count);
    Value partition;
    for (int64_t i = 0;
         call_partition(check->explorer, call, i, &partition) && value_is_known(partition); i++) {
        if (check_range(check, partition, 0, transfer->partition_count, "partition",
                        "partitions are numbered from 0"))
            return true;
        if (marks && is_ready[partition.bits])
            return reject_as(check, GROUP_REQUEST,
                             invalid(check, "mark each partition once after each MPI_Start",
                                     "%s marks partition %" PRIu64 " ready a second time",
                                     call->row->name, partition.bits));
        is_ready[partition.bits] = true;
    }
    return false;
}

static bool has_mode(const Check *check, Value mode, Word word)
{
    return value_is_known(mode) && (mode.bits & check->facts.vocabulary->words[word].bits);
}

static bool check_access_mode(const Check *check)
{
    Value mode = call_argument(check->machine, check->call, ROLE_AGREED, 0);
    bool is_read_only = has_mode(check, mode, WORD_READ_ONLY),
         is_both = has_mode(check, mode, WORD_READ_WRITE);
    const char *advice =
        is_read_only + is_both + has_mode(check, mode, WORD_WRITE_ONLY) != 1
            ? "name exactly one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR"
        : is_read_only &&
                (has_mode(check, mode, WORD_CREATE) || has_mode(check, mode, WORD_EXCLUSIVE))
            ? "a file that is only read cannot be created"
        : is_both && has_mode(check, mode, WORD_SEQUENTIAL)
            ? "a sequential file is either read or written"
            : NULL;
    return value_is_known(mode) && advice &&
           reject(check, invalid(check, advice, "%s is given an access mode that is not valid",
                                 check->call->row->name));
}

static bool check_file_is_quiet(const Check *check)
{
    const Call *call = check->call;
    for (guint i = 0; i < check_rank(check)->handles->len; i++) {
        const Request *request = rank_request(check_rank(check), i);
        if (!request->is_active || request->call->communicator != call->communicator)
            continue;
        Finding *finding = invalid(check, "complete it with MPI_Wait first",
                                   "%s is called while an %s on that file is pending",
                                   call->row->name, request->call->row->name);
        NOTE(check->explorer, finding, request->call->location, "it starts here");
        return reject_as(check, GROUP_REQUEST, finding);
    }
    return false;
}

static bool check_file(const Check *check)
{
    const Call *call = check->call;
    if (call->row->form == COMM_OPEN)
        return check_access_mode(check);
    if (role_handle_kind(call->row, call->row->roles[0]) != HANDLE_FILE ||
        call->handles[0] == NO_INDEX)
        return false;
    const Handle *file = rank_handle(check_rank(check), call->handles[0]);
    if (call->row->flags & ROW_NEEDS_QUIET)
        return check_file_is_quiet(check);
    size_t stem = strlen(call->row->name) - strlen("end");
    if ((call->row->flags & ROW_ENDS) && file->begun &&
        strncmp(file->begun->name, call->row->name, stem) != 0)
        return reject_as(check, GROUP_REQUEST,
                         invalid(check,
                                 "end a split collective with the _end call of the same name",
                                 "%s is called to end an %s", call->row->name, file->begun->name));
    bool reads = call->receive.is_used;
    if (!reads && !call->send.is_used)
        return false;
    if (has_mode(check, file->access_mode, WORD_SEQUENTIAL) &&
        !(call->row->flags & ROW_IN_SEQUENCE))
        return reject(check, invalid(check, "use the _shared or _ordered form, or drop that mode",
                                     "%s is given a file that is open with MPI_MODE_SEQUENTIAL",
                                     call->row->name));
    return has_mode(check, file->access_mode, reads ? WORD_WRITE_ONLY : WORD_READ_ONLY) &&
           reject(check, invalid(check, "open the file with MPI_MODE_RDWR",
                                 "%s is given a file that is open only for %s", call->row->name,
                                 reads ? "writing" : "reading"));
}

static bool check_key(const Check *check)
{
    int parameter = row_parameter(check->call->row, ROLE_KEY, 0);
    const Predefined *null = parameter < 0 ? NULL
                                           : explorer_predefined(check->explorer, HANDLE_KEY,
                                                                 check->call->arguments[parameter]);
    return null &&
           reject(check, invalid(check, "create the key first; freeing one sets it to this value",
                                 "the key given to %s is %s", check->call->row->name, null->name));
}

bool check_operation(const Check *check)
{
    const Call *call = check->call;
    for (uint32_t i = 0; call->row->primitive == DO_START && i < call->request_count; i++)
        if (given_request(check, i) && check_buffered_send(check, given_request(check, i)->call))
            return true;
    return (!(call->row->flags & ROW_PERSISTENT) && check_buffered_send(check, call)) ||
           check_attachment(check) || check_packing(check) || check_unpacked_type(check) ||
           check_status(check) || check_withdrawal(check) || check_repeated_requests(check) ||
           check_partitions(check) || check_file(check) || check_key(check);
}
