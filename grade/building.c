/* Only sources are used, and only with the exercise's flags: no Makefile, no object, no binary. */
#include "grade/building.h"

#include "grade/staging.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_SOURCES = 200 };

char *staging_folder(const char *folder)
{
    return g_build_filename(folder, "files", NULL);
}

bool copy_files(const GPtrArray *paths, const char *folder, GError **error)
{
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *copy = g_build_filename(folder, last_name(paths->pdata[i]), NULL);
        g_autofree char *contents = NULL;
        size_t size;
        if (!g_file_get_contents(paths->pdata[i], &contents, &size, error) ||
            !g_file_set_contents_full(copy, contents, (gssize)size, G_FILE_SET_CONTENTS_NONE,
                                      S_IRUSR | S_IWUSR, error))
            return false;
    }
    return true;
}

static GPtrArray *stage(const Course *course, const char *path, const char *folder, Sheet *sheet,
                        GError **error)
{
    g_autoptr(GPtrArray) reserved = exercise_files(course->exercise);
    for (guint i = 0; i < reserved->len; i++)
        reserved->pdata[i] = (char *)last_name(reserved->pdata[i]);
    for (const char *const *name = course->toolchain->library_headers; *name; name++)
        g_ptr_array_add(reserved, (char *)*name);
    if ((g_mkdir_with_parents(folder, S_IRWXU) != 0 || chdir(folder) != 0) &&
        !REFUSE(error, "there is no room to unpack it: %s", g_strerror(errno)))
        return NULL;
    Destination destination = {folder, reserved, course->toolchain->is_source, sheet};
    g_autoptr(GPtrArray) files = stage_submission(path, destination, error);
    return files && copy_files(course->exercise->public_files, folder, error)
               ? g_steal_pointer(&files)
               : NULL;
}

static bool is_asked_for(const GPtrArray *patterns, const char *file)
{
    for (guint i = 0; i < patterns->len; i++)
        if (g_pattern_match_simple(patterns->pdata[i], file) ||
            g_pattern_match_simple(patterns->pdata[i], last_name(file)))
            return true;
    return false;
}

/* A student who gave the file another name has still handed it in. */
static GPtrArray *choose_sources(const Course *course, const GPtrArray *files)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        if (!course->toolchain->is_source(files->pdata[i]))
            continue;
        g_ptr_array_add(all, files->pdata[i]);
        if (is_asked_for(course->exercise->sources, files->pdata[i]))
            g_ptr_array_add(asked, files->pdata[i]);
    }
    return g_ptr_array_ref(asked->len > 0 ? asked : all);
}

/* Stands in for the -I of a Makefile. Only a folder that is named for it may hide a system header.
 */
static GPtrArray *header_flags(const GPtrArray *files)
{
    GPtrArray *flags = strings_new();
    strings_add(flags, "-iquote.");
    for (guint i = 0; i < files->len; i++) {
        if (!g_regex_match_simple("\\.(h|hh|hpp|hxx|inc)$", files->pdata[i], G_REGEX_RAW, 0))
            continue;
        g_auto(GStrv) parts = g_strsplit(files->pdata[i], "/", -1);
        g_autoptr(GString) folder = g_string_new(".");
        for (char **part = parts; part[1]; part++) {
            g_string_append_printf(folder, "/%s", *part);
            g_autofree char *flag =
                g_strconcat(strcmp(*part, "include") == 0 ? "-I" : "-iquote", folder->str, NULL);
            if (!strings_contain(flags, flag))
                strings_add(flags, "%s", flag);
        }
    }
    return flags;
}

/* A source that another includes need not compile by itself. */
static bool is_included(const char *source, const GPtrArray *compiled)
{
    g_autofree char *name = g_regex_escape_string(last_name(source), -1);
    g_autofree char *directive = g_strdup_printf("^\\s*#\\s*include\\s*\"(.*/)?%s\"", name);
    for (guint i = 0; i < compiled->len; i++) {
        g_autofree char *text = NULL;
        if (g_file_get_contents(compiled->pdata[i], &text, NULL, NULL) &&
            g_regex_match_simple(directive, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0))
            return true;
    }
    return false;
}

static bool compile_and_plan(Build *build, const Course *course, CompileJob job,
                             const GPtrArray *sources, GError **error)
{
    g_autoptr(GPtrArray) compiled = g_ptr_array_new();
    g_autoptr(GPtrArray) records = strings_new();
    g_autoptr(GPtrArray) said = strings_new();
    for (guint i = 0; i < sources->len; i++) {
        g_autofree char *record = g_strdup_printf("%s-%u.spmd", job.folder, i);
        g_autoptr(GString) messages = g_string_new(NULL);
        job.file = sources->pdata[i];
        job.record = record;
        CompileEnd end = course->toolchain->compile(course->toolchain->compiler, &job, messages);
        if (end == COMPILE_TIMED_OUT)
            return REFUSE(error, "the compiler took more than %u s on %s",
                          course->exercise->seconds, job.file);
        if (end == COMPILE_BROKE_DOWN)
            return REFUSE(error, "the compiler crashed on %s, or needed more than %u MB", job.file,
                          course->exercise->megabytes);
        if (end == COMPILE_DONE) {
            g_ptr_array_add(compiled, (char *)job.file);
            g_ptr_array_add(records, g_steal_pointer(&record));
        }
        g_ptr_array_add(said, end == COMPILE_DONE ? NULL : g_strdup(messages->str));
    }
    for (guint i = 0; i < sources->len; i++) {
        if (!said->pdata[i] || is_included(sources->pdata[i], compiled))
            continue;
        size_t length = build->messages->len;
        strings_add(build->rejected, "%s", (char *)sources->pdata[i]);
        quoting_append_messages(build->quoting, build->messages, said->pdata[i]);
        if (build->messages->len == length)
            g_string_append_printf(build->messages, "%s: Clang cannot read it as plain text\n",
                                   (char *)sources->pdata[i]);
    }
    return (build->plans = plan_links(course, compiled, records, error));
}

bool build_submission(Build *build, const Course *course, const char *path, const char *folder,
                      Sheet *sheet)
{
    *build = (Build){.rejected = strings_new(), .messages = g_string_new(NULL)};
    g_autofree char *staged = staging_folder(folder);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) files = stage(course, path, staged, sheet, &error);
    g_autoptr(GPtrArray) sources = files ? choose_sources(course, files) : NULL;
    if (sources && sources->len > MOST_SOURCES)
        g_set_error(&error, GRADE_ERROR, 0, "it has more than %d sources", MOST_SOURCES);
    if (error || sources->len == 0) {
        sheet_give_up(
            sheet, error ? "refused" : "no-source",
            error ? error->message
                  : "it holds no C or C++ source, or only ones that the exercise's files replace");
        return false;
    }
    build->quoting = quoting_new(course, staged, files);
    g_autoptr(GPtrArray) flags = header_flags(files);
    CompileJob job = {staged, .flags = flags, .is_students = true};
    if (!compile_and_plan(build, course, job, sources, &error))
        sheet_give_up(sheet, "unchecked", error->message);
    return !error;
}

void build_clear(Build *build)
{
    g_clear_pointer(&build->plans, g_ptr_array_unref);
    g_clear_pointer(&build->rejected, g_ptr_array_unref);
    g_clear_pointer(&build->quoting, quoting_free);
    if (build->messages)
        g_string_free(build->messages, true);
}
