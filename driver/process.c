/* Spawns and waits. Signals that would end the waiting process go to the child instead, so that
 * no compiler outlives its wrapper and the wrapper can remove its scratch files. */
#include "driver/process.h"

#include "driver/messages.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHELL_SIGNAL_BASE = 128 };

static char **argument_vector(const Words *command)
{
    char **vector = g_new0(char *, command->len + 1);
    for (guint i = 0; i < command->len; i++)
        vector[i] = command->pdata[i];
    return vector;
}

sigset_t awaited_signals(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        struct sigaction current;
        if (sigaction(endings[i], NULL, &current) == 0 && current.sa_handler != SIG_IGN)
            sigaddset(&set, endings[i]);
    }
    return set;
}

/* Returns an errno value. */
static int spawn(const Words *command, const char *directory, int errors, const sigset_t *mask,
                 pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (directory)
        posix_spawn_file_actions_addchdir_np(&actions, directory);
    if (errors >= 0)
        posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    g_autofree char **vector = argument_vector(command);
    int failure = posix_spawnp(child, vector[0], &actions, &attributes, vector, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static Outcome await(pid_t child, const sigset_t *signals)
{
    Outcome outcome = {0};
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        int received = sigwaitinfo(signals, NULL);
        if (received > 0 && received != SIGCHLD) {
            outcome.interruption = received;
            kill(child, received);
        }
    }
    if (WIFSIGNALED(status))
        outcome.signal = WTERMSIG(status);
    else
        outcome.status = WEXITSTATUS(status);
    return outcome;
}

static void append_file(GString *text, int descriptor)
{
    char block[4096];
    ssize_t length;
    for (off_t offset = 0; (length = pread(descriptor, block, sizeof block, offset)) > 0;
         offset += length)
        g_string_append_len(text, block, length);
}

bool process_run(const Words *command, Surroundings surroundings, Outcome *outcome, GError **error)
{
    /* If our parent left SIGCHLD ignored, the child's status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    sigset_t signals = awaited_signals(), before;
    sigprocmask(SIG_BLOCK, &signals, &before);

    int errors = surroundings.errors ? memfd_create("errors", MFD_CLOEXEC) : -1;
    pid_t child;
    int failure = spawn(command, surroundings.directory, errors, &before, &child);
    if (failure == 0)
        *outcome = await(child, &signals);
    if (errors >= 0) {
        append_file(surroundings.errors, errors);
        close(errors);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return failure == 0 ||
           fail(error, "cannot run %s: %s", words_at(command, 0), g_strerror(failure));
}

bool process_become(const Words *command, GError **error)
{
    g_autofree char **vector = argument_vector(command);
    execvp(vector[0], vector);
    return fail(error, "cannot run %s: %s", vector[0], g_strerror(errno));
}

bool outcome_is_success(Outcome outcome)
{
    return outcome.status == 0 && outcome.signal == 0 && outcome.interruption == 0;
}

int outcome_pass_on(Outcome outcome)
{
    if (outcome.interruption)
        raise(outcome.interruption);
    return outcome.signal ? SHELL_SIGNAL_BASE + outcome.signal : outcome.status;
}
