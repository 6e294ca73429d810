/* A row for each submission, quoted as RFC 4180 says. */
#include "grade/formats.h"

#include <string.h>

/* A spreadsheet takes a cell that starts with one of these for a formula, also after blanks. Some
 * split cells at semicolons, and see quotes only at the start of one. */
#define FORMULA "(^|[;\\n])(?=[\\s\"]*[-=+@＝＋－＠])"

/* It would make 7 of the name 007, round a long number, and take 3-4 for a date. */
#define ALTERED_NUMBER "^(?=(?:0\\d+|\\d{12,}|\\d+(?:[-.,:eE]\\d+)+)$)"

static void append_cell(GString *out, const char *text, char end)
{
    g_autoptr(GRegex) misread = g_regex_new(FORMULA "|" ALTERED_NUMBER, 0, 0, NULL);
    g_autofree char *inert = g_regex_replace(misread, text, -1, 0, "\\1'", 0, NULL);
    g_autoptr(GString) cell = g_string_new(inert);
    const char *quote = strpbrk(inert, ",;\"\n") ? "\"" : "";
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(out, "%s%s%s%c", quote, cell->str, quote, end);
}

char *grades_csv(const Grades *grades)
{
    GString *out = g_string_new("submission,score,verdict,max_score,review,mistakes,summary\n");
    size_t index;
    const Sheet *sheet;
    json_array_foreach (grades->sheets, index, sheet) {
        g_autofree char *review = sheet_join(sheet, "review", " | ");
        g_autofree char *mistakes = sheet_join(sheet, NULL, " ");
        append_cell(out, text_of(sheet, "submission"), ',');
        g_string_append_printf(out, "%s,%s,%s,", spell_points(number_of(sheet, "score")).text,
                               text_of(sheet, "verdict"),
                               spell_points(number_of(sheet, "max_score")).text);
        append_cell(out, review, ',');
        append_cell(out, mistakes, ',');
        append_cell(out, text_of(sheet, "summary"), '\n');
    }
    return g_string_free(out, false);
}
