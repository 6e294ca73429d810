/* Lays out a finding and its notes: a heading each, then the source line with a caret. */
#include "report/text.h"

#include "report/printable.h"

#include <string.h>
#include <unistd.h>

enum { TAB_STOP = 8, LINE_NUMBER_WIDTH = 5 };

static const char plain[] = "\033[0m";
static const char bold[] = "\033[1m";
static const char red[] = "\033[0;1;31m";
static const char green[] = "\033[0;1;32m";
static const char magenta[] = "\033[0;1;35m";
static const char cyan[] = "\033[0;1;36m";

bool text_style_apply(TextStyle *style, const char *option)
{
    static const struct {
        const char *option;
        Colour colour;
    } colour_options[] = {
        {"-fcolor-diagnostics", COLOUR_ALWAYS},        {"-fno-color-diagnostics", COLOUR_NEVER},
        {"-fdiagnostics-color", COLOUR_ALWAYS},        {"-fno-diagnostics-color", COLOUR_NEVER},
        {"-fdiagnostics-color=always", COLOUR_ALWAYS}, {"-fdiagnostics-color=never", COLOUR_NEVER},
        {"-fdiagnostics-color=auto", COLOUR_AUTO},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(colour_options); i++) {
        if (strcmp(option, colour_options[i].option) == 0) {
            style->colour = colour_options[i].colour;
            return true;
        }
    }
    bool hides = strcmp(option, "-fno-caret-diagnostics") == 0;
    if (!hides && strcmp(option, "-fcaret-diagnostics") != 0)
        return false;
    style->hides_source = hides;
    return true;
}

void text_style_settle(TextStyle *style, int descriptor)
{
    if (style->colour != COLOUR_AUTO)
        return;
    const char *terminal = g_getenv("TERM");
    const char *refusal = g_getenv("NO_COLOR");
    bool is_able = isatty(descriptor) && terminal && *terminal && strcmp(terminal, "dumb") != 0;
    style->colour = is_able && !(refusal && *refusal) ? COLOUR_ALWAYS : COLOUR_NEVER;
}

static void paint(GString *out, TextStyle style, const char *escape)
{
    if (style.colour == COLOUR_ALWAYS)
        g_string_append(out, escape);
}

static void append_repeated(GString *out, char character, size_t count)
{
    while (count-- > 0)
        g_string_append_c(out, character);
}

/* Appends the line as a terminal should show it, and builds the marks that go under it. A range
 * that runs over several lines is marked to the end of its first. */
static void append_marked_line(GString *out, GString *marks, SourceLine line, Location location)
{
    size_t start = location.column > 0 ? location.column - 1 : SIZE_MAX;
    size_t end = 0;
    if (location.end_line > location.line)
        end = line.length;
    else if (location.end_line == location.line && location.end_column > 0)
        end = location.end_column - 1;

    size_t offset = source_line_mark_length(line);
    for (size_t column = 0; offset < line.length;) {
        Glyph glyph = {1, TAB_STOP - column % TAB_STOP};
        if (line.text[offset] == '\t')
            append_repeated(out, ' ', glyph.width);
        else
            glyph = append_glyph(out, line.text + offset, line.length - offset);

        if (offset + glyph.bytes > start && marks->len == 0) {
            append_repeated(marks, ' ', column);
            g_string_append_c(marks, '^');
        }
        column += glyph.width;
        if (marks->len > 0 && offset < end && column > marks->len)
            append_repeated(marks, '~', column - marks->len);
        offset += glyph.bytes;
    }
}

static void append_snippet(GString *out, Location location, TextStyle style, Sources *sources)
{
    SourceLine line;
    if (style.hides_source || !sources_line(sources, location.file, location.line, &line))
        return;
    size_t margin_start = out->len;
    g_string_append_printf(out, " %*u", LINE_NUMBER_WIDTH - 1, location.line);
    size_t margin = out->len - margin_start;
    g_string_append(out, " | ");
    g_autoptr(GString) marks = g_string_new(NULL);
    append_marked_line(out, marks, line, location);
    g_string_append_c(out, '\n');
    if (marks->len == 0)
        return;
    append_repeated(out, ' ', margin);
    g_string_append(out, " | ");
    paint(out, style, green);
    g_string_append(out, marks->str);
    paint(out, style, plain);
    g_string_append_c(out, '\n');
}

static void append_heading(GString *out, Location location, const char *label, const char *colour,
                           TextStyle style)
{
    paint(out, style, bold);
    if (location.file) {
        append_printable(out, source_display_name(location.file));
        if (location.line > 0)
            g_string_append_printf(out, ":%u:%u", location.line, MAX(location.column, 1));
    } else {
        g_string_append(out, "spmd");
    }
    g_string_append(out, ": ");
    paint(out, style, plain);
    paint(out, style, colour);
    g_string_append_printf(out, "%s: ", label);
    paint(out, style, plain);
}

void append_finding(GString *out, const Finding *finding, Severity severity, TextStyle style,
                    Sources *sources)
{
    bool is_error = severity == SEVERITY_ERROR;
    append_heading(out, finding->location, is_error ? "error" : "warning", is_error ? red : magenta,
                   style);
    paint(out, style, bold);
    append_printable(out, finding->text);
    g_string_append_printf(out, " [%s-Wspmd-%s]", is_error ? "-Werror," : "",
                           group_name(finding->group));
    paint(out, style, plain);
    g_string_append_c(out, '\n');
    append_snippet(out, finding->location, style, sources);

    Location previous = finding->location;
    for (const Note *note = finding->notes; note; note = note->next) {
        Location location = note->location.file ? note->location : previous;
        append_heading(out, location, "note", cyan, style);
        append_printable(out, note->text);
        g_string_append_c(out, '\n');
        if (!location_equal(location, previous))
            append_snippet(out, location, style, sources);
        previous = location;
    }
}
