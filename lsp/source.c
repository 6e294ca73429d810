/* Runs Clang on the editor's buffers, and learns from it which files a source depends on. */
#include "lsp/source.h"

#include "lsp/results.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct {
    File *file;
    Digest digest;
} Reading;

static void add_reading(Source *source, File *file)
{
    g_array_append_val(source->readings, ((Reading){file, DIGEST_OUTDATED}));
}

static void forget_headers(Source *source, Files *files)
{
    g_array_set_size(source->readings, 0);
    add_reading(source, source->file);
    for (char **path = source->recipe->side_files; *path; path++)
        add_reading(source, files_get(files, *path));
}

Source *source_new(Files *files, Recipe *recipe)
{
    Source *source = g_new(Source, 1);
    *source = (Source){.recipe = recipe,
                       .file = files_get(files, recipe->file),
                       .readings = g_array_new(false, false, sizeof(Reading)),
                       .buffers = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    forget_headers(source, files);
    return source;
}

void source_free(void *source)
{
    Source *self = source;
    source_reset(self);
    descriptor_clear(&self->record);
    g_array_unref(self->readings);
    g_hash_table_unref(self->buffers);
    recipe_free(self->recipe);
    g_free(self);
}

void source_reset(Source *source)
{
    clang_run_clear(&source->run);
    g_clear_pointer(&source->problem, json_decref);
    source->state = SOURCE_WAITING;
}

bool source_is_stale(const Source *source, Files *files)
{
    for (guint i = 0; source->state != SOURCE_WAITING && i < source->readings->len; i++) {
        Reading reading = g_array_index(source->readings, Reading, i);
        if (files_digest(files, reading.file) != reading.digest)
            return true;
    }
    return false;
}

bool source_reads(const Source *source, const Document *document)
{
    for (guint i = 0; i < source->readings->len; i++)
        if (g_array_index(source->readings, Reading, i).file->key == document->file->key)
            return true;
    return false;
}

bool source_reads_any_document(const Source *source, const Files *files)
{
    for (guint i = 0; i < files->documents->len; i++)
        if (source_reads(source, files->documents->pdata[i]))
            return true;
    return false;
}

static void give_up(Source *source, const char *reason)
{
    source->problem = result_problem(source->file->key, (Range){0}, LEVEL_ERROR,
                                     printable_json("not checked for MPI errors: %s", reason));
    source->state = SOURCE_BROKEN;
}

void source_start(Source *source, Files *files, ClangRun *spare)
{
    for (guint i = 0; i < source->readings->len; i++) {
        Reading *reading = &g_array_index(source->readings, Reading, i);
        reading->digest = files_digest(files, reading->file);
    }
    g_hash_table_remove_all(source->buffers);
    for (guint i = 0; i < files->documents->len; i++) {
        const Document *document = files->documents->pdata[i];
        g_hash_table_insert(source->buffers, (char *)document->file->key,
                            g_memdup2(&document->digest, sizeof(Digest)));
    }
    clock_gettime(CLOCK_REALTIME_COARSE, &source->started);
    source->state = SOURCE_COMPILING;
    bool is_prepared = clang_run_fits(spare, source->recipe);
    if (is_prepared) {
        source->run = *spare;
        *spare = (ClangRun){0};
    }
    g_autoptr(GError) error = NULL;
    if ((is_prepared || clang_run_prepare(&source->run, source->recipe, &error)) &&
        clang_run_start(&source->run, source->file, files, &error))
        return;
    clang_run_clear(&source->run);
    give_up(source, error->message);
}

static bool is_before(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

/* What Clang has read. A time in the future is another machine's, and is no sign of a change. */
static Digest digest_seen(const Source *source, const File *file, struct timespec now)
{
    const Digest *buffer = g_hash_table_lookup(source->buffers, file->key);
    if (buffer)
        return *buffer;
    struct timespec changed = file->status.st_ctim;
    return is_before(changed, source->started) || is_before(now, changed) ? file->on_disk
                                                                          : DIGEST_OUTDATED;
}

static File *file_named(const Source *source, Files *files, const char *name)
{
    g_autofree char *path = g_path_is_absolute(name)
                                ? g_strdup(name)
                                : g_build_filename(source->recipe->directory, name, NULL);
    return files_get(files, path);
}

static void note_readings(Source *source, Files *files, const char *header_list)
{
    files_look_again(files);
    forget_headers(source, files);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(header_list, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        g_autofree char *name = g_strcompress(*line);
        File *file = file_named(source, files, name);
        if (g_hash_table_add(listed, file))
            add_reading(source, file);
    }
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    for (guint i = 0; i < source->readings->len; i++) {
        Reading *reading = &g_array_index(source->readings, Reading, i);
        reading->digest = digest_seen(source, files_get(files, reading->file->path), now);
    }
}

/* Clang's first error, where it is if the user can see that file, else at the source's start. */
static void note_error(Source *source, Files *files, const JobEnd *end)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^(?:(.*?):(\\d+):(\\d+): |.*?: )?(?:fatal )?error: (.*)$",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, end->errors->str, 0, &match)) {
        g_autofree char *reason = end->failure ? g_strdup_printf("Clang failed (%s)", end->failure)
                                               : g_strdup("Clang has made no skeleton of it");
        give_up(source, reason);
        return;
    }
    enum { WHOLE, NAME, LINE, COLUMN, MESSAGE };
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    File *file = *parts[NAME] ? file_named(source, files, parts[NAME]) : NULL;
    if (!file || (!file->document && file->key != source->file->key)) {
        give_up(source, parts[file ? WHOLE : MESSAGE]);
        return;
    }
    g_autoptr(Text) text = files_text(files, file);
    size_t start =
        text_clang_offset(text, strtoul(parts[LINE], NULL, 10), strtoul(parts[COLUMN], NULL, 10));
    source->problem = result_problem(
        file->key, text_range(text, start, text_word_end(text, start)), LEVEL_ERROR,
        printable_json("%s; not checked for MPI errors until it compiles", parts[MESSAGE]));
    source->state = SOURCE_BROKEN;
}

void source_finish(Source *source, Files *files, int status, uint64_t serial)
{
    g_auto(JobEnd) end = job_end(&source->run.job, status);
    note_readings(source, files, end.output->str);
    if (end.failure || lseek(source->run.record, 0, SEEK_END) <= 0) {
        note_error(source, files, &end);
    } else {
        descriptor_clear(&source->record);
        source->record = source->run.record;
        source->run.record = 0;
        source->serial = serial;
        source->state = SOURCE_COMPILED;
    }
    clang_run_clear(&source->run);
}
