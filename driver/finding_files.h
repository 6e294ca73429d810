/* The files that findings go to besides the terminal: SARIF, HTML, and a new baseline. */
#ifndef SPMD_DRIVER_FINDING_FILES_H
#define SPMD_DRIVER_FINDING_FILES_H

#include "driver/options.h"

typedef struct FindingFiles FindingFiles;

/* Those that the options name. `new_baseline` may be NULL. Both are borrowed. */
FindingFiles *finding_files_new(const Options *options, const char *new_baseline);
void finding_files_free(FindingFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FindingFiles, finding_files_free)

/* Changes nothing. It spares the user a long check whose result could not be written. */
bool finding_files_are_usable(const FindingFiles *files, GError **error);

/* `step` is the step of a build that found it; NULL outside a build. */
void finding_files_add(FindingFiles *files, const Finding *finding, Severity severity,
                       const char *step);

/* With `steps`, only what those steps found before is replaced; with NULL, everything. A file that
 * holds something else is left alone, which is an error. */
bool finding_files_write(const FindingFiles *files, Words *steps, GError **error);

/* Reads the file that --spmd-baseline names, if any, into the options' filter. */
bool options_load_baseline(Options *options, GError **error);

#endif
