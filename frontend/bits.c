/* Spells out LLVM's integer intrinsics as plain arithmetic, so that nothing downstream needs to
 * know them. */
#include "frontend/lowering.h"

static Operand with_number(Lowering *lowering, Opcode op, Scalar type, Operand value,
                           uint64_t number)
{
    return emit_binary(lowering, op, type, value, number_operand(lowering, type, number));
}

static Operand compare_with(Lowering *lowering, unsigned predicate, Scalar type, Operand value,
                            uint64_t number)
{
    return emit_compare(lowering, predicate, type, value, number_operand(lowering, type, number));
}

/* Adds up neighbouring groups of 1, 2, 4 and more bits. */
Operand emit_population_count(Lowering *lowering, Scalar type, Operand value)
{
    for (unsigned width = 1; width < type.bits; width *= 2) {
        uint64_t even_groups = UINT64_MAX / ((1ULL << width) + 1);
        Operand low = with_number(lowering, OP_AND, type, value, even_groups);
        Operand shifted = with_number(lowering, OP_LSHR, type, value, width);
        Operand high = with_number(lowering, OP_AND, type, shifted, even_groups);
        value = emit_binary(lowering, OP_ADD, type, low, high);
    }
    return value;
}

Operand emit_leading_zeros(Lowering *lowering, Scalar type, Operand value)
{
    for (unsigned width = 1; width < type.bits; width *= 2)
        value = emit_binary(lowering, OP_OR, type, value,
                            with_number(lowering, OP_LSHR, type, value, width));
    return emit_population_count(lowering, type,
                                 with_number(lowering, OP_XOR, type, value, UINT64_MAX));
}

Operand emit_trailing_zeros(Lowering *lowering, Scalar type, Operand value)
{
    Operand less = with_number(lowering, OP_SUB, type, value, 1);
    Operand inverse = with_number(lowering, OP_XOR, type, value, UINT64_MAX);
    return emit_population_count(lowering, type,
                                 emit_binary(lowering, OP_AND, type, less, inverse));
}

Operand emit_byte_swap(Lowering *lowering, Scalar type, Operand value)
{
    Operand swapped = with_number(lowering, OP_AND, type, value, 0xff);
    for (unsigned shift = 8; shift < type.bits; shift += 8) {
        Operand shifted = with_number(lowering, OP_LSHR, type, value, shift);
        Operand byte = with_number(lowering, OP_AND, type, shifted, 0xff);
        swapped = emit_binary(lowering, OP_OR, type,
                              with_number(lowering, OP_SHL, type, swapped, 8), byte);
    }
    return swapped;
}

/* Swaps neighbouring groups of 1, 2 and 4 bits, and then the bytes. */
Operand emit_bit_reversal(Lowering *lowering, Scalar type, Operand value)
{
    for (unsigned width = 1; width < 8; width *= 2) {
        uint64_t even_groups = UINT64_MAX / ((1ULL << width) + 1);
        Operand low = with_number(lowering, OP_AND, type, value, even_groups);
        Operand shifted = with_number(lowering, OP_LSHR, type, value, width);
        Operand high = with_number(lowering, OP_AND, type, shifted, even_groups);
        value = emit_binary(lowering, OP_OR, type, with_number(lowering, OP_SHL, type, low, width),
                            high);
    }
    return emit_byte_swap(lowering, type, value);
}

/* No shift is by the whole width, which has no defined result. */
Operand emit_funnel_shift(Lowering *lowering, Scalar type, bool leftwards, const Operand *operands)
{
    Opcode forth = leftwards ? OP_SHL : OP_LSHR;
    Opcode back = leftwards ? OP_LSHR : OP_SHL;
    Operand amount = with_number(lowering, OP_UREM, type, operands[2], type.bits);
    Operand rest =
        emit_binary(lowering, OP_SUB, type, number_operand(lowering, type, type.bits - 1U), amount);
    Operand kept = emit_binary(lowering, forth, type, operands[!leftwards], amount);
    Operand nudged = with_number(lowering, back, type, operands[leftwards], 1);
    return emit_binary(lowering, OP_OR, type, kept,
                       emit_binary(lowering, back, type, nudged, rest));
}

/* Divides the product again, by a divisor that cannot trap. */
static Operand product_overflow(Lowering *lowering, Scalar type, bool is_signed, Operand a,
                                Operand b, Operand product)
{
    const unsigned differs = COMPARE_LESS | COMPARE_GREATER;
    Operand is_trivial = compare_with(lowering, COMPARE_EQUAL, type, a, 0);
    Operand if_trivial = number_operand(lowering, INTEGER(1), 0);
    if (is_signed) {
        Operand negates = compare_with(lowering, COMPARE_EQUAL, type, a, UINT64_MAX);
        Operand is_least = compare_with(lowering, COMPARE_EQUAL, type, b, 1ULL << (type.bits - 1));
        is_trivial = emit_binary(lowering, OP_OR, INTEGER(1), is_trivial, negates);
        if_trivial = emit_binary(lowering, OP_AND, INTEGER(1), negates, is_least);
    }
    Operand divisor = emit_select(lowering, type, is_trivial, number_operand(lowering, type, 1), a);
    Operand quotient = emit_binary(lowering, is_signed ? OP_SDIV : OP_UDIV, type, product, divisor);
    return emit_select(lowering, INTEGER(1), is_trivial, if_trivial,
                       emit_compare(lowering, differs, type, quotient, b));
}

Operand emit_overflow(Lowering *lowering, Scalar type, Opcode op, bool is_signed,
                      const Operand *operands, Operand result)
{
    Operand a = operands[0];
    Operand b = operands[1];
    if (op == OP_MUL)
        return product_overflow(lowering, type, is_signed, a, b, result);
    if (!is_signed)
        return op == OP_ADD ? emit_compare(lowering, COMPARE_LESS, type, result, a)
                            : emit_compare(lowering, COMPARE_LESS, type, a, b);
    Operand sign_changed = emit_binary(lowering, OP_XOR, type, a, result);
    Operand should_not = emit_binary(lowering, OP_XOR, type, op == OP_ADD ? result : a, b);
    return compare_with(lowering, COMPARE_LESS | COMPARE_SIGNED, type,
                        emit_binary(lowering, OP_AND, type, sign_changed, should_not), 0);
}
