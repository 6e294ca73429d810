/* Hover and go-to-definition: from a call to its partners. */
#include "checks/partners.h"
#include "lsp/session.h"

static const struct {
    const char *heading;
    bool is_destination; /* of go-to-definition */
} relations[RELATION_COUNT] = {
    [RELATION_SENDS_TO] = {"sends to", true},
    [RELATION_RECEIVES_FROM] = {"receives from", true},
    [RELATION_PROBES] = {"sees the messages of", true},
    [RELATION_MEETS] = {"meets", true},
    [RELATION_PROBED_BY] = {"is probed by", false},
    [RELATION_COMPLETES] = {"waits for", true},
    [RELATION_COMPLETED_BY] = {"is waited for by", false},
    [RELATION_STARTS] = {"starts", true},
    [RELATION_STARTED_BY] = {"is started by", false},
};

/* Those of the innermost place around the position. Several programs may each have one there, and
 * a macro may stand for several. */
static GPtrArray *calls_at(const Session *session, const Document *document, Position position)
{
    g_autoptr(GPtrArray) all = workspace_results(&session->workspace, "calls");
    GPtrArray *calls = g_ptr_array_new();
    Position innermost = {0};
    for (guint i = 0; i < all->len; i++) {
        Range range = result_range(all->pdata[i]);
        if (result_key(all->pdata[i]) != document->file->key ||
            position_compare(range.start, position) > 0 ||
            position_compare(position, range.end) > 0 ||
            position_compare(range.start, innermost) < 0)
            continue;
        if (position_compare(range.start, innermost) > 0)
            g_ptr_array_set_size(calls, 0);
        innermost = range.start;
        g_ptr_array_add(calls, all->pdata[i]);
    }
    return calls;
}

static gboolean is_same_place(const void *a, const void *b)
{
    return result_key(a) == result_key(b) &&
           json_equal(json_object_get(a, "range"), json_object_get(b, "range"));
}

/* Adds those that are not listed yet. */
static void add_partners(GPtrArray *partners, const GPtrArray *calls, Relation relation)
{
    for (guint i = 0; i < calls->len; i++) {
        const json_t *list = json_object_get(calls->pdata[i], "partners");
        for (size_t j = 0; j < json_array_size(list); j++) {
            json_t *partner = json_array_get(list, j);
            if (json_integer_value(json_object_get(partner, "relation")) == relation &&
                !g_ptr_array_find_with_equal_func(partners, partner, is_same_place, NULL))
                g_ptr_array_add(partners, partner);
        }
    }
}

static void describe_partner(GString *text, const json_t *call, const json_t *partner)
{
    g_autofree char *name = place_name(partner);
    const char *ranks = result_text(partner, "ranks");
    bool is_itself = is_same_place(call, partner);
    g_string_append_printf(text, "\n  %s at %s%s", result_text(partner, "function"), name,
                           is_itself ? " (this call)" : "");
    if (ranks)
        g_string_append_printf(text, ", %s", ranks);
    if (!is_itself)
        g_string_append_printf(text, "\n      %s", result_text(partner, "source"));
}

/* It is plain text, so that nothing in a source or a file's name can be taken for markup. */
json_t *answer_hover(Session *session, const Document *document, Range range)
{
    g_autoptr(GPtrArray) calls = calls_at(session, document, range.start);
    if (calls->len == 0)
        return NULL;
    const json_t *call = calls->pdata[0];
    const char *function = result_text(call, "function");
    g_autoptr(GString) text = g_string_new(NULL);
    for (Relation relation = 0; relation < RELATION_COUNT; relation++) {
        g_autoptr(GPtrArray) partners = g_ptr_array_new();
        add_partners(partners, calls, relation);
        if (partners->len > 0)
            g_string_append_printf(text, "%s %s", text->len ? "\nand" : function,
                                   relations[relation].heading);
        for (guint i = 0; i < partners->len; i++)
            describe_partner(text, call, partners->pdata[i]);
    }
    bool is_reached = false;
    for (guint i = 0; i < calls->len; i++)
        is_reached |= result_flag(calls->pdata[i], "reached");
    if (text->len == 0)
        g_string_printf(text, "%s %s in the runs that were explored", function,
                        is_reached ? "finds no partner" : "is not reached");
    return json_pack("{s{ss ss} so}", "contents", "kind", "plaintext", "value", text->str, "range",
                     range_to_json(result_range(call)));
}

/* The definition of a name among the arguments is another server's to give. */
static bool is_on_other_name(const Text *text, const json_t *call, Position position)
{
    size_t name_end = text_word_end(text, text_offset(text, result_range(call).start));
    size_t offset = text_offset(text, position), start = offset;
    const char *bytes = text->bytes->str;
    while (start > name_end && is_word_byte(bytes[start - 1]))
        start--;
    return offset > name_end && is_word_byte(bytes[offset]) && !g_ascii_isdigit(bytes[start]);
}

json_t *answer_definition(Session *session, const Document *document, Range range)
{
    g_autoptr(GPtrArray) calls = calls_at(session, document, range.start);
    if (calls->len == 0 || is_on_other_name(document->text, calls->pdata[0], range.start))
        return NULL;
    g_autoptr(GPtrArray) partners = g_ptr_array_new();
    for (Relation relation = 0; relation < RELATION_COUNT; relation++)
        if (relations[relation].is_destination)
            add_partners(partners, calls, relation);
    json_t *locations = json_array();
    for (guint i = 0; i < partners->len; i++)
        json_array_append_new(locations, editor_location(session, partners->pdata[i]));
    return locations;
}
