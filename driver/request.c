/* Reads [OPTION...] [-p DIR] [-o OUT] FILE... [-- COMPILER FLAG...], in any order before the --. */
#include "driver/request.h"

#include "driver/finding_files.h"
#include "driver/messages.h"

#include <string.h>

/* Sets `is_ours` if the compiler must not see the option. */
static bool apply_option(Request *request, const char *option, bool *is_ours, GError **error)
{
    OptionOutcome outcome = options_apply(&request->options, option, error);
    *is_ours = outcome == OPTION_OURS || outcome == OPTION_SHARED;
    return outcome != OPTION_WRONG && outcome != OPTION_UNKNOWN_GROUP;
}

/* A Makefile's CFLAGS may hold our options among the compiler's. */
static bool read_compiler_flags(Request *request, char **flags, GError **error)
{
    for (; *flags; flags++) {
        bool is_ours;
        if (!apply_option(request, *flags, &is_ours, error))
            return false;
        if (!is_ours)
            words_add(request->compiler_flags, *flags);
    }
    return true;
}

static bool read_arguments(Request *request, char **arguments, GError **error)
{
    for (char **next = arguments; *next; next++) {
        const char *word = *next;
        bool is_ours;
        if (strcmp(word, "--") == 0)
            return read_compiler_flags(request, next + 1, error);
        if (word[0] != '-') {
            words_add(request->files, word);
        } else if (is_one_of(word, LIST("-p", "-o"))) {
            if (!*++next)
                return fail(error, "%s needs a %s after it", word,
                            word[1] == 'p' ? "folder" : "file name");
            *(word[1] == 'p' ? &request->database : &request->output) = *next;
        } else if (g_str_has_prefix(word, "-p=")) {
            request->database = after_prefix(word, "-p=");
        } else if (!apply_option(request, word, &is_ours, error)) {
            return false;
        } else if (!is_ours) {
            return fail(error, "unknown option '%s'; flags for the compiler go after '--'", word);
        }
    }
    return true;
}

bool request_parse_options(Request *request, char **arguments, GError **error)
{
    *request = (Request){.files = words_new(), .compiler_flags = words_new()};
    return options_apply_environment(&request->options, error) &&
           read_arguments(request, arguments, error);
}

bool request_parse(Request *request, char **arguments, GError **error)
{
    if (!request_parse_options(request, arguments, error))
        return false;
    return request->files->len > 0 || request->database ||
           fail(error, "no input: name sources, objects or a linked program, or pass -p DIR");
}

bool request_read(Request *request, char **arguments, GError **error)
{
    return request_parse(request, arguments, error) &&
           options_load_baseline(&request->options, error);
}

void request_clear(Request *request)
{
    options_clear(&request->options);
    g_clear_pointer(&request->files, g_ptr_array_unref);
    g_clear_pointer(&request->compiler_flags, g_ptr_array_unref);
}

bool take_value(char ***next, const char *option, const char **value)
{
    const char *rest = after_prefix(**next, option);
    if (!rest || (*rest && *rest != '=' && option[1] == '-'))
        return false;
    *value = *rest ? rest + (*rest == '=') : (*next)[1] ? *++*next : "";
    return true;
}
