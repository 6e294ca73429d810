/* Evaluates while it parses, by recursive descent. The contract language will not do: it has whole
 * numbers only, and no functions. */
#include "grade/formula.h"

#include <math.h>
#include <string.h>

enum { LONGEST_FORMULA = 200 };

/* So that rounding in sqrt or log2 cannot cost a whole message. */
static const double slack = 1e-9;
static const double largest_limit = 1e15;

typedef struct {
    const char *next;
    double count;
    const char *expected, *fault; /* the first thing that was missing, and where */
} Parser;

static const struct {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double);
} functions[] = {{"log2", log2, NULL},   {"sqrt", sqrt, NULL}, {"ceil", ceil, NULL},
                 {"floor", floor, NULL}, {"min", NULL, fmin},  {"max", NULL, fmax}};

static char peek(Parser *parser)
{
    while (g_ascii_isspace(*parser->next))
        parser->next++;
    return parser->expected ? '\0' : *parser->next;
}

static bool take(Parser *parser, const char *word)
{
    bool is_there = peek(parser) && g_ascii_strncasecmp(parser->next, word, strlen(word)) == 0;
    parser->next += is_there ? strlen(word) : 0;
    return is_there;
}

static void miss(Parser *parser, const char *expected)
{
    if (parser->expected)
        return;
    parser->expected = expected;
    parser->fault = parser->next;
}

static double sum(Parser *parser);

static double sum_before(Parser *parser, const char *end, const char *expected)
{
    double value = sum(parser);
    if (!take(parser, end))
        miss(parser, expected);
    return value;
}

static double operand(Parser *parser)
{
    if (take(parser, "("))
        return sum_before(parser, ")", "')'");
    if (take(parser, "P"))
        return parser->count;
    if (g_ascii_isdigit(peek(parser)))
        return g_ascii_strtod(parser->next, (char **)&parser->next);
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        if (!take(parser, functions[i].name))
            continue;
        if (!take(parser, "("))
            miss(parser, "'('");
        if (functions[i].of_one)
            return functions[i].of_one(sum_before(parser, ")", "')'"));
        double first = sum_before(parser, ",", "','");
        return functions[i].of_two(first, sum_before(parser, ")", "')'"));
    }
    miss(parser, "a number, P, log2, sqrt, ceil, floor, min or max");
    return 0;
}

static double power(Parser *parser)
{
    if (take(parser, "-"))
        return -power(parser);
    double base = operand(parser);
    return take(parser, "^") ? pow(base, power(parser)) : base;
}

/* As on a blackboard, 2P and 2(P - 1) are products. */
static double product(Parser *parser)
{
    double value = power(parser);
    for (;;) {
        if (take(parser, "/"))
            value /= power(parser);
        else if (take(parser, "*") || peek(parser) == '(' || g_ascii_isalpha(peek(parser)))
            value *= power(parser);
        else
            return value;
    }
}

static double sum(Parser *parser)
{
    double value = product(parser);
    for (;;) {
        if (take(parser, "+"))
            value += product(parser);
        else if (take(parser, "-"))
            value -= product(parser);
        else
            return value;
    }
}

bool formula_limit(const char *formula, uint32_t count, int64_t *limit, GError **error)
{
    if (strlen(formula) > LONGEST_FORMULA)
        return REFUSE(error, "a formula has at most %d characters", LONGEST_FORMULA);
    Parser parser = {.next = formula, .count = count};
    double value = sum(&parser);
    if (peek(&parser))
        miss(&parser, "one of + - * / ^");
    if (parser.expected && *parser.fault)
        return REFUSE(error, "in '%s', expected %s at '%s'", formula, parser.expected,
                      parser.fault);
    if (parser.expected)
        return REFUSE(error, "in '%s', expected %s at the end", formula, parser.expected);
    *limit = value > 0 ? (int64_t)floor(fmin(value, largest_limit) + slack) : 0;
    return true;
}
