/* Works on a file's bare code: its text without comments and white space, and with a ';' after each
 * directive. Stored anchors rest on the hashes, so a change here needs a new version of them in
 * sarif.c. */
#include "report/anchor.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SURROUNDING_DIGITS = 4 };

static const uint64_t fnv_basis = 0xcbf29ce484222325;

static uint64_t fnv_add(uint64_t hash, unsigned char byte)
{
    return (hash ^ byte) * 0x100000001b3;
}

static uint64_t hash_text(uint64_t hash, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = fnv_add(hash, text[i]);
    return hash;
}

typedef struct {
    GString *code;
    bool is_in_comment;
    size_t start, end; /* of the location, in `code` */
    size_t line_start; /* likewise of its first line; for a line without words, of an earlier */
    size_t line_end;   /* likewise */
} Bare;

/* A location's columns count bytes from 1. */
static void mark_offset(Bare *bare, Location location, uint32_t line, size_t offset)
{
    if (line < location.line || (line == location.line && offset < location.column))
        bare->start = bare->code->len;
    if (line < location.end_line || (line == location.end_line && offset < location.end_column))
        bare->end = bare->code->len;
}

static void add_line(Bare *bare, Location location, uint32_t number, SourceLine line)
{
    size_t line_start = bare->code->len;
    bool has_word = false;
    char quote = '\0';
    for (size_t i = source_line_mark_length(line); i < line.length; i++) {
        mark_offset(bare, location, number, i);
        char now = line.text[i], next = i + 1 < line.length ? line.text[i + 1] : '\0';
        if (bare->is_in_comment) {
            bare->is_in_comment = now != '*' || next != '/';
            i += !bare->is_in_comment;
        } else if (!quote && now == '/' && next == '/') {
            break;
        } else if (!quote && now == '/' && next == '*') {
            bare->is_in_comment = true;
            i++;
        } else if (quote && now == '\\' && next) {
            g_string_append_len(bare->code, line.text + i++, 2);
        } else if (!g_ascii_isspace(now)) {
            if (now == quote || (!quote && (now == '"' || now == '\'')))
                quote = quote ? '\0' : now;
            has_word |= g_ascii_isalpha(now);
            g_string_append_c(bare->code, now);
        }
    }
    mark_offset(bare, location, number, line.length);
    if (number <= location.line && has_word)
        bare->line_start = line_start;
    if (number == location.line)
        bare->line_end = bare->code->len;
    if (bare->code->str[line_start] == '#')
        g_string_append_c(bare->code, ';');
}

/* Hashes the statements on one side of `text`, the nearest first. */
static void hash_side(uint16_t *hashes, const char *text, ptrdiff_t direction, size_t available)
{
    uint64_t hash = fnv_basis;
    size_t count = 0;
    for (size_t distance = 1; distance <= available + 1 && count < ANCHOR_NEIGHBOURS; distance++) {
        char next = distance <= available ? text[direction * (ptrdiff_t)distance] : ';';
        if (!strchr(";{}", next)) {
            hash = fnv_add(hash, next);
        } else if (hash != fnv_basis) {
            hashes[count++] = hash >> 32 | 1;
            hash = fnv_basis;
        }
    }
    memset(hashes + count, 0, (ANCHOR_NEIGHBOURS - count) * sizeof *hashes);
}

GArray *anchor_twins(Sources *sources, Location location, guint *own)
{
    g_autoptr(GString) code = g_string_new(NULL);
    Bare bare = {.code = code};
    SourceLine line;
    for (uint32_t number = 1; sources_line(sources, location.file, number, &line); number++)
        add_line(&bare, location, number, line);

    /* A mere point is named by its line, and by where it is in that. */
    bool is_range = bare.end > bare.start;
    size_t start = is_range ? bare.start : bare.line_start;
    size_t end = is_range ? bare.end : bare.line_end;
    GArray *twins = g_array_new(false, false, sizeof(Anchor));
    *own = 0;
    if (end <= start) {
        g_autofree char *place = g_strdup_printf("%u:%u", location.line, location.column);
        Anchor anchor = {.code = hash_text(fnv_basis, place, strlen(place)), .twin_count = 1};
        return g_array_append_val(twins, anchor);
    }
    const char *text = code->str + start, *limit = code->str + code->len;
    size_t length = end - start;
    Anchor anchor = {.code = hash_text(fnv_basis + (bare.start - start), text, length)};
    for (const char *at = code->str; (at = memmem(at, limit - at, text, length)); at++) {
        anchor.twin = twins->len;
        if (at == text)
            *own = anchor.twin;
        hash_side(anchor.surroundings, at, -1, at - code->str);
        hash_side(anchor.surroundings + ANCHOR_NEIGHBOURS, at + length - 1, 1, limit - at - length);
        g_array_append_val(twins, anchor);
    }
    for (guint i = 0; i < twins->len; i++)
        g_array_index(twins, Anchor, i).twin_count = twins->len;
    return twins;
}

Anchor anchor_at(Sources *sources, Location location)
{
    guint own;
    g_autoptr(GArray) twins = anchor_twins(sources, location, &own);
    return g_array_index(twins, Anchor, own);
}

/* Each neighbour that is still there counts, and less the further it has moved. */
static unsigned side_likeness(const uint16_t *old, const uint16_t *now)
{
    unsigned likeness = 0;
    for (int i = 0; i < ANCHOR_NEIGHBOURS && old[i] != 0; i++) {
        int best = 0;
        for (int j = 0; j < ANCHOR_NEIGHBOURS; j++)
            if (old[i] == now[j])
                best = MAX(best, 2 * ANCHOR_NEIGHBOURS - abs(i - j));
        likeness += best;
    }
    return likeness;
}

unsigned anchor_likeness(const Anchor *old, const Anchor *now)
{
    return side_likeness(old->surroundings, now->surroundings) +
           side_likeness(old->surroundings + ANCHOR_NEIGHBOURS,
                         now->surroundings + ANCHOR_NEIGHBOURS);
}

char *anchor_spell(const Anchor *anchor)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%016" PRIx64 ":%u:%u:", anchor->code, anchor->twin, anchor->twin_count);
    for (size_t i = 0; i < G_N_ELEMENTS(anchor->surroundings); i++)
        g_string_append_printf(text, "%0*x", SURROUNDING_DIGITS, anchor->surroundings[i]);
    return g_string_free(text, false);
}

bool anchor_parse(const char *text, Anchor *anchor)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", -1);
    guint64 code, twin, twin_count, surrounding;
    if (g_strv_length(parts) != 4 ||
        strlen(parts[3]) != SURROUNDING_DIGITS * G_N_ELEMENTS(anchor->surroundings) ||
        !g_ascii_string_to_unsigned(parts[0], 16, 0, UINT64_MAX, &code, NULL) ||
        !g_ascii_string_to_unsigned(parts[1], 10, 0, UINT32_MAX, &twin, NULL) ||
        !g_ascii_string_to_unsigned(parts[2], 10, 0, UINT32_MAX, &twin_count, NULL))
        return false;
    *anchor = (Anchor){.code = code, .twin = twin, .twin_count = twin_count};
    for (size_t i = 0; i < G_N_ELEMENTS(anchor->surroundings); i++) {
        g_autofree char *digits = g_strndup(parts[3] + i * SURROUNDING_DIGITS, SURROUNDING_DIGITS);
        if (!g_ascii_string_to_unsigned(digits, 16, 0, UINT16_MAX, &surrounding, NULL))
            return false;
        anchor->surroundings[i] = surrounding;
    }
    return true;
}
