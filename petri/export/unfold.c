/* Plays the unfolded net from its initial marking, until every step that can fire has been made. */
#include "petri/export/unfolder.h"

#include <malloc.h>

enum {
    DEFAULT_STEPS = 200000000,
    LEAST_FUEL = 16000,
    MAX_TRANSITIONS = 100000,
    MAX_MARKINGS = 2000000,
    MAX_MEBIBYTES = 1024,
    STATES_BETWEEN_WEIGHINGS = 128,
};

void unfolder_refuse(Unfolder *unfolder, const Location *where, const char *format, ...)
{
    if (unfolder->refusal)
        return;
    va_list arguments;
    va_start(arguments, format);
    unfolder->refusal = arena_vprintf(unfolder->arena, format, arguments);
    va_end(arguments);
    if (where && where->file)
        unfolder->refusal =
            arena_printf(unfolder->arena, "at %s, %s", machine_place(unfolder->machine, *where),
                         unfolder->refusal);
}

static bool is_within_memory(const Row *row)
{
    return row->handle == HANDLE_WINDOW || row_has(row, ROLE_WINDOW) ||
           (row->flags & ROW_SYMMETRIC);
}

static void survey(Unfolder *unfolder, Net *net)
{
    for (SymbolId id = 0; id < program_symbol_count(net->program); id++) {
        const Row *row = registry_row(net->registry, id);
        unfolder->has_cancellations |= row && row->primitive == DO_CANCEL;
        unfolder->has_matched_probes |= row && row->handle == HANDLE_MESSAGE;
    }
    if (!unfolder->explorer->keeps_touches)
        return;
    const Location *where = NULL;
    for (guint i = 0; i < net_calls(net)->len; i++) {
        const Place *place = net_calls(net)->pdata[i];
        const Location *at = &place->function->locations[place->instruction->location];
        if (place->row && is_within_memory(place->row))
            unfolder_refuse(unfolder, at,
                            "%s belongs to one-sided communication, where ranks share memory",
                            place->row->name);
        where = where ? where : at;
    }
    unfolder_refuse(unfolder, where,
                    registry_has_teams(net->registry)
                        ? "the program calls MPI from threads, which share memory"
                        : "the program has one-sided communication, where ranks share memory");
}

/* A rank that runs alone never sees its buffered messages leave, so their room is not checked. */
static void observe(Explorer *explorer, const Event *event)
{
    Unfolder *unfolder = explorer_observer_data(explorer);
    const Call *call = event->kind == EVENT_START  ? event->other
                       : event->kind == EVENT_CALL ? event->call
                                                   : NULL;
    if (call && call->row->form == SEND_BUFFERED &&
        peek_rank(explorer, event->rank)->attached_size.bits != 0)
        return;
    explorer->request.observer_data = NULL;
    for (Observer *const *observer = unfolder->request->observers; *observer && !explorer->is_fatal;
         observer++)
        (*observer)(explorer, event);
    explorer->request.observer_data = unfolder;
}

static void begin(Unfolder *unfolder)
{
    Explorer *explorer = unfolder->explorer;
    uint32_t size = unfolder->request->size;
    explorer->is_alone = true;
    explorer_begin(explorer);
    Marking *initial = explorer->marking;
    unfolder->idle = marking_clone(unfolder->machine, initial);
    unfolder->idle->history = NULL;
    for (uint32_t rank = 0; rank < size; rank++)
        marking_rank(unfolder->machine, unfolder->idle, rank)->status = RANK_DONE;
    unfolder->starts = ARENA_NEW(unfolder->arena, LocalState *, size);
    for (uint32_t rank = 0; rank < size; rank++)
        unfolder->starts[rank] = state_start(unfolder, initial, rank);
    unfolder->at = arena_copy(unfolder->arena, (void *)unfolder->starts, size * sizeof(void *));
    marking_free(initial);
}

/* A marking's hash is that of its places, combined so that a step can update it. */
static uint64_t hash_after(uint64_t hash, const Step *step)
{
    if (step->from)
        hash ^= step->from->leader->hash.exact ^ step->to->leader->hash.exact;
    for (const Link *link = step->links; link < step->links + step->link_count; link++)
        if (link->kind == LINK_TAKES || link->kind == LINK_GIVES)
            hash ^= link->stage->key;
    return hash;
}

static void fire(Unfolder *unfolder, const Step *step)
{
    if (step->from)
        unfolder->at[step->from->rank] = step->to->leader;
    for (const Link *link = step->links; link < step->links + step->link_count; link++)
        if (link->kind == LINK_TAKES || link->kind == LINK_GIVES)
            link->stage->posting->token = link->kind == LINK_GIVES ? link->stage : NULL;
}

/* Each rank's state, and then the tokens of its open postings. */
static GPtrArray *save_marking(const Unfolder *unfolder)
{
    GPtrArray *saved = g_ptr_array_new();
    for (uint32_t rank = 0; rank < unfolder->request->size; rank++) {
        LocalState *state = unfolder->at[rank];
        g_ptr_array_add(saved, state);
        for (uint32_t i = 0; i < state->open_count; i++)
            g_ptr_array_add(saved, state->open[i].posting->token);
    }
    return saved;
}

static void load_marking(Unfolder *unfolder, const GPtrArray *saved)
{
    for (uint32_t rank = 0; rank < unfolder->request->size; rank++)
        for (uint32_t i = 0; i < unfolder->at[rank]->open_count; i++)
            unfolder->at[rank]->open[i].posting->token = NULL;
    for (uint32_t rank = 0, next = 0; rank < unfolder->request->size; rank++) {
        LocalState *state = unfolder->at[rank] = saved->pdata[next++];
        for (uint32_t i = 0; i < state->open_count; i++)
            state->open[i].posting->token = saved->pdata[next++];
    }
}

static void note_dead_marking(Unfolder *unfolder)
{
    bool is_done = true;
    for (uint32_t rank = 0; rank < unfolder->request->size; rank++) {
        if (state_rank(unfolder->at[rank])->status == RANK_FAILED)
            return;
        is_done &= state_rank(unfolder->at[rank])->status == RANK_DONE;
    }
    unfolder->facts->can_finish |= is_done;
    unfolder->facts->can_hang |= !is_done;
}

/* Every local state is kept, and steps are a poor measure of how much that is. */
static bool is_out_of_memory(Unfolder *unfolder)
{
    guint states = g_hash_table_size(unfolder->states);
    if (states < unfolder->weighed_states + STATES_BETWEEN_WEIGHINGS)
        return false;
    unfolder->weighed_states = states;
    struct mallinfo2 heap = mallinfo2();
    return (heap.uordblks + heap.hblkhd) >> 20 > MAX_MEBIBYTES;
}

static void check_size(Unfolder *unfolder, uint32_t rank, guint markings)
{
    const Machine *machine = unfolder->machine;
    const Location *where = process_location(machine, state_rank(unfolder->at[rank])->process);
    const char *advice = "try fewer processes, or a shorter run with --spmd-args";
    if (unfolder->listed->len > MAX_TRANSITIONS)
        unfolder_refuse(unfolder, where, "the net grows past %d transitions; %s", MAX_TRANSITIONS,
                        advice);
    else if (markings > MAX_MARKINGS)
        unfolder_refuse(unfolder, where, "finding all transitions takes more than %d markings; %s",
                        MAX_MARKINGS, advice);
    else if (is_out_of_memory(unfolder))
        unfolder_refuse(unfolder, where, "the ranks' states take more than %d MiB; %s",
                        MAX_MEBIBYTES, advice);
    else if (machine->steps >= machine->step_limit)
        unfolder_refuse(unfolder, where, "the budget ended; raise --spmd-steps, or %s", advice);
}

typedef struct {
    GPtrArray *marking;
    const Step *step;
    uint64_t hash; /* after it */
} Alternative;

static void alternative_clear(void *alternative)
{
    g_ptr_array_unref(((Alternative *)alternative)->marking);
}

static void play(Unfolder *unfolder)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(Alternative));
    g_array_set_clear_func(waiting, alternative_clear);
    uint32_t rank = 0;
    for (uint64_t hash = 0; !unfolder->refusal;) {
        steps_find(unfolder, &rank, steps);
        check_size(unfolder, rank, g_hash_table_size(seen));
        if (steps->len == 0)
            note_dead_marking(unfolder);
        g_autoptr(GPtrArray) saved = save_marking(unfolder);
        for (guint i = 0; i < steps->len; i++) {
            Alternative alternative = {saved, steps->pdata[i], hash_after(hash, steps->pdata[i])};
            if (g_hash_table_add(seen, GSIZE_TO_POINTER(alternative.hash))) {
                g_ptr_array_ref(saved);
                g_array_append_val(waiting, alternative);
            }
        }
        if (waiting->len == 0)
            return;
        const Alternative *next = &g_array_index(waiting, Alternative, waiting->len - 1);
        if (next->marking != saved)
            load_marking(unfolder, next->marking);
        fire(unfolder, next->step);
        hash = next->hash;
        g_array_set_size(waiting, waiting->len - 1);
    }
}

static const char *name_inputs(const Unfolder *unfolder, Arena *arena)
{
    char *const *arguments = unfolder->request->arguments;
    const char *others = inputs_describe(unfolder->machine->inputs, arena);
    if (!arguments || !*arguments)
        return others ? others : "no arguments";
    g_autofree char *line = g_strjoinv(" ", (char **)arguments);
    return arena_printf(arena, "arguments '%s'%s%s", line, others ? " and " : "",
                        others ? others : "");
}

static NetDescription *unfold(Unfolder *unfolder, Net *net)
{
    survey(unfolder, net);
    if (unfolder->refusal)
        return NULL;
    begin(unfolder);
    play(unfolder);
    marking_free(unfolder->idle);
    if (unfolder->refusal)
        return NULL;
    NetDescription *description = description_new(unfolder->request->size);
    const Inputs *inputs = unfolder->machine->inputs;
    unfolder->facts->reads_inputs = inputs->conditions->len > 0 || inputs->is_pinned;
    description->inputs = name_inputs(unfolder, description->arena);
    unfolder_describe(unfolder, description);
    return description;
}

NetDescription *net_unfold(Program *program, const UnfoldRequest *request, UnfoldFacts *facts,
                           GError **error)
{
    static Observer *const observers[] = {observe, NULL};
    Registry *registry = registry_new(program);
    Analyses *analyses = analyses_new(program, registry);
    Net *net = net_new(program, registry, analyses);
    Machine *machine = machine_new(program, registry, analyses);
    *facts = (UnfoldFacts){0};
    Unfolder unfolder = {.arena = arena_new(),
                         .request = request,
                         .machine = machine,
                         .states = g_hash_table_new_full(NULL, NULL, NULL, state_free),
                         .postings = g_hash_table_new_full(NULL, NULL, NULL, posting_free),
                         .stages = g_hash_table_new(NULL, NULL),
                         .steps = g_hash_table_new(NULL, NULL),
                         .listed = g_ptr_array_new(),
                         .facts = facts};
    ExploreRequest run = {.size = request->size,
                          .arguments = request->arguments,
                          .steps = request->steps ? request->steps : DEFAULT_STEPS,
                          .stops_at_unknown = true,
                          .observers = observers,
                          .observer_data = &unfolder};
    /* As in the first run of a check */
    machine->fuel[RELEVANCE_DIRECT] = MAX(run.steps / run.size / 3, LEAST_FUEL);
    machine->fuel[RELEVANCE_NUMERIC] = MAX(run.steps / run.size / 64, LEAST_FUEL / 2);
    inputs_begin_run(machine->inputs, (Scenario){0}, 2L * run.size);
    unfolder.explorer = explorer_new(net, machine, &run);

    NetDescription *description = unfold(&unfolder, net);
    if (!description)
        g_set_error(error, EXPORT_ERROR, 0, "cannot unfold the net: %s", unfolder.refusal);
    g_hash_table_unref(unfolder.states);
    g_hash_table_unref(unfolder.postings);
    g_hash_table_unref(unfolder.stages);
    g_hash_table_unref(unfolder.steps);
    g_ptr_array_unref(unfolder.listed);
    explorer_free(unfolder.explorer);
    arena_free(unfolder.arena);
    machine_free(machine);
    net_free(net);
    analyses_free(analyses);
    registry_free(registry);
    return description;
}
