/* Findings as a SARIF 2.1.0 log, which also serves as a baseline. A result in memory has absolute
 * URIs; those in a log are relative to the top of the project. */
#ifndef SPMD_REPORT_SARIF_H
#define SPMD_REPORT_SARIF_H

#include "report/baseline.h"
#include "report/filter.h"

#include <jansson.h>

json_t *sarif_result(const Finding *finding, Severity severity, Sources *sources);

typedef struct {
    const char *version; /* of the product */
    const char *root;    /* as a plain_path; or NULL to look for it */
    const char *folder;  /* that holds the log, likewise */
    bool is_baseline;    /* leave out what a baseline does not need, and what names this machine */
} SarifSettings;

char *sarif_text(const json_t *results, SarifSettings settings);

/* Those of a log that sarif_text wrote. The error of any other text says what is wrong with it. */
json_t *sarif_results(const char *text, GError **error);

Baseline *sarif_baseline(const char *text, const char *root, GError **error);

#endif
