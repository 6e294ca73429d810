/* The phrases that the observers' messages share. */
#include "checks/observers.h"

#include <inttypes.h>

/* A program without MPI runs as one process, and has no ranks to speak of. */
static bool is_parallel(Explorer *explorer)
{
    return registry_has_rows(explorer_registry(explorer));
}

const char *witness_who(Explorer *explorer, const Event *event)
{
    return is_parallel(explorer) ? arena_printf(explorer_arena(explorer), "rank %u", event->rank)
                                 : "the program";
}

static const char *witness_text(Explorer *explorer, const Event *event)
{
    Arena *arena = explorer_arena(explorer);
    const char *inputs = inputs_describe(explorer_machine(explorer)->inputs, arena);
    uint32_t size = event->marking->size;
    if (!is_parallel(explorer))
        return inputs ? arena_printf(arena, "with %s, ", inputs) : "";
    return arena_printf(arena, "with %u process%s%s%s, ", size, size == 1 ? "" : "es",
                        inputs ? " and " : "", inputs ? inputs : "");
}

Finding *witness_finding(Explorer *explorer, const Event *event, Group group,
                         const Location *location, const char *format, ...)
{
    Arena *arena = explorer_arena(explorer);
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return finding_new(arena, group, location ? *location : (Location){0}, "%s%s",
                       witness_text(explorer, event), text);
}

CallFacts call_facts(Explorer *explorer, const Call *call)
{
    return (CallFacts){explorer_arena(explorer),
                       explorer_vocabulary(explorer),
                       call->row,
                       call->site,
                       *call->location,
                       ""};
}

void witness_argument(Explorer *explorer, const Event *event, Finding *finding)
{
    finding->text = arena_printf(explorer_arena(explorer), "%son rank %u %s",
                                 witness_text(explorer, event), event->rank, finding->text);
    note_callers(explorer, finding, event->call);
}

void note_callers(Explorer *explorer, Finding *finding, const Call *call)
{
    for (const Location *const *caller = call->callers; *caller; caller++)
        NOTE(explorer, finding, *caller, "rank %u got there from this call", call->rank);
}

static int compare_ranks(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

const char *ranks_text(Arena *arena, GArray *ranks)
{
    enum { LISTED = 5 };
    g_array_sort(ranks, compare_ranks);
    const uint32_t *rank = (const uint32_t *)ranks->data;
    guint count = ranks->len;
    if (count > 3 && rank[count - 1] - rank[0] == count - 1)
        return arena_printf(arena, "ranks %u to %u", rank[0], rank[count - 1]);
    g_autoptr(GString) text = g_string_new(count == 1 ? "rank " : "ranks ");
    for (guint i = 0; i < MIN(count, LISTED); i++)
        g_string_append_printf(text, "%s%u",
                               i == 0           ? ""
                               : i + 1 == count ? " and "
                                                : ", ",
                               rank[i]);
    if (count > LISTED)
        g_string_append_printf(text, " and %u more", count - LISTED);
    return arena_string(arena, text->str);
}

void clash_texts(Arena *arena, Region left, Region right, const SignatureClash *clash,
                 const char **left_text, const char **right_text)
{
    if (!clash || (left.type->basic && right.type->basic)) {
        *left_text = region_text(arena, left);
        *right_text = region_text(arena, right);
        return;
    }
    *left_text = arena_printf(arena, "%s as element %" PRId64, clash->left->name, clash->element);
    *right_text = arena_printf(arena, "%s as element %" PRId64, clash->right->name, clash->element);
}
