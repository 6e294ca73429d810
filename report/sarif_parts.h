/* The parts of a SARIF result. */
#ifndef SPMD_REPORT_SARIF_PARTS_H
#define SPMD_REPORT_SARIF_PARTS_H

#include "finding/finding.h"
#include "report/sources.h"

#include <jansson.h>

/* The property of a location that holds its anchor. */
#define SARIF_ANCHOR "spmdAnchor/v1"

json_t *sarif_literal(const char *text);
json_t *sarif_message(const char *text);

/* `text` may be NULL. */
json_t *sarif_location(Location location, const char *text, Sources *sources);

/* The finding's witness; NULL if there is none, or none of it has a place. */
json_t *sarif_code_flow(const Finding *finding, Sources *sources);

#endif
