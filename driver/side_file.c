/* Reads a side file of contracts, and refuses what cannot be one. */
#include "driver/side_file.h"

#include "driver/text_file.h"

/* Each object that is compiled with the file holds a copy. */
enum { LARGEST_SIDE_FILE_IN_MEBIBYTES = 1 };

char *side_file_read(const char *path, GError **error)
{
    char *text = text_file_read(path, LARGEST_SIDE_FILE_IN_MEBIBYTES, error);
    if (!text)
        g_prefix_error(error, "cannot read the contracts in %s: ", path);
    return text;
}

bool side_files_are_sound(const Words *paths, GError **error)
{
    for (guint i = 0; paths && i < paths->len; i++) {
        g_autofree char *text = side_file_read(words_at(paths, i), error);
        if (!text)
            return false;
    }
    return true;
}
