/* A label is {key, order, covers, steps}, under properties/spmdBuild/v1. It holds no path. */
#include "report/merging.h"

#include "report/baseline.h"
#include "report/source_root.h"

#include <inttypes.h>
#include <string.h>

#define LABEL "spmdBuild/v1"

enum { KEY_DIGITS = 16 };

static json_t *key_of(Group group, Location location, const char *text, Sources *sources)
{
    bool has_path = location.file && location.file->path;
    g_autofree char *path = has_path ? plain_path(location.file->path) : g_strdup(text);
    Anchor anchor = anchor_at(sources, location);
    g_autofree char *subject =
        g_strdup_printf("%s %" PRIx64 " %u %s", group_name(group), anchor.code, anchor.twin, path);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, subject, -1);
    return json_stringn(hash, KEY_DIGITS);
}

void merging_label(json_t *entry, const Finding *finding, const char *step, Sources *sources)
{
    Location location = finding->location;
    json_t *covers = json_array();
    if (may_show_as_divergence(finding->group)) {
        json_array_append_new(covers, key_of(GROUP_DIVERGENCE, location, "", sources));
        for (const Note *note = finding->notes; note; note = note->next)
            if (!location_equal(note->location, location))
                json_array_append_new(covers,
                                      key_of(GROUP_DIVERGENCE, note->location, "", sources));
    }
    const char *path = location.file ? location.file->path : "";
    g_autofree char *file = g_filename_display_basename(path), *folder = g_path_get_dirname(path);
    g_autofree char *parent = g_filename_display_basename(folder);
    json_t *label = json_pack(
        "{s:o, s:o, s:o, s:[s]}", "key", key_of(finding->group, location, finding->text, sources),
        "order", json_sprintf("%s/%s:%07u:%04u", parent, file, location.line, location.column),
        "covers", covers, "steps", step);
    json_object_set_new(entry, "properties", json_pack("{s:o}", LABEL, label));
}

static json_t *label_part(const json_t *entry, const char *name)
{
    return json_object_get(json_object_get(json_object_get(entry, "properties"), LABEL), name);
}

/* The file may have been edited, so nothing in it is sure to be a string. */
static const char *text_of(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

static void take_steps(json_t *entry, const json_t *from)
{
    json_t *steps = label_part(entry, "steps"), *more = label_part(from, "steps");
    for (size_t i = 0; i < json_array_size(more); i++) {
        json_t *step = json_array_get(more, i);
        size_t at = 0;
        while (at < json_array_size(steps) &&
               strcmp(text_of(json_array_get(steps, at)), text_of(step)) < 0)
            at++;
        if (!json_equal(json_array_get(steps, at), step))
            json_array_insert(steps, at, step);
    }
}

static bool is_found_by_compile(const json_t *entry)
{
    const json_t *steps = label_part(entry, "steps");
    for (size_t i = 0; i < json_array_size(steps); i++)
        if (g_str_has_prefix(text_of(json_array_get(steps, i)), COMPILE_STEP_PREFIX))
            return true;
    return false;
}

static void release(json_t *entry, GPtrArray *rerun)
{
    json_t *steps = label_part(entry, "steps");
    for (size_t i = json_array_size(steps); i-- > 0;)
        if (g_ptr_array_find_with_equal_func(rerun, text_of(json_array_get(steps, i)), g_str_equal,
                                             NULL))
            json_array_remove(steps, i);
}

/* What a compile saw as a divergence, the link may show with a witness under another name. */
static void absorb_covered(json_t *by_key)
{
    const char *key;
    json_t *entry;
    json_object_foreach(by_key, key, entry)
    {
        const json_t *covers = label_part(entry, "covers");
        bool is_found = json_array_size(label_part(entry, "steps")) > 0;
        for (size_t i = 0; is_found && i < json_array_size(covers); i++) {
            json_t *covered = json_object_get(by_key, text_of(json_array_get(covers, i)));
            take_steps(entry, covered);
            json_array_clear(label_part(covered, "steps"));
        }
    }
}

static int compare_entries(const void *left, const void *right)
{
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    int order = strcmp(text_of(label_part(a, "order")), text_of(label_part(b, "order")));
    return order ? order : strcmp(text_of(label_part(a, "key")), text_of(label_part(b, "key")));
}

json_t *merging_update(const json_t *kept, const json_t *fresh, GPtrArray *steps)
{
    json_auto_t *by_key = json_object(), *were_compiled = json_object();
    for (size_t i = 0; i < json_array_size(kept); i++) {
        json_t *entry = json_deep_copy(json_array_get(kept, i));
        const char *key = text_of(label_part(entry, "key"));
        if (is_found_by_compile(entry))
            json_object_set_new(were_compiled, key, json_true());
        release(entry, steps);
        json_object_set_new(by_key, key, entry);
    }
    for (size_t i = 0; i < json_array_size(fresh); i++) {
        json_t *entry = json_deep_copy(json_array_get(fresh, i));
        const char *key = text_of(label_part(entry, "key"));
        take_steps(entry, json_object_get(by_key, key));
        json_object_set_new(by_key, key, entry);
    }
    absorb_covered(by_key);

    g_autoptr(GPtrArray) standing = g_ptr_array_new();
    const char *key;
    json_t *entry;
    json_object_foreach(by_key, key, entry)
    {
        /* What a compile no longer finds, a link found in an object that is now out of date. */
        bool is_fixed = json_object_get(were_compiled, key) && !is_found_by_compile(entry);
        if (!is_fixed && json_array_size(label_part(entry, "steps")) > 0)
            g_ptr_array_add(standing, entry);
    }
    g_ptr_array_sort(standing, compare_entries);
    json_t *entries = json_array();
    for (guint i = 0; i < standing->len; i++)
        json_array_append(entries, standing->pdata[i]);
    return entries;
}
