/* The language server. */
#ifndef SPMD_LSP_SERVER_H
#define SPMD_LSP_SERVER_H

#include "lsp/host.h"

/* Serves an editor on standard input and output, until it says `exit`, its input ends, or a signal
 * comes. Returns the exit status: 0 if the editor asked for `shutdown` first, else 1. */
int server_run(const Host *host);

#endif
