/* Which warning groups are off, on or errors, as the -W options leave them. */
#ifndef SPMD_REPORT_FILTER_H
#define SPMD_REPORT_FILTER_H

#include "finding/finding.h"

typedef enum { SEVERITY_OFF, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

/* All zero is the default: every group but GROUP_POSSIBLE warns. */
typedef struct {
    uint32_t toggled;          /* bit per group: on if it is off by default, and the reverse */
    uint32_t errors;           /* bit per group */
    bool silent;               /* -w, which wins wherever it stands, as in Clang */
    struct Baseline *baseline; /* of findings to hide; or NULL. Copies of the filter share it */
} WarningFilter;

typedef enum { FILTER_OTHER_OPTION, FILTER_APPLIED, FILTER_UNKNOWN_GROUP } FilterOutcome;

/* Takes -w, and -W, -Wno-, -Werror= or -Wno-error= before `spmd` or `spmd-GROUP`. */
FilterOutcome filter_apply(WarningFilter *filter, const char *option);

Severity filter_severity(const WarningFilter *filter, Group group);
bool filter_hides_everything(const WarningFilter *filter);

/* Adds options, which `words` then owns, that turn the default filter into this one. */
void filter_spell(const WarningFilter *filter, GPtrArray *words);

#endif
