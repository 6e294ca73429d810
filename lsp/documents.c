/* Follows the editor's buffers, and has the results follow each change. */
#include "lsp/session.h"

Document *named_document(const Session *session, const json_t *parameters)
{
    return files_document(session->files,
                          result_text(json_object_get(parameters, "textDocument"), "uri"));
}

static void shift_results(Session *session, const File *file, const Text *before, const Text *after)
{
    Shift shift = {.key = file->key};
    if (shift_between(before, after, &shift))
        workspace_shift(&session->workspace, shift);
}

static Text *text_from_json(const Session *session, const json_t *text)
{
    return text_new(json_string_value(text), json_string_length(text), session->files->encoding);
}

static void take_version(Document *document, const json_t *identifier)
{
    document->version = json_integer_value(json_object_get(identifier, "version"));
}

bool hear_open(Session *session, const json_t *parameters)
{
    const json_t *item = json_object_get(parameters, "textDocument");
    const json_t *text = json_object_get(item, "text");
    const char *uri = result_text(item, "uri");
    if (!uri || !json_is_string(text))
        return false;
    hear_close(session, parameters);
    Document *document = files_open(session->files, uri, result_text(item, "languageId"),
                                    text_from_json(session, text));
    take_version(document, item);
    g_autoptr(Text) saved = text_of_file(document->file->path, session->files->encoding);
    shift_results(session, document->file, saved, document->text);
    json_object_del(session->published, uri);
    workspace_retry(&session->workspace);
    return true;
}

static bool is_well_formed(const json_t *change)
{
    const json_t *json = json_object_get(change, "range");
    Range range;
    return json_is_string(json_object_get(change, "text")) &&
           (!json || json_is_null(json) || range_from_json(json, &range));
}

static void apply_change(Session *session, Document *document, const json_t *change)
{
    const json_t *inserted = json_object_get(change, "text");
    Text *text = document->text;
    Range range;
    if (!range_from_json(json_object_get(change, "range"), &range)) {
        document->text = text_from_json(session, inserted);
        shift_results(session, document->file, text, document->text);
        text_free(text);
        return;
    }
    size_t start = text_offset(text, range.start), end = text_offset(text, range.end);
    Shift shift = {document->file->key, text_range(text, start, end), {0}};
    text_replace(text, start, end, json_string_value(inserted), json_string_length(inserted));
    shift.end = text_position(text, start + json_string_length(inserted));
    workspace_shift(&session->workspace, shift);
}

bool hear_change(Session *session, const json_t *parameters)
{
    Document *document = named_document(session, parameters);
    const json_t *changes = json_object_get(parameters, "contentChanges");
    if (!document || !json_is_array(changes))
        return false;
    for (size_t i = 0; i < json_array_size(changes); i++)
        if (!is_well_formed(json_array_get(changes, i)))
            return false;
    for (size_t i = 0; i < json_array_size(changes); i++)
        apply_change(session, document, json_array_get(changes, i));
    take_version(document, json_object_get(parameters, "textDocument"));
    document_note_change(document);
    return true;
}

bool hear_close(Session *session, const json_t *parameters)
{
    Document *document = named_document(session, parameters);
    if (!document)
        return false;
    g_autoptr(Text) saved = text_of_file(document->file->path, session->files->encoding);
    shift_results(session, document->file, document->text, saved);
    files_close(session->files, document);
    return true;
}
