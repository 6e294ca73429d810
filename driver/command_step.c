/* spmd build-step: the check that a wrapper runs after compiling or linking. See step.h. */
#include "driver/already_printed.h"
#include "driver/command_line.h"
#include "driver/commands.h"
#include "driver/finding_files.h"
#include "driver/messages.h"
#include "driver/statistics.h"
#include "driver/step.h"
#include "report/report.h"
#include "report/verdict_text.h"
#include "skeleton/communication.h"

#include <string.h>

typedef struct {
    const char *kind;
    Options options;
    Words *files;
    Words *objects;
    Words *library_folders;
    Words *names, *sources; /* alike in length; see STEP_NAME_OPTION */
} Step;

static void step_clear(Step *step)
{
    options_clear(&step->options);
    g_ptr_array_unref(step->files);
    g_ptr_array_unref(step->objects);
    g_ptr_array_unref(step->library_folders);
    g_ptr_array_unref(step->names);
    g_ptr_array_unref(step->sources);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Step, step_clear)

static bool read_step(Step *step, char **arguments)
{
    if (!arguments[0] || !arguments[1])
        return false;
    step->kind = arguments[0];
    g_set_prgname(arguments[1]);
    Words *list = NULL;
    for (char **next = arguments + 2; *next; next++) {
        if (strcmp(*next, "--") == 0) {
            list = list ? step->objects : step->files;
        } else if (list) {
            words_add(list, *next);
        } else if (g_str_has_prefix(*next, "-L")) {
            words_add(step->library_folders, after_prefix(*next, "-L"));
        } else if (g_str_has_prefix(*next, STEP_NAME_OPTION) && strchr(*next, '=')) {
            const char *name = after_prefix(*next, STEP_NAME_OPTION), *end = strchr(name, '=');
            words_add_printf(step->names, "%.*s", (int)(end - name), name);
            words_add(step->sources, end + 1);
        } else {
            OptionOutcome outcome = options_apply(&step->options, *next, NULL);
            if (outcome != OPTION_OURS && outcome != OPTION_SHARED)
                return false;
        }
    }
    step->options.wants_witnesses = options_name_finding_files(&step->options);
    return (step->files->len > 0 || step->names->len > 0) &&
           is_one_of(step->kind, LIST(STEP_UNITS, STEP_PROGRAM, STEP_LIBRARY));
}

/* NULL if no file wants it. */
static const char *name_for(const Step *step, const char *source)
{
    guint index = 0;
    g_ptr_array_find_with_equal_func(step->sources, source, g_str_equal, &index);
    return step->names->len > 0 ? words_at(step->names, index) : NULL;
}

static void check_units(const Step *step, Program *program, Report *report, FindingFiles *files)
{
    for (uint32_t unit = 0; unit < program_unit_count(program); unit++) {
        g_autoptr(Program) alone = program_of_unit(program, unit);
        if (!program_needs_check(alone))
            continue;
        const char *source = program_unit(program, unit)->source;
        g_autoptr(CheckResult) result = check_with_options(alone, &step->options, EFFORT_FILE);
        for (guint i = 0; i < result->findings->items->len; i++) {
            const Finding *finding = result->findings->items->pdata[i];
            Severity severity = report_severity(report, finding);
            if (severity == SEVERITY_OFF)
                continue;
            report_finding(report, finding);
            finding_files_add(files, finding, severity, name_for(step, source));
        }
        statistics_append(step->kind, source, &result->verdict, 0);
    }
}

/* Whether a symbol table in the file seems to name an MPI function. */
static bool file_mentions_mpi(const char *path)
{
    static const char name[] = "\0MPI_";
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    return file && g_mapped_file_get_length(file) > 0 &&
           memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), name,
                  sizeof name - 1);
}

static bool lacks_skeleton(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program = load_symbols(path, &error);
    return g_error_matches(error, SKELETON_ERROR, SKELETON_ERROR_ABSENT);
}

static bool lacks_user_function(const Program *program)
{
    for (SymbolId i = 0; i < program_symbol_count(program); i++) {
        const Symbol *symbol = program_symbol(program, i);
        if ((symbol->flags & (SYMBOL_FUNCTION | SYMBOL_DEFINED | SYMBOL_SYSTEM)) ==
                SYMBOL_FUNCTION &&
            !is_communication_function(symbol->name))
            return true;
    }
    return false;
}

/* Silence would pass for a clean result, so say when communication is out of sight. */
static void note_foreign_code(const Step *step, const Program *program)
{
    const char *output = words_at(step->files, 0);
    bool has_main = program_has_main(program);
    if (has_main && !lacks_user_function(program))
        return;
    for (guint i = 0; i < step->objects->len; i++) {
        const char *object = words_at(step->objects, i);
        if (file_mentions_mpi(object) && lacks_skeleton(object)) {
            say_note("the MPI calls in %s are not checked, because spmdclang did not compile it",
                     object);
            return;
        }
    }
    if (!has_main && strcmp(step->kind, STEP_PROGRAM) == 0 &&
        (program_calls_mpi(program) || file_mentions_mpi(output)))
        say_note("%s is not checked as a whole, because spmdclang did not compile its main",
                 output);
}

static AlreadyPrinted *recompute_earlier_steps(const Step *step, Program *program)
{
    AlreadyPrinted *printed = already_printed_new(step->options.baseline_path != NULL);
    already_printed_add_units(printed, program);
    for (guint i = 1; i < step->files->len; i++)
        if (is_shared_library(words_at(step->files, i)))
            already_printed_add_library(printed, words_at(step->files, i), step->library_folders);
    return printed;
}

static void check_link(const Step *step, Program *program, Report *report, FindingFiles *files)
{
    bool is_quiet = filter_hides_everything(&step->options.filter);
    if (!is_quiet)
        note_foreign_code(step, program);
    if (!program_needs_check(program)) {
        /* A single function is a build system's probe for the library: `char MPI_Init();`. */
        if (!is_quiet && program_mpi_function_count(program) > 1)
            say_note("%s is not checked, because the macros of mpi.h were gone when it was "
                     "compiled, as with -save-temps or distcc",
                     words_at(step->files, 0));
        if (step->options.wants_verdict)
            fputs("verdict: unchecked (spmdclang saw no MPI call with its mpi.h)\n", stderr);
        return;
    }
    g_autoptr(CheckResult) result = check_with_options(program, &step->options, EFFORT_BUILD);
    g_autoptr(AlreadyPrinted) printed = NULL;
    for (guint i = 0; i < result->findings->items->len; i++) {
        const Finding *finding = result->findings->items->pdata[i];
        Severity severity = report_severity(report, finding);
        if (severity == SEVERITY_OFF)
            continue;
        finding_files_add(files, finding, severity, name_for(step, ""));
        if (severity == SEVERITY_WARNING && !printed)
            printed = recompute_earlier_steps(step, program);
        if (severity == SEVERITY_ERROR || !already_printed_covers(printed, finding))
            report_finding(report, finding);
    }
    unsigned count = report_account(report, result->findings, &result->verdict);
    statistics_append(step->kind, words_at(step->files, 0), &result->verdict, count);
    if (!step->options.wants_verdict)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    append_coverage(text, &result->verdict);
    g_string_append(text, "verdict: ");
    append_verdict(text, &result->verdict, count);
    fputs(text->str, stderr);
}

/* False if the step could not be checked, and so nothing is known of its findings. */
static bool check_step(const Step *step, Report *report, FindingFiles *files)
{
    if (step->files->len == 0)
        return true;
    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program = load_program(step->files, step->library_folders,
                                              step->options.side_files, SKELETONS_OPTIONAL, &error);
    if (!program)
        say_warning("this step is not checked: %s", error->message);
    else if (strcmp(step->kind, STEP_UNITS) == 0)
        check_units(step, program, report, files);
    else
        check_link(step, program, report, files);
    return program != NULL;
}

int command_step(char **arguments)
{
    g_auto(Step) step = {.files = words_new(),
                         .objects = words_new(),
                         .library_folders = words_new(),
                         .names = words_new(),
                         .sources = words_new()};
    if (!read_step(&step, arguments)) {
        say_error("'spmd " STEP_COMMAND "' is for spmdclang's own use; try 'spmd check'");
        return EXIT_TROUBLE;
    }
    g_autoptr(GError) error = NULL;
    /* A build system's probes run in folders of their own, where a relative name leads nowhere. */
    if (step.files->len == 0 || options_load_baseline(&step.options, &error)) {
        g_autoptr(Report) report = report_new(step.options.filter, step.options.style, stderr);
        g_autoptr(FindingFiles) files = finding_files_new(&step.options, NULL);
        if (!check_step(&step, report, files) || finding_files_write(files, step.names, &error))
            return report_has_errors(report) ? STEP_FOUND_ERRORS : STEP_PASSED;
    }
    say_error("%s", error->message);
    return STEP_FOUND_ERRORS;
}
