/* A whole check: explore, add what needs no witness, and say what was covered. */
#include "checks/checker.h"

#include "checks/campaign.h"
#include "checks/observers.h"
#include "checks/static_checks.h"
#include "skeleton/communication.h"

/* A build's budget grows with the program, so that its share of the build time stays the same. */
enum {
    BUILD_STEPS = 1200000,
    BUILD_STEPS_PER_INSTRUCTION = 1000,
    /* The link explores again, and a program in one large file should not pay twice. */
    FILE_STEPS_PER_INSTRUCTION = 50,
    THOROUGH_STEPS = 200000000,
    THOROUGH_STEPS_PER_INSTRUCTION = 2000,
    STEPS_PER_REQUESTED_RANK = 20000,
    BUILD_PROVING_STEPS = 3000000,
    THOROUGH_PROVING_STEPS = 60000000,
    LISTED_SYMBOLS = 8,
};

static uint64_t default_budget(const Program *program, const CheckRequest *request)
{
    uint64_t instructions = 0, ranks = 0;
    for (uint32_t unit = 0; unit < program_unit_count(program); unit++)
        instructions += program_unit(program, unit)->instruction_count;
    for (guint i = 0; request->process_counts && i < request->process_counts->len; i++)
        ranks += g_array_index(request->process_counts, uint32_t, i);
    return ranks * STEPS_PER_REQUESTED_RANK +
           (request->effort == EFFORT_THOROUGH
                ? THOROUGH_STEPS + instructions * THOROUGH_STEPS_PER_INSTRUCTION
            : request->effort == EFFORT_FILE
                ? BUILD_STEPS + instructions * FILE_STEPS_PER_INSTRUCTION
                : BUILD_STEPS + instructions * BUILD_STEPS_PER_INSTRUCTION);
}

static int compare_counts(const void *left, const void *right)
{
    uint32_t a = (*(Count *const *)left)->size, b = (*(Count *const *)right)->size;
    return (a > b) - (a < b);
}

static void assume(const CheckResult *result, const char *text)
{
    g_ptr_array_add(result->verdict.assumptions, arena_string(result->findings->arena, text));
}

static bool is_unknown_function(const Machine *machine, SymbolId id)
{
    return machine->symbols[id].was_called && !machine->symbols[id].row;
}

static bool is_unknown_variable(const Machine *machine, SymbolId id)
{
    const Symbol *symbol = program_symbol(machine->program, id);
    return machine->symbols[id].image && !(symbol->flags & (SYMBOL_DEFINED | SYMBOL_SYSTEM)) &&
           !machine->symbols[id].is_predefined && !is_communication_constant(symbol->name);
}

static void state_symbols(const Machine *machine, const CheckResult *result,
                          bool (*is_listed)(const Machine *, SymbolId), const char *assumption)
{
    g_autoptr(GString) text = g_string_new(assumption);
    uint32_t count = 0;
    for (SymbolId id = 0; id < machine->symbol_count; id++)
        if (is_listed(machine, id) && count++ < LISTED_SYMBOLS)
            g_string_append_printf(text, "%s%s", count > 1 ? ", " : ": ",
                                   program_display_name(machine->program, id));
    if (count > LISTED_SYMBOLS)
        g_string_append_printf(text, " and %u more", count - LISTED_SYMBOLS);
    if (count > 0)
        assume(result, text->str);
}

static void state_assumptions(const Campaign *campaign, const CheckResult *result)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (campaign->request->arguments) {
        g_autofree char *line = g_strjoinv(" ", (char **)campaign->request->arguments);
        g_string_printf(text, "the arguments are '%s'", line);
        assume(result, text->str);
    } else if (result->verdict.coverage == COVERAGE_VERIFIED) {
        g_string_printf(text,
                        "any inputs that the program accepts, the same on every rank (at most %d "
                        "arguments, and numbers that fit an int)",
                        MAX_INPUT_ARGUMENTS);
        assume(result, text->str);
    }
    const Count *turned_away = NULL;
    g_string_assign(text, "the program ends early, or fails, with P = ");
    for (guint i = 0; i < campaign->counts->len; i++) {
        const Count *count = campaign->counts->pdata[i];
        if (count->was_run && !count->passes && count->leads->len == 0) {
            g_string_append_printf(text, "%s%u", turned_away ? "," : "", count->size);
            turned_away = count;
        }
    }
    if (turned_away && result->verdict.coverage != COVERAGE_UNCHECKED)
        assume(result, text->str);
    assume(result, "allocations and MPI calls succeed, and a path that ends the job with a failure "
                   "is no error");
    for (guint i = 0; i < campaign->machine->assumptions->len; i++)
        assume(result, campaign->machine->assumptions->pdata[i]);
    state_symbols(campaign->machine, result, is_unknown_function,
                  "these functions have no body, and change only what their arguments lead to");
    state_symbols(campaign->machine, result, is_unknown_variable,
                  "these variables have no definition, and point to nothing of the program's");
}

static void state_coverage(const Campaign *campaign, CheckResult *result)
{
    Verdict *verdict = &result->verdict;
    const char *reason = NULL;
    const Location *exit_location = NULL;
    for (guint i = 0; i < campaign->counts->len; i++) {
        const Count *count = campaign->counts->pdata[i];
        exit_location = exit_location ? exit_location : count->exit_location;
        if (count->passes)
            g_array_append_vals(verdict->process_counts, &count->size, 1);
        if (!reason && !count->was_run)
            reason = arena_printf(campaign->arena, "the budget ended before P = %u", count->size);
        if (!reason && count->passes)
            reason = count->bound                                ? count->bound
                     : count->leads->len > 0 || count->is_pinned ? "only some inputs"
                                                                 : NULL;
    }
    verdict->coverage = verdict->process_counts->len == 0 ? COVERAGE_UNCHECKED
                        : reason                          ? COVERAGE_BOUNDED
                                                          : COVERAGE_VERIFIED;
    if (verdict->coverage == COVERAGE_UNCHECKED && !reason)
        reason = arena_printf(
            campaign->arena,
            "set-up exits at %s for every count tried; pass --spmd-args or --spmd-np",
            machine_place(campaign->machine, exit_location ? *exit_location : (Location){0}));
    verdict->reason = reason ? arena_string(result->findings->arena, reason) : NULL;
    verdict->steps = campaign->machine->steps;
}

static void check_without_witness(const Net *net, const CheckRequest *request, bool has_main,
                                  Findings *findings)
{
    StaticCheck check = {net->program,
                         net->registry,
                         net->analyses,
                         has_main && request->effort != EFFORT_FILE,
                         request->wants_possible,
                         request->process_counts};
    Findings *found = findings_new();
    check_constant_arguments(&check, found);
    check_divergence(&check, found);
    check_contract_flow(&check, found);
    for (guint i = 0; i < found->items->len; i++)
        findings_add_unless_explained(findings, found->items->pdata[i]);
    findings_free(found);
}

static void hear_exploring(void *listener, uint64_t steps)
{
    const Campaign *campaign = listener;
    tell_progress(campaign->request,
                  (CheckProgress){ACTIVITY_EXPLORING, campaign->size, steps, campaign->budget});
}

static void explore(Net *net, const CheckRequest *request, CheckResult *result)
{
    Machine *machine = machine_new(net->program, net->registry, net->analyses);
    machine->assumed_guards = request->assumed_guards;
    bool is_thorough = request->effort == EFFORT_THOROUGH;
    Campaign campaign = {
        .arena = arena_new(),
        .result_arena = result->findings->arena,
        .request = request,
        .net = net,
        .machine = machine,
        .solver = {machine->inputs, &machine->steps,
                   is_thorough ? THOROUGH_PROVING_STEPS : BUILD_PROVING_STEPS, NULL},
        .budget = request->steps ? request->steps : default_budget(net->program, request),
        .counts = g_ptr_array_new_with_free_func(count_clear),
        .candidates = g_array_new(false, false, sizeof(Candidate)),
    };
    machine->pulse = (Pulse){.hear = hear_exploring, .listener = &campaign};
    campaign_run(&campaign);
    guint known = campaign.candidates->len;
    if (!request->skips_proof)
        campaign_prove(&campaign);
    result->needed_proof = campaign.candidates->len > known;
    g_ptr_array_sort(campaign.counts, compare_counts);
    campaign_list_findings(&campaign, result->findings);
    state_coverage(&campaign, result);
    check_without_witness(net, request, true, result->findings);
    if (request->wants_verdict) {
        campaign_state_proof(&campaign, result);
        state_assumptions(&campaign, result);
    }
    proof_free(campaign.proof);
    solver_clear(&campaign.solver);
    g_ptr_array_unref(campaign.counts);
    g_array_unref(campaign.candidates);
    arena_free(campaign.arena);
    machine_free(machine);
}

CheckResult *check_program(Program *program, const CheckRequest *request)
{
    CheckResult *result = g_new0(CheckResult, 1);
    result->findings = findings_new();
    result->verdict =
        (Verdict){.process_counts = g_array_new(false, false, sizeof(uint32_t)),
                  .assumptions = g_ptr_array_new(),
                  .reason = "no main function, so only the checks that need no caller were made"};
    tell_progress(request, (CheckProgress){.activity = ACTIVITY_ANALYSING});
    Registry *registry = registry_new(program);
    Analyses *analyses = analyses_new(program, registry);
    Net *net = net_new(program, registry, analyses);
    SymbolId entry = program_find(program, "main");
    bool has_main = entry != NO_INDEX && program_function(program, entry);
    if (has_main)
        explore(net, request, result);
    else
        check_without_witness(net, request, false, result->findings);
    for (guint i = 0; i < registry_complaints(registry)->items->len; i++)
        findings_add(result->findings, registry_complaints(registry)->items->pdata[i]);
    findings_sort(result->findings);
    for (guint i = 0; i < net_calls(net)->len; i++) {
        result->verdict.calls_total++;
        result->verdict.calls_reached += ((const Place *)net_calls(net)->pdata[i])->is_reached;
    }
    if (request->partners)
        partners_add_calls(request->partners, net);
    net_free(net);
    analyses_free(analyses);
    registry_free(registry);
    return result;
}

void check_result_free(CheckResult *result)
{
    if (!result)
        return;
    g_array_unref(result->verdict.process_counts);
    g_ptr_array_unref(result->verdict.assumptions);
    findings_free(result->findings);
    g_free(result);
}
