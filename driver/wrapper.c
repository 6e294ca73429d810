/* A wrapper's run: answer a question, or run the compiler with the plugin and then the checker.
 * Where there is nothing to check, the wrapper simply becomes the compiler. */
#include "driver/wrapper.h"

#include "driver/help.h"
#include "driver/installation.h"
#include "driver/messages.h"
#include "driver/probe.h"
#include "driver/queries.h"
#include "driver/response_file.h"
#include "driver/scratch.h"
#include "driver/side_file.h"
#include "driver/step.h"
#include "driver/wrapper_check.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { EXIT_WRAPPER_FAILED = 1, SCRATCH_DESCRIPTOR = 200 };

static bool plugin_is_installed(void)
{
    g_autofree char *plugin = installed_path(INSTALLED_PLUGIN);
    if (access(plugin, R_OK) == 0)
        return true;
    say_warning("nothing is checked, because %s is missing", plugin);
    return false;
}

/* Says why not, where the user would expect a check. */
static bool will_check(const Invocation *invocation)
{
    const CommandLine *line = &invocation->line;
    bool has_work =
        line->stage == STAGE_LINK || (line->stage > STAGE_NO_CODE && line->sources->len);
    if (invocation->options.is_disabled || !has_work || line->is_dry_run ||
        is_configure_probe(line))
        return false;
    if (invocation->compiler.loads_plugin)
        return plugin_is_installed();
    if (!filter_hides_everything(&invocation->options.filter))
        say_warning("nothing is checked, because %s chooses %s instead of %s; -fno-spmd turns "
                    "this message off",
                    invocation->compiler.origin, words_at(invocation->compiler.command, 0),
                    default_compiler(invocation->language));
    return false;
}

/* The record's path for the compiler. One that the compiler writes into the object must be the
 * same in every run, so it leads through a descriptor that the compiler inherits. */
static char *record_path_for_compiler(const Invocation *invocation, const char *scratch)
{
    if (!invocation->line.records_command_line)
        return g_build_filename(scratch, RECORD_NAME, NULL);
    int folder = open(scratch, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int inherited = fcntl(folder, F_DUPFD, SCRATCH_DESCRIPTOR);
    close(folder);
    if (inherited < 0)
        return g_build_filename(scratch, RECORD_NAME, NULL);
    return g_strdup_printf("/proc/self/fd/%d/" RECORD_NAME, inherited);
}

static Words *plugin_flags(const Invocation *invocation, const char *scratch)
{
    Words *flags = words_new();
    if (invocation->line.sources->len == 0)
        return flags;
    g_autoptr(Words) spelled = words_new();
    options_spell(&invocation->options, spelled);
    g_autofree char *options = words_join(spelled);
    bool leaves_to_link = invocation->line.stage == STAGE_LINK || !scratch;
    g_autofree char *kept = g_strconcat(leaves_to_link ? KEPT_UNPRINTED : "", options, NULL);
    g_autofree char *record = scratch ? record_path_for_compiler(invocation, scratch) : NULL;
    add_plugin_flags(flags, invocation->line.stage, kept, record);
    const Words *side_files = invocation->options.side_files;
    for (guint i = 0; side_files && i < side_files->len; i++)
        add_side_file_flag(flags, words_at(side_files, i));
    return flags;
}

static Words *compiler_command(const Invocation *invocation, const Words *extra)
{
    g_autoptr(Words) flags = words_new();
    if (invocation->compiler.loads_plugin && invocation->language == LANGUAGE_C &&
        invocation->line.sources->len > 0)
        add_lenient_flags(flags, invocation->arguments);
    if (invocation->compiler.loads_plugin && !invocation->options.is_disabled)
        add_checking_macro(flags);
    if (extra)
        words_add_all(flags, extra);
    Words *command = invocation_command(invocation, flags, invocation->line.stage == STAGE_LINK);
    if (invocation->echoes) {
        g_autofree char *text = words_join(command);
        fprintf(stderr, "%s\n", text);
    }
    return command;
}

static bool compile(const Invocation *invocation, bool checks, const char *scratch,
                    Outcome *outcome, GError **error)
{
    g_autoptr(Words) extra = checks ? plugin_flags(invocation, scratch) : NULL;
    g_autoptr(Words) command = compiler_command(invocation, extra);
    if (invocation->used_response_file && scratch) {
        /* The arguments may be too long for a command line. */
        g_autofree char *path = g_build_filename(scratch, "arguments", NULL);
        if (!response_file_pack(command, invocation->compiler.command->len, path, error))
            return false;
    }
    return process_run(command, (Surroundings){0}, outcome, error);
}

/* Build systems read the MPI's version from the first line of `mpicc -v`. */
static void print_banner(const Invocation *invocation)
{
    if (!words_contain(invocation->arguments, "-v") || invocation->compiler.is_below_mpicc)
        return;
    g_autofree char *banner = mpi_banner(invocation->language);
    if (banner)
        puts(banner);
    fflush(stdout);
}

/* Build systems know Clang by what it answers, so our own line comes last. */
static bool print_versions(const Invocation *invocation, Outcome *outcome, GError **error)
{
    g_autoptr(Words) command = compiler_command(invocation, NULL);
    if (!process_run(command, (Surroundings){0}, outcome, error))
        return false;
    if (outcome_is_success(*outcome))
        print_version_line();
    return true;
}

static bool build(const Invocation *invocation, Outcome *outcome, GError **error)
{
    print_banner(invocation);
    if (words_contain(invocation->arguments, "--version") &&
        invocation->line.stage == STAGE_NO_CODE && invocation->compiler.loads_plugin &&
        !invocation->options.is_disabled)
        return print_versions(invocation, outcome, error);
    bool checks = will_check(invocation);
    if (checks && !side_files_are_sound(invocation->options.side_files, error))
        return false;
    if (!checks && !invocation->used_response_file) {
        g_autoptr(Words) command = compiler_command(invocation, NULL);
        return process_become(command, error);
    }
    /* Without a scratch folder the objects still get their records, and the link reports. */
    bool needs_scratch = invocation->line.sources->len > 0 || invocation->used_response_file;
    char *scratch = needs_scratch ? scratch_new(NULL) : NULL;
    bool has_run = compile(invocation, checks, scratch, outcome, error);
    if (has_run && checks && outcome_is_success(*outcome))
        *outcome = check_after_compiler(invocation, scratch);
    scratch_free(scratch);
    return has_run;
}

int wrapper_main(Language language, char **argv)
{
    g_set_prgname(language == LANGUAGE_C ? "spmdclang" : "spmdclang++");
    g_auto(Invocation) invocation = {0};
    g_autoptr(GError) error = NULL;
    Outcome outcome = {0};
    if (invocation_read(&invocation, language, argv, &error) &&
        (invocation.query ? answer_query(&invocation, &error)
                          : build(&invocation, &outcome, &error)))
        return outcome_pass_on(outcome);
    say_error("%s", error->message);
    return EXIT_WRAPPER_FAILED;
}
