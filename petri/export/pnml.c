/* Writes the description through libxml2. All nodes are on one page, since some readers take only
 * the last. What PNML has no label for, such as locations, is tool-specific data. */
#include "petri/export/pnml.h"

#include <libxml/xmlwriter.h>

#define GRAMMAR "http://www.pnml.org/version-2009/grammar/"
#define TOOL_DATA_VERSION "1"

static void begin(xmlTextWriter *out, const char *element)
{
    xmlTextWriterStartElement(out, BAD_CAST element);
}

static void end(xmlTextWriter *out)
{
    xmlTextWriterEndElement(out);
}

static void attribute(xmlTextWriter *out, const char *name, const char *value)
{
    g_autofree char *text = exportable_text(value);
    xmlTextWriterWriteAttribute(out, BAD_CAST name, BAD_CAST g_strdelimit(text, "\n", ' '));
}

static void number_attribute(xmlTextWriter *out, const char *name, uint32_t value)
{
    xmlTextWriterWriteFormatAttribute(out, BAD_CAST name, "%u", value);
}

static void text_element(xmlTextWriter *out, const char *element, const char *content)
{
    g_autofree char *text = exportable_text(content);
    xmlTextWriterWriteElement(out, BAD_CAST element, BAD_CAST g_strdelimit(text, "\n", ' '));
}

static void text_label(xmlTextWriter *out, const char *label, const char *text)
{
    begin(out, label);
    text_element(out, "text", text);
    end(out);
}

static void write_term(xmlTextWriter *out, const NetTerm *term);

static void write_within(xmlTextWriter *out, const char *element, const NetTerm *term)
{
    begin(out, element);
    write_term(out, term);
    end(out);
}

static void write_term(xmlTextWriter *out, const NetTerm *term)
{
    begin(out, term->element);
    if (term->attribute)
        attribute(out, term->attribute, term->value);
    for (uint32_t i = 0; i < term->part_count; i++) {
        if (term->parts[i]->is_sort)
            write_term(out, term->parts[i]);
        else
            write_within(out, "subterm", term->parts[i]);
    }
    end(out);
}

static void term_label(xmlTextWriter *out, const char *label, const NetTerm *term)
{
    if (!term)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    append_term(text, term);
    begin(out, label);
    text_element(out, "text", text->str);
    write_within(out, "structure", term);
    end(out);
}

static void write_declaration(xmlTextWriter *out, const Declaration *declaration)
{
    static const char *const elements[] = {"namedsort", "variabledecl", "namedoperator",
                                           "arbitraryoperator"};
    const NetTerm *body = declaration->body;
    begin(out, body ? elements[declaration->kind] : "arbitrarysort");
    attribute(out, "id", declaration->use->value);
    attribute(out, "name", declaration->use->name);
    if (body && declaration->kind == DECLARE_CONSTANT) {
        begin(out, "parameter");
        end(out);
        write_within(out, "def", body);
    } else if (body && declaration->kind == DECLARE_OPERATOR) {
        for (uint32_t i = 0; i < body->part_count; i++)
            write_within(out, i + 1 < body->part_count ? "input" : "output", body->parts[i]);
    } else if (body) {
        write_term(out, body);
    }
    end(out);
}

static void write_signature(xmlTextWriter *out, const Signature *signature)
{
    begin(out, "declaration");
    begin(out, "structure");
    begin(out, "declarations");
    for (guint i = 0; i < signature->declarations->len; i++)
        write_declaration(out, signature->declarations->pdata[i]);
    end(out);
    end(out);
    end(out);
}

static void begin_tool_data(xmlTextWriter *out)
{
    begin(out, "toolspecific");
    attribute(out, "tool", "SPMDClang");
    attribute(out, "version", TOOL_DATA_VERSION);
}

static void write_origin(xmlTextWriter *out, const NetDescription *net, const NetNode *node)
{
    if (!node->cluster && !node->location.file)
        return;
    begin_tool_data(out);
    if (node->cluster)
        text_element(out, net->signature ? "function" : "process", node->cluster->name);
    if (node->location.file) {
        begin(out, "location");
        attribute(out, "file", node->location.file->name);
        number_attribute(out, "line", node->location.line);
        number_attribute(out, "column", node->location.column);
        end(out);
    }
    if (node->source)
        text_element(out, "source", node->source);
    end(out);
}

static void write_node(xmlTextWriter *out, const NetDescription *net, const NetNode *node)
{
    begin(out, node_is_place(node) ? "place" : "transition");
    attribute(out, "id", node->id);
    text_label(out, "name", node->label);
    term_label(out, "type", node->sort);
    term_label(out, "hlinitialMarking", node->initial);
    term_label(out, "condition", node->guard);
    if (node->initial_tokens > 0) {
        g_autofree char *tokens = g_strdup_printf("%u", node->initial_tokens);
        text_label(out, "initialMarking", tokens);
    }
    write_origin(out, net, node);
    end(out);
}

static void write_page(xmlTextWriter *out, const NetDescription *net)
{
    begin(out, "page");
    attribute(out, "id", "page");
    /* Some readers want each place before the transitions, and both before the arcs. */
    for (int wants_places = 1; wants_places >= 0; wants_places--)
        for (guint i = 0; i < net->nodes->len; i++)
            if (node_is_place(net->nodes->pdata[i]) == wants_places)
                write_node(out, net, net->nodes->pdata[i]);
    for (guint i = 0; i < net->arcs->len; i++) {
        const NetArc *arc = net->arcs->pdata[i];
        begin(out, "arc");
        xmlTextWriterWriteFormatAttribute(out, BAD_CAST "id", "arc%u", i);
        attribute(out, "source", arc->from->id);
        attribute(out, "target", arc->to->id);
        term_label(out, "hlinscription", arc->inscription);
        end(out);
    }
    end(out);
}

static int append_bytes(void *bytes, const char *data, int length)
{
    g_byte_array_append(bytes, (const guint8 *)data, length);
    return length;
}

GBytes *net_to_pnml(const NetDescription *net)
{
    GByteArray *bytes = g_byte_array_new();
    xmlTextWriter *out = xmlNewTextWriter(xmlOutputBufferCreateIO(append_bytes, NULL, bytes, NULL));
    xmlTextWriterSetIndent(out, true);
    xmlTextWriterStartDocument(out, NULL, "UTF-8", NULL);
    begin(out, "pnml");
    attribute(out, "xmlns", GRAMMAR "pnml");
    begin(out, "net");
    attribute(out, "id", "net");
    attribute(out, "type", net->signature ? GRAMMAR "highlevelnet" : GRAMMAR "ptnet");
    text_label(out, "name", net->name);
    if (net->signature) {
        write_signature(out, net->signature);
    } else {
        begin_tool_data(out);
        begin(out, "unfolding");
        number_attribute(out, "processes", net->size);
        attribute(out, "inputs", net->inputs);
        end(out);
        end(out);
    }
    write_page(out, net);
    xmlTextWriterEndDocument(out);
    xmlFreeTextWriter(out);
    return g_byte_array_free_to_bytes(bytes);
}
