/* Reads a text file that the user names. */
#ifndef SPMD_DRIVER_TEXT_FILE_H
#define SPMD_DRIVER_TEXT_FILE_H

#include <glib.h>

/* NULL for anything but a regular file of text within the limit. The error does not name it. */
char *text_file_read(const char *path, unsigned limit_in_mebibytes, GError **error);

#endif
