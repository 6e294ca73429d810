/* The log around the results, written and read. */
#include "report/sarif.h"

#include "report/explanation.h"
#include "report/sarif_parts.h"
#include "report/source_root.h"

#include <string.h>

#define TOOL_NAME "SPMDClang"
#define ROOT_NAME "SRCROOT"
#define FILE_SCHEME "file://"
#define SCHEMA \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

/* Of what our logs hold beyond the standard. */
enum { LOG_FORMAT = 1 };

static json_t *rule_of(Group group)
{
    const Explanation *explanation = explanation_of(group);
    bool is_enabled = filter_severity(&(WarningFilter){0}, group) != SEVERITY_OFF;
    return json_pack("{s:s, s:s+, s:{s:o}, s:{s:o}, s:{s:o, s:o}, s:{s:s, s:b}, s:{s:[s, s], s:s}}",
                     "id", group_name(group), "name", "spmd-", group_name(group),
                     "shortDescription", "text", sarif_literal(explanation->summary),
                     "fullDescription", "text", sarif_literal(explanation->description), "help",
                     "text", sarif_literal(explanation->text), "markdown",
                     sarif_literal(explanation->markdown), "defaultConfiguration", "level",
                     "warning", "enabled", is_enabled, "properties", "tags", "correctness", "mpi",
                     "precision", is_enabled ? "very-high" : "medium");
}

static const char *uri_of(const json_t *artifact)
{
    return json_string_value(json_object_get(artifact, "uri"));
}

/* Absolute, or from the root; NULL if the location has no file. */
static char *path_of(const json_t *location)
{
    const char *uri =
        uri_of(json_object_get(json_object_get(location, "physicalLocation"), "artifactLocation"));
    if (uri && g_str_has_prefix(uri, FILE_SCHEME))
        uri += strlen(FILE_SCHEME);
    return g_uri_unescape_string(uri, NULL);
}

static json_t *place_of(const json_t *result)
{
    return json_array_get(json_object_get(result, "locations"), 0);
}

static void make_relative(json_t *artifact, const char *root_uri)
{
    if (!g_str_has_prefix(uri_of(artifact), root_uri))
        return;
    json_object_set_new(artifact, "uri", json_string(uri_of(artifact) + strlen(root_uri)));
    json_object_set_new(artifact, "uriBaseId", json_string(ROOT_NAME));
}

static void make_absolute(json_t *artifact, const char *root_uri)
{
    if (json_object_del(artifact, "uriBaseId") == 0)
        json_object_set_new(artifact, "uri", json_pack("s+", root_uri, uri_of(artifact)));
}

static void change_uris(json_t *value, void (*change)(json_t *artifact, const char *root_uri),
                        const char *root_uri)
{
    if (uri_of(value))
        change(value, root_uri);
    for (size_t i = 0; i < json_array_size(value); i++)
        change_uris(json_array_get(value, i), change, root_uri);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        change_uris(json_object_iter_value(at), change, root_uri);
}

static char *root_uri_for(const json_t *results, SarifSettings settings)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < json_array_size(results); i++) {
        char *path = path_of(place_of(json_array_get(results, i)));
        if (path)
            g_ptr_array_add(sources, path);
    }
    g_ptr_array_add(sources, NULL);
    g_autofree char *root = settings.root
                                ? g_strdup(settings.root)
                                : source_root_of((const char **)sources->pdata, settings.folder);
    g_autofree char *escaped = g_uri_escape_string(root, "/", false);
    return g_strconcat(FILE_SCHEME, escaped, g_str_has_suffix(escaped, "/") ? "" : "/", NULL);
}

static void trim_for_baseline(json_t *result)
{
    json_object_del(result, "ruleIndex");
    json_object_del(result, "codeFlows");
    json_t *related = json_object_get(result, "relatedLocations");
    for (size_t i = json_array_size(related); i-- > 0;)
        if (!json_object_get(json_array_get(related, i), "properties"))
            json_array_remove(related, i);
    if (json_array_size(related) == 0)
        json_object_del(result, "relatedLocations");
}

char *sarif_text(const json_t *results, SarifSettings settings)
{
    g_autofree char *root_uri = root_uri_for(results, settings);
    json_t *listed = json_deep_copy(results), *rules = json_array();
    change_uris(listed, make_relative, root_uri);
    for (size_t i = 0; settings.is_baseline && i < json_array_size(listed); i++)
        trim_for_baseline(json_array_get(listed, i));
    for (Group group = 0; !settings.is_baseline && group < GROUP_COUNT; group++)
        json_array_append_new(rules, rule_of(group));

    json_t *run =
        json_pack("{s:{s:{s:s, s:s, s:s, s:o}}, s:{s:{s:s*, s:o}}, s:s, s:o, s:{s:i}}", "tool",
                  "driver", "name", TOOL_NAME, "version", settings.version, "semanticVersion",
                  settings.version, "rules", rules, "originalUriBaseIds", ROOT_NAME, "uri",
                  settings.is_baseline ? NULL : root_uri, "description",
                  sarif_message("The top of the project."), "columnKind", "utf16CodeUnits",
                  "results", listed, "properties", "spmdFormat", LOG_FORMAT);
    json_auto_t *log =
        json_pack("{s:s, s:s, s:[o]}", "$schema", SCHEMA, "version", "2.1.0", "runs", run);
    g_autofree char *text = json_dumps(log, JSON_INDENT(1));
    return g_strconcat(text, "\n", NULL);
}

#define REFUSE(error, ...) g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, __VA_ARGS__)

static json_t *read_run(const char *text, GError **error)
{
    json_error_t fault;
    text += source_line_mark_length((SourceLine){text, strlen(text)});
    json_auto_t *log = json_loads(text, 0, &fault);
    json_t *run = NULL, *results = NULL;
    const char *name = "";
    double format = 0;
    if (!log)
        REFUSE(error, "it is not JSON (line %d: %s)", fault.line, fault.text);
    else if (json_unpack(log, "{s:[o!]}", "runs", &run) != 0 ||
             json_unpack(run, "{s:{s:{s:s}}, s:{s:F}, s:o}", "tool", "driver", "name", &name,
                         "properties", "spmdFormat", &format, "results", &results) != 0 ||
             strcmp(name, TOOL_NAME) != 0 || !json_is_array(results))
        REFUSE(error, "it is not a SARIF log of " TOOL_NAME " alone");
    else if (format != LOG_FORMAT)
        REFUSE(error, "it has format %g, and this version of " TOOL_NAME " knows format %d", format,
               LOG_FORMAT);
    else
        return json_incref(run);
    return NULL;
}

json_t *sarif_results(const char *text, GError **error)
{
    json_auto_t *run = read_run(text, error);
    if (!run)
        return NULL;
    json_t *results = json_object_get(run, "results");
    const char *root_uri =
        uri_of(json_object_get(json_object_get(run, "originalUriBaseIds"), ROOT_NAME));
    if (root_uri)
        change_uris(results, make_absolute, root_uri);
    return json_incref(results);
}

static bool add_mark(Baseline *baseline, Group group, const json_t *location, bool is_note)
{
    const char *text =
        json_string_value(json_object_get(json_object_get(location, "properties"), SARIF_ANCHOR));
    Anchor anchor;
    if (!text || !anchor_parse(text, &anchor))
        return false;
    g_autofree char *path = path_of(location);
    if (path)
        baseline_add(baseline, group, path, anchor, is_note);
    return true;
}

Baseline *sarif_baseline(const char *text, const char *root, GError **error)
{
    json_auto_t *run = read_run(text, error);
    if (!run)
        return NULL;
    g_autoptr(Baseline) baseline = baseline_new(root);
    const json_t *results = json_object_get(run, "results");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        const char *name = json_string_value(json_object_get(result, "ruleId"));
        Group group;
        if (!name || !group_from_name(name, &group) ||
            !add_mark(baseline, group, place_of(result), false)) {
            REFUSE(error, "result %zu lacks a known ruleId, or its " SARIF_ANCHOR, i + 1);
            return NULL;
        }
        const json_t *related = json_object_get(result, "relatedLocations");
        for (size_t j = 0; j < json_array_size(related); j++)
            add_mark(baseline, group, json_array_get(related, j), true);
    }
    return g_steal_pointer(&baseline);
}
