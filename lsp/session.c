/* Checks each message against the protocol's life cycle, and hands it on. */
#include "lsp/session.h"

#include <string.h>

typedef json_t *Answer(Session *session, const Document *document, Range range);

/* The requests that are answered from a check. */
static Answer *answer_for(const char *method)
{
    return strcmp(method, "textDocument/hover") == 0        ? answer_hover
           : strcmp(method, "textDocument/definition") == 0 ? answer_definition
           : strcmp(method, "textDocument/codeAction") == 0 ? answer_actions
                                                            : NULL;
}

static bool read_range(const json_t *parameters, Range *range)
{
    if (!position_from_json(json_object_get(parameters, "position"), &range->start))
        return range_from_json(json_object_get(parameters, "range"), range);
    range->end = range->start;
    return true;
}

void session_answer_waiting(Session *session)
{
    for (size_t i = 0; i < json_array_size(session->waiting);) {
        const json_t *request = json_array_get(session->waiting, i);
        const json_t *parameters = json_object_get(request, "params");
        const Document *document = named_document(session, parameters);
        if (document && workspace_state(&session->workspace, document) != PROJECT_SETTLED) {
            i++;
            continue;
        }
        Range range;
        read_range(parameters, &range);
        Answer *answer = answer_for(result_text(request, "method"));
        transport_respond(&session->transport, json_object_get(request, "id"),
                          document ? answer(session, document, range) : NULL);
        json_array_remove(session->waiting, i);
    }
}

/* Refuses the waiting requests with that id, or on that document; with neither, all. */
static void refuse_waiting(Session *session, const json_t *id, const Document *document)
{
    for (size_t i = json_array_size(session->waiting); i-- > 0;) {
        const json_t *request = json_array_get(session->waiting, i);
        const json_t *own = json_object_get(request, "id");
        if ((id && !json_equal(id, own)) ||
            (document && named_document(session, json_object_get(request, "params")) != document))
            continue;
        transport_refuse(&session->transport, own, document ? RPC_CONTENT_MODIFIED : RPC_CANCELLED,
                         json_string(document ? "the document has changed" : "cancelled"));
        json_array_remove(session->waiting, i);
    }
}

/* The member at a path such as "a.b"; or NULL. */
static json_t *member_at(const json_t *object, const char *path)
{
    size_t length = strcspn(path, ".");
    json_t *member = json_object_getn(object, path, length);
    return path[length] ? member_at(member, path + length + 1) : member;
}

static const char *choose_encoding(Session *session, const json_t *offered)
{
    static const char *const names[] = {
        [ENCODING_UTF16] = "utf-16", [ENCODING_UTF8] = "utf-8", [ENCODING_UTF32] = "utf-32"};
    for (size_t i = 0; i < json_array_size(offered); i++) {
        for (Encoding encoding = 0; encoding < G_N_ELEMENTS(names); encoding++) {
            if (g_strcmp0(json_string_value(json_array_get(offered, i)), names[encoding]) == 0) {
                session->files->encoding = encoding;
                return names[encoding];
            }
        }
    }
    return names[ENCODING_UTF16];
}

static json_t *initialize(Session *session, const json_t *capabilities)
{
    enum { SYNC_INCREMENTAL = 2 };
    session->phase = PHASE_RUNNING;
    session->shows_notes =
        json_is_true(member_at(capabilities, "textDocument.publishDiagnostics.relatedInformation"));
    session->takes_edits_in_actions =
        json_is_object(member_at(capabilities, "textDocument.codeAction.codeActionLiteralSupport"));
    json_t *actions = session->takes_edits_in_actions
                          ? json_pack("{s[s]}", "codeActionKinds", "quickfix")
                          : json_true();
    /* VS Code registers a server's commands as its own, which fails for a second server. */
    json_t *commands =
        session->takes_edits_in_actions ? NULL : json_pack("{s[s]}", "commands", APPLY_COMMAND);
    return json_pack("{s{ss s{sb si sb} sb sb so so*} s{ss ss}}", "capabilities",
                     "positionEncoding",
                     choose_encoding(session, member_at(capabilities, "general.positionEncodings")),
                     "textDocumentSync", "openClose", true, "change", SYNC_INCREMENTAL, "save",
                     true, "hoverProvider", true, "definitionProvider", true, "codeActionProvider",
                     actions, "executeCommandProvider", commands, "serverInfo", "name", "spmd",
                     "version", session->workspace.workshop.host->version);
}

static bool wants_quick_fixes(const json_t *parameters)
{
    const json_t *kinds = member_at(parameters, "context.only");
    for (size_t i = 0; i < json_array_size(kinds); i++)
        if (g_strcmp0(json_string_value(json_array_get(kinds, i)), "quickfix") == 0)
            return true;
    return json_array_size(kinds) == 0;
}

/* Both return false if the parameters are malformed. */
static bool queue(Session *session, json_t *request, const json_t *parameters)
{
    Range range;
    if (!json_is_string(member_at(parameters, "textDocument.uri")) ||
        !read_range(parameters, &range))
        return false;
    /* An editor that looks for actions to run on saving must not wait for a check. */
    if (wants_quick_fixes(parameters))
        json_array_append(session->waiting, request);
    else
        transport_respond(&session->transport, json_object_get(request, "id"), json_array());
    return true;
}

static bool execute(Session *session, const json_t *id, const json_t *parameters)
{
    json_t *edit = json_array_get(json_object_get(parameters, "arguments"), 0);
    if (g_strcmp0(result_text(parameters, "command"), APPLY_COMMAND) != 0 || !json_is_object(edit))
        return false;
    transport_request(&session->transport, "workspace/applyEdit", json_pack("{sO}", "edit", edit));
    transport_respond(&session->transport, id, NULL);
    return true;
}

static void hear_request(Session *session, json_t *request, const char *method)
{
    Transport *transport = &session->transport;
    const json_t *id = json_object_get(request, "id");
    const json_t *parameters = json_object_get(request, "params");
    bool initializes = strcmp(method, "initialize") == 0, is_well_formed = true;
    if (session->phase == PHASE_NEW && !initializes) {
        transport_refuse(transport, id, RPC_NOT_INITIALIZED,
                         json_string("the first request must be 'initialize'"));
    } else if (session->phase == PHASE_SHUT_DOWN) {
        transport_refuse(transport, id, RPC_INVALID_REQUEST,
                         json_string("only 'exit' may follow 'shutdown'"));
    } else if (initializes && session->phase != PHASE_NEW) {
        transport_refuse(transport, id, RPC_INVALID_REQUEST,
                         json_string("the server is initialized already"));
    } else if (initializes) {
        transport_respond(transport, id,
                          initialize(session, json_object_get(parameters, "capabilities")));
    } else if (strcmp(method, "shutdown") == 0) {
        refuse_waiting(session, NULL, NULL);
        session->phase = PHASE_SHUT_DOWN;
        transport_respond(transport, id, NULL);
    } else if (strcmp(method, "workspace/executeCommand") == 0) {
        is_well_formed = execute(session, id, parameters);
    } else if (answer_for(method)) {
        is_well_formed = queue(session, request, parameters);
    } else {
        transport_refuse(transport, id, RPC_METHOD_NOT_FOUND,
                         printable_json("there is no method '%s'", method));
    }
    if (!is_well_formed)
        transport_refuse(transport, id, RPC_INVALID_PARAMS,
                         printable_json("the parameters of '%s' are malformed", method));
}

static void hear_notification(Session *session, const char *method, const json_t *parameters)
{
    session->must_exit |= strcmp(method, "exit") == 0;
    if (session->phase != PHASE_RUNNING)
        return;
    bool (*hear)(Session *, const json_t *) =
        strcmp(method, "textDocument/didOpen") == 0     ? hear_open
        : strcmp(method, "textDocument/didChange") == 0 ? hear_change
        : strcmp(method, "textDocument/didClose") == 0  ? hear_close
                                                        : NULL;
    const Document *document = named_document(session, parameters);
    if (hear && document)
        refuse_waiting(session, NULL, document);
    if (hear && !hear(session, parameters))
        transport_notify(
            &session->transport, "window/logMessage",
            json_pack("{si so}", "type", MESSAGE_ERROR, "message",
                      json_sprintf("%s is malformed, or its document is not open", method)));
    if (strcmp(method, "$/cancelRequest") == 0 && json_object_get(parameters, "id"))
        refuse_waiting(session, json_object_get(parameters, "id"), NULL);
    if (strcmp(method, "textDocument/didSave") == 0 ||
        strcmp(method, "workspace/didChangeWatchedFiles") == 0)
        workspace_retry(&session->workspace);
}

static void hear_message(Session *session, json_t *message)
{
    const json_t *id = json_object_get(message, "id");
    const char *method = result_text(message, "method");
    bool has_valid_id = json_is_string(id) || json_is_number(id);
    if (!method && (json_object_get(message, "result") || json_object_get(message, "error")))
        return;
    if (!method || (id && !has_valid_id))
        transport_refuse(&session->transport, has_valid_id ? id : NULL, RPC_INVALID_REQUEST,
                         json_string("a message must be an object with a method, and its id a "
                                     "number or a string"));
    else if (id)
        hear_request(session, message, method);
    else
        hear_notification(session, method, json_object_get(message, "params"));
}

void session_hear(Session *session)
{
    while (!session->must_exit) {
        json_auto_t *message = transport_next(&session->transport);
        if (!message)
            break;
        hear_message(session, message);
    }
}

void session_init(Session *session, const Host *host, int input, int output)
{
    *session = (Session){.files = &session->workspace.workshop.files,
                         .published = json_object(),
                         .waiting = json_array()};
    transport_init(&session->transport, input, output);
    workspace_init(&session->workspace, host, &session->transport);
}

void session_clear(Session *session)
{
    workspace_clear(&session->workspace);
    transport_finish(&session->transport);
    json_decref(session->published);
    json_decref(session->waiting);
}
