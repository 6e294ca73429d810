/* The command line that the subcommands of `spmd` share. */
#ifndef SPMD_DRIVER_REQUEST_H
#define SPMD_DRIVER_REQUEST_H

#include "driver/options.h"

typedef struct {
    Options options;
    Words *files;
    Words *compiler_flags;
    struct Progress *progress; /* that compiling shows on; or NULL */
    const char *database;      /* -p; or NULL */
    const char *output;        /* -o; or NULL */
} Request;

/* Borrows from `arguments`. The request needs clearing even after a failure. */
bool request_read(Request *request, char **arguments, GError **error);

/* The same, without loading the baseline. */
bool request_parse(Request *request, char **arguments, GError **error);

/* Likewise, and there need be no input. */
bool request_parse_options(Request *request, char **arguments, GError **error);

/* Steps over "OPTION VALUE" or "OPTION=VALUE", and for a short option over "-jVALUE". */
bool take_value(char ***next, const char *option, const char **value);

void request_clear(Request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

#endif
