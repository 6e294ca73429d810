/* The completions for bash, zsh and fish. Each file stands alone, since a shell loads it by the
 * program's name. */
#include "driver/generator/generator.h"
#include "report/explanation.h"

#include <string.h>

static void append_quoted(GString *out, const char *text)
{
    g_autofree char *quoted = g_shell_quote(text);
    g_string_append_printf(out, " %s", quoted);
}

/* `spmd` without a command. */
static const ManualCommand bare = {0};

static const char *const operand_names[] = {[OPERAND_NONE] = "none",
                                            [OPERAND_FILE] = "file",
                                            [OPERAND_FOLDER] = "folder",
                                            [OPERAND_GROUP] = "word",
                                            [OPERAND_PROGRAM] = "file"};

static void append_bash_list(GString *out, const char *name, const GArray *offers,
                             ArgumentKind wanted)
{
    g_string_append_printf(out, "        %s=' ", name);
    for (guint i = 0; i < offers->len; i++) {
        const Offer *offer = &g_array_index(offers, Offer, i);
        if (wanted == ARGUMENT_NONE || offer->argument == wanted)
            g_string_append_printf(out, "%s ", offer->word);
    }
    g_string_append(out, "'\n");
}

static void append_bash_case(GString *out, const char *pattern, const ManualCommand *command)
{
    g_autoptr(GArray) offers = offers_of(command);
    g_string_append_printf(out, "    %s)\n", pattern);
    append_bash_list(out, "options", offers, ARGUMENT_NONE);
    append_bash_list(out, "take_file", offers, ARGUMENT_FILE);
    append_bash_list(out, "take_folder", offers, ARGUMENT_FOLDER);
    append_bash_list(out, "take_text", offers, ARGUMENT_TEXT);
    g_string_append_printf(out, "        kind=%s words='",
                           command == &bare ? "word" : operand_names[command->operand]);
    for (Group group = 0; command->operand == OPERAND_GROUP && group < GROUP_COUNT; group++)
        g_string_append_printf(out, " %s", group_name(group));
    for (size_t i = 0; command == &bare && manual_command(i); i++)
        g_string_append_printf(out, " %s", manual_command(i)->name);
    g_string_append(out, "' ;;\n");
}

/* Bash splits a word at '=' and ':', and replaces only its last part. */
static const char bash_start[] =
    "    local options take_file take_folder take_text kind words\n"
    "    local first=$COMP_CWORD last=${COMP_WORDS[COMP_CWORD]}\n"
    "    local word=$last\n"
    "    while ((first > 1)) && [[ $word == [=:]* || ${COMP_WORDS[first - 1]} == [=:] ]]; do\n"
    "        word=${COMP_WORDS[--first]}$word\n"
    "    done\n"
    "    [[ $last == [=:] ]] && last=\n"
    "    local command= option=${COMP_WORDS[first - 1]}\n"
    "    ((first > 1)) && command=${COMP_WORDS[1]}\n"
    "    [[ $word == -*=* ]] && option=${word%%=*}=\n"
    "    case $command in\n";

static const char bash_end[] =
    "    esac\n"
    "    if [[ $take_file == *\" $option \"* ]]; then\n"
    "        kind=file\n"
    "    elif [[ $take_folder == *\" $option \"* ]]; then\n"
    "        kind=folder\n"
    "    elif [[ $take_text == *\" $option \"* ]]; then\n"
    "        kind=none\n"
    "    elif [[ $word == -* ]]; then\n"
    "        kind=word words=$options\n"
    "    fi\n"
    "    COMPREPLY=()\n"
    "    case $kind in\n"
    "    file) compopt -o default 2>/dev/null ;;\n"
    "    folder) compopt -o dirnames 2>/dev/null ;;\n"
    "    word)\n"
    "        mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
    "        [[ ${COMPREPLY[*]} == *= ]] && compopt -o nospace 2>/dev/null\n"
    "        COMPREPLY=(\"${COMPREPLY[@]#\"${word%\"$last\"}\"}\") ;;\n"
    "    esac\n"
    "    return 0\n"
    "}\n";

void write_bash_completion(GString *out, const char *program)
{
    const char *function = is_wrapper(program) ? "_spmdclang" : "_spmd";
    g_string_append_printf(out, "# Completion of %s for bash.\n%s() {\n%s", program, function,
                           bash_start);
    for (size_t i = 0; !is_wrapper(program) && manual_command(i); i++)
        append_bash_case(out, manual_command(i)->name, manual_command(i));
    append_bash_case(out, "*", is_wrapper(program) ? &manual_wrapper : &bare);
    g_string_append_printf(out, "%scomplete -F %s %s\n", bash_end, function, program);
}

static void append_zsh_escaped(GString *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        g_string_append_printf(out, "%s%c", strchr("\\[]:", text[i]) ? "\\" : "", text[i]);
}

static void append_zsh_arguments(GString *out, const ManualCommand *command)
{
    static const char *const arguments[] = {[ARGUMENT_NONE] = "",
                                            [ARGUMENT_TEXT] = ":value: ",
                                            [ARGUMENT_FILE] = ":file:_files",
                                            [ARGUMENT_FOLDER] = ":folder:_files -/"};
    static const char *const operands[] = {[OPERAND_NONE] = "*: : ",
                                           [OPERAND_FILE] = "*:file:_files",
                                           [OPERAND_FOLDER] = "*:folder:_files -/",
                                           [OPERAND_GROUP] = ":group:{_describe group groups}",
                                           [OPERAND_PROGRAM] = "*:program:_files"};
    g_autoptr(GArray) offers = offers_of(command);
    g_string_append(out, "    _arguments");
    for (guint i = 0; i < offers->len; i++) {
        const Offer *offer = &g_array_index(offers, Offer, i);
        g_autoptr(GString) form = g_string_new("*");
        append_zsh_escaped(form, offer->word, strlen(offer->word));
        g_string_append(form, offer->is_attached ? "-[" : "[");
        append_zsh_escaped(form, offer->summary, strlen(offer->summary));
        g_string_append_printf(form, "]%s", arguments[offer->argument]);
        g_string_append(out, " \\\n       ");
        append_quoted(out, form->str);
    }
    append_quoted(out, operands[command->operand]);
    g_string_append_c(out, '\n');
}

static void append_zsh_choice(GString *out, const char *name, const char *summary)
{
    g_autofree char *choice = g_strconcat(name, ":", summary, NULL);
    g_string_append(out, "\n   ");
    append_quoted(out, choice);
}

void write_zsh_completion(GString *out, const char *program)
{
    g_string_append_printf(out, "#compdef %s\n", program);
    if (is_wrapper(program)) {
        append_zsh_arguments(out, &manual_wrapper);
        return;
    }
    g_string_append(out, "local -a commands groups\ncommands=(");
    for (size_t i = 0; manual_command(i); i++)
        append_zsh_choice(out, manual_command(i)->name, manual_command(i)->summary);
    g_string_append(out, ")\ngroups=(");
    for (Group group = 0; group < GROUP_COUNT; group++)
        append_zsh_choice(out, group_name(group), explanation_of(group)->summary);
    g_string_append(out, ")\nif ((CURRENT == 2)); then\n"
                         "    _arguments --help --version ':command:{_describe command commands}'\n"
                         "    return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n");
    for (size_t i = 0; manual_command(i); i++) {
        g_string_append_printf(out, "%s)\n", manual_command(i)->name);
        append_zsh_arguments(out, manual_command(i));
        g_string_append(out, "    ;;\n");
    }
    g_string_append(out, "esac\n");
}

static void append_fish_word(GString *out, const char *start, const char *word, const char *summary)
{
    g_string_append_printf(out, "%s -a %s -d", start, word);
    append_quoted(out, summary);
    g_string_append_c(out, '\n');
}

static void append_fish_command(GString *out, const char *start, const ManualCommand *command)
{
    static const char *const arguments[] = {[ARGUMENT_NONE] = "",
                                            [ARGUMENT_TEXT] = " -x",
                                            [ARGUMENT_FILE] = " -r -F",
                                            [ARGUMENT_FOLDER] =
                                                " -x -a '(__fish_complete_directories)'"};
    g_autoptr(GArray) offers = offers_of(command);
    for (guint i = 0; i < offers->len; i++) {
        const Offer *offer = &g_array_index(offers, Offer, i);
        size_t dashes = strspn(offer->word, "-");
        int length = (int)(strlen(offer->word) - dashes - offer->is_attached);
        g_string_append_printf(out, "%s -%c %.*s%s -d", start, dashes == 2 ? 'l' : 'o', length,
                               offer->word + dashes, arguments[offer->argument]);
        append_quoted(out, offer->summary);
        g_string_append_c(out, '\n');
    }
    if (command->operand != OPERAND_FILE && command->operand != OPERAND_PROGRAM)
        g_string_append_printf(
            out, "%s%s\n", start,
            command->operand == OPERAND_FOLDER ? " -f -a '(__fish_complete_directories)'" : " -f");
    for (Group group = 0; command->operand == OPERAND_GROUP && group < GROUP_COUNT; group++)
        append_fish_word(out, start, group_name(group), explanation_of(group)->summary);
}

void write_fish_completion(GString *out, const char *program)
{
    g_string_append_printf(out, "# Completion of %s for fish.\n", program);
    if (is_wrapper(program)) {
        g_autofree char *start = g_strconcat("complete -c ", program, NULL);
        append_fish_command(out, start, &manual_wrapper);
        return;
    }
    static const char first[] = "complete -c spmd -n __fish_use_subcommand";
    append_fish_command(out, first, &bare);
    for (size_t i = 0; manual_command(i); i++) {
        const ManualCommand *command = manual_command(i);
        append_fish_word(out, first, command->name, command->summary);
        g_autofree char *start =
            g_strdup_printf("complete -c spmd -n '__fish_seen_subcommand_from %s'", command->name);
        append_fish_command(out, start, command);
    }
}
