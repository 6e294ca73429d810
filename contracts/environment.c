/* Knows the variables and the functions by their names. */
#include "contracts/environment.h"

bool environment_differs_by_rank(const char *name)
{
    static const char *const endings[] = {"RANK",   "RANKID", "PROCID",   "LOCALID",
                                          "NODEID", "PMI_ID", "HOSTNAME", "HOST"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(name, endings[i]))
            return true;
    return false;
}

bool environment_may_change(const Program *program)
{
    static const char *const changers[] = {"setenv", "putenv", "unsetenv", "clearenv", "environ"};
    for (size_t i = 0; i < G_N_ELEMENTS(changers); i++)
        if (program_find(program, changers[i]) != NO_INDEX)
            return true;
    return false;
}
