/* Lowers arithmetic, comparisons, conversions and the handling of aggregates. */
#include "frontend/lowering.h"

Scalar computable_scalar(const UnitWriter *unit, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    Scalar scalar = scalar_of(unit, type);
    bool is_stand_in =
        scalar.kind == SCALAR_INTEGER && LLVMGetTypeKind(type) != LLVMIntegerTypeKind;
    return is_stand_in ? (Scalar){SCALAR_VOID, 0} : scalar;
}

static Opcode opcode_for(LLVMOpcode opcode)
{
    /* clang-format off */
    switch (opcode) {
    case LLVMAdd: return OP_ADD;
    case LLVMSub: return OP_SUB;
    case LLVMMul: return OP_MUL;
    case LLVMSDiv: return OP_SDIV;
    case LLVMUDiv: return OP_UDIV;
    case LLVMSRem: return OP_SREM;
    case LLVMURem: return OP_UREM;
    case LLVMShl: return OP_SHL;
    case LLVMLShr: return OP_LSHR;
    case LLVMAShr: return OP_ASHR;
    case LLVMAnd: return OP_AND;
    case LLVMOr: return OP_OR;
    case LLVMXor: return OP_XOR;
    case LLVMFAdd: return OP_FADD;
    case LLVMFSub: return OP_FSUB;
    case LLVMFMul: return OP_FMUL;
    case LLVMFDiv: return OP_FDIV;
    case LLVMFRem: return OP_FREM;
    case LLVMICmp: case LLVMFCmp: return OP_COMPARE;
    case LLVMTrunc: case LLVMZExt: case LLVMPtrToInt: case LLVMIntToPtr: case LLVMAddrSpaceCast:
        return OP_RESIZE;
    case LLVMSExt: return OP_SIGN_EXTEND;
    case LLVMFPTrunc: case LLVMFPExt: return OP_FLOAT_RESIZE;
    case LLVMFPToSI: return OP_FLOAT_TO_SIGNED;
    case LLVMFPToUI: return OP_FLOAT_TO_UNSIGNED;
    case LLVMSIToFP: return OP_SIGNED_TO_FLOAT;
    case LLVMUIToFP: return OP_UNSIGNED_TO_FLOAT;
    default: return OP_UNKNOWN;
    }
    /* clang-format on */
}

static unsigned predicate_of(LLVMValueRef comparison)
{
    /* LLVM numbers its float predicates as the same sets of outcomes. */
    if (LLVMIsAFCmpInst(comparison))
        return LLVMGetFCmpPredicate(comparison);
    static const uint8_t predicates[] = {
        [LLVMIntEQ] = COMPARE_EQUAL,
        [LLVMIntNE] = COMPARE_LESS | COMPARE_GREATER,
        [LLVMIntUGT] = COMPARE_GREATER,
        [LLVMIntUGE] = COMPARE_GREATER | COMPARE_EQUAL,
        [LLVMIntULT] = COMPARE_LESS,
        [LLVMIntULE] = COMPARE_LESS | COMPARE_EQUAL,
        [LLVMIntSGT] = COMPARE_SIGNED | COMPARE_GREATER,
        [LLVMIntSGE] = COMPARE_SIGNED | COMPARE_GREATER | COMPARE_EQUAL,
        [LLVMIntSLT] = COMPARE_SIGNED | COMPARE_LESS,
        [LLVMIntSLE] = COMPARE_SIGNED | COMPARE_LESS | COMPARE_EQUAL,
    };
    return predicates[LLVMGetICmpPredicate(comparison)];
}

bool lower_scalar_operation(Lowering *lowering, LLVMValueRef instruction, Opcode op)
{
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    Scalar type = computable_scalar(lowering->unit, instruction);
    Scalar from = op <= OP_FREM ? type : computable_scalar(lowering->unit, first);
    if (type.kind == SCALAR_VOID || from.kind == SCALAR_VOID)
        return false;
    Operand a = operand_of(lowering, first);
    Operand result = 0;
    if (op <= OP_FREM)
        result = emit_binary(lowering, op, type, a,
                             operand_of(lowering, LLVMGetOperand(instruction, 1)));
    else if (op == OP_COMPARE)
        result = emit_compare(lowering, predicate_of(instruction), from, a,
                              operand_of(lowering, LLVMGetOperand(instruction, 1)));
    else
        result = emit_convert(lowering, op, from, type, a);
    bind_operand(lowering, instruction, result);
    return true;
}

/* Truncation and extension to or from a wide integer. */
static bool lower_wide_resize(Lowering *lowering, LLVMValueRef instruction, Opcode op)
{
    LLVMValueRef source = LLVMGetOperand(instruction, 0);
    if (LLVMGetTypeKind(LLVMTypeOf(source)) != LLVMIntegerTypeKind ||
        LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMIntegerTypeKind)
        return false;
    Parts from;
    Parts to;
    parts_of(lowering, source, &from);
    split_type(lowering->unit, LLVMTypeOf(instruction), &to);
    for (unsigned i = 0; i < to.count; i++) {
        if (i < from.count) {
            to.operands[i] =
                emit_convert(lowering, op, from.types[i], to.types[i], from.operands[i]);
        } else if (op == OP_SIGN_EXTEND) {
            Operand sign = emit_binary(lowering, OP_ASHR, INTEGER(64), to.operands[i - 1],
                                       number_operand(lowering, INTEGER(64), 63));
            to.operands[i] = emit_convert(lowering, OP_RESIZE, INTEGER(64), to.types[i], sign);
        } else {
            to.operands[i] = number_operand(lowering, to.types[i], 0);
        }
    }
    bind_parts(lowering, instruction, &to);
    return true;
}

static bool lower_bitwise(Lowering *lowering, LLVMValueRef instruction, Opcode op)
{
    Parts left;
    Parts right;
    parts_of(lowering, LLVMGetOperand(instruction, 0), &left);
    parts_of(lowering, LLVMGetOperand(instruction, 1), &right);
    for (unsigned i = 0; i < left.count; i++)
        left.operands[i] =
            emit_binary(lowering, op, left.types[i], left.operands[i], right.operands[i]);
    bind_parts(lowering, instruction, &left);
    return true;
}

static bool lower_bit_cast(Lowering *lowering, LLVMValueRef instruction)
{
    Parts from;
    Parts to;
    parts_of(lowering, LLVMGetOperand(instruction, 0), &from);
    split_type(lowering->unit, LLVMTypeOf(instruction), &to);
    if (from.count != to.count || !to.count || from.types[0].bits != to.types[0].bits)
        return false;
    for (unsigned i = 0; i < to.count; i++)
        to.operands[i] =
            emit_convert(lowering, OP_RESIZE, from.types[i], to.types[i], from.operands[i]);
    bind_parts(lowering, instruction, &to);
    return true;
}

static bool lower_negation(Lowering *lowering, LLVMValueRef instruction)
{
    Scalar type = computable_scalar(lowering->unit, instruction);
    if (type.kind != SCALAR_FLOAT)
        return false;
    Operand value = operand_of(lowering, LLVMGetOperand(instruction, 0));
    bind_operand(lowering, instruction,
                 emit_binary(lowering, OP_FSUB, type, float_operand(lowering, type, -0.0), value));
    return true;
}

static bool lower_select(Lowering *lowering, LLVMValueRef instruction)
{
    LLVMValueRef test = LLVMGetOperand(instruction, 0);
    if (computable_scalar(lowering->unit, test).kind == SCALAR_VOID)
        return false;
    Operand condition = operand_of(lowering, test);
    Parts chosen;
    Parts other;
    parts_of(lowering, LLVMGetOperand(instruction, 1), &chosen);
    parts_of(lowering, LLVMGetOperand(instruction, 2), &other);
    for (unsigned i = 0; i < chosen.count; i++)
        chosen.operands[i] = emit_select(lowering, chosen.types[i], condition, chosen.operands[i],
                                         other.operands[i]);
    bind_parts(lowering, instruction, &chosen);
    return true;
}

/* How many of the aggregate's parts come before the member that the instruction names. */
static uint64_t parts_before(const UnitWriter *unit, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    const unsigned *path = LLVMGetIndices(instruction);
    uint64_t count = 0;
    Parts parts;
    for (unsigned step = 0; step < LLVMGetNumIndices(instruction); step++) {
        if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
            type = LLVMGetElementType(type);
            split_type(unit, type, &parts);
            count += (uint64_t)parts.count * path[step];
            continue;
        }
        for (unsigned i = 0; i < path[step]; i++) {
            split_type(unit, LLVMStructGetTypeAtIndex(type, i), &parts);
            count += parts.count;
        }
        type = LLVMStructGetTypeAtIndex(type, path[step]);
    }
    return count;
}

static bool lower_member(Lowering *lowering, LLVMValueRef instruction, bool inserts)
{
    Parts whole;
    Parts member;
    parts_of(lowering, LLVMGetOperand(instruction, 0), &whole);
    if (inserts)
        parts_of(lowering, LLVMGetOperand(instruction, 1), &member);
    else
        split_type(lowering->unit, LLVMTypeOf(instruction), &member);
    uint64_t first = parts_before(lowering->unit, instruction);
    if (first + member.count > whole.count)
        return false;
    for (unsigned i = 0; i < member.count; i++) {
        if (inserts)
            whole.operands[first + i] = member.operands[i];
        else
            member.operands[i] = whole.operands[first + i];
    }
    bind_parts(lowering, instruction, inserts ? &whole : &member);
    return true;
}

static bool lower_landing(Lowering *lowering, LLVMValueRef pad)
{
    Parts results;
    split_type(lowering->unit, LLVMTypeOf(pad), &results);
    if (results.count != 2)
        return false;
    Bytes caught = {0};
    for (unsigned i = 0; i < LLVMGetNumClauses(pad); i++) {
        LLVMValueRef clause = LLVMGetClause(pad, i);
        if (LLVMGetTypeKind(LLVMTypeOf(clause)) != LLVMPointerTypeKind)
            continue; /* an exception specification */
        Operand type_info = constant_operand(lowering, evaluate_constant(lowering->unit, clause));
        put_bytes(&caught, &type_info, sizeof type_info);
    }
    emit(lowering, (Instruction){.op = OP_LANDING});
    emit_list(lowering, ITEMS(caught, Operand), ITEM_COUNT(caught, Operand));
    emit_results(lowering, &results);
    bind_parts(lowering, pad, &results);
    bytes_free(&caught);
    return true;
}

static bool lower_computation(Lowering *lowering, LLVMValueRef instruction, Opcode op)
{
    if (op == OP_UNKNOWN)
        return false;
    if (lower_scalar_operation(lowering, instruction, op))
        return true;
    if (op == OP_AND || op == OP_OR || op == OP_XOR)
        return lower_bitwise(lowering, instruction, op);
    if (op == OP_RESIZE || op == OP_SIGN_EXTEND)
        return lower_wide_resize(lowering, instruction, op);
    return lower_wide_operation(lowering, instruction, op,
                                op == OP_COMPARE ? predicate_of(instruction) : 0);
}

static bool lower_if_expressible(Lowering *lowering, LLVMValueRef instruction, LLVMOpcode opcode)
{
    switch (opcode) {
    case LLVMLoad:
        lower_load(lowering, instruction);
        return true;
    case LLVMStore:
        lower_store(lowering, instruction);
        return true;
    case LLVMAtomicRMW:
        lower_atomic_update(lowering, instruction);
        return true;
    case LLVMAtomicCmpXchg:
        lower_compare_exchange(lowering, instruction);
        return true;
    case LLVMGetElementPtr:
        if (computable_scalar(lowering->unit, instruction).kind != SCALAR_POINTER)
            return false;
        bind_operand(lowering, instruction, lower_address(lowering, instruction));
        return true;
    case LLVMBitCast:
    case LLVMFreeze:
        return lower_bit_cast(lowering, instruction);
    case LLVMFNeg:
        return lower_negation(lowering, instruction);
    case LLVMSelect:
        return lower_select(lowering, instruction);
    case LLVMExtractValue:
    case LLVMInsertValue:
        return lower_member(lowering, instruction, opcode == LLVMInsertValue);
    case LLVMLandingPad:
        return lower_landing(lowering, instruction);
    default:
        return lower_computation(lowering, instruction, opcode_for(opcode));
    }
}

void lower_operation(Lowering *lowering, LLVMValueRef instruction, LLVMOpcode opcode)
{
    if (!lower_if_expressible(lowering, instruction, opcode))
        lower_as_unknown(lowering, instruction);
}
