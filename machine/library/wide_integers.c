/* The compiler's helpers for integers of 128 bits, which come and go as two halves. The plugin
 * calls them wherever the machine code might. */
#include "machine/floats.h"
#include "machine/library/library.h"

#include <math.h>

static bool can_compute(NativeCall *call)
{
    for (uint32_t i = 0; i < call->count; i++)
        if (!is_followed(call, call->arguments[i])) {
            native_return_derived(call, call->count);
            return false;
        }
    return true;
}

static __uint128_t wide_argument(const NativeCall *call, uint32_t first)
{
    return (__uint128_t)call->arguments[first + 1].bits << 64 | call->arguments[first].bits;
}

static void return_wide(NativeCall *call, __uint128_t number)
{
    native_return(call, native_computed(call, concrete((uint64_t)number)));
    native_return(call, native_computed(call, concrete((uint64_t)(number >> 64))));
}

#define OPERATION(name, formula)                                            \
    static void native_##name(NativeCall *call)                             \
    {                                                                       \
        __uint128_t a = wide_argument(call, 0), b = wide_argument(call, 2); \
        if (can_compute(call))                                              \
            return_wide(call, formula);                                     \
    }
OPERATION(multiply, (a * b))
OPERATION(shift_left, a << (b & 127))
OPERATION(shift_right, a >> (b & 127))
OPERATION(shift_signed, (__int128_t)a >> (b & 127))

static void divide(NativeCall *call, bool is_signed, bool wants_remainder)
{
    if (!can_compute(call))
        return;
    __uint128_t a = wide_argument(call, 0), b = wide_argument(call, 2);
    if (b == 0) {
        native_fail(call);
        return;
    }
    __uint128_t quotient = !is_signed            ? a / b
                           : (__int128_t)b == -1 ? -a
                                                 : (__uint128_t)((__int128_t)a / (__int128_t)b);
    return_wide(call, wants_remainder ? a - quotient * b : quotient);
}

#define DIVISION(name, is_signed, wants_remainder) \
    static void native_##name(NativeCall *call)    \
    {                                              \
        divide(call, is_signed, wants_remainder);  \
    }
DIVISION(quotient, false, false)
DIVISION(remainder, false, true)
DIVISION(signed_quotient, true, false)
DIVISION(signed_remainder, true, true)

/* Each width has a conversion of its own, so that the number is rounded once. */
#define TO_FLOAT(name, Integer)                                                                   \
    static void native_##name(NativeCall *call)                                                   \
    {                                                                                             \
        Scalar type = call->instruction->type;                                                    \
        Integer whole = (Integer)wide_argument(call, 0);                                          \
        long double number = type.bits == 32   ? (float)whole                                     \
                             : type.bits == 64 ? (double)whole                                    \
                                               : (long double)whole;                              \
        if (can_compute(call))                                                                    \
            native_return(call, native_computed(call, float_value(call->machine, number, type))); \
    }
TO_FLOAT(signed_to_float, __int128_t)
TO_FLOAT(unsigned_to_float, __uint128_t)

static void native_from_float(NativeCall *call)
{
    if (!can_compute(call))
        return;
    long double number =
        float_number(call->machine, call->arguments[0].bits, argument_type(call, 0));
    __uint128_t size = fabsl(number) < 0x1p128 ? (__uint128_t)fabsl(number) : 0;
    return_wide(call, number < 0 ? -size : size);
}

Native *wide_integer_native(const char *name)
{
    static const NativeEntry table[] = {
        {"__multi3", native_multiply},          {"__ashlti3", native_shift_left},
        {"__lshrti3", native_shift_right},      {"__ashrti3", native_shift_signed},
        {"__udivti3", native_quotient},         {"__umodti3", native_remainder},
        {"__divti3", native_signed_quotient},   {"__modti3", native_signed_remainder},
        {"__floatti*", native_signed_to_float}, {"__floatunti*", native_unsigned_to_float},
        {"__fixsfti", native_from_float},       {"__fixdfti", native_from_float},
        {"__fixxfti", native_from_float},       {0},
    };
    return table_find(table, name);
}
