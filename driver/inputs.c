/* Compiles sources to records in a scratch folder, and groups the inputs into programs. */
#include "driver/inputs.h"

#include "driver/compiler.h"
#include "driver/messages.h"
#include "driver/process.h"
#include "driver/scratch.h"
#include "driver/side_file.h"
#include "report/progress.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const Request *request;
    GPtrArray *compilations;
    GArray *inputs;
    char *scratch;
    MpiFlags mpi[2]; /* by language, found on first use */
    Outcome compiler_outcome;
} Loader;

static void input_clear(void *input)
{
    g_free(((Input *)input)->path);
}

static void named_program_free(void *pointer)
{
    NamedProgram *named = pointer;
    program_free(named->program);
    g_free(named->name);
    g_free(named);
}

static bool require_readable(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(error, "%s is a folder; name its files, or pass -p DIR for a build folder",
                    path);
    return access(path, R_OK) == 0 || fail(error, "cannot read %s: %s", path, g_strerror(errno));
}

static bool compiles_file(const Compilation *compilation, const char *file)
{
    g_autofree char *path = g_canonicalize_filename(compilation->file, compilation->directory);
    struct stat first, second;
    return stat(path, &first) == 0 && stat(file, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool take_from_database(Loader *loader, GPtrArray *database, const char *file,
                               GError **error)
{
    for (guint i = 0; i < database->len; i++) {
        if (compiles_file(database->pdata[i], file)) {
            g_ptr_array_add(loader->compilations, g_ptr_array_steal_index(database, i));
            return true;
        }
    }
    return fail(error, "the compile commands in %s do not list %s", loader->request->database,
                file);
}

static bool add_file(Loader *loader, GPtrArray *database, const char *file, GError **error)
{
    Language language;
    if (!require_readable(file, error))
        return false;
    if (!source_language(file, &language)) {
        Input input = {.name = file, .path = g_strdup(file)};
        g_array_append_val(loader->inputs, input);
        return true;
    }
    for (guint i = 0; i < loader->compilations->len; i++)
        if (compiles_file(loader->compilations->pdata[i], file))
            return true;
    if (loader->request->database)
        return take_from_database(loader, database, file, error);
    Compilation *compilation = g_new(Compilation, 1);
    *compilation =
        (Compilation){.file = g_strdup(file), .language = language, .flags = words_new()};
    g_ptr_array_add(loader->compilations, compilation);
    return true;
}

static bool list_inputs(Loader *loader, GError **error)
{
    const Request *request = loader->request;
    if (request->files->len == 0)
        return compile_database_read(request->database, loader->compilations, error);
    g_autoptr(GPtrArray) database = g_ptr_array_new_with_free_func(compilation_free);
    if (request->database && !compile_database_read(request->database, database, error))
        return false;
    for (guint i = 0; i < request->files->len; i++)
        if (!add_file(loader, database, words_at(request->files, i), error))
            return false;
    return true;
}

Words *skeleton_command(const Request *request, const Compilation *compilation, const MpiFlags *mpi,
                        const char *record)
{
    Words *command = words_new();
    words_add(command, default_compiler(compilation->language));
    add_plugin_flags(command, STAGE_SYNTAX, "", record);
    add_checking_macro(command);
    const Words *side_files = request->options.side_files;
    for (guint i = 0; side_files && i < side_files->len; i++) {
        /* Clang may run in another folder. */
        g_autofree char *path = g_canonicalize_filename(words_at(side_files, i), NULL);
        add_side_file_flag(command, path);
    }
    /* Clang's warnings are the build's business. Its errors still show. */
    words_add(command, "-fsyntax-only");
    words_add(command, "-w");
    add_lenient_flags(command, NULL);
    words_add(command, "-Qunused-arguments");
    if (request->options.style.colour != COLOUR_AUTO)
        words_add(command, request->options.style.colour == COLOUR_ALWAYS
                               ? "-fcolor-diagnostics"
                               : "-fno-color-diagnostics");
    words_add_all(command, compilation->flags);
    words_add_all(command, request->compiler_flags);
    add_header_folder(command);
    mpi_flags_add_compiling(mpi, command);
    return command;
}

/* What Clang says waits until the progress line is gone. */
static bool run_clang(Loader *loader, const Compilation *compilation, const Words *command,
                      GError **error)
{
    Progress *progress = loader->request->progress;
    g_autoptr(GString) errors = progress ? g_string_new(NULL) : NULL;
    guint index = 0;
    if (progress && progress_is_due(progress) &&
        g_ptr_array_find(loader->compilations, compilation, &index))
        progress_show(progress, "compiling %u of %u: %s", index + 1, loader->compilations->len,
                      compilation->file);
    bool has_run =
        process_run(command, (Surroundings){.directory = compilation->directory, .errors = errors},
                    &loader->compiler_outcome, error);
    if (errors && errors->len > 0) {
        progress_erase(progress);
        fputs(errors->str, stderr);
    }
    return has_run && outcome_is_success(loader->compiler_outcome);
}

/* False with no error set if Clang has said what is wrong. */
static bool compile(Loader *loader, const Compilation *compilation, GError **error)
{
    MpiFlags *mpi = &loader->mpi[compilation->language];
    if (!mpi->preprocessor && !mpi_flags_find(mpi, compilation->language,
                                              loader->request->options.shmem_wrapper, NULL, error))
        return false;
    if (!loader->scratch && !(loader->scratch = scratch_new(error)))
        return false;
    if (compilation->directory && !g_file_test(compilation->directory, G_FILE_TEST_IS_DIR))
        return fail(error, "the compile command of %s runs in %s, which does not exist",
                    compilation->file, compilation->directory);

    Input input = {.name = compilation->file,
                   .target = compilation->target,
                   .path = g_strdup_printf("%s/%u", loader->scratch, loader->inputs->len)};
    g_array_append_val(loader->inputs, input);
    g_autoptr(Words) command = skeleton_command(loader->request, compilation, mpi, input.path);
    /* Clang would read either name as something other than a file. */
    bool is_misleading = compilation->file[0] == '@' || compilation->file[0] == '-';
    words_add_printf(command, "%s%s", is_misleading ? "./" : "", compilation->file);
    if (!run_clang(loader, compilation, command, error))
        return false;
    return g_file_test(input.path, G_FILE_TEST_EXISTS) ||
           fail(error, "with these flags, Clang generates no code for %s", compilation->file);
}

bool inputs_find_mains(GArray *inputs, GError **error)
{
    for (guint i = 0; inputs->len > 1 && i < inputs->len; i++) {
        Input *input = &g_array_index(inputs, Input, i);
        g_autoptr(Program) program = load_symbols(input->path, error);
        if (!program)
            return false;
        input->has_main = program_has_main(program);
    }
    return true;
}

/* What a build compiles for one program's target is no part of the other programs. */
bool input_belongs_to(const GArray *inputs, const Input *input, const Input *main_input)
{
    if (!main_input || input == main_input)
        return true;
    if (input->has_main)
        return false;
    if (!input->target || g_strcmp0(input->target, main_input->target) == 0)
        return true;
    for (guint i = 0; i < inputs->len; i++) {
        const Input *other = &g_array_index(inputs, Input, i);
        if (other->has_main && g_strcmp0(other->target, input->target) == 0)
            return false;
    }
    return true;
}

static bool add_program(const Loader *loader, const Input *main_input, GPtrArray *programs,
                        GError **error)
{
    g_autoptr(Words) files = words_new();
    for (guint i = 0; i < loader->inputs->len; i++) {
        const Input *input = &g_array_index(loader->inputs, Input, i);
        if (input_belongs_to(loader->inputs, input, main_input))
            words_add(files, input->path);
    }
    Program *program =
        load_program(files, NULL, loader->request->options.side_files, SKELETONS_REQUIRED, error);
    if (!program)
        return false;
    const Input *namesake = main_input ? main_input : &g_array_index(loader->inputs, Input, 0);
    NamedProgram *named = g_new(NamedProgram, 1);
    *named = (NamedProgram){g_strdup(namesake->name), program};
    g_ptr_array_add(programs, named);
    return true;
}

static bool load(Loader *loader, GPtrArray *programs, GError **error)
{
    if (!side_files_are_sound(loader->request->options.side_files, error) ||
        !list_inputs(loader, error))
        return false;
    for (guint i = 0; i < loader->compilations->len; i++)
        if (!compile(loader, loader->compilations->pdata[i], error))
            return false;
    if (!inputs_find_mains(loader->inputs, error))
        return false;
    for (guint i = 0; i < loader->inputs->len; i++) {
        const Input *input = &g_array_index(loader->inputs, Input, i);
        if (input->has_main && !add_program(loader, input, programs, error))
            return false;
    }
    return programs->len > 0 || add_program(loader, NULL, programs, error);
}

GPtrArray *load_inputs(const Request *request)
{
    Loader loader = {.request = request,
                     .compilations = g_ptr_array_new_with_free_func(compilation_free),
                     .inputs = g_array_new(false, false, sizeof(Input))};
    g_array_set_clear_func(loader.inputs, input_clear);
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func(named_program_free);
    g_autoptr(GError) error = NULL;
    bool is_loaded = load(&loader, programs, &error);

    if (request->progress)
        progress_erase(request->progress);
    scratch_free(loader.scratch);
    for (size_t i = 0; i < G_N_ELEMENTS(loader.mpi); i++)
        mpi_flags_clear(&loader.mpi[i]);
    g_array_unref(loader.inputs);
    g_ptr_array_unref(loader.compilations);
    outcome_pass_on(loader.compiler_outcome);
    if (error)
        say_error("%s", error->message);
    else if (loader.compiler_outcome.signal)
        say_error("Clang failed: %s", g_strsignal(loader.compiler_outcome.signal));
    return is_loaded ? g_steal_pointer(&programs) : NULL;
}
