/* A bump allocator over a list of zeroed chunks. */
#include "support/arena.h"

#include <glib.h>
#include <stdalign.h>
#include <string.h>

/* Chunks start small, because some arenas live for only a few microseconds. */
enum { FIRST_CHUNK_BYTES = 2048, CHUNK_BYTES = 64 * 1024 };

struct Arena {
    GSList *chunks;
    char *next;
    size_t left, chunk_bytes;
};

Arena *arena_new(void)
{
    return g_new0(Arena, 1);
}

void arena_free(Arena *arena)
{
    if (!arena)
        return;
    g_slist_free_full(arena->chunks, g_free);
    g_free(arena);
}

static char *add_chunk(Arena *arena, size_t bytes)
{
    char *chunk = g_malloc0(bytes);
    arena->chunks = g_slist_prepend(arena->chunks, chunk);
    return chunk;
}

void *arena_alloc(Arena *arena, size_t bytes)
{
#ifdef SPMD_SANITIZE
    /* ASan sees an overrun only at the end of an allocation of its own. */
    return add_chunk(arena, MAX(bytes, 1));
#endif
    bytes = (MAX(bytes, 1) + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (bytes > CHUNK_BYTES / 4)
        return add_chunk(arena, bytes);
    if (bytes > arena->left) {
        arena->chunk_bytes =
            CLAMP(2 * MAX(arena->chunk_bytes, bytes), FIRST_CHUNK_BYTES, CHUNK_BYTES);
        arena->next = add_chunk(arena, arena->chunk_bytes);
        arena->left = arena->chunk_bytes;
    }
    char *block = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return block;
}

void *arena_copy(Arena *arena, const void *data, size_t bytes)
{
    void *copy = arena_alloc(arena, bytes);
    return bytes ? memcpy(copy, data, bytes) : copy;
}

char *arena_string(Arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text) + 1);
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return arena_string(arena, text);
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}
