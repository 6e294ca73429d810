/* Filters findings and writes them out. */
#include "report/report.h"

#include "report/baseline.h"
#include "report/ignore.h"

struct Report {
    WarningFilter filter;
    TextStyle style;
    FILE *out;
    Sources *sources;
    GHashTable *printed; /* a set of group and place, as text, so that it outlives the programs */
    bool has_errors;
};

Report *report_new(WarningFilter filter, TextStyle style, FILE *out)
{
    text_style_settle(&style, fileno(out));
    Report *report = g_new(Report, 1);
    *report = (Report){.filter = filter,
                       .style = style,
                       .out = out,
                       .sources = sources_new(),
                       .printed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return report;
}

void report_free(Report *report)
{
    g_hash_table_unref(report->printed);
    sources_free(report->sources);
    g_free(report);
}

Severity finding_severity(const WarningFilter *filter, Sources *sources, const Finding *finding)
{
    Severity severity = filter_severity(filter, finding->group);
    if (severity == SEVERITY_OFF || finding_is_ignored(sources, finding))
        return SEVERITY_OFF;
    const Baseline *baseline = filter->baseline;
    return baseline && baseline_has(baseline, sources, finding) ? SEVERITY_OFF : severity;
}

Severity report_severity(Report *report, const Finding *finding)
{
    return finding_severity(&report->filter, report->sources, finding);
}

bool report_finding(Report *report, const Finding *finding)
{
    Severity severity = report_severity(report, finding);
    if (severity == SEVERITY_OFF)
        return false;
    Location location = finding->location;
    char *key = g_strdup_printf("%d:%u:%u:%s", finding->group, location.line, location.column,
                                location.file ? location.file->path : finding->text);
    if (!g_hash_table_add(report->printed, key))
        return false;
    report->has_errors |= severity == SEVERITY_ERROR;

    /* One write per finding, so that parallel jobs do not split it. */
    g_autoptr(GString) text = g_string_new(NULL);
    append_finding(text, finding, severity, report->style, report->sources);
    fputs(text->str, report->out);
    return true;
}

static void admit_hidden(Arena *arena, const Finding *finding, Verdict *verdict)
{
    Location location = finding->location;
    char *subject =
        arena_printf(arena, "the hidden %s finding at %s:%u", group_name(finding->group),
                     location.file ? source_display_name(location.file) : "?", location.line);
    g_ptr_array_add(verdict->assumptions, arena_printf(arena, "%s is harmless", subject));
    bool ends_run = finding->group == GROUP_DEADLOCK || finding->group == GROUP_COLLECTIVE_MISMATCH;
    if (ends_run && verdict->coverage == COVERAGE_VERIFIED) {
        verdict->coverage = COVERAGE_BOUNDED;
        verdict->reason = arena_printf(arena, "%s ends the run", subject);
    }
}

unsigned report_account(Report *report, const Findings *findings, Verdict *verdict)
{
    unsigned count = 0;
    for (guint i = 0; i < findings->items->len; i++) {
        const Finding *finding = findings->items->pdata[i];
        if (report_severity(report, finding) != SEVERITY_OFF)
            count++;
        else if (finding->group != GROUP_POSSIBLE)
            admit_hidden(findings->arena, finding, verdict);
    }
    return count;
}

unsigned report_printed_count(const Report *report)
{
    return g_hash_table_size(report->printed);
}

bool report_has_errors(const Report *report)
{
    return report->has_errors;
}
