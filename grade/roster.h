/* The submissions in a class's folder. */
#ifndef SPMD_GRADE_ROSTER_H
#define SPMD_GRADE_ROSTER_H

#include "grade/sheet.h"

/* Their paths, sorted; NULL on failure. `others` are paths that are no submissions. */
GPtrArray *roster_read(const char *folder, const GPtrArray *others, GError **error);

/* Sends the entries that seem to be one student's, such as ann.c and ann.zip, to review. */
void roster_mark_namesakes(const json_t *sheets);

#endif
