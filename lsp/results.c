/* Keeps results in step with edits, so that they stay usable while the code does not compile. */
#include "lsp/results.h"

json_t *result_place(const char *key, Range range)
{
    return json_pack("{ss so}", "uri", key, "range", range_to_json(range));
}

json_t *result_problem(const char *key, Range range, Level level, json_t *message)
{
    json_t *problem = result_place(key, range);
    json_object_update_new(problem, json_pack("{si so}", "severity", level, "message", message));
    return problem;
}

const char *result_text(const json_t *object, const char *member)
{
    return json_string_value(json_object_get(object, member));
}

bool result_flag(const json_t *object, const char *member)
{
    return json_is_true(json_object_get(object, member));
}

const char *result_key(const json_t *place)
{
    return g_intern_string(result_text(place, "uri"));
}

Range result_range(const json_t *place)
{
    Range range = {0};
    range_from_json(json_object_get(place, "range"), &range);
    return range;
}

/* For a position at or after the end of what was replaced. */
static Position moved(Position position, Shift shift)
{
    Position old = shift.replaced.end;
    if (position.line == old.line)
        return (Position){shift.end.line, shift.end.character + position.character - old.character};
    return (Position){position.line + shift.end.line - old.line, position.character};
}

/* False if all its text is gone. */
static bool shift_range(Range *range, Shift shift)
{
    if (position_compare(range->end, shift.replaced.start) <= 0)
        return true;
    bool keeps_start = position_compare(range->start, shift.replaced.start) < 0;
    if (position_compare(range->end, shift.replaced.end) <= 0) {
        range->end = shift.replaced.start;
        return keeps_start;
    }
    range->end = moved(range->end, shift);
    if (position_compare(range->start, shift.replaced.end) >= 0)
        range->start = moved(range->start, shift);
    else if (!keeps_start)
        range->start = shift.end;
    return true;
}

static bool shift_places(json_t *places, Shift shift)
{
    bool is_touched = false;
    for (size_t i = json_array_size(places); i-- > 0;) {
        json_t *place = json_array_get(places, i);
        is_touched |= shift_places(json_object_get(place, "notes"), shift);
        is_touched |= shift_places(json_object_get(place, "partners"), shift);
        if (result_key(json_object_get(place, "fix")) == shift.key) {
            json_object_del(place, "fix");
            is_touched = true;
        }
        if (result_key(place) != shift.key)
            continue;
        is_touched = true;
        Range range = result_range(place);
        if (shift_range(&range, shift))
            json_object_set_new(place, "range", range_to_json(range));
        else
            json_array_remove(places, i);
    }
    return is_touched;
}

bool result_shift(json_t *result, Shift shift)
{
    bool is_touched = shift_places(json_object_get(result, "findings"), shift);
    is_touched |= shift_places(json_object_get(result, "calls"), shift);
    if (is_touched)
        json_object_del(result, "signature");
    return is_touched;
}

/* Whether a character, or a CR LF, continues there. */
static bool is_inside_character(const char *start, const char *at)
{
    return at > start && ((*at & 0xC0) == 0x80 || (at[-1] == '\r' && *at == '\n'));
}

bool shift_between(const Text *before, const Text *after, Shift *shift)
{
    const char *old = before->bytes->str + before->hidden, *new = after->bytes->str + after->hidden;
    size_t old_end = before->bytes->len - before->hidden;
    size_t new_end = after->bytes->len - after->hidden, start = 0;
    while (start < MIN(old_end, new_end) && old[start] == new[start])
        start++;
    if (start == old_end && start == new_end)
        return false;
    while (is_inside_character(old, old + start))
        start--;
    while (MIN(old_end, new_end) > start && old[old_end - 1] == new[new_end - 1])
        old_end--, new_end--;
    while (is_inside_character(old, old + old_end) && new[new_end])
        old_end++, new_end++;
    shift->replaced = text_range(before, before->hidden + start, before->hidden + old_end);
    shift->end = text_position(after, after->hidden + new_end);
    return true;
}
