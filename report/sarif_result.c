/* One finding as a SARIF result. Section numbers are those of the SARIF 2.1.0 standard. */
#include "report/printable.h"
#include "report/sarif.h"
#include "report/sarif_parts.h"
#include "report/source_root.h"

#include <inttypes.h>
#include <string.h>

/* Braces would start a placeholder (3.11.5). */
json_t *sarif_literal(const char *text)
{
    g_autoptr(GString) doubled = g_string_new(text);
    g_string_replace(doubled, "{", "{{", 0);
    g_string_replace(doubled, "}", "}}", 0);
    return json_string(doubled->str);
}

/* Brackets stand for themselves unless they could make a link (3.11.6), so `values[2]` needs no
 * backslashes. */
json_t *sarif_message(const char *text)
{
    g_autoptr(GString) message = g_string_new(NULL);
    append_printable(message, text);
    if (strstr(message->str, "](")) {
        g_string_replace(message, "\\", "\\\\", 0);
        g_string_replace(message, "[", "\\[", 0);
        g_string_replace(message, "]", "\\]", 0);
    }
    return json_pack("{s:o}", "text", sarif_literal(message->str));
}

static json_int_t utf16_column(Sources *sources, const SourceFile *file, uint32_t number,
                               uint32_t column)
{
    SourceLine line;
    column = MAX(column, 1);
    return sources_line(sources, file, number, &line) ? 1 + source_line_utf16(line, column - 1)
                                                      : column;
}

/* GitHub wants an end, so a point becomes one character. */
static json_t *region_of(Location location, Sources *sources)
{
    uint32_t line = MAX(location.line, 1);
    json_int_t column = utf16_column(sources, location.file, line, location.column);
    uint32_t end_line = MAX(location.end_line, line);
    json_int_t end_column = utf16_column(sources, location.file, end_line, location.end_column);
    if (end_line == line)
        end_column = MAX(end_column, column + 1);
    return json_pack("{s:I, s:I, s:I, s:I}", "startLine", (json_int_t)line, "startColumn", column,
                     "endLine", (json_int_t)end_line, "endColumn", end_column);
}

static bool has_path(Location location)
{
    return location.file && location.file->path;
}

json_t *sarif_location(Location location, const char *text, Sources *sources)
{
    json_t *physical = NULL;
    if (has_path(location)) {
        g_autofree char *path = plain_path(location.file->path);
        g_autofree char *escaped = g_uri_escape_string(path, "/", false);
        physical = json_pack("{s:{s:s+}, s:o}", "artifactLocation", "uri", "file://", escaped,
                             "region", region_of(location, sources));
    }
    return json_pack("{s:o*, s:o*}", "physicalLocation", physical, "message",
                     text ? sarif_message(text) : NULL);
}

static void add_anchor(json_t *location, Anchor anchor)
{
    g_autofree char *text = anchor_spell(&anchor);
    json_object_set_new(location, "properties", json_pack("{s:s}", SARIF_ANCHOR, text));
}

static json_t *related_locations(const Finding *finding, Sources *sources)
{
    json_t *related = json_array();
    Location place = finding->location;
    for (const Note *note = finding->notes; note; note = note->next) {
        place = note->location.file ? note->location : place;
        json_t *location = sarif_location(place, note->text, sources);
        json_object_set_new(location, "id", json_integer((json_int_t)json_array_size(related) + 1));
        if (may_show_as_divergence(finding->group) && has_path(place) &&
            !location_equal(place, finding->location))
            add_anchor(location, anchor_at(sources, place));
        json_array_append_new(related, location);
    }
    return related;
}

static char *fingerprint_of(const Finding *finding, Anchor anchor)
{
    enum { DIGITS = 16 };
    g_autofree char *subject =
        g_strdup_printf("%s %" PRIx64 " %s", group_name(finding->group), anchor.code,
                        has_path(finding->location) ? "" : finding->text);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, subject, -1);
    return g_strdup_printf("%.*s:%u", DIGITS, hash, anchor.twin + 1);
}

json_t *sarif_result(const Finding *finding, Severity severity, Sources *sources)
{
    Anchor anchor = anchor_at(sources, finding->location);
    json_t *location = sarif_location(finding->location, NULL, sources);
    add_anchor(location, anchor);
    g_autofree char *fingerprint = fingerprint_of(finding, anchor);
    json_t *flow = sarif_code_flow(finding, sources);
    return json_pack(
        "{s:s, s:i, s:s, s:o, s:[o], s:{s:s}, s:o, s:o*}", "ruleId", group_name(finding->group),
        "ruleIndex", (int)finding->group, "level", severity == SEVERITY_ERROR ? "error" : "warning",
        "message", sarif_message(finding->text), "locations", location, "partialFingerprints",
        "primaryLocationLineHash", fingerprint, "relatedLocations",
        related_locations(finding, sources), "codeFlows", flow ? json_pack("[o]", flow) : NULL);
}
