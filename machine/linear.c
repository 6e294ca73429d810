/* The skeleton's arithmetic on linear forms. */
#include "machine/linear.h"

#include "machine/arithmetic.h"
#include "machine/floats.h"

/* Ending a range at every wrap of a hash, or at every multiple of a small divisor, would leave
 * ranges so short that an unknown result is the better answer. */
enum { LEAST_UNWRAPPED_ROUNDS = 1 << 16, MOST_QUOTIENTS = 3 };

/* A form as an integer that does not wrap. */
typedef struct {
    __int128 base, slopes[MAX_NEST];
} Exact;

uint32_t linear_innermost(const Rounds *rounds, const Linear *form, uint32_t *count)
{
    uint32_t innermost = NO_INDEX;
    *count = 0;
    for (uint32_t loop = 0; loop < rounds->depth; loop++) {
        if (linear_varies_with(rounds, form, loop)) {
            innermost = loop;
            ++*count;
        }
    }
    return innermost;
}

bool linear_is_constant(const Rounds *rounds, const Linear *form)
{
    uint32_t count;
    return form->is_known && linear_innermost(rounds, form, &count) == NO_INDEX;
}

Linear linear_add(Linear a, Linear b, uint64_t factor, unsigned width)
{
    Linear sum = {a.is_known && b.is_known,
                  a.is_input || b.is_input,
                  truncate_bits(a.base + b.base * factor, width),
                  {0}};
    for (int loop = 0; loop < MAX_NEST; loop++)
        sum.slopes[loop] =
            signed_bits((uint64_t)a.slopes[loop] + (uint64_t)b.slopes[loop] * factor, width);
    return sum;
}

Linear linear_truncate(Linear form, unsigned width)
{
    return linear_add(form, linear_of_bits(0), 0, width);
}

Linear linear_at(Linear form, uint32_t loop, int64_t round, unsigned width)
{
    form.base = truncate_bits(form.base + (uint64_t)form.slopes[loop] * (uint64_t)round, width);
    form.slopes[loop] = 0;
    return form;
}

bool linears_equal(const Rounds *rounds, Linear a, Linear b, unsigned width)
{
    Linear difference = linear_add(a, b, UINT64_MAX, width);
    return linear_is_constant(rounds, &difference) && difference.base == 0;
}

static Exact exact_of(const Rounds *rounds, const Linear *form, unsigned width, bool is_signed)
{
    Exact exact = {.base = is_signed ? (__int128)signed_bits(form->base, width)
                                     : (__int128)truncate_bits(form->base, width)};
    for (uint32_t loop = 0; loop < rounds->depth; loop++)
        exact.slopes[loop] = rounds->last[loop] > 0 ? signed_bits(form->slopes[loop], width) : 0;
    return exact;
}

static Linear linear_of_exact(const Exact *exact, __int128 divisor, unsigned width)
{
    Linear form = linear_of_bits(exact->base / divisor);
    for (int loop = 0; loop < MAX_NEST; loop++)
        form.slopes[loop] = (int64_t)(exact->slopes[loop] / divisor);
    return linear_truncate(form, width);
}

static void exact_bounds(const Rounds *rounds, const Exact *exact, __int128 *low, __int128 *high)
{
    *low = *high = exact->base;
    for (uint32_t loop = 0; loop < rounds->depth; loop++)
        *(exact->slopes[loop] < 0 ? low : high) += exact->slopes[loop] * rounds->last[loop];
}

bool linear_bounds(const Rounds *rounds, const Linear *form, uint64_t *low, uint64_t *high)
{
    Exact exact = exact_of(rounds, form, 64, false);
    __int128 least, greatest;
    exact_bounds(rounds, &exact, &least, &greatest);
    *low = least;
    *high = greatest;
    return form->is_known && least >= 0 && greatest <= UINT64_MAX;
}

/* The rounds in which it stays between two bounds, as it does in the first. */
static Rounds rounds_between(Rounds rounds, const Exact *exact, __int128 low, __int128 high)
{
    __int128 below = exact->base - low, above = high - exact->base;
    for (uint32_t loop = 0; loop < rounds.depth; loop++) {
        __int128 step = ABS(exact->slopes[loop]), *room = exact->slopes[loop] < 0 ? &below : &above;
        if (step * rounds.last[loop] > *room)
            rounds.last[loop] = (int64_t)(*room / step);
        *room -= step * rounds.last[loop];
    }
    return rounds;
}

static bool unwrap(Rounds *rounds, const Linear *form, unsigned width, bool is_signed, Exact *exact)
{
    *exact = exact_of(rounds, form, width, is_signed);
    __int128 low = is_signed ? -((__int128)1 << (width - 1)) : 0;
    Rounds shorter = rounds_between(*rounds, exact, low, low + ((__int128)1 << width) - 1);
    for (uint32_t loop = 0; loop < rounds->depth; loop++)
        if (rounds->is_counted[loop] &&
            shorter.last[loop] < MIN(rounds->last[loop], LEAST_UNWRAPPED_ROUNDS))
            return false;
    *rounds = shorter;
    return true;
}

static Linear extend(Rounds *rounds, Linear form, unsigned from, unsigned to, bool is_signed)
{
    Exact exact;
    if (to <= from)
        return linear_truncate(form, to);
    return unwrap(rounds, &form, from, is_signed, &exact) ? linear_of_exact(&exact, 1, to)
                                                          : NOT_LINEAR;
}

typedef enum { NEVER, ALWAYS, SOMETIMES } Answer;

/* For a difference that lies between two bounds. */
static Answer answer_for(uint8_t predicate, __int128 low, __int128 high)
{
    unsigned outcomes = (low < 0 ? COMPARE_LESS : 0) | (high > 0 ? COMPARE_GREATER : 0) |
                        (low <= 0 && high >= 0 ? COMPARE_EQUAL : 0);
    return !(outcomes & predicate) ? NEVER : outcomes & ~predicate ? SOMETIMES : ALWAYS;
}

/* Ends the innermost range that matters where the answer would change. */
static Linear compare(Rounds *rounds, const Instruction *instruction, Linear a, Linear b)
{
    uint8_t predicate = instruction->predicate;
    unsigned width = instruction->from.bits;
    Exact difference, right;
    if (!unwrap(rounds, &a, width, predicate & COMPARE_SIGNED, &difference) ||
        !unwrap(rounds, &b, width, predicate & COMPARE_SIGNED, &right))
        return NOT_LINEAR;
    difference.base -= right.base;
    uint32_t inner = 0;
    for (uint32_t loop = 0; loop < rounds->depth; loop++) {
        difference.slopes[loop] -= right.slopes[loop];
        inner = difference.slopes[loop] != 0 ? loop : inner;
    }
    __int128 slope = inner < rounds->spared ? 0 : difference.slopes[inner], ends[2];
    difference.slopes[inner] -= slope;
    exact_bounds(rounds, &difference, &ends[0], &ends[1]);
    Answer answer = answer_for(predicate, ends[0], ends[1]);
    for (int i = 0; i < 4 && slope != 0; i++) {
        __int128 round = -ends[i / 2] / slope + i % 2;
        if (round > 0 && round <= rounds->last[inner] &&
            answer_for(predicate, ends[0] + slope * round, ends[1] + slope * round) != answer) {
            rounds->last[inner] = (int64_t)round - 1;
            rounds->is_counted[inner] = true;
        }
    }
    return answer == SOMETIMES ? NOT_LINEAR : linear_of_bits(answer == ALWAYS);
}

Linear linear_slack(Rounds *rounds, const Instruction *comparison, Linear a, Linear b, bool holds)
{
    unsigned outcomes = holds ? comparison->predicate : ~comparison->predicate;
    unsigned width = comparison->from.bits;
    bool is_signed = comparison->predicate & COMPARE_SIGNED;
    Exact left, right;
    if (!a.is_known || !b.is_known || comparison->from.kind == SCALAR_FLOAT ||
        !(outcomes & COMPARE_LESS) == !(outcomes & COMPARE_GREATER) ||
        !unwrap(rounds, &a, width, is_signed, &left) ||
        !unwrap(rounds, &b, width, is_signed, &right))
        return NOT_LINEAR;
    Linear difference =
        linear_add(linear_of_exact(&left, 1, 64), linear_of_exact(&right, 1, 64), UINT64_MAX, 64);
    difference.is_input = a.is_input || b.is_input;
    return linear_add(linear_of_bits(outcomes & COMPARE_EQUAL ? 0 : UINT64_MAX), difference,
                      outcomes & COMPARE_LESS ? UINT64_MAX : 1, 64);
}

bool linear_count_down(Rounds *rounds, Linear *form, Linear slack, uint32_t loop)
{
    Exact exact = exact_of(rounds, &slack, 64, true);
    __int128 low, high;
    exact_bounds(rounds, &exact, &low, &high);
    if (!slack.is_known || exact.slopes[loop] >= 0 ||
        form->slopes[loop] % exact.slopes[loop] != 0 || high < 0 || high > INT32_MAX)
        return false;
    int64_t step = (int64_t)(form->slopes[loop] / -exact.slopes[loop]);
    *form = linear_add(*form, slack, step, 64);
    form->slopes[loop] = (int64_t)-(uint64_t)step;
    rounds->last[loop] = (int64_t)high;
    return true;
}

static Linear quotient(Rounds *rounds, Linear a, __int128 divisor, unsigned width, bool is_signed)
{
    Exact exact;
    if (divisor <= 0 || !unwrap(rounds, &a, width, is_signed, &exact))
        return NOT_LINEAR;
    __int128 low, high;
    exact_bounds(rounds, &exact, &low, &high);
    bool divides_slopes = true;
    for (uint32_t loop = 0; loop < rounds->depth; loop++)
        divides_slopes &= exact.slopes[loop] % divisor == 0;
    if (divides_slopes && (low >= 0 || exact.base % divisor == 0))
        return linear_of_exact(&exact, divisor, width);

    uint32_t count;
    linear_innermost(rounds, &a, &count);
    if (low < 0 || high / divisor - low / divisor >= (count == 1 ? MOST_QUOTIENTS : 1))
        return NOT_LINEAR;
    __int128 multiple = exact.base - exact.base % divisor;
    *rounds = rounds_between(*rounds, &exact, multiple, multiple + divisor - 1);
    return linear_of_bits(multiple / divisor);
}

static Linear with_constant(Rounds *rounds, Opcode op, unsigned width, Linear a, uint64_t b)
{
    bool is_signed = op == OP_SDIV || op == OP_SREM;
    __int128 divisor = is_signed ? (__int128)signed_bits(b, width) : (__int128)b;
    switch (op) {
    case OP_MUL:
        return linear_add(linear_of_bits(0), a, b, width);
    case OP_SHL:
        return b < width ? linear_add(linear_of_bits(0), a, 1ULL << b, width) : NOT_LINEAR;
    case OP_LSHR:
        return b < width ? quotient(rounds, a, (__int128)1 << b, width, false) : NOT_LINEAR;
    case OP_SDIV:
    case OP_UDIV:
        return quotient(rounds, a, divisor, width, is_signed);
    case OP_SREM:
    case OP_UREM:
        return linear_add(a, quotient(rounds, a, divisor, width, is_signed), -b, width);
    default:
        return NOT_LINEAR;
    }
}

static Linear compute_known(Rounds *rounds, const Instruction *at, Linear a, Linear b, Linear c)
{
    Opcode op = at->op;
    unsigned width = at->type.bits;
    if (op == OP_FIELD)
        return linear_add(a, b, 1, 64);
    if (op == OP_INDEX)
        return linear_add(a, extend(rounds, b, at->from.bits, 64, true), c.base, 64);
    if (linear_is_constant(rounds, &a) && linear_is_constant(rounds, &b))
        return linear_of_bits(compute_bits(op, at->predicate, at->type, at->from, a.base, b.base));
    if (op == OP_ADD || op == OP_SUB)
        return linear_add(a, b, op == OP_ADD ? 1 : UINT64_MAX, width);
    if (op == OP_COMPARE && at->from.kind != SCALAR_FLOAT)
        return compare(rounds, at, a, b);
    if (op == OP_RESIZE || op == OP_SIGN_EXTEND)
        return extend(rounds, a, at->from.bits, width, op == OP_SIGN_EXTEND);
    if (linear_is_constant(rounds, &b))
        return with_constant(rounds, op, width, a, b.base);
    return op == OP_MUL && linear_is_constant(rounds, &a)
               ? with_constant(rounds, op, width, b, a.base)
               : NOT_LINEAR;
}

Linear linear_compute(Rounds *rounds, const Instruction *instruction, Linear a, Linear b, Linear c)
{
    if (!a.is_known || !b.is_known || involves_long_double(instruction->type, instruction->from))
        return NOT_LINEAR;
    Linear result = compute_known(rounds, instruction, a, b, c);
    result.is_input = a.is_input || b.is_input;
    return result;
}
