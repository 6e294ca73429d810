/* Turns a repair into edits, in the layout of the lines around them. */
#include "lsp/fixes.h"

#include "contracts/row.h"
#include "lsp/tokens.h"
#include "report/ignore.h"
#include "skeleton/communication.h"

#include <string.h>

typedef struct {
    const Token *name;
    Tokens arguments[MAX_PARAMETERS];
} WrittenCall;

typedef struct {
    const Text *text;
    const Repair *repair;
    GArray *tokens;
    json_t *edits;
    bool is_spoilt; /* an edit would hold bytes that are not UTF-8 */
} Fixer;

static size_t offset_of(const Fixer *fixer, const char *at)
{
    return at - fixer->text->bytes->str;
}

static char *spell(Tokens tokens)
{
    return g_strndup(tokens.first->start, tokens.last->end - tokens.first->start);
}

static __attribute__((format(printf, 4, 5))) void edit(Fixer *fixer, size_t start, size_t end,
                                                       const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *text = json_vsprintf(format, arguments);
    va_end(arguments);
    fixer->is_spoilt |= !text;
    json_array_append_new(fixer->edits,
                          json_pack("{so so}", "range",
                                    range_to_json(text_range(fixer->text, start, end)), "newText",
                                    text));
}

static const Token *token_at(const Fixer *fixer, Location location)
{
    if (location.file != fixer->repair->calls[0].location.file)
        return NULL;
    size_t offset = text_clang_offset(fixer->text, location.line, location.column);
    return tokens_find(fixer->tokens, fixer->text->bytes->str + offset);
}

static bool find_call(const Fixer *fixer, int index, WrittenCall *written)
{
    const RepairCall *call = &fixer->repair->calls[index];
    written->name = token_at(fixer, call->location);
    return token_is(written->name, call->function) &&
           call_arguments(written->name, written->arguments, call->argument_count);
}

static bool starts_line(const Fixer *fixer, const Token *token)
{
    size_t start = offset_of(fixer, token->start);
    return text_indentation_end(fixer->text, start) == start;
}

static void insert_before(Fixer *fixer, const Token *first, const char *statement)
{
    size_t at = offset_of(fixer, first->start);
    g_autofree char *line = text_new_line(fixer->text, at);
    edit(fixer, at, at, "%s%s", statement, starts_line(fixer, first) ? line : " ");
}

/* A comment at the end of the line stays with its statement. */
static void insert_after(Fixer *fixer, const Token *last, const Token *model, const char *statement)
{
    size_t at = offset_of(fixer, last->end), end = text_line_end(fixer->text, at);
    g_autofree char *rest = g_strstrip(g_strndup(last->end, end - at));
    g_autofree char *line = text_new_line(fixer->text, offset_of(fixer, model->start));
    bool is_last = offset_of(fixer, last[1].start) > end;
    if (is_last && (!strstr(rest, "/*") || g_str_has_suffix(rest, "*/")))
        edit(fixer, end, end, "%s%s", line, statement);
    else
        edit(fixer, at, at, "%s%s", is_last ? line : " ", statement);
}

static char *replace_argument(Fixer *fixer)
{
    const Repair *repair = fixer->repair;
    WrittenCall call;
    if (!find_call(fixer, 0, &call))
        return NULL;
    Tokens argument = call.arguments[repair->argument];
    g_autofree char *old = spell(argument);
    if (repair->replaces_constant &&
        (argument.first != argument.last || !is_communication_constant(old)))
        return NULL;
    edit(fixer, offset_of(fixer, argument.first->start), offset_of(fixer, argument.last->end), "%s",
         repair->name);
    return g_strdup_printf("Replace %s with %s", old, repair->name);
}

static bool has_effects(Tokens tokens)
{
    for (const Token *token = tokens.first; token <= tokens.last; token++)
        if (token_is(token, "=") || (token_is(token, "(") && token[-1].kind == TOKEN_WORD) ||
            (token_is(token, "+ -") && tokens_equal(token, token + 1)))
            return true;
    return false;
}

/* The statement that makes the handle, and the argument that it goes to. */
static bool find_maker(const Fixer *fixer, Tokens *statement, Tokens *handle)
{
    WrittenCall call;
    if (!find_call(fixer, 0, &call))
        return false;
    *handle = call.arguments[fixer->repair->argument];
    return plain_statement(call.name, statement) && !has_effects(*handle);
}

static char *follow(Fixer *fixer)
{
    Tokens maker, handle;
    if (!find_maker(fixer, &maker, &handle))
        return NULL;
    g_autofree char *argument = spell(handle);
    g_autofree char *statement = g_strdup_printf("%s(%s);", fixer->repair->name, argument);
    insert_after(fixer, maker.last, maker.first, statement);
    return g_strdup_printf("Add %s(%s) after %s", fixer->repair->name, argument,
                           fixer->repair->calls[0].function);
}

/* Whether it is the address of a variable, member or element that no later statement can change. */
static bool is_fixed_address(Tokens handle)
{
    for (const Token *token = handle.first + 1; token <= handle.last; token++)
        if (token->kind == TOKEN_WORD ? token_is(token->bracket, "[")
                                      : token->kind == TOKEN_MARK && !token_is(token, ". [ ]"))
            return false;
    return token_is(handle.first, "&");
}

/* The declaration of a local variable, if nothing names it from there to `before`; or NULL. */
static const Token *local_declaration(const Token *variable, const Token *before)
{
    const Token *name = before - 1;
    while (name->kind != TOKEN_NONE && !tokens_equal(name, variable))
        name--;
    const Token *scope = name->bracket;
    Tokens statement;
    if (!token_is(scope, "{") || scope->closing < variable ||
        (scope[-1].kind == TOKEN_WORD && !token_is(scope - 1, "else do try const noexcept")) ||
        (name[-1].kind != TOKEN_WORD && !token_is(name - 1, ",")) ||
        !plain_statement(name, &statement) || token_is(statement.first, "static extern"))
        return NULL;
    return name;
}

/* A library call or a comparison keeps no copy of the handle. */
static bool only_uses(const Token *name)
{
    if (token_is(name + 1, "= !") && token_is(name + 2, "="))
        return true;
    if (!token_is(name->bracket, "("))
        return false;
    g_autofree char *function = spell((Tokens){name->bracket - 1, name->bracket - 1});
    return is_communication_function(function);
}

/* The end of the last statement that uses a handle, if all that do follow its maker in one block,
 * and every path from the maker leads there; or NULL. */
static const Token *end_of_uses(Tokens maker, const Token *variable)
{
    const Token *block = maker.first->bracket, *last = variable;
    const Token *declared = local_declaration(variable, maker.first);
    if (!declared || !block->closing)
        return NULL;
    for (const Token *token = maker.last; token < declared->bracket->closing; token++) {
        if (!tokens_equal(token, variable))
            continue;
        if (token > block->closing || !only_uses(token))
            return NULL;
        last = token;
    }
    last = statement_end(block, last);
    for (const Token *token = maker.last; token < last; token++)
        if (token_is(token, "return goto break continue") || token->kind == TOKEN_DIRECTIVE)
            return NULL;
    return last;
}

static char *release(Fixer *fixer)
{
    const Repair *repair = fixer->repair;
    Tokens maker, handle, latest;
    if (!find_maker(fixer, &maker, &handle) || !is_fixed_address(handle))
        return NULL;
    g_autofree char *variable = spell((Tokens){handle.first + 1, handle.last});
    g_autofree char *call = g_strdup_printf("%s(&%s)", repair->name, variable);
    g_autofree char *statement =
        repair->null ? g_strdup_printf("if (%s != %s) %s;", variable, repair->null, call)
                     : g_strdup_printf("%s;", call);
    WrittenCall end;
    bool is_in_sight = find_call(fixer, 1, &end);
    if (is_in_sight && plain_statement(end.name, &latest) && latest.first > maker.last &&
        latest.first->bracket == maker.first->bracket) {
        insert_before(fixer, latest.first, statement);
        return g_strdup_printf("Add %s before %s", call, repair->calls[1].function);
    }
    const Token *last = handle.first + 1 == handle.last && !repair->must_be_latest
                            ? end_of_uses(maker, handle.last)
                            : NULL;
    if (!last || (is_in_sight && end.name > maker.last && end.name < last))
        return NULL;
    insert_after(fixer, last, maker.first, statement);
    return g_strdup_printf("Add %s after its last use", call);
}

/* Clang puts the exit of a function with several returns at its closing brace. */
static char *precede_brace(Fixer *fixer, const Token *brace, const char *statement)
{
    if (!brace->bracket || brace - 1 == brace->bracket)
        return NULL;
    for (const Token *token = brace->bracket; token < brace; token++)
        if (token_is(token, "return"))
            return NULL;
    insert_after(fixer, brace - 1, brace->bracket + 1, statement);
    return g_strdup_printf("Add %s() at the end", fixer->repair->name);
}

static char *precede(Fixer *fixer)
{
    const Token *first = token_at(fixer, fixer->repair->calls[0].location);
    g_autofree char *statement = g_strdup_printf("%s();", fixer->repair->name);
    if (token_is(first, "}"))
        return precede_brace(fixer, first, statement);
    if (!token_is(first, "return exit"))
        return NULL;
    const Token *last = first;
    while (last->kind != TOKEN_NONE && !token_is(last, ";"))
        last++;
    /* What is returned may come from a call that communicates. */
    if (last->kind == TOKEN_NONE || has_effects((Tokens){first + 2, last}))
        return NULL;
    if (starts_statement(first)) {
        insert_before(fixer, first, statement);
    } else if (token_is(first - 1, ") else")) {
        g_autofree char *old = spell((Tokens){first, last});
        edit(fixer, offset_of(fixer, first->start), offset_of(fixer, last->end), "{ %s %s }",
             statement, old);
    } else {
        return NULL;
    }
    return g_strdup_printf("Add %s() before the program ends", fixer->repair->name);
}

static bool are_equal(const Token *a, const Token *a_end, const Token *b, const Token *b_end)
{
    for (; a < a_end && b < b_end && tokens_equal(a, b); a++)
        b++;
    return a == a_end && b == b_end;
}

/* Whether the second call's arguments name anything that the first call writes to. */
static bool depends_on_first(const Repair *repair, const WrittenCall *calls)
{
    for (uint32_t i = 0; i < repair->calls[0].argument_count; i++) {
        Tokens written = calls[0].arguments[i];
        for (const Token *name = written.first; (repair->written >> i & 1) && name <= written.last;
             name++)
            for (const Token *read = calls[1].name + 2; read < calls[1].name[1].closing; read++)
                if (name->kind == TOKEN_WORD && tokens_equal(name, read))
                    return true;
    }
    return false;
}

static void remove_statement(Fixer *fixer, Tokens statement)
{
    const char *rest = statement.last->end + strspn(statement.last->end, " \t");
    size_t start = offset_of(fixer, statement.first->start), end = offset_of(fixer, rest);
    if (starts_line(fixer, statement.first) && end == text_line_end(fixer->text, end)) {
        start = text_line_start(fixer->text, start);
        end = text_offset(fixer->text, (Position){text_position(fixer->text, end).line + 1, 0});
    }
    edit(fixer, start, end, "%s", "");
}

/* The two statements may wrap their calls alike, as in `status = CALL;`. */
static char *merge(Fixer *fixer)
{
    const Repair *repair = fixer->repair;
    WrittenCall calls[2];
    Tokens statements[2];
    for (int i = 0; i < 2; i++)
        if (!find_call(fixer, i, &calls[i]) || !plain_statement(calls[i].name, &statements[i]))
            return NULL;
    const Token *closing = calls[0].name[1].closing;
    if (statements[0].last + 1 != statements[1].first || depends_on_first(repair, calls) ||
        !are_equal(statements[0].first, calls[0].name, statements[1].first, calls[1].name) ||
        !are_equal(closing, statements[0].last, calls[1].name[1].closing, statements[1].last))
        return NULL;

    size_t start = offset_of(fixer, calls[0].name->start);
    g_autofree char *line = text_new_line(fixer->text, start);
    int column = (int)(start - text_indentation_end(fixer->text, start) + strlen(repair->name) + 1);
    g_autoptr(GString) text = g_string_new(NULL);
    bool is_broken = false;
    for (uint32_t i = 0; i < repair->pick_count; i++) {
        RepairPick pick = repair->picks[i];
        bool breaks = !is_broken && pick.call != repair->picks[0].call;
        is_broken |= breaks;
        g_autofree char *argument = spell(calls[pick.call].arguments[pick.argument]);
        if (i > 0)
            g_string_append_printf(text, ",%s%*s", breaks ? line : "", breaks ? column : 1, "");
        g_string_append(text, argument);
    }
    edit(fixer, start, offset_of(fixer, closing->end), "%s(%s)", repair->name, text->str);
    remove_statement(fixer, statements[1]);
    return g_strdup_printf("Combine %s and %s into %s", repair->calls[0].function,
                           repair->calls[1].function, repair->name);
}

/* Takes over the title, which is NULL if there is no fix. */
static json_t *finish(Fixer *fixer, char *title)
{
    json_t *fix =
        title && !fixer->is_spoilt
            ? json_pack("{so sO}", "title", printable_json("%s", title), "edits", fixer->edits)
            : NULL;
    json_decref(fixer->edits);
    g_free(title);
    return fix;
}

json_t *fix_from_repair(const Text *text, const Repair *repair)
{
    static char *(*const writers[])(Fixer *) = {[REPAIR_ARGUMENT] = replace_argument,
                                                [REPAIR_FOLLOW] = follow,
                                                [REPAIR_RELEASE] = release,
                                                [REPAIR_PRECEDE] = precede,
                                                [REPAIR_MERGE] = merge};
    g_autoptr(GArray) tokens = tokens_read(text);
    Fixer fixer = {text, repair, tokens, json_array(), false};
    return finish(&fixer, writers[repair->kind](&fixer));
}

/* A comment above the line that silences other groups must stay next to it, so it is added to. A
 * line that continues the one above, as in a macro's definition, has no room for another. */
json_t *fix_by_silencing(const Text *text, Position finding, const char *group)
{
    static const char marker[] = IGNORE_MARKER ":";
    Fixer fixer = {.text = text, .edits = json_array()};
    size_t at = text_indentation_end(text, text_offset(text, finding));
    size_t above = text_offset(text, (Position){MAX(finding.line, 1) - 1, 0});
    g_autofree char *before = g_strchomp(g_strndup(text->bytes->str + above, at - above));
    const char *comment = first_comment(before), *list = comment ? strstr(comment, marker) : NULL;
    g_autofree char *line = text_new_line(text, at);
    if (list) {
        at = above + (list - before) + strlen(marker);
        edit(&fixer, at, at, " %s,", group);
    } else if (g_str_has_suffix(before, "\\")) {
        edit(&fixer, at, at, "/* %s %s */ ", marker, group);
    } else {
        edit(&fixer, at, at, "// %s %s%s", marker, group, line);
    }
    return finish(&fixer, g_strdup_printf("Silence this warning with '%s %s'", marker, group));
}
