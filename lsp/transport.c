/* Splits the input into messages and queues the output. No input ends the connection but its end,
 * and a client that does not read never keeps the server from reading. */
#include "lsp/transport.h"

#include "lsp/text.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

static const char length_field[] = "Content-Length:";

void transport_init(Transport *transport, int input, int output)
{
    *transport = (Transport){input, output, g_string_new(NULL), .unsent = g_string_new(NULL)};
}

void transport_finish(Transport *transport)
{
    enum { PATIENCE_MILLISECONDS = 1000 };
    struct pollfd output = {transport->output, POLLOUT, 0};
    while (output.fd >= 0 && transport->unsent->len > 0 &&
           poll(&output, 1, PATIENCE_MILLISECONDS) > 0)
        transport_write(transport);
    g_string_free(transport->received, true);
    g_string_free(transport->unsent, true);
}

void transport_receive(Transport *transport, const char *bytes, size_t length)
{
    g_string_erase(transport->received, 0, (gssize)transport->taken);
    transport->taken = 0;
    g_string_append_len(transport->received, bytes, (gssize)length);
}

void transport_read(Transport *transport)
{
    char block[1 << 16];
    ssize_t length = read(transport->input, block, sizeof block);
    if (length > 0)
        transport_receive(transport, block, length);
    else
        transport->has_ended |= length == 0 || (errno != EINTR && errno != EAGAIN);
}

void transport_write(Transport *transport)
{
    GString *unsent = transport->unsent;
    ssize_t length = write(transport->output, unsent->str, MIN(unsent->len, PIPE_BUF));
    if (length >= 0) {
        g_string_erase(unsent, 0, length);
    } else if (errno != EINTR && errno != EAGAIN) {
        g_string_truncate(unsent, 0);
        transport->has_ended = true;
    }
}

static void send_message(Transport *transport, json_t *message)
{
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    g_autofree char *body = json_dumps(message, JSON_COMPACT);
    g_string_append_printf(transport->unsent, "%s %zu\r\n\r\n%s", length_field, strlen(body), body);
    json_decref(message);
}

void transport_respond(Transport *transport, const json_t *id, json_t *result)
{
    send_message(transport, json_pack("{sO? so?}", "id", id, "result", result));
}

void transport_notify(Transport *transport, const char *method, json_t *parameters)
{
    send_message(transport, json_pack("{ss so}", "method", method, "params", parameters));
}

void transport_request(Transport *transport, const char *method, json_t *parameters)
{
    send_message(transport, json_pack("{si ss so}", "id", ++transport->requests_made, "method",
                                      method, "params", parameters));
}

void transport_refuse(Transport *transport, const json_t *id, RpcError code, json_t *message)
{
    send_message(transport,
                 json_pack("{sO? s{si so}}", "id", id, "error", "code", code, "message", message));
}

void transport_show(Transport *transport, MessageType type, json_t *message)
{
    transport_notify(transport, "window/showMessage",
                     json_pack("{si so}", "type", type, "message", message));
}

static bool starts_with_length_field(const char *text)
{
    return g_ascii_strncasecmp(text, length_field, strlen(length_field)) == 0;
}

static bool find_next_frame(Transport *transport)
{
    const GString *received = transport->received;
    for (; transport->taken + strlen(length_field) <= received->len; transport->taken++)
        if (starts_with_length_field(received->str + transport->taken))
            return true;
    return false;
}

/* The search starts within the header, since the rest of a message that was longer than it said
 * runs into the header of the next. */
static void lose_frame(Transport *transport, RpcError code, json_t *message)
{
    transport_refuse(transport, NULL, code, message);
    transport->taken++;
    transport->is_lost = true;
}

typedef struct {
    size_t size; /* with the empty line that ends it; 0 if that has not come yet */
    size_t length_at;
    bool has_length;
    guint64 length;
} Header;

static Header read_header(const char *start, size_t available)
{
    Header header = {0};
    const char *end = start + MIN(available, MAX_HEADER_BYTES);
    for (const char *line = start, *next; (next = memchr(line, '\n', end - line));
         line = next + 1) {
        g_autofree char *field = g_strchomp(g_strndup(line, next - line));
        if (next - line <= 1 && !*field) {
            header.size = next + 1 - start;
            break;
        }
        if (!starts_with_length_field(field))
            continue;
        header.length_at = line - start;
        header.has_length = g_ascii_string_to_unsigned(g_strchug(field + strlen(length_field)), 10,
                                                       0, G_MAXUINT64, &header.length, NULL);
    }
    return header;
}

static json_t *parse(Transport *transport, const char *body, size_t length)
{
    /* Neovim passes on the bytes of a buffer that are not UTF-8. */
    g_autofree char *text = g_utf8_make_valid(body, (gssize)length);
    json_error_t error;
    json_t *message = json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    if (!message)
        transport_refuse(transport, NULL, RPC_PARSE_ERROR,
                         printable_json("this is not JSON: %s", error.text));
    return message;
}

json_t *transport_next(Transport *transport)
{
    const GString *received = transport->received;
    while (!transport->is_lost || find_next_frame(transport)) {
        transport->is_lost = false;
        transport->taken += strspn(received->str + transport->taken, "\r\n");
        const char *start = received->str + transport->taken;
        size_t available = received->len - transport->taken;
        Header header = read_header(start, available);
        if (header.size == 0 && available < MAX_HEADER_BYTES)
            break;
        if (header.size == 0 || !header.has_length) {
            transport->taken += header.length_at;
            lose_frame(transport, RPC_PARSE_ERROR,
                       json_string("a message must start with a header that has a Content-Length"));
        } else if (header.length > MAX_MESSAGE_BYTES) {
            transport->taken += header.length_at;
            lose_frame(transport, RPC_INVALID_REQUEST,
                       json_sprintf("a message may have at most %d MiB", MAX_MESSAGE_BYTES >> 20));
        } else if (available - header.size < header.length) {
            break;
        } else {
            json_t *message = parse(transport, start + header.size, header.length);
            /* Its length may have been wrong, and then the next header is not where it says. */
            transport->taken += header.size + (message ? header.length : 0);
            transport->is_lost = !message;
            if (message)
                return message;
        }
    }
    return NULL;
}
