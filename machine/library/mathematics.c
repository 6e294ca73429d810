/* libm, abs and div, evaluated for real: square and cube roots decide who talks to whom. */
#include "machine/floats.h"
#include "machine/library/library.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { LIBM_STEPS = 4 };

/* Reads the first `count` arguments as numbers. Without them, the result is their function. */
static bool read_numbers(NativeCall *call, uint32_t count, long double *numbers)
{
    call->machine->steps += LIBM_STEPS;
    for (uint32_t i = 0; i < count; i++) {
        Value value = call->arguments[i];
        Scalar type = argument_type(call, i);
        if (!is_followed(call, value)) {
            native_return_derived(call, count);
            return false;
        }
        numbers[i] = type.kind == SCALAR_FLOAT ? float_number(call->machine, value.bits, type)
                                               : (long double)signed_bits(value.bits, type.bits);
    }
    return true;
}

static Value result_of(const NativeCall *call, long double number, Scalar type)
{
    return native_computed(call,
                           type.kind == SCALAR_FLOAT
                               ? float_value(call->machine, number, type)
                               : concrete(truncate_bits(float_to_integer(number), type.bits)));
}

static void return_number(NativeCall *call, long double number)
{
    native_return(call, result_of(call, number, call->instruction->type));
}

/* Each precision has a function of its own, since they need not round alike. */
#define IN_PRECISION(call, name, ...)                           \
    (argument_type(call, 0).bits == 32   ? name##f(__VA_ARGS__) \
     : argument_type(call, 0).bits == 64 ? name(__VA_ARGS__)    \
                                         : name##l(__VA_ARGS__))

/* clang-format off */
#define UNARY(X)                                                                                 \
    X(sqrt) X(cbrt) X(exp) X(exp2) X(exp10) X(expm1) X(log) X(log2) X(log10) X(log1p) X(logb)    \
    X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh)       \
    X(atanh) X(erf) X(erfc) X(tgamma) X(lgamma) X(j0) X(j1) X(y0) X(y1) X(floor) X(ceil) \
    X(round) X(roundeven) X(rint) X(nearbyint) X(trunc) X(lround) X(llround) X(lrint) X(llrint)  \
    X(ilogb)
#define BINARY(X)                                                                                \
    X(pow) X(atan2) X(fmod) X(remainder) X(fmin) X(fmax) X(fdim) X(hypot) X(copysign)            \
    X(nextafter) X(ldexp) X(scalbn) X(scalbln)
/* clang-format on */

#define FORMULA(name, count, formula)           \
    static void native_##name(NativeCall *call) \
    {                                           \
        long double x[count];                   \
        if (read_numbers(call, count, x))       \
            return_number(call, formula);       \
    }
#define DEFINE_UNARY(name) FORMULA(name, 1, IN_PRECISION(call, name, x[0]))
#define DEFINE_BINARY(name) FORMULA(name, 2, IN_PRECISION(call, name, x[0], x[1]))
UNARY(DEFINE_UNARY)
BINARY(DEFINE_BINARY)
FORMULA(fma, 3, IN_PRECISION(call, fma, x[0], x[1], x[2]))
FORMULA(powi, 2, IN_PRECISION(call, __builtin_powi, x[0], x[1]))
FORMULA(fabs, 1, fabsl(x[0]))
FORMULA(isnan, 1, isnan(x[0]) != 0)
FORMULA(isinf, 1, isinf(x[0]))
FORMULA(finite, 1, isfinite(x[0]) != 0)
FORMULA(signbit, 1, signbit(x[0]) != 0)
FORMULA(fpclassify, 1,
        argument_type(call, 0).bits == 32   ? fpclassify((float)x[0])
        : argument_type(call, 0).bits == 64 ? fpclassify((double)x[0])
                                            : fpclassify(x[0]))
FORMULA(difftime, 2, x[0] - x[1])

static void native_nan(NativeCall *call)
{
    return_number(call, NAN);
}

static void store_part(NativeCall *call, uint32_t parameter, Scalar type, bool is_known,
                       long double number)
{
    store(call, call->arguments[parameter], type,
          is_known ? result_of(call, number, type) : fresh(call));
}

static void native_frexp(NativeCall *call)
{
    long double x;
    int exponent = 0;
    bool is_known = read_numbers(call, 1, &x);
    if (is_known)
        return_number(call, frexpl(x, &exponent));
    store_part(call, 1, INT32, is_known, exponent);
}

static void native_modf(NativeCall *call)
{
    long double x, whole = 0;
    Scalar type = argument_type(call, 0);
    bool is_known = read_numbers(call, 1, &x);
    if (is_known)
        return_number(call, modfl(x, &whole));
    store_part(call, 1, type, is_known, whole);
}

static void native_sincos(NativeCall *call)
{
    long double x = 0;
    Scalar type = argument_type(call, 0);
    bool is_known = read_numbers(call, 1, &x);
    store_part(call, 1, type, is_known, IN_PRECISION(call, sin, x));
    store_part(call, 2, type, is_known, IN_PRECISION(call, cos, x));
}

/* Complex numbers in single precision travel packed in vectors, and stay opaque. */
static bool read_complex(NativeCall *call, uint32_t count, double complex *numbers)
{
    long double parts[4];
    if (call->count != 2 * count || argument_type(call, 0).kind != SCALAR_FLOAT ||
        argument_type(call, 0).bits != 64 || !read_numbers(call, 2 * count, parts))
        return false;
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = __builtin_complex((double)parts[2 * i], (double)parts[2 * i + 1]);
    return true;
}

#define COMPLEX_FORMULA(name, count, formula)   \
    static void native_##name(NativeCall *call) \
    {                                           \
        double complex z[count];                \
        if (!read_complex(call, count, z))      \
            return;                             \
        double complex result = formula;        \
        return_number(call, creal(result));     \
        return_number(call, cimag(result));     \
    }
COMPLEX_FORMULA(multiply, 2, z[0] * z[1])
COMPLEX_FORMULA(divide, 2, z[0] / z[1])
COMPLEX_FORMULA(cpow, 2, cpow(z[0], z[1]))
COMPLEX_FORMULA(cabs, 1, cabs(z[0]))
COMPLEX_FORMULA(carg, 1, carg(z[0]))
COMPLEX_FORMULA(cexp, 1, cexp(z[0]))
COMPLEX_FORMULA(clog, 1, clog(z[0]))
COMPLEX_FORMULA(csqrt, 1, csqrt(z[0]))
COMPLEX_FORMULA(csin, 1, csin(z[0]))
COMPLEX_FORMULA(ccos, 1, ccos(z[0]))

/* Without a branch, so that an input keeps its term. */
static void native_abs(NativeCall *call)
{
    Machine *machine = call->machine;
    Scalar type = argument_type(call, 0);
    Value sign = value_binary(machine, OP_ASHR, type, call->arguments[0], concrete(type.bits - 1));
    Value flipped = value_binary(machine, OP_XOR, type, call->arguments[0], sign);
    native_return(call, value_binary(machine, OP_SUB, type, flipped, sign));
}

static void native_div(NativeCall *call)
{
    Machine *machine = call->machine;
    Scalar type = argument_type(call, 0);
    Value quotient = value_binary(machine, OP_SDIV, type, call->arguments[0], call->arguments[1]);
    Value rest = value_binary(machine, OP_SREM, type, call->arguments[0], call->arguments[1]);
    if (call->instruction->result_count == 2) {
        native_return(call, quotient);
        native_return(call, rest);
        return;
    }
    Value high = value_binary(machine, OP_SHL, INT64,
                              value_convert(machine, OP_RESIZE, INT64, type, rest), concrete(32));
    native_return(call, value_binary(machine, OP_OR, INT64, high,
                                     value_convert(machine, OP_RESIZE, INT64, type, quotient)));
}

#define ENTRY(name) {#name, native_##name},

Native *mathematics_native(const char *name)
{
    static const NativeEntry in_each_precision[] = {
        /* clang-format off */
        UNARY(ENTRY) BINARY(ENTRY)
        ENTRY(fma) ENTRY(fabs) ENTRY(nan) ENTRY(frexp) ENTRY(modf) ENTRY(sincos)
        ENTRY(isnan) ENTRY(isinf) ENTRY(finite)
        ENTRY(cpow) ENTRY(cabs) ENTRY(carg) ENTRY(cexp) ENTRY(clog) ENTRY(csqrt) ENTRY(csin)
        ENTRY(ccos)
        /* clang-format on */
        {"__isnan", native_isnan},
        {"__isinf", native_isinf},
        {"__finite", native_finite},
        {"__signbit", native_signbit},
        {"__fpclassify", native_fpclassify},
        {0},
    };
    static const NativeEntry others[] = {
        {"abs", native_abs},          {"labs", native_abs},          {"llabs", native_abs},
        {"imaxabs", native_abs},      {"div", native_div},           {"ldiv", native_div},
        {"lldiv", native_div},        {"difftime", native_difftime}, {"__powidf2", native_powi},
        {"__powisf2", native_powi},   {"__powixf2", native_powi},    {"__muldc3", native_multiply},
        {"__divdc3", native_divide},  {"__mulsc3", returns_opaque},  {"__divsc3", returns_opaque},
        {"__mulxc3", returns_opaque}, {"__divxc3", returns_opaque},  {0},
    };
    Native *native = table_find(in_each_precision, name);
    if (!native && (g_str_has_suffix(name, "f") || g_str_has_suffix(name, "l"))) {
        g_autofree char *plain = g_strndup(name, strlen(name) - 1);
        native = table_find(in_each_precision, plain);
    }
    return native ? native : table_find(others, name);
}
