/* New communicators. Each way of making one is a split: by a colour, in the order of a key. */
#include "petri/one_sided.h"

#include <stdlib.h>

enum { MAX_DIMENSIONS = 32 };

static Value no_colour(const Explorer *explorer)
{
    return explorer->words[WORD_UNDEFINED];
}

static Communicator *grid_new(Explorer *explorer, uint32_t count, int32_t **dimensions,
                              int32_t **periods)
{
    Communicator *grid = ARENA_NEW(explorer->arena, Communicator, 1);
    grid->topology = TOPOLOGY_GRID;
    grid->dimensions = *dimensions = ARENA_NEW(explorer->arena, int32_t, count);
    grid->periods = *periods = ARENA_NEW(explorer->arena, int32_t, count);
    return grid;
}

static bool prepare_grid(Explorer *explorer, Call *call)
{
    Value count = call_number(explorer, call, 0);
    if (!value_is_known(count) || count.bits > MAX_DIMENSIONS)
        return false;
    int32_t *dimensions, *periods;
    Communicator *grid = grid_new(explorer, count.bits, &dimensions, &periods);
    uint64_t cells = 1;
    for (uint32_t i = 0; i < count.bits; i++) {
        Value length = call_element(explorer, call, row_parameter(call->row, ROLE_NUMBERS, 0), i);
        Value wraps = call_element(explorer, call, row_parameter(call->row, ROLE_NUMBERS, 1), i);
        if (!value_is_known(length) || !value_is_known(wraps) || (int64_t)length.bits <= 0)
            return false;
        dimensions[grid->dimension_count] = (int32_t)length.bits;
        periods[grid->dimension_count++] = wraps.bits != 0;
        cells *= length.bits;
        if (cells > call->communicator->members->size)
            return false;
    }
    call->grid = grid;
    call->agreed = mix(1, count.bits);
    for (uint32_t i = 0; i < count.bits; i++)
        call->agreed = mix(call->agreed, 2UL * dimensions[i] + periods[i]);
    call->colour = call->own < cells ? concrete(0) : no_colour(explorer);
    return true;
}

static bool prepare_subgrid(Explorer *explorer, Call *call)
{
    const Communicator *parent = call->communicator;
    int32_t *dimensions, *periods;
    Communicator *grid = grid_new(explorer, parent->dimension_count, &dimensions, &periods);
    uint64_t colour = 0, below = parent->members->size;
    for (uint32_t i = 0; i < parent->dimension_count; i++) {
        Value remains = call_element(explorer, call, row_parameter(call->row, ROLE_NUMBERS, 0), i);
        if (!value_is_known(remains))
            return false;
        below /= parent->dimensions[i];
        call->agreed = mix(call->agreed, remains.bits != 0);
        if (remains.bits) {
            dimensions[grid->dimension_count] = parent->dimensions[i];
            periods[grid->dimension_count++] = parent->periods[i];
        } else {
            colour = colour * parent->dimensions[i] + call->own / below % parent->dimensions[i];
        }
    }
    call->grid = grid;
    call->colour = concrete(colour);
    return parent->topology == TOPOLOGY_GRID;
}

static const Members *group_argument(Explorer *explorer, const Call *call, int nth)
{
    return handle_group(explorer, peek_rank(explorer, call->rank),
                        call->arguments[row_parameter(call->row, ROLE_GROUP, nth)]);
}

/* Both groups must come to one order of the two, so the one with the lower first rank leads. */
static Communicator two_groups(Explorer *explorer, const Members *a, const Members *b)
{
    if (a->ranks[0] > b->ranks[0])
        return two_groups(explorer, b, a);
    g_autofree uint32_t *ranks = g_new(uint32_t, a->size + b->size);
    memcpy(ranks, a->ranks, a->size * sizeof *ranks);
    memcpy(ranks + a->size, b->ranks, b->size * sizeof *ranks);
    return (Communicator){.members = members_new(explorer->arena, ranks, a->size + b->size),
                          .split = a->size};
}

/* Only the groups take part, so the round is on a communicator of its own. */
static bool prepare_among_groups(Explorer *explorer, Call *call)
{
    Communicator among = {.members = group_argument(explorer, call, 0)};
    if (among.members && row_parameter(call->row, ROLE_GROUP, 1) >= 0) {
        const Members *remote = group_argument(explorer, call, 1);
        if (!remote || remote->size == 0 || among.members->size == 0)
            return false;
        among = two_groups(explorer, among.members, remote);
    }
    const char *name = row_has(call->row, ROLE_TEXT) ? call_text(explorer, call) : "";
    if (!among.members || !name)
        return false;
    among.context = mix(call->communicator ? mix_value(call->communicator->context, call->send_tag)
                                           : g_str_hash(name),
                        among.members->hash);
    call->communicator = arena_copy(explorer->arena, &among, sizeof among);
    call->own = members_find(among.members, call->rank);
    return true;
}

static bool prepare_from_group(Explorer *explorer, Call *call)
{
    call->group = group_argument(explorer, call, 0);
    if (!call->group)
        return false;
    uint32_t position = members_find(call->group, call->rank);
    call->colour = position == NO_INDEX
                       ? no_colour(explorer)
                       : concrete(call->communicator->split ? 0 : call->group->hash >> 1);
    call->key = concrete(position);
    return true;
}

/* A leader's colour is the envelope on which it meets the other, and its key is that other. */
static bool prepare_bridge(Explorer *explorer, Call *call)
{
    if (call->root != (int32_t)call->own)
        return call->root >= 0;
    uint32_t own;
    const Communicator *peer =
        handle_communicator(explorer, peek_rank(explorer, call->rank),
                            call->arguments[row_parameter(call->row, ROLE_NUMBER, 0)], &own);
    Value leader = call_number(explorer, call, 1);
    if (!peer || !value_is_known(leader) || !value_is_known(call->send_tag) ||
        leader.bits >= communicator_peers(peer, own).count)
        return false;
    call->colour = concrete(mix(peer->context, call->send_tag.bits));
    call->key = concrete(peer->members->ranks[communicator_peers(peer, own).first + leader.bits]);
    return true;
}

static void hash_agreed_arguments(Explorer *explorer, Call *call)
{
    const char *text = call->row->flags & ROW_AGREES_ON_TEXT ? call_text(explorer, call) : NULL;
    if (text)
        call->agreed = mix(1, g_str_hash(text));
    for (int nth = 0; row_parameter(call->row, ROLE_AGREED, nth) >= 0; nth++) {
        Value number = call_argument(explorer->machine, call, ROLE_AGREED, nth);
        uint64_t bits =
            call->row->flags & ROW_AGREES_ON_TRUTH ? 1 + (number.bits != 0) : number.bits;
        call->agreed = value_is_known(number) ? mix(call->agreed, bits) : 0;
        if (call->agreed == 0)
            return;
    }
}

bool communicator_prepare(Explorer *explorer, Call *call)
{
    if (call->row->form != COMM_AMONG_GROUP &&
        (!call->communicator || (row_is_neighbourly(call->row) && !call->communicator->neighbours)))
        return false;
    hash_agreed_arguments(explorer, call);
    if (!row_has(call->row, ROLE_NEW_HANDLE))
        return true;
    call->colour = call->key = concrete(0);
    switch (call->row->form) {
    case COMM_SPLIT_BY_NODE:
    case COMM_SPLIT:
        call->colour = call_number(explorer, call, 0);
        call->key = call_number(explorer, call, 1);
        if (call->row->form == COMM_SPLIT_BY_NODE)
            machine_bound(explorer->machine, "all processes on one node at %s",
                          machine_place(explorer->machine, *call->location));
        return value_is_known(call->colour) && value_is_known(call->key);
    case COMM_FROM_GROUP:
        return prepare_from_group(explorer, call);
    case COMM_AMONG_GROUP:
        return (call->communicator || row_has(call->row, ROLE_TEXT)) &&
               prepare_among_groups(explorer, call);
    case COMM_GRAPH:
    case COMM_EDGES:
    case COMM_ADJACENT:
        return graph_prepare(explorer, call);
    case COMM_BRIDGE:
        return prepare_bridge(explorer, call);
    case COMM_MERGE:
        call->key = concrete(call_number(explorer, call, 0).bits != 0);
        call->agreed = 1 + call->key.bits;
        return value_is_known(call_number(explorer, call, 0));
    case COMM_OPEN:
    case COMM_EXPOSE:
    case COMM_SHARE:
        return true;
    case COMM_STRIDED:
    case COMM_AXES:
        return call->agreed != 0;
    case COMM_GRID:
        return prepare_grid(explorer, call);
    case COMM_SUBGRID:
        return prepare_subgrid(explorer, call);
    default:
        call->grid = call->communicator;
        return true;
    }
}

/* What is made from two groups has two again, unless they merge. */
static bool is_on_second_side(const Call *call)
{
    return call->communicator->split != 0 && call->own >= call->communicator->split &&
           call->row->form != COMM_MERGE;
}

static int compare_splits(const void *left, const void *right)
{
    const Call *a = *(const Call *const *)left, *b = *(const Call *const *)right;
    if (a->colour.bits != b->colour.bits)
        return a->colour.bits < b->colour.bits ? -1 : 1;
    if (is_on_second_side(a) != is_on_second_side(b))
        return is_on_second_side(a) ? 1 : -1;
    if (a->key.bits != b->key.bits)
        return (int64_t)a->key.bits < (int64_t)b->key.bits ? -1 : 1;
    return (a->own > b->own) - (a->own < b->own);
}

uint64_t context_new(Explorer *explorer, uint32_t world_rank)
{
    return mix(mix(2, world_rank), ++own_rank(explorer, world_rank)->communicators_made);
}

static void hand_out(Explorer *explorer, const Call *call, const Communicator *made, uint32_t own,
                     const Window *window)
{
    Machine *machine = explorer->machine;
    int handler = row_parameter(call->row, ROLE_ERROR_HANDLER, 0);
    Handle handle = {.kind = call->row->handle,
                     .communicator = made,
                     .window = window,
                     .own = own,
                     .access_mode = call_argument(machine, call, ROLE_AGREED, 0)};
    if (handle.kind != HANDLE_WINDOW)
        handle.error_mode = handler >= 0 ? error_mode_of(explorer, call->arguments[handler])
                                         : call_error_mode(explorer, call);
    bool is_later = row_has(call->row, ROLE_NEW_REQUEST);
    uint32_t index = handle_create(explorer, call, handle, is_later ? ON_CREATE_IDLE : ON_CREATE);
    const Rank *rank = own_rank(explorer, call->rank);
    for (guint i = 0; is_later && i < rank->handles->len; i++)
        if (rank_request(rank, i)->call == call)
            rank_request(rank, i)->made = index + 1;
    Value value = handle_value(index);
    handle_output(explorer, call, value);
    attributes_inherit(explorer, call, value);
}

static void make_one(Explorer *explorer, const Call *const *calls, uint32_t size, uint32_t split)
{
    g_autofree uint32_t *ranks = g_new(uint32_t, size);
    for (uint32_t i = 0; i < size; i++)
        ranks[i] = calls[i]->rank;
    Communicator *made = ARENA_NEW(explorer->arena, Communicator, 1);
    if (calls[0]->grid)
        *made = *calls[0]->grid;
    made->members = members_new(explorer->arena, ranks, size);
    made->split = split;
    made->context = context_new(explorer, ranks[0]);
    if (made->topology != TOPOLOGY_NONE && !made->neighbours)
        made->neighbours = made->topology == TOPOLOGY_GRID
                               ? grid_neighbours(explorer, made)
                               : graph_neighbours(explorer, calls, size);
    const Window *window =
        calls[0]->row->handle == HANDLE_WINDOW ? window_make(explorer, calls, made) : NULL;
    for (uint32_t i = 0; i < size; i++)
        hand_out(explorer, calls[i], made, i, window);
}

static const Call *bridge_leader(const Round *round)
{
    const Call *first = round->members[round->first].call;
    return first->row->form == COMM_BRIDGE && round->joined == round->communicator->members->size
               ? round->members[first->root].call
               : NULL;
}

bool bridges_meet(const Round *a, const Round *b)
{
    const Call *one = bridge_leader(a), *other = bridge_leader(b);
    return one && other && one->colour.bits == other->colour.bits && one->key.bits == other->rank &&
           other->key.bits == one->rank;
}

void bridge_make(Explorer *explorer, const Round *a, const Round *b)
{
    Communicator both = two_groups(explorer, a->communicator->members, b->communicator->members);
    const Round *first = both.members->ranks[0] == a->communicator->members->ranks[0] ? a : b;
    g_autofree const Call **calls = g_new(const Call *, both.members->size);
    for (uint32_t i = 0; i < both.members->size; i++)
        calls[i] = i < both.split ? first->members[i].call
                                  : (first == a ? b : a)->members[i - both.split].call;
    make_one(explorer, calls, both.members->size, both.split);
}

void communicators_make(Explorer *explorer, const Round *round)
{
    uint32_t size = round->communicator->members->size;
    g_autofree const Call **calls = g_new(const Call *, size);
    for (uint32_t i = 0; i < size; i++)
        calls[i] = round->members[i].call;
    qsort((void *)calls, size, sizeof(Call *), compare_splits);
    for (uint32_t first = 0, end; first < size; first = end) {
        for (end = first + 1; end < size && calls[end]->colour.bits == calls[first]->colour.bits;)
            end++;
        uint32_t split = 0;
        while (first + split < end && !is_on_second_side(calls[first + split]))
            split++;
        bool has_two_sides = round->communicator->split != 0 && calls[0]->row->form != COMM_MERGE;
        if (!explorer_is_word(explorer, calls[first]->colour, WORD_UNDEFINED) &&
            (!has_two_sides || (split > 0 && first + split < end)))
            make_one(explorer, calls + first, end - first, has_two_sides ? split : 0);
        else
            for (uint32_t i = first; i < end; i++)
                handle_output(explorer, calls[i], handle_null(explorer, HANDLE_COMMUNICATOR));
    }
    explorer->machine->steps += 32UL * size;
}
