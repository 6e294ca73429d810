/* Lays the tables of manual.c out for a terminal. */
#include "driver/help.h"

#include "driver/config.h"
#include "driver/words.h"
#include "report/explanation.h"

#include <stdio.h>
#include <string.h>

enum { HELP_WIDTH = 80, ITEM_INDENT = 2, OPTION_COLUMN = 27, COMMAND_COLUMN = 11 };

/* The line is filled up to `column` already. */
static void print_wrapped(const char *text, int column, int indent)
{
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > HELP_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", column <= indent ? indent - column : 1, "", length, text);
        text += length;
        if (*text == '\n') {
            fputs("\n\n", stdout);
            column = 0;
        }
        text += *text != '\0';
    }
    putchar('\n');
}

static void print_item(const char *name, const char *summary, int summary_column)
{
    int column = printf("%*s%s", ITEM_INDENT, "", name);
    if (column + 2 > summary_column) {
        putchar('\n');
        column = 0;
    }
    print_wrapped(summary, column, summary_column);
}

static void print_section(const char *heading, const ManualItem *items)
{
    printf("\n%s:\n", heading);
    for (; items->spelling; items++)
        print_item(items->spelling, items->summary, OPTION_COLUMN);
}

static void print_paragraph(const char *format, ...) __attribute__((format(printf, 1, 2)));
static void print_paragraph(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    print_wrapped(text, 0, 0);
}

static void print_options(const ManualCommand *command)
{
    for (const ManualSection *section = command->options; section->heading; section++)
        print_section(section->heading, section->items);
}

void print_overview(void)
{
    puts("Usage: spmd COMMAND [ARGUMENT...]\n"
         "       spmd [COMMAND] --help | --version\n\n"
         "Finds the bugs of MPI programs, and shows them.\n\n"
         "Commands:");
    const ManualCommand *command;
    for (size_t i = 0; (command = manual_command(i)); i++)
        print_item(command->name, command->summary, COMMAND_COLUMN);

    /* Most commands share the options of this one. */
    for (const ManualSection *section = manual_find("check")->options + 1; section->heading;
         section++)
        print_section(section->heading, section->items);

    g_autoptr(GString) groups = g_string_new(NULL);
    for (Group group = 0; group < GROUP_COUNT; group++)
        g_string_append_printf(groups, "%s ", group_name(group));
    puts("\nWarning groups:");
    print_wrapped(groups->str, 0, ITEM_INDENT);
}

void print_help(const ManualCommand *command)
{
    g_autofree char *name = g_strjoin(" ", g_get_prgname(), command->name, NULL);
    g_auto(GStrv) forms = g_strsplit(command->usage, "\n", -1);
    for (char **form = forms; *form; form++) {
        int column = printf("%s %s ", form == forms ? "Usage:" : "      ", name);
        print_wrapped(*form, column, column);
    }
    print_paragraph("%s %s.", name, command->summary);
    if (command->details)
        print_paragraph("%s", command->details);
    print_options(command);
    if (!command->name)
        print_section("Environment", manual_environment);
    if (command->exit_status)
        print_paragraph("The exit status is %s.", command->exit_status);
    print_paragraph("%sSee also 'man %s' and docs/%s.",
                    command->operand == OPERAND_GROUP ? ""
                                                      : "'spmd explain' lists the warning groups. ",
                    g_get_prgname(), command->page);
}

void print_version_line(void)
{
    printf("%s (SPMDClang) %s\n", g_get_prgname(), SPMD_VERSION);
}

void print_version(void)
{
    print_version_line();
    printf("compiler: %s\nMPI: %s\n", SPMD_CLANG, SPMD_MPICC);
}

void print_group_summaries(void)
{
    int longest = 0;
    for (Group group = 0; group < GROUP_COUNT; group++)
        longest = MAX(longest, (int)strlen(group_name(group)));
    for (Group group = 0; group < GROUP_COUNT; group++)
        print_item(group_name(group), explanation_of(group)->summary, longest + 2 * ITEM_INDENT);
}

static bool takes_next_word(const ManualCommand *command, const char *option)
{
    for (const ManualSection *section = command->options; section->heading; section++) {
        for (const ManualItem *item = section->items; item->spelling; item++) {
            g_auto(GStrv) spellings = g_strsplit(item->spelling, ", ", -1);
            for (char **spelling = spellings; *spelling; spelling++) {
                const char *rest = after_prefix(*spelling, option);
                if (rest && *rest == ' ')
                    return true;
            }
        }
    }
    return false;
}

bool command_is_given(const ManualCommand *command, char **arguments, const char *const *words)
{
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++) {
        if (is_one_of(*arguments, words))
            return true;
        if (command->operand == OPERAND_PROGRAM && **arguments != '-')
            return false;
        if (arguments[1] && takes_next_word(command, *arguments))
            arguments++;
    }
    return false;
}
