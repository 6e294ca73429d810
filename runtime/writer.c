/* The rank's log is a shared mapping of a file, so what is written survives any end of the process.
 *
 * A full log keeps its first three quarters, and writes the rest anew, starting with what is still
 * pending. So a hang can be recognised however long the program has run. */
#include "runtime/tracer.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { FIRST_BYTES = 1 << 16, MAX_GROWTH = 1 << 20 };

/* A write through the mapping to a full disk would kill the process. */
static bool allocate(uint64_t end)
{
    if (end > tracer.limit)
        return false;
    uint64_t size = MIN(MAX(end + MIN(end, MAX_GROWTH), FIRST_BYTES), tracer.limit);
    if (posix_fallocate(tracer.descriptor, tracer.allocated, size - tracer.allocated) != 0)
        return false;
    tracer.allocated = size;
    return true;
}

bool writer_open(const char *path)
{
    struct rlimit file_size;
    if (getrlimit(RLIMIT_FSIZE, &file_size) == 0)
        tracer.limit = MIN(tracer.limit, file_size.rlim_cur);
    tracer.descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (tracer.descriptor < 0 || !allocate(sizeof(LogHeader)))
        return false;
    LogHeader *log =
        mmap(NULL, tracer.limit, PROT_READ | PROT_WRITE, MAP_SHARED, tracer.descriptor, 0);
    if (log == MAP_FAILED)
        return false;
    *log = (LogHeader){LOG_MAGIC, LOG_VERSION, .length = sizeof *log, .process = getpid()};
    tracer.log = log;
    tracer.generation = 1;
    return true;
}

void writer_add(const LogEntry *entry, const void *data, size_t length)
{
    LogHeader *log = tracer.log;
    uint64_t start = log->length, end = start + log_entry_bytes(length);
    log->progress++;
    if (log->flags & LOG_IS_CUT || (end > tracer.allocated && !allocate(end))) {
        log->flags |= LOG_IS_CUT;
        return;
    }
    log_store((char *)log + start, entry, data, length);
    atomic_thread_fence(memory_order_release);
    log->length = end;
}

uint32_t writer_define(Definition *definition)
{
    if (!definition)
        return 0;
    if (definition->generation != tracer.generation)
        writer_add(&definition->entry, definition->data, definition->entry.length);
    definition->generation = tracer.generation;
    return definition->entry.id;
}

uint32_t writer_define_site(Site *site)
{
    writer_define(site->module);
    return writer_define(&site->definition);
}

void writer_add_call(LogEntry call, Site *site)
{
    call.name = writer_define_site(site);
    writer_add(&call, NULL, 0);
}

void writer_add_operation(Operation *operation)
{
    operation->entry.scope = writer_define(&operation->scope->definition);
    operation->entry.name = writer_define(operation->type);
    writer_add(&operation->entry, NULL, 0);
}

void writer_add_awaited(const Thread *thread)
{
    if (thread->awaited->len > 0)
        writer_add(&(LogEntry){ENTRY_AWAIT, .owner = thread->call.id}, thread->awaited->data,
                   thread->awaited->len * sizeof(uint32_t));
}

static void restate_call(LogEntry call, Site *site)
{
    call.flags |= CALL_IS_RESTATED;
    writer_add_call(call, site);
}

static bool is_open(uint32_t call)
{
    for (guint i = 0; i < tracer.threads->len; i++)
        if (((Thread *)tracer.threads->pdata[i])->call.id == call)
            return true;
    return false;
}

static void restate_scope(void *key, void *scope, void *data)
{
    (void)key, (void)data;
    writer_define(&((Scope *)scope)->definition);
}

static void restate(void)
{
    for (int kind = 0; kind < HANDLE_KIND_COUNT; kind++)
        if (tracer.scopes[kind])
            g_hash_table_foreach(tracer.scopes[kind], restate_scope, NULL);
    for (guint i = 0; i < tracer.threads->len; i++) {
        Thread *thread = tracer.threads->pdata[i];
        if (thread->call.id != 0)
            restate_call(thread->call, thread->site);
    }
    for (GList *link = tracer.pending.head; link; link = link->next) {
        Operation *operation = link->data;
        bool has_returned = !is_open(operation->poster.id);
        if (has_returned)
            restate_call(operation->poster, operation->site);
        writer_add_operation(operation);
        if (has_returned)
            writer_add(&(LogEntry){ENTRY_RETURN, .id = operation->poster.id,
                                   .time = operation->poster.time},
                       NULL, 0);
    }
    for (guint i = 0; i < tracer.threads->len; i++)
        if (((Thread *)tracer.threads->pdata[i])->call.id != 0)
            writer_add_awaited(tracer.threads->pdata[i]);
}

void writer_make_room(void)
{
    LogHeader *log = tracer.log;
    if (tracer.kept == 0 && log->length > tracer.limit / 4 * 3)
        tracer.kept = log->length;
    if (log->length <= tracer.limit / 16 * 15 || log->flags & LOG_IS_CUT)
        return;
    log->length = tracer.kept;
    tracer.generation++;
    writer_add(&(LogEntry){ENTRY_GAP, .time = log_clock()}, NULL, 0);
    restate();
    polling_forget();
    /* Otherwise every call would state it all again. */
    if (log->length > tracer.limit / 8 * 7)
        log->flags |= LOG_IS_CUT;
}
