/* Loads a program, checks it, and listens to the runs that the explorer makes. */
#include "grade/observation.h"

#include "grade/traffic.h"
#include "grade/uses.h"
#include "report/page.h"
#include "skeleton/annotations.h"

enum { MOST_PATTERNS = 256 };

static bool add_records(Program *program, const GPtrArray *records, GError **error)
{
    for (guint i = 0; i < records->len; i++)
        if (!program_add_file(program, records->pdata[i], error))
            return false;
    return true;
}

static bool add_contracts(Program *program, const Course *course, GError **error)
{
    const GPtrArray *contracts = course->exercise->contracts;
    for (guint i = 0; i < contracts->len; i++) {
        g_autofree char *path =
            g_build_filename(course->teachers_folder, last_name(contracts->pdata[i]), NULL);
        g_autofree char *contents = NULL;
        if (!g_file_get_contents(path, &contents, NULL, error))
            return false;
        program_add_side_file(program, path, contents);
    }
    return true;
}

Program *prepare_program(const Course *course, GError **error)
{
    Program *program = program_new();
    if (add_contracts(program, course, error) && add_records(program, course->records, error) &&
        program_add_models(program, course->toolchain->models, error))
        return program;
    program_free(program);
    return NULL;
}

Runs *runs_at(const Observation *observation, uint32_t size)
{
    for (guint i = 0; i < observation->runs->len; i++)
        if (g_array_index(observation->runs, Runs, i).size == size)
            return &g_array_index(observation->runs, Runs, i);
    return NULL;
}

static Runs *open_runs(Observation *observation, uint32_t size)
{
    guint place = 0;
    while (place < observation->runs->len &&
           g_array_index(observation->runs, Runs, place).size < size)
        place++;
    if (!runs_at(observation, size)) {
        Runs runs = {size, .idle_rank = TRACE_NONE, .patterns = json_array()};
        g_array_insert_val(observation->runs, place, runs);
    }
    return &g_array_index(observation->runs, Runs, place);
}

static void add_pattern(Runs *runs, json_t *pattern)
{
    size_t index;
    const json_t *known;
    json_array_foreach (runs->patterns, index, known)
        if (json_equal(known, pattern))
            return;
    if (index < MOST_PATTERNS)
        json_array_append(runs->patterns, pattern);
}

static void note_calls(Observation *observation, const Trace *run)
{
    for (const TraceEvent *event = run->events; event < run->events + run->event_count; event++)
        if (event->kind == TRACE_CALL && !g_hash_table_contains(observation->calls, event->text) &&
            is_students(event->location, observation->course->teachers_folder))
            g_hash_table_add(observation->calls, g_strdup(event->text));
}

static json_t *timeline_of(const Observation *observation, const Trace *run)
{
    if (!observation->sources || !observation->course->toolchain->check.wants_witnesses)
        return NULL;
    g_autofree char *heading =
        g_strdup_printf("a run with %u process%s", run->size, run->size == 1 ? "" : "es");
    return page_run(heading, NULL, run, observation->sources);
}

static void keep_if_worst(const Observation *observation, Runs *runs, const Trace *run,
                          Traffic traffic)
{
    bool is_worst = !runs->timeline || traffic.rounds > runs->rounds ||
                    traffic.messages > runs->messages ||
                    (!run->is_partial && traffic.idle_rank < runs->idle_rank);
    if (!is_worst)
        return;
    json_decref(runs->timeline);
    runs->timeline = timeline_of(observation, run);
}

static void hear_failure(void *listener, const Trace *run, const Location *at)
{
    Observation *observation = listener;
    const Course *course = observation->course;
    if (is_students(at, course->teachers_folder) ||
        (observation->rejected_size != 0 && observation->rejected_size <= run->size))
        return;
    Traffic traffic = traffic_of(run, course->exercise, course->teachers_folder);
    json_decref(traffic.pattern);
    if (!traffic.communicates)
        return;
    note_calls(observation, run);
    observation->rejected_size = run->size;
    json_decref(observation->rejection);
    observation->rejection = timeline_of(observation, run);
}

static bool evades_test(const Observation *observation, const Trace *run)
{
    const char *folder = observation->course->teachers_folder;
    Program *program = observation->program;
    if (is_students(&program_function(program, program_find(program, "main"))->location, folder))
        return false;
    for (const TraceEvent *event = run->events; event < run->events + run->event_count; event++)
        if (event->kind == TRACE_END && event->location && event->location->file &&
            !event->location->file->is_system && is_students(event->location, folder))
            return true;
    return false;
}

static void hear_run(void *listener, const Trace *run)
{
    Observation *observation = listener;
    const Course *course = observation->course;
    note_calls(observation, run);
    Traffic traffic = traffic_of(run, course->exercise, course->teachers_folder);
    Runs *runs = open_runs(observation, run->size);
    keep_if_worst(observation, runs, run, traffic);
    observation->communicates |= traffic.communicates;
    observation->evades_test |= evades_test(observation, run);
    runs->messages = MAX(runs->messages, traffic.messages);
    runs->rounds = MAX(runs->rounds, traffic.rounds);
    runs->is_partial |= run->is_partial;
    if (run->is_partial)
        runs->may_have_idle_rank |= traffic.idle_rank != TRACE_NONE;
    else
        runs->idle_rank = MIN(runs->idle_rank, traffic.idle_rank);
    if (course->exercise->reference)
        add_pattern(runs, traffic.pattern);
    json_decref(traffic.pattern);
}

Observation *observe(Course *course, const GPtrArray *records, Sources *sources, GError **error)
{
    Program *program =
        course->prepared ? g_steal_pointer(&course->prepared) : prepare_program(course, error);
    if (!program)
        return NULL;
    uint32_t first_unit = program_unit_count(program);
    if (!add_records(program, records, error)) {
        program_free(program);
        return NULL;
    }
    program_drop_annotations(program, first_unit);
    program_link(program);

    Observation *observation = g_new(Observation, 1);
    *observation =
        (Observation){course,
                      program,
                      sources,
                      .uses = uses_of(program, first_unit),
                      .runs = g_array_new(false, false, sizeof(Runs)),
                      .calls = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    CheckRequest request = course->toolchain->check;
    request.hear_run = hear_run;
    request.listener = observation;
    request.hear_failure = hear_failure;
    g_autoptr(GPtrArray) guards = request.assumed_guards = g_ptr_array_new();
    observation->result = check_program(program, &request);
    for (guint i = 0; i < guards->len; i++)
        observation->is_test_in_doubt |= !is_students(guards->pdata[i], course->teachers_folder);
    return observation;
}

void observation_free(Observation *observation)
{
    for (guint i = 0; i < observation->runs->len; i++) {
        json_decref(g_array_index(observation->runs, Runs, i).patterns);
        json_decref(g_array_index(observation->runs, Runs, i).timeline);
    }
    json_decref(observation->rejection);
    g_array_unref(observation->runs);
    g_array_unref(observation->uses);
    g_hash_table_unref(observation->calls);
    check_result_free(observation->result);
    program_free(observation->program);
    g_free(observation);
}

bool finding_counts(const Course *course, const Finding *finding)
{
    return finding->group == GROUP_POSSIBLE ||
           filter_severity(&course->toolchain->filter, finding->group) != SEVERITY_OFF;
}

unsigned certain_finding_count(const Observation *observation)
{
    const GPtrArray *findings = observation->result->findings->items;
    unsigned count = 0;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        count += finding->group != GROUP_POSSIBLE && finding_counts(observation->course, finding);
    }
    return count;
}
