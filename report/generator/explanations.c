/* Runs during the build: renders docs/warnings/ into the C file behind report/explanation.h, so
 * that no program has to find the pages or load a Markdown library. */
#include "finding/finding.h"

#include <cmark-gfm-core-extensions.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_WIDTH = 80, HEADING_LEVEL = 4 };

typedef cmark_node Node;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Node, cmark_node_free)

static Node *read_page(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%s.md", folder, name);
    g_autofree char *text = NULL;
    size_t size;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, text, size);
    Node *page = cmark_parser_finish(parser);
    cmark_parser_free(parser);
    return page;
}

static bool is_table(Node *node)
{
    return strcmp(cmark_node_get_type_string(node), "table") == 0;
}

/* A link leads nowhere outside docs/. One to another group's page is named by its own text. */
static void replace_links(Node *node)
{
    for (Node *child = cmark_node_first_child(node), *next; child; child = next) {
        next = cmark_node_next(child);
        replace_links(child);
    }
    if (cmark_node_get_type(node) != CMARK_NODE_LINK)
        return;
    while (cmark_node_first_child(node))
        cmark_node_insert_before(node, cmark_node_first_child(node));
    const char *target = cmark_node_get_url(node);
    if (g_str_has_prefix(target, "../")) {
        const char *name = target + strlen("../");
        g_autofree char *text = g_strdup_printf(" (docs/%.*s)", (int)strcspn(name, "#"), name);
        Node *reference = cmark_node_new(CMARK_NODE_TEXT);
        cmark_node_set_literal(reference, text);
        cmark_node_insert_before(node, reference);
    }
    cmark_node_free(node);
}

static char *words_of(Node *node)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (Node *child = cmark_node_first_child(node); child; child = cmark_node_next(child)) {
        g_autofree char *inner = words_of(child);
        const char *literal = cmark_node_get_literal(child);
        bool is_break = cmark_node_get_type(child) == CMARK_NODE_SOFTBREAK;
        g_string_append(words, is_break ? " " : literal ? literal : inner);
    }
    return g_strdup(words->str);
}

/* A terminal is too narrow for the tables, so each row becomes "FIRST: SECOND". */
static Node *table_as_list(Node *table)
{
    Node *list = cmark_node_new(CMARK_NODE_LIST);
    cmark_node_set_list_tight(list, true);
    for (Node *row = cmark_node_first_child(table); (row = cmark_node_next(row));) {
        g_autofree char *first = words_of(cmark_node_first_child(row));
        g_autofree char *second = words_of(cmark_node_last_child(row));
        g_autofree char *both = g_strdup_printf("%s: %s", first, second);
        Node *item = cmark_node_new(CMARK_NODE_ITEM);
        Node *paragraph = cmark_node_new(CMARK_NODE_PARAGRAPH);
        Node *text = cmark_node_new(CMARK_NODE_TEXT);
        cmark_node_set_literal(text, both);
        cmark_node_append_child(paragraph, text);
        cmark_node_append_child(item, paragraph);
        cmark_node_append_child(list, item);
    }
    return list;
}

static void append_block(GString *out, Node *block)
{
    if (cmark_node_get_type(block) == CMARK_NODE_HEADING) {
        g_autofree char *words = words_of(block);
        g_autofree char *rule = g_strnfill(strlen(words), '-');
        g_string_append_printf(out, "%s\n%s\n", words, rule);
    } else if (cmark_node_get_type(block) == CMARK_NODE_CODE_BLOCK) {
        g_auto(GStrv) lines = g_strsplit(cmark_node_get_literal(block), "\n", -1);
        for (char **line = lines; line[0] && line[1]; line++)
            g_string_append_printf(out, "%s%s\n", **line ? "    " : "", *line);
    } else {
        g_autoptr(Node) list = is_table(block) ? table_as_list(block) : NULL;
        g_autofree char *text =
            cmark_render_plaintext(list ? list : block, CMARK_OPT_DEFAULT, TEXT_WIDTH);
        g_string_append_printf(out, "%s\n", g_strchomp(text));
    }
}

static char *terminal_text(Node *page)
{
    GString *out = g_string_new(NULL);
    for (Node *block = cmark_node_first_child(page); block; block = cmark_node_next(block)) {
        append_block(out, block);
        if (cmark_node_next(block))
            g_string_append_c(out, '\n');
    }
    return g_string_free(out, false);
}

/* From the table in README.md; NULL if no row names the group. */
static char *summary_of(Node *index, Group group)
{
    for (Node *block = cmark_node_first_child(index); block; block = cmark_node_next(block)) {
        Node *row = is_table(block) ? cmark_node_first_child(block) : NULL;
        for (; row; row = cmark_node_next(row)) {
            g_autofree char *name = words_of(cmark_node_first_child(row));
            if (strcmp(name, group_name(group)) == 0)
                return words_of(cmark_node_last_child(row));
        }
    }
    return NULL;
}

/* Frees the text. */
static void append_member(GString *out, const char *name, char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    g_string_append_printf(out, "        .%s = \"%s\",\n", name, escaped);
    g_free(text);
}

static bool append_group(GString *out, const char *folder, Node *index, Group group, GError **error)
{
    g_autoptr(Node) page = read_page(folder, group_name(group), error);
    if (!page)
        return false;
    char *summary = summary_of(index, group);
    if (!summary) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "%s/README.md has no row for %s",
                    folder, group_name(group));
        return false;
    }
    cmark_node_free(cmark_node_first_child(page));
    replace_links(page);
    for (Node *block = cmark_node_first_child(page); block; block = cmark_node_next(block))
        if (cmark_node_get_type(block) == CMARK_NODE_HEADING)
            cmark_node_set_heading_level(block, HEADING_LEVEL);

    g_string_append(out, "    {\n");
    append_member(out, "summary", summary);
    append_member(out, "description", words_of(cmark_node_first_child(page)));
    append_member(out, "text", terminal_text(page));
    append_member(out, "html", cmark_render_html(page, CMARK_OPT_DEFAULT, NULL));
    append_member(out, "markdown", cmark_render_commonmark(page, CMARK_OPT_DEFAULT, 0));
    g_string_append(out, "    },\n");
    return true;
}

static bool generate(const char *folder, const char *output, GError **error)
{
    g_autoptr(Node) index = read_page(folder, "README", error);
    if (!index)
        return false;
    g_autoptr(GString) out = g_string_new("/* Generated from docs/warnings/. */\n"
                                          "#include \"report/explanation.h\"\n\n"
                                          "static const Explanation explanations[] = {\n");
    for (Group group = 0; group < GROUP_COUNT; group++)
        if (!append_group(out, folder, index, group, error))
            return false;
    g_string_append(out, "};\n\nconst Explanation *explanation_of(Group group)\n"
                         "{\n    return &explanations[group];\n}\n");
    return g_file_set_contents(output, out->str, -1, error);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: spmd_explanations FOLDER OUTPUT\n", stderr);
        return 2;
    }
    cmark_gfm_core_extensions_ensure_registered();
    g_autoptr(GError) error = NULL;
    if (generate(argv[1], argv[2], &error))
        return 0;
    fprintf(stderr, "%s\n", error->message);
    return 1;
}
