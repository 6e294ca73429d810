/* Lowers a function block by block, with its control flow, and puts its stored body together. */
#include "frontend/lowering.h"

#include <llvm-c/DebugInfo.h>
#include <llvm/Config/llvm-config.h>

static uint32_t file_of_scope(Lowering *lowering, LLVMMetadataRef scope)
{
    if (scope == lowering->scope)
        return lowering->scope_file;
    UnitWriter *unit = lowering->unit;
    LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
    uint32_t *known = map_slot(&unit->debug_files, key_of(file));
    if (!*known && file) {
        unsigned length = 0;
        const char *name = LLVMDIFileGetFilename(file, &length);
        *known = facts_file(unit->facts, name, length) + 1;
    }
    lowering->scope = scope;
    lowering->scope_file = *known ? *known - 1 : 0;
    return lowering->scope_file;
}

static void move_to(Lowering *lowering, LLVMMetadataRef location)
{
    unsigned line = location ? LLVMDILocationGetLine(location) : 0;
    if (line)
        lowering->here = (Span){.file = file_of_scope(lowering, LLVMDILocationGetScope(location)),
                                .line = line,
                                .column = LLVMDILocationGetColumn(location)};
    else
        lowering->here = (Span){.file = lowering->written.file};
}

/* The first of the variables that stand for a phi's parts. */
static uint32_t phi_variables(Lowering *lowering, LLVMValueRef phi, const Parts *parts)
{
    uint32_t *first = map_slot(&lowering->variable_numbers, key_of(phi));
    if (!*first) {
        *first = lowering->counts.variables + 1;
        for (unsigned i = 0; i < parts->count; i++)
            add_variable(lowering, parts->types[i], 0);
    }
    return *first - 1;
}

static void lower_phi(Lowering *lowering, LLVMValueRef phi)
{
    Parts parts;
    split_type(lowering->unit, LLVMTypeOf(phi), &parts);
    uint32_t first = phi_variables(lowering, phi, &parts);
    for (unsigned i = 0; i < parts.count; i++)
        parts.operands[i] = read_variable(lowering, first + i);
    bind_parts(lowering, phi, &parts);
}

/* Writes what the successors' phis get from this block. An invoke takes two goes, so that nothing
 * but its own result is handled between its OP_CALL and its OP_INVOKED. */
static void feed_phis(Lowering *lowering, LLVMValueRef terminator, bool with_own_result)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(terminator);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
        for (LLVMValueRef phi = LLVMGetFirstInstruction(LLVMGetSuccessor(terminator, i));
             LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
            unsigned edge = 0;
            while (edge < LLVMCountIncoming(phi) && LLVMGetIncomingBlock(phi, edge) != block)
                edge++;
            if (edge == LLVMCountIncoming(phi) ||
                (LLVMGetIncomingValue(phi, edge) == terminator) != with_own_result)
                continue;
            Parts parts;
            parts_of(lowering, LLVMGetIncomingValue(phi, edge), &parts);
            uint32_t first = phi_variables(lowering, phi, &parts);
            for (unsigned k = 0; k < parts.count; k++)
                write_variable(lowering, first + k, parts.operands[k]);
        }
    }
}

static void put_block(Lowering *lowering, LLVMBasicBlockRef block)
{
    uint32_t *number = map_slot(&lowering->block_numbers, key_of(block));
    if (!*number) {
        *number = ++lowering->counts.blocks;
        if (map_get(&lowering->passed_over, key_of(block)))
            put_bytes(&lowering->overdue, &block, sizeof(LLVMBasicBlockRef));
    }
    put_number(&lowering->code, *number - 1);
}

/* Clang names the loop statement in the metadata of the branches that close the loop. */
static void mark_loop(Lowering *lowering, LLVMValueRef branch)
{
    enum { MOST_PROPERTIES = 32 };
    LLVMValueRef loop = LLVMGetMetadata(branch, lowering->unit->loop_kind);
    unsigned count = loop ? LLVMGetMDNodeNumOperands(loop) : 0;
    if (count < 2 || count > MOST_PROPERTIES)
        return;
    LLVMValueRef properties[MOST_PROPERTIES];
    LLVMGetMDNodeOperands(loop, properties);
    LLVMMetadataRef start = properties[1] ? LLVMValueAsMetadata(properties[1]) : NULL;
    if (!start || LLVMGetMetadataKind(start) != LLVMDILocationMetadataKind)
        return;
    Span own = lowering->here;
    move_to(lowering, start);
    emit(lowering, (Instruction){.op = STORED_LOOP});
    lowering->here = own;
}

static LLVMValueRef case_value(LLVMValueRef choice, unsigned successor)
{
#if LLVM_VERSION_MAJOR >= 22
    return LLVMGetSwitchCaseValue(choice, successor);
#else
    return LLVMGetOperand(choice, 2 * successor);
#endif
}

/* Also for a computed goto and an `asm goto`, which choose by a label's number or at will. */
static void lower_switch(Lowering *lowering, LLVMValueRef terminator, LLVMOpcode opcode)
{
    Instruction choice = {.op = OP_SWITCH, .type = INTEGER(64), .a = OPERAND_UNKNOWN};
    LLVMValueRef subject = opcode == LLVMCallBr ? NULL : LLVMGetOperand(terminator, 0);
    bool is_known = subject && scalar_of(lowering->unit, LLVMTypeOf(subject)).kind != SCALAR_VOID;
    if (is_known) {
        choice.type = scalar_of(lowering->unit, LLVMTypeOf(subject));
        choice.a = operand_of(lowering, subject);
    }
    Bytes cases = {0};
    for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++) {
        uint64_t value = i;
        if (opcode == LLVMIndirectBr)
            value = label_number(LLVMGetSuccessor(terminator, i));
        else if (is_known)
            value = LLVMConstIntGetZExtValue(case_value(terminator, i));
        Operand operand = number_operand(lowering, choice.type, value);
        put_bytes(&cases, &operand, sizeof operand);
    }
    emit(lowering, choice);
    emit_list(lowering, ITEMS(cases, Operand), ITEM_COUNT(cases, Operand));
    bytes_free(&cases);
}

/* Returns how many of the terminator's successors it has kept. */
static unsigned emit_terminator(Lowering *lowering, LLVMValueRef terminator, LLVMOpcode opcode)
{
    unsigned successors = LLVMGetNumSuccessors(terminator);
    Instruction instruction = {.op = OP_UNREACHABLE};
    if (opcode == LLVMBr) {
        mark_loop(lowering, terminator);
        instruction.op = successors == 1 ? OP_JUMP : OP_BRANCH;
        if (successors > 1)
            instruction.a = operand_of(lowering, LLVMGetCondition(terminator));
    } else if (opcode == LLVMInvoke) {
        bool may_throw = lower_call(lowering, terminator);
        feed_phis(lowering, terminator, true);
        instruction.op = may_throw ? OP_INVOKED : OP_JUMP;
        successors = may_throw ? 2 : 1;
    } else if (opcode == LLVMRet) {
        Parts parts;
        parts.count = 0;
        if (LLVMGetNumOperands(terminator))
            parts_of(lowering, LLVMGetOperand(terminator, 0), &parts);
        emit(lowering, (Instruction){.op = OP_RETURN});
        emit_list(lowering, parts.operands, parts.count);
        return 0;
    } else if (opcode == LLVMResume) {
        instruction.op = OP_RESUME;
        instruction.a = operand_of(lowering, LLVMGetOperand(terminator, 0));
    } else if (successors) {
        if (opcode == LLVMCallBr) {
            lower_as_unknown(lowering, terminator);
            feed_phis(lowering, terminator, true);
        }
        lower_switch(lowering, terminator, opcode);
        return successors;
    }
    emit(lowering, instruction);
    return successors;
}

static void lower_block(Lowering *lowering, LLVMBasicBlockRef block)
{
    bool is_entry = ++lowering->blocks_begun == 1;
    put_block(lowering, block);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction != terminator;
         instruction = LLVMGetNextInstruction(instruction)) {
        move_to(lowering, LLVMInstructionGetDebugLoc(instruction));
        LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        if (opcode == LLVMCall)
            lower_call(lowering, instruction);
        else if (opcode == LLVMAlloca)
            lower_alloca(lowering, instruction, is_entry);
        else if (opcode == LLVMPHI)
            lower_phi(lowering, instruction);
        else
            lower_operation(lowering, instruction, opcode);
    }
    if (!terminator) {
        emit(lowering, (Instruction){.op = OP_UNREACHABLE});
        return;
    }
    move_to(lowering, LLVMInstructionGetDebugLoc(terminator));
    feed_phis(lowering, terminator, false);
    unsigned count = emit_terminator(lowering, terminator, LLVMGetInstructionOpcode(terminator));
    for (unsigned i = 0; i < count; i++)
        put_block(lowering, LLVMGetSuccessor(terminator, i));
}

/* Keeps to Clang's order, which is that of the source, except that a block waits until something
 * leads to it. So every value is lowered before its uses, and unreachable code not at all. */
static void lower_blocks(Lowering *lowering, LLVMValueRef function)
{
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        if (lowering->blocks_begun && !map_get(&lowering->block_numbers, key_of(block))) {
            *map_slot(&lowering->passed_over, key_of(block)) = true;
            continue;
        }
        lower_block(lowering, block);
        for (uint32_t i = 0; i < ITEM_COUNT(lowering->overdue, LLVMBasicBlockRef); i++)
            lower_block(lowering, ITEMS(lowering->overdue, LLVMBasicBlockRef)[i]);
        lowering->overdue.size = 0;
    }
}

static void lower_parameters(Lowering *lowering, LLVMValueRef function)
{
    put_number(&lowering->code, unit_symbol_at(lowering->unit, lowering->symbol)->parameter_count);
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMValueRef parameter = LLVMGetParam(function, i);
        Parts parts;
        split_type(lowering->unit, LLVMTypeOf(parameter), &parts);
        for (unsigned k = 0; k < parts.count; k++) {
            put_scalar(&lowering->code, parts.types[k]);
            parts.operands[k] = (Operand)lowering->counts.registers++;
        }
        bind_parts(lowering, parameter, &parts);
    }
}

/* The function in whose source the code stands, for one that Clang has outlined from it. */
static Declaration find_owner(const UnitWriter *unit, LLVMValueRef function)
{
    LLVMValueRef instruction = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    for (; LLVMIsAAllocaInst(instruction); instruction = LLVMGetNextInstruction(instruction)) {
        Declaration owner = facts_owner(facts_of_alloca(unit->facts, instruction));
        if (owner)
            return owner;
    }
    return NULL;
}

static FunctionFacts enter_function(Lowering *lowering, UnitSymbol *symbol)
{
    UnitWriter *unit = lowering->unit;
    if (symbol->declaration)
        return facts_enter_function(unit->facts, symbol->declaration);
    Declaration owner = find_owner(unit, symbol->value);
    FunctionFacts facts = facts_enter_function(unit->facts, owner);
    if (owner) {
        SymbolFacts owners = facts_symbol(unit->facts, owner, 0);
        symbol->display_name = owners.display_name;
        symbol->flags &= ~(uint32_t)(STORED_SYSTEM | STORED_RUNTIME);
        symbol->flags |= STORED_AUXILIARY | (owners.flags & STORED_SYSTEM);
    }
    return facts;
}

static void start_afresh(Lowering *lowering, uint32_t symbol)
{
    lowering->symbol = symbol;
    lowering->counts = (Counts){0};
    lowering->code.size = lowering->constants.size = lowering->variables.size = 0;
    lowering->locals.size = lowering->callees.size = 0;
    lowering->operands.size = lowering->holdings.size = 0;
    lowering->blocks_begun = 0;
    lowering->here = lowering->written = (Span){0};
    map_clear(&lowering->values);
    map_clear(&lowering->variable_numbers);
    map_clear(&lowering->constant_numbers);
    map_clear(&lowering->block_numbers);
    map_clear(&lowering->passed_over);
}

void write_function(Lowering *lowering, uint32_t symbol, Bytes *body)
{
    start_afresh(lowering, symbol);
    LLVMValueRef function = unit_symbol_at(lowering->unit, symbol)->value;
    FunctionFacts facts = enter_function(lowering, unit_symbol_at(lowering->unit, symbol));
    lowering->is_system = facts.is_system;
    lower_parameters(lowering, function);
    lower_blocks(lowering, function);

    Counts counts = lowering->counts;
    put_point(body, facts.name);
    put_extent(body, facts.body);
    put_byte(body, (uint8_t)LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)));
    put_list(body, counts.constants, &lowering->constants);
    put_list(body, counts.variables, &lowering->variables);
    put_list(body, counts.locals, &lowering->locals);
    put_number(body, counts.blocks);
    put_number(body, counts.instructions);
    put_number(body, counts.registers);
    put_number(body, counts.operands);
    put_number(body, counts.calls);
    put_list(body, counts.locations, &lowering->code);
}

void lowering_free(Lowering *lowering)
{
    Bytes *buffers[] = {&lowering->code,     &lowering->constants, &lowering->variables,
                        &lowering->locals,   &lowering->callees,   &lowering->operands,
                        &lowering->holdings, &lowering->arguments, &lowering->overdue};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        bytes_free(buffers[i]);
    map_free(&lowering->values);
    map_free(&lowering->variable_numbers);
    map_free(&lowering->constant_numbers);
    map_free(&lowering->block_numbers);
    map_free(&lowering->passed_over);
}
