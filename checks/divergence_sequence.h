/* The collectives that one process performs on one communicator, between two points. */
#ifndef SPMD_CHECKS_DIVERGENCE_SEQUENCE_H
#define SPMD_CHECKS_DIVERGENCE_SEQUENCE_H

#include "analysis/call_graph.h"
#include "analysis/term.h"

/* Calls of one kind can match each other. A set of kinds has a bit for each. The nonblocking ones
 * are the upper half. */
enum { KIND_COUNT = 64, NONBLOCKING_KINDS = KIND_COUNT / 2, LONGEST_PREFIX = 13 };
typedef uint64_t Kinds;

/* What all paths have in common. */
typedef struct {
    Kinds certain;
    uint8_t prefix[LONGEST_PREFIX];
    uint8_t length;
    bool is_exact;   /* no path does more than the prefix */
    bool is_reached; /* there is a path */
} Sequence;

typedef struct {
    Sequence sequence; /* of the paths that get to the end, or that end the process */
    Kinds possible;
    Kinds direct; /* certain in some call that the walk's own function makes */
    bool gets_to_end, exits;
    bool meets_wall;
} Summary;

typedef struct {
    Site collective;
    Site call; /* in the walk's own function: the collective, or what leads to it */
} Occurrence;

typedef enum {
    FOCUS_GROUP,  /* the viewpoint's communicator, and the world, which contains it */
    FOCUS_SHARED, /* the world, and a communicator that the function is given */
    FOCUS_ANY,    /* whatever is not known to be part of another */
    FOCUS_NONE,   /* only whether the end is reached */
} Focus;

typedef struct {
    Facts *facts;
    Terms *terms;
    const CallGraph *graph;
    Kinds *kinds;      /* by instance: those that it, or what it calls, may perform */
    Kinds handed_over; /* those of the functions that unseen code may call */
    Viewpoint viewpoint;
    Focus focus;
    uint32_t leaves_loop;  /* that the branch in question is an exit of; or NO_INDEX */
    Site wall;             /* a branch whose sides are stepped over; or no instance */
    uint64_t steps_left;   /* at 0, summaries say only what is possible */
    Site call;             /* that is being followed, in the walk's own function */
    uint32_t callee_steps; /* spent on it */
    Occurrence first[KIND_COUNT];
} Walker;

void walker_start(Walker *walker, Program *program, const CallGraph *graph, Facts *facts);
void walker_finish(Walker *walker);

/* From the start of one block up to another; with NO_INDEX, up to the function's return. */
Summary walker_summarise(Walker *walker, Instance *instance, uint32_t from, uint32_t to);

/* Whether the process may get to the site, from the start of the program. */
bool walker_may_reach(Walker *walker, Site site);

/* The successor that the process takes; NO_INDEX if that is not known. */
uint32_t walker_successor(Walker *walker, Instance *instance, uint32_t block);

/* Those that the call may perform, on any communicator. */
Kinds walker_call_kinds(const Walker *walker, Site call);

/* The successor by which a two-way branch leaves its loop; or NO_INDEX. */
uint32_t loop_exit(const Function *function, uint32_t block);

bool sequences_are_equal(const Sequence *a, const Sequence *b);

#endif
