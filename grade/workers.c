/* Forks a process for each job, and waits for whichever ends or is overdue first. */
#include "grade/workers.h"

#include "grade/basics.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGEST_WRITTEN_FILE = 256 * MEGABYTE, NANOSECONDS_PER_MICROSECOND = 1000 };

/* CPU time does not depend on what else the machine does. The clock is for what that misses: a job
 * that waits, or that starts one slow process after another. */
enum { PATIENCE_FACTOR = 5, PATIENCE_SECONDS = 60 };

/* Clang survives the first SIGXCPU. Another comes each second. */
enum { GRACE_SECONDS = 5 };

typedef struct {
    pid_t process; /* and its group */
    unsigned job;
    gint64 deadline;
} Worker;

static void limit(int resource, rlim_t most)
{
    setrlimit(resource, &(struct rlimit){most, most});
}

static void become_worker(const WorkLimits *limits)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#ifndef SPMD_SANITIZE /* ASan reserves terabytes of addresses */
    limit(RLIMIT_AS, (rlim_t)limits->megabytes * MEGABYTE);
#endif
    setrlimit(RLIMIT_CPU, &(struct rlimit){limits->seconds, limits->seconds + GRACE_SECONDS});
    limit(RLIMIT_FSIZE, LARGEST_WRITTEN_FILE);
    limit(RLIMIT_CORE, 0);
    int nothing = open("/dev/null", O_RDWR);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        dup2(nothing, stream);
    sigprocmask(SIG_UNBLOCK, &limits->awaited, NULL);
}

/* False if there is no process to be had. */
static bool start(Jobs jobs, unsigned job, const WorkLimits *limits, GArray *workers)
{
    pid_t process = fork();
    if (process == 0) {
        become_worker(limits);
        jobs.work(jobs.context, job);
        _exit(0);
    }
    if (process < 0)
        return false;
    /* Here too, so that the group exists whichever of the two runs first. */
    setpgid(process, process);
    gint64 patience = (gint64)limits->seconds * PATIENCE_FACTOR + PATIENCE_SECONDS;
    Worker worker = {process, job, g_get_monotonic_time() + patience * G_USEC_PER_SEC};
    g_array_append_val(workers, worker);
    return true;
}

/* Nothing may have reaped the worker yet: until then, no other group can have its number. */
static void end_group(const Worker *worker)
{
    kill(-worker->process, SIGKILL);
    while (waitpid(-worker->process, NULL, 0) > 0)
        continue;
}

static void collect(Jobs jobs, GArray *workers)
{
    for (guint i = workers->len; i-- > 0;) {
        Worker worker = g_array_index(workers, Worker, i);
        siginfo_t ending = {0};
        waitid(P_PID, worker.process, &ending, WEXITED | WNOHANG | WNOWAIT);
        if (!ending.si_pid && g_get_monotonic_time() < worker.deadline)
            continue;
        end_group(&worker);
        g_array_remove_index(workers, i);
        bool has_exited = ending.si_code == CLD_EXITED;
        bool is_done = has_exited && ending.si_status == 0;
        bool is_late = !ending.si_pid || (!has_exited && ending.si_status == SIGXCPU);
        jobs.finish(jobs.context, worker.job,
                    is_late   ? JOB_TIMED_OUT
                    : is_done ? JOB_DONE
                              : JOB_CRASHED);
    }
}

/* The oldest worker is the first, and has the nearest deadline. */
static int await_signal(const GArray *workers, const WorkLimits *limits)
{
    gint64 left = MAX(g_array_index(workers, Worker, 0).deadline - g_get_monotonic_time(), 0);
    struct timespec patience = {left / G_USEC_PER_SEC,
                                left % G_USEC_PER_SEC * NANOSECONDS_PER_MICROSECOND};
    return sigtimedwait(&limits->awaited, NULL, &patience);
}

bool workers_run(Jobs jobs, const WorkLimits *limits)
{
    /* A worker's orphans become ours, so that we can wait until they have stopped writing. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    g_autoptr(GArray) workers = g_array_new(false, false, sizeof(Worker));
    for (unsigned next = jobs.first; next < jobs.end || workers->len > 0;) {
        while (next < jobs.end && workers->len < limits->parallel &&
               start(jobs, next, limits, workers))
            next++;
        if (workers->len == 0) {
            jobs.finish(jobs.context, next++, JOB_NOT_STARTED);
            continue;
        }
        int received = await_signal(workers, limits);
        if (received > 0 && received != SIGCHLD) {
            for (guint i = 0; i < workers->len; i++)
                end_group(&g_array_index(workers, Worker, i));
            raise(received);
            return false;
        }
        collect(jobs, workers);
    }
    return true;
}
