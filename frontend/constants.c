/* Evaluates LLVM's constants, and lays out the initial values of global variables. */
#include "frontend/unit.h"

#include <math.h>
#include <string.h>

/* A record must fit in memory, as a sparse array with one late element might not. */
enum { LARGEST_INITIAL_VALUE = 1 << 28 };

static Constant number(uint64_t bits)
{
    return (Constant){CONSTANT_BITS, NO_INDEX, bits};
}

static Constant unknown(void)
{
    return (Constant){CONSTANT_UNKNOWN, NO_INDEX, 0};
}

Scalar scalar_of(const UnitWriter *unit, LLVMTypeRef type)
{
    unsigned long long bits = 0;
    switch (LLVMGetTypeKind(type)) {
    case LLVMPointerTypeKind:
        return unit->pointer;
    case LLVMFloatTypeKind:
        return (Scalar){SCALAR_FLOAT, 32};
    case LLVMDoubleTypeKind:
        return (Scalar){SCALAR_FLOAT, 64};
    case LLVMFP128TypeKind: /* on x86-64 it is wider than long double, and so not computed */
        if (unit->architecture == STORED_X86_64)
            break;
        return (Scalar){SCALAR_FLOAT, 80};
    case LLVMX86_FP80TypeKind:
    case LLVMPPC_FP128TypeKind:
        return (Scalar){SCALAR_FLOAT, 80};
    case LLVMIntegerTypeKind:
        bits = LLVMGetIntTypeWidth(type);
        break;
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind:
    case LLVMVectorTypeKind:
        bits = LLVMSizeOfTypeInBits(unit->layout, type);
        break;
    default:
        break;
    }
    return bits && bits <= 64 ? (Scalar){SCALAR_INTEGER, (uint8_t)bits} : (Scalar){SCALAR_VOID, 0};
}

static bool has_fixed_size(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMArrayTypeKind)
        return has_fixed_size(LLVMGetElementType(type));
    if (!LLVMTypeIsSized(type) || kind == LLVMScalableVectorTypeKind ||
        kind == LLVMTargetExtTypeKind)
        return false;
    /* A struct that holds a scalable vector holds nothing else. */
    return kind != LLVMStructTypeKind || !LLVMCountStructElementTypes(type) ||
           LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, 0)) != LLVMScalableVectorTypeKind;
}

uint64_t size_of(const UnitWriter *unit, LLVMTypeRef type)
{
    return has_fixed_size(type) ? LLVMABISizeOfType(unit->layout, type) : 0;
}

uint64_t member_offset(const UnitWriter *unit, LLVMTypeRef type, unsigned member)
{
    return has_fixed_size(type) ? LLVMOffsetOfElement(unit->layout, type, member) : 0;
}

uint64_t float_bits(Scalar type, double value)
{
    uint64_t wide = 0;
    memcpy(&wide, &value, sizeof wide);
    uint32_t narrow = 0;
    memcpy(&narrow, &(float){(float)value}, sizeof narrow);
    return type.bits > 32 ? wide : narrow;
}

static Constant evaluate_float(const UnitWriter *unit, LLVMValueRef constant)
{
    Scalar type = scalar_of(unit, LLVMTypeOf(constant));
    if (type.kind != SCALAR_FLOAT)
        return unknown();
    LLVMBool is_rounded = false;
    double value = LLVMConstRealGetDouble(constant, &is_rounded);
    return is_rounded && !isnan(value) ? unknown() : number(float_bits(type, value));
}

static Constant evaluate_address_arithmetic(UnitWriter *unit, LLVMValueRef expression)
{
    Constant address = evaluate_constant(unit, LLVMGetOperand(expression, 0));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(expression);
    for (int i = 1; i < LLVMGetNumOperands(expression); i++) {
        LLVMValueRef index = LLVMGetOperand(expression, (unsigned)i);
        if (!LLVMIsAConstantInt(index) || LLVMGetIntTypeWidth(LLVMTypeOf(index)) > 64)
            return unknown();
        uint64_t steps = (uint64_t)LLVMConstIntGetSExtValue(index);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            address.bits += LLVMOffsetOfElement(unit->layout, type, (unsigned)steps);
            type = LLVMStructGetTypeAtIndex(type, (unsigned)steps);
            continue;
        }
        if (i > 1)
            type = LLVMGetElementType(type);
        address.bits += steps * size_of(unit, type);
    }
    return address.kind <= CONSTANT_ADDRESS ? address : unknown();
}

static Constant evaluate_sum(UnitWriter *unit, LLVMValueRef expression, bool subtracts)
{
    Constant left = evaluate_constant(unit, LLVMGetOperand(expression, 0));
    Constant right = evaluate_constant(unit, LLVMGetOperand(expression, 1));
    if (left.kind > CONSTANT_ADDRESS || right.kind > CONSTANT_ADDRESS)
        return unknown();
    left.bits += subtracts ? 0 - right.bits : right.bits;
    if (right.kind == CONSTANT_BITS)
        return left;
    return subtracts && left.symbol == right.symbol ? number(left.bits) : unknown();
}

static Constant evaluate_expression(UnitWriter *unit, LLVMValueRef expression)
{
    Constant value = unknown();
    LLVMOpcode opcode = LLVMGetConstOpcode(expression);
    if (opcode == LLVMGetElementPtr)
        value = evaluate_address_arithmetic(unit, expression);
    else if (opcode == LLVMAdd || opcode == LLVMSub)
        value = evaluate_sum(unit, expression, opcode == LLVMSub);
    else if (opcode == LLVMPtrToInt || opcode == LLVMIntToPtr || opcode == LLVMTrunc ||
             opcode == LLVMBitCast || opcode == LLVMAddrSpaceCast)
        value = evaluate_constant(unit, LLVMGetOperand(expression, 0));
    unsigned bits = scalar_of(unit, LLVMTypeOf(expression)).bits;
    if (value.kind == CONSTANT_BITS && bits)
        return number(low_bits(value.bits, bits));
    return bits >= unit->pointer.bits ? value : unknown();
}

uint64_t label_number(LLVMBasicBlockRef block)
{
    uint64_t count = 0;
    for (; block; block = LLVMGetPreviousBasicBlock(block))
        count++;
    return count;
}

Constant constant_piece(LLVMValueRef constant, uint64_t offset)
{
    if (LLVMIsNull(constant))
        return number(0);
    if (LLVMIsUndef(constant))
        return (Constant){CONSTANT_UNINITIALISED, NO_INDEX, 0};
    if (!LLVMIsAConstantInt(constant) && !LLVMIsAConstantDataSequential(constant))
        return unknown();
    size_t size = 0;
    const char *data = constant_raw_data(constant, &size);
    uint64_t bits = 0;
    if (offset < size)
        memcpy(&bits, data + offset, size - offset < sizeof bits ? size - offset : sizeof bits);
    return number(bits);
}

Constant evaluate_constant(UnitWriter *unit, LLVMValueRef constant)
{
    switch (LLVMGetValueKind(constant)) {
    case LLVMFunctionValueKind:
    case LLVMGlobalAliasValueKind:
    case LLVMGlobalIFuncValueKind:
    case LLVMGlobalVariableValueKind: {
        uint32_t symbol = unit_symbol(unit, constant);
        if (unit_symbol_at(unit, symbol)->flags & STORED_FUNCTION)
            unit_symbol_at(unit, symbol)->flags |= STORED_ADDRESS_TAKEN;
        return (Constant){CONSTANT_ADDRESS, symbol, 0};
    }
    case LLVMConstantFPValueKind:
        return evaluate_float(unit, constant);
    case LLVMConstantExprValueKind:
        return evaluate_expression(unit, constant);
    case LLVMBlockAddressValueKind:
        return number(label_number(LLVMGetBlockAddressBasicBlock(constant)));
    default:
        return constant_piece(constant, 0);
    }
}

void put_constant(Bytes *bytes, Constant constant)
{
    put_number(bytes, constant.kind);
    if (constant.kind == CONSTANT_ADDRESS)
        put_number(bytes, constant.symbol);
    put_signed(bytes, (int64_t)constant.bits);
}

typedef struct {
    UnitWriter *unit;
    uint64_t size;
    Bytes bytes, relocations;
    uint32_t relocation_count;
    bool is_too_large;
} InitialValue;

static void place_bytes(InitialValue *value, uint64_t offset, const void *data, size_t size)
{
    Bytes *bytes = &value->bytes;
    value->is_too_large |= offset + size > LARGEST_INITIAL_VALUE;
    if (value->is_too_large || !size)
        return;
    if (offset + size > bytes->size) {
        size_t more = offset + size - bytes->size;
        if (bytes->capacity - bytes->size < more)
            bytes_grow(bytes, more);
        memset(bytes->data + bytes->size, 0, more);
        bytes->size += more;
    }
    memcpy(bytes->data + offset, data, size);
}

static void place_scalar(InitialValue *value, uint64_t offset, LLVMValueRef constant)
{
    Constant scalar = evaluate_constant(value->unit, constant);
    uint64_t size = LLVMStoreSizeOfType(value->unit->layout, LLVMTypeOf(constant));
    if (scalar.kind == CONSTANT_BITS) {
        place_bytes(value, offset, &scalar.bits, size < 8 ? size : 8);
    } else if (offset + 8 <= value->size) {
        put_number(&value->relocations, offset);
        put_constant(&value->relocations, scalar);
        value->relocation_count++;
    }
}

static void place(InitialValue *value, uint64_t offset, LLVMValueRef constant)
{
    LLVMTargetDataRef layout = value->unit->layout;
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsNull(constant) || LLVMIsUndef(constant))
        return;
    if (LLVMIsAConstantDataSequential(constant) || LLVMIsAConstantInt(constant)) {
        size_t size = 0;
        const char *data = constant_raw_data(constant, &size);
        place_bytes(value, offset, data, size);
    } else if (LLVMIsAConstantStruct(constant)) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            place(value, offset + LLVMOffsetOfElement(layout, type, i),
                  LLVMGetOperand(constant, i));
    } else if (LLVMIsAConstantArray(constant) || LLVMIsAConstantVector(constant)) {
        uint64_t stride = LLVMABISizeOfType(layout, LLVMGetElementType(type));
        for (int i = 0; i < LLVMGetNumOperands(constant); i++)
            place(value, offset + (uint64_t)i * stride, LLVMGetOperand(constant, (unsigned)i));
    } else {
        place_scalar(value, offset, constant);
    }
}

void write_global(UnitWriter *unit, uint32_t symbol, Bytes *body)
{
    UnitSymbol global = *unit_symbol_at(unit, symbol);
    InitialValue value = {.unit = unit, .size = global.size};
    place(&value, 0, LLVMGetInitializer(global.value));
    if (value.bytes.size > global.size)
        value.bytes.size = global.size;
    while (value.bytes.size && !value.bytes.data[value.bytes.size - 1])
        value.bytes.size--;
    if (value.is_too_large) {
        unit_symbol_at(unit, symbol)->flags &= ~(uint32_t)STORED_DEFINED;
    } else {
        VariableFacts facts = facts_variable(unit->facts, global.declaration);
        put_number(body, facts.name);
        put_number(body, facts.type);
        put_point(body, facts.declared);
        put_part(body, &value.bytes);
        put_number(body, value.relocation_count);
        put_bytes(body, value.relocations.data, value.relocations.size);
    }
    bytes_free(&value.bytes);
    bytes_free(&value.relocations);
}
