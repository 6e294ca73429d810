/* The teacher's sources see only the teacher's files, so no submission can change or read them. */
#include "grade/preparation.h"

#include "grade/building.h"
#include "grade/requirements.h"

#include <string.h>

/* A submission is compiled without contracts, so those of a header need a unit of their own. */
static bool makes_unit(const Course *course, const char *path)
{
    if (course->toolchain->is_source(path))
        return true;
    g_autofree char *text = NULL;
    return !strings_contain(course->exercise->contracts, path) &&
           g_regex_match_simple("\\.(h|hh|hpp|hxx)$", path, G_REGEX_RAW, 0) &&
           g_file_get_contents(path, &text, NULL, NULL) && strstr(text, "CONTRACT");
}

static bool compile_teachers_files(Course *course, GString *messages, GError **error)
{
    g_autoptr(GPtrArray) paths = exercise_files(course->exercise);
    g_autoptr(GPtrArray) flags = strings_new();
    if (!copy_files(paths, course->teachers_folder, error))
        return false;
    for (guint i = 0; i < paths->len; i++) {
        if (!makes_unit(course, paths->pdata[i]))
            continue;
        strings_add(course->records, "%s%u.spmd", course->teachers_folder, i);
        CompileJob job = {course->teachers_folder, last_name(paths->pdata[i]), flags,
                          course->records->pdata[course->records->len - 1], false};
        if (course->toolchain->compile(course->toolchain->compiler, &job, messages) != COMPILE_DONE)
            return REFUSE(error, "the exercise's file %s does not compile", job.file);
    }
    return true;
}

/* Wrong flags must not pass for a class in which nothing compiles. */
static bool try_flags(const Course *course, GString *messages, GError **error)
{
    g_autoptr(GPtrArray) flags = strings_new();
    static const char *const names[] = {"flags-only.c", "flags-only.cpp"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(course->scratch, names[i], NULL);
        g_autofree char *record = g_strconcat(path, ".spmd", NULL);
        CompileJob job = {course->scratch, names[i], flags, record, true};
        g_autoptr(GString) said = g_string_new(NULL);
        if (!g_file_set_contents_full(path, "extern int nothing;\n", -1, G_FILE_SET_CONTENTS_NONE,
                                      0600, error))
            return false;
        if (course->toolchain->compile(course->toolchain->compiler, &job, said) == COMPILE_DONE)
            return true;
        g_string_append(messages, i == 0 ? said->str : "");
    }
    return REFUSE(error, "with these flags and limits, Clang compiles nothing");
}

static json_t *check_reference(Course *course, const char *folder, GString *messages,
                               GError **error)
{
    json_auto_t *sheet = sheet_new(course->exercise);
    g_auto(Build) build = {0};
    g_autofree char *path = realpath(course->exercise->reference, NULL);
    if (!build_submission(&build, course, path ? path : "", folder, sheet)) {
        g_set_error_literal(error, GRADE_ERROR, 0, text_of(sheet, "summary"));
        return NULL;
    }
    const LinkPlan *plan = build.plans->pdata[0];
    g_string_assign(messages, build.messages->str);
    const char *trouble = build.rejected->len > 0 ? fault_summary(FAULT_COMPILE_ERROR)
                          : build.plans->len > 1  ? "it holds several programs"
                          : plan->errors->len > 0 ? plan->errors->pdata[0]
                                                  : NULL;
    if (trouble) {
        g_set_error_literal(error, GRADE_ERROR, 0, trouble);
        return NULL;
    }
    g_autoptr(Observation) observation = observe(course, plan->records, NULL, error);
    return observation ? describe_reference(observation, error) : NULL;
}

json_t *prepare_course(Course *course, const char *folder)
{
    g_autoptr(GString) messages = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    json_t *result = json_object(), *records = json_array();
    if (try_flags(course, messages, &error) && compile_teachers_files(course, messages, &error) &&
        course->exercise->reference) {
        json_object_set_new(result, "reference", check_reference(course, folder, messages, &error));
        g_prefix_error(&error,
                       "the reference %s cannot serve: ", last_name(course->exercise->reference));
    }
    for (guint i = 0; i < course->records->len; i++)
        json_array_append_new(records, json_string(last_name(course->records->pdata[i])));
    json_object_set_new(result, "records", records);
    if (error) {
        json_object_set_new(result, "error", json_printable(error->message));
        json_object_set_new(result, "messages", json_printable(messages->str));
    }
    return result;
}
