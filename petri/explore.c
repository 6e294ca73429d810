/* The search: run a marking until it must branch, go on with the first alternative, and queue the
 * rest. Taking them up oldest first varies the early choices before the budget ends. */
#include "petri/one_sided.h"
#include "petri/recorder.h"

enum { MAX_BRANCHES = 20000, MAX_WAITING_SLOTS = 1 << 26 };

typedef struct {
    Marking *marking;
    Choice choice;
    uint64_t slots; /* of the stacks that no earlier branch shares */
} Branch;

Machine *explorer_machine(const Explorer *explorer)
{
    return explorer->machine;
}

void *explorer_observer_data(const Explorer *explorer)
{
    return explorer->request.observer_data;
}

Arena *explorer_arena(const Explorer *explorer)
{
    return explorer->arena;
}

const Vocabulary *explorer_vocabulary(const Explorer *explorer)
{
    return explorer->vocabulary;
}

const Registry *explorer_registry(const Explorer *explorer)
{
    return explorer->net->registry;
}

void explorer_wake(Explorer *explorer, uint32_t rank)
{
    if (explorer->is_on_agenda[rank])
        return;
    explorer->is_on_agenda[rank] = true;
    explorer->agenda[(explorer->agenda_first + explorer->agenda_count++) % explorer->request.size] =
        rank;
}

bool explorer_emit(Explorer *explorer, Event event)
{
    if (explorer->is_looking_ahead)
        return true;
    event.marking = explorer->marking;
    bool outer = explorer->is_fatal;
    explorer->is_fatal = false;
    const Event *outer_event = explorer->heard;
    explorer->heard = &event;
    for (Observer *const *observer = explorer->request.observers; *observer && !explorer->is_fatal;
         observer++)
        (*observer)(explorer, &event);
    bool is_fatal = explorer->is_fatal;
    explorer->is_fatal = outer;
    explorer->heard = outer_event;
    return !is_fatal;
}

void explorer_doubt(Explorer *explorer)
{
    History *history = explorer->marking->history;
    if (history->doubt && history->doubt->side_count == UINT32_MAX)
        return;
    Doubt *doubt = ARENA_NEW(explorer->arena, Doubt, 1);
    *doubt = (Doubt){history->doubt, doubt, UINT32_MAX};
    history->doubt = doubt;
}

void explorer_stop_rank(Explorer *explorer, uint32_t rank)
{
    own_rank(explorer, rank)->status = RANK_STOPPED;
}

Moment rank_tick(Explorer *explorer, Rank *rank)
{
    if (!explorer->keeps_clocks)
        return (Moment){0};
    Moment now = rank_now(rank);
    clock_note(&rank->clock, now);
    explorer->machine->steps += rank->clock->size / 4;
    return now;
}

void explorer_settle(Explorer *explorer)
{
    while (explorer->agenda_count > 0 || threads_resume_paused(explorer)) {
        uint32_t rank = explorer->agenda[explorer->agenda_first];
        explorer->agenda_first = (explorer->agenda_first + 1) % explorer->request.size;
        explorer->agenda_count--;
        explorer->is_on_agenda[rank] = false;
        fire_rank(explorer, rank);
        long_loop_consider(explorer);
    }
}

static void observe_access(void *data, Process *process, Access access)
{
    Explorer *explorer = data;
    if (explorer->current != process->rank)
        return;
    Event event = {EVENT_ACCESS,
                   .rank = process->rank,
                   .access = access.kind,
                   .address = access.address,
                   .length = access.length,
                   .period = access.period,
                   .width = access.width,
                   .is_certain = access.is_certain};
    explorer_emit(explorer, event);
    if (peek_rank(explorer, process->rank)->ledger)
        duties_hear_access(explorer, &event);
    if (explorer->keeps_touches)
        touches_hear_access(explorer, &event);
}

/* Whether these sends are right depends on what their rank knows of the receiver. */
static bool uses_ready_or_buffered_mode(const Net *net)
{
    for (SymbolId id = 0; id < program_symbol_count(net->program); id++) {
        const Row *row = registry_row(net->registry, id);
        if (row && (row->form == SEND_READY || row->form == SEND_BUFFERED))
            return true;
    }
    return false;
}

Explorer *explorer_new(Net *net, Machine *machine, const ExploreRequest *request)
{
    Arena *arena = arena_new();
    const Vocabulary *vocabulary = registry_vocabulary(net->registry);
    uint32_t *ranks = ARENA_NEW(arena, uint32_t, request->size);
    for (uint32_t rank = 0; rank < request->size; rank++)
        ranks[rank] = rank;
    Communicator world = {.members = members_new(arena, ranks, request->size)};
    Explorer *explorer = ARENA_NEW(arena, Explorer, 1);
    *explorer = (Explorer){
        .arena = arena,
        .net = net,
        .machine = machine,
        .vocabulary = vocabulary,
        .request = *request,
        .result.witnessed = g_array_new(false, false, sizeof(Witnessed)),
        .world = arena_copy(arena, &world, sizeof world),
        .selves = ARENA_NEW(arena, const Communicator *, request->size),
        .predefined_types = ARENA_NEW(arena, const Datatype *, vocabulary->predefined_count),
        .keeps_clocks = uses_ready_or_buffered_mode(net),
        .element_types = g_hash_table_new(NULL, NULL),
        .teams = g_hash_table_new(NULL, NULL),
        .agenda = ARENA_NEW(arena, uint32_t, request->size),
        .is_on_agenda = ARENA_NEW(arena, bool, request->size),
        .packings = g_ptr_array_new_with_free_func((GDestroyNotify)call_unref),
        .visited = g_hash_table_new(NULL, NULL),
        .chosen_results = g_hash_table_new(NULL, NULL),
        .doubted = g_array_new(false, false, sizeof(Report)),
    };
    for (Word word = 0; word < WORD_COUNT; word++)
        explorer->words[word] = constant_value(vocabulary->words[word]);
    contention_survey(explorer);
    explorer->keeps_clocks |= explorer->keeps_touches;
    return explorer;
}

static void branch_free(void *branch)
{
    marking_free(((Branch *)branch)->marking);
    g_free(branch);
}

void explorer_free(Explorer *explorer)
{
    g_queue_clear_full(&explorer->pending, branch_free);
    g_queue_clear_full(&explorer->doubtful, branch_free);
    g_hash_table_unref(explorer->visited);
    g_hash_table_unref(explorer->element_types);
    g_hash_table_unref(explorer->teams);
    g_ptr_array_unref(explorer->packings);
    g_hash_table_unref(explorer->chosen_results);
    g_array_unref(explorer->doubted);
    g_array_unref(explorer->result.witnessed);
    arena_free(explorer->arena);
}

static Marking *initial_marking(Explorer *explorer)
{
    uint32_t size = explorer->request.size;
    Marking *marking = g_new(Marking, 1);
    *marking = (Marking){size, g_new(Rank *, size), g_ptr_array_new(), 1, 0, g_new0(History, 1)};
    Process *first = process_new(explorer->machine, explorer->request.arguments);
    for (uint32_t rank = size; rank-- > 0;) {
        marking->ranks[rank] =
            rank_new(rank == 0 ? first : process_clone(explorer->machine, first));
        marking->ranks[rank]->process->rank = rank;
        marking->ranks[rank]->worker.actor = rank;
        marking->ranks[rank]->symmetric_library.kind = HANDLE_SYMMETRIC_PROCESS;
        marking->ranks[rank]->sharing = explorer->keeps_touches ? sharing_new() : NULL;
    }
    for (uint32_t rank = 0; rank < size; rank++)
        explorer_wake(explorer, rank);
    return marking;
}

static void queue_branch(Explorer *explorer, const Choice *choice)
{
    if (explorer->pending.length + explorer->doubtful.length >= MAX_BRANCHES) {
        machine_bound(explorer->machine,
                      "%d of the alternatives at wildcards and unknown conditions", MAX_BRANCHES);
        return;
    }
    uint64_t slots = 0;
    for (uint32_t rank = 0; rank < explorer->marking->size; rank++)
        if (peek_rank(explorer, rank)->references == 1)
            slots += peek_rank(explorer, rank)->process->slot_capacity;
    if (explorer->waiting_slots + slots > MAX_WAITING_SLOTS) {
        machine_bound(explorer->machine, "as many alternatives as fit in memory");
        return;
    }
    explorer->waiting_slots += slots;
    Branch *branch = g_new(Branch, 1);
    *branch = (Branch){marking_clone(explorer->machine, explorer->marking), *choice, slots};
    branch->marking->history = g_memdup2(explorer->marking->history, sizeof(History));
    bool is_doubtful = choice->doubt || branch->marking->history->doubt;
    g_queue_push_tail(is_doubtful ? &explorer->doubtful : &explorer->pending, branch);
}

static bool is_new_marking(Explorer *explorer)
{
    const Marking *marking = explorer->marking;
    uint64_t hash = mix(marking_hash(explorer->machine, marking).exact,
                        marking->history->decision_hash + (marking->history->doubt != NULL));
    /* How often a rank has polled in vain decides what it may do next. */
    for (uint32_t rank = 0; rank < marking->size; rank++)
        if (marking->ranks[rank]->polled_at == marking->firings)
            hash = mix(hash, (uint64_t)rank << 32 | marking->ranks[rank]->poll_count);
    for (uint32_t rank = 0; explorer->keeps_touches && rank < marking->size; rank++) {
        const Sharing *sharing = marking->ranks[rank]->sharing;
        hash = mix(hash, sharing->spin.since == marking_changes(marking, sharing) &&
                             sharing->spin.count > 1);
    }
    return g_hash_table_add(explorer->visited, GSIZE_TO_POINTER(hash));
}

typedef enum { PATH_OPEN, PATH_MERGED, PATH_SUCCEEDED, PATH_FAILED, PATH_STOPPED } PathEnd;

static PathEnd ending(Explorer *explorer)
{
    uint32_t done = 0;
    bool is_stopped = false;
    for (uint32_t index = 0; index < explorer->marking->size; index++) {
        const Rank *rank = peek_rank(explorer, index);
        if (rank->status == RANK_FAILED ||
            (rank->status == RANK_DONE && !explorer->result.exit_location))
            explorer->result.exit_location = process_location(explorer->machine, rank->process);
        if (rank->status == RANK_FAILED)
            return PATH_FAILED;
        done += rank->status == RANK_DONE;
        is_stopped |= rank->status == RANK_STOPPED;
    }
    return is_stopped ? PATH_STOPPED : done == explorer->marking->size ? PATH_SUCCEEDED : PATH_OPEN;
}

/* Takes one step from a marking at which nothing is certain to fire. */
static PathEnd choose(Explorer *explorer, GArray *choices)
{
    g_array_set_size(choices, 0);
    if (has_deciding_rank(explorer) && long_loop_resolve(explorer))
        return PATH_OPEN;
    if (decisions_find(explorer, choices)) {
        if (choices->len == 0)
            return PATH_MERGED;
    } else {
        choices_find(explorer, choices);
        if (choices->len == 0)
            threads_find_choices(explorer, choices);
    }
    if (choices->len == 0) {
        bool goes_on =
            ending(explorer) != PATH_OPEN || long_loop_resolve(explorer) || stall_resolve(explorer);
        return goes_on ? PATH_OPEN : PATH_STOPPED;
    }
    if (choices->len > 1 && !is_new_marking(explorer))
        return PATH_MERGED;
    for (guint i = 1; i < choices->len; i++)
        queue_branch(explorer, &g_array_index(choices, Choice, i));
    choice_take(explorer, &g_array_index(choices, Choice, 0));
    return PATH_OPEN;
}

static void tell_listener(Explorer *explorer, PathEnd end)
{
    const ExploreRequest *request = &explorer->request;
    bool is_real_failure = end == PATH_FAILED && !explorer->marking->history->doubt &&
                           !explorer->marking->history->left_a_loop;
    if (!(end == PATH_SUCCEEDED && request->hear_run) &&
        !(is_real_failure && request->hear_failure))
        return;
    Arena *arena = arena_new();
    const Trace *run = recording_trace(explorer, recording_so_far(explorer), arena);
    if (is_real_failure)
        request->hear_failure(request->listener, run, explorer->result.exit_location);
    else
        request->hear_run(request->listener, run);
    arena_free(arena);
}

static void run_path(Explorer *explorer)
{
    Machine *machine = explorer->machine;
    g_autoptr(GArray) choices = g_array_new(false, false, sizeof(Choice));
    uint64_t limit = machine->step_limit, doubted_from = UINT64_MAX;
    PathEnd end = PATH_OPEN;
    while (end == PATH_OPEN) {
        if (explorer->marking->history->doubt && doubted_from == UINT64_MAX) {
            doubted_from = machine->steps;
            machine->step_limit = MIN(limit, machine->steps + explorer->doubtful_steps);
        }
        explorer_settle(explorer);
        end = machine->steps >= machine->step_limit ? PATH_STOPPED : ending(explorer);
        if (end == PATH_OPEN)
            end = choose(explorer, choices);
    }
    if (machine->steps >= machine->step_limit) {
        const Location *at = process_location(machine, peek_rank(explorer, 0)->process);
        machine_bound(machine, "the budget ended at %s",
                      machine_place(machine, at ? *at : (Location){0}));
    }
    if (doubted_from != UINT64_MAX)
        explorer->doubtful_steps -= MIN(explorer->doubtful_steps, machine->steps - doubted_from);
    machine->step_limit = limit;

    if (end == PATH_SUCCEEDED)
        explorer_emit(explorer, (Event){.kind = EVENT_TERMINATED});
    tell_listener(explorer, end);
    bool is_clean = reports_commit(explorer, end == PATH_STOPPED);
    explorer->result.successes += end == PATH_SUCCEEDED && is_clean;
    explorer->result.failures += end == PATH_FAILED;
    explorer->result.others += end == PATH_STOPPED || (end == PATH_SUCCEEDED && !is_clean);
    if (end == PATH_STOPPED && is_clean)
        machine_bound(machine, "a path that could not be followed to its end");
    marking_free(explorer->marking);
}

static Branch *next_branch(Explorer *explorer)
{
    Machine *machine = explorer->machine;
    GQueue *queue = explorer->pending.length > 0 ? &explorer->pending : &explorer->doubtful;
    if (queue->length == 0)
        return NULL;
    if (machine->steps < machine->step_limit &&
        (queue == &explorer->pending || explorer->doubtful_steps > 0)) {
        Branch *next = g_queue_pop_head(queue);
        explorer->waiting_slots -= next->slots;
        return next;
    }
    const Branch *left = g_queue_peek_head(queue);
    const Location *at =
        process_location(machine, left->marking->ranks[left->choice.rank]->process);
    machine_bound(machine, "the budget ended before every %s at %s was tried",
                  left->choice.kind == CHOOSE_SIDE ? "side of the branch" : "order of events",
                  machine_place(machine, at ? *at : (Location){0}));
    return NULL;
}

void explorer_begin(Explorer *explorer)
{
    Machine *machine = explorer->machine;
    uint64_t steps = explorer->request.steps;
    machine->hooks = (MachineHooks){explorer, answer_in_skipped_code, observe_access};
    machine->bound = machine->lesser_bound = NULL;
    machine->step_limit = machine->steps + steps;
    explorer->impatient_at = machine->steps + steps / 3;
    explorer->doubtful_steps = explorer->request.doubtful_steps;
    explorer->marking = initial_marking(explorer);
}

const ExploreResult *explorer_run(Explorer *explorer)
{
    Machine *machine = explorer->machine;
    explorer_begin(explorer);
    run_path(explorer);
    /* If one path could afford its loops, it is the many paths that use the budget up. */
    if (!explorer->has_left_a_loop)
        explorer->impatient_at = UINT64_MAX;
    for (Branch *branch; (branch = next_branch(explorer)); g_free(branch)) {
        explorer->marking = branch->marking;
        choice_take(explorer, &branch->choice);
        run_path(explorer);
    }
    explorer->result.bound = machine->bound ? machine->bound : machine->lesser_bound;
    return &explorer->result;
}
