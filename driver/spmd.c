/* spmd: finds the subcommand and runs it. */
#include "driver/commands.h"
#include "driver/help.h"
#include "driver/installation.h"
#include "driver/messages.h"
#include "driver/step.h"
#include "driver/words.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The other commands of manual.c are in spmd-tools. */
static const struct {
    const char *name;
    int (*run)(char **arguments);
} commands[] = {
    {"check", command_check},
    {"explain", command_explain},
    {"lsp", command_lsp},
    {STEP_COMMAND, command_step},
};

static int become_tool(char **words)
{
    g_autofree char *program = installed_path(INSTALLED_TOOLS);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    for (; *words; words++)
        g_strv_builder_add(builder, *words);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    execv(program, command);
    say_error("cannot run %s: %s", program, g_strerror(errno));
    return EXIT_TROUBLE;
}

static int refuse(const char *name)
{
    if (g_file_test(name, G_FILE_TEST_IS_REGULAR))
        say_error("'%s' is a file, not a command; try 'spmd check %s'", name, name);
    else
        say_error("unknown command '%s'; 'spmd --help' lists them", name);
    return EXIT_TROUBLE;
}

static int dispatch(char **words)
{
    char **arguments = words + 1;
    bool names_topic = strcmp(words[0], "help") == 0 && arguments[0] && *arguments[0] != '-';
    const char *name = names_topic ? arguments[0] : words[0];
    const ManualCommand *manual = manual_find(name);
    if (manual && (names_topic || command_is_given(manual, arguments, LIST("--help", "-h")))) {
        print_help(manual);
        return EXIT_CLEAN;
    }
    if (is_one_of(name, LIST("--help", "-h", "help"))) {
        print_overview();
        return EXIT_CLEAN;
    }
    if (manual ? command_is_given(manual, arguments, LIST("--version"))
               : strcmp(name, "--version") == 0) {
        print_version();
        return EXIT_CLEAN;
    }
    for (size_t i = 0; !names_topic && i < G_N_ELEMENTS(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            return commands[i].run(arguments);
    return manual ? become_tool(words) : refuse(name);
}

int main(int argc, char **argv)
{
    g_set_prgname("spmd");
    if (argc < 2) {
        say_error("no command given; try 'spmd check FILE...' or 'spmd --help'");
        return EXIT_TROUBLE;
    }
    return command_finish(dispatch(argv + 1));
}
