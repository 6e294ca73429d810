/* Which operands stand for which LLVM values. Aggregates and wide values have several. */
#include "frontend/lowering.h"

#include <math.h>

static void add_part(Parts *parts, Scalar type, uint64_t offset)
{
    if (parts->count < MOST_PARTS) {
        parts->types[parts->count] = type;
        parts->offsets[parts->count++] = (uint32_t)offset;
    }
}

static void add_parts(const UnitWriter *unit, LLVMTypeRef type, uint64_t offset, Parts *parts)
{
    Scalar scalar = scalar_of(unit, type);
    if (scalar.kind != SCALAR_VOID) {
        add_part(parts, scalar, offset);
        return;
    }
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            add_parts(unit, LLVMStructGetTypeAtIndex(type, i),
                      offset + member_offset(unit, type, i), parts);
        break;
    case LLVMArrayTypeKind:
        for (uint64_t i = 0; i < LLVMGetArrayLength2(type) && i < MOST_PARTS; i++)
            add_parts(unit, LLVMGetElementType(type),
                      offset + i * size_of(unit, LLVMGetElementType(type)), parts);
        break;
    case LLVMIntegerTypeKind:
    case LLVMFP128TypeKind:
    case LLVMVectorTypeKind: {
        uint64_t bits = LLVMSizeOfTypeInBits(unit->layout, type);
        for (uint64_t done = 0; done < bits && parts->count < MOST_PARTS; done += 64)
            add_part(parts, INTEGER(bits - done < 64 ? (uint8_t)(bits - done) : 64),
                     offset + done / 8);
        break;
    }
    case LLVMVoidTypeKind:
    case LLVMLabelTypeKind:
    case LLVMMetadataTypeKind:
        break;
    default: /* scalable vectors and targets' own types, whose operations are all unknown */
        add_part(parts, INTEGER(64), offset);
    }
}

void split_type(const UnitWriter *unit, LLVMTypeRef type, Parts *parts)
{
    parts->count = 0;
    add_parts(unit, type, 0, parts);
}

uint32_t parameter_register_count(const UnitWriter *unit, LLVMTypeRef function_type)
{
    unsigned count = LLVMCountParamTypes(function_type);
    if (!count)
        return 0;
    Bytes types = {0};
    bytes_grow(&types, count * sizeof(LLVMTypeRef));
    LLVMGetParamTypes(function_type, ITEMS(types, LLVMTypeRef));
    uint32_t registers = 0;
    for (unsigned i = 0; i < count; i++) {
        Parts parts;
        split_type(unit, ITEMS(types, LLVMTypeRef)[i], &parts);
        registers += parts.count;
    }
    bytes_free(&types);
    return registers;
}

/* Clang folds the members and elements of a global into constants. They are spelled out again,
 * so that a global's fields look like any other object's. */
static bool selects_from_global(LLVMValueRef constant)
{
    if (!LLVMIsAConstantExpr(constant) || LLVMGetConstOpcode(constant) != LLVMGetElementPtr)
        return false;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(constant);
    LLVMValueRef base = LLVMGetOperand(constant, 0);
    bool is_aggregate = LLVMGetTypeKind(type) == LLVMArrayTypeKind ||
                        (LLVMGetTypeKind(type) == LLVMStructTypeKind && !LLVMIsLiteralStruct(type));
    return (is_aggregate && LLVMIsAGlobalValue(base)) || selects_from_global(base);
}

/* LLVM's C interface rounds to double, so this reads the sign, exponent and digits. */
static long double extended_value(LLVMValueRef constant)
{
    enum { EXPONENT_BIAS = 16383, FRACTION_BITS = 63, SIGN = 0x8000 };
    LLVMTypeRef integer = LLVMIntTypeInContext(LLVMGetTypeContext(LLVMTypeOf(constant)), 80);
    LLVMValueRef bits = LLVMConstBitCast(constant, integer);
    int top = (int)constant_piece(bits, sizeof(uint64_t)).bits;
    int exponent = top & ~SIGN ? top & ~SIGN : 1;
    long double size =
        ldexpl(constant_piece(bits, 0).bits, exponent - EXPONENT_BIAS - FRACTION_BITS);
    return top & SIGN ? -size : size;
}

static Operand scalar_constant(Lowering *lowering, LLVMValueRef constant)
{
    if (selects_from_global(constant))
        return lower_address(lowering, constant);
    Constant value = evaluate_constant(lowering->unit, constant);
    if (value.kind == CONSTANT_UNKNOWN && LLVMIsAConstantFP(constant) &&
        LLVMGetTypeKind(LLVMTypeOf(constant)) == LLVMX86_FP80TypeKind)
        return float_operand(lowering, scalar_of(lowering->unit, LLVMTypeOf(constant)),
                             extended_value(constant));
    return constant_operand(lowering, value);
}

static void add_constant_parts(Lowering *lowering, LLVMValueRef constant, Parts *parts)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind) {
        LLVMValueRef element = NULL;
        for (unsigned i = 0;
             parts->count < MOST_PARTS && (element = LLVMGetAggregateElement(constant, i)); i++)
            add_constant_parts(lowering, element, parts);
        return;
    }
    Parts own;
    split_type(lowering->unit, type, &own);
    for (unsigned i = 0; i < own.count && parts->count < MOST_PARTS; i++)
        parts->operands[parts->count++] =
            own.count == 1 ? scalar_constant(lowering, constant)
                           : constant_operand(lowering, constant_piece(constant, own.offsets[i]));
}

void parts_of(Lowering *lowering, LLVMValueRef value, Parts *parts)
{
    split_type(lowering->unit, LLVMTypeOf(value), parts);
    uint32_t bound = map_get(&lowering->values, key_of(value));
    for (unsigned i = 0; i < parts->count; i++)
        parts->operands[i] =
            bound ? ITEMS(lowering->operands, Operand)[bound - 1 + i] : OPERAND_UNKNOWN;
    if (!bound && LLVMIsAConstant(value)) {
        unsigned count = parts->count;
        parts->count = 0;
        add_constant_parts(lowering, value, parts);
        parts->count = count;
    }
}

Operand operand_of(Lowering *lowering, LLVMValueRef value)
{
    uint32_t bound = map_get(&lowering->values, key_of(value));
    if (bound)
        return ITEMS(lowering->operands, Operand)[bound - 1];
    return LLVMIsAConstant(value) ? scalar_constant(lowering, value) : OPERAND_UNKNOWN;
}

static void bind(Lowering *lowering, LLVMValueRef value, const Operand *operands, unsigned count)
{
    *map_slot(&lowering->values, key_of(value)) = ITEM_COUNT(lowering->operands, Operand) + 1;
    put_bytes(&lowering->operands, operands, count * sizeof(Operand));
}

void bind_operand(Lowering *lowering, LLVMValueRef value, Operand operand)
{
    bind(lowering, value, &operand, 1);
}

void bind_parts(Lowering *lowering, LLVMValueRef value, const Parts *parts)
{
    if (parts->count)
        bind(lowering, value, parts->operands, parts->count);
}

void lower_as_unknown(Lowering *lowering, LLVMValueRef instruction)
{
    Parts parts;
    Bytes inputs = {0};
    bool is_call = LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction) ||
                   LLVMIsACallBrInst(instruction);
    unsigned count =
        is_call ? LLVMGetNumArgOperands(instruction) : (unsigned)LLVMGetNumOperands(instruction);
    for (unsigned i = 0; i < count; i++) {
        parts_of(lowering, LLVMGetOperand(instruction, i), &parts);
        put_bytes(&inputs, parts.operands, parts.count * sizeof(Operand));
    }
    split_type(lowering->unit, LLVMTypeOf(instruction), &parts);
    if (parts.count) {
        emit(lowering, (Instruction){.op = OP_UNKNOWN});
        emit_list(lowering, ITEMS(inputs, Operand), ITEM_COUNT(inputs, Operand));
        emit_results(lowering, &parts);
        bind_parts(lowering, instruction, &parts);
    }
    bytes_free(&inputs);
}
