/* Answers both families of questions, whichever MPI is underneath. No answer mentions the plugin,
 * since whoever asks may hand the flags to another compiler. */
#include "driver/queries.h"

#include "driver/help.h"
#include "driver/installation.h"
#include "driver/messages.h"

#include <stdio.h>
#include <string.h>

static void answer_command(const Invocation *invocation, Words *answer)
{
    /* With no input at all, the question is what a link would look like. */
    const CommandLine *line = &invocation->line;
    bool links = line->stage == STAGE_LINK ||
                 (line->sources->len + line->other_inputs->len == 0 && !line->has_headers &&
                  !words_contain(invocation->arguments, "-c"));
    g_autoptr(Words) command = invocation_command(invocation, NULL, links);
    words_add_all(answer, command);
}

static void answer_compiler(const Invocation *invocation, Words *answer)
{
    words_add_all(answer, invocation->compiler.command);
}

static void answer_compile_flags(const Invocation *invocation, Words *answer)
{
    /* Whoever wants the flags alone is about to bypass us; driver/unchecked/mpi.h says so. */
    if (!invocation->options.is_disabled) {
        g_autofree char *folder = installed_path(INSTALLED_UNCHECKED_HEADERS);
        words_add_printf(answer, "-I%s", folder);
    }
    add_header_folder(answer);
    mpi_flags_add_compiling(&invocation->mpi, answer);
}

static void answer_link_flags(const Invocation *invocation, Words *answer)
{
    words_add_all(answer, invocation->mpi.compiler);
    words_add_all(answer, invocation->mpi.early_linker);
    if (invocation->omits_mpi)
        return;
    words_add_all(answer, invocation->mpi.linker);
    words_add_all(answer, invocation->mpi.libraries);
}

static void add_values(Words *answer, const Words *flags, const char *prefix)
{
    for (guint i = 0; i < flags->len; i++) {
        const char *value = after_prefix(words_at(flags, i), prefix);
        if (value && *value)
            words_add(answer, value);
    }
}

static void answer_include_folders(const Invocation *invocation, Words *answer)
{
    add_values(answer, invocation->mpi.preprocessor, "-I");
}

static void answer_library_folders(const Invocation *invocation, Words *answer)
{
    add_values(answer, invocation->mpi.linker, "-L");
}

static void answer_libraries(const Invocation *invocation, Words *answer)
{
    add_values(answer, invocation->mpi.libraries, "-l");
}

typedef struct {
    const char *option; /* with one dash */
    void (*answer)(const Invocation *invocation, Words *answer);
    bool is_for_static_link;
} Query;

static const Query queries[] = {
    {"-show", answer_command, false},
    {"-showme", answer_command, false},
    {"-compile-info", answer_command, false},
    {"-compile_info", answer_command, false},
    {"-link-info", answer_command, false},
    {"-link_info", answer_command, false},
    {"-show-compile-info", answer_compile_flags, false},
    {"-show-link-info", answer_link_flags, false},
    {"-showme:command", answer_compiler, false},
    {"-showme:compile", answer_compile_flags, false},
    {"-showme:link", answer_link_flags, false},
    {"-showme:incdirs", answer_include_folders, false},
    {"-showme:libdirs", answer_library_folders, false},
    {"-showme:libs", answer_libraries, false},
    {"-showme:libdirs_static", answer_library_folders, true},
    {"-showme:libs_static", answer_libraries, true},
};

static const char *with_one_dash(const char *option)
{
    return g_str_has_prefix(option, "--") ? option + 1 : option;
}

static const Query *find_query(const char *option)
{
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++)
        if (strcmp(option, queries[i].option) == 0)
            return &queries[i];
    return NULL;
}

bool is_query(const char *option)
{
    option = with_one_dash(option);
    return find_query(option) || g_str_has_prefix(option, "-showme:") ||
           strcmp(option, "-help") == 0;
}

static bool print_answer(const Query *query, const Invocation *invocation, GError **error)
{
    Invocation asked = *invocation;
    g_auto(MpiFlags) static_flags = {0};
    if (query->is_for_static_link) {
        g_autoptr(Words) variants = words_new();
        words_add(variants, "-static");
        if (!mpi_flags_find(&static_flags, invocation->language, invocation->options.shmem_wrapper,
                            variants, error))
            return false;
        asked.mpi = static_flags;
    }
    g_autoptr(Words) answer = words_new();
    query->answer(&asked, answer);
    g_autofree char *text = words_join(answer);
    puts(text);
    return true;
}

bool answer_query(const Invocation *invocation, GError **error)
{
    const char *option = with_one_dash(invocation->query);
    const Query *query = find_query(option);
    if (query)
        return print_answer(query, invocation, error);
    if (is_one_of(option, LIST("-help", "-showme:help"))) {
        print_help(&manual_wrapper);
        return true;
    }
    if (strcmp(option, "-showme:version") != 0)
        return fail(error, "unknown option '%s'; --help lists the questions", invocation->query);
    /* Build systems take the first number for the version of the MPI. */
    g_autofree char *version = mpi_version(invocation->language);
    printf("%s: %s (Language: %s)\n", g_get_prgname(), version ? version : "an unknown MPI",
           invocation->language == LANGUAGE_C ? "C" : "C++");
    return true;
}
