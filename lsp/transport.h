/* JSON-RPC over two descriptors, in the frames of the Language Server Protocol. */
#ifndef SPMD_LSP_TRANSPORT_H
#define SPMD_LSP_TRANSPORT_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

enum { MAX_MESSAGE_BYTES = 64 << 20, MAX_HEADER_BYTES = 8 << 10 };

typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
    RPC_CANCELLED = -32800,
    RPC_CONTENT_MODIFIED = -32801,
} RpcError;

typedef enum { MESSAGE_ERROR = 1, MESSAGE_WARNING = 2 } MessageType;

typedef struct {
    int input, output;
    GString *received, *unsent;
    size_t taken; /* of `received` */
    bool is_lost; /* after a bad header: all up to the next Content-Length is dropped */
    bool has_ended;
    unsigned requests_made;
} Transport;

/* A descriptor may be -1, for a caller that uses transport_receive and `unsent` in its place. */
void transport_init(Transport *transport, int input, int output);

/* Writes what is left, and waits for that. */
void transport_finish(Transport *transport);

/* Adds to the input, which may be cut anywhere. */
void transport_receive(Transport *transport, const char *bytes, size_t length);

/* Each is for a descriptor that is ready, and then does not block. */
void transport_read(Transport *transport);
void transport_write(Transport *transport);

/* The next whole message; or NULL. It answers those that it cannot read by itself. */
json_t *transport_next(Transport *transport);

/* These take over the last argument. `id` may be NULL, if it is not known. */
void transport_respond(Transport *transport, const json_t *id, json_t *result);
void transport_notify(Transport *transport, const char *method, json_t *parameters);
void transport_request(Transport *transport, const char *method, json_t *parameters);
void transport_refuse(Transport *transport, const json_t *id, RpcError code, json_t *message);
void transport_show(Transport *transport, MessageType type, json_t *message);

#endif
