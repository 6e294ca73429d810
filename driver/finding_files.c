/* Each file is its own store: a step reads the entries back, merges its own in, and writes all. */
#include "driver/finding_files.h"

#include "driver/config.h"
#include "driver/locked_file.h"
#include "driver/messages.h"
#include "driver/text_file.h"
#include "report/explanation.h"
#include "report/merging.h"
#include "report/page.h"
#include "report/sarif.h"
#include "report/source_root.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE_IN_MEBIBYTES = 256 };

typedef enum { FORMAT_SARIF, FORMAT_HTML, FORMAT_BASELINE, FORMAT_COUNT } Format;

struct FindingFiles {
    const Options *options;
    Sources *sources;
    const char *paths[FORMAT_COUNT]; /* NULL for those that are not wanted */
    json_t *entries[FORMAT_COUNT];
};

FindingFiles *finding_files_new(const Options *options, const char *new_baseline)
{
    FindingFiles *files = g_new(FindingFiles, 1);
    *files = (FindingFiles){.options = options,
                            .sources = sources_new(),
                            .paths = {options->sarif_path, options->html_path, new_baseline}};
    for (Format format = 0; format < FORMAT_COUNT; format++)
        files->entries[format] = json_array();
    return files;
}

void finding_files_free(FindingFiles *files)
{
    for (Format format = 0; format < FORMAT_COUNT; format++)
        json_decref(files->entries[format]);
    sources_free(files->sources);
    g_free(files);
}

void finding_files_add(FindingFiles *files, const Finding *finding, Severity severity,
                       const char *step)
{
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        if (!files->paths[format])
            continue;
        json_t *entry =
            format == FORMAT_HTML
                ? page_finding(finding, explanation_of(finding->group)->html, files->sources)
                : sarif_result(finding, severity, files->sources);
        if (step)
            merging_label(entry, finding, step, files->sources);
        json_array_append_new(files->entries[format], entry);
    }
}

static json_t *read_entries(Format format, const char *path, GError **error)
{
    g_autofree char *text = text_file_read(path, LARGEST_FILE_IN_MEBIBYTES, error);
    if (text && !*text)
        return json_array();
    if (text && format != FORMAT_HTML)
        return sarif_results(text, error);
    json_t *entries = text ? page_entries(text) : NULL;
    if (text && !entries)
        fail(error, "it is not a page that this version of SPMDClang wrote");
    return entries;
}

static char *text_of(const FindingFiles *files, Format format, const json_t *entries)
{
    if (format == FORMAT_HTML)
        return page_text("SPMDClang findings", NULL, entries);
    g_autofree char *path = plain_path(files->paths[format]);
    g_autofree char *folder = g_path_get_dirname(path);
    return sarif_text(entries, (SarifSettings){SPMD_VERSION, files->options->source_root, folder,
                                               format == FORMAT_BASELINE});
}

static bool is_same_file(const char *path, const char *other)
{
    g_autofree char *real = realpath(path, NULL),
                    *other_real = other ? realpath(other, NULL) : NULL;
    return real && g_strcmp0(real, other_real) == 0;
}

/* The file, locked, and its entries. */
static LockedFile *open_file(const FindingFiles *files, Format format, json_t **entries,
                             GError **error)
{
    const char *path = files->paths[format];
    g_autoptr(LockedFile) file = locked_file_open(path, error);
    if (!file)
        return NULL;
    for (Format other = 0; other < format; other++) {
        if (is_same_file(path, files->paths[other])) {
            fail(error, "two options name it");
            return NULL;
        }
    }
    if (format != FORMAT_BASELINE && is_same_file(path, files->options->baseline_path)) {
        fail(error, "it is the baseline, whose findings would be lost");
        return NULL;
    }
    g_autoptr(GError) cause = NULL;
    if ((*entries = read_entries(format, path, &cause)))
        return g_steal_pointer(&file);
    fail(error, "%s; remove it, or name another file", cause->message);
    return NULL;
}

bool finding_files_are_usable(const FindingFiles *files, GError **error)
{
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        if (!files->paths[format])
            continue;
        json_auto_t *entries = NULL;
        g_autoptr(LockedFile) file = open_file(files, format, &entries, error);
        if (!file) {
            g_prefix_error(error, "cannot write %s: ", files->paths[format]);
            return false;
        }
    }
    return true;
}

static bool write_file(const FindingFiles *files, Format format, Words *steps, GError **error)
{
    json_auto_t *kept = NULL;
    g_autoptr(LockedFile) file = open_file(files, format, &kept, error);
    if (!file)
        return false;
    json_auto_t *entries = steps ? merging_update(kept, files->entries[format], steps)
                                 : json_incref(files->entries[format]);
    /* Most steps of a build find nothing, and need not write the others' findings again. */
    if (steps && json_array_size(entries) > 0 && json_equal(entries, kept))
        return true;
    g_autofree char *text = text_of(files, format, entries);
    return locked_file_replace(file, text, error);
}

bool finding_files_write(const FindingFiles *files, Words *steps, GError **error)
{
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        if (files->paths[format] && !write_file(files, format, steps, error)) {
            g_prefix_error(error, "cannot write %s: ", files->paths[format]);
            return false;
        }
    }
    return true;
}

bool options_load_baseline(Options *options, GError **error)
{
    const char *path = options->baseline_path;
    if (!path)
        return true;
    g_autofree char *text = text_file_read(path, LARGEST_FILE_IN_MEBIBYTES, error);
    g_clear_pointer(&options->filter.baseline, baseline_free);
    options->filter.baseline = text ? sarif_baseline(text, options->source_root, error) : NULL;
    if (!options->filter.baseline)
        g_prefix_error(error, "cannot read the baseline %s: ", path);
    return options->filter.baseline != NULL;
}
