/* One execution of a library call: a binding of its transition's terms to values. */
#ifndef SPMD_PETRI_CALL_H
#define SPMD_PETRI_CALL_H

#include "machine/machine.h"
#include "petri/communicator.h"
#include "petri/datatype.h"
#include "petri/net.h"

typedef struct {
    const BasicOperator *basic; /* or NULL for the user's */
    Value function;
} Operator;

/* A part of a buffer. `count` is 64 bits wide, and `type` is NULL if it is not known. */
typedef struct {
    Value buffer, count;
    const Datatype *type;
} Region;

/* What a call sends, or receives: one region, or one for each partner. */
typedef struct {
    bool is_used, is_per_member;
    int parameter; /* of the buffer */
    Region whole;
    Region *blocks;
    uint32_t block_count;
    uint64_t serial; /* of the buffer's object, to notice when it has died */
} Data;

typedef struct {
    uint32_t from, to;
} Arc;

typedef struct Window Window;

/* The target's side of a one-sided call. */
typedef struct {
    uint32_t rank; /* in the world; NO_INDEX if the call names none, or it is not known */
    Region region; /* in that rank's store; its buffer is opaque if it is not known where */
    Value offset;  /* of that, in bytes from the start of the window */
    Value signal;  /* likewise an address there */
} Remote;

enum { ANY_SOURCE = -1, NO_PROCESS = -2, UNKNOWN_RANK = -3, MAX_CALLERS = 4 };

/* 1 + the position of an event in the path's trace; 0 if none is recorded. */
typedef uint32_t Mark;

typedef struct {
    Place *place;
    const Row *row;
    const CallSite *site;
    const Location *location;
    const Location *callers[MAX_CALLERS + 1]; /* innermost first, up to NULL */
    uint32_t rank;
    Mark mark;
    Value arguments[MAX_PARAMETERS];

    /* By parameter: the handle that it is or points to, and that handle's place in the rank's table
     * (NO_INDEX if it has none). Handles that the call ignores on this rank are left out. */
    Value handle_values[MAX_PARAMETERS];
    uint32_t handles[MAX_PARAMETERS];
    uint16_t ignored; /* a bit for each parameter that has no meaning on this rank */

    const Communicator *communicator;  /* NULL if there is none, or it is not known */
    uint32_t own;                      /* the caller's position among its members */
    int32_t destination, source, root; /* likewise */
    Value send_tag, receive_tag;
    bool has_any_tag, is_in_place;
    Operator combiner;
    Data send, receive;
    Data *arrays; /* of counts, displacements and datatypes */
    uint32_t array_count, partition_count;
    uint32_t request_count;
    uint32_t *requests; /* NO_INDEX for a null or unknown one */
    Value *request_values;

    /* One-sided calls. The scope is what a synchronisation acts on: a window, a context or a lock.
     */
    const Window *window;
    uint64_t scope;
    int32_t target; /* as `destination` */
    Remote remote;
    Data symmetric; /* the caller's own object that names the target's */
    unsigned assertions;
    bool is_exclusive; /* of a lock */

    /* Collectives */
    Object **payloads; /* one, or one for each member; NULL where the size is not known */
    uint32_t payload_count;
    Value colour, key;
    const Members *group;
    const Communicator *grid; /* has the topology of what it makes; or NULL */
    const Arc *arcs; /* of a graph; where each member lists its own, the incoming ones come first */
    uint32_t arc_count, incoming_arcs;
    uint64_t agreed; /* a hash of the other arguments that its group must share; 0 if not known */
    bool is_plan;    /* it sets a persistent collective up, and moves no data */

    Hash hash;
} Call;

Call *call_copy(const Call *call); /* without its payloads */
Call *call_ref(Call *call);
void call_unref(Call *call);

/* The argument in a role, sign-extended to 64 bits if it is an integer; uninitialised if the row
 * has none. */
Value call_argument(Machine *machine, const Call *call, Role role, int nth);

static inline Region data_region(const Data *data, uint32_t block)
{
    return data->is_per_member ? data->blocks[block] : data->whole;
}

static inline uint32_t data_region_count(const Data *data)
{
    return !data->is_used ? 0 : data->is_per_member ? data->block_count : 1;
}

/* Negative if it is not known. */
static inline int64_t region_count(Region region)
{
    return value_is_known(region.count) ? (int64_t)region.count.bits : -1;
}

static inline int64_t region_bytes(Region region)
{
    int64_t count = region_count(region), bytes;
    if (count == 0 || count < 0 || !region.type)
        return count == 0 ? 0 : -1;
    return __builtin_mul_overflow(count, region.type->size, &bytes) ? -1 : bytes;
}

#endif
