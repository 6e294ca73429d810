/* Writes and reads the entries of a log. The runtime library has this file too. */
#include "trace/log.h"

#include <string.h>
#include <time.h>

G_STATIC_ASSERT(sizeof(LogHeader) == 48 && sizeof(LogEntry) == 48);

uint64_t log_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

char *log_path(const char *folder, uint32_t rank, const char *ending)
{
    return g_strdup_printf("%s/%u.%s", folder, rank, ending);
}

static uint16_t check_of(const LogEntry *entry)
{
    uint64_t hash = log_mix(entry->kind << 8 | entry->flags, (uint64_t)entry->length << 16);
    for (size_t at = 8; at < log_entry_bytes(entry->length); at += 8) {
        uint64_t word;
        memcpy(&word, (const char *)entry + at, sizeof word);
        hash = log_mix(hash, word);
    }
    return hash >> 48;
}

void log_store(void *to, const LogEntry *entry, const void *data, size_t length)
{
    LogEntry *stored = to;
    *stored = *entry;
    stored->length = length;
    if (length > 0) {
        memset((char *)to + log_entry_bytes(length) - 8, 0, 8);
        memcpy(stored + 1, data, length);
    }
    stored->check = check_of(stored);
}

GByteArray *log_new(void)
{
    LogHeader header = {LOG_MAGIC, .version = LOG_VERSION};
    return g_byte_array_append(g_byte_array_new(), (const guint8 *)&header, sizeof header);
}

void log_append(GByteArray *log, LogEntry entry, const void *data, size_t length)
{
    guint end = log->len;
    g_byte_array_set_size(log, end + log_entry_bytes(length));
    log_store(log->data + end, &entry, data, length);
}

bool log_open(LogReader *reader, const char *path, GError **error)
{
    *reader = (LogReader){.position = sizeof(LogHeader)};
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, &reader->contents, &reader->end, &cause)) {
        bool is_absent = g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_NOENT);
        g_set_error_literal(error, LOG_ERROR, is_absent ? LOG_ERROR_ABSENT : LOG_ERROR_DAMAGED,
                            cause->message);
        return false;
    }
    LogHeader *header = &reader->header;
    memcpy(header, reader->contents, MIN(reader->end, sizeof *header));
    if (reader->end < sizeof *header || memcmp(header->magic, LOG_MAGIC, sizeof LOG_MAGIC) != 0) {
        g_set_error(error, LOG_ERROR, LOG_ERROR_DAMAGED, "%s is not a trace, or is damaged", path);
        return false;
    }
    if (header->version != LOG_VERSION) {
        g_set_error(error, LOG_ERROR, LOG_ERROR_NEWER,
                    "%s has trace format %u, but this version of SPMDClang reads only format %d",
                    path, header->version, LOG_VERSION);
        return false;
    }
    if (header->length != 0) {
        reader->is_damaged = header->length > reader->end || header->length < sizeof *header;
        reader->end = reader->is_damaged ? reader->end : header->length;
    }
    return true;
}

const LogEntry *log_next(LogReader *reader)
{
    size_t left = reader->end - reader->position;
    if (left == 0)
        return NULL;
    const LogEntry *entry = (const LogEntry *)(reader->contents + reader->position);
    if (left < sizeof *entry || left < log_entry_bytes(entry->length) || entry->kind == 0 ||
        entry->check != check_of(entry) || log_data(entry)[entry->length] != '\0') {
        reader->is_damaged = true;
        return NULL;
    }
    reader->position += log_entry_bytes(entry->length);
    return entry;
}

void log_close(LogReader *reader)
{
    g_clear_pointer(&reader->contents, g_free);
}

char **log_words(const LogEntry *entry)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (size_t at = 0; at < entry->length; at += strlen(log_data(entry) + at) + 1)
        g_strv_builder_add(words, log_data(entry) + at);
    return g_strv_builder_end(words);
}
