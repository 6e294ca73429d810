/* Writes the files of a trace that are not a rank's own. */
#include "driver/run_folder.h"

#include "driver/messages.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { BYTES_PER_MEGABYTE = 1 << 20 };

static bool is_log_name(const char *name)
{
    const char *ending = name + strspn(name, "0123456789");
    return strcmp(name, LOG_JOB) == 0 ||
           (ending > name && is_one_of(ending, LIST("." LOG_CALLS, "." LOG_OUTPUT, "." LOG_PLAN)));
}

char *make_kept_folder(const char *name, GError **error)
{
    g_autoptr(GDir) folder =
        g_mkdir_with_parents(name, 0777) == 0 ? g_dir_open(name, 0, NULL) : NULL;
    if (!folder) {
        fail(error, "cannot keep the trace in %s: %s", name, g_strerror(errno));
        return NULL;
    }
    g_autoptr(Words) earlier = words_new();
    for (const char *file; (file = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(name, file, NULL);
        g_auto(LogReader) reader = {0};
        if (!is_log_name(file))
            continue;
        if (!log_open(&reader, path, NULL)) {
            fail(error, "cannot keep the trace in %s: %s is in the way", name, path);
            return NULL;
        }
        words_add(earlier, path);
    }
    for (guint i = 0; i < earlier->len; i++)
        unlink(words_at(earlier, i));
    return g_canonicalize_filename(name, NULL);
}

GByteArray *job_log(const RunRequest *request)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (guint i = 0; i < request->command->len; i++)
        g_string_append_len(words, words_at(request->command, i),
                            strlen(words_at(request->command, i)) + 1);
    GByteArray *log = log_new();
    log_append(log,
               (LogEntry){ENTRY_JOB, .tag = request->size,
                          .number = (int64_t)request->trace_megabytes * BYTES_PER_MEGABYTE,
                          .time = log_clock()},
               words->str, words->len);
    return log;
}

bool save_job_log(const GByteArray *log, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, LOG_JOB, NULL);
    return g_file_set_contents_full(path, (const char *)log->data, log->len,
                                    G_FILE_SET_CONTENTS_NONE, 0666, error);
}

bool trim_logs(const Journal *journal, const char *folder, GError **error)
{
    for (uint32_t i = 0; i < journal->size; i++) {
        g_autofree char *path = log_path(folder, i, LOG_CALLS);
        uint64_t length = journal->ranks[i].header.length;
        if (length > 0 && truncate(path, length) != 0)
            return fail(error, "cannot write %s: %s", path, g_strerror(errno));
    }
    return true;
}
