/* Lists a class, and finds who is in it twice. */
#include "grade/roster.h"

#include "grade/staging.h"

#include <string.h>
#include <sys/stat.h>

static bool is_among(const char *path, const GPtrArray *others)
{
    struct stat own, other;
    for (guint i = 0; i < others->len && lstat(path, &own) == 0; i++)
        if (stat(others->pdata[i], &other) == 0 && own.st_dev == other.st_dev &&
            own.st_ino == other.st_ino && (S_ISDIR(own.st_mode) || own.st_nlink == 1))
            return true;
    return false;
}

GPtrArray *roster_read(const char *folder, const GPtrArray *others, GError **error)
{
    g_autoptr(GPtrArray) names = names_in(folder, error);
    if (!names)
        return NULL;
    g_autoptr(GPtrArray) paths = strings_new();
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (!is_clutter(names->pdata[i]) && !is_among(path, others))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    if (paths->len > 0 || REFUSE(error, "there are no submissions in %s", folder))
        return g_steal_pointer(&paths);
    return NULL;
}

/* Without the endings of sources and archives, and the number that a browser gives a second copy.
 */
static char *student_of(const GRegex *ending, const Sheet *sheet)
{
    g_autofree char *normal = g_utf8_normalize(text_of(sheet, "submission"), -1, G_NORMALIZE_NFC);
    g_autofree char *folded = g_utf8_casefold(normal, -1);
    return g_regex_replace_literal(ending, folded, -1, 0, "", 0, NULL);
}

void roster_mark_namesakes(const json_t *sheets)
{
    g_autoptr(GRegex) ending = g_regex_new(
        "( ?\\(\\d+\\))?(\\.(c|cc|cpp|cxx|h|hpp|zip|tar|tgz|gz|bz2|xz|zst|7z|rar))*$", 0, 0, NULL);
    g_autoptr(GHashTable) first = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t index;
    Sheet *sheet;
    json_array_foreach (sheets, index, sheet) {
        g_autofree char *student = student_of(ending, sheet);
        Sheet *pair[] = {g_hash_table_lookup(first, student), sheet};
        for (int i = 0; pair[0] && i < 2; i++)
            sheet_review(pair[i], "%s may be the same student's", text_of(pair[!i], "submission"));
        if (!pair[0])
            g_hash_table_insert(first, g_steal_pointer(&student), sheet);
    }
}
