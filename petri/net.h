/* The coloured net of a program. It does not depend on P, which only sizes the initial marking.
 *
 * A token in a control place is a rank with its call stack. Each library call is a short chain of
 * transitions, derived from its row, whose terms are the call's operands. Local steps join the
 * chains: they are the net's declared operators, and the machine performs them. Parts of the net
 * are built when first asked for, by the explorer or by an export. */
#ifndef SPMD_PETRI_NET_H
#define SPMD_PETRI_NET_H

#include "analysis/control.h"

/* Beside these, each state of a life cycle is an obligation place. */
typedef enum {
    RESOURCE_MESSAGES,
    RESOURCE_RECEIVES,
    RESOURCE_ROUNDS,
    RESOURCE_COMPLETED,
    RESOURCE_EPOCHS,
    RESOURCE_ACCESSES,
    RESOURCE_COUNT
} Resource;

typedef enum {
    FIRE_LOCAL, /* to the next control place; from a decision, under a guard */
    FIRE_POST,  /* a send, a receive or both; for a persistent request, nothing yet */
    FIRE_JOIN,  /* a collective round */
    FIRE_COMPLETE,
    FIRE_PROBE,
    FIRE_START,
    FIRE_MARK_READY,
    FIRE_CANCEL,
    FIRE_ACCESS,
    FIRE_SYNCHRONISE,
    FIRE_WATCH,
    FIRE_CREATE,
    FIRE_RELEASE,
    FIRE_UPDATE, /* the rank's own library state, or only its store */
    FIRE_UNMODELLED,
} TransitionKind;

typedef enum {
    PLACE_ENTRY,
    PLACE_EXIT,
    PLACE_CALL,     /* before a call with a row */
    PLACE_WAITING,  /* inside one that blocks */
    PLACE_RETURNED, /* after one */
    PLACE_INVOKE,   /* before any other call that matters */
    PLACE_DECISION,
} PlaceKind;

typedef struct Place Place;

typedef struct {
    TransitionKind kind;
    Place *to;
    uint8_t consumes, produces; /* bit sets of Resource */
    uint32_t successor;         /* from a decision: the side */
} Transition;

struct Place {
    uint32_t number;
    PlaceKind kind;
    const Function *function;
    const Instruction *instruction; /* NULL for an entry or exit */
    const Row *row;
    uint32_t transition_count;
    Transition *transitions; /* those of a call's chain; for the rest see net_transitions */
    bool is_reached;         /* by the explorer */
};

typedef struct {
    Arena *arena;
    Program *program;
    const Registry *registry;
    Analyses *analyses;
    GHashTable *places;
    uint32_t place_count;
    bool *is_included; /* by symbol; see net_includes */
    bool *may_throw;   /* by symbol; NULL until it is asked for */
    GPtrArray *calls;  /* see net_calls */
} Net;

Net *net_new(Program *program, const Registry *registry, Analyses *analyses);
void net_free(Net *net);

/* The place before a call that performs `row`. */
Place *net_call_place(Net *net, const Function *function, const Instruction *call, const Row *row);
Place *net_invoke_place(Net *net, const Function *function, const Instruction *call);
Place *net_entry_place(Net *net, const Function *function);
Place *net_exit_place(Net *net, const Function *function);

/* Whether the function is part of the net, and not only of its local steps. */
bool net_includes(Net *net, SymbolId function);

const Transition *net_transitions(Net *net, Place *place, uint32_t *count);

/* The places of all calls that communicate or are a party's, in code that can be reached and is not
 * doomed. */
const GPtrArray *net_calls(Net *net);

#endif
