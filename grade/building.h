/* From a submission as it arrived to the programs that it makes. */
#ifndef SPMD_GRADE_BUILDING_H
#define SPMD_GRADE_BUILDING_H

#include "grade/linking.h"
#include "grade/quoting.h"

typedef struct {
    GPtrArray *plans;    /* LinkPlan; at least one */
    GPtrArray *rejected; /* the sources that do not compile */
    GString *messages;   /* what Clang says of them */
    Quoting *quoting;
} Build;

/* It works in `folder`, which it makes and leaves as the current one. False if there is nothing to
 * grade; the sheet then says why. The build needs clearing even then. */
bool build_submission(Build *build, const Course *course, const char *path, const char *folder,
                      Sheet *sheet);
void build_clear(Build *build);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Build, build_clear)

/* Where the files are within such a folder. */
char *staging_folder(const char *folder);

/* Puts copies of the files into the folder, under their last names. */
bool copy_files(const GPtrArray *paths, const char *folder, GError **error);

#endif
