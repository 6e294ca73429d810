/* Concrete results, terms for input values, and identities for opaque ones. */
#include "machine/arithmetic.h"

#include "machine/floats.h"

/* An unknown element of a longer array of structs keeps its stride, to tell the members apart; one
 * of a shorter array keeps its bounds, to spare what lies around it. */
enum { SHORT_ARRAY = 8 };

static uint64_t compute_integer(Opcode op, unsigned width, uint64_t a, uint64_t b)
{
    int64_t signed_a = signed_bits(a, width), signed_b = signed_bits(b, width);
    unsigned shift = b & (width > 32 ? 63 : 31);
    switch (op) {
    case OP_ADD:
        return a + b;
    case OP_SUB:
        return a - b;
    case OP_MUL:
        return a * b;
    case OP_SDIV:
        return b == 0 ? 0 : signed_b == -1 ? -a : (uint64_t)(signed_a / signed_b);
    case OP_UDIV:
        return b == 0 ? 0 : a / b;
    case OP_SREM:
        return b == 0 || signed_b == -1 ? 0 : (uint64_t)(signed_a % signed_b);
    case OP_UREM:
        return b == 0 ? 0 : a % b;
    case OP_SHL:
        return a << shift;
    case OP_LSHR:
        return a >> shift;
    case OP_ASHR:
        return signed_a >> shift;
    case OP_AND:
        return a & b;
    case OP_OR:
        return a | b;
    default:
        return a ^ b;
    }
}

static double compute_float(Opcode op, double a, double b)
{
    switch (op) {
    case OP_FADD:
        return a + b;
    case OP_FSUB:
        return FLOAT_DIFFERENCE(a, b);
    case OP_FMUL:
        return a * b;
    case OP_FDIV:
        return a / b;
    default:
        return fmod(a, b);
    }
}

static unsigned outcome(uint8_t predicate, Scalar type, uint64_t a, uint64_t b)
{
    if (type.kind == SCALAR_FLOAT)
        return float_outcome(float_of_bits(a, type.bits), float_of_bits(b, type.bits));
    bool is_less =
        predicate & COMPARE_SIGNED ? signed_bits(a, type.bits) < signed_bits(b, type.bits) : a < b;
    return a == b ? COMPARE_EQUAL : is_less ? COMPARE_LESS : COMPARE_GREATER;
}

/* By way of a double, a float would be rounded twice. */
#define INTEGER_TO_FLOAT(number, width) \
    bits_of_float((width) == 32 ? (float)(number) : (double)(number), width)

uint64_t compute_bits(Opcode op, uint8_t predicate, Scalar type, Scalar from, uint64_t a,
                      uint64_t b)
{
    if (op <= OP_XOR)
        return truncate_bits(compute_integer(op, type.bits, a, b), type.bits);
    if (op <= OP_FREM)
        return bits_of_float(
            compute_float(op, float_of_bits(a, type.bits), float_of_bits(b, type.bits)), type.bits);
    switch (op) {
    case OP_COMPARE:
        return (predicate & outcome(predicate, from, a, b)) != 0;
    case OP_RESIZE:
        return truncate_bits(a, type.bits);
    case OP_SIGN_EXTEND:
        return truncate_bits(signed_bits(a, from.bits), type.bits);
    case OP_FLOAT_RESIZE:
        return bits_of_float(float_of_bits(a, from.bits), type.bits);
    case OP_SIGNED_TO_FLOAT:
        return INTEGER_TO_FLOAT(signed_bits(a, from.bits), type.bits);
    case OP_UNSIGNED_TO_FLOAT:
        return INTEGER_TO_FLOAT(a, type.bits);
    default:
        return truncate_bits(float_to_integer(float_of_bits(a, from.bits)), type.bits);
    }
}

/* Skipped code stands for all inputs at once, so there an input is as good as opaque. */
static bool is_followed(const Machine *machine, Value a, Value b)
{
    return MAX(a.kind, b.kind) <= (machine->summary ? VALUE_CONCRETE : VALUE_INPUT);
}

static Value followed(Machine *machine, Opcode op, uint8_t predicate, Scalar type, Scalar from,
                      Value a, Value b)
{
    Value result = involves_long_double(type, from)
                       ? float_compute_long(machine, op, predicate, type, from, a.bits, b.bits)
                       : concrete(compute_bits(op, predicate, type, from, a.bits, b.bits));
    if (a.kind == VALUE_CONCRETE && b.kind == VALUE_CONCRETE)
        return result;
    result.kind = MAX(result.kind, VALUE_INPUT);
    if (type.kind == SCALAR_FLOAT || from.kind == SCALAR_FLOAT)
        return result;
    machine->steps += 8;
    Term term = {.op = op, .predicate = predicate, .bits = type.bits};
    term.a = inputs_term_of(machine->inputs, a, from.bits);
    term.b = op <= OP_COMPARE ? inputs_term_of(machine->inputs, b, from.bits) : 0;
    if (term.a != 0 && (term.b != 0 || op > OP_COMPARE))
        result.ref = inputs_intern(machine->inputs, term);
    return result;
}

static Value derived(unsigned operation, Scalar type, Value a, Value b, uint32_t targets)
{
    if (a.kind != VALUE_OPAQUE && b.kind != VALUE_OPAQUE &&
        !(value_is_known(a) && value_is_known(b)))
        return uninitialised();
    return opaque(mix_value(mix_value(operation << 8 | type.bits, a), b), targets);
}

/* An address that has been through integer arithmetic still points into its object. */
static uint32_t integer_targets(Machine *machine, Opcode op, Scalar type, Value a, Value b)
{
    if (type.bits != 64 || op > OP_XOR || op == OP_SREM || op == OP_UREM)
        return 0;
    uint32_t of_a = targets_of(machine->targets, a), of_b = targets_of(machine->targets, b);
    if (op == OP_SUB && of_b != 0)
        return 0;
    return targets_move(machine->targets, targets_union(machine->targets, of_a, of_b), 0, 1, 0);
}

static bool is_concretely(Value value, uint64_t bits)
{
    return value.kind == VALUE_CONCRETE && value.bits == bits;
}

static void check_divisor(Machine *machine, Scalar type, Value divisor)
{
    if (divisor.kind == VALUE_INPUT && !machine->summary)
        inputs_follow(machine->inputs,
                      value_compare(machine, COMPARE_EQUAL, type, divisor, concrete(0)),
                      divisor.bits ? CONDITION_ASSUMED : CONDITION_OPEN, divisor.ref);
    if (divisor.bits == 0 && is_followed(machine, divisor, divisor) && !machine->summary)
        machine->stop = STOP_FAILED;
}

Value value_binary(Machine *machine, Opcode op, Scalar type, Value a, Value b)
{
    if (op >= OP_SDIV && op <= OP_UREM)
        check_divisor(machine, type, b);
    if ((op == OP_MUL || op == OP_AND) && (is_concretely(a, 0) || is_concretely(b, 0)))
        return concrete(0);
    /* Setting or clearing a few bits, as of a bit-field or a vector<bool>, reads the word around
     * them, which may be fresh memory. Like padding, its other bits then count as 0. */
    if (a.kind == VALUE_UNINITIALISED && op == OP_OR && b.kind != VALUE_UNINITIALISED)
        return b;
    if (a.kind == VALUE_UNINITIALISED && op == OP_AND && b.kind == VALUE_CONCRETE &&
        2 * __builtin_popcountll(b.bits) > type.bits)
        return concrete(0);
    if ((op == OP_ADD || op == OP_SUB || op == OP_OR) && is_concretely(b, 0))
        return a;
    if ((op == OP_MUL || op == OP_SDIV || op == OP_UDIV) && is_concretely(b, 1))
        return a;
    if (is_followed(machine, a, b))
        return followed(machine, op, 0, type, type, a, b);
    if (op == OP_XOR && type.bits == 1 && a.kind == VALUE_OPAQUE && b.kind == VALUE_CONCRETE)
        return opaque(a.bits ^ b.bits, 0);
    return derived(op, type, a, b, integer_targets(machine, op, type, a, b));
}

Value value_compare(Machine *machine, uint8_t predicate, Scalar type, Value a, Value b)
{
    if (is_followed(machine, a, b))
        return followed(machine, OP_COMPARE, predicate, BOOLEAN, type, a, b);
    if (value_equal(a, b) && a.kind == VALUE_OPAQUE && type.kind != SCALAR_FLOAT &&
        !machine->summary)
        return concrete(predicate & COMPARE_EQUAL);

    /* One spelling for a comparison, its mirror image and their negations. */
    if (mix_value(0, a) > mix_value(0, b)) {
        Value first = b;
        b = a;
        a = first;
        predicate = (predicate & ~(COMPARE_LESS | COMPARE_GREATER)) |
                    (predicate & COMPARE_LESS) >> 1 | (predicate & COMPARE_GREATER) << 1;
    }
    bool is_negated = predicate & COMPARE_EQUAL;
    if (is_negated)
        predicate ^= COMPARE_EQUAL | COMPARE_LESS | COMPARE_GREATER |
                     (type.kind == SCALAR_FLOAT ? COMPARE_UNORDERED : 0);
    Value result = derived(OP_COMPARE | predicate << 8, type, a, b, 0);
    if (result.kind == VALUE_OPAQUE)
        result.bits ^= is_negated;
    return result;
}

Value value_convert(Machine *machine, Opcode op, Scalar to, Scalar from, Value a)
{
    if (op == OP_RESIZE && to.bits == from.bits)
        return a;
    if (is_followed(machine, a, a))
        return followed(machine, op, 0, to, from, a, concrete(0));
    return derived(op | from.bits << 8, to, a, concrete(0), 0);
}

Value value_select(Machine *machine, Scalar type, Value condition, Value a, Value b)
{
    if (condition.kind == VALUE_CONCRETE || (value_equal(a, b) && !machine->summary))
        return condition.bits ? a : b;
    if (is_followed(machine, condition, condition)) {
        /* A choice between constants is a branch that the compiler happened to flatten. */
        inputs_follow(machine->inputs, condition, CONDITION_OPEN, mix_value(a.bits, b));
        return condition.bits ? a : b;
    }
    uint32_t targets = targets_union(machine->targets, targets_of(machine->targets, a),
                                     targets_of(machine->targets, b));
    return opaque(mix_value(mix_value(mix_value(OP_SELECT << 8 | type.bits, condition), a), b),
                  targets);
}

/* Working on the text of an input means that it is there. */
static Value without_presence(Machine *machine, Value pointer)
{
    const Term *term = inputs_term(machine->inputs, pointer.kind == VALUE_INPUT ? pointer.ref : 0);
    if (term->op != TERM_POINTER || pointer.bits == 0)
        return pointer;
    if (!machine->summary)
        inputs_follow(machine->inputs, (Value){1, VALUE_INPUT, term->a}, CONDITION_ASSUMED,
                      pointer.ref);
    return concrete(pointer.bits);
}

Value value_index(Machine *machine, Value pointer, Value index, Scalar index_type, int64_t scale,
                  uint32_t length)
{
    pointer = without_presence(machine, pointer);
    if (is_concretely(index, 0) || (pointer.kind == VALUE_INPUT && pointer.bits == 0))
        return pointer;
    if (is_followed(machine, pointer, index)) {
        if (index_type.bits < 64)
            index = value_convert(machine, OP_SIGN_EXTEND, INT64, index_type, index);
        return value_binary(machine, OP_ADD, INT64, pointer,
                            value_binary(machine, OP_MUL, INT64, index, concrete(scale)));
    }
    if (pointer.kind == VALUE_UNINITIALISED || index.kind == VALUE_UNINITIALISED)
        return uninitialised();
    uint32_t targets = targets_of(machine->targets, pointer);
    if (pointer.kind == VALUE_INPUT)
        targets = targets_move(machine->targets, targets, 0, 1, 0);
    uint64_t step = scale < 0 ? -(uint64_t)scale : (uint64_t)scale;
    if (index.kind == VALUE_CONCRETE)
        targets = targets_move(
            machine->targets, targets,
            (int64_t)((uint64_t)signed_bits(index.bits, index_type.bits) * scale), 0, 0);
    else if (length != 0 && (step <= sizeof(uint64_t) || length <= SHORT_ARRAY))
        targets = targets_move(machine->targets, targets, 0, 0, (length - 1) * step);
    else
        targets = targets_move(machine->targets, targets, 0, step, 0);
    return opaque(mix_value(mix_value(OP_INDEX + (step << 8), pointer), index), targets);
}

Value value_compute(Machine *machine, const Instruction *instruction, Value a, Value b, Value c)
{
    Opcode op = instruction->op;
    if (op <= OP_FREM)
        return value_binary(machine, op, instruction->type, a, b);
    switch (op) {
    case OP_COMPARE:
        return value_compare(machine, instruction->predicate, instruction->from, a, b);
    case OP_SELECT:
        return value_select(machine, instruction->type, a, b, c);
    case OP_FIELD:
        return value_offset(machine, a, (int64_t)b.bits);
    case OP_INDEX:
        return value_index(machine, a, b, instruction->from, (int64_t)c.bits, instruction->extra);
    default:
        return value_convert(machine, op, instruction->type, instruction->from, a);
    }
}
