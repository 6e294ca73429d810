/* JUnit's XML: a test case for each submission. It fails if it lost points for a fault, and is an
 * error if it could not be graded or needs review. */
#include "grade/formats.h"

#include <libxml/tree.h>

static xmlNode *add_element(xmlNode *parent, const char *name, const char *text)
{
    return xmlNewTextChild(parent, NULL, BAD_CAST name, BAD_CAST text);
}

static void set(xmlNode *element, const char *name, const char *value)
{
    xmlSetProp(element, BAD_CAST name, BAD_CAST value);
}

static void add_property(xmlNode *properties, const char *name, const char *value)
{
    xmlNode *property = add_element(properties, "property", NULL);
    set(property, "name", name);
    set(property, "value", value);
}

typedef enum { CASE_PASSED, CASE_FAILED, CASE_ERROR, CASE_KINDS } CaseKind;

static CaseKind add_case(xmlNode *suite, const char *title, const Sheet *sheet)
{
    xmlNode *test = add_element(suite, "testcase", NULL);
    set(test, "name", text_of(sheet, "submission"));
    set(test, "classname", title);
    xmlNode *properties = add_element(test, "properties", NULL);
    add_property(properties, "score", spell_points(number_of(sheet, "score")).text);
    add_property(properties, "max_score", spell_points(number_of(sheet, "max_score")).text);
    add_property(properties, "verdict", text_of(sheet, "verdict"));

    g_autofree char *text = sheet_text(sheet);
    g_autofree char *mistakes = sheet_join(sheet, NULL, ", ");
    g_autofree char *review = sheet_join(sheet, "review", "; ");
    bool lost_points = number_of(sheet, "score") < number_of(sheet, "max_score");
    CaseKind kind = lost_points && *mistakes ? CASE_FAILED : *review ? CASE_ERROR : CASE_PASSED;
    static const char *const elements[] = {"system-out", "failure", "error"};
    xmlNode *outcome = add_element(test, elements[kind], text);
    if (kind != CASE_PASSED) {
        set(outcome, "type", kind == CASE_FAILED ? text_of(sheet, "verdict") : "review");
        set(outcome, "message", kind == CASE_FAILED ? mistakes : review);
    }
    return kind;
}

static void set_counts(xmlNode *element, const unsigned *counts)
{
    static const char *const names[] = {"tests", "failures", "errors"};
    for (CaseKind kind = 0; kind < CASE_KINDS; kind++) {
        unsigned others = kind == CASE_PASSED ? counts[CASE_FAILED] + counts[CASE_ERROR] : 0;
        g_autofree char *count = g_strdup_printf("%u", counts[kind] + others);
        set(element, names[kind], count);
    }
}

char *grades_junit(const Grades *grades)
{
    xmlDoc *document = xmlNewDoc(BAD_CAST "1.0");
    xmlNode *root = xmlNewNode(NULL, BAD_CAST "testsuites");
    xmlDocSetRootElement(document, root);
    xmlNode *suite = add_element(root, "testsuite", NULL);
    set(suite, "name", grades->title);
    unsigned counts[CASE_KINDS] = {0};
    size_t index;
    const Sheet *sheet;
    json_array_foreach (grades->sheets, index, sheet)
        counts[add_case(suite, grades->title, sheet)]++;
    set_counts(root, counts);
    set_counts(suite, counts);

    xmlChar *bytes;
    int size;
    xmlDocDumpFormatMemoryEnc(document, &bytes, &size, "UTF-8", true);
    char *text = g_strndup((char *)bytes, size);
    xmlFree(bytes);
    xmlFreeDoc(document);
    return text;
}
