/* Finds spmd-ignore comments in the source text. */
#include "report/ignore.h"

#include <string.h>

static const char marker[] = IGNORE_MARKER;

/* A line that starts with a star or with the marker is taken to continue a block comment. */
const char *first_comment(const char *line)
{
    line += strspn(line, " \t");
    if (g_str_has_prefix(line, "* ") || g_str_has_prefix(line, marker))
        return line;
    char quote = '\0';
    for (const char *next = line; *next; next++) {
        if (quote && *next == '\\' && next[1])
            next++;
        else if (quote && *next == quote)
            quote = '\0';
        else if (quote)
            continue;
        else if (*next == '"' || (*next == '\'' && (next == line || !g_ascii_isdigit(next[-1]))))
            quote = *next; /* an apostrophe after a digit separates thousands */
        else if (next[0] == '/' && (next[1] == '/' || next[1] == '*'))
            return next;
    }
    return NULL;
}

/* The list ends at the first word that is no group, so that a reason may follow it. */
static bool list_names(const char *list, Group wanted)
{
    for (;;) {
        list += strspn(list, ": \t,|");
        size_t length = strspn(list, "abcdefghijklmnopqrstuvwxyzW-");
        g_autofree char *word = g_strndup(list, length);
        const char *name = g_str_has_prefix(word, "-Wspmd-") ? word + strlen("-Wspmd-") : word;
        Group group;
        if (!group_from_name(name, &group))
            return false;
        if (group == wanted)
            return true;
        list += length;
    }
}

static bool line_ignores(SourceLine line, Group group)
{
    g_autofree char *text = g_strndup(line.text, line.length);
    const char *next = first_comment(text);
    while (next && (next = strstr(next, marker))) {
        next += strlen(marker);
        if (list_names(next, group))
            return true;
    }
    return false;
}

bool finding_is_ignored(Sources *sources, const Finding *finding)
{
    Location location = finding->location;
    uint32_t last = MAX(location.line, location.end_line);
    SourceLine line;
    for (uint32_t number = MAX(location.line, 2) - 1;
         number <= last && sources_line(sources, location.file, number, &line); number++)
        if (line_ignores(line, finding->group))
            return true;
    return false;
}
