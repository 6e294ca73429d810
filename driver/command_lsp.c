/* spmd lsp: gives the language server the ways in which `spmd check` compiles and checks. */
#include "driver/commands.h"
#include "driver/config.h"
#include "driver/finding_files.h"
#include "driver/inputs.h"
#include "driver/messages.h"
#include "driver/side_file.h"
#include "lsp/server.h"

#include <string.h>

typedef struct {
    GStrv arguments;
    MpiFlags mpi[2][2]; /* by language, and by whether it is for OpenSHMEM; found on first use */
} Editor;

/* The server's own arguments come after the build's options, and so win. */
static bool read_request(const Editor *editor, char **options, Request *request, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (; options && *options; options++)
        g_ptr_array_add(words, *options);
    for (char **argument = editor->arguments; *argument; argument++)
        g_ptr_array_add(words, *argument);
    g_ptr_array_add(words, NULL);
    return request_parse_options(request, (char **)words->pdata, error);
}

static GStrv take_vector(Words *words)
{
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, false);
}

/* A wrong option is the build's to complain of. */
static GStrv sound_options(const Words *options)
{
    Words *sound = words_new();
    g_auto(Options) trial = {0};
    for (guint i = 0; options && i < options->len; i++)
        if (options_apply(&trial, words_at(options, i), NULL) == OPTION_OURS)
            words_add(sound, words_at(options, i));
    return take_vector(sound);
}

static GStrv absolute_paths(const Words *paths)
{
    Words *absolute = words_new();
    for (guint i = 0; paths && i < paths->len; i++)
        g_ptr_array_add(absolute, g_canonicalize_filename(words_at(paths, i), NULL));
    return take_vector(absolute);
}

static Recipe *recipe_of(Editor *editor, const Compilation *compilation, GError **error)
{
    g_auto(GStrv) options = sound_options(compilation->options);
    g_auto(Request) request = {0};
    if (!read_request(editor, options, &request, error))
        return NULL;
    const char *shmem_wrapper = request.options.shmem_wrapper;
    MpiFlags *mpi = &editor->mpi[compilation->language][shmem_wrapper != NULL];
    if (!mpi->preprocessor &&
        !mpi_flags_find(mpi, compilation->language, shmem_wrapper, NULL, error)) {
        mpi_flags_clear(mpi);
        return NULL;
    }
    char *directory = g_canonicalize_filename(compilation->directory, NULL);
    Recipe recipe = {
        .file = g_canonicalize_filename(compilation->file, directory),
        .directory = directory,
        .target = g_strdup(compilation->target),
        .is_cxx = compilation->language == LANGUAGE_CXX,
        .command = take_vector(skeleton_command(&request, compilation, mpi, RECORD_PATH)),
        .options = g_steal_pointer(&options),
        .side_files = absolute_paths(request.options.side_files),
    };
    return g_memdup2(&recipe, sizeof recipe);
}

static bool is_source(const char *path, bool *is_cxx)
{
    Language language;
    bool is_known = source_language(path, &language);
    *is_cxx = language == LANGUAGE_CXX;
    return is_known;
}

/* It runs where the server does, so that relative paths among its flags mean what they seem to. */
static Recipe *default_recipe(void *editor, const char *file, bool is_cxx, GError **error)
{
    g_autoptr(Words) flags = words_new();
    Compilation compilation = {.file = (char *)file,
                               .directory = ".",
                               .language = is_cxx ? LANGUAGE_CXX : LANGUAGE_C,
                               .flags = flags};
    return recipe_of(editor, &compilation, error);
}

static bool read_database(void *editor, const char *path, GPtrArray *recipes, GError **error)
{
    g_autoptr(GPtrArray) compilations = g_ptr_array_new_with_free_func(compilation_free);
    if (!compile_database_read(path, compilations, error))
        return false;
    for (guint i = 0; i < compilations->len; i++) {
        Recipe *recipe = recipe_of(editor, compilations->pdata[i], error);
        if (!recipe)
            return false;
        g_ptr_array_add(recipes, recipe);
    }
    return true;
}

static void add_assembly(const GArray *inputs, const Input *main_input, GArray *assemblies)
{
    const Input *first = (const Input *)inputs->data;
    Assembly assembly = {main_input ? main_input - first : 0,
                         g_array_new(false, false, sizeof(guint))};
    for (guint i = 0; i < inputs->len; i++)
        if (input_belongs_to(inputs, &first[i], main_input))
            g_array_append_val(assembly.members, i);
    g_array_append_val(assemblies, assembly);
}

static bool assemble(const GArray *members, GArray *assemblies, GError **error)
{
    g_autoptr(GArray) inputs = g_array_new(false, false, sizeof(Input));
    for (guint i = 0; i < members->len; i++) {
        Member member = g_array_index(members, Member, i);
        Input input = {member.recipe->file, member.recipe->target, .path = member.record};
        g_array_append_val(inputs, input);
    }
    if (!inputs_find_mains(inputs, error))
        return false;
    for (guint i = 0; i < inputs->len; i++)
        if (g_array_index(inputs, Input, i).has_main)
            add_assembly(inputs, &g_array_index(inputs, Input, i), assemblies);
    if (assemblies->len == 0)
        add_assembly(inputs, NULL, assemblies);
    return true;
}

static bool check(void *editor, const GArray *members, Assembly assembly, Checked *checked,
                  GError **error)
{
    /* It is not cleared, since the filter borrows its baseline. */
    Request request;
    if (!read_request(editor, g_array_index(members, Member, assembly.lead).recipe->options,
                      &request, error) ||
        !options_load_baseline(&request.options, error))
        return false;
    g_autoptr(Words) records = words_new();
    for (guint i = 0; i < assembly.members->len; i++)
        words_add(records,
                  g_array_index(members, Member, g_array_index(assembly.members, guint, i)).record);
    checked->filter = request.options.filter;
    checked->program =
        load_program(records, NULL, request.options.side_files, SKELETONS_REQUIRED, error);
    if (!checked->program || !program_needs_check(checked->program))
        return checked->program != NULL;
    CheckRequest wanted = check_request_from(&request.options, checked->effort);
    wanted.wants_verdict = wanted.wants_witnesses = false;
    wanted.skips_proof = checked->skips_proof;
    wanted.partners = checked->partners;
    checked->result = check_program(checked->program, &wanted);
    return true;
}

/* Editors add these two to say how they connect, and who they are. */
static GStrv without_editor_options(char **arguments)
{
    Words *kept = words_new();
    for (; *arguments; arguments++)
        if (strcmp(*arguments, "--stdio") != 0 && !after_prefix(*arguments, "--clientProcessId="))
            words_add(kept, *arguments);
    return take_vector(kept);
}

int command_lsp(char **arguments)
{
    g_auto(GStrv) kept = without_editor_options(arguments);
    Editor editor = {.arguments = kept};
    g_auto(Request) request = {0};
    g_autoptr(GError) error = NULL;
    if (read_request(&editor, NULL, &request, &error) &&
        side_files_are_sound(request.options.side_files, &error) &&
        (request.files->len > 0 || request.output))
        fail(&error, "'spmd lsp' takes no file and no -o; an editor starts it, and sends it files");
    if (error) {
        say_error("%s", error->message);
        return EXIT_TROUBLE;
    }
    g_autofree char *named = request.database ? compile_database_file(request.database) : NULL;
    g_autofree char *database = named ? g_canonicalize_filename(named, NULL) : NULL;
    int status = server_run(&(Host){&editor, SPMD_VERSION, database, is_source, default_recipe,
                                    read_database, assemble, check});
    for (size_t i = 0; i < 4; i++)
        mpi_flags_clear(&editor.mpi[i / 2][i % 2]);
    return status;
}
