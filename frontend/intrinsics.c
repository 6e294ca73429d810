/* Lowers LLVM's intrinsics to plain instructions, to calls of libm, or to nothing. One that is not
 * listed here yields an unknown value. */
#include "frontend/lowering.h"

#include "skeleton/communication.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

/* clang-format off */
typedef enum {
    UNLISTED, LIFETIME, FIRST_ARGUMENT, ZERO, OBJECT_SIZE, TRAP, SELECTOR,
    COPY, FILL, VA_START, VA_COPY,
    /* From here on, all arguments must be scalars. */
    PLAIN, LIBM, MULTIPLY_ADD, INTEGER_POWER, FLOAT_CLASS, POINTER_MASK,
    ABSOLUTE, CHOOSE, SIGNED_OVERFLOW, UNSIGNED_OVERFLOW,
    POPULATION, LEADING_ZEROS, TRAILING_ZEROS, BYTE_SWAP, BIT_REVERSAL, FUNNEL,
} Treatment;
/* clang-format on */

typedef struct {
    const char *name;
    Treatment treatment;
    unsigned detail;      /* an opcode, a predicate or a direction */
    const char *function; /* in libm, if not `name` */
} Intrinsic;

#define AS(name, treatment) {name, treatment, 0, NULL}
#define WITH(name, treatment, detail) {name, treatment, detail, NULL}

/* clang-format off */
static const Intrinsic intrinsics[] = {
    AS("", UNLISTED),
    AS("lifetime", LIFETIME),
    AS("expect", FIRST_ARGUMENT), AS("annotation", FIRST_ARGUMENT),
    AS("ptr.annotation", FIRST_ARGUMENT), AS("threadlocal.address", FIRST_ARGUMENT),
    AS("launder.invariant.group", FIRST_ARGUMENT), AS("strip.invariant.group", FIRST_ARGUMENT),
    AS("arithmetic.fence", FIRST_ARGUMENT), AS("canonicalize", FIRST_ARGUMENT),
    AS("is.constant", ZERO), AS("stacksave", ZERO), AS("invariant.start", ZERO),
    AS("objectsize", OBJECT_SIZE),
    AS("trap", TRAP), AS("ubsantrap", TRAP),
    AS("eh.typeid.for", SELECTOR),
    AS("memcpy", COPY), AS("memmove", COPY), AS("memset", FILL),
    AS("va_start", VA_START), AS("va_copy", VA_COPY),
    AS("fmuladd", MULTIPLY_ADD), AS("powi", INTEGER_POWER), AS("is.fpclass", FLOAT_CLASS),
    AS("ptrmask", POINTER_MASK), AS("abs", ABSOLUTE),
    WITH("smax", CHOOSE, COMPARE_SIGNED | COMPARE_GREATER), WITH("umax", CHOOSE, COMPARE_GREATER),
    WITH("smin", CHOOSE, COMPARE_SIGNED | COMPARE_LESS), WITH("umin", CHOOSE, COMPARE_LESS),
    WITH("sadd.with", SIGNED_OVERFLOW, OP_ADD), WITH("uadd.with", UNSIGNED_OVERFLOW, OP_ADD),
    WITH("ssub.with", SIGNED_OVERFLOW, OP_SUB), WITH("usub.with", UNSIGNED_OVERFLOW, OP_SUB),
    WITH("smul.with", SIGNED_OVERFLOW, OP_MUL), WITH("umul.with", UNSIGNED_OVERFLOW, OP_MUL),
    AS("ctpop", POPULATION), AS("ctlz", LEADING_ZEROS), AS("cttz", TRAILING_ZEROS),
    AS("bswap", BYTE_SWAP), AS("bitreverse", BIT_REVERSAL),
    WITH("fshl", FUNNEL, true), WITH("fshr", FUNNEL, false),
    AS("sqrt", LIBM), AS("fabs", LIBM), AS("pow", LIBM), AS("fma", LIBM), AS("copysign", LIBM),
    AS("exp", LIBM), AS("exp2", LIBM), AS("exp10", LIBM), AS("ldexp", LIBM),
    AS("log", LIBM), AS("log2", LIBM), AS("log10", LIBM),
    AS("sin", LIBM), AS("cos", LIBM), AS("tan", LIBM), AS("asin", LIBM), AS("acos", LIBM),
    AS("atan", LIBM), AS("sinh", LIBM), AS("cosh", LIBM), AS("tanh", LIBM),
    AS("floor", LIBM), AS("ceil", LIBM), AS("trunc", LIBM), AS("round", LIBM), AS("rint", LIBM),
    AS("nearbyint", LIBM), AS("roundeven", LIBM),
    AS("lround", LIBM), AS("llround", LIBM), AS("lrint", LIBM), AS("llrint", LIBM),
    {"minnum", LIBM, 0, "fmin"}, {"maxnum", LIBM, 0, "fmax"},
    /* Under -frounding-math and the like, plain arithmetic comes as intrinsics. */
    WITH("fadd", PLAIN, OP_FADD), WITH("fsub", PLAIN, OP_FSUB), WITH("fmul", PLAIN, OP_FMUL),
    WITH("fdiv", PLAIN, OP_FDIV), WITH("frem", PLAIN, OP_FREM),
    WITH("fpext", PLAIN, OP_FLOAT_RESIZE), WITH("fptrunc", PLAIN, OP_FLOAT_RESIZE),
    WITH("fptosi", PLAIN, OP_FLOAT_TO_SIGNED), WITH("fptoui", PLAIN, OP_FLOAT_TO_UNSIGNED),
    WITH("sitofp", PLAIN, OP_SIGNED_TO_FLOAT), WITH("uitofp", PLAIN, OP_UNSIGNED_TO_FLOAT),
};
/* clang-format on */

static const Intrinsic *look_up(UnitWriter *unit, LLVMValueRef function)
{
    uint32_t *known = map_slot(&unit->intrinsics, key_of(function));
    if (*known)
        return &intrinsics[*known - 1];
    size_t length = 0;
    const char *name = LLVMGetValueName2(function, &length) + strlen("llvm.");
    if (name_starts_with(name, "experimental.constrained."))
        name += strlen("experimental.constrained.");
    *known = 1;
    for (uint32_t i = 1; i < sizeof intrinsics / sizeof *intrinsics; i++) {
        if (!name_starts_with(name, intrinsics[i].name))
            continue;
        char next = name[strlen(intrinsics[i].name)];
        if (next == '.' || next == '\0')
            *known = i + 1;
    }
    return &intrinsics[*known - 1];
}

bool is_lifetime_marker(UnitWriter *unit, LLVMValueRef instruction)
{
    return LLVMIsAIntrinsicInst(instruction) &&
           look_up(unit, LLVMGetCalledValue(instruction))->treatment == LIFETIME;
}

/* False if one of them is no plain scalar. Metadata is skipped. */
static bool scalar_arguments(Lowering *lowering, LLVMValueRef call, Parts *arguments)
{
    arguments->count = 0;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call) && i < MOST_PARTS; i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        if (LLVMGetTypeKind(LLVMTypeOf(argument)) == LLVMMetadataTypeKind)
            continue;
        Scalar type = computable_scalar(lowering->unit, argument);
        if (type.kind == SCALAR_VOID)
            return false;
        arguments->types[arguments->count] = type;
        arguments->operands[arguments->count++] = operand_of(lowering, argument);
    }
    return arguments->count > 0;
}

static Operand call_libm(Lowering *lowering, const char *name, const Parts *arguments,
                         Scalar result)
{
    const char *ending = arguments->types[0].bits == 32 ? "f" : "";
    char full_name[32];
    (void)snprintf(full_name, sizeof full_name, "%s%s", name,
                   arguments->types[0].bits > 64 ? "l" : ending);
    return emit_runtime_call(lowering, full_name, arguments, result);
}

/* Each class but NaN is a range of values. The two zeros cannot be told apart in this way. */
static Operand test_float_class(Lowering *lowering, Scalar type, Operand value, uint64_t classes)
{
    enum { NAN_CLASSES = 3, FIRST_RANGE = 2 };
    long double largest = type.bits == 32 ? FLT_MAX : type.bits == 64 ? DBL_MAX : LDBL_MAX;
    long double normal = type.bits == 32 ? FLT_MIN : type.bits == 64 ? DBL_MIN : LDBL_MIN;
    long double least = type.bits == 32   ? FLT_TRUE_MIN
                        : type.bits == 64 ? DBL_TRUE_MIN
                                          : LDBL_TRUE_MIN;
    const long double ranges[][2] = {
        {-INFINITY, -INFINITY},  {-largest, -normal}, {least - normal, -least}, {0, 0}, {0, 0},
        {least, normal - least}, {normal, largest},   {INFINITY, INFINITY},
    };
    const unsigned count = sizeof ranges / sizeof *ranges;
    Operand result = classes & NAN_CLASSES
                         ? emit_compare(lowering, COMPARE_UNORDERED, type, value, value)
                         : number_operand(lowering, INTEGER(1), 0);
    for (unsigned first = 0; first < count; first++) {
        if (!(classes >> (FIRST_RANGE + first) & 1))
            continue;
        Operand above = emit_compare(lowering, COMPARE_GREATER | COMPARE_EQUAL, type, value,
                                     float_operand(lowering, type, ranges[first][0]));
        while (first + 1 < count && classes >> (FIRST_RANGE + first + 1) & 1)
            first++;
        Operand below = emit_compare(lowering, COMPARE_LESS | COMPARE_EQUAL, type, value,
                                     float_operand(lowering, type, ranges[first][1]));
        result = emit_binary(lowering, OP_OR, INTEGER(1), result,
                             emit_binary(lowering, OP_AND, INTEGER(1), above, below));
    }
    return result;
}

static Operand compute(Lowering *lowering, LLVMValueRef call, const Intrinsic *intrinsic,
                       Parts *arguments)
{
    Scalar type = arguments->types[0];
    Operand *given = arguments->operands;
    switch (intrinsic->treatment) {
    case LIBM:
        return call_libm(lowering, intrinsic->function ? intrinsic->function : intrinsic->name,
                         arguments, scalar_of(lowering->unit, LLVMTypeOf(call)));
    case MULTIPLY_ADD:
        return emit_binary(lowering, OP_FADD, type,
                           emit_binary(lowering, OP_FMUL, type, given[0], given[1]), given[2]);
    case INTEGER_POWER:
        return emit_runtime_call(lowering,
                                 type.bits == 32   ? "__powisf2"
                                 : type.bits == 64 ? "__powidf2"
                                                   : "__powixf2",
                                 arguments, type);
    case FLOAT_CLASS:
        return test_float_class(lowering, type, given[0],
                                LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1)));
    case POINTER_MASK: {
        Scalar number = arguments->types[1];
        Operand bits = emit_convert(lowering, OP_RESIZE, type, number, given[0]);
        return emit_convert(lowering, OP_RESIZE, number, type,
                            emit_binary(lowering, OP_AND, number, bits, given[1]));
    }
    case ABSOLUTE: {
        Operand zero = number_operand(lowering, type, 0);
        Operand negated = emit_binary(lowering, OP_SUB, type, zero, given[0]);
        return emit_select(
            lowering, type,
            emit_compare(lowering, COMPARE_SIGNED | COMPARE_LESS, type, given[0], zero), negated,
            given[0]);
    }
    case CHOOSE:
        return emit_select(lowering, type,
                           emit_compare(lowering, intrinsic->detail, type, given[0], given[1]),
                           given[0], given[1]);
    case POPULATION:
        return emit_population_count(lowering, type, given[0]);
    case LEADING_ZEROS:
        return emit_leading_zeros(lowering, type, given[0]);
    case TRAILING_ZEROS:
        return emit_trailing_zeros(lowering, type, given[0]);
    case BYTE_SWAP:
        return emit_byte_swap(lowering, type, given[0]);
    case BIT_REVERSAL:
        return type.bits % 8 == 0 ? emit_bit_reversal(lowering, type, given[0]) : OPERAND_UNKNOWN;
    case FUNNEL:
        return emit_funnel_shift(lowering, type, intrinsic->detail, given);
    default:
        return OPERAND_UNKNOWN;
    }
}

static bool lower_arithmetic(Lowering *lowering, LLVMValueRef call, const Intrinsic *intrinsic)
{
    if (intrinsic->treatment == PLAIN)
        return lower_scalar_operation(lowering, call, intrinsic->detail);
    Parts arguments;
    if (!scalar_arguments(lowering, call, &arguments))
        return false;
    if (intrinsic->treatment != SIGNED_OVERFLOW && intrinsic->treatment != UNSIGNED_OVERFLOW) {
        bind_operand(lowering, call, compute(lowering, call, intrinsic, &arguments));
        return true;
    }
    Scalar type = arguments.types[0];
    Parts results = {.count = 2};
    results.operands[0] = emit_binary(lowering, intrinsic->detail, type, arguments.operands[0],
                                      arguments.operands[1]);
    results.operands[1] =
        emit_overflow(lowering, type, intrinsic->detail, intrinsic->treatment == SIGNED_OVERFLOW,
                      arguments.operands, results.operands[0]);
    bind_parts(lowering, call, &results);
    return true;
}

static uint64_t va_list_bytes(const UnitWriter *unit)
{
    if (unit->architecture == STORED_X86_64)
        return 24;
    return unit->architecture == STORED_AARCH64 ? 32 : unit->pointer.bits / 8U;
}

static void lower_memory_intrinsic(Lowering *lowering, LLVMValueRef call, Treatment treatment)
{
    Instruction instruction = {.op = treatment == FILL ? OP_FILL : OP_COPY};
    instruction.a = operand_of(lowering, LLVMGetOperand(call, 0));
    if (treatment == VA_START) {
        instruction.op = OP_VA_START;
    } else {
        instruction.b = operand_of(lowering, LLVMGetOperand(call, 1));
        instruction.c = treatment == VA_COPY
                            ? number_operand(lowering, INTEGER(64), va_list_bytes(lowering->unit))
                            : operand_of(lowering, LLVMGetOperand(call, 2));
    }
    emit(lowering, instruction);
}

void lower_intrinsic(Lowering *lowering, LLVMValueRef call, LLVMValueRef intrinsic)
{
    const Intrinsic *known = look_up(lowering->unit, intrinsic);
    Scalar type = scalar_of(lowering->unit, LLVMTypeOf(call));
    Parts parts;
    switch (known->treatment) {
    case LIFETIME:
        break;
    case FIRST_ARGUMENT:
        parts_of(lowering, LLVMGetOperand(call, 0), &parts);
        bind_parts(lowering, call, &parts);
        break;
    case ZERO:
        bind_operand(lowering, call, number_operand(lowering, type, 0));
        break;
    case OBJECT_SIZE: /* what it gives for an unknown size, as a maximum or as a minimum */
        bind_operand(
            lowering, call,
            number_operand(lowering, type, LLVMIsNull(LLVMGetOperand(call, 1)) ? UINT64_MAX : 0));
        break;
    case TRAP:
        parts.count = 0;
        emit_runtime_call(lowering, "abort", &parts, type);
        unit_symbol_at(lowering->unit, unit_symbol_named(lowering->unit, "abort", true))->flags |=
            STORED_NO_RETURN;
        break;
    case SELECTOR:
        bind_operand(lowering, call,
                     emit_binary(lowering, OP_SELECTOR, type,
                                 operand_of(lowering, LLVMGetOperand(call, 0)), 0));
        break;
    case COPY:
    case FILL:
    case VA_START:
    case VA_COPY:
        lower_memory_intrinsic(lowering, call, known->treatment);
        break;
    default:
        if (known->treatment != UNLISTED && lower_arithmetic(lowering, call, known))
            break;
        if (LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind)
            lower_as_unknown(lowering, call);
    }
}
