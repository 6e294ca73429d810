/* Chooses the finding to replay, and words the outcome. */
#include "driver/run_replay.h"

#include "driver/finding_choice.h"
#include "driver/messages.h"
#include "trace/replay.h"

#include <string.h>

/* Whether a real library can be expected to hang or fail. */
static bool is_visible(const Finding *finding)
{
    return finding->witness &&
           (finding->witness->wait_count > 0 || finding->group == GROUP_MESSAGE_RACE ||
            finding->group == GROUP_UNSAFE_SEND || finding->group == GROUP_TRUNCATION ||
            finding->group == GROUP_UNMATCHED_MESSAGE ||
            finding->group == GROUP_COLLECTIVE_MISMATCH);
}

static int merit(const Finding *finding)
{
    return is_visible(finding) + (finding->witness != NULL);
}

static void mention_other_counts(const RunRequest *request, Program *program, Report *report)
{
    CheckRequest check = check_request_from(&request->options, EFFORT_BUILD);
    check.process_counts = NULL;
    g_autoptr(CheckResult) result = check_program(program, &check);
    FindingChoice choice;
    choose_finding(result, report, NULL, merit, &choice, NULL);
    const Finding *other = choice.finding;
    if (other && other->process_count != 0 && other->process_count != request->size)
        say_note("there is a finding with %u processes; leave -n out to replay that",
                 other->process_count);
}

static void take_inputs(RunRequest *request, const Trace *witness)
{
    const TraceInputs *inputs = &witness->inputs;
    request->size = witness->size;
    g_ptr_array_set_size(request->command, 1);
    for (const char *const *word = inputs->arguments; word && *word; word++)
        words_add(request->command, *word);
    g_autoptr(Words) words = words_new();
    for (const char *const *set = inputs->environment; set && *set; set++)
        words_add(words, *set);
    words_add_all(words, request->command);
    g_autofree char *command = words_join(words);
    say_note("replaying it with %u process%s: %s", witness->size, witness->size == 1 ? "" : "es",
             command);
    if (inputs->typed) {
        g_autofree char *typed = g_strchomp(g_strdelimit(g_strdup(inputs->typed), "\n", ' '));
        say_note("standard input is: %s", typed);
    }
    for (const char *const *other = inputs->others; other && *other; other++)
        say_note("the witness also needs what a replay does not arrange: %s", *other);
}

static void settle_options(RunRequest *request)
{
    Options *options = &request->options;
    options->wants_witnesses = true;
    if (request->size != 0) {
        g_clear_pointer(&options->process_counts, g_array_unref);
        options->process_counts = g_array_new(false, false, sizeof(uint32_t));
        g_array_append_val(options->process_counts, request->size);
    }
    if (request->command->len == 1) {
        for (char **word = options->arguments; word && *word; word++)
            words_add(request->command, *word);
        return;
    }
    g_strfreev(options->arguments);
    options->arguments = g_new0(char *, request->command->len);
    for (guint i = 1; i < request->command->len; i++)
        options->arguments[i - 1] = g_strdup(words_at(request->command, i));
}

bool replay_choose(Replay *replay, RunRequest *request, Program *program, GError **error)
{
    settle_options(request);
    replay->result = check_with_options(program, &request->options, EFFORT_THOROUGH);
    g_autoptr(Report) report = report_new(request->options.filter, request->options.style, stderr);
    FindingChoice choice;
    if (!choose_finding(replay->result, report, request->finding, merit, &choice, error))
        return false;
    replay->finding = choice.finding;
    if (replay->finding) {
        replay->witness = replay->finding->witness;
        report_finding(report, replay->finding);
    } else if (request->size != 0) {
        mention_other_counts(request, program, report);
    }
    if (choice.count > 1)
        say_note("this is finding %u of %u; --finding=N chooses another", choice.number,
                 choice.count);
    if (replay->witness) {
        take_inputs(request, replay->witness);
        return true;
    }
    const GArray *counts = replay->result->verdict.process_counts;
    if (request->size == 0)
        request->size = counts && counts->len > 0 ? g_array_index(counts, uint32_t, 0) : 2;
    say_note("%s, so the program runs with sends and collectives that block",
             replay->finding ? "this finding has no witness" : "there is no finding to replay");
    return true;
}

void replay_clear(Replay *replay)
{
    g_clear_pointer(&replay->result, check_result_free);
}

bool replay_write_plans(const Replay *replay, const char *folder, uint32_t size, GError **error)
{
    /* A ready send is the only unsafe one for which no rank waits. */
    bool hurries_send = replay->witness && replay->witness->wait_count == 0 &&
                        replay->finding->group == GROUP_UNSAFE_SEND;
    for (uint32_t rank = 0; rank < size; rank++) {
        g_autoptr(GByteArray) plan = replay_plan(replay->witness, rank, hurries_send);
        g_autofree char *path = log_path(folder, rank, LOG_PLAN);
        if (!g_file_set_contents_full(path, (const char *)plan->data, plan->len,
                                      G_FILE_SET_CONTENTS_NONE, 0666, error))
            return false;
    }
    return true;
}

const char *replay_outcome(const Replay *replay, Journal *journal, bool *is_reproduced)
{
    Ending ending = journal_ending(journal);
    if (!replay->witness || ending == ENDING_INTERRUPTED)
        return "";
    ReplayVerdict verdict = replay_judge(replay->witness, journal);
    const char *group = group_name(replay->finding->group);
    *is_reproduced = verdict.outcome == REPLAY_REPRODUCED;
    if (*is_reproduced)
        return arena_printf(journal->arena, "reproduced [%s]: %s", group, verdict.reason);
    if (verdict.outcome == REPLAY_UNSHOWN)
        return arena_printf(journal->arena,
                            "not reproduced [%s]: a run does not show this kind of fault, as %s",
                            group, verdict.reason);
    return arena_printf(journal->arena, "not reproduced [%s]: %s%s", group, verdict.reason,
                        replay->witness->is_partial ? "; the witness leaves rounds of a loop out"
                                                    : "");
}
