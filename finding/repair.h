/* A mechanical change that removes a finding, in terms of calls and their arguments. A check knows
 * what to change; whether the source text allows it is for whoever has that text. */
#ifndef SPMD_FINDING_REPAIR_H
#define SPMD_FINDING_REPAIR_H

#include "support/location.h"

enum { MAX_MERGED_ARGUMENTS = 12 };

typedef enum {
    REPAIR_ARGUMENT, /* `name` replaces the argument */
    REPAIR_FOLLOW,   /* a call of `name` with the same argument follows the call */
    REPAIR_RELEASE,  /* likewise, but after the last use; the second call is the latest place */
    REPAIR_PRECEDE,  /* a call of `name` precedes the statement that ends the program there */
    REPAIR_MERGE,    /* one call of `name` replaces the two, if nothing stands between them */
} RepairKind;

typedef struct {
    const char *function;
    Location location;
    uint32_t argument_count;
} RepairCall;

typedef struct {
    uint8_t call, argument;
} RepairPick;

/* The names outlive the check. */
typedef struct Repair {
    RepairKind kind;
    const char *name;
    RepairCall calls[2];
    uint32_t argument; /* of the first call */
    bool
        replaces_constant; /* REPAIR_ARGUMENT: only if the argument is one of the library's names */
    const char *null;      /* REPAIR_RELEASE: a value that the handle may have, and is not freed */
    bool must_be_latest;   /* REPAIR_RELEASE: the handle is in use even where it is not named */
    uint32_t written;      /* REPAIR_MERGE: a bit for each argument that the first call writes to */
    uint32_t pick_count;
    RepairPick picks[MAX_MERGED_ARGUMENTS];
} Repair;

#endif
