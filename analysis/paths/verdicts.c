/* Walks each root within the budget, and decides which of its breaches are certain. */
#include "analysis/control.h"
#include "analysis/flow.h"
#include "analysis/paths/tour.h"
#include "analysis/state.h"

enum { FARTHEST_ROOT = 3, STEPS_PER_ROOT = 30000, FIRST_STEPS = 100000, STEPS_PER_INSTRUCTION = 2 };

/* A callee may have a guard that the walk cannot decide but its caller relies on. So what happens
 * in a callee counts only if every path enters it, and none returns from it without. */
static bool is_unavoidable(Tour *tour, const Spot *spot)
{
    for (const Activation *activation = spot->activation; activation->call;
         activation = activation->call->activation)
        if (activation->call->is_passed_over ||
            *pair_map_at(&tour->returns, activation->first_spot, spot_number(spot)) !=
                activation->return_count)
            return false;
    return true;
}

static const Trail *in_root(const Trail *trail)
{
    while (trail->caller)
        trail = trail->caller;
    return trail;
}

static bool leaves_loop(const Function *function, uint32_t block)
{
    const Block *from = &function->blocks[block];
    for (uint32_t i = 0; from->loop != NO_INDEX && i < from->successor_count; i++)
        if (!loop_contains(function, from->loop, from->successors[i].block))
            return true;
    return false;
}

/* Whether a branch after the cause decides if the fault is reached. It may test, say, that the
 * operation has no partner or no elements. */
static bool is_under_later_test(const Tour *tour, const Breach *fault)
{
    const Function *function = in_root(fault->at)->function;
    const Flow *flow = flow_of(tour->survey->analyses, function);
    g_autofree bool *marked = g_new0(bool, function->block_count);
    g_autofree bool *decides = g_new0(bool, function->block_count);
    marked[flow->blocks[in_root(fault->at)->instruction - function->instructions]] = true;
    flow_find_deciders(flow, function, marked, decides);
    for (uint32_t block = flow->blocks[in_root(fault->cause)->instruction - function->instructions];
         block < function->block_count; block++)
        if (decides[block] && !leaves_loop(function, block))
            return true;
    return false;
}

static const Trail *lost_with_it(const Tour *tour, const Spot *spot, const Breach *loss)
{
    for (uint32_t i = 0; spot->list && i < spot_number(spot); i++) {
        const Spot *other = tour->spots->pdata[i];
        for (const Outcome *outcome = other->outcomes; outcome && other->list == spot->list;
             outcome = outcome->next)
            if (outcome->breach && outcome->breach->is_certain &&
                outcome->breach->rule == loss->rule)
                return &other->trail;
    }
    return NULL;
}

static void report_breaches(Tour *tour, const BreachRequest *request)
{
    for (guint i = 0; i < tour->spots->len; i++) {
        const Spot *spot = tour->spots->pdata[i];
        for (const Outcome *outcome = spot->outcomes; outcome; outcome = outcome->next) {
            if (!outcome->breach)
                continue;
            outcome->breach->is_certain =
                outcome->is_firm && !outcome->is_spared && is_unavoidable(tour, spot);
            outcome->breach->alike = lost_with_it(tour, spot, outcome->breach);
            request->report(outcome->breach, request->data);
        }
    }
    for (guint i = 0; i < tour->spots->len; i++) {
        const Spot *spot = tour->spots->pdata[i];
        if (!spot->fault)
            continue;
        spot->fault->is_certain =
            !spot->is_spared && is_unavoidable(tour, spot) &&
            !(spot->may_be_guarded && spot->fault->cause && is_under_later_test(tour, spot->fault));
        request->report(spot->fault, request->data);
    }
}

static void free_paths(Path *path)
{
    for (Path *next; path; path = next) {
        next = path->next;
        path_free(path);
    }
}

static uint64_t check_root(Survey *survey, const Function *root, const BreachRequest *request,
                           uint64_t budget)
{
    Tour tour = {
        .survey = survey,
        .arena = arena_new(),
        .budget = budget,
        .spots = g_ptr_array_new(),
        .names = g_array_new(false, true, sizeof(NameRecord)),
        .first_name = FIRST_SYMBOL_NAME + survey->graph->count,
        .is_closed = survey->is_whole_program && !survey->calls_unknown &&
                     registry_parties(survey->registry)->len > 0 &&
                     control_is_reachable(survey->analyses, root->symbol),
    };
    tour_root(&tour, root);
    if (tour.steps < budget)
        report_breaches(&tour, request);
    for (guint i = 0; i < tour.spots->len; i++) {
        free_paths(((Spot *)tour.spots->pdata[i])->paths);
        free_paths(((Spot *)tour.spots->pdata[i])->passing);
    }
    pair_map_clear(&tour.made_names);
    pair_map_clear(&tour.returns);
    g_array_unref(tour.names);
    g_ptr_array_unref(tour.spots);
    arena_free(tour.arena);
    return tour.steps;
}

/* 1 for a function that calls a row or a party, more for one that is only near a source. */
static uint32_t root_rank(const Survey *survey, SymbolId id)
{
    const Symbol *symbol = program_symbol(survey->program, id);
    uint32_t rank = FAR;
    if (!survey->graph->nodes[id].has_body || survey->distances[TO_SUBJECT][id] == FAR ||
        (symbol->flags & (SYMBOL_SYSTEM | SYMBOL_MODEL)) || survey_returns_twice(survey, id))
        return rank;
    for (uint32_t i = 0; i < symbol->callee_count; i++)
        rank = MIN(rank, survey->distances[TO_SUBJECT][symbol->callees[i]] == 0
                             ? 1U
                             : survey->distances[TO_SOURCE][symbol->callees[i]] + 1U);
    return rank;
}

static bool is_from_local(const Function *function, Operand operand)
{
    while (!operand_is_constant(operand) && function->registers[operand].definition != NO_INDEX) {
        const Instruction *from = &function->instructions[function->registers[operand].definition];
        if (from->op != OP_LOAD && from->op != OP_FIELD && from->op != OP_INDEX)
            return from->op == OP_LOCAL || from->op == OP_PHI;
        operand = from->a;
    }
    return operand_is_constant(operand) &&
           operand_constant(function, operand)->kind == CONSTANT_UNINITIALISED;
}

/* Far from every source, the only fault can be a handle that was never set. */
static bool may_breach(const Survey *survey, const Function *root)
{
    if (survey->distances[TO_SOURCE][root->symbol] <= FARTHEST_ROOT)
        return true;
    for (uint32_t i = 0; i < root->instruction_count; i++) {
        const Instruction *call = &root->instructions[i];
        const Row *row =
            call->op == OP_CALL ? registry_row(survey->registry, call_target(root, call)) : NULL;
        for (uint32_t j = 0;
             row && row->roles[j] != ROLE_END && j < root->calls[call->extra].argument_count; j++)
            if (role_handle_kind(row, row->roles[j]) != HANDLE_NONE &&
                is_from_local(root, root->calls[call->extra].arguments[j].value))
                return true;
    }
    return false;
}

static uint64_t default_budget(const Program *program)
{
    uint64_t budget = FIRST_STEPS;
    for (uint32_t unit = 0; unit < program_unit_count(program); unit++)
        budget += STEPS_PER_INSTRUCTION * program_unit(program, unit)->instruction_count;
    return budget;
}

uint64_t breaches_find(Analyses *analyses, BreachRequest request)
{
    if (!registry_has_rows(analyses->registry) && registry_parties(analyses->registry)->len == 0)
        return 0;
    Arena *arena = arena_new();
    Survey survey = survey_new(analyses, arena, request.is_whole_program);
    uint64_t budget = request.budget ? request.budget : default_budget(survey.program), steps = 0;
    for (uint32_t rank = 1; rank <= FARTHEST_ROOT; rank++) {
        for (SymbolId id = 0; id < survey.graph->count && steps < budget; id++) {
            const Function *root =
                root_rank(&survey, id) == rank ? program_function(survey.program, id) : NULL;
            if (root && may_breach(&survey, root))
                steps += check_root(&survey, root, &request, MIN(budget - steps, STEPS_PER_ROOT));
        }
    }
    survey_clear(&survey);
    arena_free(arena);
    return steps;
}
