/* Reads the spellings of driver/manual.h. */
#include "driver/generator/generator.h"
#include "report/explanation.h"

#include <string.h>

static void offer_clear(void *offer)
{
    g_free(((Offer *)offer)->word);
}

static void add_word(GArray *offers, const char *stem, const char *rest, const char *summary)
{
    Offer offer = {.word = g_strconcat(stem, rest, NULL), .summary = summary};
    g_array_append_val(offers, offer);
}

static ArgumentKind argument_kind(const char *name)
{
    if (g_str_has_prefix(name, "FILE") || g_str_has_prefix(name, "OUT"))
        return ARGUMENT_FILE;
    return g_str_has_prefix(name, "DIR") ? ARGUMENT_FOLDER : ARGUMENT_TEXT;
}

static void add_spelling(GArray *offers, const char *spelling, const char *summary)
{
    const char *bracket = strchr(spelling, '[');
    if (bracket) {
        g_autofree char *stem = g_strndup(spelling, bracket - spelling);
        add_word(offers, stem, "", summary);
        g_autofree char *dashed = g_strconcat(stem, "-", NULL);
        for (Group group = 0; g_str_equal(bracket, "[-GROUP]") && group < GROUP_COUNT; group++)
            add_word(offers, dashed, group_name(group), explanation_of(group)->summary);
        return;
    }
    size_t length = strcspn(spelling, "=: ");
    bool is_attached = spelling[length] == '=' || spelling[length] == ':';
    g_autofree char *stem = g_strndup(spelling, length + is_attached);
    if (is_attached && strchr(spelling, '|')) {
        g_auto(GStrv) choices = g_strsplit(spelling + length + 1, "|", -1);
        for (char **choice = choices; *choice; choice++)
            add_word(offers, stem, *choice, summary);
        return;
    }
    Offer offer = {g_steal_pointer(&stem), summary,
                   spelling[length] ? argument_kind(spelling + length + 1) : ARGUMENT_NONE,
                   is_attached};
    g_array_append_val(offers, offer);
}

GArray *offers_of(const ManualCommand *command)
{
    GArray *offers = g_array_new(false, false, sizeof(Offer));
    g_array_set_clear_func(offers, offer_clear);
    for (const ManualSection *section = command->options; section->heading; section++) {
        for (const ManualItem *item = section->items; item->spelling; item++) {
            g_auto(GStrv) spellings = g_strsplit(item->spelling, ", ", -1);
            for (char **spelling = spellings; *spelling; spelling++)
                add_spelling(offers, *spelling, item->summary);
        }
    }
    add_word(offers, "--help", "", "print the help");
    add_word(offers, "--version", "", "print the version");
    return offers;
}
