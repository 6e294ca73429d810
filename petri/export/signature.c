/* Building terms from their spelling, and printing them. */
#include "petri/export/signature.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_PARTS = 10 };

Signature *signature_new(Arena *arena)
{
    Signature signature = {arena, g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal)};
    return arena_copy(arena, &signature, sizeof signature);
}

void signature_free(Signature *signature)
{
    g_ptr_array_unref(signature->declarations);
    g_hash_table_unref(signature->uses);
}

static const NetTerm *keep(Signature *signature, NetTerm term)
{
    term.parts =
        arena_copy(signature->arena, (const void *)term.parts, term.part_count * sizeof(NetTerm *));
    return arena_copy(signature->arena, &term, sizeof term);
}

const NetTerm *signature_declare(Signature *signature, DeclarationKind kind, const char *id,
                                 const char *name, const NetTerm *body)
{
    Arena *arena = signature->arena;
    id = id ? id : arena_printf(arena, "operator%u", signature->declarations->len);
    NetTerm use = {kind == DECLARE_SORT       ? "usersort"
                   : kind == DECLARE_VARIABLE ? "variable"
                                              : "useroperator",
                   kind == DECLARE_VARIABLE ? "refvariable" : "declaration", id,
                   name ? arena_string(arena, name) : id, .is_sort = kind == DECLARE_SORT};
    Declaration declaration = {kind, keep(signature, use), body};
    g_ptr_array_add(signature->declarations, arena_copy(arena, &declaration, sizeof declaration));
    g_hash_table_insert(signature->uses, (char *)id, (NetTerm *)declaration.use);
    return declaration.use;
}

const NetTerm *signature_operator(Signature *signature, const char *id, const char *name,
                                  const char *sorts)
{
    const NetTerm *known = id ? g_hash_table_lookup(signature->uses, id) : NULL;
    g_autofree char *product = g_strdup_printf("(productsort %s)", sorts);
    return known ? known
                 : signature_declare(signature, DECLARE_OPERATOR, id, name,
                                     spell(signature, product));
}

static const NetTerm *number_of_sort(Signature *signature, const char *digits, const char *sort)
{
    const NetTerm *part = spell(signature, sort);
    return keep(signature, (NetTerm){"numberconstant", "value", digits, digits, false, 1, &part});
}

const NetTerm *spell_number(Signature *signature, int64_t number)
{
    return number_of_sort(signature, arena_printf(signature->arena, "%" PRId64, number), "integer");
}

static const NetTerm *read_word(Signature *signature, const char **at)
{
    static const char *const sorts[] = {"integer", "natural",     "positive",     "bool",
                                        "list",    "productsort", "multisetsort", NULL};
    size_t length = strcspn(*at, " ()");
    g_autofree char *word = g_strndup(*at, length);
    *at += length;
    const NetTerm *declared = g_hash_table_lookup(signature->uses, word);
    if (declared)
        return declared;
    const char *kept = arena_string(signature->arena, word);
    if (g_ascii_isdigit(*word) && word[length - 1] == 'n')
        return number_of_sort(
            signature, arena_printf(signature->arena, "%.*s", (int)length - 1, word), "natural");
    if (g_ascii_isdigit(*word))
        return number_of_sort(signature, kept, "integer");
    if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0)
        return keep(signature, (NetTerm){"booleanconstant", "value", kept, .name = kept});
    return keep(signature, (NetTerm){kept, .name = kept, .is_sort = g_strv_contains(sorts, word)});
}

static const NetTerm *read_term(Signature *signature, const char **at, va_list *arguments)
{
    *at += strspn(*at, " ");
    if (**at != '(' && **at != '$')
        return read_word(signature, at);
    if (*(*at)++ == '$')
        return va_arg(*arguments, const NetTerm *);
    const NetTerm *parts[MAX_PARTS];
    NetTerm term = *read_term(signature, at, arguments);
    term.parts = parts;
    if (strcmp(term.element, "one") == 0) {
        term.element = "numberof";
        parts[term.part_count++] = number_of_sort(signature, "1", "positive");
    }
    while (**at != ')')
        parts[term.part_count++] = read_term(signature, at, arguments);
    ++*at;
    return keep(signature, term);
}

const NetTerm *spell(Signature *signature, const char *spelling, ...)
{
    va_list arguments;
    va_start(arguments, spelling);
    const NetTerm *term = read_term(signature, &spelling, &arguments);
    va_end(arguments);
    return term;
}

static const char *infix_sign(const NetTerm *term)
{
    static const char *const signs[][2] = {
        {"addition", " + "},   {"subtraction", " - "}, {"mult", " * "},          {"div", " div "},
        {"mod", " mod "},      {"lt", " < "},          {"leq", " <= "},          {"gt", " > "},
        {"geq", " >= "},       {"equality", " = "},    {"inequality", " != "},   {"and", " and "},
        {"or", " or "},        {"numberof", "'"},      {"scalarproduct", " * "}, {"add", " ++ "},
        {"productsort", " x "}};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strcmp(term->element, signs[i][0]) == 0)
            return signs[i][1];
    return NULL;
}

void append_term(GString *out, const NetTerm *term)
{
    const char *sign = infix_sign(term);
    if (!sign && strcmp(term->element, "tuple") != 0)
        g_string_append(out, term->name);
    if (term->part_count == 0 || strcmp(term->element, "numberconstant") == 0)
        return;
    g_string_append(out, sign ? "" : "(");
    for (uint32_t i = 0; i < term->part_count; i++) {
        bool is_nested = sign && infix_sign(term->parts[i]);
        g_string_append(out, i == 0 ? "" : sign ? sign : ", ");
        g_string_append(out, is_nested ? "(" : "");
        append_term(out, term->parts[i]);
        g_string_append(out, is_nested ? ")" : "");
    }
    g_string_append(out, sign ? "" : ")");
}
