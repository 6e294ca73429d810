/* The compiler is confined, but it does read system headers, and the checker sees the teacher's
 * private sources. This keeps both out of the feedback. */
#include "grade/quoting.h"

#include <string.h>

enum { MOST_MESSAGE_LINES = 60, LONGEST_MESSAGE_LINE = 400 };

struct Quoting {
    const Course *course;
    const char *folder;
    GHashTable *paths; /* a set */
    Sources *sources;
    GString *open_text, *private_text; /* read on first use */
};

Quoting *quoting_new(const Course *course, const char *folder, const GPtrArray *files)
{
    Quoting *quoting = g_new(Quoting, 1);
    *quoting =
        (Quoting){course, folder, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                  .sources = sources_new()};
    for (guint i = 0; i < files->len; i++)
        g_hash_table_add(quoting->paths, g_build_filename(folder, files->pdata[i], NULL));
    g_autoptr(GPtrArray) teachers = exercise_files(course->exercise);
    for (guint i = 0; i < teachers->len; i++) {
        const char *name = last_name(teachers->pdata[i]);
        if (strings_contain(course->exercise->private_files, teachers->pdata[i]))
            continue;
        g_hash_table_add(quoting->paths, g_build_filename(course->teachers_folder, name, NULL));
        g_hash_table_add(quoting->paths, g_build_filename(folder, name, NULL));
    }
    sources_restrict(quoting->sources, quoting->paths);
    return quoting;
}

void quoting_free(Quoting *quoting)
{
    if (quoting->open_text) {
        g_string_free(quoting->open_text, true);
        g_string_free(quoting->private_text, true);
    }
    sources_free(quoting->sources);
    g_hash_table_unref(quoting->paths);
    g_free(quoting);
}

Sources *quoting_sources(Quoting *quoting)
{
    return quoting->sources;
}

static GString *text_of_files(const char *const *paths, guint count)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        g_autofree char *contents = NULL;
        if (g_file_get_contents(paths[i], &contents, NULL, NULL))
            g_string_append(text, contents);
    }
    return text;
}

static bool is_private(Quoting *quoting, const char *words)
{
    const GPtrArray *private_files = quoting->course->exercise->private_files;
    if (private_files->len == 0)
        return false;
    if (!quoting->open_text) {
        guint count;
        g_autofree void **paths = g_hash_table_get_keys_as_array(quoting->paths, &count);
        quoting->open_text = text_of_files((const char **)paths, count);
        quoting->private_text =
            text_of_files((const char **)private_files->pdata, private_files->len);
    }
    if (strstr(quoting->open_text->str, words))
        return false;
    /* The checker spells an expression in its own way, so any name in it counts. */
    g_auto(GStrv) names = g_regex_split_simple("\\W+", words, G_REGEX_RAW, 0);
    for (char **name = names; *name; name++)
        if (strstr(quoting->private_text->str, *name) && !strstr(quoting->open_text->str, *name))
            return true;
    return strstr(quoting->private_text->str, words);
}

static gboolean mask_if_private(const GMatchInfo *match, GString *out, void *quoting)
{
    g_autofree char *words = g_match_info_fetch(match, 1);
    g_string_append_printf(out, "'%s'", is_private(quoting, words) ? "…" : words);
    return false;
}

/* Findings put what they take from the source between single quotes. */
Finding *quoting_finding(Quoting *quoting, Arena *arena, const Finding *finding)
{
    g_autoptr(GRegex) quoted = g_regex_new("(?<!\\w)'(.+?)'(?!\\w)", G_REGEX_RAW, 0, NULL);
    Finding *copy = finding_copy(arena, finding);
    const char **text = &copy->text;
    for (Note *note = copy->notes;; text = &note->text, note = note->next) {
        g_autofree char *masked =
            g_regex_replace_eval(quoted, *text, -1, 0, 0, mask_if_private, quoting, NULL);
        *text = arena_string(arena, masked);
        if (!note)
            return copy;
    }
}

/* Under each of its headings Clang indents the lines that it quotes. */
void quoting_append_messages(Quoting *quoting, GString *out, const char *messages)
{
    g_autoptr(GRegex) heading = g_regex_new(
        "^(?:In file included from )?(.+?):\\d+:(?:\\d+: (fatal error|error|warning|note): |$)",
        G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(messages, "\n", MOST_MESSAGE_LINES + 1);
    bool may_quote = false;
    for (int i = 0; i < MOST_MESSAGE_LINES && lines[i]; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (lines[i][0] != ' ' && g_regex_match(heading, lines[i], 0, &match)) {
            g_autofree char *file = g_match_info_fetch(match, 1);
            g_autofree char *kind = g_match_info_fetch(match, 2);
            g_autofree char *path = g_canonicalize_filename(file, quoting->folder);
            may_quote = g_hash_table_contains(quoting->paths, path);
            if (!may_quote && kind && g_str_has_suffix(kind, "error"))
                g_string_append_printf(out, "%s: an error outside the submission\n",
                                       last_name(file));
        } else if (!g_regex_match_simple("^ *\\d* \\|", lines[i], G_REGEX_RAW, 0)) {
            may_quote = false;
        }
        if (may_quote)
            g_string_append_printf(out, "%.*s\n", LONGEST_MESSAGE_LINE, lines[i]);
    }
}

static void hide_prefixes(json_t *json, char *const *prefixes)
{
    const char *key;
    size_t index;
    json_t *inner;
    json_object_foreach (json, key, inner)
        hide_prefixes(inner, prefixes);
    json_array_foreach (json, index, inner)
        hide_prefixes(inner, prefixes);
    for (; json_is_string(json) && *prefixes; prefixes++) {
        if (!strstr(json_string_value(json), *prefixes))
            continue;
        g_autoptr(GString) text = g_string_new(json_string_value(json));
        g_string_replace(text, *prefixes, "", 0);
        json_string_set(json, text->str);
    }
}

void hide_scratch(json_t *json, const Course *course, const char *folder)
{
    g_autofree char *own = g_strconcat(folder, "/", NULL);
    char *prefixes[] = {course->teachers_folder, own, (char *)course->scratch, NULL};
    hide_prefixes(json, prefixes);
}
