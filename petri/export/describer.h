/* What the files that describe the coloured net share. */
#ifndef SPMD_PETRI_EXPORT_DESCRIBER_H
#define SPMD_PETRI_EXPORT_DESCRIBER_H

#include "petri/export/coloured.h"
#include "petri/net.h"

typedef struct {
    Net *net;
    NetDescription *out;
    Signature *signature;
    Arena *arena;           /* that of `out` */
    GPtrArray *places;      /* the control places that are written */
    unsigned lacks_partner; /* the resources whose tokens may name no process */
} Describer;

static inline const char *place_id(const Describer *describer, const Place *place)
{
    return arena_printf(describer->arena, "p%u", place->number);
}

static inline void describe_arc(Describer *describer, ArcKind kind, NetNode *from, NetNode *to,
                                const char *label, const NetTerm *inscription)
{
    description_add_arc(describer->out, (NetArc){kind, from, to, label, inscription});
}

/* coloured_values.c: operands as terms over the variables `rank` and `store`. */
typedef struct {
    const NetTerm *term;
    int64_t least; /* INT64_MIN if it is not known */
} Number;

Number operand_number(Describer *describer, const Function *function, Operand operand,
                      uint8_t bits);
const NetTerm *operand_truth(Describer *describer, const Function *function, Operand operand);
Number argument_number(Describer *describer, const Function *function, const Argument *argument);

/* `own` is set to the rank's number in it. */
const NetTerm *argument_communicator(Describer *describer, const Function *function,
                                     const Argument *argument, const NetTerm **own);

/* coloured_resources.c */
void declare_colours(Describer *describer);
NetNode *resource_place(Describer *describer, unsigned resource);

/* Returns what the rank learns by the firing; or NULL if it learns nothing. */
const NetTerm *describe_resource_arcs(Describer *describer, const Place *place,
                                      const Transition *transition, NetNode *node);
void describe_library(Describer *describer);

/* coloured_detours.c: the functions of the net that may run at a place, for the caller to free; and
 * whether code outside the net may end the process there. */
GPtrArray *find_detours(Net *net, const Place *place);
bool may_exit(Net *net, const Place *place);

/* coloured_obligations.c */
void describe_obligation_arcs(Describer *describer, const Place *place, NetNode *transition);

/* coloured_highlight.c */
void describe_highlight(Describer *describer, const Highlight *highlight);

#endif
