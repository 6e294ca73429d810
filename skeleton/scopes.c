/* Inserts OP_LOCAL_END where control leaves the source block of a local.
 *
 * Clang marks lifetimes only when it optimises, so they are worked out here, from where in the
 * source each instruction and each block stands. Ending a local twice, or one whose block was not
 * entered, does no harm. Ending one early would, so code that unwinds ends nothing. */
#include "skeleton/draft.h"

#include <stdlib.h>

/* Each local has a scope of its own, inside that of the one declared before it in the block. */
typedef struct {
    Extent extent;
    uint32_t local;
    Operand address;
    uint32_t parent, depth;
    uint32_t location; /* of its end */
} Scope;

/* Scope 0 is the whole function. */
typedef struct {
    Draft *draft;
    Scope *scopes;
    uint32_t count;
    uint32_t *entries, *exits; /* for each block, the scope at its start and at its end */
    bool *unwinds;
    uint32_t *ended_in; /* for each scope, the last block that ends it at its start */
    GArray *code;
} Scopes;

static int compare_scopes(const void *left, const void *right)
{
    const Scope *first = left;
    const Scope *second = right;
    if (first->extent.first != second->extent.first)
        return first->extent.first < second->extent.first ? -1 : 1;
    if (first->extent.last != second->extent.last)
        return first->extent.last > second->extent.last ? -1 : 1;
    return (first->local > second->local) - (first->local < second->local);
}

static void collect_scopes(Scopes *all)
{
    Draft *draft = all->draft;
    const Function *function = draft->function;
    all->scopes = ARENA_NEW(draft->scratch, Scope, function->local_count + 1);
    all->count = 1;
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const Instruction *instruction = &function->instructions[i];
        if ((instruction->op != OP_LOCAL && instruction->op != OP_ALLOCA) ||
            !draft->scopes[instruction->extra].last)
            continue;
        all->scopes[all->count++] = (Scope){.extent = draft->scopes[instruction->extra],
                                            .local = instruction->extra,
                                            .address = (Operand)instruction->result};
        draft->scopes[instruction->extra] = (Extent){0};
    }
    qsort(all->scopes + 1, all->count - 1, sizeof(Scope), compare_scopes);
    for (uint32_t i = 1; i < all->count; i++) {
        Scope *scope = &all->scopes[i];
        scope->parent = i - 1;
        while (scope->parent && all->scopes[scope->parent].extent.last < scope->extent.last)
            scope->parent = all->scopes[scope->parent].parent;
        scope->depth = all->scopes[scope->parent].depth + 1;
        scope->location = draft->location_count++;
        draft->locations[scope->location] = (Location){.file = function->location.file,
                                                       .line = (uint32_t)(scope->extent.last >> 32),
                                                       .column = (uint32_t)scope->extent.last};
    }
}

/* NO_INDEX if the location says nothing: a default member initialiser, for one, lies elsewhere. */
static uint32_t scope_at(const Scopes *all, uint32_t location_index)
{
    const Draft *draft = all->draft;
    Location location = draft->locations[location_index];
    Position position = position_of(location.line, location.column);
    if (location.file != draft->function->location.file || !location.column ||
        position < draft->body.first || position > draft->body.last)
        return NO_INDEX;
    uint32_t low = 0;
    for (uint32_t high = all->count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (all->scopes[middle].extent.first <= position)
            low = middle;
        else
            high = middle;
    }
    while (low && all->scopes[low].extent.last < position)
        low = all->scopes[low].parent;
    return low;
}

/* A jump often carries the location of the statement around it, so terminators do not count. */
static uint32_t scope_of(const Scopes *all, const Instruction *instruction)
{
    if (instruction->op == OP_PHI || instruction->op == OP_LOCAL ||
        opcode_fields(instruction->op) & ENDS_BLOCK)
        return NO_INDEX;
    return scope_at(all, instruction->location);
}

static uint32_t common_scope(const Scopes *all, uint32_t left, uint32_t right)
{
    while (left != right) {
        if (all->scopes[left].depth > all->scopes[right].depth)
            left = all->scopes[left].parent;
        else
            right = all->scopes[right].parent;
    }
    return left;
}

static void place_block(Scopes *all, uint32_t index)
{
    const Function *function = all->draft->function;
    const Block *block = &function->blocks[index];
    uint32_t inherited = NO_INDEX;
    for (uint32_t k = 0; k < block->predecessor_count && block->predecessors[k] < index; k++) {
        uint32_t from = block->predecessors[k];
        if (!all->unwinds[from])
            inherited = inherited == NO_INDEX ? all->exits[from]
                                              : common_scope(all, inherited, all->exits[from]);
    }
    all->unwinds[index] = (index && inherited == NO_INDEX) ||
                          function->instructions[block->first + block->phi_count].op == OP_LANDING;
    uint32_t entry = NO_INDEX;
    /* A round of `for (;;) { ... }` leaves the body although no instruction lies outside it. */
    if (block->loop != NO_INDEX && function->loops[block->loop].header == index)
        entry = scope_at(all, function->loops[block->loop].location);
    uint32_t last = entry;
    for (uint32_t i = block->first; i < block->first + block->count; i++) {
        uint32_t scope = scope_of(all, &function->instructions[i]);
        if (scope != NO_INDEX)
            last = scope;
        if (entry == NO_INDEX)
            entry = scope;
    }
    if (entry == NO_INDEX)
        entry = last = inherited == NO_INDEX ? 0 : inherited;
    all->entries[index] = entry;
    all->exits[index] = last;
}

/* `at_start_of` is the block if this is for one of several edges into it, else NO_INDEX. */
static void leave(Scopes *all, uint32_t from, uint32_t to, uint32_t at_start_of)
{
    for (uint32_t kept = common_scope(all, from, to); from != kept;
         from = all->scopes[from].parent) {
        if (at_start_of != NO_INDEX && all->ended_in[from] == at_start_of)
            return;
        all->ended_in[from] = at_start_of;
        const Scope *scope = &all->scopes[from];
        Instruction end = {.op = OP_LOCAL_END,
                           .a = scope->address,
                           .extra = scope->local,
                           .location = scope->location};
        g_array_append_val(all->code, end);
    }
}

static void rewrite_block(Scopes *all, uint32_t index)
{
    const Function *function = all->draft->function;
    const Block *block = &function->blocks[index];
    const Instruction *instructions = &function->instructions[block->first];
    if (all->unwinds[index]) {
        g_array_append_vals(all->code, instructions, block->count);
        return;
    }
    g_array_append_vals(all->code, instructions, block->phi_count);
    uint32_t current = all->entries[index];
    for (uint32_t k = 0; k < block->predecessor_count; k++) {
        uint32_t from = block->predecessors[k];
        if (!all->unwinds[from] && block_terminator(function, from)->op != OP_JUMP)
            leave(all, all->exits[from], current, index);
    }
    for (uint32_t i = block->phi_count; i < block->count; i++) {
        uint32_t next = instructions[i].op == OP_JUMP ? all->entries[block->successors[0].block]
                                                      : scope_of(all, &instructions[i]);
        if (next != NO_INDEX) {
            leave(all, current, next, NO_INDEX);
            current = next;
        }
        g_array_append_vals(all->code, &instructions[i], 1);
    }
}

void draft_end_locals(Draft *draft)
{
    Function *function = draft->function;
    Scopes all = {.draft = draft};
    collect_scopes(&all);
    if (all.count == 1)
        return;
    g_autoptr(GArray) code = g_array_new(false, false, sizeof(Instruction));
    all.code = code;
    all.entries = draft_indices(draft, function->block_count);
    all.exits = draft_indices(draft, function->block_count);
    all.unwinds = ARENA_NEW(draft->scratch, bool, function->block_count);
    all.ended_in = draft_indices(draft, all.count);
    for (uint32_t i = 0; i < function->block_count; i++)
        place_block(&all, i);
    uint32_t *starts = ARENA_NEW(draft->scratch, uint32_t, function->block_count + 1);
    for (uint32_t i = 0; i < function->block_count; i++) {
        rewrite_block(&all, i);
        starts[i + 1] = code->len;
    }
    for (uint32_t i = 0; i < function->block_count; i++) {
        draft->ordered[i].first = starts[i];
        draft->ordered[i].count = starts[i + 1] - starts[i];
    }
    function->instruction_count = code->len;
    function->instructions = draft->final_instructions =
        arena_copy(draft->arena, code->data, code->len * sizeof(Instruction));
}
