/* Checks the programs that the open documents belong to, and words the results for the editor. */
#include "lsp/survey.h"

#include "checks/partners.h"
#include "lsp/fixes.h"
#include "lsp/results.h"
#include "report/report.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    const Survey *survey;
    GArray *members;
    GHashTable *texts; /* by File */
    Sources *lines;
    File *fallback; /* where a finding goes that has no place of its own */
} Writer;

static const Text *text_of(Writer *writer, File *file)
{
    Text *text = g_hash_table_lookup(writer->texts, file);
    if (!text) {
        text = files_text(writer->survey->files, file);
        g_hash_table_insert(writer->texts, file, text);
        sources_provide(writer->lines, file->path, text->bytes->str, text->bytes->len);
    }
    return text;
}

static File *file_of(Writer *writer, Location location)
{
    return location.file ? files_get(writer->survey->files, location.file->path) : writer->fallback;
}

static void find_span(const Text *text, Location location, size_t *start, size_t *end)
{
    *start = text_clang_offset(text, location.line, location.column);
    *end = location.end_line ? text_clang_offset(text, location.end_line, location.end_column) : 0;
    if (*end <= *start)
        *end = text_word_end(text, *start);
}

/* Takes over `members`. */
static json_t *place(Writer *writer, Location location, json_t *members)
{
    File *file = file_of(writer, location);
    const Text *text = text_of(writer, file);
    size_t start, end;
    find_span(text, location, &start, &end);
    json_t *object = result_place(file->key, text_range(text, start, end));
    json_object_update_new(object, members);
    return object;
}

static bool is_the_users(Location location)
{
    return location.file && !location.file->is_system;
}

/* Nobody has a library's header open, so a finding there shows where the user's code leads in. */
static Location shown_at(const Finding *finding)
{
    Location location = finding->location;
    for (const Note *note = finding->notes; note && !is_the_users(location); note = note->next)
        if (is_the_users(note->location))
            location = note->location;
    return location;
}

static json_t *fix_of(Writer *writer, const Repair *repair)
{
    if (!repair || !is_the_users(repair->calls[0].location))
        return NULL;
    File *file = file_of(writer, repair->calls[0].location);
    json_t *fix = fix_from_repair(text_of(writer, file), repair);
    if (fix)
        json_object_set_new(fix, "uri", json_string(file->key));
    return fix;
}

static json_t *finding_to_json(Writer *writer, const Finding *finding, Severity severity)
{
    Location location = shown_at(finding);
    json_t *notes = json_array();
    if (!location_equal(location, finding->location) && finding->location.file)
        json_array_append_new(
            notes, place(writer, finding->location, json_pack("{ss}", "message", "it is here")));
    for (const Note *note = finding->notes; note; note = note->next)
        json_array_append_new(
            notes, place(writer, note->location.file ? note->location : location,
                         json_pack("{so}", "message", printable_json("%s", note->text))));
    return place(writer, location,
                 json_pack("{si ss so so so* sb}", "severity",
                           severity == SEVERITY_ERROR ? LEVEL_ERROR : LEVEL_WARNING, "code",
                           group_name(finding->group), "message",
                           printable_json("%s", finding->text), "notes", notes, "fix",
                           fix_of(writer, finding->repair), "silenceable",
                           is_the_users(finding->location)));
}

static json_t *findings_to_json(Writer *writer, const Checked *checked)
{
    json_t *findings = json_array();
    const GPtrArray *items = checked->result->findings->items;
    for (guint i = 0; i < items->len; i++) {
        const Finding *finding = items->pdata[i];
        /* Comments, and the lines that a baseline compares, are to come from the buffers. */
        text_of(writer, file_of(writer, finding->location));
        for (const Note *note = finding->notes; note; note = note->next)
            text_of(writer, file_of(writer, note->location));
        Severity severity = finding_severity(&checked->filter, writer->lines, finding);
        if (severity != SEVERITY_OFF)
            json_array_append_new(findings, finding_to_json(writer, finding, severity));
    }
    /* Silence would pass for a clean result. */
    const Verdict *verdict = &checked->result->verdict;
    SymbolId entry = program_find(checked->program, "main");
    const Function *function = entry == NO_INDEX ? NULL : program_function(checked->program, entry);
    if (function && items->len == 0 && verdict->coverage == COVERAGE_UNCHECKED &&
        writer->survey->depth != DEPTH_ALONE)
        json_array_append_new(findings,
                              place(writer, function->location,
                                    json_pack("{si so}", "severity", LEVEL_INFORMATION, "message",
                                              printable_json("the communication is not checked: %s",
                                                             verdict->reason))));
    return findings;
}

static json_t *ranks_to_json(const Partner *partner)
{
    if (partner->pair_count == 0)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "with %u process%s: rank", partner->process_count,
                    partner->process_count == 1 ? "" : "es");
    for (uint32_t i = 0; i < MIN(partner->pair_count, LISTED_RANK_PAIRS); i++)
        g_string_append_printf(text, "%s %u to %u", i ? "," : "", partner->pairs[i].from,
                               partner->pairs[i].to);
    if (partner->pair_count > LISTED_RANK_PAIRS)
        g_string_append(text, " and more");
    return json_string(text->str);
}

/* The call as it is written, on one line. */
static json_t *quotation(Writer *writer, Location location)
{
    enum { LONGEST = 160 };
    const Text *text = text_of(writer, file_of(writer, location));
    size_t start, end;
    find_span(text, location, &start, &end);
    g_autoptr(GString) line = g_string_new(NULL);
    const char *bytes = text->bytes->str;
    for (; start < end && (line->len < LONGEST || (bytes[start] & 0xC0) == 0x80); start++)
        if (!g_ascii_isspace(bytes[start]))
            g_string_append_c(line, bytes[start]);
        else if (!g_ascii_isspace(bytes[start + 1]))
            g_string_append_c(line, ' ');
    return printable_json("%s%s", line->str, start < end ? "..." : "");
}

static int compare_partners(const void *left, const void *right)
{
    const Partner *a = left, *b = right;
    if (a->relation != b->relation)
        return a->relation < b->relation ? -1 : 1;
    return location_compare(a->other->location, b->other->location);
}

static json_t *calls_to_json(Writer *writer, const Partners *partners)
{
    json_t *calls = json_array();
    for (guint i = 0; i < partners_calls(partners)->len; i++) {
        const PartnerCall *call = partners_calls(partners)->pdata[i];
        if (!call->location.file)
            continue;
        json_t *list = json_array();
        g_array_sort(call->partners, compare_partners);
        for (guint j = 0; j < call->partners->len; j++) {
            const Partner *partner = &g_array_index(call->partners, Partner, j);
            Location location = partner->other->location;
            json_array_append_new(
                list,
                place(writer, location,
                      json_pack("{ss si so* so}", "function", partner->other->function, "relation",
                                partner->relation, "ranks", ranks_to_json(partner), "source",
                                quotation(writer, location))));
        }
        json_array_append_new(calls,
                              place(writer, call->location,
                                    json_pack("{ss sb so}", "function", call->function, "reached",
                                              call->is_reached, "partners", list)));
    }
    return calls;
}

static json_t *check(Writer *writer, Assembly assembly, const char *signature, bool skips_proof)
{
    const Host *host = writer->survey->host;
    Partners *partners = partners_new();
    Checked checked = {.effort = writer->survey->depth == DEPTH_ALONE ? EFFORT_FILE : EFFORT_BUILD,
                       .skips_proof = skips_proof,
                       .partners = partners};
    g_autoptr(GError) error = NULL;
    json_t *findings;
    if (host->check(host->context, writer->members, assembly, &checked, &error))
        findings = checked.result ? findings_to_json(writer, &checked) : json_array();
    else
        findings = json_pack("[o]", result_problem(writer->fallback->key, (Range){0}, LEVEL_ERROR,
                                                   printable_json("not checked for MPI errors: %s",
                                                                  error->message)));
    json_t *result = json_pack("{ss sb sb so so}", "signature", signature, "awaits_proof",
                               checked.result && skips_proof, "needed_proof",
                               checked.result && checked.result->needed_proof, "findings", findings,
                               "calls", calls_to_json(writer, partners));
    partners_free(partners);
    check_result_free(checked.result);
    g_clear_pointer(&checked.program, program_free);
    return result;
}

static void add_program(Writer *writer, Assembly assembly, json_t *programs)
{
    const Survey *survey = writer->survey;
    g_autoptr(GString) signature = g_string_new(survey->depth == DEPTH_ALONE ? "alone" : "");
    bool is_wanted = false, is_broken = false;
    for (guint i = 0; i < assembly.members->len; i++) {
        const Source *source = survey->sources->pdata[g_array_index(assembly.members, guint, i)];
        g_string_append_printf(signature, " %" PRIu64, source->serial);
        is_wanted |= source_reads_any_document(source, survey->files);
        is_broken |= source->state == SOURCE_BROKEN;
    }
    if (!is_wanted)
        return;
    const Source *lead = survey->sources->pdata[assembly.lead];
    writer->fallback = lead->file;
    /* A build may compile one main for several programs. */
    g_autofree char *target =
        g_uri_escape_string(lead->recipe->target ? lead->recipe->target : "", NULL, false);
    g_autofree char *name = g_strconcat(lead->file->key, " ", target, NULL);
    const json_t *earlier = json_object_get(survey->earlier, name);
    bool is_current = g_strcmp0(result_text(earlier, "signature"), signature->str) == 0 &&
                      !(survey->depth == DEPTH_PROVE && result_flag(earlier, "awaits_proof"));
    bool skips_proof =
        survey->depth == DEPTH_EXPLORE && earlier && !result_flag(earlier, "needed_proof");
    json_object_set_new(programs, name,
                        is_broken || is_current
                            ? json_null()
                            : check(writer, assembly, signature->str, skips_proof));
}

int survey_run(void *survey)
{
    Writer writer = {survey, g_array_new(false, false, sizeof(Member)),
                     g_hash_table_new(NULL, NULL), sources_new(), NULL};
    descriptor_clear(&writer.survey->spare->arguments);
    const GPtrArray *sources = writer.survey->sources;
    GArray *assemblies = g_array_new(false, false, sizeof(Assembly));
    for (guint i = 0; i < sources->len; i++) {
        const Source *source = sources->pdata[i];
        Member member = {source->recipe, descriptor_path(source->record)};
        g_array_append_val(writer.members, member);
        if (writer.survey->depth != DEPTH_ALONE)
            continue;
        Assembly alone = {i, g_array_append_val(g_array_new(false, false, sizeof(guint)), i)};
        g_array_append_val(assemblies, alone);
    }
    g_autoptr(GError) error = NULL;
    if (writer.survey->depth != DEPTH_ALONE && sources->len > 0 &&
        !writer.survey->host->assemble(writer.members, assemblies, &error)) {
        fputs(error->message, stderr);
        return EXIT_FAILURE;
    }
    json_t *programs = json_object();
    for (guint i = 0; i < assemblies->len; i++)
        add_program(&writer, g_array_index(assemblies, Assembly, i), programs);
    return json_dumpf(programs, stdout, JSON_COMPACT) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
