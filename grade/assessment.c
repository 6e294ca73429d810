/* Findings count here whatever comments the source has, and once for each group. */
#include "grade/assessment.h"

#include "grade/requirements.h"
#include "grade/uses.h"
#include "report/explanation.h"
#include "report/page.h"
#include "report/text.h"
#include "report/verdict_text.h"

enum { MOST_SHOWN_PER_GROUP = 5, TELLING_SIZE = 4 };

static void judge_group(const Observation *observation, Group group, Quoting *quoting, Sheet *sheet)
{
    const Course *course = observation->course;
    const Findings *findings = observation->result->findings;
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned count = 0;
    for (guint i = 0; i < findings->items->len; i++) {
        const Finding *finding = findings->items->pdata[i];
        if (finding->group != group || !finding_counts(course, finding) ||
            ++count > MOST_SHOWN_PER_GROUP)
            continue;
        finding = quoting_finding(quoting, findings->arena, finding);
        append_finding(text, finding, SEVERITY_WARNING, (TextStyle){.colour = COLOUR_NEVER},
                       quoting_sources(quoting));
        if (course->toolchain->check.wants_witnesses)
            json_array_append_new(
                json_object_get(sheet, "entries"),
                page_finding(finding, explanation_of(group)->html, quoting_sources(quoting)));
    }
    if (count > MOST_SHOWN_PER_GROUP)
        g_string_append_printf(text, "and %u more\n", count - MOST_SHOWN_PER_GROUP);
    if (count > 0 && group == GROUP_POSSIBLE)
        sheet_review(sheet, "possible: a finding rests on a value that could not be followed");
    if (count > 0)
        sheet_judge(sheet, (Fault)group, STANDING_FAILED, "%s", text->str);
}

static bool never_communicates(const Observation *observation)
{
    bool has_exchange = false;
    for (guint i = 0; i < observation->uses->len && !has_exchange; i++) {
        const Row *row = library_row(observation->course->exercise->library,
                                     g_array_index(observation->uses, Use, i).function);
        has_exchange = row && (row_exchanges(row) || row->primitive == DO_UNMODELLED);
    }
    bool has_others = false;
    for (guint i = 0; i < observation->runs->len; i++)
        has_others |= g_array_index(observation->runs, Runs, i).size > 1;
    return !has_exchange ||
           (!observation->communicates && has_others && certain_finding_count(observation) == 0 &&
            observation->result->verdict.coverage == COVERAGE_VERIFIED);
}

/* What the check left out may be where a fault is. */
static void judge_coverage(const Observation *observation, const char *summary, Sheet *sheet)
{
    const Verdict *verdict = &observation->result->verdict;
    if (verdict->coverage == COVERAGE_UNCHECKED) {
        sheet_judge(sheet, FAULT_UNCHECKED, STANDING_FAILED, "%s", summary);
        sheet_review(sheet, "%s", summary);
    } else if (verdict->coverage == COVERAGE_BOUNDED) {
        bool costs = observation->course->exercise->deductions[FAULT_BOUNDED] > 0;
        if (costs)
            sheet_judge(sheet, FAULT_BOUNDED, STANDING_FAILED, "%s", summary);
        if (!observation->communicates)
            sheet_judge(sheet, FAULT_UNCONFIRMED, STANDING_UNKNOWN,
                        "no run that communicates was followed to its end");
        else if (verdict->calls_reached < verdict->calls_total)
            sheet_review(sheet, "bounded: only %u of its %u communication calls were reached",
                         verdict->calls_reached, verdict->calls_total);
    }
}

/* The check assumes that a function which it cannot name does not communicate. */
static void review_lookups(const Observation *observation, Sheet *sheet)
{
    static const char *const lookups[] = {"dlsym", "dlvsym", NULL};
    for (guint i = 0; i < observation->uses->len; i++) {
        const char *function = g_array_index(observation->uses, Use, i).function;
        if (g_strv_contains(lookups, function))
            sheet_review(sheet, "what it calls through %s was not checked", function);
    }
}

/* The run that fails a requirement. Without one, a page that has no finding shows a small run. */
static void show_run(const Observation *observation, const Runs *failing, Sheet *sheet)
{
    json_t *entries = json_object_get(sheet, "entries");
    if (observation->rejection)
        json_array_append(entries, observation->rejection);
    const Runs *shown = failing;
    for (guint i = 0; !failing && json_array_size(entries) == 0 && i < observation->runs->len; i++)
        if (!shown || shown->size < TELLING_SIZE)
            shown = &g_array_index(observation->runs, Runs, i);
    if (shown && shown->timeline)
        json_array_append(entries, shown->timeline);
}

bool assess(const Observation *observation, Quoting *quoting, Sheet *sheet)
{
    static const char *const words[] = {[COVERAGE_UNCHECKED] = "unchecked",
                                        [COVERAGE_BOUNDED] = "bounded",
                                        [COVERAGE_VERIFIED] = "verified"};
    const Verdict *verdict = &observation->result->verdict;
    unsigned count = certain_finding_count(observation);
    g_autoptr(GString) summary = g_string_new(NULL);
    append_verdict(summary, verdict, count);
    g_strchomp(summary->str);
    sheet_conclude(sheet, count > 0 ? "errors" : words[verdict->coverage], "%s", summary->str);

    bool is_rejected =
        count == 0 && observation->rejected_size != 0 && verdict->coverage == COVERAGE_UNCHECKED;
    if (is_rejected)
        sheet_conclude(sheet, "errors", "the exercise's own test rejects every run");

    bool is_silent = never_communicates(observation);
    bool fails_for_silence =
        is_silent && observation->course->exercise->deductions[FAULT_NO_COMMUNICATION] > 0;
    if (fails_for_silence) {
        sheet_judge(sheet, FAULT_NO_COMMUNICATION, STANDING_FAILED,
                    "in the submission's code, no rank exchanges anything with another");
        if (count == 0)
            sheet_conclude(sheet, fault_name(FAULT_NO_COMMUNICATION), "%s",
                           fault_summary(FAULT_NO_COMMUNICATION));
    }
    for (Group group = 0; group < GROUP_COUNT; group++)
        judge_group(observation, group, quoting, sheet);
    if (fails_for_silence)
        return false;
    if (count == 0 && !is_rejected)
        judge_coverage(observation, summary->str, sheet);
    review_lookups(observation, sheet);
    judge_calls(observation, sheet);
    show_run(observation, judge_runs(observation, sheet), sheet);
    return !is_silent;
}
