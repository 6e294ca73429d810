/* The comment `spmd-ignore: GROUP, GROUP`. */
#ifndef SPMD_REPORT_IGNORE_H
#define SPMD_REPORT_IGNORE_H

#include "finding/finding.h"
#include "report/sources.h"

#define IGNORE_MARKER "spmd-ignore"

/* Where the line's first comment starts, or NULL. */
const char *first_comment(const char *line);

/* Whether such a comment names the finding's group, on one of its lines or the line above. */
bool finding_is_ignored(Sources *sources, const Finding *finding);

#endif
