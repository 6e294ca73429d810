/* A file that several processes read and replace, one at a time. A reader that takes no lock sees
 * the old text or the new, never a part. Errors do not name the file. */
#ifndef SPMD_DRIVER_LOCKED_FILE_H
#define SPMD_DRIVER_LOCKED_FILE_H

#include <glib.h>
#include <stdbool.h>

typedef struct LockedFile LockedFile;

/* Waits for its turn. A file that did not exist is empty, and stays only if it is replaced. */
LockedFile *locked_file_open(const char *path, GError **error);
void locked_file_close(LockedFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LockedFile, locked_file_close)

bool locked_file_replace(LockedFile *file, const char *text, GError **error);

#endif
