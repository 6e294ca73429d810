/* What mpiexec starts for each rank. It runs the job's command with the library preloaded, passes
 * its output on, and logs that output and how the process ended.
 *
 *     rank FOLDER
 *
 * When one rank fails, mpiexec kills the process groups of all. So the logging is done by a child
 * in a group of its own, which lives to pass on the program's last words. */
#include "runtime/settings.h"
#include "trace/log.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_NOT_STARTED = 127, PIPE_BYTES = 1 << 16 };

typedef struct {
    const char *folder;
    char **command;
    uint32_t rank;
    int64_t limit;
    int log;
    GByteArray *unwritten;
    int64_t written;
    int pipes[STREAM_COUNT][2];
} Starter;

static int complain(const char *what, const char *cause)
{
    fprintf(stderr, "spmd: error: %s: %s\n", what, cause);
    return EXIT_NOT_STARTED;
}

static void write_all(int descriptor, const void *data, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t count = write(descriptor, (const char *)data + done, length - done);
        if (count < 0 && errno == EAGAIN)
            poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1);
        else if (count < 0 && errno != EINTR)
            return;
        done += MAX(count, 0);
    }
}

static void add_entry(Starter *starter, LogEntry entry, const void *data, size_t length)
{
    log_append(starter->unwritten, entry, data, length);
    write_all(starter->log, starter->unwritten->data, starter->unwritten->len);
    starter->written += starter->unwritten->len;
    g_byte_array_set_size(starter->unwritten, 0);
}

static void set_number(const char *name, int64_t number)
{
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, number);
    g_setenv(name, text, true);
}

static void prepend(const char *name, const char *item)
{
    const char *others = g_getenv(name);
    g_autofree char *list = g_strjoin(":", item, others && *others ? others : NULL, NULL);
    g_setenv(name, list, true);
}

static int become_program(const Starter *starter)
{
    /* LD_PRELOAD cannot hold a path with a space. */
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *libraries = g_path_get_dirname(self);
    prepend("LD_LIBRARY_PATH", libraries);
    prepend("LD_PRELOAD", RUNTIME_LIBRARY);
    g_setenv(SETTING_FOLDER, starter->folder, true);
    set_number(SETTING_RANK, starter->rank);
    set_number(SETTING_LIMIT, starter->limit);
    for (int i = 0; i < STREAM_COUNT; i++) {
        dup2(starter->pipes[i][1], STDOUT_FILENO + i);
        set_number(i == 0 ? SETTING_OUTPUT : SETTING_ERRORS, dup(starter->pipes[i][0]));
    }
    execvp(starter->command[0], starter->command);
    return complain(starter->command[0], g_strerror(errno));
}

/* The time is taken first, since the rank goes on as soon as the pipe is empty. */
static void pass_on(Starter *starter, int stream)
{
    char text[PIPE_BYTES];
    LogEntry entry = {ENTRY_PRINT, .tag = STDOUT_FILENO + stream, .time = log_clock()};
    ssize_t length = read(starter->pipes[stream][0], text, sizeof text);
    if (length <= 0)
        return;
    if (starter->written + 2 * (int64_t)sizeof text < starter->limit) {
        add_entry(starter, entry, text, length);
    } else if (starter->written < starter->limit) {
        add_entry(starter, (LogEntry){ENTRY_GAP, .time = entry.time}, NULL, 0);
        starter->written = starter->limit;
    }
    write_all(entry.tag, text, length);
}

/* Ends this process as the other one ended. */
static int imitate(int status)
{
    if (WIFSIGNALED(status)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        sigset_t none;
        sigemptyset(&none);
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
        sigprocmask(SIG_SETMASK, &none, NULL);
    }
    return WEXITSTATUS(status);
}

static int watch(Starter *starter, pid_t program, const sigset_t *signals)
{
    struct pollfd sources[] = {{starter->pipes[0][0], POLLIN, 0},
                               {starter->pipes[1][0], POLLIN, 0},
                               {signalfd(-1, signals, 0), POLLIN, 0}};
    int status = 0;
    for (bool has_ended = false; !has_ended;) {
        poll(sources, G_N_ELEMENTS(sources), -1);
        struct signalfd_siginfo received;
        if (sources[STREAM_COUNT].revents &&
            read(sources[STREAM_COUNT].fd, &received, sizeof received) > 0) {
            if (received.ssi_signo == SIGTERM)
                kill(program, SIGKILL);
            has_ended = waitpid(program, &status, WNOHANG) == program;
        }
        for (int i = 0; i < STREAM_COUNT; i++)
            if (sources[i].revents || has_ended)
                pass_on(starter, i);
    }
    add_entry(starter,
              (LogEntry){ENTRY_EXIT, .tag = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                         .number = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                         .time = log_clock()},
              NULL, 0);
    return imitate(status);
}

/* Like fork, but the child gets that signal when this process ends. */
static pid_t fork_dependant(int signal)
{
    pid_t parent = getpid(), child = fork();
    if (child == 0 && (prctl(PR_SET_PDEATHSIG, signal) != 0 || getppid() != parent))
        _exit(EXIT_NOT_STARTED);
    return child;
}

static int run_and_log(Starter *starter, const sigset_t *program_mask)
{
    for (int i = 0; i < STREAM_COUNT; i++)
        if (pipe2(starter->pipes[i], O_CLOEXEC) != 0 ||
            fcntl(starter->pipes[i][0], F_SETFL, O_NONBLOCK) != 0)
            return complain("cannot make a pipe", g_strerror(errno));
    pid_t program = fork_dependant(SIGKILL);
    if (program < 0)
        return complain("cannot start a rank", g_strerror(errno));
    if (program == 0) {
        sigprocmask(SIG_SETMASK, program_mask, NULL);
        return become_program(starter);
    }
    setpgid(0, 0);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    return watch(starter, program, &signals);
}

static bool find_rank(uint32_t *rank)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "PMI_ID",
                                        "SLURM_PROCID"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_getenv(names[i])) {
            *rank = g_ascii_strtoull(g_getenv(names[i]), NULL, 10);
            return true;
        }
    }
    return false;
}

int main(int argc, char **argv)
{
    Starter starter = {argv[argc > 1], .unwritten = log_new()};
    g_autofree char *job_path = g_build_filename(starter.folder, LOG_JOB, NULL);
    g_auto(LogReader) reader = {0};
    const LogEntry *job = log_open(&reader, job_path, NULL) ? log_next(&reader) : NULL;
    if (!job)
        return complain(job_path, "this rank cannot read the job; all must run on one machine");
    if (!find_rank(&starter.rank))
        return complain("cannot start a rank", "mpiexec does not say which it is");
    starter.command = log_words(job);
    starter.limit = job->number;
    g_autofree char *log_name = log_path(starter.folder, starter.rank, LOG_OUTPUT);
    starter.log = open(log_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (starter.log < 0)
        return complain(log_name, g_strerror(errno));
    add_entry(&starter, (LogEntry){ENTRY_PRINT, .tag = STDOUT_FILENO}, NULL, 0);

    /* A signal to the group is the program's to answer. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    signal(SIGCHLD, SIG_DFL);
    pid_t logger = fork_dependant(SIGTERM);
    if (logger == 0)
        return run_and_log(&starter, &before);
    int status;
    if (logger < 0 || waitpid(logger, &status, 0) < 0)
        return complain("cannot start a rank", g_strerror(errno));
    return imitate(status);
}
