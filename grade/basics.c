/* Thin layers over GLib and Jansson. */
#include "grade/basics.h"

#include "report/printable.h"

#include <string.h>

GPtrArray *strings_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void strings_add(GPtrArray *strings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(strings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

bool strings_contain(const GPtrArray *strings, const char *text)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)strings, text, g_str_equal, NULL);
}

char *strings_join(const GPtrArray *strings, const char *separator)
{
    GString *joined = g_string_new(NULL);
    for (guint i = 0; i < strings->len; i++)
        g_string_append_printf(joined, "%s%s", i > 0 ? separator : "", (char *)strings->pdata[i]);
    return g_string_free(joined, false);
}

static int compare_strings(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void strings_sort(GPtrArray *strings)
{
    g_ptr_array_sort(strings, compare_strings);
}

GPtrArray *names_in(const char *folder, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    if (!listing)
        return NULL;
    GPtrArray *names = strings_new();
    for (const char *name; (name = g_dir_read_name(listing));)
        strings_add(names, "%s", name);
    strings_sort(names);
    return names;
}

const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

json_t *json_printable(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) clean = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        append_printable(clean, *line);
        if (line[1])
            g_string_append_c(clean, '\n');
    }
    return json_string(clean->str);
}

const char *text_of(const json_t *object, const char *member)
{
    const char *text = json_string_value(json_object_get(object, member));
    return text ? text : "";
}

int64_t number_of(const json_t *object, const char *member)
{
    return json_integer_value(json_object_get(object, member));
}
