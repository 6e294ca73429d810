/* Interns expressions, and works out what each mentions and which values it can have. */
#include "petri/all_counts/expr.h"

#include <math.h>

enum { MOST_COUNTED_CHOICES = 1000, LEAST_ADDRESS = 4096 };

typedef struct {
    char operation;
    const Expr *a, *b, *c, *result;
} Result;

static guint hash_parts(uint64_t seed, const Expr *a, const Expr *b, const Expr *c)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    seed = (seed * odd + (a ? a->id : 0)) * odd + (b ? b->id : 0);
    return ((seed * odd + (c ? c->id : 0)) * odd) >> 32;
}

static guint expr_hash(const void *key)
{
    const Expr *x = key;
    return hash_parts((uint64_t)x->number * 32 + x->kind, x->a, x->b, x->c);
}

static gboolean expr_is_same(const void *left, const void *right)
{
    const Expr *x = left, *y = right;
    return x->kind == y->kind && x->number == y->number && x->a == y->a && x->b == y->b &&
           x->c == y->c;
}

static guint result_hash(const void *key)
{
    const Result *x = key;
    return hash_parts(x->operation, x->a, x->b, x->c);
}

static gboolean result_is_same(const void *left, const void *right)
{
    const Result *x = left, *y = right;
    return x->operation == y->operation && x->a == y->a && x->b == y->b && x->c == y->c;
}

void exprs_init(Exprs *pool, Arena *arena, uint64_t budget)
{
    *pool = (Exprs){.arena = arena,
                    .interned = g_hash_table_new(expr_hash, expr_is_same),
                    .results = g_hash_table_new(result_hash, result_is_same),
                    .budget = budget};
    pool->zero = expr_constant(pool, 0);
    pool->one = expr_constant(pool, 1);
    pool->size = expr_node(pool, EXPR_SIZE, 0, NULL, NULL);
    pool->rank = expr_node(pool, EXPR_RANK, 0, NULL, NULL);
}

void exprs_clear(Exprs *pool)
{
    g_hash_table_unref(pool->interned);
    g_hash_table_unref(pool->results);
}

Range range_of_bits(unsigned bits)
{
    if (bits <= 1)
        return (Range){0, 1};
    int64_t most = bits >= 64 ? INT64_MAX : (INT64_C(1) << (bits - 1)) - 1;
    return (Range){-most - 1, most};
}

static int64_t clamp(__int128 number)
{
    return number < INT64_MIN ? INT64_MIN : number > INT64_MAX ? INT64_MAX : (int64_t)number;
}

static bool is_unbounded(int64_t end)
{
    return end == INT64_MIN || end == INT64_MAX;
}

static int64_t scale_end(int64_t end, int64_t factor)
{
    return is_unbounded(end) ? ((end < 0) != (factor < 0) ? INT64_MIN : INT64_MAX)
                             : clamp((__int128)end * factor);
}

static Range range_of_sum(const Expr *x)
{
    Range leaf = x->a->range, rest = x->b->range;
    int64_t least = scale_end(x->number > 0 ? leaf.least : leaf.most, x->number);
    int64_t most = scale_end(x->number > 0 ? leaf.most : leaf.least, x->number);
    /* The rank is below P. They are the oldest leaves, so they stand first. */
    const Expr *next = x->b->kind == EXPR_SUM ? x->b->a : x->b;
    if (x->a->kind == EXPR_SIZE && next->kind == EXPR_RANK) {
        __int128 of_size = x->number, of_rank = next == x->b ? 1 : x->b->number;
        __int128 corners[] = {2 * of_size, 2 * of_size + of_rank, INT32_MAX * of_size,
                              INT32_MAX * (of_size + of_rank) - of_rank};
        least = clamp(MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])));
        most = clamp(MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3])));
        rest = next == x->b ? (Range){0, 0} : x->b->b->range;
    }
    return (Range){
        is_unbounded(least) || is_unbounded(rest.least) ? INT64_MIN
                                                        : clamp((__int128)least + rest.least),
        is_unbounded(most) || is_unbounded(rest.most) ? INT64_MAX
                                                      : clamp((__int128)most + rest.most)};
}

static int64_t floor_end(int64_t end, int64_t divisor)
{
    return is_unbounded(end) ? end : end / divisor - (end % divisor < 0);
}

static Range range_of(const Expr *x)
{
    const Range any = range_of_bits(64);
    switch (x->kind) {
    case EXPR_CONSTANT:
        return (Range){x->number, x->number};
    case EXPR_SUM:
        return range_of_sum(x);
    case EXPR_SIZE:
        return (Range){2, INT32_MAX};
    case EXPR_MEMBERS:
        return (Range){1, INT32_MAX};
    case EXPR_POWER:
        return (Range){1, INT64_MAX};
    case EXPR_RANK:
    case EXPR_POSITION:
    case EXPR_COORDINATE:
    case EXPR_POINT:
    case EXPR_SENDER:
        return (Range){0, INT32_MAX - 1};
    case EXPR_INDEX:
        return (Range){0, INT64_MAX};
    case EXPR_ADDRESS:
        return (Range){LEAST_ADDRESS, INT64_MAX};
    case EXPR_SYMBOL:
        return x->range;
    case EXPR_PRODUCT:
        return x->a->range.least >= 0 && x->b->range.least >= 0 ? (Range){0, INT64_MAX} : any;
    case EXPR_QUOTIENT:
        return x->a->range.least >= 0 && x->b->range.least >= 0
                   ? (Range){0, floor_end(x->a->range.most, MAX(x->b->range.least, 1))}
                   : any;
    case EXPR_REMAINDER:
        return (Range){MIN(0, x->a->range.least), MAX(0, x->a->range.most)};
    case EXPR_FLOOR:
        return (Range){floor_end(x->a->range.least, x->number),
                       floor_end(x->a->range.most, x->number)};
    case EXPR_MODULO:
        return (Range){0, x->number - 1};
    case EXPR_WRAP:
        return range_of_bits(x->number);
    case EXPR_CHOICE:
        return (Range){MIN(x->b->range.least, x->c->range.least),
                       MAX(x->b->range.most, x->c->range.most)};
    case EXPR_TEST:
        return (Range){0, 1};
    default:
        return any;
    }
}

static double magnitude_of(const Expr *x)
{
    switch (x->kind) {
    case EXPR_CONSTANT:
    case EXPR_WRAP:
        return INFINITY;
    case EXPR_SUM:
        return fabs((double)x->number) * x->a->magnitude + x->b->magnitude;
    case EXPR_QUOTIENT:
    case EXPR_REMAINDER:
        return x->a->magnitude;
    case EXPR_FLOOR:
        return x->a->magnitude / (double)x->number + 1;
    case EXPR_MODULO:
        return x->a->range.least >= 0 ? x->a->magnitude : INFINITY;
    case EXPR_CHOICE:
        return MAX(x->b->magnitude, x->c->magnitude);
    default:
        return MODEST_NUMBER;
    }
}

static void describe(Expr *x)
{
    static const uint8_t own_uses[EXPR_SENDER + 1] = {
        [EXPR_SIZE] = USES_SIZE,       [EXPR_RANK] = USES_RANK,     [EXPR_ADDRESS] = USES_ADDRESS,
        [EXPR_SYMBOL] = USES_SYMBOL,   [EXPR_MEMBERS] = USES_SIZE,  [EXPR_POINT] = USES_GRID,
        [EXPR_COORDINATE] = USES_GRID, [EXPR_SENDER] = USES_SYMBOL, [EXPR_POWER] = USES_DOUBLING,
    };
    x->uses |= own_uses[x->kind];
    x->loops = x->kind == EXPR_INDEX ? 1U << x->number : 0;
    x->objects = x->kind == EXPR_ADDRESS ? x->number + 1 : 0;
    x->choices = x->kind == EXPR_CHOICE;
    const Expr *parts[] = {x->a, x->b, x->c};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (!parts[i])
            continue;
        x->uses |= parts[i]->uses;
        x->loops |= parts[i]->loops;
        x->objects = MAX(x->objects, parts[i]->objects);
        if (x->kind == EXPR_SUM || (x->kind == EXPR_CHOICE && i > 0))
            x->choices = MIN(x->choices + parts[i]->choices, MOST_COUNTED_CHOICES);
    }
    if (x->kind == EXPR_TEST)
        x->choices = 1;
    /* Any rank may be the sender, whatever the inputs. */
    if (x->kind == EXPR_SENDER)
        x->uses &= ~USES_UNKNOWN;
    x->range = range_of(x);
    double widest = MAX(fabs((double)x->range.least), fabs((double)x->range.most));
    bool is_bounded = !is_unbounded(x->range.least) && !is_unbounded(x->range.most);
    x->magnitude = is_bounded ? MIN(magnitude_of(x), widest) : magnitude_of(x);
}

const Expr *expr_intern(Exprs *pool, Expr model)
{
    pulse_note(&pool->pulse, ++pool->steps);
    Expr *x = g_hash_table_lookup(pool->interned, &model);
    if (x)
        return x;
    x = arena_copy(pool->arena, &model, sizeof model);
    x->id = g_hash_table_size(pool->interned) + 1;
    describe(x);
    g_hash_table_add(pool->interned, x);
    return x;
}

const Expr *expr_constant(Exprs *pool, int64_t number)
{
    return expr_node(pool, EXPR_CONSTANT, number, NULL, NULL);
}

const Expr *expr_node(Exprs *pool, ExprKind kind, int64_t number, const Expr *a, const Expr *b)
{
    return expr_intern(pool, (Expr){.kind = kind, .number = number, .a = a, .b = b});
}

const Expr *expr_new_index(Exprs *pool, uint32_t depth)
{
    return expr_node(pool, EXPR_INDEX, depth, expr_constant(pool, ++pool->symbol_count), NULL);
}

const Expr *expr_unknown(Exprs *pool, const Expr *context, Range range)
{
    return expr_intern(pool, (Expr){.kind = EXPR_SYMBOL,
                                    .uses = USES_UNKNOWN,
                                    .number = ++pool->symbol_count,
                                    .a = context,
                                    .range = range});
}

const Expr *expr_apply(Exprs *pool, uint32_t name, const Expr *a, const Expr *b, Range range)
{
    return expr_intern(
        pool,
        (Expr){.kind = EXPR_SYMBOL, .number = -(int64_t)name - 1, .a = a, .b = b, .range = range});
}

const Expr **expr_result(Exprs *pool, char operation, const Expr *a, const Expr *b, const Expr *c)
{
    pulse_note(&pool->pulse, ++pool->steps);
    Result key = {operation, a, b, c, NULL};
    Result *known = g_hash_table_lookup(pool->results, &key);
    if (!known) {
        known = arena_copy(pool->arena, &key, sizeof key);
        g_hash_table_add(pool->results, known);
    }
    return &known->result;
}
