/* The reader of a real run's logs, and all that is worked out from them.
 *
 * An input is the logs of a job of two, one after the other. Few mutations keep an entry's check
 * right, so each log is stored anew with right ones, as far as it can be cut into entries. */
#include "report/page.h"
#include "testsuite/fuzz/target.h"
#include "trace/journal.h"

#include <glib/gstdio.h>
#include <string.h>

enum { FEW_EVENTS = 12, ALL_EVENTS = 20000, MOST_RANKS = 8 };

static GByteArray *resealed(const uint8_t *data, size_t size)
{
    size_t at = MIN(size, sizeof(LogHeader));
    GByteArray *log = g_byte_array_append(g_byte_array_new(), data, at);
    if (at == sizeof(LogHeader))
        ((LogHeader *)log->data)->length = 0;
    for (LogEntry entry; size - at >= sizeof entry; at += log_entry_bytes(entry.length)) {
        memcpy(&entry, data + at, sizeof entry);
        if (size - at < log_entry_bytes(entry.length))
            break;
        if (entry.kind == ENTRY_JOB)
            entry.tag = MIN(entry.tag, MOST_RANKS);
        log_append(log, entry, data + at + sizeof entry, entry.length);
    }
    return g_byte_array_append(log, data + at, size - at);
}

static void work_out(Journal *journal)
{
    g_assert_cmpuint(journal_standstill(journal).count, <=, journal->size);
    journal_failure(journal);
    for (uint32_t rank = 0; rank < journal->size; rank++) {
        journal_truncated(journal, rank);
        journal_unreceived(journal, rank);
    }
    Sources *sources = sources_new();
    g_autoptr(GHashTable) readable = g_hash_table_new(g_str_hash, g_str_equal);
    sources_restrict(sources, readable);
    for (guint i = 0; i < 2; i++)
        json_decref(page_run("", "", journal_trace(journal, i ? ALL_EVENTS : FEW_EVENTS), sources));
    sources_free(sources);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {LOG_JOB, "0." LOG_CALLS, "0." LOG_OUTPUT, "1." LOG_CALLS,
                                        "1." LOG_OUTPUT};
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const uint8_t *end = data + size; data < end && paths->len < G_N_ELEMENTS(names);) {
        const uint8_t *next = memmem(data + 1, end - data - 1, LOG_MAGIC, sizeof LOG_MAGIC);
        next = next ? next : end;
        g_autoptr(GByteArray) log = resealed(data, next - data);
        char *path = g_build_filename(folder, names[paths->len], NULL);
        g_ptr_array_add(paths, path);
        g_file_set_contents_full(path, (const char *)log->data, log->len, G_FILE_SET_CONTENTS_NONE,
                                 0600, NULL);
        data = next;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Journal) journal = journal_read(folder, &error);
    for (guint i = 0; i < paths->len; i++)
        g_remove(paths->pdata[i]);
    g_rmdir(folder);
    if (journal)
        work_out(journal);
    else
        expect_one_line(error);
    return 0;
}
