/* The outline of a program: its calls of the net and what must hold around them, each with the
 * condition under which a rank gets there, nested in loops. One outline serves every P. */
#ifndef SPMD_PETRI_ALL_COUNTS_OUTLINE_H
#define SPMD_PETRI_ALL_COUNTS_OUTLINE_H

#include "petri/all_counts/expr.h"
#include "petri/net.h"

enum { MAX_AXES = 4, MAX_LOOP_DEPTH = 24, MOST_NUMBERS = 4 };

typedef struct Site Site;
typedef struct Cycle Cycle;

typedef struct {
    uint32_t axis_count;
    const Expr *extents[MAX_AXES], *is_periodic[MAX_AXES];
} Grid;

/* The communicators that one call makes. */
typedef struct Team Team;
struct Team {
    uint32_t number;
    const Team *split; /* the one whose members and order it has: itself or older; NULL: world's */
    const Team *parent;
    const Expr *guard, *colour, *key; /* of a split */
    const Cycle *cycle;               /* that it was made in */
    const Expr *position, *members;   /* of this rank's communicator */
    const Grid *grid;
};

typedef enum {
    SITE_SEND,
    SITE_RECEIVE,
    SITE_COLLECTIVE,
    SITE_WAIT,
    SITE_CYCLE,
    /* For the rest, the guard is the condition that the name speaks of. */
    SITE_REJECTION, /* the job ends with a failure */
    SITE_FAULT,     /* must never hold */
    SITE_BOUND,     /* likewise, but where it depends on inputs it is assumed */
    SITE_ASSUMED,   /* a bound that cannot be stated; the guard only leads to it */
    SITE_OUTSIDE,   /* something that the proof does not cover */
} SiteKind;

/* What both sides of an exchange must agree on. */
typedef enum {
    TRAIT_ELEMENT,
    TRAIT_LENGTH,
    TRAIT_ROOT,
    TRAIT_OPERATOR,
    TRAIT_IN_PLACE,
    TRAIT_COUNT
} Trait;

struct Site {
    SiteKind kind;
    Location location;
    const Expr *guard;
    const char *text;      /* what a fault, a bound or an obstacle is */
    const Expr *violation; /* of a claim: the guard, without how a rank gets there */
    Site *next;
    const Cycle *around; /* or NULL */
    const Cycle *cycle;  /* SITE_CYCLE */
    uint32_t moment;     /* in the order of the text; the parts of one call share it */

    const Row *row;
    const Team *team;
    const Expr *peer, *tag; /* NULL for a wildcard */
    const Expr *traits[TRAIT_COUNT];
    const Expr *request;               /* the one made or waited for; NULL if the call blocks */
    const Expr *capacity;              /* the longest message that fits a send's buffer; or NULL */
    const Expr *numbers[MOST_NUMBERS]; /* of a short message of integers; a receive's are symbols */
    bool is_shared;                    /* its result counts on all members making this very call */
    bool makes_team;
    bool takes_any_length; /* a receive whose count is what a probe found */
};

typedef struct {
    Site *first, *last;
} Sequence;

struct Cycle {
    const Cycle *around;
    uint32_t depth;
    const Expr *index;
    const Expr *entered, *continues; /* the first round starts; a round is followed by another */
    bool is_uniform;                 /* all ranks that enter make the same number of rounds */
    const Expr *trips;  /* if `continues` holds up to a round and then never again; else NULL */
    const Expr *period; /* a power of two that the body divides ranks by; or NULL */
    bool exchanges;     /* it holds a send, a receive or a collective */
    Sequence body;
};

typedef struct {
    Sequence sites;
    GPtrArray *teams;
    const Grid *grid; /* the one with several axes; or NULL */
    const Expr *no_request;
    const Expr *other_bits; /* P & (P - 1), if the program works that out */
    uint32_t depth;         /* of the deepest site */
    uint32_t ending_count;  /* calls that shut the library down */
    bool may_reorder, doubles, has_periods, has_large_tags;
    Location stopped_at; /* if the budget ended */
} Outline;

static inline bool site_exchanges(const Site *site)
{
    return site->kind <= SITE_COLLECTIVE;
}

/* Walks the program from main. The outline is valid unless the pool's budget has ended. */
void outline_build(Outline *outline, Net *net, Exprs *pool);
void outline_clear(Outline *outline);

#endif
