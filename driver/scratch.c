/* Makes and removes the folder that holds records on their way to the checker. */
#include "driver/scratch.h"

#include "driver/messages.h"
#include "support/tree.h"

#include <errno.h>

char *scratch_new(GError **error)
{
    g_autofree char *parent = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    g_autofree char *path = g_build_filename(parent, "spmd-XXXXXX", NULL);
    if (g_mkdtemp(path))
        return g_steal_pointer(&path);
    fail(error, "cannot make a temporary folder in %s: %s", parent, g_strerror(errno));
    return NULL;
}

void scratch_free(char *scratch)
{
    if (scratch)
        remove_tree(scratch);
    g_free(scratch);
}
