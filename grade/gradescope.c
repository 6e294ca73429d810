/* Gradescope's results.json, with a test for each submission. */
#include "grade/formats.h"

static double as_number(Points points)
{
    return (double)points / POINT;
}

static json_t *test_of_submission(const Sheet *sheet, const char *name)
{
    g_autofree char *text = sheet_text(sheet);
    Points score = number_of(sheet, "score"), most = number_of(sheet, "max_score");
    return json_pack("{s:s, s:f, s:f, s:s, s:s, s:{s:s, s:O}}", "name", name, "score",
                     as_number(score), "max_score", as_number(most), "status",
                     score == most ? "passed" : "failed", "output", text, "extra_data", "verdict",
                     text_of(sheet, "verdict"), "review", json_object_get(sheet, "review"));
}

char *grades_gradescope(const Grades *grades)
{
    enum { DIGITS = 15 };
    json_t *tests = json_array();
    Points total = 0;
    size_t index, to_review = 0;
    const Sheet *sheet;
    json_array_foreach (grades->sheets, index, sheet) {
        const char *name = grades->is_single ? grades->title : text_of(sheet, "submission");
        json_array_append_new(tests, test_of_submission(sheet, name));
        total += number_of(sheet, "score");
        to_review += sheet_needs_review(sheet);
    }
    const char *output = to_review == 0      ? "Graded by SPMDClang."
                         : grades->is_single ? "This score is provisional: it needs review."
                                             : "Some scores are provisional: they need review.";
    /* Gradescope would otherwise take a student's text for HTML. */
    json_auto_t *results =
        json_pack("{s:f, s:s, s:s, s:s, s:s, s:o, s:{s:i}}", "score", as_number(total), "output",
                  output, "output_format", "text", "test_output_format", "text", "test_name_format",
                  "text", "tests", tests, "extra_data", "spmd_grade_version", 1);
    g_autofree char *text = json_dumps(results, JSON_INDENT(2) | JSON_REAL_PRECISION(DIGITS));
    return g_strconcat(text, "\n", NULL);
}
