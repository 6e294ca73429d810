/* spmd check: the thorough check, with its verdict. */
#include "driver/commands.h"
#include "driver/finding_files.h"
#include "driver/inputs.h"
#include "driver/messages.h"
#include "report/printable.h"
#include "report/progress.h"
#include "report/report.h"
#include "report/verdict_text.h"

#include <string.h>
#include <unistd.h>

#define WRITE_BASELINE "--write-baseline"

typedef struct {
    Progress *progress;
    const char *name; /* of the program */
    Activity activity;
    bool is_showing;
} Watcher;

static void show_progress(void *data, CheckProgress now)
{
    Watcher *watcher = data;
    /* An activity may be long and silent, so its start is never passed over. */
    bool is_news = watcher->is_showing && now.activity != watcher->activity;
    if (!is_news && !progress_is_due(watcher->progress))
        return;
    watcher->activity = now.activity;
    watcher->is_showing = true;
    g_autofree char *name = g_path_get_basename(watcher->name);
    double millions = (double)now.steps / 1e6;
    if (now.activity == ACTIVITY_ANALYSING)
        progress_show(watcher->progress, "%s: analysing", name);
    else if (now.activity == ACTIVITY_PROVING)
        progress_show(watcher->progress, "%s: trying a proof for all P, %.1f million steps", name,
                      millions);
    else if (now.steps > now.budget)
        progress_show(watcher->progress, "%s: exploring P = %u, %.1f million steps", name,
                      now.process_count, millions);
    else
        progress_show(watcher->progress, "%s: exploring P = %u, %.1f of %.1f million steps", name,
                      now.process_count, millions, (double)now.budget / 1e6);
}

static CheckResult *check_watched(const NamedProgram *named, const Request *request)
{
    Watcher watcher = {.progress = request->progress, .name = named->name};
    CheckRequest check = check_request_from(&request->options, EFFORT_THOROUGH);
    check.hear_progress = request->progress ? show_progress : NULL;
    check.watcher = &watcher;
    CheckResult *result = check_program(named->program, &check);
    if (request->progress)
        progress_erase(request->progress);
    return result;
}

/* Of several programs, each gets a verdict under its name, and the weakest stands for all. */
static void check_programs(const GPtrArray *programs, const Request *request, Report *report,
                           FindingFiles *files)
{
    g_autoptr(CheckResult) weakest = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < programs->len; i++) {
        const NamedProgram *named = programs->pdata[i];
        /* A build's generators and other serial tools must not drag its verdict down. */
        bool is_last_chance = !weakest && i + 1 == programs->len;
        if (!program_needs_check(named->program) && !is_last_chance)
            continue;
        CheckResult *result = check_watched(named, request);
        for (guint j = 0; j < result->findings->items->len; j++) {
            const Finding *finding = result->findings->items->pdata[j];
            if (report_finding(report, finding))
                finding_files_add(files, finding, report_severity(report, finding), NULL);
        }
        unsigned count = report_account(report, result->findings, &result->verdict);
        g_string_truncate(text, 0);
        append_coverage(text, &result->verdict);
        if (programs->len > 1) {
            g_string_append(text, "program ");
            append_printable(text, named->name);
            g_string_append(text, ": ");
            append_verdict(text, &result->verdict, count);
        }
        fputs(text->str, stdout);
        fflush(stdout);
        if (weakest && weakest->verdict.coverage <= result->verdict.coverage) {
            check_result_free(result);
            continue;
        }
        g_clear_pointer(&weakest, check_result_free);
        weakest = result;
    }
    g_string_assign(text, "verdict: ");
    append_verdict(text, &weakest->verdict, report_printed_count(report));
    fputs(text->str, stdout);
}

/* Takes this command's own option out of the arguments. Returns its value; or NULL. */
static const char *take_new_baseline(char **arguments)
{
    const char *path = NULL;
    bool is_ours = true;
    char **kept = arguments;
    for (; *arguments; arguments++) {
        is_ours &= strcmp(*arguments, "--") != 0;
        const char *rest = is_ours ? after_prefix(*arguments, WRITE_BASELINE) : NULL;
        if (rest && (*rest == '=' || *rest == '\0'))
            path = rest + (*rest == '=');
        else
            *kept++ = *arguments;
    }
    *kept = NULL;
    return path;
}

static bool read_request(Request *request, char **arguments, const char *new_baseline,
                         GError **error)
{
    if (!request_parse(request, arguments, error))
        return false;
    if (request->output)
        return fail(error, "'spmd check' takes no -o; --spmd-sarif and --spmd-html write files");
    if (new_baseline && is_one_of(new_baseline, LIST("", "-")))
        return fail(error, WRITE_BASELINE " needs a file, as in " WRITE_BASELINE "=baseline.sarif");
    request->options.wants_witnesses = options_name_finding_files(&request->options);
    /* A new baseline lists the old findings too. */
    return new_baseline || options_load_baseline(&request->options, error);
}

/* With no error set, EXIT_TROUBLE has been explained already. */
static int check(Request *request, const char *new_baseline, GError **error)
{
    g_autoptr(FindingFiles) files = finding_files_new(&request->options, new_baseline);
    if (!finding_files_are_usable(files, error))
        return EXIT_TROUBLE;
    g_autoptr(GPtrArray) programs = load_inputs(request);
    if (!programs)
        return EXIT_TROUBLE;
    g_autoptr(Report) report = report_new(request->options.filter, request->options.style, stderr);
    check_programs(programs, request, report, files);
    if (!finding_files_write(files, NULL, error))
        return EXIT_TROUBLE;
    return report_printed_count(report) > 0 && !new_baseline ? EXIT_FINDINGS : EXIT_CLEAN;
}

int command_check(char **arguments)
{
    g_auto(Request) request = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(Progress) progress = isatty(STDERR_FILENO) ? progress_new(stderr) : NULL;
    const char *new_baseline = take_new_baseline(arguments);
    int status = EXIT_TROUBLE;
    if (read_request(&request, arguments, new_baseline, &error)) {
        request.progress = progress;
        /* Clang cannot tell that it writes to a terminal, since its text is held up. */
        if (progress)
            text_style_settle(&request.options.style, STDERR_FILENO);
        status = check(&request, new_baseline, &error);
    }
    if (error)
        say_error("%s", error->message);
    return status;
}
