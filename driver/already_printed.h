/* What the earlier steps of a build have printed. Nothing is stored between steps: their checks
 * are run again, under the options that the records keep. */
#ifndef SPMD_DRIVER_ALREADY_PRINTED_H
#define SPMD_DRIVER_ALREADY_PRINTED_H

#include "driver/loading.h"

typedef struct AlreadyPrinted AlreadyPrinted;

/* `has_baseline` speaks of the step that asks. */
AlreadyPrinted *already_printed_new(bool has_baseline);
void already_printed_free(AlreadyPrinted *printed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AlreadyPrinted, already_printed_free)

/* What compiling each unit printed. */
void already_printed_add_units(AlreadyPrinted *printed, Program *program);

/* What linking a shared library printed. `folders` holds the libraries that it needs. */
void already_printed_add_library(AlreadyPrinted *printed, const char *path, const Words *folders);

/* Whether the user has seen this finding, or its cause under another name. */
bool already_printed_covers(const AlreadyPrinted *printed, const Finding *finding);

#endif
