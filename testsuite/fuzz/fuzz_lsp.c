/* The language server's reader of messages: whatever comes in, what goes out is framed JSON.
 *
 * Few mutations keep a Content-Length right, so an input is also tried as one message a line. */
#include "lsp/session.h"
#include "testsuite/fuzz/target.h"

#include <string.h>

static void expect_framed(const GString *output)
{
    Transport echo;
    transport_init(&echo, -1, -1);
    transport_receive(&echo, output->str, output->len);
    for (json_t *message; (message = transport_next(&echo)); json_decref(message))
        g_assert_true(json_is_object(message));
    g_assert_cmpstr(echo.unsent->str, ==, "");
    transport_finish(&echo);
}

static void serve(const char *bytes, size_t size)
{
    const Host host = {.version = "0"};
    Session session;
    session_init(&session, &host, -1, -1);
    size_t cuts[] = {0, size / 3, size};
    for (size_t i = 1; i < G_N_ELEMENTS(cuts); i++) {
        transport_receive(&session.transport, bytes + cuts[i - 1], cuts[i] - cuts[i - 1]);
        session_hear(&session);
        session_answer_waiting(&session);
    }
    expect_framed(session.transport.unsent);
    session_clear(&session);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    serve((const char *)data, size);

    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    g_autoptr(GString) framed = g_string_new(NULL);
    for (char **line = lines; *line; line++)
        g_string_append_printf(framed, "Content-Length: %zu\r\n\r\n%s", strlen(*line), *line);
    serve(framed->str, framed->len);
    return 0;
}
