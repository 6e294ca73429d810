/* All projects, and which of them each open document belongs to. */
#ifndef SPMD_LSP_WORKSPACE_H
#define SPMD_LSP_WORKSPACE_H

#include "lsp/project.h"
#include "lsp/transport.h"

typedef struct {
    Workshop workshop;
    Transport *transport;
    GPtrArray *projects;
    GHashTable *databases; /* by key */
    GHashTable *loners;    /* the project of each open source that no database lists, by key */
    GHashTable *homes;     /* the project of each Document that has one */
    GHashTable *complaints;
} Workspace;

void workspace_init(Workspace *workspace, const Host *host, Transport *transport);
void workspace_clear(Workspace *workspace);

/* Looks at the buffers and the disk, and ends and starts jobs to match. */
void workspace_advance(Workspace *workspace);

/* Takes what the jobs that have ended leave. */
void workspace_collect(Workspace *workspace);

void workspace_shift(Workspace *workspace, Shift shift);
void workspace_retry(Workspace *workspace);

/* That of the least advanced project that reads the document; settled if there is none. */
ProjectState workspace_state(const Workspace *workspace, const Document *document);

/* The "findings" or the "calls" of all results, borrowed. */
GPtrArray *workspace_results(const Workspace *workspace, const char *list);

#endif
