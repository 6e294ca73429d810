/* Fills in a sheet, adds it up, and reads it back. */
#include "grade/sheet.h"

#include <inttypes.h>
#include <string.h>

#define FORMATTED(text, format)                                    \
    va_list arguments;                                             \
    va_start(arguments, format);                                   \
    g_autofree char *(text) = g_strdup_vprintf(format, arguments); \
    va_end(arguments)

Sheet *sheet_new(const Exercise *exercise)
{
    return json_pack("{s:i, s:I, s:[], s:[], s:[], s:[]}", "score", 0, "max_score",
                     (json_int_t)exercise->points, "review", "remarks", "criteria", "entries");
}

void sheet_conclude(Sheet *sheet, const char *verdict, const char *format, ...)
{
    FORMATTED(summary, format);
    json_object_set_new(sheet, "verdict", json_string(verdict));
    json_object_set_new(sheet, "summary", json_printable(summary));
}

void sheet_review(Sheet *sheet, const char *format, ...)
{
    FORMATTED(reason, format);
    json_array_append_new(json_object_get(sheet, "review"), json_printable(reason));
}

void sheet_remark(Sheet *sheet, const char *format, ...)
{
    enum { MOST_REMARKS = 20 };
    FORMATTED(remark, format);
    json_t *remarks = json_object_get(sheet, "remarks");
    size_t count = json_array_size(remarks);
    if (count <= MOST_REMARKS)
        json_array_append_new(remarks, json_printable(count < MOST_REMARKS ? remark : "and more"));
}

void sheet_give_up(Sheet *sheet, const char *verdict, const char *reason)
{
    sheet_conclude(sheet, verdict, "%s", reason);
    sheet_review(sheet, "%s", reason);
}

/* One cause often leaves several criteria in a row unknown, and is given once. */
static void review_unknown(Sheet *sheet, Fault fault, const char *detail)
{
    json_t *reasons = json_object_get(sheet, "review");
    json_t *last = json_array_get(reasons, json_array_size(reasons) - 1);
    g_autofree char *cause = g_strdup_printf(": %.*s", (int)strcspn(detail, "\n"), detail);
    g_autofree char *names = last ? g_strdup(json_string_value(last)) : NULL;
    if (names && g_str_has_suffix(names, cause)) {
        names[strlen(names) - strlen(cause)] = '\0';
        json_array_remove(reasons, json_array_size(reasons) - 1);
        sheet_review(sheet, "%s, %s%s", names, fault_name(fault), cause);
    } else {
        sheet_review(sheet, "%s%s", fault_name(fault), cause);
    }
}

void sheet_judge(Sheet *sheet, Fault fault, Standing standing, const char *format, ...)
{
    FORMATTED(detail, format);
    json_array_append_new(json_object_get(sheet, "criteria"),
                          json_pack("{s:i, s:s, s:s, s:i, s:i, s:o}", "fault", fault, "name",
                                    fault_name(fault), "title", fault_summary(fault), "standing",
                                    standing, "deduction", 0, "detail",
                                    json_printable(g_strchomp(detail))));
}

Standing criterion_standing(const json_t *criterion)
{
    return (Standing)number_of(criterion, "standing");
}

/* What is unknown keeps a submission from full marks, but adds nothing to larger losses: most often
 * the fault that they are for is the reason. The teacher is asked only if it could cost more than
 * those, so that a fault cannot earn points by keeping a requirement from being judged. */
void sheet_total(Sheet *sheet, const Exercise *exercise)
{
    Points lost = 0;
    size_t index;
    json_t *criterion, *unknown = NULL;
    json_array_foreach (json_object_get(sheet, "criteria"), index, criterion) {
        Standing standing = criterion_standing(criterion);
        Points cost =
            standing == STANDING_FAILED ? exercise->deductions[number_of(criterion, "fault")] : 0;
        json_object_set_new(criterion, "deduction", json_integer(cost));
        lost += cost;
        unknown = !unknown && standing == STANDING_UNKNOWN ? criterion : unknown;
    }
    Points withheld = exercise->deductions[FAULT_UNCONFIRMED] - lost;
    json_array_foreach (json_object_get(sheet, "criteria"), index, criterion) {
        Fault fault = number_of(criterion, "fault");
        if (criterion_standing(criterion) == STANDING_UNKNOWN &&
            (lost == 0 || withheld > 0 || lost < exercise->deductions[fault]))
            review_unknown(sheet, fault, text_of(criterion, "detail"));
    }
    if (unknown && withheld > 0) {
        json_object_set_new(unknown, "deduction", json_integer(withheld));
        lost += withheld;
    }
    json_object_set_new(sheet, "score", json_integer(MAX(exercise->points - lost, 0)));
}

bool sheet_needs_review(const Sheet *sheet)
{
    return json_array_size(json_object_get(sheet, "review")) > 0;
}

char *sheet_join(const Sheet *sheet, const char *member, const char *separator)
{
    g_autoptr(GPtrArray) texts = strings_new();
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(sheet, member ? member : "criteria"), index, item)
        if (member || criterion_standing(item) == STANDING_FAILED)
            strings_add(texts, "%s", member ? json_string_value(item) : text_of(item, "name"));
    return strings_join(texts, separator);
}

Spelled spell_points(Points points)
{
    Spelled spelled;
    int length = snprintf(spelled.text, sizeof spelled.text, "%" PRId64 ".%02" PRId64,
                          points / POINT, points % POINT);
    spelled.text[length - (points % POINT == 0 ? 3 : points % 10 == 0)] = '\0';
    return spelled;
}

static void append_list(GString *text, const Sheet *sheet, const char *member, const char *heading)
{
    g_autofree char *items = sheet_join(sheet, member, "\n- ");
    if (*items)
        g_string_append_printf(text, "\n%s\n- %s\n", heading, items);
}

char *sheet_text(const Sheet *sheet)
{
    static const char *const words[] = {
        [STANDING_MET] = "passed", [STANDING_FAILED] = "failed", [STANDING_UNKNOWN] = "unknown"};
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s of %s points: %s\n", spell_points(number_of(sheet, "score")).text,
                    spell_points(number_of(sheet, "max_score")).text, text_of(sheet, "summary"));
    size_t index;
    const json_t *criterion;
    json_array_foreach (json_object_get(sheet, "criteria"), index, criterion) {
        Points deduction = number_of(criterion, "deduction");
        g_string_append_printf(text, "\n%s: %s", text_of(criterion, "name"),
                               words[criterion_standing(criterion)]);
        if (deduction > 0)
            g_string_append_printf(text, " (-%s)", spell_points(deduction).text);
        g_string_append_printf(text, "\n%s\n", text_of(criterion, "detail"));
    }
    append_list(text, sheet, "review", "For the teacher's review:");
    append_list(text, sheet, "remarks", "Remarks:");
    return g_string_free(text, false);
}
