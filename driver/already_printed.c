/* Recomputes the findings of earlier build steps, and compares new findings with them. */
#include "driver/already_printed.h"

#include "driver/step.h"
#include "report/baseline.h"
#include "report/report.h"

#include <string.h>

typedef struct {
    Group group;
    uint32_t line;
    char *path; /* or NULL */
} Place;

struct AlreadyPrinted {
    GArray *places;
    bool has_baseline;
};

static void place_clear(void *place)
{
    g_free(((Place *)place)->path);
}

AlreadyPrinted *already_printed_new(bool has_baseline)
{
    AlreadyPrinted *printed = g_new(AlreadyPrinted, 1);
    printed->places = g_array_new(false, false, sizeof(Place));
    printed->has_baseline = has_baseline;
    g_array_set_clear_func(printed->places, place_clear);
    return printed;
}

void already_printed_free(AlreadyPrinted *printed)
{
    g_array_unref(printed->places);
    g_free(printed);
}

static const char *path_of(Location location)
{
    return location.file ? location.file->path : NULL;
}

static void add_step(AlreadyPrinted *printed, Program *program, const char *kept_options,
                     Effort effort)
{
    g_auto(Options) options = {0};
    /* If the options are not ours to read, or we lack the baseline that they speak of, a finding
     * twice is better than none. */
    if (!options_apply_text(&options, kept_options, "a record", NULL) ||
        filter_hides_everything(&options.filter) ||
        (options.had_baseline && !printed->has_baseline))
        return;
    g_autoptr(CheckResult) result = check_with_options(program, &options, effort);
    g_autoptr(Report) report = report_new(options.filter, options.style, stderr);
    for (guint i = 0; i < result->findings->items->len; i++) {
        const Finding *finding = result->findings->items->pdata[i];
        if (report_severity(report, finding) == SEVERITY_OFF)
            continue;
        Place place = {finding->group, finding->location.line,
                       g_strdup(path_of(finding->location))};
        g_array_append_val(printed->places, place);
    }
}

void already_printed_add_units(AlreadyPrinted *printed, Program *program)
{
    for (uint32_t i = 0; i < program_unit_count(program); i++) {
        const char *kept_options = program_unit(program, i)->options;
        if (g_str_has_prefix(kept_options, KEPT_UNPRINTED))
            continue;
        g_autoptr(Program) alone = program_of_unit(program, i);
        if (program_needs_check(alone))
            add_step(printed, alone, kept_options, EFFORT_FILE);
    }
}

void already_printed_add_library(AlreadyPrinted *printed, const char *path, const Words *folders)
{
    g_autoptr(Words) files = words_new();
    words_add(files, path);
    g_autoptr(Program) library = load_program(files, folders, NULL, SKELETONS_REQUIRED, NULL);
    if (!library || program_unit_count(library) == 0 || !program_needs_check(library))
        return;
    /* A link stores no options of its own. Those of its first unit stand in for them. */
    const char *kept_options = program_unit(library, 0)->options;
    const char *after_mark = after_prefix(kept_options, KEPT_UNPRINTED);
    add_step(printed, library, after_mark ? after_mark : kept_options, EFFORT_BUILD);
}

static bool is_at(const Place *place, Location location)
{
    return place->line == location.line && g_strcmp0(place->path, path_of(location)) == 0;
}

/* One rank missing a collective shows under several names, depending on how far the checker sees.
 */
static bool has_same_cause(const Place *place, const Finding *finding)
{
    if (place->group == finding->group && is_at(place, finding->location))
        return true;
    if (!may_show_as_divergence(finding->group) ||
        !(may_show_as_divergence(place->group) || place->group == GROUP_DIVERGENCE))
        return false;
    for (const Note *note = finding->notes; note; note = note->next)
        if (is_at(place, note->location))
            return true;
    return is_at(place, finding->location);
}

bool already_printed_covers(const AlreadyPrinted *printed, const Finding *finding)
{
    for (guint i = 0; i < printed->places->len; i++)
        if (has_same_cause(&g_array_index(printed->places, Place, i), finding))
            return true;
    return false;
}
