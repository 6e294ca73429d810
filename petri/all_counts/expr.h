/* Symbolic values: whole numbers as functions of the rank, P, loop indices and unknown symbols.
 *
 * Expressions are interned, so equal pointers mean equal values. Sums are kept in a normal form,
 * and a condition is an ordered decision diagram over comparisons, whose value is 0 or 1. */
#ifndef SPMD_PETRI_ALL_COUNTS_EXPR_H
#define SPMD_PETRI_ALL_COUNTS_EXPR_H

#include "support/arena.h"
#include "support/pulse.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* While P, inputs and loop indices stay below this, every wrap-around is modelled. */
enum { MODEST_NUMBER = 1 << 20 };

typedef enum {
    EXPR_CONSTANT,
    EXPR_SUM,  /* number * a + b, where b is a constant or a sum of younger leaves */
    EXPR_SIZE, /* P */
    EXPR_RANK,
    EXPR_INDEX,   /* the rounds that a loop has completed; `number` is its depth */
    EXPR_ADDRESS, /* of the object `number` */
    EXPR_SYMBOL,  /* the unknown function `number` of a and b */
    EXPR_PRODUCT,
    EXPR_QUOTIENT, /* as in C */
    EXPR_REMAINDER,
    EXPR_FLOOR,  /* of a / number */
    EXPR_MODULO, /* what that leaves */
    EXPR_POWER,  /* 2 to the a, which is not negative */
    EXPR_WRAP,   /* a, as a signed integer of `number` bits */
    EXPR_CHOICE, /* a ? b : c, for a condition a */
    EXPR_TEST,   /* a ? b : c, for a comparison a and conditions on younger comparisons */
    EXPR_IS_NATURAL,
    EXPR_IS_ZERO,
    EXPR_PAIR,       /* a list: a, and then b */
    EXPR_REQUEST,    /* that the call a made in the rounds listed by b */
    EXPR_POSITION,   /* of rank a in the communicator `number` */
    EXPR_MEMBERS,    /* how many ranks that has */
    EXPR_COORDINATE, /* of rank a on the grid's axis `number` */
    EXPR_POINT,      /* the rank whose coordinates a lists */
    EXPR_SENDER,     /* some rank, which depends on a */
} ExprKind;

enum {
    USES_RANK = 1 << 0,
    USES_SIZE = 1 << 1,
    USES_UNKNOWN = 1 << 2, /* an input, or anything else that P and the rank do not determine */
    USES_ADDRESS = 1 << 3,
    USES_GRID = 1 << 4,
    USES_DOUBLING = 1 << 5,
    USES_SYMBOL = 1 << 6,
};

/* The names of functions that are not followed. Those of instructions are below these. */
enum {
    NAME_INPUT = 1 << 30,
    NAME_EQUAL,
    NAME_LESS,
    NAME_CONTENTS = NAME_INPUT + 16, /* plus the bytes read */
    NAME_EXTENT = NAME_INPUT + 32,   /* plus the axes, and the axis */
    NAME_CALL = NAME_INPUT + 128,    /* plus the callee */
};

typedef struct {
    int64_t least, most; /* INT64_MIN and INT64_MAX stand for no bound */
} Range;

typedef struct Expr Expr;
struct Expr {
    uint8_t kind; /* ExprKind */
    uint8_t uses;
    int64_t number;
    const Expr *a, *b, *c;
    Range range;
    uint32_t id;
    uint32_t loops;   /* bit d if it mentions an index of depth d */
    uint32_t objects; /* it mentions no object with this number or a higher one */
    uint32_t choices; /* roughly how many cases it has */
    double magnitude; /* its greatest absolute value, for modest numbers */
};

typedef struct {
    Arena *arena;
    GHashTable *interned, *results;
    const Expr *zero, *one, *size, *rank;
    int64_t symbol_count;
    uint64_t steps, budget; /* past the budget, results are meaningless */
    Pulse pulse;
} Exprs;

static inline bool exprs_are_spent(const Exprs *pool)
{
    return pool->steps > pool->budget;
}

static inline bool expr_is_constant(const Expr *x)
{
    return x->kind == EXPR_CONSTANT;
}

/* The same on all ranks that are in the same rounds of their loops. */
static inline bool expr_is_uniform(const Expr *x)
{
    return !(x->uses & (USES_RANK | USES_ADDRESS));
}

static inline bool expr_mentions_index(const Expr *x, const Expr *index)
{
    return x->loops & index->loops;
}

/* expr.c */
void exprs_init(Exprs *pool, Arena *arena, uint64_t budget);
void exprs_clear(Exprs *pool);
const Expr *expr_intern(Exprs *pool, Expr model);
const Expr *expr_constant(Exprs *pool, int64_t number);
const Expr *expr_node(Exprs *pool, ExprKind kind, int64_t number, const Expr *a, const Expr *b);
const Expr *expr_new_index(Exprs *pool, uint32_t depth);
Range range_of_bits(unsigned bits);

/* A new unknown function of `context`. */
const Expr *expr_unknown(Exprs *pool, const Expr *context, Range range);

/* A function that is not followed. `name` tells it from others; b may be NULL. */
const Expr *expr_apply(Exprs *pool, uint32_t name, const Expr *a, const Expr *b, Range range);

/* Where the result of an operation is remembered; it holds NULL at first. */
const Expr **expr_result(Exprs *pool, char operation, const Expr *a, const Expr *b, const Expr *c);

/* arithmetic.c: exact, without wrap-around unless it is asked for */
const Expr *expr_add(Exprs *pool, const Expr *a, const Expr *b);
const Expr *expr_subtract(Exprs *pool, const Expr *a, const Expr *b);
const Expr *expr_plus(Exprs *pool, const Expr *a, int64_t number);
const Expr *expr_scale(Exprs *pool, const Expr *a, int64_t factor);
const Expr *expr_multiply(Exprs *pool, const Expr *a, const Expr *b);
const Expr *expr_divide(Exprs *pool, ExprKind kind, const Expr *a, const Expr *b);
const Expr *expr_floor(Exprs *pool, const Expr *a, int64_t divisor);
const Expr *expr_modulo(Exprs *pool, const Expr *a, int64_t divisor);
const Expr *expr_power(Exprs *pool, const Expr *exponent);
const Expr *expr_power_in(const Expr *x); /* its EXPR_POWER, if x is a power of two by it */
const Expr *expr_has_bit(Exprs *pool, const Expr *a, const Expr *bit); /* a is not negative */
const Expr *expr_wrap(Exprs *pool, const Expr *a, unsigned bits);
int64_t expr_coefficient(const Expr *sum, const Expr *leaf);
int64_t expr_constant_part(const Expr *sum);
int64_t expr_common_factor(const Exprs *pool, const Expr *sum, int64_t common); /* of the leaves */

/* Any expression as a sum: takes its first leaf off, or returns false if a constant is left. */
bool expr_next_leaf(const Exprs *pool, const Expr **rest, const Expr **leaf, int64_t *factor);

/* conditions.c */
const Expr *expr_choice(Exprs *pool, const Expr *condition, const Expr *a, const Expr *b);
const Expr *expr_if(Exprs *pool, const Expr *condition, const Expr *yes, const Expr *no);
const Expr *expr_and(Exprs *pool, const Expr *a, const Expr *b);
const Expr *expr_or(Exprs *pool, const Expr *a, const Expr *b);
const Expr *expr_not(Exprs *pool, const Expr *a);
const Expr *expr_unless(Exprs *pool, const Expr *a, const Expr *b); /* a and not b */
const Expr *expr_compare_zero(Exprs *pool, ExprKind kind, const Expr *x);
const Expr *expr_equal(Exprs *pool, const Expr *a, const Expr *b);
const Expr *expr_less(Exprs *pool, const Expr *a, const Expr *b);
const Expr *expr_is_below(Exprs *pool, const Expr *x, const Expr *end); /* 0 <= x < end */
const Expr *expr_truth(Exprs *pool, const Expr *x);
const Expr *expr_maximum(Exprs *pool, const Expr *a, const Expr *b);

/* Equal to x wherever `care` holds, and often simpler. */
const Expr *expr_given(Exprs *pool, const Expr *x, const Expr *care);

/* Takes the first choice out of a sum: x is `condition` ? `yes` : `no`. False if it has none. */
bool expr_split(Exprs *pool, const Expr *x, const Expr **condition, const Expr **yes,
                const Expr **no);

typedef struct {
    const Expr *guard, *value;
} Case;

enum { MAX_CASES = 12 };

/* The values that x has under `guard`, without choices as far as MAX_CASES allows. */
uint32_t expr_cases(Exprs *pool, const Expr *x, const Expr *guard, Case cases[MAX_CASES]);

/* substitution.c: `leaf` is the rank, an index, or a symbol that mentions an index. */
const Expr *expr_replace(Exprs *pool, const Expr *x, const Expr *leaf, const Expr *value);

#endif
