/* The check itself, as the work of a job. */
#ifndef SPMD_LSP_SURVEY_H
#define SPMD_LSP_SURVEY_H

#include "lsp/source.h"

/* The proof for all P can take longer than all that comes before it, and seldom adds a finding. So
 * the editor first gets what the explorer shows, unless that would take away a warning for a
 * moment.
 */
typedef enum {
    DEPTH_ALONE, /* each source by itself, for what is certain from it */
    DEPTH_EXPLORE,
    DEPTH_PROVE,
} Depth;

typedef struct {
    const Host *host;
    Files *files;
    const GPtrArray *sources; /* each has a record */
    const json_t *earlier;    /* the last survey's output */
    Depth depth;
    ClangRun *spare; /* whose pipe the job must not keep open */
} Survey;

/* Takes a Survey. Prints a JSON object with a member for each program that reads an open document:
 * its result, or null if the earlier one stands. */
int survey_run(void *survey);

#endif
