/* Writes terms in C's notation, leaving out the conversions that the source left out. */
#include "analysis/terms.h"

#include "analysis/state.h"
#include "analysis/term_builder.h"

#include <inttypes.h>
#include <string.h>

enum { LARGEST_SPELLED_OUT = 16, MOST_COMPARED_INSTANCES = 16, SMALLEST_HANDLE = 1 << 16 };

/* clang-format off */
typedef enum {
    BINDS_NOTHING, BINDS_CHOICE, BINDS_EITHER, BINDS_BOTH, BINDS_BITS, BINDS_COMPARISON,
    BINDS_SHIFT, BINDS_SUM, BINDS_PRODUCT, BINDS_TIGHTEST
} Binding;

static const struct {
    const char *sign;
    Binding binding;
} operators[] = {
    [OP_ADD] = {"+", BINDS_SUM}, [OP_SUB] = {"-", BINDS_SUM}, [OP_MUL] = {"*", BINDS_PRODUCT},
    [OP_SDIV] = {"/", BINDS_PRODUCT}, [OP_UDIV] = {"/", BINDS_PRODUCT},
    [OP_SREM] = {"%", BINDS_PRODUCT}, [OP_UREM] = {"%", BINDS_PRODUCT},
    [OP_SHL] = {"<<", BINDS_SHIFT}, [OP_LSHR] = {">>", BINDS_SHIFT}, [OP_ASHR] = {">>", BINDS_SHIFT},
    [OP_AND] = {"&", BINDS_BITS}, [OP_OR] = {"|", BINDS_BITS}, [OP_XOR] = {"^", BINDS_BITS},
    [OP_FADD] = {"+", BINDS_SUM}, [OP_FSUB] = {"-", BINDS_SUM}, [OP_FMUL] = {"*", BINDS_PRODUCT},
    [OP_FDIV] = {"/", BINDS_PRODUCT}, [OP_FREM] = {"%", BINDS_PRODUCT},
    [OP_COMPARE] = {"", BINDS_COMPARISON},
};
/* clang-format on */

typedef struct {
    Terms *terms;
    GString *text;
} Printer;

static void print(Printer *printer, const Term *term, Binding context);

static bool is_number(const Term *term, uint64_t bits)
{
    return term->kind == TERM_CONSTANT && term->constant.kind == CONSTANT_BITS &&
           term->constant.bits == bits;
}

static bool is_operation(const Term *term, Opcode op)
{
    return term->kind == TERM_OPERATION && term->operation.op == op;
}

static bool is_truth(const Term *term)
{
    return is_operation(term, OP_COMPARE) ||
           (term->kind == TERM_OPERATION && term->operation.type.bits == 1);
}

static const Term *bare(const Term *term)
{
    if (term->kind == TERM_OPERATION && !term->b)
        return bare(term->a);
    if (term->kind == TERM_CHOICE && is_number(term->b, 1) && is_number(term->c, 0))
        return bare(term->a);
    bool tests_truth = is_operation(term, OP_COMPARE) && is_number(term->b, 0) &&
                       (term->operation.predicate & 7) == (COMPARE_LESS | COMPARE_GREATER);
    return tests_truth && is_truth(bare(term->a)) ? bare(term->a) : term;
}

static void print_constant(Printer *printer, const Term *term)
{
    const Facts *facts = printer->terms->facts;
    Constant constant = term->constant;
    for (HandleKind kind = HANDLE_COMMUNICATOR; kind < HANDLE_KIND_COUNT; kind++) {
        const Predefined *handle = vocabulary_find(facts->vocabulary, kind, constant);
        if (handle && (constant.kind == CONSTANT_ADDRESS || constant.bits >= SMALLEST_HANDLE)) {
            g_string_append(printer->text, handle->name);
            return;
        }
    }
    if (constant.kind == CONSTANT_ADDRESS) {
        const Global *global = program_global(facts->program, constant.symbol);
        g_string_append(printer->text, global && global->name
                                           ? global->name
                                           : program_display_name(facts->program, constant.symbol));
    } else if (term->operation.type.kind == SCALAR_FLOAT) {
        uint32_t low = (uint32_t)constant.bits;
        float narrow = 0;
        double wide = 0;
        memcpy(&narrow, &low, sizeof narrow);
        memcpy(&wide, &constant.bits, sizeof wide);
        g_string_append_printf(printer->text, "%g",
                               term->operation.type.bits == 32 ? narrow : wide);
    } else {
        g_string_append_printf(printer->text, "%" PRId64,
                               sign_extended(constant.bits, constant.bits > UINT32_MAX ? 64 : 32));
    }
}

static void print_pair(Printer *printer, const Term *a, const char *sign, const Term *b,
                       Binding binding, Binding context)
{
    /* Few readers remember how the operators on bits bind. */
    bool is_obscure = binding == BINDS_BITS || binding == BINDS_SHIFT;
    g_string_append(printer->text, binding < context ? "(" : "");
    print(printer, a, is_obscure ? BINDS_TIGHTEST : binding + (binding == BINDS_COMPARISON));
    g_string_append_printf(printer->text, " %s ", sign);
    print(printer, b, is_obscure ? BINDS_TIGHTEST : binding + 1);
    g_string_append(printer->text, binding < context ? ")" : "");
}

static void print_operation(Printer *printer, const Term *term, Binding context)
{
    static const char *const comparisons[] = {"<>", "==", ">", ">=", "<", "<=", "!=", "<=>"};
    uint8_t op = term->operation.op;
    if (op == OP_FIELD) {
        print(printer, term->a, context);
    } else if (op == OP_XOR && term->operation.type.bits == 1 && is_number(term->b, 1)) {
        g_string_append_c(printer->text, '!');
        print(printer, term->a, BINDS_TIGHTEST);
    } else {
        print_pair(printer, term->a,
                   op == OP_COMPARE ? comparisons[term->operation.predicate & 7]
                                    : operators[op].sign,
                   term->b, operators[op].binding, context);
    }
}

static void print_choice(Printer *printer, const Term *term, Binding context)
{
    if (is_number(term->c, 0) && is_truth(bare(term->b))) {
        print_pair(printer, term->a, "&&", term->b, BINDS_BOTH, context);
    } else if (is_number(term->b, 1) && is_truth(bare(term->c))) {
        print_pair(printer, term->a, "||", term->c, BINDS_EITHER, context);
    } else {
        g_string_append(printer->text, context > BINDS_CHOICE ? "(" : "");
        print_pair(printer, term->a, "?", term->b, BINDS_EITHER, BINDS_NOTHING);
        g_string_append(printer->text, " : ");
        print(printer, term->c, BINDS_CHOICE);
        g_string_append(printer->text, context > BINDS_CHOICE ? ")" : "");
    }
}

static void print_membership(Printer *printer, const Term *term)
{
    if (term_is_word(printer->terms, term->a, WORD_WORLD)) {
        g_string_append(printer->text, term->kind == TERM_RANK ? "rank" : "P");
        return;
    }
    g_string_append(printer->text, term->kind == TERM_RANK ? "rank(" : "size(");
    print(printer, term->a, BINDS_NOTHING);
    g_string_append_c(printer->text, ')');
}

/* The call whose result the leaf is, if the callee has a name; or NULL. */
static const Instruction *leaf_call(const Term *term)
{
    if (term->kind != TERM_UNKNOWN || term->a || term->constant.kind != CONSTANT_BITS ||
        term->index >= term->instance->function->register_count)
        return NULL;
    const Function *function = term->instance->function;
    uint32_t definition = function->registers[term->index].definition;
    const Instruction *call = definition == NO_INDEX ? NULL : &function->instructions[definition];
    return call && call->op == OP_CALL && call_target(function, call) != NO_INDEX ? call : NULL;
}

static bool has_unnamed_part(const Term *term)
{
    if (!term || term->kind <= TERM_CLOCK)
        return false;
    if (term->kind != TERM_OPERATION && term->kind != TERM_CHOICE)
        return !term->name && term->sources != SOURCE_INPUT;
    return has_unnamed_part(term->a) || has_unnamed_part(term->b) || has_unnamed_part(term->c);
}

static bool reads_better_by_name(const Term *term)
{
    return term->name && (term->size > LARGEST_SPELLED_OUT || has_unnamed_part(term));
}

static void print_leaf(Printer *printer, const Term *term)
{
    if (term->name) {
        g_string_append(printer->text, term->name);
    } else if (term->sources == SOURCE_INPUT) {
        g_string_append(printer->text, "input");
    } else if (leaf_call(term)) {
        SymbolId callee = call_target(term->instance->function, leaf_call(term));
        g_string_append_printf(printer->text, "%s()",
                               program_display_name(printer->terms->facts->program, callee));
    } else {
        g_string_append(printer->text, term->kind == TERM_CLOCK ? "clock" : TERM_UNNAMED);
    }
}

static void print(Printer *printer, const Term *term, Binding context)
{
    if (!reads_better_by_name(term))
        term = bare(term);
    if (term->kind == TERM_CONSTANT)
        print_constant(printer, term);
    else if (term->kind == TERM_RANK || term->kind == TERM_SIZE)
        print_membership(printer, term);
    else if (reads_better_by_name(term))
        print_leaf(printer, term);
    else if (term->kind == TERM_OPERATION)
        print_operation(printer, term, context);
    else if (term->kind == TERM_CHOICE)
        print_choice(printer, term, context);
    else
        print_leaf(printer, term);
}

const char *term_print(Terms *terms, const Term *term, Arena *arena)
{
    Printer printer = {terms, g_string_new(NULL)};
    print(&printer, term, BINDS_NOTHING);
    const char *text = arena_string(arena, printer.text->str);
    g_string_free(printer.text, true);
    return text;
}

/* Equal constants share an operand, so a name is right only if every call that uses it agrees. */
static const char *constant_spelling(const Function *function, Operand operand)
{
    const char *name = NULL;
    for (uint32_t c = 0; c < function->call_count; c++) {
        for (uint32_t i = 0; i < function->calls[c].argument_count; i++) {
            const Argument *argument = &function->calls[c].arguments[i];
            if (argument->value != operand || !argument->text)
                continue;
            if (argument->spelling != SPELLED_NAMED_CONSTANT ||
                (name && strcmp(name, argument->text) != 0))
                return NULL;
            name = argument->text;
        }
    }
    return name;
}

/* Equal terms share one name, which may be another variable's. */
static const char *operand_text(Analyses *analyses, Terms *terms, Instance *instance,
                                Operand operand)
{
    const Term *term = term_of(terms, instance, operand);
    const char *own =
        operand_is_constant(operand) ? NULL : instance->function->registers[operand].name;
    return own && reads_better_by_name(term) ? own : term_print(terms, term, analyses->arena);
}

/* Readies the terms of the whole program too; NULL if there are none. */
static Facts *program_facts(Analyses *analyses)
{
    Facts *facts = facts_of(analyses, SCOPE_PROGRAM);
    if (facts_gave_up(facts))
        return NULL;
    if (!analyses->terms)
        analyses->terms = terms_new(facts);
    return facts;
}

/* The text that it has in every call context, or NULL. */
static const char *text_in_program(Analyses *analyses, const Function *function, Operand operand)
{
    Facts *facts = program_facts(analyses);
    if (!facts)
        return NULL;
    const char *common = NULL;
    uint32_t count = 0;
    for (Instance *instance = facts_first_instance(facts, function->symbol); instance;
         instance = instance->next_of_function) {
        if (facts_ask(facts, instance, operand).numbers == NUMBERS_NONE)
            continue;
        const char *text = operand_text(analyses, analyses->terms, instance, operand);
        if (++count > MOST_COMPARED_INSTANCES || (common && strcmp(common, text) != 0))
            return NULL;
        common = text;
    }
    return common;
}

const char *term_text(Analyses *analyses, const Function *function, Operand operand)
{
    const char *text = operand_is_constant(operand) ? constant_spelling(function, operand) : NULL;
    if (!text)
        text = text_in_program(analyses, function, operand);
    if (text)
        return text;
    Facts *facts = facts_of_function(analyses, function);
    Terms *terms = terms_new(facts);
    text = operand_text(analyses, terms, facts_instance(facts, 0), operand);
    terms_free(terms);
    facts_free(facts);
    return text;
}

const char *term_argument_text(Analyses *analyses, const Function *function,
                               const Argument *argument)
{
    if (argument->text &&
        (operand_is_constant(argument->value) || argument->type.kind == SCALAR_POINTER))
        return argument->text;
    const char *text = term_text(analyses, function, argument->value);
    return argument->text && strstr(text, TERM_UNNAMED) ? argument->text : text;
}

/* Whether they differ at most in parts that no term expresses. */
static bool are_alike(const Term *x, const Term *y)
{
    if (x == y || !x || !y || x->kind != y->kind)
        return x == y;
    if (x->kind == TERM_CLOCK || x->kind > TERM_CHOICE)
        return true;
    return x->kind != TERM_CONSTANT && x->operation.op == y->operation.op &&
           x->operation.predicate == y->operation.predicate && are_alike(x->a, y->a) &&
           are_alike(x->b, y->b) && are_alike(x->c, y->c);
}

static const Term *term_in_program(Analyses *analyses, const Function *function, Operand operand)
{
    Facts *facts = program_facts(analyses);
    const Term *common = NULL;
    uint32_t count = 0;
    for (Instance *instance = facts ? facts_first_instance(facts, function->symbol) : NULL;
         instance; instance = instance->next_of_function) {
        if (facts_ask(facts, instance, operand).numbers == NUMBERS_NONE)
            continue;
        const Term *term = term_of(analyses->terms, instance, operand);
        if (++count > MOST_COMPARED_INSTANCES || (common && !are_alike(common, term)))
            return NULL;
        common = term;
    }
    return common;
}

void term_read(Analyses *analyses, const Function *function, Operand operand,
               void (*read)(Terms *terms, const Term *term, void *data), void *data)
{
    const Term *common = term_in_program(analyses, function, operand);
    if (common) {
        read(analyses->terms, common, data);
        return;
    }
    Facts *facts = facts_of_function(analyses, function);
    Terms *terms = terms_new(facts);
    read(terms, term_of(terms, facts_instance(facts, 0), operand), data);
    terms_free(terms);
    facts_free(facts);
}
