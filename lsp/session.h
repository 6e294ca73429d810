/* All that the server knows while it serves one editor. */
#ifndef SPMD_LSP_SESSION_H
#define SPMD_LSP_SESSION_H

#include "lsp/workspace.h"

#define APPLY_COMMAND "spmd.applyFix"

typedef enum { PHASE_NEW, PHASE_RUNNING, PHASE_SHUT_DOWN } Phase;

typedef struct {
    Transport transport;
    Workspace workspace;
    Files *files;
    Phase phase;
    bool must_exit;
    bool shows_notes, takes_edits_in_actions; /* the editor's capabilities */
    json_t *published;                        /* the last parameters that were sent, by URI */
    json_t *waiting;                          /* requests that wait for a check */
} Session;

void session_init(Session *session, const Host *host, int input, int output);
void session_clear(Session *session);

/* Handles each whole message that the transport has received. It starts no process and writes to no
 * descriptor, so a test can give it any bytes. */
void session_hear(Session *session);

/* Answers the requests whose documents have been checked by now. */
void session_answer_waiting(Session *session);

/* documents.c: each takes a notification's parameters, and is false if they are malformed. */
bool hear_open(Session *session, const json_t *parameters);
bool hear_change(Session *session, const json_t *parameters);
bool hear_close(Session *session, const json_t *parameters);

/* The open document that the parameters name; or NULL. */
Document *named_document(const Session *session, const json_t *parameters);

/* diagnostics.c */
void publish_diagnostics(Session *session);
json_t *diagnostic_of(const Session *session, const json_t *finding);

/* For a place of a result: its URI as the editor spells it, its Location, and "file.c:12". */
const char *editor_uri(const Session *session, const json_t *place);
json_t *editor_location(const Session *session, const json_t *place);
char *place_name(const json_t *place);

/* navigation.c and actions.c: the results of requests. */
json_t *answer_hover(Session *session, const Document *document, Range range);
json_t *answer_definition(Session *session, const Document *document, Range range);
json_t *answer_actions(Session *session, const Document *document, Range range);

#endif
