/* The command line of `spmd run`. */
#ifndef SPMD_DRIVER_RUN_REQUEST_H
#define SPMD_DRIVER_RUN_REQUEST_H

#include "driver/options.h"

typedef struct {
    Options options;
    uint32_t size; /* 0 if -n is left out */
    bool replays;
    const char *finding; /* a number or a group; or NULL */
    const char *kept;    /* the folder for the trace; or NULL */
    const char *opened;  /* the folder of an earlier trace; or NULL */
    Words *mpiexec;      /* empty for that of the MPI in use */
    Words *mpiexec_flags;
    uint32_t seconds;         /* 0 for no limit */
    uint32_t trace_megabytes; /* for each rank */
    Words *command;           /* the program, by a path, and its arguments */
} RunRequest;

/* Borrows from `arguments`. The request needs clearing even after a failure. */
bool run_request_read(RunRequest *request, char **arguments, GError **error);
void run_request_clear(RunRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunRequest, run_request_clear)

#endif
