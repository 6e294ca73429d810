/* Copies the text files of a submission into a folder of their own, however it arrived. */
#ifndef SPMD_GRADE_STAGING_H
#define SPMD_GRADE_STAGING_H

#include "grade/sheet.h"

enum {
    MOST_SUBMITTED_BYTES = 64 * MEGABYTE, /* of an archive, packed and unpacked */
    MOST_SUBMITTED_ENTRIES = 10000,
};

typedef struct {
    const char *folder;        /* exists, and is empty */
    const GPtrArray *reserved; /* names that the submission's own files cannot have */
    bool (*is_source)(const char *name);
    Sheet *sheet; /* for what is left out */
} Destination;

/* Returns the sorted paths within the folder, which then holds only regular files and folders; or
 * NULL if the submission is refused. */
GPtrArray *stage_submission(const char *path, Destination destination, GError **error);

/* Hidden files, and what file managers and build tools leave behind. */
bool is_clutter(const char *name);

bool is_archive_name(const char *name);

/* Takes a path that does not exist too. */

#endif
