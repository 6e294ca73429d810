/* Conversions between floats and their bits, and arithmetic in long double. */
#include "machine/floats.h"

#include <stdlib.h>

/* The table never shrinks, so a loop over long doubles must not fill memory with it. */
enum { MOST_LISTED = 1 << 18, PLACE_BITS = 32, LISTED_STEPS = 4 };

/* Converting a NaN to long double makes it a quiet one, so no other value starts like this. */
static const uint64_t listed_mark = 0xfff5a5a5;

struct FloatTable {
    GArray *numbers;    /* of long double */
    GHashTable *places; /* by identity, plus 1 */
};

FloatTable *float_table_new(void)
{
    FloatTable *table = g_new(FloatTable, 1);
    *table =
        (FloatTable){g_array_new(false, false, sizeof(long double)), g_hash_table_new(NULL, NULL)};
    return table;
}

void float_table_free(FloatTable *table)
{
    g_array_unref(table->numbers);
    g_hash_table_unref(table->places);
    g_free(table);
}

long double float_number(const Machine *machine, uint64_t bits, Scalar type)
{
    const GArray *numbers = machine->floats->numbers;
    if (type.bits > 64 && bits >> PLACE_BITS == listed_mark && (uint32_t)bits < numbers->len)
        return g_array_index(numbers, long double, (uint32_t)bits);
    return float_of_bits(bits, type.bits);
}

/* From its value, since a long double has padding. */
static uint64_t identity_of(long double number)
{
    int exponent;
    long double rest = frexpl(number, &exponent);
    uint64_t identity = (uint64_t)exponent;
    while (rest != 0) {
        identity = mix(identity, bits_of_float((double)rest, 64));
        rest -= (double)rest;
    }
    return identity;
}

Value float_value(Machine *machine, long double number, Scalar type)
{
    if (type.bits == 32)
        return concrete(bits_of_float((float)number, 32));
    if (type.bits == 64 || isnan(number) || (double)number == number)
        return concrete(bits_of_float((double)number, 64));
    FloatTable *table = machine->floats;
    uint64_t identity = identity_of(number);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(table->places, GSIZE_TO_POINTER(identity)));
    machine->steps += LISTED_STEPS;
    if (place == 0 && table->numbers->len == MOST_LISTED)
        return opaque(identity, 0);
    if (place == 0) {
        place = g_array_append_val(table->numbers, number)->len;
        g_hash_table_insert(table->places, GSIZE_TO_POINTER(identity), GUINT_TO_POINTER(place));
    }
    return concrete(listed_mark << PLACE_BITS | (place - 1));
}

Value float_parse(Machine *machine, const char *text, char **end, Scalar type)
{
    long double number = type.bits == 32   ? strtof(text, end)
                         : type.bits == 64 ? strtod(text, end)
                                           : strtold(text, end);
    return float_value(machine, number, type);
}

uint64_t float_to_integer(long double number)
{
    if (number >= 0x1p63 && number < 0x1p64)
        return (uint64_t)number;
    return fabsl(number) < 0x1p63 ? (uint64_t)(int64_t)number : 1ULL << 63;
}

unsigned float_outcome(long double x, long double y)
{
    if (isunordered(x, y))
        return COMPARE_UNORDERED;
    return x < y ? COMPARE_LESS : x > y ? COMPARE_GREATER : COMPARE_EQUAL;
}

Value float_compute_long(Machine *machine, Opcode op, uint8_t predicate, Scalar type, Scalar from,
                         uint64_t a, uint64_t b)
{
    long double x = float_number(machine, a, from), y = float_number(machine, b, from);
    switch (op) {
    case OP_FADD:
        return float_value(machine, x + y, type);
    case OP_FSUB:
        return float_value(machine, FLOAT_DIFFERENCE(x, y), type);
    case OP_FMUL:
        return float_value(machine, x * y, type);
    case OP_FDIV:
        return float_value(machine, x / y, type);
    case OP_FREM:
        return float_value(machine, fmodl(x, y), type);
    case OP_COMPARE:
        return concrete((predicate & float_outcome(x, y)) != 0);
    case OP_FLOAT_RESIZE:
        return float_value(machine, x, type);
    case OP_SIGNED_TO_FLOAT:
        return float_value(machine, (long double)signed_bits(a, from.bits), type);
    case OP_UNSIGNED_TO_FLOAT:
        return float_value(machine, (long double)a, type);
    case OP_FLOAT_TO_SIGNED:
    case OP_FLOAT_TO_UNSIGNED:
        return concrete(truncate_bits(float_to_integer(x), type.bits));
    default:
        return concrete(truncate_bits(a, type.bits));
    }
}
