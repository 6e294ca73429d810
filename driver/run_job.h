/* A job on the real MPI, from its start to the end of its last process. */
#ifndef SPMD_DRIVER_RUN_JOB_H
#define SPMD_DRIVER_RUN_JOB_H

#include "driver/run_request.h"
#include "trace/journal.h"

#include <signal.h>

typedef struct {
    Ending ending;
    int status;       /* of mpiexec, if it ended by itself */
    int interruption; /* the signal that was meant to end us; or 0 */
} JobEnd;

/* Blocks the signals that would end this process, so that it can end the job first, and draw it. */
void job_hold_signals(sigset_t *before);

/* `folder` holds the job's log. The job gets the mask `signals`. `inputs` may be NULL. */
bool job_run(const RunRequest *request, const char *folder, const TraceInputs *inputs,
             const sigset_t *signals, JobEnd *end, GError **error);

#endif
