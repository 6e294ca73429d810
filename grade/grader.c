/* Gives the preparation and each submission to a worker, which answers with a file of JSON. */
#include "grade/grader.h"

#include "grade/observation.h"
#include "grade/preparation.h"
#include "grade/roster.h"
#include "grade/staging.h"
#include "grade/submission.h"
#include "report/progress.h"
#include "support/tree.h"

#include <errno.h>

typedef struct {
    Course course;
    const GPtrArray *paths; /* the job after the last is the preparation */
    JobEnd *ends;
    unsigned finished;
    Progress *progress;
} Grader;

static char *folder_of(const Grader *grader, unsigned job)
{
    return g_strdup_printf("%s/%u", grader->course.scratch, job);
}

static char *answer_path(const Grader *grader, unsigned job)
{
    return g_strdup_printf("%s/%u.json", grader->course.scratch, job);
}

static void work(void *context, unsigned job)
{
    Grader *grader = context;
    g_autofree char *folder = folder_of(grader, job);
    g_autofree char *path = answer_path(grader, job);
    json_auto_t *answer = job < grader->paths->len
                              ? grade_submission(&grader->course, grader->paths->pdata[job], folder)
                              : prepare_course(&grader->course, folder);
    json_dump_file(answer, path, JSON_COMPACT);
}

static void finish(void *context, unsigned job, JobEnd end)
{
    Grader *grader = context;
    g_autofree char *folder = folder_of(grader, job);
    remove_tree(folder);
    grader->ends[job] = end;
    grader->finished += job < grader->paths->len;
    progress_show(grader->progress, "graded %u of %u submissions", grader->finished,
                  grader->paths->len);
}

static json_t *read_answer(const Grader *grader, unsigned job, GError **error)
{
    const Exercise *exercise = grader->course.exercise;
    g_autofree char *path = answer_path(grader, job);
    json_t *answer = grader->ends[job] == JOB_DONE ? json_load_file(path, 0, NULL) : NULL;
    if (grader->ends[job] == JOB_TIMED_OUT)
        g_set_error(error, GRADE_ERROR, 0, "it took more than %u s", exercise->seconds);
    else if (grader->ends[job] == JOB_CRASHED)
        g_set_error(error, GRADE_ERROR, 0, "the checker crashed, or needed more than %u MB",
                    exercise->megabytes);
    else if (!answer)
        g_set_error(error, GRADE_ERROR, 0, "the machine had no process or no disk space left");
    return answer;
}

static bool prepare(Grader *grader, const WorkLimits *limits, FILE *log, GError **error)
{
    Course *course = &grader->course;
    unsigned job = grader->paths->len;
    if (!workers_run((Jobs){job, job + 1, work, finish, grader}, limits))
        return false;
    json_auto_t *answer = read_answer(grader, job, error);
    g_prefix_error(error, "cannot prepare the exercise: ");
    if (!answer)
        return false;
    if (json_object_get(answer, "error")) {
        progress_erase(grader->progress);
        fputs(text_of(answer, "messages"), log);
        return REFUSE(error, "%s", text_of(answer, "error"));
    }
    size_t index;
    const json_t *record;
    json_array_foreach (json_object_get(answer, "records"), index, record)
        strings_add(course->records, "%s%s", course->teachers_folder, json_string_value(record));
    course->reference = json_incref(json_object_get(answer, "reference"));
    return (course->prepared = prepare_program(course, error));
}

static json_t *collect_sheets(const Grader *grader)
{
    json_t *sheets = json_array();
    for (guint job = 0; job < grader->paths->len; job++) {
        g_autoptr(GError) error = NULL;
        Sheet *sheet = read_answer(grader, job, &error);
        if (!sheet) {
            sheet = sheet_new(grader->course.exercise);
            sheet_give_up(sheet, "unchecked", error->message);
        }
        json_object_set_new(sheet, "submission",
                            json_printable(last_name(grader->paths->pdata[job])));
        json_array_append_new(sheets, sheet);
    }
    roster_mark_namesakes(sheets);
    return sheets;
}

json_t *grade_all(const GPtrArray *paths, const Exercise *exercise, const Toolchain *toolchain,
                  const WorkLimits *limits, const char *scratch, FILE *log, GError **error)
{
    /* A name that cannot be guessed, so that no #line can pass a submission's call off as the
     * teacher's. */
    g_autofree char *teachers_folder = g_strconcat(scratch, "/exercise-XXXXXX/", NULL);
    if (!g_mkdtemp(teachers_folder) &&
        !REFUSE(error, "cannot make a temporary folder: %s", g_strerror(errno)))
        return NULL;
    g_autoptr(GPtrArray) records = strings_new();
    g_autofree JobEnd *ends = g_new0(JobEnd, paths->len + 1);
    g_autoptr(Progress) progress = progress_new(log);
    Grader grader = {{exercise, toolchain, scratch, teachers_folder, .records = records},
                     paths,
                     ends,
                     0,
                     progress};
    bool is_done = prepare(&grader, limits, log, error) &&
                   workers_run((Jobs){0, paths->len, work, finish, &grader}, limits);
    program_free(grader.course.prepared);
    json_decref(grader.course.reference);
    return is_done ? collect_sheets(&grader) : NULL;
}
