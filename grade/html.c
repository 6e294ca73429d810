/* The class's overview and each student's feedback, as the introduction of a timeline page. */
#include "grade/formats.h"

#include "report/explanation.h"
#include "report/page.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum { LONGEST_PAGE_NAME = 80 };

static const char style[] = {
#include "grades_style.inc"
    0};

/* Every %s is escaped. */
__attribute__((format(printf, 2, 3))) static void put(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *html = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(out, html);
}

static void put_list(GString *out, const json_t *texts, const char *class_name, const char *heading)
{
    if (json_array_size(texts) == 0)
        return;
    put(out, "<div class=\"%s\">%s<ul>", class_name, heading);
    size_t index;
    const json_t *text;
    json_array_foreach (texts, index, text)
        put(out, "<li>%s</li>", json_string_value(text));
    put(out, "</ul></div>\n");
}

static void put_criterion(GString *out, const json_t *criterion)
{
    static const char *const words[] = {[STANDING_MET] = "✓ passed",
                                        [STANDING_FAILED] = "✗ failed",
                                        [STANDING_UNKNOWN] = "? unknown"};
    Standing standing = criterion_standing(criterion);
    Points deduction = number_of(criterion, "deduction");
    const char *detail = text_of(criterion, "detail");
    put(out, "<tr><td><code>%s</code></td><td class=\"number %s\">%s</td>",
        text_of(criterion, "name"), standing == STANDING_FAILED ? "failed" : "", words[standing]);
    put(out, "<td class=\"number\">%s%s</td><td>", deduction > 0 ? "−" : "",
        deduction > 0 ? spell_points(deduction).text : "");
    /* A finding has an entry of its own below. */
    if (number_of(criterion, "fault") < GROUP_COUNT)
        put(out, "<details><summary>%s</summary><pre>%s</pre></details>",
            text_of(criterion, "title"), detail);
    else
        put(out, strchr(detail, '\n') ? "<pre>%s</pre>" : "%s", detail);
    put(out, "</td></tr>\n");
}

static void put_feedback(GString *out, const Sheet *sheet)
{
    put(out, "<p><span class=\"score\">%s of %s</span> %s</p>\n",
        spell_points(number_of(sheet, "score")).text,
        spell_points(number_of(sheet, "max_score")).text, text_of(sheet, "summary"));
    put_list(out, json_object_get(sheet, "review"), "review",
             "This score is provisional. For the teacher's review:");
    const json_t *criteria = json_object_get(sheet, "criteria"), *criterion;
    size_t index;
    if (json_array_size(criteria) > 0) {
        put(out, "<table><tr><th>Criterion</th><th>Result</th><th>Points</th><th>Why</th></tr>\n");
        json_array_foreach (criteria, index, criterion)
            put_criterion(out, criterion);
        put(out, "</table>\n");
    }
    put_list(out, json_object_get(sheet, "remarks"), "legend", "Remarks:");
}

static bool has_fault(const Sheet *sheet, Fault fault)
{
    size_t index;
    const json_t *criterion;
    json_array_foreach (json_object_get(sheet, "criteria"), index, criterion)
        if (number_of(criterion, "fault") == fault &&
            criterion_standing(criterion) == STANDING_FAILED)
            return true;
    return false;
}

static void put_link(GString *out, const Sheet *sheet, const char *target)
{
    put(out, "<a href=\"%s\">%s</a>", target, text_of(sheet, "submission"));
}

static void put_mistake(GString *out, const json_t *sheets, const GPtrArray *targets, Fault fault,
                        unsigned count)
{
    enum { FULL_BAR = 200 };
    put(out, "<tr><td><code>%s</code></td><td class=\"number\">%u</td>", fault_name(fault), count);
    put(out, "<td><span class=\"bar\" style=\"width: %zupx\"></span></td>",
        1 + (size_t)FULL_BAR * count / json_array_size(sheets));
    put(out, "<td><details><summary>%s</summary>", fault_summary(fault));
    if ((int)fault < GROUP_COUNT)
        put(out, "<p>%s</p>", explanation_of((Group)fault)->description);
    put(out, "<ul>");
    size_t index;
    const Sheet *sheet;
    json_array_foreach (sheets, index, sheet) {
        if (!has_fault(sheet, fault))
            continue;
        put(out, "<li>");
        put_link(out, sheet, targets->pdata[index]);
        put(out, "</li>");
    }
    put(out, "</ul></details></td></tr>\n");
}

static void put_mistakes(GString *out, const json_t *sheets, const GPtrArray *targets)
{
    unsigned counts[FAULT_COUNT] = {0}, most = 0;
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        for (size_t i = 0; i < json_array_size(sheets); i++)
            counts[fault] += has_fault(json_array_get(sheets, i), fault);
        most = MAX(most, counts[fault]);
    }
    if (most == 0)
        return;
    put(out, "<h2>Most common mistakes</h2>\n<table><tr><th>Mistake</th>"
             "<th colspan=\"2\">Submissions</th><th>What it is, and who made it</th></tr>\n");
    for (unsigned count = most; count > 0; count--)
        for (Fault fault = 0; fault < FAULT_COUNT; fault++)
            if (counts[fault] == count)
                put_mistake(out, sheets, targets, fault, count);
    put(out, "</table>\n");
}

static void put_rows(GString *out, const json_t *sheets, const GPtrArray *targets, bool for_review)
{
    put(out,
        "<h2>%s</h2>\n<table><tr><th>Submission</th><th>Score</th><th>Verdict</th><th>%s</th>"
        "</tr>\n",
        for_review ? "For your review" : "All submissions", for_review ? "Why" : "Mistakes");
    size_t index;
    const Sheet *sheet;
    json_array_foreach (sheets, index, sheet) {
        if (for_review && !sheet_needs_review(sheet))
            continue;
        const json_t *reasons = json_object_get(sheet, "review");
        g_autofree char *mistakes = sheet_join(sheet, NULL, ", ");
        put(out, "<tr><td>");
        put_link(out, sheet, targets->pdata[index]);
        put(out, "</td><td class=\"number\">%s</td><td>%s</td><td>%s",
            spell_points(number_of(sheet, "score")).text, text_of(sheet, "verdict"),
            for_review ? json_string_value(json_array_get(reasons, 0)) : mistakes);
        if (for_review && json_array_size(reasons) > 1)
            put(out, " (and %zu more)", json_array_size(reasons) - 1);
        put(out, "%s</td></tr>\n", !for_review && sheet_needs_review(sheet) ? " (review)" : "");
    }
    put(out, "</table>\n");
}

/* `targets` are where each submission's link leads. */
static void put_overview(GString *out, const json_t *sheets, const GPtrArray *targets)
{
    size_t index, full = 0, to_review = 0;
    Points total = 0, most = 0;
    const Sheet *sheet;
    json_array_foreach (sheets, index, sheet) {
        most = number_of(sheet, "max_score");
        total += number_of(sheet, "score");
        full += number_of(sheet, "score") == most;
        to_review += sheet_needs_review(sheet);
    }
    put(out,
        "<p>Submissions: <b>%zu</b>. With full marks: <b>%zu</b>. For review: <b>%zu</b>. "
        "Mean score: <b>%s</b> of %s.</p>\n",
        index, full, to_review, spell_points(llround((double)total / (double)index)).text,
        spell_points(most).text);
    put_mistakes(out, sheets, targets);
    if (to_review > 0)
        put_rows(out, sheets, targets, true);
    put_rows(out, sheets, targets, false);
}

static char *page_around(const char *title, const GString *body, const json_t *entries)
{
    g_autofree char *introduction = g_strconcat(
        "<style>\n", style, "</style>\n<div class=\"grades\">\n", body->str, "</div>\n", NULL);
    json_auto_t *none = json_array();
    return page_text(title, introduction, entries ? entries : none);
}

static char *student_page(const Grades *grades, const Sheet *sheet)
{
    g_autofree char *title = g_strdup_printf("%s: %s", grades->title, text_of(sheet, "submission"));
    g_autoptr(GString) body = g_string_new(NULL);
    put_feedback(body, sheet);
    return page_around(title, body, json_object_get(sheet, "entries"));
}

/* Among a whole class's, an entry must say whose it is. */
static void add_entries(GString *body, const Sheet *sheet, json_t *entries)
{
    size_t index;
    json_t *entry;
    json_array_foreach (json_object_get(sheet, "entries"), index, entry) {
        json_t *copy = json_copy(entry);
        json_object_set_new(
            copy, "heading",
            json_sprintf("%s: %s", text_of(sheet, "submission"), text_of(entry, "heading")));
        json_array_append_new(entries, copy);
        put(body, "<p><a href=\"#entry-%zu\">%s</a></p>\n", json_array_size(entries),
            text_of(entry, "heading"));
    }
}

char *grades_html(const Grades *grades)
{
    if (grades->is_single)
        return student_page(grades, json_array_get(grades->sheets, 0));
    g_autoptr(GPtrArray) targets = strings_new();
    g_autoptr(GString) students = g_string_new(NULL);
    json_auto_t *entries = json_array();
    size_t index;
    const Sheet *sheet;
    json_array_foreach (grades->sheets, index, sheet) {
        strings_add(targets, "#submission-%zu", index + 1);
        put(students, "<h2 id=\"submission-%zu\">%s</h2>\n", index + 1,
            text_of(sheet, "submission"));
        put_feedback(students, sheet);
        add_entries(students, sheet, entries);
    }
    g_autoptr(GString) body = g_string_new(NULL);
    put_overview(body, grades->sheets, targets);
    g_string_append(body, students->str);
    return page_around(grades->title, body, entries);
}

/* One that any file system and any mail program can hold, and that differs from those in `taken`
 * by more than case. */
static char *page_name(const Sheet *sheet, GHashTable *taken)
{
    g_autofree char *plain = g_str_to_ascii(text_of(sheet, "submission"), "C");
    g_strcanon(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.", '_');
    char *name = g_strdup_printf("students/%.*s.html", LONGEST_PAGE_NAME, plain);
    for (unsigned copy = 2; !g_hash_table_add(taken, g_ascii_strdown(name, -1)); copy++) {
        g_free(name);
        name = g_strdup_printf("students/%.*s-%u.html", LONGEST_PAGE_NAME, plain, copy);
    }
    return name;
}

static bool write_page(const char *folder, const char *name, char *page, GError **error)
{
    g_autofree char *text = page;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_mkdir_with_parents(parent, 0777) != 0)
        return REFUSE(error, "cannot make the folder %s: %s", parent, g_strerror(errno));
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

bool grades_write_pages(const Grades *grades, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) names = strings_new();
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t index;
    const Sheet *sheet;
    json_array_foreach (grades->sheets, index, sheet) {
        g_ptr_array_add(names, page_name(sheet, taken));
        if (!write_page(folder, names->pdata[index], student_page(grades, sheet), error))
            return false;
    }
    g_autoptr(GString) body = g_string_new(NULL);
    put_overview(body, grades->sheets, names);
    return write_page(folder, "index.html", page_around(grades->title, body, NULL), error);
}
