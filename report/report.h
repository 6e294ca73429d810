/* Prints the findings that the user's options and comments let through, and counts them. */
#ifndef SPMD_REPORT_REPORT_H
#define SPMD_REPORT_REPORT_H

#include "finding/verdict.h"
#include "report/text.h"

#include <stdio.h>

typedef struct Report Report;

Report *report_new(WarningFilter filter, TextStyle style, FILE *out);
void report_free(Report *report);

/* SEVERITY_OFF if an option, a comment or the baseline hides the finding. */
Severity finding_severity(const WarningFilter *filter, Sources *sources, const Finding *finding);
Severity report_severity(Report *report, const Finding *finding);

/* Prints the finding; false if it is hidden, or this report has printed it before. */
bool report_finding(Report *report, const Finding *finding);

/* Returns how many findings the user lets through. The hidden ones become assumptions of the
 * verdict, so that silencing a warning cannot turn it into a proof. */
unsigned report_account(Report *report, const Findings *findings, Verdict *verdict);

unsigned report_printed_count(const Report *report);
bool report_has_errors(const Report *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

#endif
