/* One-sided accesses, from their call to their completion at the origin and at the target.
 *
 * The data moves at the call. A program in which that makes a difference has a race, which the
 * access's touch shows: that lasts until the access is complete. */
#include "petri/one_sided.h"
#include "petri/recorder.h"

static Combination combination_of(const Call *call)
{
    if (call->row->form == REMOTE_SWAP_IF || !call->combiner.basic)
        return call->row->form == REMOTE_GET ? COMBINE_KEEP : COMBINE_REPLACE;
    return call->combiner.basic->combination;
}

static Object *payload_of(Explorer *explorer, uint64_t bytes, Value value)
{
    Object *payload = object_new(OBJECT_PAYLOAD, bytes, opaque(mix_value(7, value), 0));
    if (bytes <= sizeof value.bits)
        object_write(payload, 0, bytes, value, &explorer->machine->steps);
    return payload;
}

static Value element_argument(const Call *call, Role role, Value otherwise)
{
    int parameter = row_parameter(call->row, role, 0);
    return parameter < 0 ? otherwise : call->arguments[parameter];
}

/* An update without an operand adds 1. */
static Object *operand_of(Explorer *explorer, const Call *call)
{
    if (row_has(call->row, ROLE_SEND_BUFFER))
        return region_read(explorer, call->rank, call->send.whole);
    return payload_of(explorer, call->row->element->size,
                      element_argument(call, ROLE_VALUE, concrete(1)));
}

/* 1, 0 or not known. */
static Value matches_expected(Explorer *explorer, const Call *call, const Object *old)
{
    const BasicType *type = call->remote.region.type ? call->remote.region.type->basic : NULL;
    Object *expected =
        call->array_count > 0 ? region_read(explorer, call->rank, call->arrays->whole)
        : type                ? payload_of(explorer, type->size,
                                           element_argument(call, ROLE_COMPARED_VALUE, uninitialised()))
                              : NULL;
    Value matches =
        old && expected && type && type->size <= sizeof(uint64_t)
            ? elements_compare(explorer->machine, type, COMPARE_EQUAL,
                               payload_element(old, 0, type), payload_element(expected, 0, type))
            : uninitialised();
    inputs_pin(explorer->machine->inputs, matches);
    object_unref(expected);
    return matches;
}

/* What the target's bytes become; NULL if that is not known. */
static Object *updated(Explorer *explorer, const Call *call, Object *old)
{
    Value applies =
        call->row->form == REMOTE_SWAP_IF ? matches_expected(explorer, call, old) : concrete(1);
    if (!value_is_known(applies) || applies.bits == 0)
        return value_is_known(applies) ? object_ref(old) : NULL;
    if (call->row->form == REMOTE_UPDATE && !call->combiner.basic)
        return NULL;
    Object *operand = operand_of(explorer, call);
    return operand && combination_of(call) != COMBINE_REPLACE
               ? payloads_combine(explorer, call, operand, old)
               : operand;
}

static void write_target(Explorer *explorer, uint32_t target, Region region, Object *old,
                         Object *new)
{
    Machine *machine = explorer->machine;
    if (!old || !new ||
        object_hash(old, &machine->steps).exact != object_hash(new, &machine->steps).exact) {
        region_write(explorer, target, region, new, 0, new ? new->size : 0);
        explorer->marking->stores++;
        explorer_wake(explorer, target);
    }
    object_unref(new);
}

static void deliver_fetched(Explorer *explorer, const Call *call, const Object *old)
{
    Rank *rank = own_rank(explorer, call->rank);
    if (call->receive.is_used)
        region_write(explorer, call->rank, call->receive.whole, old, 0, old ? old->size : 0);
    else if (call->row->flags & ROW_RETURNS_VALUE)
        rank->result = old && old->size <= sizeof(uint64_t)
                           ? payload_element(old, 0, call->row->element)
                           : machine_fresh(explorer->machine, rank->process);
}

static bool is_pending_access(const Touch *touch, uint32_t origin, uint64_t scope)
{
    return touch->is_remote && touch->done.tick == 0 && touch->rank == origin &&
           (scope == EVERY_SCOPE || touch->call->scope == scope);
}

static bool is_known_to(const Rank *rank, Moment moment)
{
    return moment.tick != 0 &&
           (moment.actor == rank->worker.actor || clock_knows(rank->clock, moment));
}

/* What an access comes after: its rank's past, what opened its epoch, and the writes to that target
 * that have been ordered before it. */
static Clock *predecessors(Explorer *explorer, const Call *call)
{
    const Rank *rank = peek_rank(explorer, call->rank);
    Clock *known = clock_ref(rank->clock);
    Epoch *epoch = epoch_of_access(rank, call);
    if (epoch && !epoch->used.at)
        epoch->used = (Stamp){call->row->name, call->location};
    clock_merge(&known, epoch ? epoch->known : NULL);
    EACH (Touch, touch, peek_rank(explorer, call->remote.rank)->sharing->touches)
        if (is_pending_access(touch, call->rank, call->scope) && is_known_to(rank, touch->fenced))
            clock_note(&known, touch->delivered);
    return known;
}

/* Adds the touch, and makes a write's own arrival part of `*known`. See touches_add. */
static bool touch_target(Explorer *explorer, Touch *touch, Region region, Clock **known)
{
    const Call *call = touch->call;
    Clock *before = clock_ref(*known);
    if (touch->writes) {
        uint64_t stream = mix(mix(mix(8, call->rank), call->remote.rank), region.buffer.bits);
        touch->delivered =
            (Moment){stream | 1ULL << 63, ++own_rank(explorer, call->rank)->sharing->writes_issued};
        clock_note(known, touch->delivered);
        touch->published = *known;
    }
    bool has_rival = touches_add_region(explorer, call->remote.rank, *touch, region, before);
    clock_unref(before);
    return has_rival;
}

static void send_signal(Explorer *explorer, Touch touch, Clock **known)
{
    static const BasicType word = {"uint64",      CTYPE_UNSIGNED, sizeof(uint64_t),
                                   CLASS_INTEGER, NULL,           NULL};
    Machine *machine = explorer->machine;
    const Call *call = touch.call;
    Region region = {call->remote.signal, concrete(1), explorer_element_datatype(explorer, &word)};
    Value how = call_argument(machine, call, ROLE_SIGNAL_OPERATOR, 0);
    Value value = call_argument(machine, call, ROLE_SIGNAL_VALUE, 0);
    touch.is_atomic = true;
    touch_target(explorer, &touch, region, known);
    Object *old = region_read(explorer, call->remote.rank, region);
    if (!explorer_is_word(explorer, how, WORD_SIGNAL_SET))
        value = value_binary(machine, OP_ADD, INT64, value,
                             value_is_known(how) ? payload_element(old, 0, &word) : how);
    write_target(explorer, call->remote.rank, region, old, payload_of(explorer, word.size, value));
    object_unref(old);
}

/* Returns the moment of its delivery, if it writes. */
static Moment access_target(Explorer *explorer, Call *call)
{
    Region region = call->remote.region;
    Touch touch = touch_of_call(explorer, call);
    touch.is_remote = true;
    touch.is_atomic = row_is_atomic(call->row);
    touch.combination = combination_of(call);
    touch.writes = touch.combination != COMBINE_KEEP;
    Rank *rank = own_rank(explorer, call->rank);
    if (touch.writes)
        rank_tick(explorer, rank);
    if (row_fetches(call->row) && (call->row->flags & ROW_FREES_BUFFERS))
        touch.done = rank_now(rank);
    const Epoch *epoch = epoch_of_access(rank, call);
    touch.ends_at_wait = epoch && epoch->kind == EPOCH_ACCESS && !row_fetches(call->row);
    rank->sharing->has_pending |= touch.done.tick == 0;
    Clock *known = predecessors(explorer, call);
    bool has_rival = touch_target(explorer, &touch, region, &known);
    if (touch.is_atomic && row_fetches(call->row) && value_is_known(region.buffer))
        touches_learn(explorer, call->remote.rank, region.buffer.bits, MAX(region_bytes(region), 1),
                      false);

    Object *old =
        call->row->form == REMOTE_PUT ? NULL : region_read(explorer, call->remote.rank, region);
    /* Where no call can see the order of such writes, it is not explored. */
    bool is_unsettled = has_rival && touch.combination == COMBINE_REPLACE && !explorer->has_fetches;
    if (touch.writes)
        write_target(explorer, call->remote.rank, region, old,
                     is_unsettled ? NULL : updated(explorer, call, old));
    deliver_fetched(explorer, call, old);
    object_unref(old);
    if (row_has(call->row, ROLE_SIGNAL_ADDRESS))
        send_signal(explorer, touch, &known);
    clock_unref(known);
    return touch.delivered;
}

void remote_access(Explorer *explorer, Call *call)
{
    bool has_target = call->remote.rank != NO_INDEX,
         is_visible = row_has(call->row, ROLE_NEW_REQUEST);
    record_access(explorer, call);
    touches_begin_buffers(explorer, call);
    Moment delivered = has_target ? access_target(explorer, call) : (Moment){0};
    Rank *rank = own_rank(explorer, call->rank);
    rank->process->pattern += mix(call->place->number, call->remote.rank);
    explorer->result.communicated = true;
    explorer->machine->steps += 60;
    if (!is_visible && (!has_target || (call->row->flags & ROW_FREES_BUFFERS))) {
        touches_end(explorer, call, true);
        return;
    }
    Handle hold = {.kind = HANDLE_REQUEST, .request = {.call = call, .is_hidden = true}};
    if (!is_visible)
        call_ref(call);
    Request *request =
        rank_request(rank, is_visible ? request_create(explorer, call)
                                      : handle_create(explorer, call, hold, ON_ISSUE));
    request->is_active = is_visible;
    request->owns_buffers = true;
    request->status = (Status){opaque(0, 0), opaque(0, 0), NO_PROCESS, false};
    request->delivered = row_fetches(call->row) ? (Moment){0} : delivered;
    call_watch_buffers(explorer, call, 1);
}

typedef struct {
    uint32_t origin, target; /* NO_INDEX for any */
    uint64_t scope;
    const Call *call; /* or NULL for any */
    bool only_fetches, is_wait;
} Selection;

static bool is_selected(const Selection *selection, const Call *call)
{
    return call->rank == selection->origin &&
           (selection->scope == EVERY_SCOPE || call->scope == selection->scope) &&
           (selection->target == NO_INDEX || call->remote.rank == selection->target) &&
           (!selection->call || call == selection->call);
}

/* A shared window's touches are with its first member, so every rank is searched. */
static void finish_touches(Explorer *explorer, Selection selection, Moment now)
{
    bool is_any_left = false;
    if (!peek_rank(explorer, selection.origin)->sharing->has_pending)
        return;
    for (uint32_t home = 0; home < explorer->marking->size; home++) {
        guint count = peek_rank(explorer, home)->sharing->touches->len;
        for (guint i = 0; i < count; i++) {
            const Touch *touch =
                &g_array_index(peek_rank(explorer, home)->sharing->touches, Touch, i);
            if (!is_pending_access(touch, selection.origin, EVERY_SCOPE))
                continue;
            if (is_selected(&selection, touch->call) && touch->ends_at_wait == selection.is_wait &&
                (!selection.only_fetches || (row_fetches(touch->call->row))))
                g_array_index(own_rank(explorer, home)->sharing->touches, Touch, i).done = now;
            else
                is_any_left = true;
        }
        explorer->machine->steps += 1 + count / 4;
    }
    own_rank(explorer, selection.origin)->sharing->has_pending = is_any_left;
}

void remote_complete(Explorer *explorer, uint32_t origin, uint64_t scope, uint32_t target,
                     Completion completion)
{
    Rank *rank = own_rank(explorer, origin);
    Selection selection = {origin, target, scope, NULL, completion == AT_ORIGIN, false};
    for (guint i = 0; i < rank->handles->len; i++) {
        Request *request = rank_request(rank, i);
        if (!request->owns_buffers || request->call->row->primitive != DO_ACCESS ||
            !is_selected(&selection, request->call))
            continue;
        request_disown_buffers(explorer, request);
        if (request->is_hidden) {
            handle_move(explorer, request->call, rank_handle(rank, i), ON_RELEASE, -1);
            request_release(explorer, origin, i);
        }
    }
    explorer->machine->steps += rank->handles->len / 4;
    finish_touches(explorer, selection, rank_now(rank));
}

void remote_complete_request(Explorer *explorer, const Call *call)
{
    finish_touches(explorer, (Selection){call->rank, NO_INDEX, EVERY_SCOPE, call, true, false},
                   rank_now(peek_rank(explorer, call->rank)));
}

void remote_complete_exposure(Explorer *explorer, const Call *call, const Members *origins)
{
    for (uint32_t i = 0; i < origins->size; i++)
        finish_touches(explorer,
                       (Selection){origins->ranks[i], call->rank, call->scope, NULL, false, true},
                       rank_now(peek_rank(explorer, call->rank)));
}

void remote_order(Explorer *explorer, const Call *call)
{
    Moment now = rank_now(peek_rank(explorer, call->rank));
    for (uint32_t home = 0; home < explorer->marking->size; home++) {
        EACH (Touch, touch, own_rank(explorer, home)->sharing->touches)
            if (is_pending_access(touch, call->rank, call->scope) && touch->fenced.tick == 0)
                touch->fenced = now;
        explorer->machine->steps += 1 + peek_rank(explorer, home)->sharing->touches->len / 4;
    }
}
