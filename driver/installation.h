/* Where the other parts of SPMDClang are: beside the running program, wherever it was put. */
#ifndef SPMD_DRIVER_INSTALLATION_H
#define SPMD_DRIVER_INSTALLATION_H

#include <stdbool.h>

#define INSTALLED_CHECKER "bin/spmd"
#define INSTALLED_TOOLS "bin/spmd-tools"
#define INSTALLED_PLUGIN "lib/spmdclang/plugin.so"
#define INSTALLED_MODELS "lib/spmdclang/models.spmd"
#define INSTALLED_RANK_STARTER "lib/spmdclang/rank"
#define INSTALLED_HEADERS "lib/spmdclang/include"
#define INSTALLED_UNCHECKED_HEADERS "lib/spmdclang/unchecked"

/* The absolute path of one of those. The caller frees it. */
char *installed_path(const char *part);

/* Whether two names, looked up in PATH if need be, lead to the same file. */
bool is_same_program(const char *name, const char *other);

#endif
