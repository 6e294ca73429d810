/* spmd: finds the subcommand and runs it. */
#include "driver/commands.h"
#include "driver/config.h"
#include "driver/installation.h"
#include "driver/messages.h"
#include "driver/options.h"
#include "driver/step.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *name;
    int (*run)(char **arguments); /* NULL if it is in spmd-tools */
    const char *usage;            /* NULL if it is not for people */
    const char *summary;
} Command;

static const Command commands[] = {
    {"check", command_check, "[OPTION...] [-p DIR] FILE... [-- COMPILER FLAG...]",
     "checks sources, objects or a linked program; -p reads DIR/compile_commands.json"},
    {"net", NULL, "[OPTION...] [-p DIR] FILE... -o OUT.dot [-- COMPILER FLAG...]",
     "writes the program's Petri net for Graphviz"},
    {STEP_COMMAND, command_step, NULL, NULL},
};

enum { HELP_WIDTH = 80 };

static void print_groups(void)
{
    fputs("Warning groups:\n ", stdout);
    size_t column = 1;
    for (Group group = 0; group < GROUP_COUNT; group++) {
        if (column + strlen(group_name(group)) >= HELP_WIDTH) {
            fputs("\n ", stdout);
            column = 1;
        }
        column += printf(" %s", group_name(group));
    }
    putchar('\n');
}

/* Of one command, or of all if it is NULL. */
static int print_help(const Command *only)
{
    puts("Usage:");
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++)
        if (command->usage && (!only || only == command))
            printf("  spmd %s %s\n      %s\n", command->name, command->usage, command->summary);
    printf("  spmd --help | --version\n\n%s\n", options_help);
    print_groups();
    puts("\nThe exit status is 1 if there are findings, 2 if spmd could not do its job, else 0.");
    return EXIT_CLEAN;
}

static bool asks_for_help(char **arguments)
{
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++)
        if (is_one_of(*arguments, LIST("--help", "-h")))
            return true;
    return false;
}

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

static int dispatch(char **words)
{
    const char *name = words[0];
    char **arguments = words + 1;
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++)
        if (strcmp(name, command->name) == 0)
            return asks_for_help(arguments) ? print_help(command)
                   : command->run           ? command->run(arguments)
                                            : become_tool(words);
    if (is_one_of(name, LIST("--help", "-h", "help")))
        return print_help(NULL);
    if (strcmp(name, "--version") == 0) {
        printf("spmd (SPMDClang) %s\ncompiler: %s\nMPI: %s\n", SPMD_VERSION, SPMD_CLANG,
               SPMD_MPICC);
        return EXIT_CLEAN;
    }
    if (is_one_of(name, LIST("explain", "run", "grade", "lsp")))
        say_error("'spmd %s' is not available in this version", name);
    else if (g_file_test(name, G_FILE_TEST_IS_REGULAR))
        say_error("'%s' is a file, not a command; try 'spmd check %s'", name, name);
    else
        say_error("unknown command '%s'; 'spmd --help' lists them", name);
    return EXIT_TROUBLE;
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
