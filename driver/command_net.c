/* spmd net: writes the program's net, in the format that the output's ending names. */
#include "driver/commands.h"
#include "driver/finding_choice.h"
#include "driver/inputs.h"
#include "driver/messages.h"
#include "driver/net_unfolding.h"
#include "petri/export/coloured.h"
#include "petri/export/picture.h"
#include "petri/export/pnml.h"
#include "report/sources.h"

#include <errno.h>
#include <string.h>

enum { USUAL_SIZE = 2, LONGEST_QUOTE = 130 };

typedef struct {
    bool unfolds;
    const char *function; /* or NULL */
    const char *finding;  /* as it was given; or NULL */

    const char *format;
} NetOptions;

/* Leaves the arguments that all subcommands share. */
static void take_own_options(char **arguments, NetOptions *options)
{
    char **kept = arguments, **next = arguments;
    for (; *next && strcmp(*next, "--") != 0; next++) {
        if (strcmp(*next, "--unfold") == 0) {
            options->unfolds = true;
        } else if (!take_value(&next, "--function", &options->function) &&
                   !take_value(&next, "--finding", &options->finding)) {
            if (is_one_of(*next, LIST("-o", "-p")) && next[1])
                *kept++ = *next++;
            *kept++ = *next;
        }
    }
    memmove((void *)kept, (void *)next, (g_strv_length(next) + 1) * sizeof *next);
}

static bool choose_format(const char *output, NetOptions *options, GError **error)
{
    static const char *const formats[] = {"pnml", "dot", "svg", "pdf", "png"};
    if (!output)
        return fail(error, "'spmd net' needs an output: -o OUT.pnml, .dot, .svg, .pdf or .png");
    const char *ending = strrchr(output, '.') ? strrchr(output, '.') + 1 : "";
    if (strcmp(output, "-") == 0 || g_ascii_strcasecmp(ending, "gv") == 0)
        ending = "dot";
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(ending, formats[i]) == 0)
            options->format = formats[i];
    return options->format ||
           fail(error, "cannot write %s: its name must end in .pnml, .dot, .svg, .pdf or .png",
                output);
}

static bool is_pnml(const NetOptions *options)
{
    return strcmp(options->format, "pnml") == 0;
}

static bool check_options(const Request *request, NetOptions *options, GError **error)
{
    const GArray *counts = request->options.process_counts;
    if (!choose_format(request->output, options, error))
        return false;
    if (options->unfolds && (!counts || counts->len != 1))
        return fail(error, "--unfold needs exactly one process count, such as --spmd-np=3");
    if ((options->function || options->finding) && (options->unfolds || is_pnml(options)))
        return fail(error, "%s is for a picture of the coloured net, not for %s",
                    options->function ? "--function" : "--finding",
                    options->unfolds ? "--unfold" : "PNML");
    return true;
}

/* The call at a location, or its whole line if only a point is known; on one line. */
static const char *quote(Sources *sources, Location at, Arena *arena)
{
    g_autoptr(GString) text = g_string_new(NULL);
    SourceLine line;
    for (uint32_t number = at.line;
         number <= MAX(at.line, at.end_line) && text->len <= LONGEST_QUOTE &&
         sources_line(sources, at.file, number, &line);
         number++) {
        size_t end = number == at.end_line ? MIN(at.end_column - 1, line.length) : line.length;
        for (size_t i = number == at.line && at.end_line ? at.column - 1 : 0; i <= end; i++) {
            if (i < end && !g_ascii_isspace(line.text[i]))
                g_string_append_c(text, line.text[i]);
            else if (text->len > 0 && text->str[text->len - 1] != ' ')
                g_string_append_c(text, ' ');
        }
    }
    g_autofree char *valid = g_strchomp(g_utf8_make_valid(text->str, text->len));
    if (g_utf8_strlen(valid, -1) <= LONGEST_QUOTE)
        return *valid ? arena_string(arena, valid) : NULL;
    *g_utf8_offset_to_pointer(valid, LONGEST_QUOTE) = '\0';
    return arena_printf(arena, "%s…", valid);
}

static void quote_sources(NetDescription *net)
{
    Sources *sources = sources_new();
    for (guint i = 0; i < net->nodes->len; i++) {
        NetNode *node = net->nodes->pdata[i];
        if (node->wants_source && node->location.file)
            node->source = quote(sources, node->location, net->arena);
    }
    sources_free(sources);
}

static NetDescription *describe_with_finding(Program *program, const Options *shared,
                                             const NetOptions *options, GError **error)
{
    uint32_t size =
        shared->process_counts ? g_array_index(shared->process_counts, uint32_t, 0) : USUAL_SIZE;
    if (is_pnml(options) || g_strcmp0(options->finding, "none") == 0)
        return net_describe(program, size, NULL);
    CheckRequest request = check_request_from(shared, EFFORT_THOROUGH);
    request.wants_witnesses = true;
    g_autoptr(CheckResult) result =
        program_needs_check(program) ? check_program(program, &request) : NULL;
    g_autoptr(Report) report = report_new(shared->filter, shared->style, stderr);
    FindingChoice choice;
    if (!choose_finding(result, report, options->finding, NULL, &choice, error))
        return NULL;
    const Finding *chosen = choice.finding;
    if (!chosen)
        return net_describe(program, size, NULL);
    NetDescription *net =
        net_describe(program, size, &(Highlight){chosen->location, chosen->witness});
    net->caption = arena_printf(
        net->arena, "Finding %u of %u, at %s: %s [-Wspmd-%s]", choice.number, choice.count,
        description_spot(net, chosen->location), chosen->text, group_name(chosen->group));
    return net;
}

static bool write_file(const char *path, GBytes *bytes, GError **error)
{
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    bool is_standard_output = strcmp(path, "-") == 0;
    FILE *out = is_standard_output ? stdout : fopen(path, "w");
    bool is_written = out && fwrite(data, 1, size, out) == size;
    if (out && !is_standard_output && fclose(out) != 0)
        is_written = false;
    return is_written || fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

static bool write_net(const GPtrArray *programs, const Request *request, const NetOptions *options,
                      GError **error)
{
    const NamedProgram *first = programs->pdata[0];
    if (programs->len > 1)
        return fail(error, "a net shows one program, but both %s and %s define main", first->name,
                    ((const NamedProgram *)programs->pdata[1])->name);
    g_autoptr(NetDescription) net =
        options->unfolds ? unfold_program(first->program, &request->options, error)
                         : describe_with_finding(first->program, &request->options, options, error);
    if (!net)
        return false;
    g_autofree char *name = g_path_get_basename(first->name);
    net->name = arena_string(net->arena, name);
    quote_sources(net);
    /* In memory first, so that a failure leaves an older file as it was. */
    g_autoptr(GBytes) bytes = is_pnml(options)
                                  ? net_to_pnml(net)
                                  : net_to_picture(net, options->format, options->function, error);
    return bytes && write_file(request->output, bytes, error);
}

int command_net(char **arguments)
{
    g_auto(Request) request = {0};
    g_autoptr(GError) error = NULL;
    NetOptions options = {0};
    take_own_options(arguments, &options);
    if (request_read(&request, arguments, &error) && check_options(&request, &options, &error)) {
        g_autoptr(GPtrArray) programs = load_inputs(&request);
        if (!programs)
            return EXIT_TROUBLE;
        if (write_net(programs, &request, &options, &error))
            return EXIT_CLEAN;
    }
    say_error("%s", error->message);
    return EXIT_TROUBLE;
}
