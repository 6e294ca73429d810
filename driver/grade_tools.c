/* Compiles as `spmd check` does, but for code that is not trusted. */
#include "driver/grade_tools.h"

#include "driver/inputs.h"
#include "driver/installation.h"
#include "driver/messages.h"
#include "driver/process.h"
#include "driver/side_file.h"

#include <locale.h>
#include <string.h>

enum { CLANG_REJECTS = 1 };

void forget_environment(void)
{
    if (g_getenv("SPMDCLANG_FLAGS") && *g_getenv("SPMDCLANG_FLAGS"))
        say_note("'spmd grade' does not read SPMDCLANG_FLAGS");
    for (const char *const *name =
             LIST("SPMDCLANG_FLAGS", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                  "CCC_OVERRIDE_OPTIONS", "OMPI_CPPFLAGS", "OMPI_CFLAGS", "OMPI_CXXFLAGS",
                  "MPICC_PROFILE", "MPICXX_PROFILE");
         *name; name++)
        g_unsetenv(*name);
    /* For __DATE__ and __TIME__. */
    g_setenv("SOURCE_DATE_EPOCH", "0", true);
    /* libarchive spells names in the locale's encoding. */
    setlocale(LC_CTYPE, "C.UTF-8");
}

static bool is_source(const char *name)
{
    Language language;
    /* Preprocessed files are what -save-temps leaves behind. */
    return source_language(name, &language) && !g_str_has_suffix(name, ".i") &&
           !g_str_has_suffix(name, ".ii");
}

/* A class may write in both languages, and a standard is of one. */
static bool is_for_other_language(const char *flag, Language language)
{
    return g_str_has_prefix(flag, "-std=") && !strstr(flag, "++") == (language == LANGUAGE_CXX);
}

static Words *compile_command(const GradeTools *tools, const CompileJob *job)
{
    Compilation compilation = {.flags = (Words *)job->flags};
    bool is_header = !source_language(job->file, &compilation.language);
    if (is_header && g_str_has_suffix(job->file, ".h"))
        compilation.language = LANGUAGE_C;
    Words *command = skeleton_command(tools->request, &compilation,
                                      &tools->mpi[compilation.language], job->record);
    bool wants_errors = false;
    for (guint i = command->len; i-- > 0;) {
        const char *word = words_at(command, i);
        wants_errors |= starts_with_one_of(word, LIST("-Werror", "-pedantic-errors"));
        if (is_for_other_language(word, compilation.language) ||
            (wants_errors && strcmp(word, "-w") == 0))
            g_ptr_array_remove_index(command, i);
    }
    for (const char *const *flag =
             LIST("-fno-color-diagnostics", "-fcaret-diagnostics", "-fno-crash-diagnostics");
         *flag; flag++)
        words_add(command, *flag);
    if (job->is_students) {
        words_add(command, "-U__SPMDCLANG__");
        words_add(command, "-fplugin-arg-spmdconfine-on");
    }
    if (is_header)
        words_add(command, compilation.language == LANGUAGE_C ? "-xc" : "-xc++");
    words_add_printf(command, "%s%s", strchr("@-", job->file[0]) ? "./" : "", job->file);
    return command;
}

static CompileEnd compile(const void *tools, const CompileJob *job, GString *messages)
{
    g_autoptr(Words) command = compile_command(tools, job);
    Outcome outcome = {0};
    g_autoptr(GError) error = NULL;
    /* Clang would take a $PWD that leads to the same folder for its name. */
    g_unsetenv("PWD");
    if (!process_run(command, (Surroundings){.directory = job->folder, .errors = messages},
                     &outcome, &error))
        g_string_append_printf(messages, "%s\n", error->message);
    if (outcome.signal == SIGXCPU)
        return COMPILE_TIMED_OUT;
    if (outcome.status == CLANG_REJECTS)
        return COMPILE_REJECTED;
    return outcome_is_success(outcome) && g_file_test(job->record, G_FILE_TEST_EXISTS)
               ? COMPILE_DONE
               : COMPILE_BROKE_DOWN;
}

/* So that what the library's header declares is known to be the library's. */
static void make_headers_systems(Words *flags)
{
    for (guint i = 0; i < flags->len; i++) {
        char *flag = flags->pdata[i];
        if (g_str_has_prefix(flag, "-I")) {
            flags->pdata[i] = g_strconcat("-isystem", flag + strlen("-I"), NULL);
            g_free(flag);
        }
    }
}

static bool apply_value(Options *options, const char *option, bool is_given, Unread value,
                        GError **error)
{
    if (!value.text || is_given)
        return true;
    g_autofree char *word = g_strdup_printf("%s=%s", option, value.text);
    g_autoptr(GError) cause = NULL;
    if (options_apply(options, word, &cause) == OPTION_OURS)
        return true;
    g_autoptr(GString) message = g_string_new(cause->message);
    g_string_replace(message, option, "this key", 1);
    return fail(error, "%s: %s", value.place, message->str);
}

/* They go before those of the command line, and may hold options of ours, as CFLAGS may. */
static bool apply_flags(Request *request, Unread value, GError **error)
{
    g_autoptr(Words) flags = words_new();
    if (value.text && !words_add_split(flags, value.text, value.place, error))
        return false;
    for (guint i = 0, kept = 0; i < flags->len; i++) {
        OptionOutcome outcome = options_apply(&request->options, words_at(flags, i), error);
        g_prefix_error(error, "%s: ", value.place);
        if (outcome == OPTION_WRONG || outcome == OPTION_UNKNOWN_GROUP)
            return false;
        if (outcome == OPTION_OTHER)
            g_ptr_array_insert(request->compiler_flags, (gint)kept++, g_strdup(words_at(flags, i)));
    }
    return true;
}

static bool apply_exercise(Request *request, Exercise *exercise, GError **error)
{
    Options *options = &request->options;
    if (!apply_value(options, "--spmd-np", options->process_counts, exercise->processes, error) ||
        !apply_value(options, "--spmd-args", options->arguments, exercise->arguments, error) ||
        !apply_value(options, "--spmd-steps", options->steps, exercise->steps, error) ||
        !apply_flags(request, exercise->flags, error))
        return false;
    /* -w is meant for the compiler. */
    options->filter.silent = false;
    g_autoptr(Words) side_files = g_steal_pointer(&options->side_files);
    for (guint i = 0; side_files && i < side_files->len; i++)
        g_ptr_array_add(exercise->contracts,
                        g_canonicalize_filename(words_at(side_files, i), NULL));
    return side_files_are_sound(exercise->contracts, error);
}

bool grade_tools_init(GradeTools *tools, Request *request, Exercise *exercise, GError **error)
{
    static const char *const library_headers[] = {"mpi.h", "shmem.h", NULL};
    *tools = (GradeTools){.request = request};
    if (!apply_exercise(request, exercise, error))
        return false;
    for (size_t language = 0; language < G_N_ELEMENTS(tools->mpi); language++) {
        if (!mpi_flags_find(&tools->mpi[language], language, request->options.shmem_wrapper, NULL,
                            error))
            return false;
        make_headers_systems(tools->mpi[language].preprocessor);
    }
    tools->toolchain = (Toolchain){is_source,
                                   compile,
                                   tools,
                                   library_headers,
                                   installed_path(INSTALLED_MODELS),
                                   check_request_from(&request->options, EFFORT_THOROUGH),
                                   request->options.filter};
    tools->toolchain.check.wants_possible = true;
    return true;
}

void grade_tools_clear(GradeTools *tools)
{
    g_free((char *)tools->toolchain.models);
    for (size_t language = 0; language < G_N_ELEMENTS(tools->mpi); language++)
        mpi_flags_clear(&tools->mpi[language]);
}
