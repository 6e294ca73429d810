/* spmd-tools: the subcommands of `spmd` that need large libraries. They are a program of their own
 * because `spmd` starts at each step of a build, and must load none of those. */
#include "driver/commands.h"
#include "driver/help.h"
#include "driver/messages.h"

#include <string.h>

static const struct {
    const char *name;
    int (*run)(char **arguments);
} tools[] = {
    {"grade", command_grade},
    {"net", command_net},
    {"run", command_run},
};

int main(int argc, char **argv)
{
    g_set_prgname("spmd");
    for (size_t i = 0; argc > 1 && i < G_N_ELEMENTS(tools); i++)
        if (strcmp(argv[1], tools[i].name) == 0)
            return command_finish(tools[i].run(argv + 2));
    if (argc > 1 && strcmp(argv[1], "--help") == 0) {
        print_overview();
        return command_finish(EXIT_CLEAN);
    }
    if (argc > 1 && strcmp(argv[1], "--version") == 0) {
        print_version();
        return command_finish(EXIT_CLEAN);
    }
    say_error("this program is for spmd's own use; try 'spmd --help'");
    return EXIT_TROUBLE;
}
