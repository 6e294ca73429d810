/* spmd explain: a warning group's page of the manual. */
#include "driver/commands.h"
#include "driver/help.h"
#include "driver/messages.h"
#include "driver/words.h"
#include "report/explanation.h"
#include "support/spelling.h"

#include <stdio.h>
#include <string.h>

enum { LETTERS_PER_SLIP = 3, MOST_SLIPS = 6, SHORTEST_PART = 3 };

/* People paste the end of a warning, or an option from a Makefile. */
static char *bare_name(const char *word)
{
    g_autofree char *lower = g_strdelimit(g_ascii_strdown(word, -1), "_ ", '-');
    const char *mark = strstr(lower, "spmd-");
    const char *name = mark ? mark + strlen("spmd-") : lower;
    return g_strndup(name, strcspn(name, "]"));
}

/* The groups that hold the text, or else the nearest ones. */
static char *suggestions_for(const char *typed)
{
    GString *names = g_string_new(NULL);
    size_t least = CLAMP(strlen(typed) / LETTERS_PER_SLIP, 2, MOST_SLIPS);
    for (Group group = 0; group < GROUP_COUNT; group++) {
        const char *name = group_name(group);
        bool is_part = strlen(typed) >= SHORTEST_PART && strstr(name, typed);
        size_t distance = is_part ? 0 : edit_distance(typed, name);
        if (distance < least)
            g_string_truncate(names, 0);
        least = MIN(least, distance);
        if (distance == least)
            g_string_append_printf(names, "%s'%s'", names->len ? " or " : "", name);
    }
    return g_string_free(names, false);
}

int command_explain(char **arguments)
{
    if (!arguments[0]) {
        puts("'spmd explain GROUP' explains one of these warning groups:\n");
        print_group_summaries();
        return EXIT_CLEAN;
    }
    if (arguments[1]) {
        say_error("'spmd explain' takes one group at a time");
        return EXIT_TROUBLE;
    }
    g_autofree char *name = bare_name(arguments[0]);
    Group group;
    if (group_from_name(name, &group)) {
        printf("-Wspmd-%s\n\n%s", name, explanation_of(group)->text);
        return EXIT_CLEAN;
    }
    g_autofree char *suggestions = suggestions_for(name);
    if (*suggestions)
        say_error("unknown warning group '%s'; did you mean %s?", arguments[0], suggestions);
    else
        say_error("unknown warning group '%s'; 'spmd explain' lists them", arguments[0]);
    return EXIT_TROUBLE;
}
