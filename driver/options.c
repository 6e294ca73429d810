/* Parses and spells the --spmd options, and hands -W and style options to report/. */
#include "driver/options.h"

#include "checks/checker.h"
#include "driver/messages.h"
#include "report/baseline.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HAD_BASELINE "--spmd-had-baseline"

static bool parse_count(char *text, guint64 *count)
{
    return g_ascii_string_to_unsigned(g_strstrip(text), 10, 1, MAX_PROCESS_COUNT, count, NULL);
}

static bool parse_process_counts(Options *options, const char *text, GError **error)
{
    bool is_wanted[MAX_PROCESS_COUNT + 1] = {false};
    g_auto(GStrv) ranges = g_strsplit(text, ",", -1);
    bool is_valid = ranges[0] != NULL;
    for (char **range = ranges; is_valid && *range; range++) {
        char *dash = strchr(*range, '-');
        if (dash)
            *dash = '\0';
        guint64 first = 0, last = 0;
        is_valid = parse_count(*range, &first) && parse_count(dash ? dash + 1 : *range, &last) &&
                   first <= last;
        for (guint64 count = first; is_valid && count <= last; count++)
            is_wanted[count] = true;
    }
    if (!is_valid)
        return fail(error, "--spmd-np takes process counts from 1 to %d, as in 2,4,6-8, not '%s'",
                    MAX_PROCESS_COUNT, text);

    g_clear_pointer(&options->process_counts, g_array_unref);
    options->process_counts = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t count = 1; count <= MAX_PROCESS_COUNT; count++)
        if (is_wanted[count])
            g_array_append_val(options->process_counts, count);
    return true;
}

static bool parse_arguments(Options *options, const char *text, GError **error)
{
    g_autoptr(Words) words = words_new();
    if (!words_add_split(words, text, "--spmd-args", error))
        return false;
    g_ptr_array_add(words, NULL);
    g_strfreev(options->arguments);
    options->arguments = (char **)g_ptr_array_steal(words, NULL);
    return true;
}

static bool parse_steps(Options *options, const char *text, GError **error)
{
    guint64 steps;
    if (!g_ascii_string_to_unsigned(text, 10, 1, INT64_MAX, &steps, NULL))
        return fail(error, "--spmd-steps takes a positive whole number, not '%s'", text);
    options->steps = steps;
    return true;
}

static bool parse_side_file(Options *options, const char *text, GError **error)
{
    if (!*text)
        return fail(error, "--spmd-contracts takes the name of a file");
    if (!options->side_files)
        options->side_files = words_new();
    if (!words_contain(options->side_files, text))
        words_add(options->side_files, text);
    return true;
}

static bool parse_shmem_wrapper(Options *options, const char *text, GError **error)
{
    if (!*text)
        return fail(error, "--spmd-shmem= takes the name of a wrapper, such as oshcc");
    g_free(options->shmem_wrapper);
    options->shmem_wrapper = g_strdup(text);
    return true;
}

/* /dev/null undoes an earlier option, such as one in SPMDCLANG_FLAGS. */
static bool set_path(char **path, const char *option, const char *text, GError **error)
{
    if (!*text || strcmp(text, "-") == 0)
        return fail(error, "%s takes the name of a file", option);
    g_free(*path);
    *path = strcmp(text, "/dev/null") == 0 ? NULL : g_strdup(text);
    return true;
}

static bool parse_sarif_path(Options *options, const char *text, GError **error)
{
    return set_path(&options->sarif_path, "--spmd-sarif", text, error);
}

static bool parse_html_path(Options *options, const char *text, GError **error)
{
    return set_path(&options->html_path, "--spmd-html", text, error);
}

static bool parse_baseline_path(Options *options, const char *text, GError **error)
{
    return set_path(&options->baseline_path, "--spmd-baseline", text, error);
}

static bool parse_source_root(Options *options, const char *text, GError **error)
{
    if (!g_file_test(text, G_FILE_TEST_IS_DIR))
        return fail(error, "--spmd-source-root takes a folder, and '%s' is none", text);
    g_free(options->source_root);
    options->source_root = realpath(text, NULL);
    return true;
}

static bool apply_long_option(Options *options, const char *option, GError **error)
{
    static const struct {
        const char *name;
        const char *example;
        bool (*parse)(Options *options, const char *text, GError **error);
    } valued[] = {
        {"--spmd-np", "2,4,6-8", parse_process_counts},
        {"--spmd-args", "'-n 100'", parse_arguments},
        {"--spmd-steps", "1000000", parse_steps},
        {"--spmd-contracts", "library.contracts", parse_side_file},
        {"--spmd-shmem", "oshcc", parse_shmem_wrapper},
        {"--spmd-sarif", "findings.sarif", parse_sarif_path},
        {"--spmd-html", "findings.html", parse_html_path},
        {"--spmd-baseline", "baseline.sarif", parse_baseline_path},
        {"--spmd-source-root", "..", parse_source_root},
    };
    if (strcmp(option, "--spmd-shmem") == 0)
        return parse_shmem_wrapper(options, "oshcc", error);
    for (size_t i = 0; i < G_N_ELEMENTS(valued); i++) {
        const char *rest = after_prefix(option, valued[i].name);
        if (rest && *rest == '=')
            return valued[i].parse(options, rest + 1, error);
        if (rest && *rest == '\0')
            return fail(error, "%s needs a value, as in %s=%s", option, option, valued[i].example);
    }
    if (strcmp(option, "--spmd-verdict") == 0) {
        options->wants_verdict = true;
        return true;
    }
    if (strcmp(option, HAD_BASELINE) == 0) {
        options->had_baseline = true;
        return true;
    }
    return fail(error, "unknown option '%s'; --help lists ours", option);
}

OptionOutcome options_apply(Options *options, const char *option, GError **error)
{
    if (starts_with_one_of(option, LIST("--spmd", "-spmd")))
        return apply_long_option(options, option, error) ? OPTION_OURS : OPTION_WRONG;
    if (is_one_of(option, LIST("-fspmd", "-fno-spmd"))) {
        options->is_disabled = strcmp(option, "-fno-spmd") == 0;
        return OPTION_OURS;
    }
    switch (filter_apply(&options->filter, option)) {
    case FILTER_APPLIED:
        return g_str_has_prefix(option, "-W") ? OPTION_OURS : OPTION_SHARED;
    case FILTER_UNKNOWN_GROUP:
        fail(error, "unknown warning option '%s'; 'spmd explain' lists the groups", option);
        return OPTION_UNKNOWN_GROUP;
    case FILTER_OTHER_OPTION:
        break;
    }
    return text_style_apply(&options->style, option) ? OPTION_SHARED : OPTION_OTHER;
}

bool options_apply_text(Options *options, const char *text, const char *origin, GError **error)
{
    g_autoptr(Words) words = words_new();
    if (!words_add_split(words, text, origin, error))
        return false;
    for (guint i = 0; i < words->len; i++) {
        OptionOutcome outcome = options_apply(options, words_at(words, i), error);
        if (outcome == OPTION_OTHER)
            fail(error, "'%s' is not an option of the checker", words_at(words, i));
        if (outcome != OPTION_OURS && outcome != OPTION_SHARED) {
            g_prefix_error(error, "in %s: ", origin);
            return false;
        }
    }
    return true;
}

bool options_apply_environment(Options *options, GError **error)
{
    const char *text = g_getenv("SPMDCLANG_FLAGS");
    return !text || options_apply_text(options, text, "SPMDCLANG_FLAGS", error);
}

void options_spell(const Options *options, Words *words)
{
    filter_spell(&options->filter, words);
    if (options->process_counts) {
        GString *word = g_string_new("--spmd-np");
        for (guint i = 0; i < options->process_counts->len; i++)
            g_string_append_printf(word, "%c%u", i == 0 ? '=' : ',',
                                   g_array_index(options->process_counts, uint32_t, i));
        g_ptr_array_add(words, g_string_free(word, false));
    }
    if (options->arguments) {
        g_autoptr(Words) arguments = words_new();
        for (char **argument = options->arguments; *argument; argument++)
            words_add(arguments, *argument);
        g_autofree char *text = words_join(arguments);
        words_add_printf(words, "--spmd-args=%s", text);
    }
    if (options->steps)
        words_add_printf(words, "--spmd-steps=%" PRIu64, options->steps);
    if (options->baseline_path)
        words_add(words, HAD_BASELINE);
}

void options_spell_paths(const Options *options, Words *words)
{
    for (guint i = 0; options->side_files && i < options->side_files->len; i++)
        words_add_printf(words, "--spmd-contracts=%s", words_at(options->side_files, i));
    if (options->sarif_path)
        words_add_printf(words, "--spmd-sarif=%s", options->sarif_path);
    if (options->html_path)
        words_add_printf(words, "--spmd-html=%s", options->html_path);
    if (options->baseline_path)
        words_add_printf(words, "--spmd-baseline=%s", options->baseline_path);
    if (options->source_root)
        words_add_printf(words, "--spmd-source-root=%s", options->source_root);
}

bool options_name_finding_files(const Options *options)
{
    return options->sarif_path || options->html_path;
}

void options_spell_style(const Options *options, Words *words)
{
    TextStyle style = options->style;
    text_style_settle(&style, STDERR_FILENO);
    if (style.colour == COLOUR_ALWAYS)
        words_add(words, "-fcolor-diagnostics");
    if (style.hides_source)
        words_add(words, "-fno-caret-diagnostics");
    if (options->wants_verdict)
        words_add(words, "--spmd-verdict");
}

void options_clear(Options *options)
{
    g_clear_pointer(&options->filter.baseline, baseline_free);
    g_clear_pointer(&options->sarif_path, g_free);
    g_clear_pointer(&options->html_path, g_free);
    g_clear_pointer(&options->baseline_path, g_free);
    g_clear_pointer(&options->source_root, g_free);
    g_clear_pointer(&options->shmem_wrapper, g_free);
    g_clear_pointer(&options->process_counts, g_array_unref);
    g_clear_pointer(&options->arguments, g_strfreev);
    g_clear_pointer(&options->side_files, g_ptr_array_unref);
}
