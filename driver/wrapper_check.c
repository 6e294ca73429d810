/* Decides what the checker should look at, runs it, and shields the build from its failures. */
#include "driver/wrapper_check.h"

#include "driver/installation.h"
#include "driver/messages.h"
#include "driver/step.h"
#include "report/merging.h"
#include "report/source_root.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* They only serve a note, which is not worth overflowing the command line for. */
enum { MAX_OBJECTS_NAMED = 1000 };

enum { STEP_NAME_DIGITS = 16 };

static bool is_regular(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* The output names its shared libraries, but says where they are only if it has a run path. */
static void add_shared_libraries(const CommandLine *line, Words *files)
{
    for (guint i = 0; i < line->other_inputs->len; i++)
        if (is_shared_library(words_at(line->other_inputs, i)))
            words_add(files, words_at(line->other_inputs, i));
    for (guint i = 0; i < line->libraries->len; i++) {
        const char *name = words_at(line->libraries, i);
        g_autofree char *file =
            name[0] == ':' ? g_strdup(name + 1) : g_strdup_printf("lib%s.so", name);
        for (guint j = 0; is_shared_library(file) && j < line->library_folders->len; j++) {
            g_autofree char *path =
                g_build_filename(words_at(line->library_folders, j), file, NULL);
            if (is_regular(path)) {
                words_add(files, path);
                break;
            }
        }
    }
}

static void add_linked_files(const CommandLine *line, const char *record, Words *files)
{
    g_autoptr(Words) outputs = command_line_outputs(line);
    if (outputs->len > 0 && is_regular(words_at(outputs, 0))) {
        words_add_all(files, outputs);
    } else {
        /* After -o /dev/null, the inputs are all that there is. */
        if (record && is_regular(record))
            words_add(files, record);
        for (guint i = 0; i < line->other_inputs->len; i++) {
            const char *input = words_at(line->other_inputs, i);
            if (is_object_or_archive(input))
                words_add(files, input);
        }
    }
    add_shared_libraries(line, files);
}

/* None if starting the checker would be a waste. */
static Words *files_to_check(const Invocation *invocation, const char *scratch)
{
    const CommandLine *line = &invocation->line;
    bool wants_verdict = line->stage == STAGE_LINK && invocation->options.wants_verdict;
    Words *files = words_new();
    if (filter_hides_everything(&invocation->options.filter) && !wants_verdict)
        return files;

    g_autofree char *record = scratch ? g_build_filename(scratch, RECORD_NAME, NULL) : NULL;
    g_autofree char *mark = scratch ? g_strconcat(record, ".calls", NULL) : NULL;
    bool sources_need_check = mark && is_regular(mark);
    if (line->stage != STAGE_LINK) {
        if (sources_need_check)
            words_add(files, record);
        return files;
    }
    bool has_only_sources = scratch && line->sources->len > 0 &&
                            line->other_inputs->len + line->library_folders->len == 0;
    for (guint i = 0; i < line->libraries->len; i++)
        has_only_sources &= strcmp(words_at(line->libraries, i), "m") == 0;
    if (sources_need_check || !has_only_sources || wants_verdict)
        add_linked_files(line, record, files);
    return files;
}

static void append_path(GString *subject, const char *path)
{
    g_autofree char *plain = plain_path(path);
    g_string_append_printf(subject, "%s\n", plain);
}

static void add_step_name(Words *command, const char *prefix, const GString *subject,
                          const char *source)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, subject->str, -1);
    words_add_printf(command, STEP_NAME_OPTION "%s%.*s=%s", prefix, STEP_NAME_DIGITS, hash, source);
}

/* A compile is known by its source and its output, and a link by its output. Many programs may
 * share a.out or /dev/null, so there the inputs count too. */
static void add_step_names(const CommandLine *line, Words *command)
{
    g_autoptr(Words) outputs = command_line_outputs(line);
    g_autoptr(GString) subject = g_string_new(NULL);
    if (line->stage != STAGE_LINK) {
        for (guint i = 0; i < line->sources->len; i++) {
            g_string_truncate(subject, 0);
            append_path(subject, words_at(line->sources, i));
            if (outputs->len > 0)
                append_path(subject, words_at(outputs, MIN(i, outputs->len - 1)));
            add_step_name(command, COMPILE_STEP_PREFIX, subject, words_at(line->sources, i));
        }
        return;
    }
    if (line->output && is_regular(line->output)) {
        append_path(subject, line->output);
    } else {
        for (guint i = 0; i < line->sources->len; i++)
            append_path(subject, words_at(line->sources, i));
        for (guint i = 0; i < line->other_inputs->len; i++)
            append_path(subject, words_at(line->other_inputs, i));
    }
    add_step_name(command, "link:", subject, "");
}

static Words *checker_command(const Invocation *invocation, const Words *files)
{
    Words *command = words_new();
    g_ptr_array_add(command, installed_path(INSTALLED_CHECKER));
    words_add(command, STEP_COMMAND);
    if (invocation->line.stage != STAGE_LINK)
        words_add(command, STEP_UNITS);
    else
        words_add(command, invocation->line.is_shared ? STEP_LIBRARY : STEP_PROGRAM);
    words_add(command, g_get_prgname());
    options_spell(&invocation->options, command);
    options_spell_style(&invocation->options, command);
    options_spell_paths(&invocation->options, command);
    if (options_name_finding_files(&invocation->options))
        add_step_names(&invocation->line, command);
    for (guint i = 0; i < invocation->line.library_folders->len; i++)
        words_add_printf(command, "-L%s", words_at(invocation->line.library_folders, i));
    words_add(command, "--");
    words_add_all(command, files);
    words_add(command, "--");
    const Words *inputs = invocation->line.other_inputs;
    for (guint i = 0; i < MIN(inputs->len, MAX_OBJECTS_NAMED); i++)
        if (is_object_or_archive(words_at(inputs, i)))
            words_add(command, words_at(inputs, i));
    return command;
}

static void say_checker_broke(Outcome outcome, GString *errors)
{
    g_autofree char *ending = outcome.signal ? g_strdup(g_strsignal(outcome.signal))
                                             : g_strdup_printf("exit status %d", outcome.status);
    const char *text = g_strchomp(errors->str);
    const char *line_break = strrchr(text, '\n');
    const char *last_line = line_break ? line_break + 1 : text;
    say_warning(
        "the checker failed (%s%s%s), so this step is not checked; its output is unaffected",
        ending, *last_line ? ": " : "", last_line);
}

static void remove_outputs(const CommandLine *line)
{
    g_autoptr(Words) outputs = command_line_outputs(line);
    for (guint i = 0; i < outputs->len; i++)
        if (is_regular(words_at(outputs, i)))
            unlink(words_at(outputs, i));
}

Outcome check_after_compiler(const Invocation *invocation, const char *scratch)
{
    g_autoptr(Words) files = files_to_check(invocation, scratch);
    /* Even with nothing to check, the findings of this step's last run must go. */
    if (files->len == 0 && !options_name_finding_files(&invocation->options))
        return (Outcome){0};

    g_autoptr(Words) command = checker_command(invocation, files);
    g_autoptr(GString) errors = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    Outcome outcome;
    if (!process_run(command, (Surroundings){.errors = errors}, &outcome, &error)) {
        say_warning("this step is not checked: %s", error->message);
        return (Outcome){0};
    }
    if (outcome.interruption)
        return outcome;
    if (outcome.signal || (outcome.status != STEP_PASSED && outcome.status != STEP_FOUND_ERRORS)) {
        say_checker_broke(outcome, errors);
        return (Outcome){0};
    }
    fputs(errors->str, stderr);
    if (outcome.status == STEP_PASSED)
        return (Outcome){0};
    remove_outputs(&invocation->line);
    return (Outcome){.status = 1};
}
