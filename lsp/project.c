/* Decides what to compile and when to check. Nothing waits for a pause in the typing: each edit
 * starts its work at once, and the next one ends it. */
#include "lsp/project.h"

#include <inttypes.h>

Project *project_new(void)
{
    Project *project = g_new(Project, 1);
    *project = (Project){.sources = g_ptr_array_new_with_free_func(source_free),
                         .programs = json_object()};
    return project;
}

void project_free(void *project)
{
    Project *self = project;
    project_rest(self);
    g_ptr_array_unref(self->sources);
    json_decref(self->programs);
    g_free(self);
}

static gboolean has_recipe(const void *source, const void *recipe)
{
    return recipe_equal(((const Source *)source)->recipe, recipe);
}

void project_set_recipes(Project *project, Files *files, const GPtrArray *recipes)
{
    g_autoptr(GPtrArray) earlier = project->sources;
    project->sources = g_ptr_array_new_with_free_func(source_free);
    for (guint i = 0, index; i < recipes->len; i++) {
        if (g_ptr_array_find_with_equal_func(earlier, recipes->pdata[i], has_recipe, &index)) {
            g_ptr_array_add(project->sources, g_ptr_array_steal_index(earlier, index));
            recipe_free(recipes->pdata[i]);
        } else {
            g_ptr_array_add(project->sources, source_new(files, recipes->pdata[i]));
        }
    }
}

static void cancel_check(Project *project)
{
    job_cancel(&project->check);
    g_clear_pointer(&project->checked, g_free);
    g_clear_pointer(&project->problem, json_decref);
    project->state = PROJECT_WORKING;
}

static void reset_sources(Project *project, SourceState state)
{
    for (guint i = 0; i < project->sources->len; i++)
        if (((Source *)project->sources->pdata[i])->state == state)
            source_reset(project->sources->pdata[i]);
}

void project_rest(Project *project)
{
    cancel_check(project);
    reset_sources(project, SOURCE_COMPILING);
    json_object_clear(project->programs);
    project->state = PROJECT_IDLE;
}

void project_retry(Project *project)
{
    reset_sources(project, SOURCE_BROKEN);
    if (project->problem)
        cancel_check(project);
}

unsigned project_drop_stale(Project *project, Files *files)
{
    unsigned compiling = 0;
    for (guint i = 0; i < project->sources->len; i++) {
        Source *source = project->sources->pdata[i];
        if (source_is_stale(source, files))
            source_reset(source);
        compiling += source->state == SOURCE_COMPILING;
    }
    return compiling;
}

static bool is_open(const Source *source, const Files *files)
{
    return files_document_of_key(files, source->file->key) != NULL;
}

/* An open source does not wait for a processor while others that are not open use them. */
static void start_sources(Project *project, Workshop *workshop, bool open_ones)
{
    unsigned most = g_get_num_processors() * (open_ones ? 2 : 1);
    for (guint i = 0; i < project->sources->len && workshop->compiling < most; i++) {
        Source *source = project->sources->pdata[i];
        if (source->state != SOURCE_WAITING || is_open(source, &workshop->files) != open_ones)
            continue;
        source_start(source, &workshop->files, &workshop->spare);
        workshop->compiling++;
        if (open_ones) {
            g_clear_pointer(&workshop->next_spare, recipe_free);
            workshop->next_spare = recipe_copy(source->recipe);
        }
    }
}

static void fail_check(Project *project, const Files *files, const char *cause)
{
    const Source *shown = project->sources->pdata[0];
    for (guint i = 0; i < project->sources->len; i++)
        if (is_open(project->sources->pdata[i], files))
            shown = project->sources->pdata[i];
    project->problem = result_problem(
        shown->file->key, (Range){0}, LEVEL_INFORMATION,
        printable_json("not checked for MPI errors: the checker failed (%s)", cause));
}

static bool awaits_proof(const Project *project)
{
    const char *name;
    json_t *result;
    json_object_foreach(project->programs, name, result)
    {
        if (result_flag(result, "awaits_proof"))
            return true;
    }
    return false;
}

static void end_check(Project *project)
{
    bool goes_on = project->depth == DEPTH_ALONE ||
                   (project->depth == DEPTH_EXPLORE && !project->problem && awaits_proof(project));
    project->state = goes_on ? PROJECT_PREVIEWED : PROJECT_SETTLED;
    project->was_checked_whole |= project->depth != DEPTH_ALONE;
}

static void start_check(Project *project, Workshop *workshop, const GPtrArray *sources, Depth depth)
{
    project->depth = depth;
    Survey survey = {workshop->host, &workshop->files, sources, project->programs,
                     depth,          &workshop->spare};
    g_autoptr(GError) error = NULL;
    if (!job_start(&project->check, survey_run, &survey, &error)) {
        fail_check(project, &workshop->files, error->message);
        end_check(project);
    }
}

/* A source that the user is breaking keeps its place in its programs, whose findings then stand.
 * One that is broken for another reason is left out, like an object from another compiler. */
static bool list_checked(const Project *project, const Files *files, bool is_preview,
                         GPtrArray *sources, GString *description)
{
    g_string_assign(description, is_preview ? "preview" : "");
    for (guint i = 0; i < project->sources->len; i++) {
        Source *source = project->sources->pdata[i];
        if (is_preview && !is_open(source, files))
            continue;
        if (source->state < SOURCE_COMPILED)
            return false;
        bool is_wanted = source_reads_any_document(source, files);
        if (!source->record || (source->state == SOURCE_BROKEN && !is_wanted))
            continue;
        g_ptr_array_add(sources, source);
        g_string_append_printf(description, " %" PRIu64 ":%d:%d", source->serial, source->state,
                               is_wanted);
    }
    return true;
}

void project_advance(Project *project, Workshop *workshop)
{
    start_sources(project, workshop, true);
    start_sources(project, workshop, false);

    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GString) description = g_string_new(NULL);
    bool is_preview = !list_checked(project, &workshop->files, false, sources, description);
    if (is_preview) {
        g_ptr_array_set_size(sources, 0);
        if (project->was_checked_whole ||
            !list_checked(project, &workshop->files, true, sources, description)) {
            cancel_check(project);
            return;
        }
    }
    if (g_strcmp0(project->checked, description->str) != 0) {
        cancel_check(project);
        project->checked = g_strdup(description->str);
        start_check(project, workshop, sources, is_preview ? DEPTH_ALONE : DEPTH_EXPLORE);
    } else if (project->state == PROJECT_PREVIEWED && project->depth == DEPTH_EXPLORE) {
        start_check(project, workshop, sources, DEPTH_PROVE);
    }
}

static void take_results(Project *project, const Files *files, int status)
{
    g_auto(JobEnd) end = job_end(&project->check, status);
    json_auto_t *programs = end.failure ? NULL : json_loads(end.output->str, 0, NULL);
    if (!programs) {
        const char *said = g_strstrip(end.errors->str);
        fail_check(project, files, *said ? said : end.failure ? end.failure : "no result");
        return;
    }
    const char *name;
    json_t *result, *kept = json_object();
    json_object_foreach(programs, name, result)
    {
        json_object_set(kept, name,
                        json_is_null(result) ? json_object_get(project->programs, name) : result);
    }
    json_decref(project->programs);
    project->programs = kept;
}

void project_hear_exit(Project *project, Workshop *workshop, pid_t process, int status)
{
    if (project->check.process == process) {
        take_results(project, &workshop->files, status);
        end_check(project);
    }
    for (guint i = 0; i < project->sources->len; i++) {
        Source *source = project->sources->pdata[i];
        if (source->run.job.process == process)
            source_finish(source, &workshop->files, status, ++workshop->records_made);
    }
}

void project_shift(Project *project, Shift shift)
{
    const char *name;
    json_t *result;
    json_object_foreach(project->programs, name, result)
    {
        if (result_shift(result, shift))
            cancel_check(project);
    }
}
