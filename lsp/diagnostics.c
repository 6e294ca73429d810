/* Tells the editor each file's findings, whenever they or the file's version have changed. */
#include "lsp/session.h"

#include "report/printable.h"

#include <string.h>

const char *editor_uri(const Session *session, const json_t *place)
{
    const Document *document = files_document_of_key(session->files, result_key(place));
    return document ? document->uri : result_key(place);
}

json_t *editor_location(const Session *session, const json_t *place)
{
    return result_place(editor_uri(session, place), result_range(place));
}

char *place_name(const json_t *place)
{
    g_autofree char *file = g_uri_unescape_string(strrchr(result_key(place), '/') + 1, NULL);
    GString *name = g_string_new(NULL);
    append_printable(name, file);
    g_string_append_printf(name, ":%u", result_range(place).start.line + 1);
    return g_string_free(name, false);
}

json_t *diagnostic_of(const Session *session, const json_t *finding)
{
    g_autoptr(GString) message = g_string_new(result_text(finding, "message"));
    const json_t *notes = json_object_get(finding, "notes");
    json_t *related = json_array();
    for (size_t i = 0; i < json_array_size(notes); i++) {
        const json_t *note = json_array_get(notes, i);
        const char *text = result_text(note, "message");
        json_array_append_new(related, json_pack("{so ss}", "location",
                                                 editor_location(session, note), "message", text));
        g_autofree char *name = place_name(note);
        if (!session->shows_notes)
            g_string_append_printf(message, "\n%s: note: %s", name, text);
    }
    return json_pack("{so sO ss* ss ss so}", "range", range_to_json(result_range(finding)),
                     "severity", json_object_get(finding, "severity"), "code",
                     result_text(finding, "code"), "source", "spmd", "message", message->str,
                     "relatedInformation", related);
}

/* Programs that share a source may each find the same there. */
static bool is_listed(const json_t *diagnostics, const json_t *finding)
{
    const char *member = json_object_get(finding, "code") ? "code" : "message";
    for (size_t i = 0; i < json_array_size(diagnostics); i++) {
        const json_t *listed = json_array_get(diagnostics, i);
        if (json_equal(json_object_get(listed, "range"), json_object_get(finding, "range")) &&
            json_equal(json_object_get(listed, member), json_object_get(finding, member)))
            return true;
    }
    return false;
}

static json_t *list_for(json_t *lists, const char *uri)
{
    if (!json_object_get(lists, uri))
        json_object_set_new(lists, uri, json_array());
    return json_object_get(lists, uri);
}

/* The URIs that are only to be cleared come first: an editor may know one file by two of them. */
static json_t *diagnostics_by_uri(const Session *session)
{
    json_t *lists = json_object(), *parameters;
    const char *uri;
    json_object_foreach(session->published, uri, parameters)
    {
        if (!files_document(session->files, uri))
            list_for(lists, uri);
    }
    for (guint i = 0; i < session->files->documents->len; i++)
        list_for(lists, ((const Document *)session->files->documents->pdata[i])->uri);
    g_autoptr(GPtrArray) findings = workspace_results(&session->workspace, "findings");
    for (guint i = 0; i < findings->len; i++) {
        json_t *list = list_for(lists, editor_uri(session, findings->pdata[i]));
        if (!is_listed(list, findings->pdata[i]))
            json_array_append_new(list, diagnostic_of(session, findings->pdata[i]));
    }
    return lists;
}

static bool is_working(const Session *session)
{
    for (guint i = 0; i < session->files->documents->len; i++)
        if (workspace_state(&session->workspace, session->files->documents->pdata[i]) ==
            PROJECT_WORKING)
            return true;
    return false;
}

/* What the editor shows stays until a check has ended. A preview's silence says nothing. */
static bool is_due(const Session *session, const Document *document, bool is_news)
{
    if (!document)
        return is_news && !is_working(session);
    ProjectState state = workspace_state(&session->workspace, document);
    return state == PROJECT_SETTLED || (state == PROJECT_PREVIEWED && is_news);
}

void publish_diagnostics(Session *session)
{
    json_auto_t *lists = diagnostics_by_uri(session);
    const char *uri;
    json_t *list;
    json_object_foreach(lists, uri, list)
    {
        const Document *document = files_document(session->files, uri);
        const json_t *last = json_object_get(session->published, uri);
        json_auto_t *parameters =
            json_pack("{ss so* sO}", "uri", uri, "version",
                      document ? json_integer(document->version) : NULL, "diagnostics", list);
        bool is_news = last || json_array_size(list) > 0;
        if (json_equal(last, parameters) || !is_due(session, document, is_news))
            continue;
        transport_notify(&session->transport, "textDocument/publishDiagnostics",
                         json_incref(parameters));
        if (document || json_array_size(list) > 0)
            json_object_set(session->published, uri, parameters);
        else
            json_object_del(session->published, uri);
    }
}
