/* Finds each document's compilation database, and keeps the projects in step with them. */
#include "lsp/workspace.h"

#include <string.h>
#include <sys/wait.h>

typedef struct {
    Digest digest;
    Project *project;
} Database;

void workspace_init(Workspace *workspace, const Host *host, Transport *transport)
{
    *workspace = (Workspace){
        .workshop = {.host = host},
        .transport = transport,
        .projects = g_ptr_array_new_with_free_func(project_free),
        .databases = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .loners = g_hash_table_new(NULL, NULL),
        .homes = g_hash_table_new(NULL, NULL),
        .complaints = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    files_init(&workspace->workshop.files);
}

void workspace_clear(Workspace *workspace)
{
    g_ptr_array_unref(workspace->projects);
    clang_run_clear(&workspace->workshop.spare);
    g_clear_pointer(&workspace->workshop.next_spare, recipe_free);
    g_hash_table_unref(workspace->databases);
    g_hash_table_unref(workspace->loners);
    g_hash_table_unref(workspace->homes);
    g_hash_table_unref(workspace->complaints);
    files_clear(&workspace->workshop.files);
}

static void complain_once(Workspace *workspace, const GError *error)
{
    if (g_hash_table_add(workspace->complaints, g_strdup(error->message)))
        transport_show(workspace->transport, MESSAGE_WARNING,
                       printable_json("spmd: %s", error->message));
}

static Project *add_project(Workspace *workspace)
{
    Project *project = project_new();
    g_ptr_array_add(workspace->projects, project);
    return project;
}

static File *find_database(Workspace *workspace, const Document *document)
{
    static const char *const places[] = {"compile_commands.json", "build/compile_commands.json"};
    Files *files = &workspace->workshop.files;
    if (workspace->workshop.host->database)
        return files_get(files, workspace->workshop.host->database);
    g_autofree char *folder = g_strdup(document->file->path);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
            g_autofree char *path = g_strconcat(folder, "/", places[i], NULL);
            File *file = files_get(files, path);
            if (file->exists)
                return file;
        }
    }
    return NULL;
}

/* One that cannot be read, as while a build system writes it, keeps the commands that it had. */
static Project *database_project(Workspace *workspace, const File *file)
{
    Database *database = g_hash_table_lookup(workspace->databases, file->key);
    if (!database) {
        database = g_memdup2(&(Database){.project = add_project(workspace)}, sizeof(Database));
        g_hash_table_insert(workspace->databases, (char *)file->key, database);
    }
    if (database->digest == file->on_disk)
        return database->project;
    database->digest = file->on_disk;
    const Host *host = workspace->workshop.host;
    g_autoptr(GPtrArray) recipes = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    if (host->read_database(host->context, file->path, recipes, &error)) {
        project_set_recipes(database->project, &workspace->workshop.files, recipes);
    } else {
        g_ptr_array_set_free_func(recipes, recipe_free);
        complain_once(workspace, error);
    }
    return database->project;
}

static bool lists(const Project *project, const Document *document)
{
    for (guint i = 0; project && i < project->sources->len; i++)
        if (((const Source *)project->sources->pdata[i])->file->key == document->file->key)
            return true;
    return false;
}

/* The ending of the name decides; for a buffer without one, the editor's word for its language. */
static bool is_source(const Host *host, const Document *document, bool *is_cxx)
{
    const char *path = document->file->path;
    if (strchr(strrchr(path, '/'), '.') || document->file->exists)
        return host->is_source(path, is_cxx);
    *is_cxx = g_strcmp0(document->language, "cpp") == 0;
    return *is_cxx || g_strcmp0(document->language, "c") == 0;
}

/* The recipe of the source in that language whose path starts most like this one; or NULL. */
static const Recipe *nearest_recipe(const Project *project, const char *path, bool is_cxx)
{
    const Recipe *nearest = NULL;
    size_t longest = 0;
    for (guint i = 0; project && i < project->sources->len; i++) {
        const Recipe *recipe = ((const Source *)project->sources->pdata[i])->recipe;
        size_t length = 0;
        while (path[length] && path[length] == recipe->file[length])
            length++;
        if (recipe->is_cxx == is_cxx && length > longest) {
            nearest = recipe;
            longest = length;
        }
    }
    return nearest;
}

static Project *loner_project(Workspace *workspace, const Document *document, bool is_cxx,
                              const Project *neighbours)
{
    const Host *host = workspace->workshop.host;
    const char *path = document->file->path;
    const Recipe *nearest = nearest_recipe(neighbours, path, is_cxx);
    g_autoptr(GError) error = NULL;
    Recipe *recipe =
        nearest ? recipe_copy(nearest) : host->default_recipe(host->context, path, is_cxx, &error);
    if (!recipe) {
        complain_once(workspace, error);
        return NULL;
    }
    g_free(recipe->file);
    recipe->file = g_strdup(path);

    Project *project = g_hash_table_lookup(workspace->loners, document->file->key);
    if (!project) {
        project = add_project(workspace);
        g_hash_table_insert(workspace->loners, (char *)document->file->key, project);
    }
    g_autoptr(GPtrArray) recipes = g_ptr_array_new();
    g_ptr_array_add(recipes, recipe);
    project_set_recipes(project, &workspace->workshop.files, recipes);
    return project;
}

/* A header has the project of its database, in which some source may include it. */
static Project *home_of(Workspace *workspace, const Document *document)
{
    const File *database = find_database(workspace, document);
    Project *project = database ? database_project(workspace, database) : NULL;
    bool is_cxx;
    if (!lists(project, document) && is_source(workspace->workshop.host, document, &is_cxx))
        return loner_project(workspace, document, is_cxx, project);
    return project && project->sources->len > 0 ? project : NULL;
}

static gboolean is_value(void *key G_GNUC_UNUSED, void *value, void *wanted)
{
    return value == wanted;
}

/* If this fails, the next compile starts its own Clang, and tells why it cannot. */
static void prepare_spare(Workshop *workshop)
{
    if (workshop->next_spare && !clang_run_fits(&workshop->spare, workshop->next_spare))
        clang_run_prepare(&workshop->spare, workshop->next_spare, NULL);
    g_clear_pointer(&workshop->next_spare, recipe_free);
}

void workspace_advance(Workspace *workspace)
{
    Workshop *workshop = &workspace->workshop;
    files_look_again(&workshop->files);
    g_hash_table_remove_all(workspace->homes);
    g_autoptr(GPtrArray) active = g_ptr_array_new();
    for (guint i = 0; i < workshop->files.documents->len; i++) {
        Document *document = workshop->files.documents->pdata[i];
        Project *project = home_of(workspace, document);
        g_hash_table_insert(workspace->homes, document, project);
        if (project && !g_ptr_array_find(active, project, NULL))
            g_ptr_array_add(active, project);
    }
    workshop->compiling = 0;
    for (guint i = workspace->projects->len; i-- > 0;) {
        Project *project = workspace->projects->pdata[i];
        if (g_ptr_array_find(active, project, NULL))
            workshop->compiling += project_drop_stale(project, &workshop->files);
        else if (g_hash_table_foreach_remove(workspace->loners, is_value, project))
            g_ptr_array_remove_index(workspace->projects, i);
        else
            project_rest(project);
    }
    bool is_awaited = false;
    for (guint i = 0; i < active->len; i++) {
        project_advance(active->pdata[i], workshop);
        is_awaited |= ((const Project *)active->pdata[i])->state == PROJECT_WORKING;
    }
    if (!is_awaited)
        prepare_spare(workshop);
}

void workspace_collect(Workspace *workspace)
{
    int status;
    for (pid_t process; (process = waitpid(-1, &status, WNOHANG)) > 0;) {
        for (guint i = 0; i < workspace->projects->len; i++)
            project_hear_exit(workspace->projects->pdata[i], &workspace->workshop, process, status);
        ClangRun *spare = &workspace->workshop.spare;
        if (spare->job.process == process) {
            spare->job.process = 0; /* its number may be another's by now */
            clang_run_clear(spare);
        }
    }
}

void workspace_shift(Workspace *workspace, Shift shift)
{
    for (guint i = 0; i < workspace->projects->len; i++)
        project_shift(workspace->projects->pdata[i], shift);
}

void workspace_retry(Workspace *workspace)
{
    for (guint i = 0; i < workspace->projects->len; i++)
        project_retry(workspace->projects->pdata[i]);
}

static bool reads(const Project *project, const Document *document)
{
    for (guint i = 0; i < project->sources->len; i++)
        if (source_reads(project->sources->pdata[i], document))
            return true;
    return false;
}

ProjectState workspace_state(const Workspace *workspace, const Document *document)
{
    const Project *home = g_hash_table_lookup(workspace->homes, document);
    ProjectState state = PROJECT_SETTLED;
    for (guint i = 0; i < workspace->projects->len; i++) {
        const Project *project = workspace->projects->pdata[i];
        if (project->state != PROJECT_IDLE && project->state < state &&
            (project == home || reads(project, document)))
            state = project->state;
    }
    return state;
}

static void add_problems(const Project *project, GPtrArray *findings)
{
    if (project->problem)
        g_ptr_array_add(findings, project->problem);
    for (guint i = 0; project->state != PROJECT_IDLE && i < project->sources->len; i++)
        if (((const Source *)project->sources->pdata[i])->problem)
            g_ptr_array_add(findings, ((const Source *)project->sources->pdata[i])->problem);
}

GPtrArray *workspace_results(const Workspace *workspace, const char *list)
{
    GPtrArray *items = g_ptr_array_new();
    for (guint i = 0; i < workspace->projects->len; i++) {
        const Project *project = workspace->projects->pdata[i];
        const char *name;
        json_t *result;
        json_object_foreach(project->programs, name, result)
        {
            const json_t *members = json_object_get(result, list);
            for (size_t j = 0; j < json_array_size(members); j++)
                g_ptr_array_add(items, json_array_get(members, j));
        }
        if (strcmp(list, "findings") == 0)
            add_problems(project, items);
    }
    return items;
}
