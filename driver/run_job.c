/* Starts mpiexec under a keeper: a process that adopts whatever the job leaves behind. So its
 * children are the job's processes and no others, and it ends them even if `spmd` is killed. */
#include "driver/run_job.h"

#include "driver/config.h"
#include "driver/installation.h"
#include "driver/messages.h"
#include "driver/process.h"
#include "driver/run_watch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define STOP_SIGNAL SIGUSR1

enum { GLANCE_NANOSECONDS = 100000000, GLANCES_TO_TIDY_UP = 30, EXIT_NOT_STARTED = 127 };

typedef struct {
    Words *command;
    bool is_own;   /* it is the MPI's mpiexec, and we choose its settings */
    bool is_hydra; /* MPICH's */
} Launcher;

static char *own_mpiexec(void)
{
    g_autofree char *folder = g_path_get_dirname(SPMD_MPICC);
    g_autofree char *wrapper = g_path_get_basename(SPMD_MPICC);
    g_autoptr(GString) name = g_string_new(wrapper);
    if (g_string_replace(name, "mpicc", "mpiexec", 1) == 0)
        g_string_assign(name, "mpiexec");
    return g_build_filename(folder, name->str, NULL);
}

static bool choose_launcher(const RunRequest *request, const char *folder, Launcher *launcher,
                            GError **error)
{
    Words *command = launcher->command;
    g_autofree char *own = own_mpiexec();
    launcher->is_own = request->mpiexec->len == 0;
    if (launcher->is_own)
        words_add(command, own);
    words_add_all(command, request->mpiexec);
    g_autofree char *found = g_find_program_in_path(words_at(command, 0));
    if (!found)
        return fail(error, "cannot run %s; name the MPI's launcher with --mpiexec=COMMAND",
                    words_at(command, 0));
    char *real = realpath(found, NULL);
    launcher->is_hydra = real && g_str_has_suffix(real, "hydra");
    free(real);
    if (launcher->is_own && launcher->is_hydra)
        words_add_split(command, "-launcher fork -iface lo -hosts 127.0.0.1", "", NULL);
    words_add_all(command, request->mpiexec_flags);
    g_autofree char *starter = installed_path(INSTALLED_RANK_STARTER);
    if (!g_file_test(starter, G_FILE_TEST_IS_EXECUTABLE))
        return fail(error, "cannot run %s, which is part of SPMDClang", starter);
    words_add(command, "-n");
    words_add_printf(command, "%u", request->size);
    words_add(command, starter);
    words_add(command, folder);
    return true;
}

/* Each library ignores the others' settings, and the user's own win. */
static void stay_on_this_machine(void)
{
    static const char *const settings[][2] = {
        {"UCX_TLS", "self,sm"},
        {"FI_TCP_IFACE", "lo"},
        {"FI_SOCKETS_IFACE", "lo"},
        {"OMPI_MCA_pml", "ob1"},
        {"OMPI_MCA_btl", "^tcp,openib,ofi,uct,usnic"},
        {"OMPI_MCA_oob_tcp_if_include", "lo"},
        {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
        {"PRTE_MCA_oob_tcp_if_include", "lo"},
        {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        g_setenv(settings[i][0], settings[i][1], false);
}

static void become_launcher(const Launcher *launcher, const TraceInputs *inputs)
{
    if (launcher->is_own)
        stay_on_this_machine();
    for (const char *const *set = inputs ? inputs->environment : NULL; set && *set; set++)
        putenv((char *)*set);
    if (inputs && inputs->typed) {
        int typed = memfd_create("typed", MFD_CLOEXEC);
        if (pwrite(typed, inputs->typed, strlen(inputs->typed), 0) >= 0)
            dup2(typed, STDIN_FILENO);
    }
    g_autoptr(GError) error = NULL;
    process_become(launcher->command, &error);
    say_error("%s", error->message);
    _exit(EXIT_NOT_STARTED);
}

static void kill_children(void)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; processes && (name = g_dir_read_name(processes));) {
        g_autofree char *folder = g_build_filename("/proc", name, NULL);
        TaskState task;
        if (g_ascii_isdigit(*name) && task_state(folder, &task) && task.parent == getpid())
            kill(g_ascii_strtoll(name, NULL, 10), SIGKILL);
    }
}

/* Waits a moment for a signal. 0 if none comes. */
static int glance(const sigset_t *signals)
{
    int signal = sigtimedwait(signals, NULL, &(struct timespec){.tv_nsec = GLANCE_NANOSECONDS});
    return MAX(signal, 0);
}

/* Returns the launcher's status once no process of the job is left. */
static int keep(pid_t launcher, bool is_hydra)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, STOP_SIGNAL);
    int result = EXIT_NOT_STARTED, glances_left = -1;
    for (;;) {
        int status;
        pid_t ended;
        while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
            if (ended != launcher)
                continue;
            result = outcome_pass_on(
                (Outcome){WEXITSTATUS(status), WIFSIGNALED(status) ? WTERMSIG(status) : 0, 0});
            glances_left = glances_left < 0 ? GLANCES_TO_TIDY_UP / 3 : glances_left;
        }
        if (ended < 0)
            return result;
        if (glances_left == 0)
            kill_children();
        int signal = glance(&signals);
        glances_left -= glances_left > 0 && signal == 0;
        /* Hydra has nothing to tidy up, and would report a crash. Others remove their files. */
        if (signal == STOP_SIGNAL && glances_left < 0) {
            kill(launcher, is_hydra ? SIGKILL : SIGTERM);
            glances_left = is_hydra ? 0 : GLANCES_TO_TIDY_UP;
        }
    }
}

static pid_t start_keeper(const Launcher *launcher, const TraceInputs *inputs,
                          const sigset_t *signals)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    pid_t parent = getpid(), keeper = fork();
    if (keeper != 0) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        return keeper;
    }
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, STOP_SIGNAL);
    pid_t child = getppid() == parent ? fork() : -1;
    if (child == 0) {
        sigprocmask(SIG_SETMASK, signals, NULL);
        become_launcher(launcher, inputs);
    }
    _exit(child < 0 ? EXIT_NOT_STARTED : keep(child, launcher->is_hydra));
}

void job_hold_signals(sigset_t *before)
{
    /* If our parent left SIGCHLD ignored, the child's status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    sigset_t signals = awaited_signals();
    sigprocmask(SIG_BLOCK, &signals, before);
}

bool job_run(const RunRequest *request, const char *folder, const TraceInputs *inputs,
             const sigset_t *signals, JobEnd *end, GError **error)
{
    g_autoptr(Words) command = words_new();
    Launcher launcher = {.command = command};
    if (!choose_launcher(request, folder, &launcher, error))
        return false;
    fflush(NULL);
    pid_t keeper = start_keeper(&launcher, inputs, signals);
    if (keeper < 0)
        return fail(error, "cannot run %s: %s", words_at(command, 0), g_strerror(errno));

    *end = (JobEnd){0};
    sigset_t awaited = awaited_signals();
    Watch *watch = watch_new(folder, request->size);
    gint64 deadline = g_get_monotonic_time() + (gint64)request->seconds * G_USEC_PER_SEC;
    int status = 0;
    while (end->ending == ENDING_UNKNOWN) {
        int signal = glance(&awaited);
        if (signal != 0 && signal != SIGCHLD)
            *end = (JobEnd){ENDING_INTERRUPTED, .interruption = signal};
        else if (waitpid(keeper, &status, WNOHANG) == keeper)
            *end = (JobEnd){ENDING_BY_ITSELF, .status = WEXITSTATUS(status)};
        else if (watch_sees_hang(watch))
            end->ending = ENDING_HANG;
        else if (request->seconds > 0 && g_get_monotonic_time() > deadline)
            end->ending = ENDING_OUT_OF_TIME;
    }
    watch_free(watch);
    if (end->ending != ENDING_BY_ITSELF) {
        kill(keeper, STOP_SIGNAL);
        waitpid(keeper, NULL, 0);
    }
    return true;
}
