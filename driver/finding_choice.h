/* What --finding names: a finding's number, as `spmd check` prints them, or its group. */
#ifndef SPMD_DRIVER_FINDING_CHOICE_H
#define SPMD_DRIVER_FINDING_CHOICE_H

#include "checks/checker.h"
#include "report/report.h"

typedef struct {
    const Finding *finding; /* or NULL */
    guint number, count;    /* from 1; of those that are shown */
} FindingChoice;

/* Of those that fit, the first with the most merit. `result`, `wanted` and `merit` may be NULL. It
 * fails if something is wanted and none fits. */
bool choose_finding(const CheckResult *result, Report *report, const char *wanted,
                    int (*merit)(const Finding *), FindingChoice *choice, GError **error);

#endif
