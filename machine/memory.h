/* One rank's store: its objects by number, shared copy-on-write between states.
 *
 * Symbols come first. After them stack and heap objects alternate, and numbers are reused, so that
 * a loop that frees what it allocates comes round to the same store. */
#ifndef SPMD_MACHINE_MEMORY_H
#define SPMD_MACHINE_MEMORY_H

#include "machine/object.h"

enum { CHUNK_OBJECTS = 32 };

typedef struct {
    uint32_t references;
    bool is_hashed;
    Hash hash;
    Object *objects[CHUNK_OBJECTS];
} Chunk;

typedef struct {
    Chunk **chunks;
    uint32_t chunk_count;
    uint32_t symbol_count, stack_count, heap_count;
    uint32_t free_count, free_capacity;
    ObjectId *free_heap;
    uint64_t serial;
} Memory;

void memory_clone(Memory *clone, const Memory *memory, uint64_t *steps);
void memory_clear(Memory *memory);

/* NULL for a freed object, and for a global that this rank has not touched yet. */
static inline Object *memory_object(const Memory *memory, ObjectId id)
{
    uint32_t index = id / CHUNK_OBJECTS;
    const Chunk *chunk = index < memory->chunk_count ? memory->chunks[index] : NULL;
    return chunk ? chunk->objects[id % CHUNK_OBJECTS] : NULL;
}

/* Whether the number is one of those for the stack and the heap. */
static inline bool memory_is_dynamic(const Memory *memory, ObjectId id)
{
    return id >= memory->symbol_count;
}

/* The object, made this state's own; it exists. */
Object *memory_writable(Memory *memory, ObjectId id, uint64_t *steps);

/* These take over the reference. memory_add numbers an object on the stack or the heap; NO_INDEX if
 * numbers have run out. */
void memory_put(Memory *memory, ObjectId id, Object *object);
ObjectId memory_add(Memory *memory, Object *object, bool is_on_stack);

void memory_free_heap(Memory *memory, ObjectId id);

/* The most recent stack object, and removing it. */
ObjectId memory_stack_top(const Memory *memory);
void memory_pop_stack(Memory *memory);

Hash memory_hash(const Memory *memory, uint64_t *steps);

#endif
