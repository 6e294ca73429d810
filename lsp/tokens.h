/* Just enough of C's and C++'s syntax to find a call's arguments and the statement around it. */
#ifndef SPMD_LSP_TOKENS_H
#define SPMD_LSP_TOKENS_H

#include "lsp/text.h"

typedef enum { TOKEN_NONE, TOKEN_WORD, TOKEN_LITERAL, TOKEN_DIRECTIVE, TOKEN_MARK } TokenKind;

/* A mark is one character, and a directive is a whole line. */
typedef struct Token {
    TokenKind kind;
    const char *start, *end;
    const struct Token *bracket; /* the innermost that is open; or NULL. It holds its closing one */
    const struct Token *closing; /* of an opening bracket; or NULL */
} Token;

/* From `first` to `last`, which is part of it. */
typedef struct {
    const Token *first, *last;
} Tokens;

/* Token, between two of kind TOKEN_NONE. Borrows from the text. */
GArray *tokens_read(const Text *text);

/* The one that starts there; or NULL. */
const Token *tokens_find(const GArray *tokens, const char *start);

/* Whether the token, which may be NULL, is one of the words of a list such as "if else". */
bool token_is(const Token *token, const char *words);
bool tokens_equal(const Token *a, const Token *b);

/* False unless `name` is followed by exactly that many arguments. */
bool call_arguments(const Token *name, Tokens *arguments, uint32_t count);

/* Whether a statement that starts with this token stands directly in a block. */
bool starts_statement(const Token *token);

/* The statement around a token, with its semicolon. False unless it is a plain expression or
 * declaration, directly in a block, that is evaluated whole. */
bool plain_statement(const Token *token, Tokens *statement);

/* The last token of the statement of `block` that holds the token. */
const Token *statement_end(const Token *block, const Token *token);

#endif
