/* Takes the regions and values of <spmd/trace.h>. */
#include "include/spmd/trace.h"
#include "runtime/tracer.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

enum { MAX_NAME_BYTES = 200 };

static void add_mark(const void *address, EntryKind kind, const char *name, double number)
{
    Thread *thread = tracer_thread();
    if (!thread)
        return;
    char text[MAX_NAME_BYTES + G_ASCII_DTOSTR_BUF_SIZE + sizeof " = "];
    size_t length = name ? strnlen(name, MAX_NAME_BYTES) : 0;
    memcpy(text, name ? name : "", length);
    if (kind == ENTRY_VALUE) {
        char *digits = stpcpy(text + length, " = ");
        g_ascii_formatd(digits, G_ASCII_DTOSTR_BUF_SIZE, "%.15g", number);
        length = digits - text + strlen(digits);
    }
    LogEntry entry = {kind, .tag = thread->id, .time = tracer_settle_output(thread)};
    pthread_mutex_lock(&tracer.lock);
    writer_make_room();
    entry.name = writer_define_site(tracer_site(address, "MPI_Pcontrol", 0));
    writer_add(&entry, text, length);
    pthread_mutex_unlock(&tracer.lock);
    thread->returned = entry.time;
}

EXPORTED int MPI_Pcontrol(const int level, ...)
{
    if (level < SPMD_LEVEL_BEGIN || level > SPMD_LEVEL_VALUE)
        return PMPI_Pcontrol(level);
    va_list arguments;
    va_start(arguments, level);
    const char *name = va_arg(arguments, const char *);
    double number = va_arg(arguments, double);
    va_end(arguments);
    int error = errno;
    add_mark(__builtin_return_address(0),
             level == SPMD_LEVEL_BEGIN ? ENTRY_ENTER
             : level == SPMD_LEVEL_END ? ENTRY_LEAVE
                                       : ENTRY_VALUE,
             name, number);
    errno = error;
    return MPI_SUCCESS;
}
