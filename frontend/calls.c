/* Lowers calls, and joins those of communication libraries and contracts to what the AST says. */
#include "frontend/lowering.h"

typedef struct {
    Operand value;
    Scalar type;
    uint64_t copied_bytes;
} Passed;

static uint64_t copied_bytes(const UnitWriter *unit, LLVMValueRef call, unsigned index)
{
    LLVMAttributeRef by_value = LLVMGetCallSiteEnumAttribute(call, index + 1, unit->byval_kind);
    return by_value ? size_of(unit, LLVMGetTypeAttributeValue(by_value)) : 0;
}

static void collect_arguments(Lowering *lowering, LLVMValueRef call)
{
    lowering->arguments.size = 0;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        Parts parts;
        parts_of(lowering, LLVMGetOperand(call, i), &parts);
        for (unsigned k = 0; k < parts.count; k++) {
            Passed passed = {parts.operands[k], parts.types[k], 0};
            if (passed.type.kind == SCALAR_POINTER)
                passed.copied_bytes = copied_bytes(lowering->unit, call, i);
            put_bytes(&lowering->arguments, &passed, sizeof passed);
        }
    }
}

/* Which of the source's arguments stands at `position`; or NO_INDEX. */
static uint32_t argument_at(const UnitWriter *unit, const UnitSymbol *callee, SourceCall source,
                            uint32_t position, uint32_t passed_count)
{
    uint32_t written_count = facts_argument_count(source);
    /* Among variable arguments, a struct leaves no trace of how it was split. */
    bool adds_up = argument_position(unit, callee, written_count) == passed_count;
    if (!adds_up && position >= callee->parameter_count)
        return NO_INDEX;
    if (!callee->position_count)
        return position < written_count ? position : NO_INDEX;
    for (uint32_t index = 0; index < written_count; index++)
        if (argument_position(unit, callee, index) == position)
            return index;
    return NO_INDEX;
}

bool lower_call(Lowering *lowering, LLVMValueRef call)
{
    UnitWriter *unit = lowering->unit;
    LLVMValueRef called = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(called)) {
        lower_as_unknown(lowering, call);
        return false;
    }
    if (LLVMGetIntrinsicID(called)) {
        lower_intrinsic(lowering, call, called);
        return false;
    }
    uint32_t symbol = LLVMIsAGlobalValue(called) ? unit_symbol(unit, called) : NO_INDEX;
    Operand pointer = symbol == NO_INDEX ? operand_of(lowering, called) : OPERAND_UNKNOWN;
    collect_arguments(lowering, call);
    uint32_t count = ITEM_COUNT(lowering->arguments, Passed);

    const UnitSymbol *callee = symbol == NO_INDEX ? NULL : unit_symbol_at(unit, symbol);
    bool is_watched = callee && (callee->is_communication || callee->contract_party);
    SourceCall source = NULL;
    if (is_watched || !lowering->is_system)
        source = facts_call(unit->facts, callee ? callee->declaration : NULL, &lowering->here);

    emit_call_start(lowering, symbol, pointer, count);
    for (uint32_t i = 0; i < count; i++) {
        Passed passed = ITEMS(lowering->arguments, Passed)[i];
        uint32_t index = is_watched && source
                             ? argument_at(unit, unit_symbol_at(unit, symbol), source, i, count)
                             : NO_INDEX;
        ArgumentFacts facts = {0};
        if (index != NO_INDEX)
            facts = facts_argument(unit->facts, source, index);
        emit_argument(lowering, passed.value, passed.type, passed.copied_bytes,
                      index != NO_INDEX ? &facts : NULL);
    }
    Parts results;
    split_type(unit, LLVMTypeOf(call), &results);
    emit_results(lowering, &results);
    bind_parts(lowering, call, &results);
    return true;
}

void emit_runtime_call_for(Lowering *lowering, const char *name, const Parts *arguments,
                           Parts *results)
{
    uint32_t number = unit_symbol_named(lowering->unit, name, true);
    UnitSymbol *symbol = unit_symbol_at(lowering->unit, number);
    if (!symbol->value) {
        symbol->flags |= STORED_SYSTEM | STORED_RUNTIME;
        symbol->parameter_count = arguments->count;
    }
    emit_call_start(lowering, number, OPERAND_UNKNOWN, arguments->count);
    for (unsigned i = 0; i < arguments->count; i++)
        emit_argument(lowering, arguments->operands[i], arguments->types[i], 0, NULL);
    emit_results(lowering, results);
}

Operand emit_runtime_call(Lowering *lowering, const char *name, const Parts *arguments,
                          Scalar result)
{
    Parts results = {
        .count = result.kind != SCALAR_VOID, .types = {result}, .operands = {OPERAND_UNKNOWN}};
    emit_runtime_call_for(lowering, name, arguments, &results);
    return results.operands[0];
}
