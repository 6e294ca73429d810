/* Keeps one list of findings for all the steps of a build. An entry is a SARIF result or an entry
 * of a page, with a label that says which finding it is and which steps found it. */
#ifndef SPMD_REPORT_MERGING_H
#define SPMD_REPORT_MERGING_H

#include "finding/finding.h"
#include "report/sources.h"

#include <jansson.h>

/* A step's name starts with this if it compiles. */
#define COMPILE_STEP_PREFIX "compile:"

void merging_label(json_t *entry, const Finding *finding, const char *step, Sources *sources);

/* The list after the steps, which are names, have run again and found `fresh`. Its order does not
 * depend on theirs. Entries without a label are from no build, and go. */
json_t *merging_update(const json_t *kept, const json_t *fresh, GPtrArray *steps);

#endif
