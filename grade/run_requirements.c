/* Each requirement is judged at each process count. It fails if it fails at one, and is met only if
 * it is known to be met at all. */
#include "grade/formula.h"
#include "grade/requirements.h"

#include <inttypes.h>

/* Says in `detail` what it has found, as the rest of a sentence. */
typedef Standing Judge(const Course *course, const Runs *runs, GString *detail);

static Standing judge_limit(const char *formula, int64_t amount, const char *verb, const char *unit,
                            const Runs *runs, GString *detail)
{
    int64_t limit = 0;
    formula_limit(formula, runs->size, &limit, NULL);
    g_string_printf(detail, "it %s %s%" PRId64 " %s%s; %s allows %" PRId64, verb,
                    runs->is_partial ? "at least " : "", amount, unit, amount == 1 ? "" : "s",
                    formula, limit);
    return amount > limit ? STANDING_FAILED : runs->is_partial ? STANDING_UNKNOWN : STANDING_MET;
}

static Standing judge_messages(const Course *course, const Runs *runs, GString *detail)
{
    return judge_limit(course->exercise->most_messages, runs->messages, "sends", "message", runs,
                       detail);
}

static Standing judge_rounds(const Course *course, const Runs *runs, GString *detail)
{
    return judge_limit(course->exercise->most_rounds, runs->rounds, "takes", "round", runs, detail);
}

static Standing judge_every_rank(G_GNUC_UNUSED const Course *course, const Runs *runs,
                                 GString *detail)
{
    if (runs->idle_rank != TRACE_NONE) {
        g_string_printf(detail, "rank %u neither sends nor receives data", runs->idle_rank);
        return STANDING_FAILED;
    }
    g_string_assign(detail, runs->may_have_idle_rank
                                ? "a rank takes no part in as much of the run as was followed"
                                : "every rank takes part");
    return runs->may_have_idle_rank ? STANDING_UNKNOWN : STANDING_MET;
}

/* Words the first thing that happens more often in one pattern than in the other. */
static bool find_excess(const Course *course, json_t *more, const json_t *fewer, bool is_own,
                        GString *detail)
{
    const char *thing;
    const json_t *times;
    json_object_foreach (more, thing, times) {
        int64_t most = json_integer_value(times), least = number_of(fewer, thing);
        if (most <= least)
            continue;
        if (least == 0 || course->exercise->pattern == PATTERN_PARTNERS)
            g_string_printf(detail,
                            is_own ? "%s, but not in the reference"
                                   : "%s in the reference, but not here",
                            thing);
        else
            g_string_printf(detail, "%s %" PRId64 " times, but %" PRId64 " in the reference", thing,
                            is_own ? most : least, is_own ? least : most);
        return true;
    }
    return false;
}

static const json_t *reference_at(const Course *course, uint32_t size)
{
    g_autofree char *key = g_strdup_printf("%u", size);
    return json_object_get(course->reference, key);
}

static bool has_pattern(const json_t *patterns, const json_t *pattern)
{
    size_t index;
    const json_t *known;
    json_array_foreach (patterns, index, known)
        if (json_equal(known, pattern))
            return true;
    return false;
}

/* Paths that meet are followed on as one, so a reference with several patterns may have more. */
static Standing judge_pattern(const Course *course, const Runs *runs, GString *detail)
{
    const json_t *wanted = reference_at(course, runs->size);
    if (!wanted) {
        g_string_assign(detail, "the reference has no run to compare it with");
        return STANDING_UNKNOWN;
    }
    json_t *model = json_array_get(wanted, 0), *pattern;
    Standing unlike = json_array_size(wanted) == 1 ? STANDING_FAILED : STANDING_UNKNOWN;
    size_t index;
    /* More rounds of a loop make more messages, but hardly more partners. */
    bool is_known = !runs->is_partial || course->exercise->pattern == PATTERN_PARTNERS;
    json_array_foreach (runs->patterns, index, pattern) {
        if (has_pattern(wanted, pattern))
            continue;
        is_known = false;
        if (find_excess(course, pattern, model, true, detail) ||
            (!runs->is_partial && find_excess(course, model, pattern, false, detail)))
            return unlike;
    }
    g_string_assign(detail, is_known ? "it communicates as the reference does"
                                     : "only a part of a run could be compared");
    return is_known ? STANDING_MET : STANDING_UNKNOWN;
}

static bool has_count(const GArray *counts, uint32_t size)
{
    for (guint i = 0; i < counts->len; i++)
        if (g_array_index(counts, uint32_t, i) == size)
            return true;
    return false;
}

/* Those of the exercise, or else those that the program gets through its set-up with. */
static const GArray *judged_counts(const Observation *observation)
{
    const GArray *given = observation->course->toolchain->check.process_counts;
    return given ? given : observation->result->verdict.process_counts;
}

/* The least count at which it fails speaks for a failure, and the largest for a success. Returns
 * the runs that fail; or NULL. */
static const Runs *judge_each_count(const Observation *observation, Fault fault, Judge *judge,
                                    Sheet *sheet)
{
    const GArray *counts = judged_counts(observation);
    Standing worst = counts->len > 0 ? STANDING_MET : STANDING_UNKNOWN;
    g_autoptr(GString) words = g_string_new("no run ends well");
    const Runs *runs = NULL;
    for (guint i = 0; i < counts->len && worst != STANDING_FAILED; i++) {
        uint32_t size = g_array_index(counts, uint32_t, i);
        runs = runs_at(observation, size);
        g_autoptr(GString) detail = g_string_new("no run ends well");
        Standing standing = runs ? judge(observation->course, runs, detail) : STANDING_UNKNOWN;
        if (worst == STANDING_MET || standing == STANDING_FAILED) {
            worst = standing;
            g_string_printf(words, "with %u process%s, %s", size, size == 1 ? "" : "es",
                            detail->str);
        }
    }
    sheet_judge(sheet, fault, worst, "%s", words->str);
    return worst == STANDING_FAILED ? runs : NULL;
}

static void judge_process_counts(const Observation *observation, Sheet *sheet)
{
    const GArray *wanted = observation->course->toolchain->check.process_counts;
    const Verdict *verdict = &observation->result->verdict;
    g_autoptr(GString) missed = g_string_new(NULL);
    for (guint i = 0; i < wanted->len; i++) {
        uint32_t size = g_array_index(wanted, uint32_t, i);
        /* A single process has nobody to talk to. */
        if (!has_count(verdict->process_counts, size) && !(size == 1 && runs_at(observation, size)))
            g_string_append_printf(missed, "%s%u", missed->len > 0 ? "," : "", size);
    }
    bool is_sure = verdict->coverage == COVERAGE_VERIFIED;
    if (missed->len > 0)
        sheet_judge(sheet, FAULT_PROCESSES, is_sure ? STANDING_FAILED : STANDING_UNKNOWN,
                    is_sure ? "with P = %s, it ends early or fails"
                            : "with P = %s, it ends early, fails, or was not followed",
                    missed->str);
    else
        sheet_judge(sheet, FAULT_PROCESSES, STANDING_MET, "it accepts every count asked for");
}

/* Returns whether the teacher's own test has settled the matter. */
static bool judge_test(const Observation *observation, Sheet *sheet)
{
    const char *doubt =
        observation->evades_test ? "it ends the program before the exercise's main does"
        : observation->is_test_in_doubt
            ? "a test of the exercise reads a value that is uninitialised, or could not be followed"
            : NULL;
    if (observation->rejected_size != 0) {
        sheet_judge(sheet, FAULT_PROCESSES, STANDING_FAILED,
                    "with P = %u, the exercise's own test rejects its result",
                    observation->rejected_size);
    } else if (doubt) {
        sheet_judge(sheet, FAULT_PROCESSES, STANDING_UNKNOWN, "%s", doubt);
        sheet_review(sheet, "%s", doubt);
    }
    return observation->rejected_size != 0 || doubt;
}

const Runs *judge_runs(const Observation *observation, Sheet *sheet)
{
    const Exercise *exercise = observation->course->exercise;
    if (!judge_test(observation, sheet) && observation->course->toolchain->check.process_counts)
        judge_process_counts(observation, sheet);
    const struct {
        bool is_asked;
        Fault fault;
        Judge *judge;
    } requirements[] = {{exercise->needs_every_rank, FAULT_EVERY_RANK, judge_every_rank},
                        {exercise->most_messages, FAULT_MESSAGES, judge_messages},
                        {exercise->most_rounds, FAULT_ROUNDS, judge_rounds},
                        {observation->course->reference, FAULT_PATTERN, judge_pattern}};
    const Runs *first_failing = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(requirements); i++) {
        if (!requirements[i].is_asked)
            continue;
        const Runs *failing =
            judge_each_count(observation, requirements[i].fault, requirements[i].judge, sheet);
        first_failing = first_failing ? first_failing : failing;
    }
    return first_failing;
}

static bool reference_is_sound(const Observation *observation, GError **error)
{
    const GArray *counts = judged_counts(observation);
    if (certain_finding_count(observation) > 0)
        return REFUSE(error, "it has findings, which 'spmd check' shows");
    if (observation->rejected_size != 0)
        return REFUSE(error, "with %u processes, your own test rejects it",
                      observation->rejected_size);
    for (guint i = 0; i < counts->len; i++) {
        uint32_t size = g_array_index(counts, uint32_t, i);
        if (!runs_at(observation, size))
            return REFUSE(error, "with %u processes, no run of it ends well", size);
        if (runs_at(observation, size)->is_partial)
            return REFUSE(error,
                          "with %u processes, it is too long to follow; give it smaller "
                          "'arguments', or more 'steps'",
                          size);
    }
    return observation->communicates || REFUSE(error, "no run of it communicates");
}

json_t *describe_reference(const Observation *observation, GError **error)
{
    if (!reference_is_sound(observation, error))
        return NULL;
    json_t *patterns = json_object();
    for (guint i = 0; i < observation->runs->len; i++) {
        const Runs *runs = &g_array_index(observation->runs, Runs, i);
        g_autofree char *key = g_strdup_printf("%u", runs->size);
        json_object_set(patterns, key, runs->patterns);
    }
    return patterns;
}
