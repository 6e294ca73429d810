/* Writes the library's wrappers while SPMDClang is built: one for each function that mpi.h
 * declares and whose row says that it matters. The row's roles tell which parameter is which.
 *
 *     spmd_write_wrappers PREPROCESSED_MPI_H OUTPUT */
#include "contracts/mpi.h"

#include <stdio.h>
#include <string.h>

static bool is_wrapped(const Row *row)
{
    switch (row->primitive) {
    case DO_UNMODELLED:
        return !(row->flags & (ROW_CONTAINED | ROW_ANY_TIME));
    case DO_RELEASE:
        return row->handle == HANDLE_REQUEST || row->handle == HANDLE_DATATYPE;
    case DO_MAKE_TYPE:
        return row->form == TYPE_DUPLICATE;
    case DO_MAKE_PLAIN:
        return row->handle == HANDLE_SESSION;
    case DO_COMMIT:
    case DO_DETACH_BUFFER:
    case DO_ABORT:
        return true;
    default:
        return row->primitive < DO_UNMODELLED;
    }
}

/* The member of Call that takes a parameter in each role, and what comes before its name. */
static const struct {
    Role role;
    const char *member, *prefix;
} members[] = {
    {ROLE_SEND_BUFFER, "send.buffer", ""},
    {ROLE_SEND_COUNT, "send.count", ""},
    {ROLE_SEND_TYPE, "send.type", ""},
    {ROLE_DESTINATION, "send.peer", "&"},
    {ROLE_SEND_TAG, "send.tag", ""},
    {ROLE_RECEIVE_BUFFER, "receive.buffer", ""},
    {ROLE_RECEIVE_COUNT, "receive.count", ""},
    {ROLE_RECEIVE_TYPE, "receive.type", ""},
    {ROLE_SOURCE, "receive.peer", "&"},
    {ROLE_RECEIVE_TAG, "receive.tag", ""},
    {ROLE_COMMUNICATOR, "communicator", ""},
    {ROLE_WINDOW, "window", "(uintptr_t)"},
    {ROLE_FILE, "file", "(uintptr_t)"},
    {ROLE_GROUP, "group", ""},
    {ROLE_OPERATOR, "combiner", ""},
    {ROLE_ROOT, "root", "&"},
    {ROLE_TARGET, "target", "&"},
    {ROLE_LOCK_KIND, "lock_kind", ""},
    {ROLE_PARTITIONS, "partitions", ""},
    {ROLE_NEW_HANDLE, "new_handle", ""},
    {ROLE_CHANGED_HANDLE, "changed_handle", ""},
    {ROLE_NEW_REQUEST, "new_request", ""},
    {ROLE_REQUEST, "requests", "&"},
    {ROLE_REQUESTS, "requests", "&"},
    {ROLE_REQUEST_VALUE, "request_value", "&"},
    {ROLE_LENGTH, "length", ""},
    {ROLE_OUT_FLAG, "flag", ""},
    {ROLE_OUT_NUMBERS, "out_numbers", ""},
    {ROLE_OUT_NUMBER, "out_number", "(int *)"},
    {ROLE_STATUS, "statuses", "&"},
    {ROLE_STATUSES, "statuses", "&"},
};

static void write_members(GString *out, const Row *row)
{
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        int position = row_parameter(row, members[i].role, 0);
        if (position >= 0)
            g_string_append_printf(out, ", .%s = %sp%d", members[i].member, members[i].prefix,
                                   position);
    }
    if (row->form == COMM_BRIDGE)
        g_string_append_printf(out, ", .bridge = p%d, .target = &p%d",
                               row_parameter(row, ROLE_NUMBER, 0),
                               row_parameter(row, ROLE_NUMBER, 1));
}

/* A header may leave the names out, so every parameter is named anew. */
static void write_parameter(GString *out, const char *declared, guint position)
{
    g_autoptr(GRegex) parts = g_regex_new(
        "^\\s*((?:const\\s+)?\\w+(?:[\\s*]|\\bconst\\b)*)\\w*\\s*(\\[.*\\])?\\s*$", 0, 0, NULL);
    g_autofree char *replacement = g_strdup_printf("\\1 p%u\\2", position);
    g_autofree char *named = g_regex_replace(parts, declared, -1, 0, replacement, 0, NULL);
    g_string_append_printf(out, "%s%s", position > 0 ? ", " : "", named);
}

static void write_wrapper(GString *out, const Row *row, const char *name, char **parameters,
                          guint index)
{
    guint count = g_strcmp0(parameters[0], "void") == 0 ? 0 : g_strv_length(parameters);
    g_string_append_printf(out, "\nEXPORTED int %s(%s", name, count == 0 ? "void" : "");
    for (guint i = 0; i < count; i++)
        write_parameter(out, parameters[i], i);
    g_string_append_printf(
        out,
        ")\n{\n    static const Wrapped function = {\"%s\", %u, %d, %d, %u, %d, %d, %d};\n"
        "    Call call = {&function, .address = __builtin_return_address(0)",
        name, index, row->primitive, row->form, row->flags, row->handle,
        row_has(row, ROLE_REQUESTS),
        row_has(row, ROLE_SEND_COUNTS) || row_has(row, ROLE_RECEIVE_COUNTS));
    write_members(out, row);
    g_string_append_printf(out, "};\n    if (call_begin(&call))\n        call.result = P%s(", name);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(out, "%sp%u", i > 0 ? ", " : "", i);
    g_string_append(out, ");\n    return call_end(&call);\n}\n");
}

static char *wrappers_for(const char *header)
{
    GString *out = g_string_new("/* Written by spmd_write_wrappers. */\n"
                                "#include \"runtime/tracer.h\"\n");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) prototype =
        g_regex_new("\\bint\\s+P(MPIX?_\\w+)\\s*\\(([^()]*)\\)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    guint count = 0;
    for (g_regex_match(prototype, header, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1), *list = g_match_info_fetch(match, 2);
        g_auto(GStrv) parameters = g_strsplit(list, ",", -1);
        const Row *row = mpi_row_named(name);
        if (row && is_wrapped(row) && g_hash_table_add(seen, g_strdup(name)))
            write_wrapper(out, row, name, parameters, count++);
    }
    g_string_append_printf(out, "\nconst uint32_t wrapped_count = %u;\n", count);
    return g_string_free(out, false);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *header = NULL;
    if (argc == 3 && g_file_get_contents(argv[1], &header, NULL, &error)) {
        g_autofree char *wrappers = wrappers_for(header);
        if (g_file_set_contents(argv[2], wrappers, -1, &error))
            return 0;
    }
    fprintf(stderr, "%s: %s\n", argv[0], error ? error->message : "needs a header and an output");
    return 1;
}
