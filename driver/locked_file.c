/* The lock is on the file itself, so that none is left lying beside it. Whoever waited for a file
 * that has since been replaced starts again with the new one. */
#include "driver/locked_file.h"

#include "driver/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct LockedFile {
    char *path; /* with links resolved, so that they stay links */
    int descriptor;
    struct stat status;
    bool is_placeholder;
};

static bool fail_with_errno(GError **error)
{
    return fail(error, "%s", g_strerror(errno));
}

static bool lock(LockedFile *file, const char *path, GError **error)
{
    for (;;) {
        struct stat named;
        bool existed = stat(path, &named) == 0;
        if (existed && !S_ISREG(named.st_mode) && !S_ISDIR(named.st_mode))
            return fail(error, "it is not a regular file");
        file->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
        if (file->descriptor < 0)
            return fail_with_errno(error);
        if (flock(file->descriptor, LOCK_EX) != 0 || fstat(file->descriptor, &file->status) != 0)
            return fail(error, "it cannot be locked: %s", g_strerror(errno));
        if (stat(path, &named) == 0 && named.st_dev == file->status.st_dev &&
            named.st_ino == file->status.st_ino) {
            file->path = realpath(path, NULL);
            file->is_placeholder = file->path && !existed && named.st_size == 0;
            return file->path || fail_with_errno(error);
        }
        close(file->descriptor);
        file->descriptor = -1;
    }
}

LockedFile *locked_file_open(const char *path, GError **error)
{
    g_autoptr(LockedFile) file = g_new(LockedFile, 1);
    *file = (LockedFile){.descriptor = -1};
    if (!lock(file, path, error))
        return NULL;
    g_autofree char *folder = g_path_get_dirname(file->path);
    if (access(folder, W_OK) == 0)
        return g_steal_pointer(&file);
    fail(error, "its folder is not writable");
    return NULL;
}

void locked_file_close(LockedFile *file)
{
    if (file->is_placeholder)
        unlink(file->path);
    if (file->descriptor >= 0)
        close(file->descriptor);
    free(file->path);
    g_free(file);
}

bool locked_file_replace(LockedFile *file, const char *text, GError **error)
{
    if (!g_file_set_contents_full(file->path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT,
                                  (int)(file->status.st_mode & ACCESSPERMS), error))
        return false;
    file->is_placeholder = false;
    return true;
}
