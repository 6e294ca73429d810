/* The invariants of a Function, each stated in the plainest way. */
#include "testsuite/skeleton/verify.h"

#include "skeleton/annotations.h"

typedef struct {
    Program *program;
    const Function *function;
    uint32_t block, instruction; /* of the use in hand */
    const char *fault;
} Verifier;

#define REQUIRE(verifier, condition)                     \
    do {                                                 \
        if (!(verifier)->fault && !(condition))          \
            (verifier)->fault = "violated: " #condition; \
    } while (0)

static bool dominates(const Function *function, uint32_t above, uint32_t below)
{
    while (below != NO_INDEX && below > above)
        below = function->blocks[below].dominator;
    return below == above;
}

static void verify_use(Operand operand, void *data)
{
    Verifier *verifier = data;
    const Function *function = verifier->function;
    if (operand_is_constant(operand)) {
        REQUIRE(verifier, (uint32_t)~operand < function->constant_count);
        REQUIRE(verifier, operand_constant(function, operand)->kind != CONSTANT_ADDRESS ||
                              operand_constant(function, operand)->symbol <
                                  program_symbol_count(verifier->program));
        return;
    }
    REQUIRE(verifier, (uint32_t)operand < function->register_count);
    if (verifier->fault || (uint32_t)operand < function->parameter_count)
        return;
    uint32_t definition = function->registers[operand].definition;
    REQUIRE(verifier, definition < verifier->instruction);
    REQUIRE(verifier,
            dominates(function, instruction_block(function, definition), verifier->block));
}

static bool has_type(const Function *function, Operand operand, Scalar type)
{
    if (operand_is_constant(operand)) {
        const Constant *constant = operand_constant(function, operand);
        return constant->kind != CONSTANT_BITS || type.bits >= 64 || !(constant->bits >> type.bits);
    }
    Scalar actual = function->registers[operand].type;
    return actual.kind == type.kind && actual.bits == type.bits;
}

static void verify_types(Verifier *verifier, const Instruction *it)
{
    const Function *function = verifier->function;
    if (it->op <= OP_FREM || it->op == OP_SWITCH)
        REQUIRE(verifier, has_type(function, it->a, it->type));
    if (it->op <= OP_FREM || it->op == OP_STORE || it->op == OP_SELECT)
        REQUIRE(verifier, has_type(function, it->b, it->type));
    if (it->op >= OP_COMPARE && it->op <= OP_UNSIGNED_TO_FLOAT)
        REQUIRE(verifier, has_type(function, it->a, it->from));
    if (it->op == OP_COMPARE || it->op == OP_INDEX)
        REQUIRE(verifier, has_type(function, it->b, it->from));
    if (it->op == OP_BRANCH || it->op == OP_SELECT)
        REQUIRE(verifier, has_type(function, it->a, (Scalar){SCALAR_INTEGER, 1}));
    for (Operand i = 0; it->op == OP_PHI && i < it->c; i++)
        REQUIRE(verifier, has_type(function, function->operands[it->extra + i], it->type));
}

static void verify_instruction(Verifier *verifier, uint32_t block_index, uint32_t index)
{
    const Function *function = verifier->function;
    const Block *block = &function->blocks[block_index];
    const Instruction *it = &function->instructions[index];
    REQUIRE(verifier, it->op <= OP_UNREACHABLE);
    REQUIRE(verifier, (it->op == OP_PHI) == (index < block->first + block->phi_count));
    REQUIRE(verifier, (it->op >= OP_JUMP) == (index == block->first + block->count - 1));
    REQUIRE(verifier, it->op != OP_LOCAL || (!block_index && it->extra < function->local_count));
    REQUIRE(verifier, it->op != OP_CALL || it->extra < function->call_count);
    REQUIRE(verifier, it->op != OP_INVOKED || (index > block->first && it[-1].op == OP_CALL));
    REQUIRE(verifier, it->op != OP_SWITCH || block->successor_count == (uint32_t)it->c + 1);
    for (uint32_t i = it->result; i < it->result + it->result_count; i++)
        REQUIRE(verifier,
                i < function->register_count && function->registers[i].definition == index);
    if (it->op != OP_PHI) {
        verifier->block = block_index;
        verifier->instruction = index;
        instruction_each_operand(function, it, verify_use, verifier);
        return;
    }
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        verifier->block = block->predecessors[i];
        verifier->instruction =
            function->blocks[verifier->block].first + function->blocks[verifier->block].count;
        verify_use(function->operands[it->extra + i], verifier);
    }
}

static void verify_edges(Verifier *verifier, uint32_t index)
{
    const Function *function = verifier->function;
    const Block *block = &function->blocks[index];
    REQUIRE(verifier, index ? block->dominator < index : block->dominator == NO_INDEX);
    REQUIRE(verifier, index ? block->predecessor_count && block->predecessors[0] < index
                            : !block->predecessor_count);
    for (uint32_t i = 0; i < block->successor_count; i++) {
        Edge edge = block->successors[i];
        REQUIRE(verifier, edge.block < function->block_count);
        const Block *target = &function->blocks[edge.block];
        REQUIRE(verifier, target->predecessors[edge.predecessor_index] == index);
        REQUIRE(verifier, dominates(function, target->dominator, index));
        if (!verifier->fault && dominates(function, edge.block, index))
            REQUIRE(verifier, target->loop != NO_INDEX &&
                                  function->loops[target->loop].header == edge.block &&
                                  loop_contains(function, target->loop, index));
    }
    if (block->loop != NO_INDEX) {
        const Loop *loop = &function->loops[block->loop];
        REQUIRE(verifier, dominates(function, loop->header, index));
        REQUIRE(verifier, loop->parent == NO_INDEX || loop->parent < block->loop);
    }
}

const char *function_fault(Program *program, const Function *function, bool with_types)
{
    Verifier verifier = {.program = program, .function = function};
    uint32_t next = 0;
    for (uint32_t block = 0; block < function->block_count && !verifier.fault; block++) {
        REQUIRE(&verifier, function->blocks[block].first == next);
        verify_edges(&verifier, block);
        for (uint32_t i = 0; i < function->blocks[block].count && !verifier.fault; i++, next++) {
            verify_instruction(&verifier, block, next);
            if (with_types)
                verify_types(&verifier, &function->instructions[next]);
        }
    }
    REQUIRE(&verifier, next == function->instruction_count);
    return verifier.fault;
}

char *program_first_fault(Program *program)
{
    for (SymbolId id = 0; id < program_symbol_count(program); id++) {
        const Symbol *symbol = program_symbol(program, id);
        if (!(symbol->flags & SYMBOL_DEFINED))
            continue;
        const Function *function = program_function(program, id);
        const char *fault = function ? function_fault(program, function, true) : NULL;
        if (!function && !program_global(program, id))
            fault = "does not load";
        if (fault)
            return g_strdup_printf("%s: %s", symbol->name, fault);
    }
    return NULL;
}

const char *damaged_program_fault(Program *program)
{
    Verifier verifier = {.program = program};
    for (SymbolId id = 0; id < program_symbol_count(program) && !verifier.fault; id++) {
        const Symbol *symbol = program_symbol(program, id);
        const Function *function = program_function(program, id);
        if (function)
            verifier.fault = function_fault(program, function, false);
        const Global *global = program_global(program, id);
        REQUIRE(&verifier, !global || global->byte_count <= symbol->size);
        uint32_t position = program_argument_position(program, id, 0);
        REQUIRE(&verifier, position == NO_INDEX || position <= symbol->parameter_count);
        REQUIRE(&verifier, program_display_name(program, id) != NULL);
    }
    uint32_t count = 0;
    const Annotation *const *annotations = program_annotations(program, &count);
    for (uint32_t i = 0; i < count; i++) {
        SymbolId id = annotations[i]->symbol;
        REQUIRE(&verifier, id == NO_INDEX || program_symbol(program, id)->flags & SYMBOL_FUNCTION);
        REQUIRE(&verifier,
                annotation_location(annotations[i], 0).file == annotations[i]->location.file);
    }
    return verifier.fault;
}
