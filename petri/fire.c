/* Moving one rank's token as far as it goes without a choice. */
#include "petri/one_sided.h"
#include "petri/recorder.h"

static void leave_call(Explorer *explorer, Rank *rank)
{
    if (rank->call)
        record_sequel(explorer, TRACE_RETURN, rank->call->rank, rank->call->mark);
    call_unref(rank->call);
    rank->call = NULL;
    rank->place = NULL;
    rank->status = RANK_RUNNING;
}

/* Another rank's transition may be what has ended the call. */
static void hear_return(Explorer *explorer, uint32_t index)
{
    uint32_t current = explorer->current;
    explorer->current = index;
    if (peek_rank(explorer, index)->ledger)
        obligations_leave(explorer);
    explorer->current = current;
}

/* Lets the machine perform the call that the rank is at. */
static void go_through_call(Explorer *explorer, uint32_t index)
{
    Rank *rank = own_rank(explorer, index);
    uint32_t depth = rank->process->depth;
    if (rank->call)
        touches_end(explorer, rank->call, false);
    leave_call(explorer, rank);
    machine_skip_call(explorer->machine, rank->process);
    if (rank->process->depth > depth)
        process_frame(rank->process)->stops_on_return = true;
    else
        hear_return(explorer, index);
}

static void return_to_program(Explorer *explorer, uint32_t index, Value result)
{
    Rank *rank = own_rank(explorer, index);
    touches_end(explorer, rank->call, false);
    rank->result = concrete(0);
    if (rank->call->row->flags & ROW_BY_CONTRACT) {
        go_through_call(explorer, index);
        return;
    }
    machine_finish_call(rank->process, result);
    leave_call(explorer, rank);
    hear_return(explorer, index);
}

void fire_done(Explorer *explorer, uint32_t rank)
{
    own_rank(explorer, rank)->woke_at = ++explorer->marking->firings;
    own_rank(explorer, rank)->process->idles = false;
    return_to_program(explorer, rank, peek_rank(explorer, rank)->result);
    explorer_wake(explorer, rank);
}

/* Code that the net has no meaning for: it may have sent, received or repaired anything. */
static void pass_unknown(Explorer *explorer, uint32_t index, const char *what, bool is_contained)
{
    Machine *machine = explorer->machine;
    Rank *rank = own_rank(explorer, index);
    if (!machine->bound)
        machine_bound(machine, "%s at %s", what,
                      machine_place(machine, *process_location(machine, rank->process)));
    if (!is_contained && explorer->request.stops_at_unknown) {
        explorer_stop_rank(explorer, index);
        return;
    }
    if (!is_contained)
        explorer_doubt(explorer);
    go_through_call(explorer, index);
}

/* A party's contracts stand for its body, but may be silent on what that does with MPI. */
static void pass_party(Explorer *explorer, uint32_t index, const Party *party)
{
    Machine *machine = explorer->machine;
    const Process *process = peek_rank(explorer, index)->process;
    if (!(program_symbol(machine->program, party->symbol)->flags &
          (SYMBOL_DEFINED | SYMBOL_SILENT)) &&
        !party->states_communication && registry_has_rows(machine->registry)) {
        explorer->marking->history->passed_library = true;
        machine_bound(machine, "no body for %s at %s", party->name,
                      machine_place(machine, *process_location(machine, process)));
    }
    go_through_call(explorer, index);
}

void fire_unmodelled(Explorer *explorer, const Call *call)
{
    const char *what = explorer->machine->bound
                           ? ""
                           : arena_printf(explorer->arena,
                                          call->row->flags & ROW_OUTSIDE
                                              ? "the processes that %s reaches are not followed,"
                                          : call->row->primitive == DO_UNMODELLED
                                              ? "no model for %s"
                                              : "an argument of %s could not be followed",
                                          call->row->name);
    /* A run that gets this far has not been turned away by its set-up. */
    explorer->result.communicated |= !(call->row->flags & ROW_CONTAINED);
    pass_unknown(explorer, call->rank, what, call->row->flags & ROW_CONTAINED);
}

/* Skipped code only may allocate, so nothing is owed for that. */
static void allocate(Explorer *explorer, const Call *call)
{
    Machine *machine = explorer->machine;
    Value address = machine_allocate(machine, own_rank(explorer, call->rank)->process,
                                     call_number(explorer, call, 0), uninitialised());
    call_output(explorer, call, ROLE_OUT_POINTER, 0, 0, address);
    if (!machine->summary)
        handle_create(explorer, call, (Handle){HANDLE_MEMORY, .address = address}, ON_CREATE);
}

static void deallocate(Explorer *explorer, const Call *call)
{
    Rank *rank = own_rank(explorer, call->rank);
    Value address = call->arguments[0];
    for (guint i = 0; i < rank->handles->len; i++) {
        Handle *handle = rank_handle(rank, i);
        if (handle->kind != HANDLE_MEMORY || handle->state == STATE_RELEASED)
            continue;
        if (!value_is_known(address) ||
            (explorer->machine->summary && address.bits == handle->address.bits))
            handle->doubts = UINT16_MAX;
        else if (address.bits == handle->address.bits)
            handle_move(explorer, call, handle, ON_RELEASE, 0);
    }
    machine_deallocate(explorer->machine, rank->process, address);
}

static Value update(Explorer *explorer, const Call *call)
{
    Rank *rank = own_rank(explorer, call->rank);
    switch (call->row->primitive) {
    case DO_EXPOSE:
        window_attach(explorer, call);
        break;
    case DO_CONCEAL:
        window_detach(explorer, call);
        break;
    case DO_START_UP:
        thread_level_set(explorer, call);
        call_output(explorer, call, ROLE_OUT_NUMBER, 0, 0, call_number(explorer, call, 0));
        break;
    case DO_SHUT_DOWN:
        handles_end(explorer, call, ON_SHUT_DOWN);
        break;
    case DO_ATTACH_BUFFER:
        rank->attached_buffer = call->arguments[0];
        rank->attached_size = call->send.whole.count;
        hold_create(explorer, (Call *)call);
        break;
    case DO_DETACH_BUFFER:
        hold_release(explorer, call);
        call_output(explorer, call, ROLE_OUT_POINTER, 0, 0, rank->attached_buffer);
        call_output(explorer, call, ROLE_OUT_NUMBER, 0, 0, rank->attached_size);
        rank->attached_buffer = rank->attached_size = concrete(0);
        break;
    case DO_SET_ERROR_HANDLER:
        error_mode_set(explorer, call);
        break;
    case DO_ATTRIBUTE:
        if (call->row->form == ATTRIBUTE_SET)
            attribute_set(explorer, call);
        break;
    case DO_LOCAL_DATA:
        local_data_move(explorer, call);
        break;
    case DO_ALLOCATE:
        allocate(explorer, call);
        break;
    case DO_DEALLOCATE:
        deallocate(explorer, call);
        break;
    case DO_QUERY:
        return call->row->flags & ROW_SYMMETRIC ? symmetric_answer(explorer, call)
                                                : query_answer(explorer, call);
    default:
        break;
    }
    return concrete(0);
}

static void create(Explorer *explorer, const Call *call)
{
    if (call->row->primitive == DO_MAKE_GROUP) {
        group_make(explorer, call);
    } else if (call->row->primitive == DO_MAKE_TYPE) {
        type_make(explorer, call);
    } else {
        Machine *machine = explorer->machine;
        Callbacks callbacks = {call_argument(machine, call, ROLE_FUNCTION, 0),
                               call_argument(machine, call, ROLE_FUNCTION, 1),
                               call_argument(machine, call, ROLE_ADDRESS, 0)};
        Handle handle = {.kind = call->row->handle, .combiner.function = callbacks.copy};
        if (handle.kind == HANDLE_CONTEXT)
            handle.communicator = call->communicator;
        if (handle.kind == HANDLE_KEY)
            handle.callbacks = arena_copy(explorer->arena, &callbacks, sizeof callbacks);
        own_rank(explorer, call->rank)->sessions += handle.kind == HANDLE_SESSION;
        handle_output(explorer, call,
                      handle_value(handle_create(explorer, call, handle, ON_CREATE)));
    }
}

static void release(Explorer *explorer, const Call *call)
{
    if (call->row->flags & ROW_FLUSHES)
        remote_complete(explorer, call->rank, call->scope, NO_INDEX, AT_TARGET);

    own_rank(explorer, call->rank)->sessions -=
        call->row->handle == HANDLE_SESSION && call->handles[0] != NO_INDEX;
    if (call->row->handle == HANDLE_REQUEST && call->handles[0] != NO_INDEX)
        request_release(explorer, call->rank, call->handles[0]);
    call_output(explorer, call, ROLE_CHANGED_HANDLE, 0, 0,
                handle_null(explorer, call->row->handle));
}

static bool has_opaque_requests(const Call *call)
{
    for (uint32_t i = 0; i < call->request_count; i++)
        if (call->request_values[i].kind == VALUE_OPAQUE)
            return true;
    return false;
}

/* Whether the terms that the transition needs have values. */
static bool is_bound(Explorer *explorer, Call *call, TransitionKind kind)
{
    switch (kind) {
    case FIRE_POST:
    case FIRE_PROBE: {
        int message = row_parameter(call->row, ROLE_MESSAGE, 0);
        if (message >= 0)
            return call->handle_values[message].kind != VALUE_OPAQUE;
        if (row_has(call->row, ROLE_FILE))
            return true;
        return call->communicator && call->destination != UNKNOWN_RANK &&
               call->source != UNKNOWN_RANK &&
               (!row_has(call->row, ROLE_PARTITIONS) || partitions_prepare(explorer, call));
    }
    case FIRE_JOIN:
        return communicator_prepare(explorer, call);
    case FIRE_ACCESS:
    case FIRE_SYNCHRONISE:
    case FIRE_WATCH:
        return call_target_is_bound(explorer, call);
    case FIRE_COMPLETE:
    case FIRE_START:
    case FIRE_MARK_READY:
    case FIRE_CANCEL:
        return !has_opaque_requests(call) &&
               (!row_has(call->row, ROLE_LENGTH) || value_is_known(call_number(explorer, call, 0)));
    default:
        return kind != FIRE_UNMODELLED;
    }
}

static void post(Explorer *explorer, Call *call)
{
    /* Programs count on a barrier to complete every context, though only the default one is
     * promised. */
    if (call->row->form == FLOW_FENCE || (call->row->flags & ROW_FLUSHES))
        remote_complete(explorer, call->rank, call->window ? call->scope : EVERY_SCOPE, NO_INDEX,
                        AT_TARGET);

    uint32_t request = request_create(explorer, call);
    own_rank(explorer, call->rank)->own_request = request;
    if (!(call->row->flags & ROW_PERSISTENT) || call->is_plan)
        request_start(explorer, call->rank, request);
    if (call->row->flags & (ROW_BEGINS | ROW_ENDS))
        rank_handle(own_rank(explorer, call->rank), call->handles[0])->begun =
            call->row->flags & ROW_BEGINS ? call->row : NULL;
    if (call->row->flags & ROW_BEGINS)
        hold_create(explorer, call);
    if (call->row->flags & ROW_ENDS)
        hold_release(explorer, call);
    if (row_has(call->row, ROLE_CHANGED_HANDLE))
        release(explorer, call);
}

/* Fires the transition that leaves the rank's place; false if it is not enabled, or is a choice. */
static bool fire_transition(Explorer *explorer, uint32_t index)
{
    Rank *rank = own_rank(explorer, index);
    Call *call = rank->call;
    const Transition *transition = rank->place->transitions;
    Value result = concrete(0);
    switch (transition->kind) {
    case FIRE_POST:
    case FIRE_JOIN:
        post(explorer, call);
        break;
    case FIRE_COMPLETE:
        return requests_complete_certain(explorer, index);
    case FIRE_PROBE:
        return messages_probe(explorer, index);
    case FIRE_START:
        for (uint32_t i = 0; i < call->request_count; i++)
            if (call->requests[i] != NO_INDEX)
                request_start(explorer, index, call->requests[i]);
        break;
    case FIRE_MARK_READY:
        partitions_mark(explorer, call);
        break;
    case FIRE_CANCEL:
        if (messages_can_cancel(explorer, call))
            return false;
        break;
    case FIRE_ACCESS:
    case FIRE_SYNCHRONISE:
    case FIRE_WATCH:
        if (!contention_fire(explorer, index))
            return false;
        result = rank->result;
        break;
    case FIRE_CREATE:
        create(explorer, call);
        break;
    case FIRE_RELEASE:
        release(explorer, call);
        break;
    default:
        if (call->row->primitive == DO_DETACH_BUFFER && !requests_drain_buffer(explorer, index))
            return false;
        result = update(explorer, call);
    }
    if (rank->status != RANK_WAITING)
        return rank->status == RANK_RUNNING;
    rank->place = transition->to;
    if (rank->place->kind == PLACE_RETURNED)
        return_to_program(explorer, index, result);
    return true;
}

/* A session stands in for start-up, except that it has no predefined communicators. */
static bool is_in_session(const Explorer *explorer, const Rank *rank, const Call *call,
                          Trigger trigger)
{
    int communicator = row_parameter(call->row, ROLE_COMMUNICATOR, 0);
    return rank->sessions > 0 && trigger == ON_USE &&
           (communicator < 0 ||
            !explorer_predefined(explorer, HANDLE_COMMUNICATOR, call->arguments[communicator]));
}

static bool observers_allow(Explorer *explorer, Rank *rank, const Call *call)
{
    Trigger trigger;
    explorer->returns_error = false;
    return (!row_trigger(call->row, ROLE_END, &trigger) ||
            is_in_session(explorer, rank, call, trigger) ||
            handle_move(explorer, call,
                        call->row->flags & ROW_SYMMETRIC ? &rank->symmetric_library
                                                         : &rank->library,
                        trigger, -1)) &&
           explorer_emit(explorer, (Event){EVENT_CALL, .rank = call->rank, .call = call}) &&
           handles_apply_call(explorer, call);
}

/* The standard says nothing of the library's state after an error, nor which code it is. */
static void return_error(Explorer *explorer, const Call *call)
{
    machine_bound(explorer->machine, "%s returns an error at %s", call->row->name,
                  machine_place(explorer->machine, *call->location));
    explorer_doubt(explorer);
    explorer->result.communicated = true;
    query_forget_outputs(explorer, call);
    return_to_program(explorer, call->rank, explorer->words[WORD_OTHER_ERROR]);
}

static void arrive_at_call(Explorer *explorer, uint32_t index)
{
    Machine *machine = explorer->machine;
    Rank *rank = own_rank(explorer, index);
    const Frame *frame = process_frame(rank->process);
    const Instruction *instruction = frame_instruction(frame);
    const CallSite *site = &frame->code->function->calls[instruction->extra];
    SymbolId callee = machine_callee(machine, rank->process);
    const Row *row = registry_row(machine->registry, callee);
    if (registry_team_step(machine->registry, callee) != TEAM_NONE) {
        net_invoke_place(explorer->net, frame->code->function, instruction)->is_reached |=
            !explorer->is_looking_ahead;
        team_step(explorer);
        return;
    }
    if (row && row->primitive == DO_ABORT) {
        machine->stop = STOP_FAILED;
        return;
    }
    if (row) {
        Value arguments[MAX_PARAMETERS];
        for (uint32_t i = 0; i < MIN(site->argument_count, MAX_PARAMETERS); i++)
            arguments[i] = frame_value(rank->process, frame, site->arguments[i].value);
        rank->place = net_call_place(explorer->net, frame->code->function, instruction, row);
        rank->place->is_reached |= !explorer->is_looking_ahead;
        rank->call = call_bind(explorer, rank, rank->place, site, arguments);
    }
    if (rank->call && attributes_interpose(explorer, rank->call)) {
        leave_call(explorer, rank);
        return;
    }
    if (rank->call)
        rank->call->mark = record_call(explorer, rank->call);
    rank->status = RANK_WAITING;
    const Party *party = registry_party(machine->registry, callee);
    if (rank->ledger && rank->call && !party)
        obligations_hear_call(explorer, rank->call);
    if (party)
        obligations_enter(explorer, party);
    if (party && !row) {
        net_invoke_place(explorer->net, frame->code->function, instruction)->is_reached |=
            !explorer->is_looking_ahead;
        pass_party(explorer, index, party);
    } else if (!rank->call) {
        const char *name = callee == NO_INDEX ? "a function pointer"
                                              : program_display_name(machine->program, callee);
        pass_unknown(explorer, index,
                     machine->bound ? "" : arena_printf(explorer->arena, "no body for %s", name),
                     false);
    } else if (!observers_allow(explorer, rank, rank->call)) {
        if (explorer->returns_error)
            return_error(explorer, rank->call);
        else
            explorer_stop_rank(explorer, index);
    } else if (!is_bound(explorer, rank->call, rank->place->transitions->kind)) {
        fire_unmodelled(explorer, rank->call);
    } else {
        touches_begin_call(explorer, rank->call);
    }
}

static void take_local_step(Explorer *explorer, uint32_t index)
{
    Rank *rank = own_rank(explorer, index);
    Stop stop = machine_run(explorer->machine, rank->process);
    switch (stop) {
    case STOP_CALL:
        arrive_at_call(explorer, index);
        break;
    case STOP_DECISION:
        if (!decision_recall(explorer, index))
            rank->status = RANK_DECIDING;
        break;
    case STOP_CAME_BACK:
        hear_return(explorer, index);
        break;
    case STOP_HELD:
        rank->status = RANK_HELD;
        break;
    case STOP_YIELD:
        rank->status = RANK_PAUSED;
        rank->worker.paused_at = marking_changes(explorer->marking, rank->sharing);
        break;
    case STOP_THREAD_END:
        thread_end(explorer);
        break;
    case STOP_EXITED:
        rank->status = RANK_DONE;
        record_remark(explorer, TRACE_END, index, NULL);
        handle_move(explorer, NULL, &rank->library, ON_EXIT, -1);
        handle_move(explorer, NULL, &rank->symmetric_library, ON_EXIT, -1);
        /* A process that ends too early has one fault, not one for each handle. */
        if (rank->library.state < STATE_FIRST_FREE)
            handles_end(explorer, NULL, ON_EXIT);
        if (rank->ledger)
            obligations_end(explorer);
        break;
    case STOP_FAILED:
        rank->status = RANK_FAILED;
        record_remark(explorer, TRACE_FAIL, index, NULL);
        break;
    default:
        explorer_stop_rank(explorer, index);
    }
}

/* Returns whether the running thread has moved at all. */
static bool fire_thread(Explorer *explorer, uint32_t index)
{
    for (bool has_moved = false;; has_moved = true) {
        RankStatus status = peek_rank(explorer, index)->status;
        if (status == RANK_RUNNING)
            take_local_step(explorer, index);
        else if (status == RANK_SYNCING
                     ? !team_step(explorer)
                     : status != RANK_WAITING || !fire_transition(explorer, index))
            return has_moved;
    }
}

void fire_rank(Explorer *explorer, uint32_t world_rank)
{
    uint32_t idle = 0;
    explorer->current = world_rank;
    do
        idle = fire_thread(explorer, world_rank) ? 1 : idle + 1;
    while (threads_rotate(explorer, idle));
    /* A stop that a transition's own accesses raised belongs to this rank, not to the next. */
    if (explorer->machine->stop != STOP_NONE)
        explorer_stop_rank(explorer, world_rank);
    explorer->machine->stop = STOP_NONE;
}

Value answer_in_skipped_code(void *data, Process *process, const Row *row, const CallSite *site,
                             const Value *arguments)
{
    Explorer *explorer = data;
    Rank *rank = own_rank(explorer, process->rank);
    Place place = {.kind = PLACE_CALL, .row = row};
    Call *call = call_bind(explorer, rank, &place, site, arguments);
    /* The answer may depend on the rank, which skipped code's digest knows nothing of. */
    Value result = machine_fresh(explorer->machine, process);
    if (call)
        result = update(explorer, call);
    call_unref(call);
    return result;
}
