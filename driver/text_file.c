/* Looks before reading, since a pipe or a device might never end. */
#include "driver/text_file.h"

#include "driver/messages.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_fit(const char *path, unsigned limit_in_mebibytes, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return fail(error, "%s", g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(error, S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file");
    return status.st_size <= (off_t)limit_in_mebibytes << 20 ||
           fail(error, "it is larger than the limit of %u MiB", limit_in_mebibytes);
}

char *text_file_read(const char *path, unsigned limit_in_mebibytes, GError **error)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!is_fit(path, limit_in_mebibytes, error) || !g_file_get_contents(path, &text, &size, error))
        return NULL;
    if (!memchr(text, '\0', size))
        return g_steal_pointer(&text);
    fail(error, "it is binary or UTF-16, not UTF-8 text");
    return NULL;
}
