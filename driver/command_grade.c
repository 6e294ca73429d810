/* spmd grade: reads its command line, has grade/ do the work, and writes the result. */
#include "driver/commands.h"
#include "driver/grade_tools.h"
#include "driver/messages.h"
#include "driver/process.h"
#include "driver/scratch.h"
#include "grade/formats.h"
#include "grade/grader.h"
#include "grade/roster.h"
#include "grade/staging.h"
#include "support/tree.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_JOBS = 1024 };

#define DEFAULT_PAGES "grades"
#define ONE_FOLDER "'spmd grade' takes one folder, which holds the submissions"

typedef struct {
    const char *name;
    char *(*spell)(const Grades *grades);
} Format;

static const Format formats[] = {{"csv", grades_csv},
                                 {"gradescope", grades_gradescope},
                                 {"junit", grades_junit},
                                 {"html", grades_html}};

typedef struct {
    Request request;
    const char *exercise, *input;
    const Format *format;
    guint64 jobs;
    bool is_single;
} Order;

static bool is_html(const Order *order)
{
    return order->format->spell == grades_html;
}

static bool writes_pages(const Order *order)
{
    const char *output = order->request.output;
    return is_html(order) && output && strcmp(output, "-") != 0 &&
           !g_str_has_suffix(output, ".html");
}

static bool choose_format(Order *order, const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (strcmp(name, formats[i].name) == 0)
            order->format = &formats[i];
    return order->format ||
           fail(error, "--format takes csv, gradescope, junit or html, not '%s'", name);
}

static unsigned available_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static bool check_order(Order *order, GError **error)
{
    Request *request = &order->request;
    if (request->files->len != 1 || request->database)
        return fail(error, ONE_FOLDER);
    order->input = words_at(request->files, 0);
    if (access(order->input, R_OK) != 0)
        return fail(error, "cannot read %s: %s", order->input, g_strerror(errno));
    order->is_single |= !g_file_test(order->input, G_FILE_TEST_IS_DIR);
    if (is_html(order) && !request->output && isatty(STDOUT_FILENO))
        request->output = DEFAULT_PAGES;
    if (!request->output || strcmp(request->output, "-") == 0)
        return true;
    /* Now, and not after the whole class has been graded. */
    g_autofree char *output = g_canonicalize_filename(request->output, NULL);
    g_autofree char *parent = g_path_get_dirname(output);
    bool exists = g_file_test(output, G_FILE_TEST_EXISTS);
    if (exists && g_file_test(output, G_FILE_TEST_IS_DIR) != writes_pages(order))
        return fail(error, "cannot write %s: it is %s folder", request->output,
                    writes_pages(order) ? "not a" : "a");
    return access(exists ? output : parent, W_OK) == 0 ||
           fail(error, "cannot write %s: %s", request->output, g_strerror(errno));
}

static bool read_order(Order *order, char **arguments, GError **error)
{
    const char *format = "csv", *jobs = NULL;
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    bool is_compilers = false;
    for (char **next = arguments; *next; next++) {
        is_compilers |= strcmp(*next, "--") == 0;
        if (!is_compilers &&
            starts_with_one_of(*next, LIST("--spmd-sarif", "--spmd-html", "--spmd-baseline")))
            return fail(error, "'spmd grade' takes no %.*s", (int)strcspn(*next, "="), *next);
        if (!is_compilers && strcmp(*next, "--single") == 0)
            order->is_single = true;
        else if (is_compilers ||
                 !(take_value(&next, "--exercise", &order->exercise) ||
                   take_value(&next, "--format", &format) || take_value(&next, "-j", &jobs)))
            g_ptr_array_add(rest, *next);
    }
    g_ptr_array_add(rest, NULL);
    order->jobs = available_cores();
    if (jobs && !g_ascii_string_to_unsigned(jobs, 10, 1, MOST_JOBS, &order->jobs, NULL))
        return fail(error, "-j takes a number from 1 to %d, not '%s'", MOST_JOBS, jobs);
    if (order->exercise && !*order->exercise)
        return fail(error, "--exercise needs a file after it");
    if (!rest->pdata[0])
        return fail(error, ONE_FOLDER);
    if (!request_read(&order->request, (char **)rest->pdata, error))
        return false;
    order->request.options.wants_witnesses = strcmp(format, "html") == 0;
    return choose_format(order, format, error) && check_order(order, error);
}

/* The class's folder may also hold the exercise, and what we write. */
static GPtrArray *list_submissions(const Order *order, const Exercise *exercise, GError **error)
{
    g_autofree char *input = realpath(order->input, NULL);
    if (!input && !fail(error, "cannot read %s: %s", order->input, g_strerror(errno)))
        return NULL;
    if (order->is_single) {
        GPtrArray *paths = strings_new();
        strings_add(paths, "%s", input);
        return paths;
    }
    g_autoptr(GPtrArray) others = exercise_files(exercise);
    const char *more[] = {exercise->path, order->request.output, "/dev/stdout"};
    for (size_t i = 0; i < G_N_ELEMENTS(more); i++)
        if (more[i])
            g_ptr_array_add(others, (char *)more[i]);
    return roster_read(input, others, error);
}

/* A signal that asks us to end takes effect only when nothing is left behind. */
static json_t *grade_in_scratch(const Order *order, const GPtrArray *paths,
                                const Exercise *exercise, const Toolchain *toolchain,
                                GError **error)
{
    WorkLimits limits = {order->jobs, exercise->seconds, exercise->megabytes, awaited_signals()};
    sigset_t before;
    sigprocmask(SIG_BLOCK, &limits.awaited, &before);
    g_autofree char *made = scratch_new(error);
    g_autofree char *scratch = made ? realpath(made, NULL) : NULL;
    json_t *sheets = NULL;
    if (scratch) {
        g_setenv("TMPDIR", scratch, true);
        sheets = grade_all(paths, exercise, toolchain, &limits, scratch, stderr, error);
        remove_tree(scratch);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return sheets;
}

static bool write_grades(const Order *order, const Grades *grades, GError **error)
{
    const char *output = order->request.output;
    if (writes_pages(order)) {
        g_autofree char *index = g_build_filename(output, "index.html", NULL);
        if (!grades_write_pages(grades, output, error))
            return false;
        say_note("wrote %s, and a page for each submission", index);
        return true;
    }
    g_autofree char *text = order->format->spell(grades);
    if (output && strcmp(output, "-") != 0)
        return g_file_set_contents_full(output, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
    fputs(text, stdout);
    return true;
}

static void mention_review(const json_t *sheets)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(sheets); i++)
        count += sheet_needs_review(json_array_get(sheets, i));
    fflush(stdout);
    if (count > 0)
        say_note("%zu of %zu marked for review", count, json_array_size(sheets));
}

static bool carry_out(Order *order, GError **error)
{
    g_autoptr(Exercise) exercise = exercise_read(order->exercise, error);
    g_auto(GradeTools) tools = {0};
    if (!exercise || !grade_tools_init(&tools, &order->request, exercise, error))
        return false;
    g_autoptr(GPtrArray) paths = list_submissions(order, exercise, error);
    json_auto_t *sheets =
        paths ? grade_in_scratch(order, paths, exercise, &tools.toolchain, error) : NULL;
    json_auto_t *title = json_printable(exercise->title ? exercise->title : "MPI exercise");
    if (!sheets ||
        !write_grades(order, &(Grades){json_string_value(title), sheets, order->is_single}, error))
        return false;
    mention_review(sheets);
    return true;
}

int command_grade(char **arguments)
{
    forget_environment();
    Order order = {0};
    g_autoptr(GError) error = NULL;
    bool is_done = read_order(&order, arguments, &error) && carry_out(&order, &error);
    request_clear(&order.request);
    if (error)
        say_error("%s", error->message);
    return is_done ? EXIT_CLEAN : EXIT_TROUBLE;
}
