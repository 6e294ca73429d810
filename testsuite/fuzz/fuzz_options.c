/* The readers of options: as SPMDCLANG_FLAGS, as a response file, and as a compiler's command line.
 * What they accept, they must spell in a way that reads back the same, since objects keep it. */
#include "driver/command_line.h"
#include "driver/options.h"
#include "driver/response_file.h"
#include "testsuite/fuzz/target.h"

#include <string.h>

static char *spelling_of(const Options *options)
{
    g_autoptr(Words) words = words_new();
    options_spell(options, words);
    return words_join(words);
}

static void expect_round_trip(Options *options)
{
    g_clear_pointer(&options->baseline_path, g_free); /* objects keep only that there was one */
    g_autofree char *first = spelling_of(options);
    g_auto(Options) again = {0};
    g_autoptr(GError) error = NULL;
    options_apply_text(&again, first, "the spelling", &error);
    g_assert_no_error(error);
    g_autofree char *second = spelling_of(&again);
    g_assert_cmpstr(first, ==, second);
}

static void read_as_flags(const char *text)
{
    g_auto(Options) options = {0};
    g_autoptr(GError) error = NULL;
    if (options_apply_text(&options, text, "the input", &error))
        expect_round_trip(&options);
    else
        g_assert_nonnull(error);
}

static void read_as_command_line(const Words *words)
{
    g_auto(Options) options = {0};
    for (guint i = 0; i < words->len; i++) {
        g_autoptr(GError) error = NULL;
        OptionOutcome outcome = options_apply(&options, words_at(words, i), &error);
        g_assert_true(!error == (outcome != OPTION_WRONG && outcome != OPTION_UNKNOWN_GROUP));
    }
    expect_round_trip(&options);
    CommandLine line;
    command_line_read(&line, words);
    g_ptr_array_unref(command_line_outputs(&line));
    command_line_clear(&line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (memchr(data, '@', size)) /* it would read whichever file of this machine follows */
        return -1;
    g_autofree char *text = g_strndup((const char *)data, size);
    read_as_flags(text);

    g_auto(MemoryFile) file = memory_file_new(data, size);
    g_autofree char *argument = g_strconcat("@", file.path, NULL);
    g_autoptr(Words) words = words_new();
    response_file_expand(words, argument, NULL);
    read_as_command_line(words);
    return 0;
}
