/* Splits a text into tokens, and pairs its brackets. */
#include "lsp/tokens.h"

#include <string.h>

static const char *after_text(const char *at, const char *wanted)
{
    const char *found = strstr(at, wanted);
    return found ? found + strlen(wanted) : at + strlen(at);
}

/* A backslash continues the line. */
static const char *line_end(const char *at)
{
    for (; *at && *at != '\n' && *at != '\r'; at++)
        if (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r'))
            at += at[1] == '\r' && at[2] == '\n' ? 2 : 1;
    return at;
}

static const char *after_space(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n\f\v\\");
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
            return at;
        at = at[1] == '/' ? line_end(at) : after_text(at + 2, "*/");
    }
}

static const char *after_quotation(const char *at)
{
    const char *end = line_end(at);
    char quote = *at++;
    for (; at < end && *at != quote; at++)
        at += *at == '\\' && at + 1 < end;
    return at + (at < end);
}

static const char *after_raw_string(const char *quote)
{
    size_t length = strcspn(quote + 1, "(");
    g_autofree char *ending = g_strdup_printf(")%.*s\"", (int)length, quote + 1);
    return after_text(quote + 1 + length, ending);
}

static Token read_token(const char *at)
{
    if (*at == '#')
        return (Token){TOKEN_DIRECTIVE, at, .end = line_end(at)};
    if (*at == '"' || *at == '\'')
        return (Token){TOKEN_LITERAL, at, .end = after_quotation(at)};
    bool is_number = g_ascii_isdigit(*at);
    const char *end = at;
    while (is_word_byte(*end) || (is_number && (*end == '\'' || *end == '.')))
        end++;
    if (end == at)
        return (Token){TOKEN_MARK, at, .end = at + 1};
    Token word = {is_number ? TOKEN_LITERAL : TOKEN_WORD, at, .end = end};
    if (*end == '"' && token_is(&word, "R LR uR UR u8R"))
        return (Token){TOKEN_LITERAL, at, .end = after_raw_string(end)};
    return word;
}

GArray *tokens_read(const Text *text)
{
    GArray *tokens = g_array_new(false, false, sizeof(Token));
    const char *at = text->bytes->str + text->hidden;
    Token token = {TOKEN_NONE, at, .end = at};
    g_array_append_val(tokens, token);
    while (*(at = after_space(token.end))) {
        token = read_token(at);
        g_array_append_val(tokens, token);
    }
    g_array_append_val(tokens, ((Token){TOKEN_NONE, at, .end = at}));

    Token *open = NULL;
    for (Token *next = &g_array_index(tokens, Token, 1); next->kind != TOKEN_NONE; next++) {
        next->bracket = open;
        if (token_is(next, "( [ {")) {
            open = next;
        } else if (open && token_is(next, ") ] }")) {
            open->closing = next;
            open = (Token *)open->bracket;
        }
    }
    return tokens;
}

const Token *tokens_find(const GArray *tokens, const char *start)
{
    for (const Token *token = &g_array_index(tokens, Token, 1); token->kind != TOKEN_NONE; token++)
        if (token->start == start)
            return token;
    return NULL;
}

bool token_is(const Token *token, const char *words)
{
    while (token && *words) {
        const char *end = words + strcspn(words, " ");
        if (tokens_equal(token, &(Token){.start = words, .end = end}))
            return true;
        words = end + (*end == ' ');
    }
    return false;
}

bool tokens_equal(const Token *a, const Token *b)
{
    return a->end - a->start == b->end - b->start &&
           memcmp(a->start, b->start, a->end - a->start) == 0;
}

bool call_arguments(const Token *name, Tokens *arguments, uint32_t count)
{
    const Token *open = name + 1, *first = open + 1;
    if (!token_is(open, "(") || !open->closing)
        return false;
    uint32_t found = 0;
    for (const Token *token = first; first != open->closing && token <= open->closing; token++) {
        if (token->kind == TOKEN_DIRECTIVE)
            return false;
        if (token->bracket != open || !token_is(token, ", )"))
            continue;
        if (found == count || token == first)
            return false;
        arguments[found++] = (Tokens){first, token - 1};
        first = token + 1;
    }
    return found == count;
}

bool starts_statement(const Token *token)
{
    const Token *before = token - 1;
    while (before->kind == TOKEN_DIRECTIVE)
        before--;
    return token_is(token->bracket, "{") && token_is(before, "; { }");
}

static bool is_conditional(const Token *token)
{
    return token_is(token, "if else for while do switch case return ? { }") ||
           (token_is(token, "& |") && tokens_equal(token, token + 1));
}

bool plain_statement(const Token *token, Tokens *statement)
{
    *statement = (Tokens){token, token};
    for (; !starts_statement(statement->first); statement->first--)
        if (statement->first[-1].kind == TOKEN_NONE || token_is(statement->first - 1, ";"))
            return false;
    for (const Token *at = statement->first; !token_is(at, ";"); statement->last = ++at)
        if (at->kind == TOKEN_NONE || at->kind == TOKEN_DIRECTIVE || is_conditional(at))
            return false;
    return true;
}

const Token *statement_end(const Token *block, const Token *token)
{
    for (; token + 1 < block->closing; token++) {
        bool may_end = token_is(token, ";")
                           ? token->bracket == block
                           : token_is(token, "}") && token->bracket->bracket == block;
        if (may_end && !token_is(token + 1, "else while catch ; ,"))
            break;
    }
    return token;
}
