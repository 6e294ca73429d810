/* What the families of natives share: their tables of names, and short forms of access.h. */
#ifndef SPMD_MACHINE_LIBRARY_LIBRARY_H
#define SPMD_MACHINE_LIBRARY_LIBRARY_H

#include "machine/native.h"

#include <stddef.h>

#define INT16 SCALAR(INTEGER, 16)
#define NO_LIMIT UINT64_MAX

/* A name that ends in '*' stands for all that start like it. */
typedef struct {
    const char *name;
    Native *native;
} NativeEntry;

/* The first entry that fits; a table ends with an empty one. */
Native *table_find(const NativeEntry *table, const char *name);

Native *heap_native(const char *name);
Native *string_native(const char *name);
Native *number_native(const char *name);
Native *mathematics_native(const char *name);
Native *wide_integer_native(const char *name);
Native *output_native(const char *name);
Native *scanning_native(const char *name);
Native *file_native(const char *name);
Native *stream_native(const char *name);
Native *environment_native(const char *name);
Native *option_native(const char *name);
Native *system_native(const char *name);
Native *random_native(const char *name);
Native *ending_native(const char *name);
Native *exception_native(const char *name);
Native *type_native(const char *name);
Native *openmp_native(const char *name);

enum { RANDOM_WORDS = 31, OUTSIDE_BYTES = 64 };

/* A generator of random numbers is in one of these states, or else its state is opaque. */
typedef enum { SEED_DEFAULT, SEED_CONCRETE, SEED_INPUT } Seed;

/* The layout of native_data. It lives in the rank's memory, so that it is copied, hashed and
 * spoiled by skipped code like the program's own. */
typedef struct {
    uint64_t random_seed, random_index; /* a Seed; the next of random_words */
    uint32_t random_words[RANDOM_WORDS];
    uint64_t rand48_seed, rand48_state;

    uint64_t environment;   /* a list of the variables read or set so far */
    uint32_t numbers_typed; /* on standard input */
    uint32_t option_index, option_within, option_skipped, options_seen;

    uint64_t thrown, caught, spent; /* exceptions: the latest, a stack, and one left to free */
    uint64_t catch_offset;          /* of the base class that the handler names */
    uint32_t catches_pointer, uncaught_count;

    uint32_t thread_number; /* 0, for outlined functions to point to */
    uint32_t next_team_size, usual_team_size, team_size;
    uint32_t region_depth, region_function;
    uint64_t has_chunk, chunk_lower, chunk_upper, chunk_stride;
    uint32_t chunk_is_last, singles;

    /* The program gets pointers to these, so they come last: an unknown function spoils an object
     * from the pointer on. */
    int32_t error_number;
    uint8_t outside[OUTSIDE_BYTES];
} LibraryData;

_Static_assert(sizeof(LibraryData) <= LIBRARY_DATA_BYTES, "native_data is too small");

#define LIBRARY_DATA(call, member) native_data(call, offsetof(LibraryData, member))
#define DATA_TYPE(member) SCALAR(INTEGER, 8 * sizeof((LibraryData){0}.member))
#define LOAD_DATA(call, member) load(call, LIBRARY_DATA(call, member), DATA_TYPE(member))
#define STORE_DATA(call, member, value) \
    store(call, LIBRARY_DATA(call, member), DATA_TYPE(member), value)

/* Natives that many names share. */
void returns_opaque(NativeCall *call);
void returns_zero(NativeCall *call);
void returns_one(NativeCall *call);
void returns_first(NativeCall *call);

/* Tells this call from every other in the program, alike in all runs. */
uint64_t native_site(const NativeCall *call);

/* The result of the pure function `call->name`, when not all of `values` are followed. */
Value native_derived(const NativeCall *call, const Value *values, uint32_t count);

/* Gives each result of the call such a value, of its first `count` arguments. */
void native_return_derived(NativeCall *call, uint32_t count);

/* A result of the call's known arguments. No term says how it depends on an input. */
Value native_computed(const NativeCall *call, Value result);

/* Ends the path, because going on would be wrong. `what` is said not to be followed. */
void native_lose(NativeCall *call, const char *what);

/* The pointer, after noting that the text of an input is there if it is one. Null fails the job. */
Value native_touch(NativeCall *call, Value pointer);

/* The argument as a number that this run relies on; false if it is not followed. */
bool native_known(NativeCall *call, Value value, uint64_t *bits);

/* States a bound and goes on. */
void native_bound(NativeCall *call, const char *what);

/* The address of a global that the program mentions; or null. */
Value native_global(const NativeCall *call, const char *name);

/* The name of the symbol that `pointer` is in; or "". */
const char *symbol_name_at(const Machine *machine, Value pointer);

void native_forward(NativeCall *call, Value function, const Value *arguments, uint32_t count);

/* A balanced one, since deep terms are dropped. */
Value conjunction(NativeCall *call, const Value *conditions, uint32_t count);

static inline bool is_followed(const NativeCall *call, Value value)
{
    return value.kind == VALUE_CONCRETE || (value.kind == VALUE_INPUT && !call->machine->summary);
}

static inline bool is_null(Value pointer)
{
    return pointer.kind == VALUE_CONCRETE && pointer.bits == 0;
}

static inline bool has_stopped(const NativeCall *call)
{
    return call->machine->stop != STOP_NONE;
}

static inline Value fresh(const NativeCall *call)
{
    return machine_fresh(call->machine, call->process);
}

static inline Value at(const NativeCall *call, Value pointer, int64_t bytes)
{
    return value_offset(call->machine, pointer, bytes);
}

static inline Value load(const NativeCall *call, Value pointer, Scalar type)
{
    call->machine->steps++;
    return machine_load(call->machine, call->process, pointer, type);
}

static inline void store(const NativeCall *call, Value pointer, Scalar type, Value value)
{
    call->machine->steps++;
    machine_store(call->machine, call->process, pointer, type, value);
}

static inline bool may_be_watched(const NativeCall *call, Value pointer)
{
    return machine_may_be_watched(call->machine, call->process, pointer);
}

static inline void touch(const NativeCall *call, AccessKind kind, Value pointer, Value length)
{
    machine_touch(call->machine, call->process, kind, pointer, length);
}

/* `most` is NO_LIMIT if only the end of the object stops it. */
static inline void may_read(const NativeCall *call, Value pointer, uint64_t most)
{
    machine_may_touch(call->machine, call->process, ACCESS_READ, pointer, concrete(most));
}

/* These bytes may be written. */
static inline void havoc(const NativeCall *call, Value pointer, Value length)
{
    machine_havoc(call->machine, call->process, pointer, length);
}

/* Likewise, and the first `least` of them certainly are. */
static inline void overwrite(const NativeCall *call, Value pointer, Value least, Value most)
{
    touch(call, ACCESS_WRITE, pointer, least);
    havoc(call, pointer, most);
}

static inline Value add64(const NativeCall *call, Value a, Value b)
{
    return value_binary(call->machine, OP_ADD, INT64, a, b);
}

static inline Value equals(const NativeCall *call, Scalar type, Value a, uint64_t bits)
{
    return value_compare(call->machine, COMPARE_EQUAL, type, a, concrete(bits));
}

static inline Value allocate(const NativeCall *call, Value size, Value fill)
{
    return machine_allocate(call->machine, call->process, size, fill);
}

static inline void deallocate(const NativeCall *call, Value pointer)
{
    machine_deallocate(call->machine, call->process, pointer);
}

static inline void copy(const NativeCall *call, Value to, Value from, Value length)
{
    machine_copy(call->machine, call->process, to, from, length);
}

static inline Scalar argument_type(const NativeCall *call, uint32_t index)
{
    return index < call->count ? call->site->arguments[index].type : INT64;
}

static inline void return_integer(NativeCall *call, int64_t number)
{
    native_return(call, concrete(truncate_bits(number, call->instruction->type.bits)));
}

#endif
