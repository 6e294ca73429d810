/* Finds the root from the sources, since a build may run anywhere. */
#include "report/source_root.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

char *plain_path(const char *path)
{
    char *resolved = realpath(path, NULL);
    if (resolved)
        return resolved;
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *real = realpath(folder, NULL);
    return g_canonicalize_filename(real ? name : path, real);
}

const char *path_inside(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

/* False at the top. */
static bool go_up(char *folder)
{
    char *slash = strrchr(folder, '/');
    if (!slash || slash == folder)
        return false;
    *slash = '\0';
    return true;
}

/* In a submodule .git is a file, and the search goes on to the repository around it. */
static char *work_tree_around(const char *path)
{
    g_autofree char *folder = g_strdup(path);
    char *found = NULL;
    do {
        g_autofree char *mark = g_build_filename(folder, ".git", NULL);
        g_autofree char *link = NULL;
        if (!g_file_test(mark, G_FILE_TEST_EXISTS))
            continue;
        g_free(found);
        found = g_strdup(folder);
        if (!g_file_get_contents(mark, &link, NULL, NULL) || !strstr(link, "/modules/"))
            break;
    } while (go_up(folder));
    return found;
}

static size_t count_inside(const char *const *sources, const char *folder)
{
    size_t count = 0;
    for (; *sources; sources++)
        count += path_inside(*sources, folder) != NULL;
    return count;
}

char *source_root_of(const char *const *sources, const char *home)
{
    g_autofree char *here = plain_path(".");
    /* This one first, since a build folder may hold clones of its dependencies. */
    g_autofree char *tree = work_tree_around(here);
    if (tree && (!sources[0] || count_inside(sources, tree) > 0))
        return g_steal_pointer(&tree);
    for (const char *const *source = sources; *source; source++) {
        char *other = work_tree_around(*source);
        if (other)
            return other;
    }
    const char *lowest = home && path_inside(here, home) && strcmp(home, "/") != 0 ? home : here;
    g_autofree char *folder = g_strdup(lowest);
    while (count_inside(sources, folder) < g_strv_length((char **)sources))
        if (!go_up(folder))
            return g_strdup(lowest);
    return g_steal_pointer(&folder);
}
