/* The backward slice, on the shared solver and over the solved facts.
 *
 * Every register, block, instruction and cell has a level that only rises. Raising one schedules
 * it, and running it raises what it depends on. Instances are sliced apart, and merged by function
 * only for the answer.
 *
 * An instance that several calls share has two levels for each item, as in the two phases of
 * Horwitz, Reps and Binkley: what is needed only for its result reaches the arguments of just those
 * calls whose result is needed. */
#include "analysis/slice.h"

#include "analysis/accesses.h"
#include "analysis/analysis.h"
#include "analysis/control.h"
#include "analysis/payloads.h"
#include "analysis/state.h"

#include <string.h>

enum { STEPS_PER_ITEM = 8 };

/* What a level belongs to. Each instance has one item for each of its registers, and so on. */
typedef enum {
    ITEM_REGISTER, /* its value is needed */
    ITEM_BLOCK,    /* it matters whether it runs */
    ITEM_BRANCH,   /* it matters which way its terminator goes */
    ITEM_OUTPUT,   /* by call: what the library computes there is needed */
    ITEM_KIND_COUNT
} ItemKind;

typedef enum { FOR_ANY_CALL, FOR_RESULT, PURPOSE_COUNT } Purpose;

typedef struct Slice {
    Facts *facts;
    Payloads *payloads;
    Solver *solver;
    uint32_t *first_item;             /* by instance, and one more; the cells come after them */
    uint32_t cell_count;              /* of those that existed when the writers were listed */
    uint8_t (*levels)[PURPOSE_COUNT]; /* Relevance, by item */
    Purpose purpose;                  /* of the item that is running */
    uint8_t *effects;         /* Relevance, by instance: whether it matters that it is called */
    uint8_t anywhere_written; /* the level of the stores to unknown places */
    bool gave_up;
} Slice;

static uint32_t item_count(const Function *function, ItemKind kind)
{
    return kind == ITEM_REGISTER ? function->register_count
           : kind == ITEM_OUTPUT ? function->instruction_count
                                 : function->block_count;
}

static uint32_t item_of(const Slice *slice, const Instance *instance, ItemKind kind, uint32_t index)
{
    for (ItemKind before = 0; before < kind; before++)
        index += item_count(instance->function, before);
    return slice->first_item[instance->number] + index;
}

static uint32_t first_cell_item(const Slice *slice)
{
    return slice->first_item[facts_instance_count(slice->facts)];
}

/* Dependences mostly lead backwards, and the solver sweeps forwards. */
static uint32_t mirrored(const Slice *slice, uint32_t number)
{
    return first_cell_item(slice) + slice->cell_count - 1 - number;
}

static void raise_item(Slice *slice, uint32_t item, Purpose purpose, Relevance level)
{
    if (slice->levels[item][purpose] < level) {
        slice->levels[item][purpose] = (uint8_t)level;
        solver_schedule(slice->solver, (mirrored(slice, item) * PURPOSE_COUNT) + purpose);
    }
}

static void need(Slice *slice, const Instance *instance, ItemKind kind, uint32_t index,
                 Relevance level)
{
    raise_item(slice, item_of(slice, instance, kind, index), slice->purpose, level);
}

/* A question about code that is never reached may add a cell, which nothing writes. */
static void need_cell(Slice *slice, const Cell *cell, Relevance level)
{
    if (cell->number < slice->cell_count)
        raise_item(slice, first_cell_item(slice) + cell->number, FOR_ANY_CALL, level);
}

/* A float that is computed from bulk data can be had only by running the numerics. */
static Relevance level_for(Slice *slice, const Instance *instance, Operand operand, Relevance level)
{
    bool is_numeric = !operand_is_constant(operand) &&
                      instance->function->registers[operand].type.kind == SCALAR_FLOAT &&
                      (facts_ask(slice->facts, instance, operand).sources & SOURCE_ELEMENTS);
    return is_numeric ? MIN(level, RELEVANCE_NUMERIC) : level;
}

static void need_operand(Slice *slice, const Instance *instance, Operand operand, Relevance level)
{
    if (!operand_is_constant(operand))
        need(slice, instance, ITEM_REGISTER, (uint32_t)operand,
             level_for(slice, instance, operand, level));
}

typedef struct {
    Slice *slice;
    const Instance *instance;
    Relevance level;
} OperandNeed;

static void visit_operand(Operand operand, void *data)
{
    const OperandNeed *visit = data;
    need_operand(visit->slice, visit->instance, operand, visit->level);
}

static void need_operands(Slice *slice, Site site, Relevance level)
{
    OperandNeed visit = {slice, site.instance, level};
    instruction_each_operand(site.instance->function, site_instruction(site), visit_operand,
                             &visit);
}

static void need_contents(Slice *slice, const Instance *instance, Access access, Relevance level)
{
    for (CellWalk walk = cell_walk(slice->facts, instance, access); cell_walk_next(&walk);)
        need_cell(slice, walk.cell, level);
}

static void need_deciders(Slice *slice, const Instance *instance, uint32_t block, Relevance level)
{
    const Flow *flow = instance->flow;
    for (uint32_t i = flow->first_decider[block]; i < flow->first_decider[block + 1]; i++)
        need(slice, instance, ITEM_BRANCH, flow->deciders[i], level);
}

static void need_to_run(Slice *slice, Site site, Relevance level)
{
    need(slice, site.instance, ITEM_BLOCK, site_block(site), level);
}

static void need_target(Slice *slice, Site call, Relevance level)
{
    need_operand(slice, call.instance, site_instruction(call)->a, level);
}

static void run_block(Slice *slice, const Instance *instance, uint32_t block, Relevance level)
{
    need_deciders(slice, instance, block, level);
    if (slice->effects[instance->number] >= level)
        return;
    slice->effects[instance->number] = (uint8_t)level;
    for (const CallLink *link = instance->callers; link; link = link->next_caller) {
        need_to_run(slice, link->caller, level);
        need_target(slice, link->caller, level);
    }
}

static void run_branch(Slice *slice, const Instance *instance, uint32_t block, Relevance level)
{
    if (block_branches(instance->function, block))
        need_operand(slice, instance, block_terminator(instance->function, block)->a, level);
    need_deciders(slice, instance, block, level);
}

static void need_phi(Slice *slice, Site site, Relevance level)
{
    const Instance *instance = site.instance;
    const Function *function = instance->function;
    uint32_t b = site_block(site);
    const Block *block = &function->blocks[b];
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        uint32_t before = block->predecessors[i];
        if (!instance_takes(instance, b, i))
            continue;
        need_operand(slice, instance, function->operands[site_instruction(site)->extra + i], level);
        need_deciders(slice, instance, before, level);
        if (flow_has_choice(instance->flow, function, before))
            need(slice, instance, ITEM_BRANCH, before, level);
    }
}

/* Passes what a shared callee's result needs of a parameter to a call whose result is needed. */
static void need_argument_for_result(Slice *slice, const CallLink *link, uint32_t parameter)
{
    const Instruction *call = site_instruction(link->caller);
    const Instance *caller = link->caller.instance;
    Relevance wanted =
        slice->levels[item_of(slice, link->callee, ITEM_REGISTER, parameter)][FOR_RESULT];
    Operand argument = 0;
    if (!wanted || !link_argument(link, parameter, &argument))
        return;
    Purpose running = slice->purpose;
    for (uint32_t i = 0; i < call->result_count; i++) {
        const uint8_t *levels =
            slice->levels[item_of(slice, caller, ITEM_REGISTER, call->result + i)];
        for (slice->purpose = 0; slice->purpose < PURPOSE_COUNT; slice->purpose++)
            need_operand(slice, caller, argument, MIN(wanted, levels[slice->purpose]));
    }
    slice->purpose = running;
}

static void need_returned(Slice *slice, const CallLink *link, uint32_t result, Relevance level)
{
    const Function *function = link->callee->function;
    Purpose running = slice->purpose;
    if (!link->callee->context.instance) {
        slice->purpose = FOR_RESULT;
        for (uint32_t i = 0; i < function->parameter_count; i++)
            need_argument_for_result(slice, link, i);
    }
    for (uint32_t b = 0; b < function->block_count; b++) {
        const Instruction *last = block_terminator(function, b);
        if (last->op != OP_RETURN || !link->callee->reached[b] || result >= (uint32_t)last->c)
            continue;
        need_operand(slice, link->callee, function->operands[last->extra + result], level);
        need_deciders(slice, link->callee, b, level);
    }
    slice->purpose = running;
}

static void need_result(Slice *slice, Site call, uint32_t result, Relevance level)
{
    need_target(slice, call, level);
    const CallTargets *targets = site_targets(call);
    if (targets->library != NO_INDEX || targets->is_unknown) {
        /* A row's result is an error code, unless the row says otherwise. */
        const Row *row = facts_row(slice->facts, call);
        if (!row || (row->flags & ROW_RETURNS_VALUE))
            need(slice, call.instance, ITEM_OUTPUT, call.index, level);
    }
    for (const CallLink *link = targets->callees; link; link = link->next_callee)
        if (!link->first_passed)
            need_returned(slice, link, result, level);
}

static void run_register(Slice *slice, Instance *instance, uint32_t index, Relevance level)
{
    Site site = {instance, instance->function->registers[index].definition};
    if (site.index == NO_INDEX) {
        Operand argument = 0;
        for (const CallLink *link = instance->callers; link; link = link->next_caller) {
            if (slice->purpose == FOR_RESULT && !instance->context.instance)
                need_argument_for_result(slice, link, index);
            else if (link_argument(link, index, &argument))
                need_operand(slice, link->caller.instance, argument, level);
        }
        return;
    }
    const Instruction *instruction = site_instruction(site);
    if (instruction->op == OP_PHI) {
        need_phi(slice, site, level);
    } else if (instruction->op == OP_CALL) {
        need_result(slice, site, index - instruction->result, level);
    } else {
        Access accesses[MAX_ACCESSES];
        if (accesses_of(slice->facts, site, accesses))
            need_contents(slice, instance, accesses[0], level);
        need_operands(slice, site, level);
    }
}

static bool is_payload(const Row *row, Access access)
{
    Role role = row && access.parameter < MAX_PARAMETERS ? row->roles[access.parameter] : ROLE_END;
    return role == ROLE_SEND_BUFFER || role == ROLE_RECEIVE_BUFFER || role == ROLE_BUFFER;
}

/* Needs what a library call reads: its payload, or everything else. */
static void need_reads(Slice *slice, Site call, bool payload, Relevance level)
{
    const Row *row = facts_row(slice->facts, call);
    Access accesses[MAX_ACCESSES];
    uint32_t count = accesses_of(slice->facts, call, accesses);
    for (uint32_t i = 0; i < count; i++)
        if (accesses[i].reads && is_payload(row, accesses[i]) == payload)
            need_contents(slice, call.instance, accesses[i], level);
}

/* For a row, the output is what it receives. */
static void run_output(Slice *slice, Site call, Relevance level)
{
    const Row *row = facts_row(slice->facts, call);
    const LibcFunction *libc = facts_library(slice->facts, call)->libc;
    if (!libc || (libc->effect != LIBC_PRINT && libc->effect != LIBC_FREE))
        need_operands(slice, call, level);
    if (!site_is_copy(slice->facts, call))
        need_reads(slice, call, false, level);
    if (!row)
        return;
    if (row->primitive != DO_TRANSFER)
        need_reads(slice, call, true, level);
    Channel *channels[MOST_CHANNELS];
    uint32_t count = payloads_channels(slice->payloads, call, channels);
    for (uint32_t c = 0; c < count; c++) {
        for (guint i = 0; channels[c]->mark < level && i < channels[c]->senders->len; i++)
            need_reads(slice, g_array_index(channels[c]->senders, Site, i), true, level);
        channels[c]->mark = MAX(channels[c]->mark, level);
    }
}

static void need_variadic_arguments(Slice *slice, const Instance *instance, Relevance level)
{
    for (const CallLink *link = instance->callers; link; link = link->next_caller)
        need_operands(slice, link->caller, level);
}

static void need_writer(Slice *slice, const Cell *cell, const Writer *writer, Relevance level)
{
    Site site = writer->site;
    const Instruction *instruction = site_instruction(site);
    Access accesses[MAX_ACCESSES];
    if (instruction->op == OP_STORE) {
        if (instruction->type.kind == SCALAR_FLOAT && cell->is_element)
            level = MIN(level, RELEVANCE_NUMERIC);
        level = level_for(slice, site.instance, instruction->b, level);
    } else if (instruction->op == OP_VA_START) {
        need_variadic_arguments(slice, site.instance, level);
    } else if (site_is_copy(slice->facts, site)) {
        accesses_of(slice->facts, site, accesses);
        CellList sources = cell_walk(slice->facts, site.instance, accesses[1]).starts;
        for (uint32_t i = 0; i < sources.count; i++) {
            const Cell *source =
                memory_find(memory_cell(slice->facts, sources.cells[i]), writer->distance);
            if (source)
                need_cell(slice, source, level);
        }
    } else if (instruction->op == OP_CALL) {
        const Row *row = facts_row(slice->facts, site);
        accesses_of(slice->facts, site, accesses);
        if (!row || is_payload(row, accesses[writer->access]))
            need(slice, site.instance, ITEM_OUTPUT, site.index, level);
    }
    need_operands(slice, site, level);
    need_to_run(slice, site, level);
}

static void run_cell(Slice *slice, const Cell *cell, Relevance level)
{
    Facts *facts = slice->facts;
    if (cell->object->kind == OBJECT_ANYWHERE) {
        /* A read of unknown memory may see any escaped object. */
        for (uint32_t i = 1; i < slice->cell_count; i++)
            if (memory_cell(facts, i)->object->has_escaped)
                need_cell(slice, memory_cell(facts, i), level);
    } else if (cell->object->has_escaped && slice->anywhere_written < level) {
        slice->anywhere_written = (uint8_t)level;
        const Cell *anywhere = memory_cell(facts, 0);
        for (const Writer *writer = anywhere->writers; writer; writer = writer->next)
            need_writer(slice, anywhere, writer, level);
    }
    for (const Writer *writer = cell->writers; writer; writer = writer->next)
        need_writer(slice, cell, writer, level);
}

static Instance *owner_of(const Slice *slice, uint32_t item)
{
    uint32_t low = 0;
    for (uint32_t high = facts_instance_count(slice->facts); high - low > 1;) {
        uint32_t middle = low + ((high - low) / 2);
        if (slice->first_item[middle] <= item)
            low = middle;
        else
            high = middle;
    }
    return facts_instance(slice->facts, low);
}

static void run_item(void *client, TaskId task)
{
    Slice *slice = client;
    uint32_t item = mirrored(slice, task / PURPOSE_COUNT);
    slice->purpose = task % PURPOSE_COUNT;
    Relevance level = slice->levels[item][slice->purpose];
    if (item >= first_cell_item(slice)) {
        run_cell(slice, memory_cell(slice->facts, item - first_cell_item(slice)), level);
        return;
    }
    Instance *instance = owner_of(slice, item);
    uint32_t index = item - slice->first_item[instance->number];
    ItemKind kind = ITEM_REGISTER;
    for (; index >= item_count(instance->function, kind); kind++)
        index -= item_count(instance->function, kind);
    if (kind == ITEM_REGISTER)
        run_register(slice, instance, index, level);
    else if (kind == ITEM_BLOCK)
        run_block(slice, instance, index, level);
    else if (kind == ITEM_BRANCH)
        run_branch(slice, instance, index, level);
    else
        run_output(slice, (Site){instance, index}, level);
}

static void seed_call(Slice *slice, Site call)
{
    const Row *row = facts_row(slice->facts, call);
    const CallSite *site = site_call(call);
    const CallTargets *targets = site_targets(call);
    for (uint32_t i = 0; row && i < MIN(site->argument_count, MAX_PARAMETERS); i++)
        if (row->roles[i] != ROLE_IGNORED)
            need_operand(slice, call.instance, site->arguments[i].value, RELEVANCE_DIRECT);
    if (row)
        need_reads(slice, call, false, RELEVANCE_DIRECT);
    const Party *party =
        registry_party(slice->facts->analyses->registry,
                       call_target(call.instance->function, site_instruction(call)));
    for (uint32_t i = 0; party && i < MAX_CONTRACT_ARGUMENTS; i++)
        if ((party->named_arguments >> i & 1) && party->positions[i] < site->argument_count)
            need_operand(slice, call.instance, site->arguments[party->positions[i]].value,
                         RELEVANCE_DIRECT);
    /* A callee with a body speaks for itself, unless it never comes back. */
    const Instruction *instruction = site_instruction(call);
    Analyses *analyses = slice->facts->analyses;
    if ((party || targets->library != NO_INDEX || targets->is_unknown ||
         doom_call_leaves(analyses, call.instance->function, instruction)) &&
        control_call_communicates(analyses, call.instance->function, instruction)) {
        need_to_run(slice, call, RELEVANCE_DIRECT);
        need_target(slice, call, RELEVANCE_DIRECT);
    }
}

static void solve(Analyses *analyses, Slice *slice)
{
    Facts *facts = slice->facts;
    accesses_list_writers(facts);
    uint32_t instance_count = facts_instance_count(facts);
    slice->first_item = ARENA_NEW(analyses->arena, uint32_t, instance_count + 1);
    for (uint32_t n = 0; n < instance_count; n++)
        slice->first_item[n + 1] = item_of(slice, facts_instance(facts, n), ITEM_KIND_COUNT, 0);
    slice->cell_count = memory_cell_count(facts);
    uint32_t count = first_cell_item(slice) + slice->cell_count;
    slice->levels = arena_alloc(analyses->arena, count * sizeof *slice->levels);
    slice->effects = ARENA_NEW(analyses->arena, uint8_t, instance_count);
    slice->payloads = payloads_new(facts);
    slice->solver = solver_new(STEPS_PER_ITEM * (uint64_t)count);
    solver_add_tasks(slice->solver, count * PURPOSE_COUNT);
    for (uint32_t n = 0; n < instance_count; n++) {
        Instance *instance = facts_instance(facts, n);
        for (uint32_t i = 0; i < instance->function->instruction_count; i++)
            if (instance->function->instructions[i].op == OP_CALL &&
                instance->reached[instance->flow->blocks[i]])
                seed_call(slice, (Site){instance, i});
    }
    slice->gave_up = !solver_run(slice->solver, run_item, slice);
    solver_free(slice->solver);
    payloads_free(slice->payloads);
}

static void merge_levels(const Slice *slice, const Function *function, ItemKind kind,
                         uint8_t *merged)
{
    uint32_t count = item_count(function, kind);
    if (slice->gave_up) {
        memset(merged, RELEVANCE_DIRECT, count);
        return;
    }
    for (const Instance *instance = facts_first_instance(slice->facts, function->symbol); instance;
         instance = instance->next_of_function) {
        for (uint32_t i = 0, item = item_of(slice, instance, kind, 0); i < count; i++, item++)
            merged[i] = MAX(
                merged[i], MAX(slice->levels[item][FOR_ANY_CALL], slice->levels[item][FOR_RESULT]));
    }
}

static void describe_function(Analyses *analyses, const Function *function, FunctionSlice *result)
{
    uint8_t *registers = ARENA_NEW(analyses->arena, uint8_t, function->register_count + 1);
    uint8_t *branches = ARENA_NEW(analyses->arena, uint8_t, function->block_count);
    uint8_t *loops = ARENA_NEW(analyses->arena, uint8_t, function->loop_count + 1);
    uint8_t *blocks = g_new0(uint8_t, function->block_count);
    merge_levels(analyses->slice, function, ITEM_REGISTER, registers);
    merge_levels(analyses->slice, function, ITEM_BRANCH, branches);
    merge_levels(analyses->slice, function, ITEM_BLOCK, blocks);
    const Flow *flow = flow_of(analyses, function);
    for (uint32_t r = function->parameter_count; r < function->register_count; r++) {
        uint32_t definition = function->registers[r].definition;
        if (definition != NO_INDEX)
            blocks[flow->blocks[definition]] = MAX(blocks[flow->blocks[definition]], registers[r]);
    }
    for (uint32_t b = 0; b < function->block_count; b++)
        for (uint32_t loop = function->blocks[b].loop; loop != NO_INDEX;
             loop = function->loops[loop].parent)
            loops[loop] = MAX(loops[loop], MAX(blocks[b], branches[b]));
    g_free(blocks);
    *result = (FunctionSlice){registers, branches, loops};
}

const FunctionSlice *slice_of(Analyses *analyses, const Function *function)
{
    if (!analyses->slice) {
        Slice *slice = analyses->slice = ARENA_NEW(analyses->arena, Slice, 1);
        analyses->slices =
            ARENA_NEW(analyses->arena, FunctionSlice, program_symbol_count(analyses->program));
        slice->facts = facts_of(analyses, SCOPE_PROGRAM);
        slice->gave_up = facts_gave_up(slice->facts);
        if (!slice->gave_up)
            solve(analyses, slice);
    }
    FunctionSlice *result = &analyses->slices[function->symbol];
    if (!result->registers)
        describe_function(analyses, function, result);
    return result;
}
