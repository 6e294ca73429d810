/* The self-contained HTML page that draws traces as timelines. A page is a list of entries, which
 * it keeps as JSON, so that several steps of a build can add to one page. Members of an entry that
 * the page does not know are kept. */
#ifndef SPMD_REPORT_PAGE_H
#define SPMD_REPORT_PAGE_H

#include "finding/finding.h"
#include "report/sources.h"

#include <jansson.h>

/* An entry quotes only the lines that `sources` yields. `explanation` is HTML; or NULL. */
json_t *page_finding(const Finding *finding, const char *explanation, Sources *sources);
json_t *page_run(const char *heading, const char *summary, const Trace *trace, Sources *sources);

/* `introduction` is HTML that comes before the entries; or NULL. */
char *page_text(const char *title, const char *introduction, const json_t *entries);

/* Those of a page that page_text wrote; NULL for any other text. */
json_t *page_entries(const char *text);

#endif
