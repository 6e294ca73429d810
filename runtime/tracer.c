/* The context: it starts at the first call, so that a shell around the program stays untraced. */
#include "runtime/tracer.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* In nanoseconds. */
enum { FASTEST_WRITE = 300, OUTPUT_PATIENCE = 1000000000, OUTPUT_PAUSE = 20000 };

/* A preloaded library has no caller that could hand it a context. */
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
Tracer tracer = {PTHREAD_ONCE_INIT, .lock = PTHREAD_MUTEX_INITIALIZER};

/* A line then leaves the process when it is printed, and survives a crash. */
__attribute__((constructor)) static void buffer_by_lines(void)
{
    if (getenv(SETTING_FOLDER))
        setvbuf(stdout, NULL, _IOLBF, 0);
}

static int64_t setting(const char *name)
{
    const char *value = getenv(name);
    return value ? g_ascii_strtoll(value, NULL, 10) : -1;
}

static uint64_t pipe_node(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode) ? status.st_ino : 0;
}

static void leave_child_untraced(void)
{
    tracer.log = NULL;
}

/* Handles differ between MPIs, so nothing can be done for a program that has another. */
static void refuse_other_mpi(void)
{
    Dl_info self, ours, theirs;
    if (!dladdr(&tracer, &self) ||
        !dladdr(dlsym(dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD), "PMPI_Init"), &ours) ||
        !dladdr(dlsym(RTLD_DEFAULT, "PMPI_Init"), &theirs) || ours.dli_fbase == theirs.dli_fbase)
        return;
    g_autofree char *reason = g_strdup_printf(
        "it uses the MPI in %s, but this SPMDClang was built for %s; configure one with "
        "-DSPMD_MPICC=PATH for the other",
        theirs.dli_fname, ours.dli_fname);
    writer_add(&(LogEntry){.kind = ENTRY_REFUSAL}, reason, strlen(reason));
    _exit(EXIT_FAILURE);
}

static void start(void)
{
    const char *folder = getenv(SETTING_FOLDER);
    if (!folder)
        return;
    tracer.rank = setting(SETTING_RANK);
    tracer.limit = setting(SETTING_LIMIT);
    g_autofree char *path = log_path(folder, tracer.rank, LOG_CALLS);
    g_autofree char *plan = log_path(folder, tracer.rank, LOG_PLAN);
    if (!writer_open(path))
        return;
    refuse_other_mpi();
    for (int i = 0; i < STREAM_COUNT; i++) {
        int descriptor = setting(i == 0 ? SETTING_OUTPUT : SETTING_ERRORS);
        tracer.stream_nodes[i] = pipe_node(descriptor);
        tracer.streams[i] = (struct pollfd){tracer.stream_nodes[i] ? descriptor : -1, POLLIN, 0};
    }
    GHashTable **tables[] = {&tracer.sites,
                             &tracer.modules,
                             &tracer.scopes[HANDLE_COMMUNICATOR],
                             &tracer.scopes[HANDLE_WINDOW],
                             &tracer.scopes[HANDLE_FILE],
                             &tracer.makings,
                             &tracer.groups,
                             &tracer.types,
                             &tracer.derived_types,
                             &tracer.requests,
                             &tracer.polling.failed,
                             &tracer.polling.peeked};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        *tables[i] = g_hash_table_new(NULL, NULL);
    tracer.threads = g_ptr_array_new();
    tracer.call_counts = g_new0(int64_t, wrapped_count);
    tracer.world = MPI_GROUP_NULL;
    tracer.direct = MPI_COMM_NULL;
    plan_load(plan);
    pthread_key_create(&tracer.thread_key, NULL);
    pthread_atfork(NULL, NULL, leave_child_untraced);
}

Thread *tracer_thread(void)
{
    pthread_once(&tracer.once, start);
    if (!tracer.log)
        return NULL;
    Thread *thread = pthread_getspecific(tracer.thread_key);
    if (thread)
        return thread;
    thread = g_new(Thread, 1);
    *thread = (Thread){gettid(), .awaited = g_array_new(false, false, sizeof(uint32_t)),
                       .requests = g_ptr_array_new(),
                       .statuses = g_array_new(false, true, sizeof(MPI_Status)),
                       .masked = g_array_new(false, false, sizeof(MPI_Request))};
    pthread_setspecific(tracer.thread_key, thread);
    pthread_mutex_lock(&tracer.lock);
    g_ptr_array_add(tracer.threads, thread);
    pthread_mutex_unlock(&tracer.lock);
    return thread;
}

void tracer_note_progress(void)
{
    if (tracer.log)
        tracer.log->progress++;
}

/* The program may have closed the descriptor, and opened something else. */
static bool has_unread_output(void)
{
    struct pollfd streams[STREAM_COUNT];
    memcpy(streams, tracer.streams, sizeof streams);
    if (poll(streams, STREAM_COUNT, 0) <= 0)
        return false;
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams[i].revents & POLLIN && pipe_node(streams[i].fd) == tracer.stream_nodes[i])
            return true;
    return false;
}

/* The process that reads the rank's output notes the time. Waiting until it has done so is what
 * puts a printed line before the next call. */
uint64_t tracer_settle_output(const Thread *thread)
{
    uint64_t start = log_clock(), now = start;
    if (__fpending(stdout) > 0)
        fflush(stdout);
    else if (now - thread->returned < FASTEST_WRITE)
        return now;
    while (has_unread_output() && now - start < OUTPUT_PATIENCE) {
        nanosleep(&(struct timespec){.tv_nsec = OUTPUT_PAUSE}, NULL);
        now = log_clock();
    }
    return log_clock();
}

static Definition *module_of(const struct link_map *map)
{
    Definition *module = g_hash_table_lookup(tracer.modules, map);
    if (module)
        return module;
    char *path = realpath(map->l_name[0] ? map->l_name : "/proc/self/exe", NULL);
    struct stat status = {0};
    if (path)
        stat(path, &status);
    module = g_new(Definition, 1);
    *module = (Definition){{ENTRY_MODULE, .length = path ? strlen(path) : 0, .id = ++tracer.last_id,
                            .number = status.st_size, .time = status.st_mtime},
                           .data = path};
    g_hash_table_insert(tracer.modules, (void *)map, module);
    return module;
}

Site *tracer_site(const void *address, const char *function, uint8_t flags)
{
    Site *first = g_hash_table_lookup(tracer.sites, address);
    for (Site *site = first; site; site = site->next)
        if (site->definition.data == function)
            return site;
    Site *site = g_new(Site, 1);
    *site = (Site){
        {{ENTRY_SITE, flags, .length = strlen(function), .id = ++tracer.last_id}, .data = function},
        .next = first};
    Dl_info symbol;
    struct link_map *map;
    if (dladdr1(address, &symbol, (void **)&map, RTLD_DL_LINKMAP)) {
        site->module = module_of(map);
        site->definition.entry.owner = site->module->entry.id;
        site->definition.entry.number = (uintptr_t)address - map->l_addr;
    }
    g_hash_table_insert(tracer.sites, (void *)address, site);
    return site;
}
