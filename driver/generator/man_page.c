/* The man pages, in the macros of man(7). */
#include "driver/config.h"
#include "driver/generator/generator.h"
#include "report/explanation.h"

#include <string.h>

/* As a line of text. A plain '-' or apostrophe would be typeset, and could not be pasted. */
static void append_text(GString *out, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
static void append_text(GString *out, const char *format, ...)
{
    g_autoptr(GString) text = g_string_new(NULL);
    va_list arguments;
    va_start(arguments, format);
    g_string_vprintf(text, format, arguments);
    va_end(arguments);
    g_string_replace(text, "\\", "\\e", 0);
    g_string_replace(text, "-", "\\-", 0);
    g_string_replace(text, "'", "\\(aq", 0);
    g_string_replace(text, "\n", "\n.PP\n\\&", 0);
    g_string_append_printf(out, "%s%s\n", text->str[0] == '.' ? "\\&" : "", text->str);
}

static void append_item(GString *out, const char *name, const char *summary)
{
    g_string_append(out, ".TP\n.B\n");
    append_text(out, "%s", name);
    append_text(out, "%s", summary);
}

static void append_items(GString *out, const ManualItem *items)
{
    for (; items->spelling; items++)
        append_item(out, items->spelling, items->summary);
}

static void append_usage(GString *out, const char *name, const ManualCommand *command)
{
    g_auto(GStrv) forms = g_strsplit(command->usage, "\n", -1);
    for (char **form = forms; *form; form++) {
        g_string_append_printf(out, ".SY \"%s\"\n", name);
        append_text(out, "%s", *form);
        g_string_append(out, ".YS\n");
    }
}

static void append_description(GString *out, const char *name, const ManualCommand *command)
{
    append_text(out, "%s %s.", name, command->summary);
    if (command->details)
        append_text(out, "%s", command->details);
    g_string_append(out, ".PP\n");
    if (command->exit_status)
        append_text(out, "The exit status is %s.", command->exit_status);
    append_text(out, "The manual has more, in docs/%s.", command->page);
}

/* Those that the wrappers take too are listed once, after the commands. */
static bool is_shared(const ManualSection *section)
{
    for (const ManualSection *other = manual_wrapper.options; other->heading; other++)
        if (other->items == section->items)
            return true;
    return false;
}

static void append_command(GString *out, const ManualCommand *command)
{
    g_autofree char *name = g_strconcat("spmd ", command->name, NULL);
    g_string_append_printf(out, ".SS \"%s\"\n", name);
    append_description(out, name, command);
    g_autoptr(GString) shared = g_string_new(NULL);
    for (const ManualSection *section = command->options; section->heading; section++) {
        if (is_shared(section))
            g_string_append_printf(shared, "%s%.*s", shared->len ? ", " : "",
                                   (int)strcspn(section->heading, ","), section->heading);
        else
            append_items(out, section->items);
    }
    if (shared->len > 0)
        g_string_append_printf(out, ".PP\nIt takes these of the OPTIONS below: %s.\n", shared->str);
}

static void append_commands(GString *out)
{
    const ManualCommand *command;
    g_string_append(out, "spmd \\- finds the bugs of MPI programs, and shows them\n.SH SYNOPSIS\n");
    for (size_t i = 0; (command = manual_command(i)); i++) {
        g_autofree char *name = g_strconcat("spmd ", command->name, NULL);
        append_usage(out, name, command);
    }
    append_usage(out, "spmd", &(ManualCommand){.usage = "[COMMAND] --help | --version"});
    g_string_append(out, ".SH COMMANDS\n");
    for (size_t i = 0; (command = manual_command(i)); i++)
        append_command(out, command);
}

void write_man_page(GString *out, const char *program)
{
    g_autofree char *title = g_ascii_strup(program, -1);
    g_string_append_printf(out, ".TH %s 1 \"\" \"SPMDClang %s\"\n.nh\n.ad l\n.SH NAME\n", title,
                           SPMD_VERSION);
    if (is_wrapper(program)) {
        append_text(out, "%s - %s", program, manual_wrapper.summary);
        g_string_append(out, ".SH SYNOPSIS\n");
        append_usage(out, program, &manual_wrapper);
        g_string_append(out, ".SH DESCRIPTION\n");
        append_description(out, program, &manual_wrapper);
    } else {
        append_commands(out);
    }
    g_string_append(out, ".SH OPTIONS\n");
    const ManualCommand *command = is_wrapper(program) ? &manual_wrapper : manual_find("check");
    for (const ManualSection *section = command->options; section->heading; section++) {
        if (!is_shared(section))
            continue;
        g_string_append_printf(out, ".SS \"%s\"\n", section->heading);
        append_items(out, section->items);
    }
    g_string_append(out, ".SH \"WARNING GROUPS\"\n.B spmd explain\n.I GROUP\nsays more of each.\n");
    for (Group group = 0; group < GROUP_COUNT; group++)
        append_item(out, group_name(group), explanation_of(group)->summary);
    g_string_append(out, ".SH ENVIRONMENT\n");
    append_items(out, manual_environment);
    g_string_append_printf(out, ".SH \"SEE ALSO\"\n.BR %s (1),\n.BR mpicc (1),\n.BR clang (1)\n",
                           is_wrapper(program) ? "spmd" : "spmdclang");
}
