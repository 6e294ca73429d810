/* The analyses' terms as PNML's. A part that PNML's integers cannot express, with C's meaning,
 * becomes a declared operator that reads it from the rank's store. */
#include "petri/export/describer.h"

#include "analysis/term.h"
#include "analysis/terms.h"

#include <string.h>

#define UNBOUNDED INT64_MIN

typedef enum { WANTS_NUMBER, WANTS_TRUTH, WANTS_COMMUNICATOR } Wanted;

typedef struct {
    Describer *describer;
    Wanted wanted;
    uint8_t bits;
    const char *text; /* of the whole, as the picture has it */
    Terms *terms;
    const Term *whole;
    Number result;
    bool is_world;
} Reader;

static Number number(Reader *reader, const Term *term, uint8_t bits);
static const NetTerm *truth(Reader *reader, const Term *term);

static const NetTerm *from_store(Reader *reader, const Term *term, const char *sorts)
{
    Describer *describer = reader->describer;
    const char *name =
        term == reader->whole ? reader->text : term_print(reader->terms, term, describer->arena);
    return spell(describer->signature, "($ rank store)",
                 signature_operator(describer->signature, NULL, name, sorts));
}

static bool is_world(const Reader *reader, const Term *term)
{
    return term_is_word(reader->terms, term, WORD_WORLD);
}

static const NetTerm *communicator(Reader *reader, const Term *term)
{
    return is_world(reader, term) ? spell(reader->describer->signature, "world")
                                  : from_store(reader, term, "Rank Store Communicator");
}

static bool is_constant(const Term *term, uint64_t bits)
{
    return term->kind == TERM_CONSTANT && term->constant.kind == CONSTANT_BITS &&
           term->constant.bits == bits;
}

static bool is_truth(const Term *term)
{
    return term->kind == TERM_OPERATION &&
           (term->operation.op == OP_COMPARE || term->operation.type.bits == 1);
}

static Number choice(Reader *reader, const NetTerm *condition, Number yes, Number no)
{
    Signature *signature = reader->describer->signature;
    return (Number){
        spell(signature, "($ $ $ $)",
              signature_operator(signature, "choose", NULL, "bool integer integer integer"),
              condition, yes.term, no.term),
        MIN(yes.least, no.least)};
}

static Number literal(Reader *reader, int64_t value)
{
    return (Number){spell_number(reader->describer->signature, value), value};
}

static Number apply(Reader *reader, const char *name, Number a, Number b, int64_t least)
{
    Signature *signature = reader->describer->signature;
    return (Number){spell(signature, "($ $ $)", spell(signature, name), a.term, b.term), least};
}

static Number apply_declared(Reader *reader, const char *id, Number a, Number b, int64_t least)
{
    signature_operator(reader->describer->signature, id, NULL, "integer integer integer");
    return apply(reader, id, a, b, least);
}

static int64_t least_sum(int64_t a, int64_t b)
{
    int64_t sum;
    return a == UNBOUNDED || b == UNBOUNDED || __builtin_add_overflow(a, b, &sum) ? UNBOUNDED : sum;
}

/* C and mathematics divide alike only where nothing is negative. */
static Number arithmetic(Reader *reader, const Term *term)
{
    static const char *const declared[] = {
        [OP_SDIV] = "c_quotient",  [OP_UDIV] = "unsigned_quotient",
        [OP_SREM] = "c_remainder", [OP_UREM] = "unsigned_remainder",
        [OP_SHL] = "shift_left",   [OP_LSHR] = "unsigned_shift_right",
        [OP_ASHR] = "shift_right", [OP_AND] = "bit_and",
        [OP_OR] = "bit_or",        [OP_XOR] = "bit_xor"};
    uint8_t op = term->operation.op, bits = term->operation.type.bits;
    Number a = number(reader, term->a, bits), b = number(reader, term->b, bits);
    int64_t least = a.least >= 0 && b.least >= 0 ? 0 : UNBOUNDED;
    if (op == OP_ADD)
        return apply(reader, "addition", a, b, least_sum(a.least, b.least));
    if (op == OP_SUB)
        return apply(reader, "subtraction", a, b,
                     term->b->kind == TERM_CONSTANT && b.least != UNBOUNDED
                         ? least_sum(a.least, -b.least)
                         : UNBOUNDED);
    if (op == OP_MUL)
        return apply(reader, "mult", a, b, least);
    if (op <= OP_UREM && least == 0)
        return apply(reader, op <= OP_UDIV ? "div" : "mod", a, b, 0);
    return apply_declared(reader, declared[op], a, b, least);
}

/* Whether a conversion between integers keeps the value, if that fits an int. */
static bool keeps_value(const Term *term)
{
    Operation operation = term->operation;
    if (operation.type.kind != SCALAR_INTEGER || operation.from.kind != SCALAR_INTEGER)
        return false;
    if (operation.op == OP_SIGN_EXTEND)
        return operation.from.bits >= 32;
    return operation.op == OP_RESIZE &&
           (operation.from.bits == 1 || (operation.from.bits == 8 && operation.type.bits > 8) ||
            (operation.type.bits >= 32 && operation.type.bits <= operation.from.bits));
}

static Number number(Reader *reader, const Term *term, uint8_t bits)
{
    Signature *signature = reader->describer->signature;
    Operation operation = term->operation;
    if (term->kind == TERM_CONSTANT && term->constant.kind == CONSTANT_BITS &&
        operation.type.kind != SCALAR_FLOAT)
        return literal(reader, sign_extended(term->constant.bits, MAX(bits, 32)));
    if (term->kind == TERM_RANK || term->kind == TERM_SIZE) {
        bool is_rank = term->kind == TERM_RANK;
        return (Number){is_world(reader, term->a)
                            ? spell(signature, is_rank ? "rank" : "P")
                            : spell(signature, is_rank ? "(rank_in $ rank)" : "(size_of $)",
                                    communicator(reader, term->a)),
                        !is_rank};
    }
    if (is_truth(term))
        return choice(reader, truth(reader, term), literal(reader, 1), literal(reader, 0));
    if (term->kind == TERM_CHOICE) {
        const NetTerm *condition = truth(reader, term->a);
        Number yes = number(reader, term->b, bits);
        return choice(reader, condition, yes, number(reader, term->c, bits));
    }
    if (term->kind == TERM_OPERATION && keeps_value(term))
        return number(reader, term->a, operation.from.bits);
    if (term->kind == TERM_OPERATION && operation.op <= OP_XOR && operation.type.bits >= 32)
        return arithmetic(reader, term);
    return (Number){from_store(reader, term, "Rank Store integer"), UNBOUNDED};
}

/* The truth that a number is 1 or 0 for; or NULL. */
static const Term *truth_behind(const Term *term)
{
    while (term->kind == TERM_OPERATION && term->operation.op == OP_RESIZE && !is_truth(term))
        term = term->a;
    if (term->kind == TERM_CHOICE && is_constant(term->b, 1) && is_constant(term->c, 0))
        return term->a;
    return is_truth(term) ? term : NULL;
}

static const NetTerm *comparison(Reader *reader, const Term *term)
{
    static const char *const names[] = {NULL, "equality", "gt",         "geq",
                                        "lt", "leq",      "inequality", NULL};
    Operation operation = term->operation;
    unsigned outcomes = operation.predicate & (COMPARE_EQUAL | COMPARE_GREATER | COMPARE_LESS);
    bool is_equal = outcomes == COMPARE_EQUAL,
         is_unequal = outcomes == (COMPARE_GREATER | COMPARE_LESS);
    if ((is_equal || is_unequal) && is_constant(term->b, 0) && truth_behind(term->a))
        return spell(reader->describer->signature, is_equal ? "(not $)" : "$",
                     truth(reader, truth_behind(term->a)));
    bool is_plain = is_equal || is_unequal || (operation.predicate & COMPARE_SIGNED);
    if (operation.from.kind != SCALAR_INTEGER || operation.from.bits < 32 || !names[outcomes] ||
        !is_plain)
        return from_store(reader, term, "Rank Store bool");
    Number a = number(reader, term->a, operation.from.bits);
    return apply(reader, names[outcomes], a, number(reader, term->b, operation.from.bits), 0).term;
}

static const NetTerm *connective(Reader *reader, const char *spelling, const Term *a, const Term *b)
{
    const NetTerm *first = truth(reader, a);
    return spell(reader->describer->signature, spelling, first, b ? truth(reader, b) : NULL);
}

static const NetTerm *truth_of_choice(Reader *reader, const Term *term)
{
    if (is_constant(term->c, 0))
        return connective(reader, "(and $ $)", term->a, term->b);
    if (is_constant(term->b, 1))
        return connective(reader, "(or $ $)", term->a, term->c);
    const NetTerm *yes = connective(reader, "(and $ $)", term->a, term->b);
    return spell(reader->describer->signature, "(or $ $)", yes,
                 connective(reader, "(and (not $) $)", term->a, term->c));
}

static const NetTerm *truth(Reader *reader, const Term *term)
{
    if (is_constant(term, 0) || is_constant(term, 1))
        return spell(reader->describer->signature, term->constant.bits ? "true" : "false");
    if (term->kind == TERM_CHOICE)
        return truth_of_choice(reader, term);
    Opcode op = term->kind == TERM_OPERATION ? term->operation.op : OP_UNKNOWN;
    if (op == OP_COMPARE)
        return comparison(reader, term);
    if (op == OP_RESIZE && truth_behind(term->a))
        return truth(reader, truth_behind(term->a));
    if (op == OP_XOR && is_constant(term->b, 1))
        return connective(reader, "(not $)", term->a, NULL);
    if (op == OP_AND || op == OP_OR || op == OP_XOR)
        return connective(reader,
                          op == OP_AND  ? "(and $ $)"
                          : op == OP_OR ? "(or $ $)"
                                        : "(inequality $ $)",
                          term->a, term->b);
    return from_store(reader, term, "Rank Store bool");
}

static void read_whole(Terms *terms, const Term *term, void *data)
{
    Reader *reader = data;
    reader->terms = terms;
    reader->whole = term;
    reader->is_world = is_world(reader, term);
    if (reader->wanted == WANTS_NUMBER)
        reader->result = number(reader, term, reader->bits);
    else
        reader->result.term =
            reader->wanted == WANTS_TRUTH ? truth(reader, term) : communicator(reader, term);
}

static Reader read_operand(Reader reader, const Function *function, Operand operand)
{
    Analyses *analyses = reader.describer->net->analyses;
    reader.text = reader.text ? reader.text : term_text(analyses, function, operand);
    term_read(analyses, function, operand, read_whole, &reader);
    return reader;
}

Number operand_number(Describer *describer, const Function *function, Operand operand, uint8_t bits)
{
    return read_operand((Reader){describer, WANTS_NUMBER, .bits = bits}, function, operand).result;
}

const NetTerm *operand_truth(Describer *describer, const Function *function, Operand operand)
{
    return read_operand((Reader){describer, .wanted = WANTS_TRUTH}, function, operand).result.term;
}

static Reader read_argument(Describer *describer, Wanted wanted, const Function *function,
                            const Argument *argument)
{
    return read_operand(
        (Reader){describer, wanted, argument->type.bits,
                 .text = term_argument_text(describer->net->analyses, function, argument)},
        function, argument->value);
}

Number argument_number(Describer *describer, const Function *function, const Argument *argument)
{
    return read_argument(describer, WANTS_NUMBER, function, argument).result;
}

const NetTerm *argument_communicator(Describer *describer, const Function *function,
                                     const Argument *argument, const NetTerm **own)
{
    Reader reader = read_argument(describer, WANTS_COMMUNICATOR, function, argument);
    *own = spell(describer->signature, reader.is_world ? "rank" : "(rank_in $ rank)",
                 reader.result.term);
    return reader.result.term;
}
