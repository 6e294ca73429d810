/* A job hangs if every live rank has been in the library without progress for a while, has had
 * the CPU to get on if it could, and the logs show nothing that would release one. The logs'
 * headers tell the first, so the logs themselves are read only for a job that stands still. */
#include "driver/run_watch.h"

#include "driver/messages.h"
#include "trace/journal.h"

#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SECOND UINT64_C(1000000000)

enum { SECONDS_BEFORE_NOTE = 20, SECONDS_BETWEEN_POLLS = 2, LEAST_TICKS = 5 };

typedef struct {
    LogHeader header; /* as last seen */
    uint64_t polled_at;
    uint64_t ticks; /* when the logs were read */
} Watched;

struct Watch {
    const char *folder;
    uint32_t size;
    Watched *ranks;
    uint64_t still_since;
    Journal *journal; /* read since then; or NULL */
    uint64_t patience;
    bool has_noted;
};

Watch *watch_new(const char *folder, uint32_t size)
{
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){folder, size, g_new0(Watched, size), .still_since = log_clock()};
    return watch;
}

void watch_free(Watch *watch)
{
    g_clear_pointer(&watch->journal, journal_free);
    g_free(watch->ranks);
    g_free(watch);
}

static char *read_in(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

bool task_state(const char *folder, TaskState *task)
{
    enum { STATE = 1, PARENT = 2, USER_TICKS = 12, SYSTEM_TICKS = 13 };
    g_autofree char *text = read_in(folder, "stat");
    const char *after_name = text ? strrchr(text, ')') : NULL;
    g_auto(GStrv) fields = g_strsplit(after_name ? after_name : "", " ", -1);
    if (g_strv_length(fields) <= SYSTEM_TICKS)
        return false;
    *task = (TaskState){*fields[STATE], g_ascii_strtoll(fields[PARENT], NULL, 10),
                        g_ascii_strtoull(fields[USER_TICKS], NULL, 10) +
                            g_ascii_strtoull(fields[SYSTEM_TICKS], NULL, 10)};
    return true;
}

static bool state_of(const Watched *rank, TaskState *task)
{
    g_autofree char *folder = g_strdup_printf("/proc/%u", rank->header.process);
    return rank->header.process != 0 && task_state(folder, task) && task->state != 'Z';
}

/* Whether the rank is as it was, and blocked or gone. */
static bool is_still(Watch *watch, uint32_t index, uint64_t now)
{
    Watched *rank = &watch->ranks[index];
    g_autofree char *path = log_path(watch->folder, index, LOG_CALLS);
    LogHeader header = {0}, before = rank->header;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0 && read(descriptor, &header, sizeof header) == sizeof header)
        rank->header = header;
    if (descriptor >= 0)
        close(descriptor);
    if (header.idle_polls != before.idle_polls)
        rank->polled_at = now;
    TaskState task;
    return header.progress == before.progress &&
           (header.open_calls > 0 || now - rank->polled_at < SECONDS_BETWEEN_POLLS * SECOND ||
            !state_of(rank, &task));
}

/* For another thread, or for an event, and with no time limit of the program's. */
static bool thread_is_blocked(const char *folder)
{
    enum { NUMBER = 0, FUTEX_TIMEOUT = 4 };
    g_autofree char *text = read_in(folder, "syscall");
    g_auto(GStrv) fields = g_strsplit(text ? text : "", " ", -1);
    if (g_strv_length(fields) <= FUTEX_TIMEOUT)
        return false;
    gint64 number = g_ascii_strtoll(fields[NUMBER], NULL, 10);
#ifdef SYS_epoll_wait
    if (number == SYS_epoll_wait)
        return true;
#endif
    return number == SYS_epoll_pwait ||
           (number == SYS_futex && g_ascii_strtoull(fields[FUTEX_TIMEOUT], NULL, 16) == 0);
}

static bool other_threads_are_blocked(const JournalRank *rank)
{
    g_autofree char *tasks = g_strdup_printf("/proc/%u/task", rank->header.process);
    g_autoptr(GDir) threads = g_dir_open(tasks, 0, NULL);
    const GPtrArray *calls = rank->open->len > 0 ? rank->open : rank->polls;
    for (const char *name; threads && (name = g_dir_read_name(threads));) {
        bool is_in_call = false;
        for (guint i = 0; i < calls->len; i++)
            is_in_call |=
                ((JournalCall *)calls->pdata[i])->entry->tag == g_ascii_strtoll(name, NULL, 10);
        g_autofree char *folder = g_build_filename(tasks, name, NULL);
        if (!is_in_call && !thread_is_blocked(folder))
            return false;
    }
    return true;
}

/* A rank that a debugger or a busy machine holds back may yet get on. */
static bool all_have_had_their_chance(const Watch *watch)
{
    for (uint32_t i = 0; i < watch->size; i++) {
        TaskState task;
        if (state_of(&watch->ranks[i], &task) && task.state != 'S' &&
            (task.state != 'R' || task.ticks < watch->ranks[i].ticks + LEAST_TICKS))
            return false;
    }
    return true;
}

static bool has_busy_thread(const Watch *watch)
{
    for (uint32_t i = 0; i < watch->size; i++) {
        const JournalRank *rank = &watch->journal->ranks[i];
        if (rank->header.flags & LOG_HAS_THREADS && !rank->exit && !other_threads_are_blocked(rank))
            return true;
    }
    return false;
}

static void read_logs(Watch *watch)
{
    watch->journal = journal_read(watch->folder, NULL);
    watch->patience = watch->journal ? journal_standstill(watch->journal).patience : NEVER;
    for (uint32_t i = 0; i < watch->size; i++) {
        TaskState task = {0};
        state_of(&watch->ranks[i], &task);
        watch->ranks[i].ticks = task.ticks;
    }
}

/* Such a rank is not seen to end, so its log must be read again. */
static bool lacks_a_rank(const Watch *watch)
{
    for (uint32_t i = 0; i < watch->size; i++) {
        TaskState task;
        if (!watch->journal->ranks[i].exit && !state_of(&watch->ranks[i], &task))
            return true;
    }
    return false;
}

bool watch_sees_hang(Watch *watch)
{
    uint64_t now = log_clock();
    bool are_still = true;
    for (uint32_t i = 0; i < watch->size; i++)
        are_still &= is_still(watch, i, now);
    if (!are_still || (watch->journal && lacks_a_rank(watch))) {
        watch->still_since = now;
        g_clear_pointer(&watch->journal, journal_free);
    }
    uint64_t waited = now - watch->still_since;
    if (waited < SECOND / 2)
        return false;
    if (!watch->journal) {
        read_logs(watch);
        return false;
    }
    if (has_busy_thread(watch)) {
        watch->still_since = now - SECOND / 2;
        return false;
    }
    if (waited >= watch->patience && all_have_had_their_chance(watch))
        return true;
    if (waited > SECONDS_BEFORE_NOTE * SECOND && !watch->has_noted) {
        say_note("no rank has left MPI for %d s, but one may still do so; Ctrl-C ends the job and "
                 "shows where they are",
                 SECONDS_BEFORE_NOTE);
        watch->has_noted = true;
    }
    return false;
}
