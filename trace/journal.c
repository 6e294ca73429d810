/* Reads the logs of a run. A log is taken up to its first entry that is damaged or makes no sense.
 */
#include "trace/journal.h"

#include <string.h>
#include <unistd.h>

enum { MAX_RANKS = 1 << 16, MAX_LINE_BYTES = 2000 };

typedef struct {
    Journal *journal;
    uint32_t index;
    JournalRank *rank;
    GHashTable *definitions; /* const LogEntry *, by id */
    GHashTable *sites;
    GHashTable *pending;     /* JournalOperation * */
    JournalOperation **tail; /* of the last call's list */
    const JournalCall *tail_call;
    uint64_t last_time;
    bool follows_gap;
} Reading;

static void *find(GHashTable *table, uint32_t id)
{
    return g_hash_table_lookup(table, GUINT_TO_POINTER(id));
}

static void put(GHashTable *table, uint32_t id, const void *value)
{
    g_hash_table_insert(table, GUINT_TO_POINTER(id), (void *)value);
}

static const LogEntry *definition(const Reading *reading, uint32_t id, EntryKind kind)
{
    const LogEntry *entry = find(reading->definitions, id);
    return entry && entry->kind == kind ? entry : NULL;
}

static JournalCall *open_call(const Reading *reading, uint32_t id)
{
    for (guint i = reading->rank->open->len; i-- > 0;) {
        JournalCall *call = reading->rank->open->pdata[i];
        if (call->entry->id == id)
            return call;
    }
    return NULL;
}

static void add_item(Reading *reading, const LogEntry *entry, JournalCall *call, void *subject)
{
    JournalItem item = {entry, call, {subject}};
    g_array_append_val(reading->rank->items, item);
}

static bool is_peer(const Reading *reading, int32_t peer)
{
    return peer >= LOG_ANY && peer < (int32_t)reading->journal->size;
}

static bool read_scope(Reading *reading, const LogEntry *entry)
{
    const int32_t *ranks = (const int32_t *)log_data(entry);
    for (size_t i = 0; i < entry->length / sizeof *ranks; i++)
        if (ranks[i] < 0 || !is_peer(reading, ranks[i]))
            return false;
    put(reading->definitions, entry->id, entry);
    g_hash_table_insert(reading->rank->rounds, (void *)entry->number, GINT_TO_POINTER(entry->tag));
    return true;
}

static void read_site(Reading *reading, const LogEntry *entry)
{
    if (find(reading->sites, entry->id))
        return;
    JournalSite *site = ARENA_NEW(reading->journal->arena, JournalSite, 1);
    *site = (JournalSite){entry, definition(reading, entry->owner, ENTRY_MODULE),
                          .function = log_data(entry)};
    put(reading->sites, entry->id, site);
    g_ptr_array_add(reading->rank->sites, site);
}

static uint32_t thread_number(JournalRank *rank, int32_t id)
{
    if (!find(rank->threads, id))
        put(rank->threads, id, GUINT_TO_POINTER(g_hash_table_size(rank->threads) + 1));
    return GPOINTER_TO_UINT(find(rank->threads, id)) - 1;
}

static bool read_call(Reading *reading, const LogEntry *entry)
{
    JournalRank *rank = reading->rank;
    JournalSite *site = find(reading->sites, entry->name);
    if (!site)
        return false;
    JournalCall *call = ARENA_NEW(reading->journal->arena, JournalCall, 1);
    *call = (JournalCall){entry, site, reading->index, thread_number(rank, entry->tag),
                          .returned = NEVER};
    g_ptr_array_add(rank->calls, call);
    g_ptr_array_add(rank->open, call);
    rank->has_started_up |= (site->entry->flags & SITE_STARTS_UP) != 0;
    rank->has_shut_down |= (site->entry->flags & SITE_SHUTS_DOWN) != 0;
    add_item(reading, entry, call, NULL);
    return true;
}

static bool read_return(Reading *reading, const LogEntry *entry)
{
    JournalCall *call = open_call(reading, entry->id);
    if (!call)
        return false;
    call->returned = MAX(entry->time, call->entry->time);
    g_ptr_array_remove(reading->rank->open, call);
    if (entry->flags & CALL_FINDS_NOTHING)
        g_ptr_array_add(reading->rank->polls, call);
    else
        g_ptr_array_set_size(reading->rank->polls, 0);
    add_item(reading, entry, call, NULL);
    return true;
}

static void note_tag(JournalSite *site, const LogEntry *entry)
{
    if (!log_has_tag(entry))
        return;
    site->tag = !site->has_tag || site->tag == entry->tag ? entry->tag : LOG_NOBODY;
    site->has_tag = true;
}

static bool read_operation(Reading *reading, const LogEntry *entry)
{
    JournalCall *call = open_call(reading, entry->owner);
    const LogEntry *scope = definition(reading, entry->scope, ENTRY_SCOPE);
    bool needs_peer = entry->kind == ENTRY_SEND || entry->kind == ENTRY_ACCESS;
    if (!call || !scope || !is_peer(reading, entry->peer) || (needs_peer && entry->peer < 0))
        return false;
    JournalOperation *known = find(reading->pending, entry->id);
    if (known && call->entry->flags & CALL_IS_RESTATED && !(entry->flags & OPERATION_IS_AWAITED)) {
        known->is_lost = false;
        return true;
    }
    JournalOperation *operation = ARENA_NEW(reading->journal->arena, JournalOperation, 1);
    *operation = (JournalOperation){entry, scope, definition(reading, entry->name, ENTRY_TYPE),
                                    .call = call, .follows_gap = reading->follows_gap};
    if (reading->tail_call != call)
        for (reading->tail = &call->posted; *reading->tail;)
            reading->tail = &(*reading->tail)->next;
    *reading->tail = operation;
    reading->tail = &operation->next;
    reading->tail_call = call;
    put(reading->pending, entry->id, operation);
    g_ptr_array_add(reading->rank->operations, operation);
    if (entry->kind == ENTRY_JOIN && !(call->entry->flags & CALL_IS_RESTATED))
        g_hash_table_insert(reading->rank->rounds, (void *)scope->number,
                            GUINT_TO_POINTER(entry->tag + 1U));
    note_tag(call->site, entry);
    add_item(reading, entry, call, operation);
    return true;
}

static bool read_awaited(Reading *reading, const LogEntry *entry)
{
    JournalCall *call = open_call(reading, entry->owner);
    if (!call)
        return false;
    const uint32_t *ids = (const uint32_t *)log_data(entry);
    call->awaited_count = entry->length / sizeof *ids;
    call->awaited = ARENA_NEW(reading->journal->arena, JournalOperation *, call->awaited_count);
    for (uint32_t i = 0; i < call->awaited_count; i++)
        call->awaited[i] = find(reading->pending, ids[i]);
    return true;
}

static bool read_completion(Reading *reading, const LogEntry *entry)
{
    JournalCall *call = open_call(reading, entry->owner);
    JournalOperation *operation = find(reading->pending, entry->id);
    if (!call || !operation || !is_peer(reading, entry->peer))
        return false;
    operation->completion = entry;
    g_hash_table_remove(reading->pending, GUINT_TO_POINTER(entry->id));
    add_item(reading, entry, call, operation);
    return true;
}

static void read_gap(Reading *reading)
{
    JournalRank *rank = reading->rank;
    reading->follows_gap = true;
    reading->journal->gap = MIN(reading->journal->gap, reading->last_time);
    for (guint i = 0; i < rank->operations->len; i++) {
        JournalOperation *operation = rank->operations->pdata[i];
        operation->is_lost = !operation->completion;
    }
    g_ptr_array_set_size(rank->open, 0);
    g_ptr_array_set_size(rank->polls, 0);
}

static bool read_entry(Reading *reading, const LogEntry *entry)
{
    switch (entry->kind) {
    case ENTRY_MODULE:
    case ENTRY_TYPE:
        put(reading->definitions, entry->id, entry);
        return true;
    case ENTRY_SCOPE:
        return read_scope(reading, entry);
    case ENTRY_SITE:
        read_site(reading, entry);
        return true;
    case ENTRY_CALL:
        reading->last_time = entry->time;
        return read_call(reading, entry);
    case ENTRY_RETURN:
        return read_return(reading, entry);
    case ENTRY_AWAIT:
        return read_awaited(reading, entry);
    case ENTRY_COMPLETE:
        return read_completion(reading, entry);
    case ENTRY_GAP:
        read_gap(reading);
        return true;
    case ENTRY_ENTER:
    case ENTRY_LEAVE:
    case ENTRY_VALUE:
        reading->last_time = entry->time;
        thread_number(reading->rank, entry->tag);
        add_item(reading, entry, NULL, find(reading->sites, entry->name));
        return true;
    case ENTRY_REFUSAL:
        reading->journal->refusal = log_data(entry);
        return true;
    default:
        return entry->kind >= ENTRY_SEND && entry->kind <= ENTRY_LOCK &&
               read_operation(reading, entry);
    }
}

static void note_damage(Journal *journal, const char *path)
{
    if (!journal->damage)
        journal->damage = arena_string(journal->arena, path);
}

/* False only for a log that makes the whole run unreadable. */
static bool open_log(Journal *journal, const char *path, bool is_needed, LogReader *reader,
                     GError **error)
{
    g_autoptr(GError) cause = NULL;
    bool is_open = log_open(reader, path, &cause);
    g_array_append_vals(journal->readers, reader, 1);
    if (is_open)
        return true;
    *reader = (LogReader){0};
    if (cause->code == LOG_ERROR_NEWER) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    if (is_needed || cause->code != LOG_ERROR_ABSENT)
        note_damage(journal, path);
    return true;
}

static bool read_calls(Journal *journal, const char *folder, uint32_t index, GError **error)
{
    JournalRank *rank = &journal->ranks[index];
    g_autofree char *path = log_path(folder, index, LOG_CALLS);
    LogReader reader;
    if (!open_log(journal, path, false, &reader, error))
        return false;
    rank->header = reader.header;
    g_autoptr(GHashTable) definitions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) sites = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) pending = g_hash_table_new(NULL, NULL);
    Reading reading = {journal, index, rank, definitions, sites, .pending = pending};
    const LogEntry *entry;
    while ((entry = log_next(&reader)) && read_entry(&reading, entry))
        continue;
    if (entry || reader.is_damaged)
        note_damage(journal, path);
    journal->is_cut |= (rank->header.flags & LOG_IS_CUT) != 0;
    return true;
}

static void end_line(Journal *journal, JournalRank *rank, const LogEntry *entry, GString *line)
{
    if (g_str_has_suffix(line->str, "\r"))
        g_string_truncate(line, line->len - 1);
    JournalItem item = {entry, .line = g_string_chunk_insert_const(journal->texts, line->str)};
    g_array_append_val(rank->lines, item);
    g_string_truncate(line, 0);
}

static bool read_output(Journal *journal, const char *folder, uint32_t index, GError **error)
{
    JournalRank *rank = &journal->ranks[index];
    g_autofree char *path = log_path(folder, index, LOG_OUTPUT);
    LogReader reader;
    if (!open_log(journal, path, rank->header.version != 0, &reader, error))
        return false;
    GString *lines[] = {g_string_new(NULL), g_string_new(NULL)};
    const LogEntry *last[G_N_ELEMENTS(lines)] = {0};
    for (const LogEntry *entry; (entry = log_next(&reader));) {
        journal->lacks_output |= entry->kind == ENTRY_GAP;
        rank->exit = entry->kind == ENTRY_EXIT ? entry : rank->exit;
        if (entry->kind != ENTRY_PRINT)
            continue;
        bool is_error = entry->tag == STDERR_FILENO;
        rank->last_error = is_error ? entry->time : rank->last_error;
        last[is_error] = entry;
        for (const char *byte = log_data(entry); byte < log_data(entry) + entry->length; byte++)
            if (*byte == '\n')
                end_line(journal, rank, entry, lines[is_error]);
            else if (*byte != '\0' && lines[is_error]->len < MAX_LINE_BYTES)
                g_string_append_c(lines[is_error], *byte);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        if (lines[i]->len > 0)
            end_line(journal, rank, last[i], lines[i]);
        g_string_free(lines[i], true);
    }
    if (reader.is_damaged)
        note_damage(journal, path);
    return true;
}

static void read_place(Journal *journal, const LogEntry *entry, GHashTable *files)
{
    Location location = {find(files, entry->name), .line = entry->peer, .column = entry->tag};
    if (entry->owner >= journal->size || !location.file)
        return;
    const JournalRank *rank = &journal->ranks[entry->owner];
    const Location *kept = arena_copy(journal->arena, &location, sizeof location);
    if (entry->flags & PLACE_IS_OF_CALL && entry->id < rank->calls->len)
        ((JournalCall *)rank->calls->pdata[entry->id])->location = kept;
    else if (!(entry->flags & PLACE_IS_OF_CALL) && entry->id < rank->sites->len)
        ((JournalSite *)rank->sites->pdata[entry->id])->location = kept;
}

static void read_aftermath(Journal *journal, LogReader *reader)
{
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    for (const LogEntry *entry; (entry = log_next(reader));) {
        const char *path = log_data(entry);
        if (entry->kind == ENTRY_ENDING) {
            journal->ending = entry;
        } else if (entry->kind == ENTRY_PLACE) {
            read_place(journal, entry, files);
        } else if (entry->kind == ENTRY_FILE && strlen(path) < entry->length) {
            SourceFile file = {path + strlen(path) + 1, path, false};
            put(files, entry->id, arena_copy(journal->arena, &file, sizeof file));
        }
    }
}

static void store_place(GByteArray *log, GHashTable *files, LogEntry place,
                        const Location *location)
{
    if (!location || !location->file)
        return;
    const SourceFile *file = location->file;
    if (!g_hash_table_contains(files, file->path)) {
        uint32_t id = g_hash_table_size(files) + 1;
        g_hash_table_insert(files, (char *)file->path, GUINT_TO_POINTER(id));
        g_autofree char *names = g_strdup_printf("%s%c%s", file->path, '\0', file->name);
        log_append(log, (LogEntry){ENTRY_FILE, .id = id}, names,
                   strlen(file->path) + strlen(file->name) + 2);
    }
    place.name = GPOINTER_TO_UINT(g_hash_table_lookup(files, file->path));
    place.peer = location->line;
    place.tag = location->column;
    log_append(log, place, NULL, 0);
}

void journal_store_places(const Journal *journal, GByteArray *log)
{
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t index = 0; index < journal->size; index++) {
        const JournalRank *rank = &journal->ranks[index];
        for (guint i = 0; i < rank->sites->len; i++)
            store_place(log, files, (LogEntry){ENTRY_PLACE, .id = i, .owner = index},
                        ((JournalSite *)rank->sites->pdata[i])->location);
        for (guint i = 0; i < rank->calls->len; i++)
            store_place(log, files,
                        (LogEntry){ENTRY_PLACE, PLACE_IS_OF_CALL, .id = i, .owner = index},
                        ((JournalCall *)rank->calls->pdata[i])->location);
    }
}

static Journal *journal_new(const LogEntry *job)
{
    Journal *journal = g_new(Journal, 1);
    *journal = (Journal){arena_new(),           g_array_new(false, false, sizeof(LogReader)),
                         g_string_chunk_new(0), job->tag,
                         log_words(job),        job->time,
                         .gap = NEVER};
    g_array_set_clear_func(journal->readers, (GDestroyNotify)log_close);
    journal->ranks = ARENA_NEW(journal->arena, JournalRank, journal->size);
    for (uint32_t i = 0; i < journal->size; i++)
        journal->ranks[i] = (JournalRank){.items = g_array_new(false, false, sizeof(JournalItem)),
                                          .lines = g_array_new(false, false, sizeof(JournalItem)),
                                          .calls = g_ptr_array_new(),
                                          .operations = g_ptr_array_new(),
                                          .sites = g_ptr_array_new(),
                                          .open = g_ptr_array_new(),
                                          .polls = g_ptr_array_new(),
                                          .rounds = g_hash_table_new(NULL, NULL),
                                          .threads = g_hash_table_new(NULL, NULL)};
    return journal;
}

Journal *journal_read(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, LOG_JOB, NULL);
    LogReader reader;
    const LogEntry *job = log_open(&reader, path, error) ? log_next(&reader) : NULL;
    if (!job || job->kind != ENTRY_JOB || job->tag < 1 || job->tag > MAX_RANKS ||
        job->length == 0) {
        if (error && !*error)
            g_set_error(error, LOG_ERROR, LOG_ERROR_DAMAGED, "%s is damaged", path);
        log_close(&reader);
        return NULL;
    }
    g_autoptr(Journal) journal = journal_new(job);
    g_array_append_val(journal->readers, reader);
    for (uint32_t i = 0; i < journal->size; i++)
        if (!read_calls(journal, folder, i, error) || !read_output(journal, folder, i, error))
            return NULL;
    read_aftermath(journal, &reader);
    if (reader.is_damaged)
        note_damage(journal, path);
    journal_match(journal);
    return g_steal_pointer(&journal);
}

void journal_free(Journal *journal)
{
    for (JournalRank *rank = journal->ranks; rank < journal->ranks + journal->size; rank++) {
        GPtrArray *lists[] = {rank->calls, rank->operations, rank->sites, rank->open, rank->polls};
        for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
            g_ptr_array_unref(lists[i]);
        g_array_unref(rank->items);
        g_array_unref(rank->lines);
        g_hash_table_unref(rank->rounds);
        g_hash_table_unref(rank->threads);
    }
    g_array_unref(journal->readers);
    g_string_chunk_free(journal->texts);
    g_strfreev(journal->command);
    arena_free(journal->arena);
    g_free(journal);
}
