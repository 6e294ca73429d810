/* Forks, kills and collects jobs. */
#include "lsp/job.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int nameless_file_new(void)
{
    return memfd_create("spmd", MFD_CLOEXEC);
}

char *descriptor_path(int descriptor)
{
    return g_strdup_printf("/proc/self/fd/%d", descriptor);
}

void descriptor_clear(int *descriptor)
{
    if (*descriptor > 0)
        close(*descriptor);
    *descriptor = 0;
}

static bool become_child(const Job *job, pid_t server)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == server &&
           dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0 &&
           dup2(job->output, STDOUT_FILENO) >= 0 && dup2(job->errors, STDERR_FILENO) >= 0;
}

static void forget(Job *job)
{
    descriptor_clear(&job->output);
    descriptor_clear(&job->errors);
    job->process = 0;
}

bool job_start(Job *job, int (*work)(void *data), void *data, GError **error)
{
    pid_t server = getpid();
    *job = (Job){-1, nameless_file_new(), nameless_file_new()};
    if (job->output >= 0 && job->errors >= 0)
        job->process = fork();
    if (job->process == 0) {
        int status = become_child(job, server) ? work(data) : 1;
        fflush(stdout);
        _exit(status);
    }
    if (job->process > 0) {
        /* The child does the same, and either may come first. */
        setpgid(job->process, job->process);
        return true;
    }
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), "cannot start a process: %s",
                g_strerror(errno));
    forget(job);
    return false;
}

void job_cancel(Job *job)
{
    if (job->process > 0)
        kill(-job->process, SIGKILL);
    forget(job);
}

static GString *contents_of(int descriptor)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(descriptor, false, NULL);
    return file ? g_string_new_len(g_mapped_file_get_contents(file),
                                   (gssize)g_mapped_file_get_length(file))
                : g_string_new(NULL);
}

JobEnd job_end(Job *job, int status)
{
    JobEnd end = {contents_of(job->output), contents_of(job->errors), NULL};
    if (WIFSIGNALED(status))
        end.failure = g_strdup(g_strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) != 0)
        end.failure = g_strdup_printf("exit status %d", WEXITSTATUS(status));
    forget(job);
    return end;
}

void job_end_clear(JobEnd *end)
{
    g_string_free(end->output, true);
    g_string_free(end->errors, true);
    g_free(end->failure);
}
