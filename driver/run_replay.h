/* The checker's side of `spmd run --replay`: which finding to follow, and what came of it. */
#ifndef SPMD_DRIVER_RUN_REPLAY_H
#define SPMD_DRIVER_RUN_REPLAY_H

#include "driver/loading.h"
#include "driver/run_request.h"
#include "trace/journal.h"

typedef struct {
    CheckResult *result;
    const Finding *finding; /* or NULL */
    const Trace *witness;   /* or NULL */
} Replay;

/* Checks the program and prints the finding. The request gets the witness's process count and
 * arguments. The replay needs clearing even after a failure. */
bool replay_choose(Replay *replay, RunRequest *request, Program *program, GError **error);
void replay_clear(Replay *replay);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Replay, replay_clear)

bool replay_write_plans(const Replay *replay, const char *folder, uint32_t size, GError **error);

/* A line that starts with "reproduced" or "not reproduced", unless there was nothing to follow.
 * The journal owns it. */
const char *replay_outcome(const Replay *replay, Journal *journal, bool *is_reproduced);

#endif
