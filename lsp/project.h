/* Sources that are checked together: those of a compilation database, or one that none lists. */
#ifndef SPMD_LSP_PROJECT_H
#define SPMD_LSP_PROJECT_H

#include "lsp/results.h"
#include "lsp/survey.h"

typedef enum {
    PROJECT_IDLE, /* no open document is part of it */
    PROJECT_WORKING,
    PROJECT_PREVIEWED, /* it has results, and a deeper check is to come */
    PROJECT_SETTLED,
} ProjectState;

typedef struct {
    GPtrArray *sources;
    ProjectState state;
    json_t *programs;       /* each one's result, by name */
    json_t *problem;        /* a finding that says why the last check failed; or NULL */
    bool was_checked_whole; /* ever */

    Job check;
    char *checked; /* what the last check that was started was given; or NULL */
    Depth depth;   /* of that check */
} Project;

/* What projects share. */
typedef struct {
    const Host *host;
    Files files;
    unsigned compiling; /* sources */
    uint64_t records_made;
    ClangRun spare;     /* for the next edit */
    Recipe *next_spare; /* of the open source that was compiled last, until a spare is prepared */
} Workshop;

Project *project_new(void);
void project_free(void *project);

/* Takes over the recipes, but not their list. A source whose recipe stays keeps its skeleton. */
void project_set_recipes(Project *project, Files *files, const GPtrArray *recipes);

/* Ends the jobs that changes have made useless, and returns how many compiles go on. */
unsigned project_drop_stale(Project *project, Files *files);

/* Starts what is to be done next. */
void project_advance(Project *project, Workshop *workshop);

/* Ends its jobs and drops its results. It keeps the skeletons. */
void project_rest(Project *project);

/* Has the sources that did not compile try again, since a missing header may have come. */
void project_retry(Project *project);

void project_hear_exit(Project *project, Workshop *workshop, pid_t process, int status);
void project_shift(Project *project, Shift shift);

#endif
