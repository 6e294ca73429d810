/* Reads source files and splits them into lines as Clang numbers them. */
#include "report/sources.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
    char *contents;
    GArray *lines; /* SourceLine */
} SourceText;

struct Sources {
    GHashTable *texts;    /* path to SourceText */
    GHashTable *readable; /* a set of paths; NULL for all */
};

static void source_text_free(void *pointer)
{
    SourceText *text = pointer;
    g_array_unref(text->lines);
    g_free(text->contents);
    g_free(text);
}

Sources *sources_new(void)
{
    Sources *sources = g_new0(Sources, 1);
    sources->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, source_text_free);
    return sources;
}

void sources_free(Sources *sources)
{
    g_hash_table_unref(sources->texts);
    g_free(sources);
}

/* Takes the contents, which end with a null byte. */
static SourceText *source_text_new(char *contents, size_t size)
{
    SourceText *text = g_new(SourceText, 1);
    *text = (SourceText){contents, g_array_new(false, false, sizeof(SourceLine))};
    const char *end = text->contents + size;
    for (const char *next = text->contents; next < end; next++) {
        const char *start = next;
        while (next < end && *next != '\n' && *next != '\r')
            next++;
        SourceLine line = {start, next - start};
        g_array_append_val(text->lines, line);
        if (next[0] == '\r' && next[1] == '\n')
            next++;
    }
    return text;
}

static SourceText *source_text_read(const char *path)
{
    char *contents;
    size_t size;
    /* A pipe was emptied by the compiler, and reading it again would block. */
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &contents, &size, NULL))
        return source_text_new(g_strdup(""), 0);
    return source_text_new(contents, size);
}

void sources_provide(Sources *sources, const char *path, const char *contents, size_t size)
{
    char *copy = g_string_free(g_string_new_len(contents, (gssize)size), false);
    g_hash_table_insert(sources->texts, g_strdup(path), source_text_new(copy, size));
}

void sources_restrict(Sources *sources, GHashTable *paths)
{
    sources->readable = paths;
}

bool sources_line(Sources *sources, const SourceFile *file, uint32_t number, SourceLine *line)
{
    if (!file || !file->path)
        return false;
    if (sources->readable && !g_hash_table_contains(sources->readable, file->path))
        return false;
    SourceText *text = g_hash_table_lookup(sources->texts, file->path);
    if (!text) {
        text = source_text_read(file->path);
        g_hash_table_insert(sources->texts, g_strdup(file->path), text);
    }
    if (number == 0 || number > text->lines->len)
        return false;
    *line = g_array_index(text->lines, SourceLine, number - 1);
    return true;
}

size_t source_line_mark_length(SourceLine line)
{
    static const char mark[] = "\xEF\xBB\xBF";
    size_t length = strlen(mark);
    return line.length >= length && memcmp(line.text, mark, length) == 0 ? length : 0;
}

uint32_t source_line_utf16(SourceLine line, size_t bytes)
{
    size_t end = MIN(bytes, line.length), start = MIN(source_line_mark_length(line), end);
    g_autofree char *valid = g_utf8_make_valid(line.text + start, (gssize)(end - start));
    glong units = 0;
    g_free(g_utf8_to_utf16(valid, -1, NULL, &units, NULL));
    return units;
}

const char *source_display_name(const SourceFile *file)
{
    struct stat by_name, by_path;
    if (!file->path || stat(file->path, &by_path) != 0)
        return file->name;
    bool is_same = stat(file->name, &by_name) == 0 && by_name.st_dev == by_path.st_dev &&
                   by_name.st_ino == by_path.st_ino;
    return is_same ? file->name : file->path;
}
