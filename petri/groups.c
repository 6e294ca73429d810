/* Groups: the set operations on ordered sets of ranks. */
#include "petri/internal.h"

static bool add_position(GArray *positions, int64_t position, const Members *group)
{
    uint32_t index = (uint32_t)position;
    g_array_append_val(positions, index);
    return position >= 0 && position < group->size && positions->len <= group->size;
}

/* The positions that the call lists, one by one or as triples of first, last and stride. */
static bool read_positions(Explorer *explorer, const Call *call, const Members *group,
                           GArray *positions)
{
    bool is_ranges = call->row->form == SET_INCLUDE_RANGES || call->row->form == SET_EXCLUDE_RANGES;
    int list = row_parameter(call->row, ROLE_NUMBERS, 0);
    Value count = call_number(explorer, call, 0);
    if (!value_is_known(count) || count.bits > group->size)
        return false;
    for (int64_t i = 0; i < (int64_t)count.bits; i++) {
        Value first = call_element(explorer, call, list, is_ranges ? 3 * i : i);
        Value last = is_ranges ? call_element(explorer, call, list, 3 * i + 1) : first;
        Value stride = is_ranges ? call_element(explorer, call, list, 3 * i + 2) : concrete(1);
        if (!value_is_known(first) || !value_is_known(last) || !value_is_known(stride) ||
            stride.bits == 0)
            return false;
        int64_t step = (int64_t)stride.bits, end = (int64_t)last.bits;
        for (int64_t at = (int64_t)first.bits; step > 0 ? at <= end : at >= end; at += step)
            if (!add_position(positions, at, group))
                return false;
    }
    return true;
}

static bool select_ranks(Explorer *explorer, const Call *call, const Members *group, GArray *ranks)
{
    g_autoptr(GArray) positions = g_array_new(false, false, sizeof(uint32_t));
    if (!read_positions(explorer, call, group, positions))
        return false;
    bool includes = call->row->form == SET_INCLUDE || call->row->form == SET_INCLUDE_RANGES;
    g_autofree bool *is_listed = g_new0(bool, group->size + 1);
    for (guint i = 0; i < positions->len; i++) {
        uint32_t position = g_array_index(positions, uint32_t, i);
        if (is_listed[position])
            return false;
        is_listed[position] = true;
        if (includes)
            g_array_append_vals(ranks, &group->ranks[position], 1);
    }
    for (uint32_t i = 0; !includes && i < group->size; i++)
        if (!is_listed[i])
            g_array_append_vals(ranks, &group->ranks[i], 1);
    return true;
}

static void append_filtered(GArray *ranks, const Members *from, const Members *filter, bool is_in)
{
    for (uint32_t i = 0; i < from->size; i++)
        if ((members_find(filter, from->ranks[i]) != NO_INDEX) == is_in)
            g_array_append_vals(ranks, &from->ranks[i], 1);
}

static const Members *side_group(Explorer *explorer, const Call *call)
{
    const Communicator *communicator = call->communicator;
    Span side = (call->row->form == SET_OF_REMOTE ? communicator_peers
                                                  : communicator_local)(communicator, call->own);
    return communicator->split == 0
               ? communicator->members
               : members_new(explorer->arena, communicator->members->ranks + side.first,
                             side.count);
}

static const Members *named_group(Explorer *explorer, const Call *call)
{
    const char *name = call_text(explorer, call);
    const Vocabulary *vocabulary = explorer_vocabulary(explorer);
    if (g_strcmp0(name, vocabulary->own_set) == 0)
        return members_new(explorer->arena, &call->rank, 1);
    return g_strcmp0(name, vocabulary->world_set) == 0 ? explorer->world->members : NULL;
}

static const Members *made_group(Explorer *explorer, const Call *call)
{
    Form form = call->row->form;
    if (form == SET_OF_NAME)
        return named_group(explorer, call);
    if (form < SET_OF_NAME)
        return call->communicator ? side_group(explorer, call) : NULL;
    const Rank *rank = peek_rank(explorer, call->rank);
    const Members *first = handle_group(explorer, rank, call->arguments[0]);
    const Members *second =
        form >= SET_UNION ? handle_group(explorer, rank, call->arguments[1]) : first;
    g_autoptr(GArray) ranks = g_array_new(false, false, sizeof(uint32_t));
    if (!first || !second || (form < SET_UNION && !select_ranks(explorer, call, first, ranks)))
        return NULL;
    if (form == SET_UNION) {
        g_array_append_vals(ranks, first->ranks, first->size);
        append_filtered(ranks, second, first, false);
    } else if (form > SET_UNION) {
        append_filtered(ranks, first, second, form == SET_INTERSECTION);
    }
    explorer->machine->steps += 4UL * first->size;
    return members_new(explorer->arena, (const uint32_t *)ranks->data, ranks->len);
}

void group_make(Explorer *explorer, const Call *call)
{
    Handle handle = {.kind = HANDLE_GROUP, .group = made_group(explorer, call)};
    handle_output(explorer, call,
                  handle.group && handle.group->size == 0
                      ? explorer->words[WORD_EMPTY_GROUP]
                      : handle_value(handle_create(explorer, call, handle, ON_CREATE)));
}
