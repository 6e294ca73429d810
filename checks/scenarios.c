/* One run of the explorer, and the other inputs that its conditions suggest. */
#include "checks/campaign.h"
#include "checks/observers.h"

enum { MAX_LEADS = 4000, LEAST_FUEL = 8000, BUILD_ROUNDS = 2, THOROUGH_ROUNDS = 8 };

/* The inputs for which the first `kept` conditions of a run hold and the next does not. */
typedef struct {
    Scenario from;
    const Condition *conditions;
    uint32_t kept;
    uint32_t arguments;
    bool is_guard; /* the last condition of a run that set-up turned away */
} Lead;

Count *campaign_count(Campaign *campaign, uint32_t size)
{
    for (guint i = 0; i < campaign->counts->len; i++)
        if (((Count *)campaign->counts->pdata[i])->size == size)
            return campaign->counts->pdata[i];
    Count *count = ARENA_NEW(campaign->arena, Count, 1);
    *count = (Count){.size = size,
                     .leads = g_ptr_array_new(),
                     .sides_taken = g_hash_table_new(NULL, NULL),
                     .scenarios_run = g_hash_table_new(NULL, NULL)};
    g_ptr_array_add(campaign->counts, count);
    return count;
}

void count_clear(void *data)
{
    Count *count = data;
    g_ptr_array_unref(count->leads);
    g_hash_table_unref(count->sides_taken);
    g_hash_table_unref(count->scenarios_run);
}

/* A multiple of P gets past most tests that a size is large enough and divides evenly. */
static void set_inputs(const Campaign *campaign, const Count *count, Scenario scenario)
{
    inputs_begin_run(campaign->machine->inputs, scenario, 2L * count->size);
}

static void bound_by_inputs(const Campaign *campaign, Count *count)
{
    if (count->bound)
        return;
    const char *tried = inputs_describe(campaign->machine->inputs, campaign->arena);
    count->bound = tried ? arena_printf(campaign->arena, "only some inputs, such as %s", tried)
                         : "only some inputs";
}

static bool is_new(Count *count, uint64_t key)
{
    return g_hash_table_add(count->scenarios_run, GSIZE_TO_POINTER(key));
}

static uint32_t argument_count(const Inputs *inputs, Scenario scenario)
{
    for (uint32_t i = 0; i < scenario.count; i++)
        if (inputs_variable(inputs, scenario.settings[i].variable)->kind == INPUT_ARGUMENT_COUNT)
            return scenario.settings[i].value;
    return 1;
}

static void add_leads(Campaign *campaign, Count *count, Scenario scenario, bool was_stopped)
{

    const Inputs *inputs = campaign->machine->inputs;
    uint32_t length = inputs->conditions->len;
    const Condition *conditions =
        arena_copy(campaign->arena, inputs->conditions->data, length * sizeof(Condition));
    uint64_t path = 0;
    uint32_t last_open = length;
    while (last_open > 0 && conditions[--last_open].kind == CONDITION_ASSUMED)
        continue;
    for (uint32_t i = 0; i < length; i++) {
        g_hash_table_add(count->sides_taken, GSIZE_TO_POINTER(conditions[i].site));
        /* Both sides of a condition share a key, since a run of either leaves one lead to the
         * other. */
        uint64_t fork = mix(path, conditions[i].site ^ conditions[i].other_site);
        path = mix(path, conditions[i].term);
        if (conditions[i].kind == CONDITION_ASSUMED || !is_new(count, fork))
            continue;
        Lead lead = {scenario, conditions, i, argument_count(inputs, scenario),
                     was_stopped && i == last_open};
        if (count->leads->len < MAX_LEADS)
            g_ptr_array_add(count->leads, arena_copy(campaign->arena, &lead, sizeof lead));
        else
            bound_by_inputs(campaign, count);
    }
}

static void as_race(Arena *arena, Finding *finding, Race race)
{
    Location fault = finding->location;
    const char *rest = strstr(finding->text, ", ");
    finding->text = arena_printf(
        arena, "%.*s, the outcome depends on which message the wildcard %s of rank %u matches:%s",
        (int)(rest - finding->text), finding->text, race.row->name, race.rank, rest + 1);
    finding->group = GROUP_MESSAGE_RACE;
    finding->repair = NULL;
    finding->location = *race.location;
    if (!location_equal(fault, *race.location))
        finding_note(arena, finding, fault, "the failure shows here");
    finding_note(arena, finding, *race.location,
                 "it fails when this matches the message from rank %u, and works in another order; "
                 "name the source, or "
                 "tell the messages apart by their tags",
                 race.sender);
}

/* A wrong argument that other inputs would put right is the user's to avoid, not the program's. */
static bool is_avoidable(Campaign *campaign, Count *count, const Witnessed *witnessed,
                         GArray *retries)
{
    Inputs *inputs = campaign->machine->inputs;
    if (witnessed->avoidable.kind != VALUE_INPUT)
        return false;
    Question question = {(const Condition *)inputs->conditions->data,
                         witnessed->condition_count,
                         inputs_term_of(inputs, witnessed->avoidable, 1),
                         true,
                         true,
                         true};
    Scenario better;
    Solution solution =
        question.goal ? solver_solve(&campaign->solver, &question, &better) : UNDECIDED;
    if (solution == SOLVED && is_new(count, mix(1, question.goal)))
        g_array_append_val(retries, better);
    return solution != UNSOLVABLE;
}

/* Returns whether any of the run's findings stands. */
static bool add_candidates(Campaign *campaign, Count *count, const Explorer *explorer,
                           const ExploreResult *result, GArray *retries)
{
    bool stands = false;
    for (guint i = 0; i < result->witnessed->len; i++) {
        const Witnessed *witnessed = &g_array_index(result->witnessed, Witnessed, i);
        if (is_avoidable(campaign, count, witnessed, retries)) {
            bound_by_inputs(campaign, count);
            continue;
        }
        Candidate candidate = {finding_copy(campaign->arena, witnessed->finding), campaign->runs,
                               witnessed->is_certain};
        if (campaign->request->wants_witnesses)
            candidate.finding->witness =
                recording_trace(explorer, witnessed->path, campaign->result_arena);
        if (witnessed->race.row && result->successes > 0 &&
            candidate.finding->group != GROUP_UNSAFE_SEND)
            as_race(campaign->arena, candidate.finding, witnessed->race);
        g_array_append_val(campaign->candidates, candidate);
        count->has_fault |= candidate.is_certain;
        if (!count->bound)
            count->bound =
                arena_printf(campaign->arena, "a possible fault at %s",
                             machine_place(campaign->machine, candidate.finding->location));
        stands = true;
    }
    return stands;
}

/* The calls that involve another rank, and how many of them have been reached. */
static uint32_t count_exchanges(Net *net, uint32_t *reached)
{
    const GPtrArray *calls = net_calls(net);
    uint32_t total = 0;
    for (guint i = 0; i < calls->len; i++) {
        const Place *place = calls->pdata[i];
        const Row *row = place->row;
        bool is_exchange = row && !(row->flags & (ROW_OPENS | ROW_CLOSES)) &&
                           (row->primitive == DO_TRANSFER || row->primitive == DO_COLLECTIVE ||
                            row->primitive == DO_ACCESS);
        total += is_exchange;
        *reached += is_exchange && place->is_reached;
    }
    return total;
}

/* Set-up turns a run away by ending the job, or by ending before any rank has communicated. */
static bool got_through_set_up(const Campaign *campaign, const ExploreResult *result)
{
    uint32_t reached = 0;
    if (result->successes > 0)
        return result->communicated || count_exchanges(campaign->net, &reached) == 0;
    return result->others > 0 && result->witnessed->len == 0;
}

/* A guard that no term expresses, such as one in floating point, most often wants a larger size. */
static void add_larger_numbers(Inputs *inputs, GArray *retries)
{
    enum { FACTOR = 4, LARGEST_GUESS = 2048 };
    if (!inputs->has_lost_guard)
        return;
    g_autoptr(GArray) settings = g_array_new(false, false, sizeof(Setting));
    for (uint32_t i = 0; i < inputs->variables->len; i++) {
        const Variable *variable = inputs_variable(inputs, i);
        if (variable->kind == INPUT_NUMBER && variable->is_used && variable->value > 0 &&
            variable->value * FACTOR <= LARGEST_GUESS)
            g_array_append_val(settings, ((Setting){i, variable->value * FACTOR}));
    }
    if (settings->len == 0)
        return;
    /* The first setting of a variable is the one that counts. */
    g_array_append_vals(settings, inputs->scenario.settings, inputs->scenario.count);
    Scenario larger = {settings->len,
                       arena_copy(inputs->arena, settings->data, settings->len * sizeof(Setting))};
    g_array_append_val(retries, larger);
}

static ExploreRequest explore_request(const Campaign *campaign, const Count *count, uint64_t steps)
{
    const CheckRequest *request = campaign->request;
    bool wants_all = request->wants_possible || request->wants_verdict;
    Machine *machine = campaign->machine;
    machine->fuel[RELEVANCE_DIRECT] = MAX(steps / count->size / 3, 2 * LEAST_FUEL);
    machine->fuel[RELEVANCE_NUMERIC] = MAX(steps / count->size / 64, LEAST_FUEL);
    return (ExploreRequest){.size = count->size,
                            .arguments = request->arguments,
                            .steps = steps,
                            .doubtful_steps = steps / (wants_all ? 2 : 8),
                            .max_rounds =
                                request->effort == EFFORT_THOROUGH ? THOROUGH_ROUNDS : BUILD_ROUNDS,
                            .stops_at_unknown = request->effort == EFFORT_FILE || !wants_all,
                            .observers = all_observers,
                            .observer_data = request->partners,
                            .records = request->wants_witnesses || request->hear_run,
                            .hear_run = request->hear_run,
                            .hear_failure = request->hear_failure,
                            .listener = request->listener};
}

void count_run(Campaign *campaign, Count *count, Scenario scenario, uint64_t steps)
{
    Machine *machine = campaign->machine;
    uint64_t end = machine->steps + steps;
    campaign->size = count->size;
    set_inputs(campaign, count, scenario);
    ExploreRequest request = explore_request(campaign, count, steps);
    Explorer *explorer = explorer_new(campaign->net, machine, &request);
    const ExploreResult *result = explorer_run(explorer);
    /* What the rounds that were left out would have stored may prevent the fault. Working that out
     * is dear, so it takes a second run, which the first one's budget does not pay for. */
    if (result->found_after_leaving) {
        campaign->budget += machine->steps + steps - end;
        end = machine->steps + steps;
        explorer_free(explorer);
        set_inputs(campaign, count, scenario);
        machine->skips_left_rounds = true;
        explorer = explorer_new(campaign->net, machine, &request);
        result = explorer_run(explorer);
        machine->skips_left_rounds = false;
    }
    campaign->runs++;
    machine->steps += 500;

    g_autoptr(GArray) retries = g_array_new(false, false, sizeof(Scenario));
    if (!count->bound)
        count->bound = result->bound;
    uint64_t used = machine->steps - (end - steps);
    /* A run that the budget cut short has not passed, unless it got further than those that failed.
     */
    bool passes =
        add_candidates(campaign, count, explorer, result, retries) ||
        (got_through_set_up(campaign, result) && (used < steps || used > 2 * count->failing_steps));
    if (!passes && used < steps)
        count->failing_steps = MAX(count->failing_steps, used);
    if (passes && machine->inputs->is_pinned)
        bound_by_inputs(campaign, count);
    if (passes && !count->passes) {
        count->passing = scenario;
        count->first_steps = used;
    }
    if (!count->was_run)
        count->exit_location = result->exit_location;
    count->passes |= passes;
    count->was_run = true;
    count->is_pinned |= machine->inputs->is_pinned;
    add_leads(campaign, count, scenario, !passes);
    if (!passes && !count->passes)
        add_larger_numbers(machine->inputs, retries);
    explorer_free(explorer);
    if (retries->len > 0 && machine->steps < end)
        count_run(campaign, count, g_array_index(retries, Scenario, 0), end - machine->steps);
}

/* Short command lines and untaken sides come first, and before them the guard that stopped a run.
 */
static int lead_cost(const Count *count, const Lead *lead)
{
    enum { PER_ARGUMENT = 4, REPEAT_PENALTY = 8, GUARD_BONUS = 9 };
    bool is_repeat = g_hash_table_contains(
        count->sides_taken, GSIZE_TO_POINTER(lead->conditions[lead->kept].other_site));
    return PER_ARGUMENT * (int)lead->arguments + (is_repeat ? REPEAT_PENALTY : 0) -
           (lead->is_guard ? GUARD_BONUS : 0);
}

static bool has_numbers(const Inputs *inputs)
{
    for (uint32_t i = 0; i < inputs->variables->len; i++)
        if (inputs_variable(inputs, i)->kind == INPUT_NUMBER)
            return true;
    return false;
}

bool count_follow_lead(Campaign *campaign, Count *count, uint64_t steps)
{
    if (count->leads->len == 0)
        return false;
    guint best = 0;
    for (guint i = 1; i < count->leads->len; i++)
        if (lead_cost(count, count->leads->pdata[i]) <= lead_cost(count, count->leads->pdata[best]))
            best = i;
    campaign->machine->steps += 4UL * count->leads->len;
    const Lead *lead = g_ptr_array_steal_index(count->leads, best);
    const Condition *flipped = &lead->conditions[lead->kept];
    Question question = {lead->conditions,
                         lead->kept,
                         flipped->term,
                         false,
                         flipped->kind == CONDITION_LOOP,
                         (campaign->request->wants_verdict && !count->bound) ||
                             (!count->passes && lead->is_guard)};
    set_inputs(campaign, count, lead->from);
    Scenario scenario;
    Solution solution = solver_solve(&campaign->solver, &question, &scenario);
    if (solution == SOLVED)
        count_run(campaign, count, scenario, steps);
    else if (solution == UNDECIDED ||
             (question.only_usual_numbers && has_numbers(campaign->machine->inputs)))
        bound_by_inputs(campaign, count);
    return true;
}
