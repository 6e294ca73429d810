/* The page's HTML: the style and the script of report/page/ around the entries. */
#include "report/page.h"

#include <string.h>

enum { PAGE_VERSION = 1 };

static const unsigned char style[] = {
#include "page_style.inc"
    0};
static const unsigned char script[] = {
#include "page_script.inc"
    0};

#define DATA_START "<script type=\"application/json\" id=\"spmd-data\">"

/* In JSON a '<' stands only inside strings, and without one no text can end the script element. */
static void append_data(GString *out, const json_t *entries)
{
    json_t *data = json_pack("{si sO}", "version", PAGE_VERSION, "entries", entries);
    g_autofree char *text = json_dumps(data, JSON_COMPACT);
    json_decref(data);
    g_auto(GStrv) parts = g_strsplit(text, "<", -1);
    g_autofree char *escaped = g_strjoinv("\\u003c", parts);
    g_string_append(out, escaped);
}

char *page_text(const char *title, const char *introduction, const json_t *entries)
{
    g_autofree char *valid = g_utf8_make_valid(title, -1);
    g_autofree char *heading = g_markup_escape_text(valid, -1);
    GString *out = g_string_new(NULL);
    g_string_append_printf(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n<header><h1>%s</h1></header>\n"
        "<main>\n%s<noscript>This page needs JavaScript to draw its timelines.</noscript>\n"
        "</main>\n" DATA_START,
        heading, (const char *)style, heading, introduction ? introduction : "");
    append_data(out, entries);
    g_string_append_printf(out, "</script>\n<script>\n%s</script>\n</body>\n</html>\n",
                           (const char *)script);
    return g_string_free(out, false);
}

json_t *page_entries(const char *text)
{
    const char *start = strstr(text, DATA_START);
    json_t *data =
        start ? json_loads(start + strlen(DATA_START), JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    json_t *entries = json_object_get(data, "entries");
    bool is_ours = json_integer_value(json_object_get(data, "version")) == PAGE_VERSION &&
                   json_is_array(entries);
    entries = is_ours ? json_incref(entries) : NULL;
    json_decref(data);
    return entries;
}
