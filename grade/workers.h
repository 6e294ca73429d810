/* Runs jobs side by side, each in a process group of its own, within limits on time and memory. */
#ifndef SPMD_GRADE_WORKERS_H
#define SPMD_GRADE_WORKERS_H

#include <signal.h>
#include <stdbool.h>

typedef struct {
    unsigned parallel;
    unsigned seconds;   /* of CPU time, for each process of a job; SIGXCPU then ends it */
    unsigned megabytes; /* for each process too */
    sigset_t awaited;   /* SIGCHLD and the signals that end the program; the caller blocks them */
} WorkLimits;

typedef enum { JOB_DONE, JOB_TIMED_OUT, JOB_CRASHED, JOB_NOT_STARTED } JobEnd;

typedef struct {
    unsigned first, end;                                     /* their numbers */
    void (*work)(void *context, unsigned job);               /* in the job's process */
    void (*finish)(void *context, unsigned job, JobEnd end); /* in ours, once its group is gone */
    void *context;
} Jobs;

/* False if a signal asked the program to end. No process is left then, and the signal is pending.
 */
bool workers_run(Jobs jobs, const WorkLimits *limits);

#endif
