/* Removes a folder. */
#include "support/tree.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>

enum { OPEN_FOLDERS = 16 };

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk)
{
    remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
