/* Warning groups by name, and building and listing findings. */
#include "finding/finding.h"

#include "finding/repair.h"

#include <string.h>

static const char *const group_names[GROUP_COUNT] = {
    [GROUP_DEADLOCK] = "deadlock",
    [GROUP_UNSAFE_SEND] = "unsafe-send",
    [GROUP_UNMATCHED_MESSAGE] = "unmatched-message",
    [GROUP_COLLECTIVE_MISMATCH] = "collective-mismatch",
    [GROUP_DIVERGENCE] = "divergence",
    [GROUP_TYPE_MISMATCH] = "type-mismatch",
    [GROUP_TRUNCATION] = "truncation",
    [GROUP_BUFFER_TYPE] = "buffer-type",
    [GROUP_BUFFER_OVERFLOW] = "buffer-overflow",
    [GROUP_BUFFER_OVERLAP] = "buffer-overlap",
    [GROUP_INVALID_ARGUMENT] = "invalid-argument",
    [GROUP_INIT] = "init",
    [GROUP_REQUEST] = "request",
    [GROUP_HANDLE] = "handle",
    [GROUP_LEAK] = "leak",
    [GROUP_EPOCH] = "epoch",
    [GROUP_LOCAL_RACE] = "local-race",
    [GROUP_RMA_RACE] = "rma-race",
    [GROUP_MESSAGE_RACE] = "message-race",
    [GROUP_THREAD] = "thread",
    [GROUP_CONTRACT] = "contract",
    [GROUP_POSSIBLE] = "possible",
};

const char *group_name(Group group)
{
    return group_names[group];
}

bool group_from_name(const char *name, Group *group)
{
    for (Group candidate = 0; candidate < GROUP_COUNT; candidate++) {
        if (strcmp(name, group_names[candidate]) == 0) {
            *group = candidate;
            return true;
        }
    }
    return false;
}

Findings *findings_new(void)
{
    Findings *findings = g_new(Findings, 1);
    *findings = (Findings){arena_new(), g_ptr_array_new()};
    return findings;
}

void findings_free(Findings *findings)
{
    if (!findings)
        return;
    g_ptr_array_unref(findings->items);
    arena_free(findings->arena);
    g_free(findings);
}

Finding *finding_new(Arena *arena, Group group, Location location, const char *format, ...)
{
    Finding *finding = ARENA_NEW(arena, Finding, 1);
    va_list arguments;
    va_start(arguments, format);
    *finding = (Finding){
        .group = group, .location = location, .text = arena_vprintf(arena, format, arguments)};
    va_end(arguments);
    return finding;
}

void finding_note(Arena *arena, Finding *finding, Location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);

    Note **end = &finding->notes;
    for (; *end; end = &(*end)->next)
        if (location_equal((*end)->location, location) && strcmp((*end)->text, text) == 0)
            return;
    *end = ARENA_NEW(arena, Note, 1);
    **end = (Note){.location = location, .text = text};
}

Finding *finding_copy(Arena *arena, const Finding *finding)
{
    Finding *copy = finding_new(arena, finding->group, finding->location, "%s", finding->text);
    copy->process_count = finding->process_count;
    copy->witness = finding->witness;
    copy->repair = finding->repair ? arena_copy(arena, finding->repair, sizeof(Repair)) : NULL;
    for (const Note *note = finding->notes; note; note = note->next)
        finding_note(arena, copy, note->location, "%s", note->text);
    return copy;
}

int location_compare(Location a, Location b)
{
    int files = g_strcmp0(a.file ? a.file->path : NULL, b.file ? b.file->path : NULL);
    if (files != 0)
        return files;
    if (a.line != b.line)
        return a.line < b.line ? -1 : 1;
    return (a.column > b.column) - (a.column < b.column);
}

bool location_equal(Location a, Location b)
{
    return a.line == b.line && location_compare(a, b) == 0;
}

Finding *findings_at(const Findings *findings, Group group, Location location)
{
    for (guint i = 0; i < findings->items->len; i++) {
        Finding *listed = findings->items->pdata[i];
        if (listed->group == group && location_equal(listed->location, location))
            return listed;
    }
    return NULL;
}

Finding *findings_add(Findings *findings, const Finding *finding)
{
    Finding *listed = findings_at(findings, finding->group, finding->location);
    if (listed)
        return listed;
    listed = finding_copy(findings->arena, finding);
    g_ptr_array_add(findings->items, listed);
    return listed;
}

static int compare_findings(const void *a, const void *b)
{
    return location_compare((*(Finding *const *)a)->location, (*(Finding *const *)b)->location);
}

void findings_sort(Findings *findings)
{
    g_ptr_array_sort(findings->items, compare_findings);
}
