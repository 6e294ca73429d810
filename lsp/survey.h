/* The check itself, as the work of a job. */
#ifndef SPMD_LSP_SURVEY_H
#define SPMD_LSP_SURVEY_H

#include "lsp/source.h"

typedef struct {
    const Host *host;
    Files *files;
    const GPtrArray *sources; /* each has a record */
    const json_t *earlier;    /* the last survey's output */
    bool is_preview;          /* check each source alone, for what is certain from it */
} Survey;

/* Takes a Survey. Prints a JSON object with a member for each program that reads an open document:
 * its result, or null if the earlier one stands. */
int survey_run(void *survey);

#endif
