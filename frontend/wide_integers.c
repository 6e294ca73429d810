/* Lowers arithmetic on integers of 65 to 128 bits, which are held in two registers. What takes more
 * than a few instructions becomes a call of the compiler's helper for it. */
#include "frontend/lowering.h"

#include <stdio.h>

static bool is_wide(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) > 64 &&
           LLVMGetIntTypeWidth(type) <= 128;
}

/* Appends its halves, as those of an integer of 128 bits. */
static void add_halves(Lowering *lowering, LLVMValueRef value, bool is_signed, Parts *halves)
{
    Parts parts;
    parts_of(lowering, value, &parts);
    for (unsigned i = 0; i < parts.count; i++) {
        halves->types[halves->count] = INTEGER(64);
        halves->operands[halves->count++] =
            emit_convert(lowering, is_signed ? OP_SIGN_EXTEND : OP_RESIZE, parts.types[i],
                         INTEGER(64), parts.operands[i]);
    }
}

static void bind_halves(Lowering *lowering, LLVMValueRef instruction, Operand low, Operand high)
{
    Parts parts;
    split_type(lowering->unit, LLVMTypeOf(instruction), &parts);
    parts.operands[0] = low;
    parts.operands[1] = emit_convert(lowering, OP_RESIZE, INTEGER(64), parts.types[1], high);
    bind_parts(lowering, instruction, &parts);
}

static void bind_helper(Lowering *lowering, LLVMValueRef instruction, const char *name,
                        const Parts *arguments)
{
    Parts results = {.count = 2, .types = {INTEGER(64), INTEGER(64)}};
    emit_runtime_call_for(lowering, name, arguments, &results);
    bind_halves(lowering, instruction, results.operands[0], results.operands[1]);
}

static void bind_sum(Lowering *lowering, LLVMValueRef instruction, Opcode op, const Operand *halves)
{
    Scalar half = INTEGER(64);
    Operand low = emit_binary(lowering, op, half, halves[0], halves[2]);
    Operand wraps =
        emit_overflow(lowering, half, op, false, (Operand[]){halves[0], halves[2]}, low);
    Operand carry = emit_convert(lowering, OP_RESIZE, INTEGER(1), half, wraps);
    Operand high = emit_binary(lowering, op, half, halves[1], halves[3]);
    bind_halves(lowering, instruction, low, emit_binary(lowering, op, half, high, carry));
}

/* The high halves decide, unless they are equal. */
static Operand compare(Lowering *lowering, unsigned predicate, const Operand *halves)
{
    Scalar half = INTEGER(64);
    Operand by_high =
        emit_compare(lowering, predicate & ~COMPARE_EQUAL, half, halves[1], halves[3]);
    Operand is_tied = emit_compare(lowering, COMPARE_EQUAL, half, halves[1], halves[3]);
    Operand by_low =
        emit_compare(lowering, predicate & ~COMPARE_SIGNED, half, halves[0], halves[2]);
    by_low = emit_binary(lowering, OP_AND, INTEGER(1), is_tied, by_low);
    return predicate == COMPARE_EQUAL ? by_low
                                      : emit_binary(lowering, OP_OR, INTEGER(1), by_high, by_low);
}

static bool lower_conversion(Lowering *lowering, LLVMValueRef instruction, Opcode op)
{
    LLVMValueRef source = LLVMGetOperand(instruction, 0);
    bool is_from_float = op == OP_FLOAT_TO_SIGNED || op == OP_FLOAT_TO_UNSIGNED;
    Scalar real = computable_scalar(lowering->unit, is_from_float ? source : instruction);
    if (real.kind != SCALAR_FLOAT || !is_wide(is_from_float ? instruction : source))
        return false;
    const char *mode = real.bits == 32 ? "sf" : real.bits == 64 ? "df" : "xf";
    char name[16];
    Parts arguments = {0};
    if (is_from_float) {
        (void)snprintf(name, sizeof name, "__fix%sti", mode);
        parts_of(lowering, source, &arguments);
        bind_helper(lowering, instruction, name, &arguments);
    } else {
        (void)snprintf(name, sizeof name, "__float%sti%s", op == OP_SIGNED_TO_FLOAT ? "" : "un",
                       mode);
        add_halves(lowering, source, op == OP_SIGNED_TO_FLOAT, &arguments);
        bind_operand(lowering, instruction, emit_runtime_call(lowering, name, &arguments, real));
    }
    return true;
}

bool lower_wide_operation(Lowering *lowering, LLVMValueRef instruction, Opcode op,
                          unsigned predicate)
{
    static const char *const helpers[] = {
        [OP_MUL] = "__multi3",   [OP_SDIV] = "__divti3",  [OP_UDIV] = "__udivti3",
        [OP_SREM] = "__modti3",  [OP_UREM] = "__umodti3", [OP_SHL] = "__ashlti3",
        [OP_LSHR] = "__lshrti3", [OP_ASHR] = "__ashrti3",
    };
    if (op >= OP_FLOAT_TO_SIGNED)
        return lower_conversion(lowering, instruction, op);
    if ((op > OP_ASHR && op != OP_COMPARE) || !is_wide(LLVMGetOperand(instruction, 0)))
        return false;
    bool is_signed = op == OP_SDIV || op == OP_SREM || op == OP_ASHR || predicate & COMPARE_SIGNED;
    Parts halves = {0};
    add_halves(lowering, LLVMGetOperand(instruction, 0), is_signed, &halves);
    add_halves(lowering, LLVMGetOperand(instruction, 1), is_signed, &halves);
    if (op == OP_COMPARE)
        bind_operand(lowering, instruction, compare(lowering, predicate, halves.operands));
    else if (op == OP_ADD || op == OP_SUB)
        bind_sum(lowering, instruction, op, halves.operands);
    else
        bind_helper(lowering, instruction, helpers[op], &halves);
    return true;
}
