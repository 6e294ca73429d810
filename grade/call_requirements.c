/* A forbidden function may not even have its address taken. A required one must be called in a run.
 */
#include "grade/requirements.h"
#include "grade/uses.h"
#include "report/sources.h"

static void judge_forbidden(const Observation *observation, Sheet *sheet)
{
    const Exercise *exercise = observation->course->exercise;
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 0; i < observation->uses->len; i++) {
        const Use *use = &g_array_index(observation->uses, Use, i);
        bool is_forbidden = false;
        for (guint k = 0; k < exercise->forbidden->len && !is_forbidden; k++)
            is_forbidden =
                library_matches(exercise->library, exercise->forbidden->pdata[k], use->function);
        if (is_forbidden && use->location.file)
            g_string_append_printf(found, "%s:%u: ", source_display_name(use->location.file),
                                   use->location.line);
        if (is_forbidden)
            g_string_append_printf(found, "%s is forbidden in this exercise\n", use->function);
    }
    g_autofree char *names = strings_join(exercise->forbidden, ", ");
    if (found->len > 0)
        sheet_judge(sheet, FAULT_FORBIDDEN, STANDING_FAILED, "%s", found->str);
    else
        sheet_judge(sheet, FAULT_FORBIDDEN, STANDING_MET, "it uses none of: %s", names);
}

/* Whether a call that no run made may still be made. */
static bool has_unseen_runs(const Observation *observation)
{
    return observation->result->verdict.coverage != COVERAGE_VERIFIED ||
           certain_finding_count(observation) > 0 || observation->runs->len == 0;
}

/* Runs record neither mere queries nor the functions of other libraries. */
static bool is_made(const Observation *observation, const char *function)
{
    Library *library = observation->course->exercise->library;
    const Row *row = library_row(library, function);
    if (!row || row->primitive == DO_QUERY)
        return true;
    GHashTableIter calls;
    g_hash_table_iter_init(&calls, observation->calls);
    for (void *call; g_hash_table_iter_next(&calls, &call, NULL);)
        if (library_row(library, call) == row)
            return true;
    return false;
}

/* Unknown if the code has such a call, but no run made it. */
static Standing find_call(const Observation *observation, const char *requirement)
{
    g_auto(GStrv) choices = g_strsplit(requirement, " or ", -1);
    Standing standing = STANDING_FAILED;
    for (guint i = 0; i < observation->uses->len && standing != STANDING_MET; i++) {
        const char *function = g_array_index(observation->uses, Use, i).function;
        for (char **choice = choices; *choice; choice++)
            if (library_matches(observation->course->exercise->library, *choice, function))
                standing = is_made(observation, function) ? STANDING_MET : STANDING_UNKNOWN;
    }
    return standing;
}

static void judge_required(const Observation *observation, Sheet *sheet)
{
    const GPtrArray *required = observation->course->exercise->required;
    g_autoptr(GString) missing = g_string_new(NULL);
    g_autoptr(GString) unseen = g_string_new(NULL);
    for (guint i = 0; i < required->len; i++) {
        const char *requirement = required->pdata[i];
        Standing standing = find_call(observation, requirement);
        if (standing == STANDING_FAILED)
            g_string_append_printf(missing, "it does not call %s\n", requirement);
        else if (standing == STANDING_UNKNOWN)
            g_string_append_printf(has_unseen_runs(observation) ? unseen : missing,
                                   "no run that ends well reaches its call of %s\n", requirement);
    }
    g_autofree char *names = strings_join(required, ", ");
    if (missing->len > 0)
        sheet_judge(sheet, FAULT_REQUIRED, STANDING_FAILED, "%s", missing->str);
    else if (unseen->len > 0)
        sheet_judge(sheet, FAULT_REQUIRED, STANDING_UNKNOWN, "%s", unseen->str);
    else
        sheet_judge(sheet, FAULT_REQUIRED, STANDING_MET, "it calls %s", names);
}

void judge_calls(const Observation *observation, Sheet *sheet)
{
    if (observation->course->exercise->required->len > 0)
        judge_required(observation, sheet);
    if (observation->course->exercise->forbidden->len > 0)
        judge_forbidden(observation, sheet);
}
