/* What all subcommands end with. */
#include "driver/commands.h"

#include "driver/messages.h"

#include <errno.h>
#include <stdio.h>

int command_finish(int status)
{
    if (fflush(stdout) == 0)
        return status;
    say_error("cannot write to standard output: %s", g_strerror(errno));
    return EXIT_TROUBLE;
}
