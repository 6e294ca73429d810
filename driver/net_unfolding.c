/* An unfolded net has one command line and no buffering, while a check tries many of each. A net
 * that cannot hang must not pass for that of a program that can, so the check has a say. */
#include "driver/net_unfolding.h"

#include "checks/observers.h"
#include "driver/messages.h"
#include "petri/export/unfold.h"

static void keep_first_arguments(void *listener, const Trace *run)
{
    char ***arguments = listener;
    if (!*arguments)
        *arguments = g_strdupv((char **)run->inputs.arguments);
}

static const Finding *first_hang(const Findings *findings)
{
    for (guint i = 0; i < findings->items->len; i++) {
        const Finding *finding = findings->items->pdata[i];
        if (finding->witness && finding->group != GROUP_POSSIBLE &&
            (finding->witness->wait_count > 0 || finding->group == GROUP_COLLECTIVE_MISMATCH))
            return finding;
    }
    return NULL;
}

static bool has_any(const char *const *list)
{
    return list && *list;
}

/* What the witness has that an unfolded net cannot; or NULL. */
static const char *lacking_circumstance(const Trace *witness)
{
    const TraceInputs *inputs = &witness->inputs;
    if (has_any(inputs->environment) || has_any(inputs->others) || inputs->typed)
        return "inputs other than a command line";
    for (uint32_t i = 0; i < witness->event_count; i++)
        if (witness->events[i].kind == TRACE_BUFFER)
            return "a library that lets a send or a collective return early, and an unfolded net "
                   "has none";
    return NULL;
}

static NetDescription *unfold_as_checked(Program *program, const Options *options,
                                         UnfoldRequest request, UnfoldFacts *facts, GError **error)
{
    g_autoptr(NetDescription) net = net_unfold(program, &request, facts, error);
    if (!net || facts->can_hang)
        return g_steal_pointer(&net);
    g_auto(GStrv) accepted = NULL;
    CheckRequest check = check_request_from(options, EFFORT_THOROUGH);
    check.wants_witnesses = true;
    check.hear_run = facts->can_finish ? NULL : keep_first_arguments;
    check.listener = (void *)&accepted;
    g_autoptr(CheckResult) result = check_program(program, &check);
    const Finding *hang = first_hang(result->findings);
    request.arguments = hang ? (char *const *)hang->witness->inputs.arguments : accepted;
    if (!options->arguments && has_any((const char *const *)request.arguments)) {
        description_free(net);
        net = net_unfold(program, &request, facts, error);
        facts->reads_inputs = true;
    }
    const char *lack = net && hang && !facts->can_hang ? lacking_circumstance(hang->witness) : NULL;
    if (!lack)
        return g_steal_pointer(&net);
    fail(error, "cannot unfold the net: at %s, the fault that 'spmd check' reports needs %s",
         description_spot(net, hang->location), lack);
    return NULL;
}

NetDescription *unfold_program(Program *program, const Options *options, GError **error)
{
    UnfoldRequest request = {g_array_index(options->process_counts, uint32_t, 0),
                             options->arguments, options->steps, all_observers};
    UnfoldFacts facts;
    NetDescription *net = NULL;
    if (!program_has_main(program))
        fail(error, "cannot unfold the net: no input defines main");
    else if (request.size > MAX_UNFOLDED_RANKS)
        fail(error, "cannot unfold the net for more than %d processes", MAX_UNFOLDED_RANKS);
    else
        net = unfold_as_checked(program, options, request, &facts, error);
    if (!net)
        return NULL;
    net->caption = arena_printf(net->arena, "Unfolded for P = %u, with %s", net->size, net->inputs);
    if (facts.reads_inputs)
        say_note("the net is unfolded for a run with %s%s", net->inputs,
                 options->arguments ? "" : "; --spmd-args gives another command line");
    if (!facts.can_finish && !facts.can_hang && facts.job_end.file)
        say_warning("with %u processes and %s, every run ends the job at %s", net->size,
                    net->inputs, description_spot(net, facts.job_end));
    return net;
}
