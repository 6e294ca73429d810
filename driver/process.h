/* Runs other programs, without a shell. */
#ifndef SPMD_DRIVER_PROCESS_H
#define SPMD_DRIVER_PROCESS_H

#include "driver/words.h"

#include <signal.h>

typedef struct {
    int status;       /* the exit status, if `signal` is 0 */
    int signal;       /* that killed the child */
    int interruption; /* a signal that was meant to end us, and was passed on to the child */
} Outcome;

typedef struct {
    const char *directory; /* NULL for ours */
    GString *errors;       /* collects standard error, if not NULL */
} Surroundings;

/* SIGCHLD, and the signals that would end this process. */
sigset_t awaited_signals(void);

/* False only if the program could not be started. */
bool process_run(const Words *command, Surroundings surroundings, Outcome *outcome, GError **error);

/* Returns only on failure. */
bool process_become(const Words *command, GError **error);

bool outcome_is_success(Outcome outcome);

/* The status that a shell would see. Ends this process if it was interrupted, so clean up first. */
int outcome_pass_on(Outcome outcome);

#endif
