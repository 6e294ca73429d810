/* spmd run: runs a program on the real MPI, and draws what happened. */
#include "driver/commands.h"
#include "driver/messages.h"
#include "driver/run_account.h"
#include "driver/run_folder.h"
#include "driver/run_job.h"
#include "driver/run_places.h"
#include "driver/run_replay.h"
#include "driver/scratch.h"
#include "report/explanation.h"
#include "report/page.h"
#include "report/printable.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { DRAWN_EVENTS = 20000 };

static void tell(const char *prefix, const char *text)
{
    g_autoptr(GString) line = g_string_new(prefix);
    append_printable(line, text);
    fprintf(stderr, "%s\n", line->str);
}

/* It is settled before the job starts, so that a run is not made in vain. */
static char *page_path(const RunRequest *request, const char *program, GError **error)
{
    g_autofree char *name = g_path_get_basename(program);
    g_autofree char *path = request->options.html_path ? g_strdup(request->options.html_path)
                                                       : g_strconcat(name, ".run.html", NULL);
    g_autofree char *folder = g_path_get_dirname(path), *old = NULL;
    gsize size = 0;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(path, &old, &size, NULL);
    json_auto_t *entries = size > 0 ? page_entries(old) : NULL;
    if (g_file_test(path, G_FILE_TEST_IS_DIR) || (size > 0 && !entries))
        fail(error, "%s is there already, and is not a timeline; name another with --spmd-html",
             path);
    else if (access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : folder, W_OK) != 0)
        fail(error, "cannot write %s: %s; name another with --spmd-html", path, g_strerror(errno));
    else
        return g_steal_pointer(&path);
    return NULL;
}

static bool write_page(Journal *journal, const Account *account, const Finding *finding,
                       const char *path, GError **error)
{
    g_autoptr(Words) words = words_new();
    for (char **word = journal->command; *word; word++)
        words_add(words, *word);
    g_autofree char *command = words_join(words);
    g_autoptr(GString) summary = g_string_new(NULL);
    for (guint i = 0; i < account->details->len; i++)
        g_string_append_printf(summary, "%s%s", i > 0 ? "\n" : "", words_at(account->details, i));
    if (journal->ending && journal->ending->length > 0)
        g_string_append_printf(summary, "\n%s", log_data(journal->ending));
    Sources *sources = sources_new();
    json_auto_t *entries = json_array();
    json_array_append_new(entries, page_run(account->headline, summary->str,
                                            journal_trace(journal, DRAWN_EVENTS), sources));
    if (finding)
        json_array_append_new(entries,
                              page_finding(finding, explanation_of(finding->group)->html, sources));
    sources_free(sources);
    g_autofree char *text = page_text(command, NULL, entries);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

static bool has_unplaced_site(const Journal *journal)
{
    for (const JournalRank *rank = journal->ranks; rank < journal->ranks + journal->size; rank++)
        for (guint i = 0; i < rank->calls->len; i++)
            if (!journal_location(rank->calls->pdata[i]))
                return true;
    return false;
}

static int present(Journal *journal, const Finding *finding, const char *page, GError **error)
{
    bool lacks_lines = has_unplaced_site(journal);
    drop_stale_places(journal);
    Account account = account_of(journal);
    g_autoptr(Words) details = account.details;
    tell("spmd: ", account.headline);
    for (guint i = 0; i < details->len; i++)
        tell("  ", words_at(details, i));
    if (lacks_lines)
        tell("  ", "some calls have no source line; build with -g to get them");
    bool is_written = write_page(journal, &account, finding, page, error);
    if (is_written)
        tell("spmd: the timeline is in ", page);
    if (journal->ending && journal->ending->length > 0)
        tell("spmd: ", log_data(journal->ending));
    bool is_reproduced = journal->ending && journal->ending->flags & ENDING_REPRODUCES;
    return !is_written                          ? EXIT_TROUBLE
           : account.has_fault || is_reproduced ? EXIT_FINDINGS
                                                : EXIT_CLEAN;
}

static Program *load_skeleton(const char *path, const Options *options, GError **error)
{
    g_autoptr(Words) files = words_new();
    words_add(files, path);
    return load_program(files, NULL, options->side_files, SKELETONS_REQUIRED, error);
}

static int open_trace(const RunRequest *request, GError **error)
{
    g_autoptr(Program) program = NULL;
    g_autoptr(Journal) journal = journal_read(request->opened, error);
    g_autofree char *page = journal ? page_path(request, journal->command[0], error) : NULL;
    if (!page)
        return EXIT_TROUBLE;
    /* The places are stored along with the ending. */
    if (!journal->ending) {
        program = load_skeleton(journal->command[0], &request->options, NULL);
        find_places(journal, program, NULL);
    }
    return present(journal, NULL, page, error);
}

static bool check_traced(const Journal *journal, JobEnd end, GError **error)
{
    bool has_started = false, has_calls = false;
    for (uint32_t i = 0; i < journal->size; i++) {
        has_started |= journal->ranks[i].exit != NULL;
        has_calls |= journal->ranks[i].calls->len > 0;
    }
    if (journal->refusal)
        return fail(error, "cannot trace %s: %s", journal->command[0], journal->refusal);
    if (has_calls || end.ending != ENDING_BY_ITSELF)
        return true;
    if (!has_started)
        return fail(error, "mpiexec started no process, and exited with status %d", end.status);
    Failure failure = journal_failure(journal);
    if (failure.rank != TRACE_NONE)
        return fail(error, "rank %u %s before any call of MPI", failure.rank, failure.how);
    return fail(error, "%s made no call to MPI's shared library, so there is nothing to draw",
                journal->command[0]);
}

typedef struct {
    RunRequest *request;
    Program *program; /* or NULL */
    Replay replay;
    const char *folder, *page;
    sigset_t signals;
    JobEnd end;
} Run;

static int run_and_present(Run *run, GError **error)
{
    const RunRequest *request = run->request;
    const Trace *witness = run->replay.witness;
    if (request->replays && !replay_write_plans(&run->replay, run->folder, request->size, error))
        return EXIT_TROUBLE;
    g_autoptr(GByteArray) log = job_log(request);
    if (!save_job_log(log, run->folder, error) ||
        !job_run(request, run->folder, witness ? &witness->inputs : NULL, &run->signals, &run->end,
                 error))
        return EXIT_TROUBLE;
    LogEntry ending = {ENTRY_ENDING, .tag = run->end.ending, .number = run->end.status,
                       .time = log_clock()};
    g_autoptr(Journal) journal = journal_read(run->folder, error);
    if (!journal)
        return EXIT_TROUBLE;
    journal->ending = &ending;
    if (!check_traced(journal, run->end, error))
        return EXIT_TROUBLE;
    find_places(journal, run->program, witness);

    bool is_reproduced = false;
    const char *outcome = replay_outcome(&run->replay, journal, &is_reproduced);
    ending.flags = is_reproduced ? ENDING_REPRODUCES : 0;
    LogEntry *stored = arena_alloc(journal->arena, log_entry_bytes(strlen(outcome)));
    log_store(stored, &ending, outcome, strlen(outcome));
    journal->ending = stored;
    int status = present(journal, run->replay.finding, run->page, error);
    if (!request->kept)
        return status;
    log_append(log, ending, outcome, strlen(outcome));
    journal_store_places(journal, log);
    GError **unset = *error ? NULL : error;
    return save_job_log(log, run->folder, unset) && trim_logs(journal, run->folder, unset)
               ? status
               : EXIT_TROUBLE;
}

static int start_run(RunRequest *request, int *interruption, GError **error)
{
    const char *path = words_at(request->command, 0);
    g_autofree char *page = page_path(request, path, error);
    if (!page)
        return EXIT_TROUBLE;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Program) program = load_skeleton(path, &request->options, &cause);
    if (request->replays && !program) {
        fail(error, "cannot replay: %s", cause->message);
        return EXIT_TROUBLE;
    }
    g_auto(Replay) replay = {0};
    if (request->replays && !replay_choose(&replay, request, program, error))
        return EXIT_TROUBLE;

    Run run = {request, program, replay, .page = page};
    job_hold_signals(&run.signals);
    char *folder = request->kept ? make_kept_folder(request->kept, error) : scratch_new(error);
    run.folder = folder;
    int status = folder ? run_and_present(&run, error) : EXIT_TROUBLE;
    if (request->kept)
        g_free(folder);
    else
        scratch_free(folder);
    sigprocmask(SIG_SETMASK, &run.signals, NULL);
    *interruption = run.end.interruption;
    return status;
}

int command_run(char **arguments)
{
    g_auto(RunRequest) request = {0};
    g_autoptr(GError) error = NULL;
    int status = EXIT_TROUBLE, interruption = 0;
    if (run_request_read(&request, arguments, &error))
        status = request.opened ? open_trace(&request, &error)
                                : start_run(&request, &interruption, &error);
    if (error)
        say_error("%s", error->message);
    if (interruption)
        raise(interruption);
    return status;
}
