/* The quick fixes for the findings on some lines. */
#include "lsp/fixes.h"
#include "lsp/session.h"

static void add_action(Session *session, json_t *actions, const json_t *finding, const json_t *fix,
                       bool is_preferred)
{
    json_auto_t *edit =
        json_pack("{s{sO}}", "changes", editor_uri(session, fix), json_object_get(fix, "edits"));
    for (size_t i = 0; i < json_array_size(actions); i++)
        if (json_equal(json_object_get(json_array_get(actions, i), "edit"), edit))
            return;
    json_t *action = json_pack("{ss ss s[o] sb sO}", "title", result_text(fix, "title"), "kind",
                               "quickfix", "diagnostics", diagnostic_of(session, finding),
                               "isPreferred", is_preferred, "edit", edit);
    /* An editor that knows only commands sends this one back, and is then asked to edit. */
    if (!session->takes_edits_in_actions)
        json_object_update_new(action,
                               json_pack("{ss s[O]}", "command", APPLY_COMMAND, "arguments", edit));
    json_array_append_new(actions, action);
}

json_t *answer_actions(Session *session, const Document *document, Range range)
{
    json_t *actions = json_array();
    g_autoptr(GPtrArray) findings = workspace_results(&session->workspace, "findings");
    for (guint i = 0; i < findings->len; i++) {
        const json_t *finding = findings->pdata[i];
        const char *group = result_text(finding, "code");
        Range lines = result_range(finding);
        if (!group || result_key(finding) != document->file->key ||
            lines.start.line > range.end.line || lines.end.line < range.start.line)
            continue;
        if (json_object_get(finding, "fix"))
            add_action(session, actions, finding, json_object_get(finding, "fix"), true);
        if (!result_flag(finding, "silenceable"))
            continue;
        json_auto_t *silencing = fix_by_silencing(document->text, lines.start, group);
        json_object_set_new(silencing, "uri", json_string(document->file->key));
        add_action(session, actions, finding, silencing, false);
    }
    return actions;
}
