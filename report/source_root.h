/* The top of the user's project, to which stored paths are relative. */
#ifndef SPMD_REPORT_SOURCE_ROOT_H
#define SPMD_REPORT_SOURCE_ROOT_H

#include <glib.h>

/* The absolute path, with links resolved even if the file is gone. The paths below are all of this
 * kind. */
char *plain_path(const char *path);

/* The Git work tree that holds the sources. Without one, it is the lowest folder that holds them
 * and the working directory, but not below `home`, if that holds the working directory. `sources`
 * ends with NULL, and `home` may be NULL. */
char *source_root_of(const char *const *sources, const char *home);

/* The end of `path`; or NULL if it is not inside the folder. */
const char *path_inside(const char *path, const char *folder);

#endif
