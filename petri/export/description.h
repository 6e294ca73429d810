/* A net as every format writes it: nodes, arcs, and for a coloured net its sorts and terms. PNML,
 * dot and the pictures all read this, so that they cannot differ. */
#ifndef SPMD_PETRI_EXPORT_DESCRIPTION_H
#define SPMD_PETRI_EXPORT_DESCRIPTION_H

#include "petri/export/signature.h"
#include "support/location.h"

#define EXPORT_ERROR g_quark_from_static_string("spmd-export")

typedef enum {
    NODE_CONTROL,
    NODE_PASSAGE, /* a control place that only lies between a call and the next local step */
    NODE_RESOURCE,
    NODE_OBLIGATION,
    /* Transitions */
    NODE_LOCAL_STEP,
    NODE_GUARDED_STEP,
    NODE_FIRING,
} NodeKind;

/* A function of a coloured net, or a rank of an unfolded one. */
typedef struct {
    const char *id, *name;
} Cluster;

typedef struct {
    NodeKind kind;
    const char *id;
    const char *label;      /* may have several lines, and holds the user's bytes as they are */
    const Cluster *cluster; /* or NULL */
    Location location;      /* without a file if it has none */
    bool wants_source;
    const char *source;    /* the text at the location; or NULL */
    const char *highlight; /* what a finding's marking has there, in words; or NULL */

    const NetTerm *sort, *initial, *guard; /* of a coloured net; each may be NULL */
    uint32_t initial_tokens;               /* of an unfolded one */
} NetNode;

typedef enum { ARC_CONTROL, ARC_CALL, ARC_RESOURCE, ARC_OBLIGATION } ArcKind;

typedef struct {
    ArcKind kind;
    NetNode *from, *to;
    const char *label;          /* or NULL */
    const NetTerm *inscription; /* NULL in an unfolded net, where each arc moves one token */
} NetArc;

typedef struct {
    Arena *arena;
    const char *name;
    const char *caption;  /* or NULL */
    Signature *signature; /* NULL for an unfolded net */
    uint32_t size;        /* the processes that it is unfolded for, or else the value given to P */
    const char *inputs;   /* that it is unfolded for, in words */
    GPtrArray *clusters, *nodes, *arcs;
    GHashTable *nodes_by_id;
} NetDescription;

NetDescription *description_new(uint32_t size);
void description_free(NetDescription *net);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NetDescription, description_free)

/* The texts that these are given must live as long as the net's arena. */
Cluster *description_add_cluster(NetDescription *net, const char *id, const char *name);
NetNode *description_add_node(NetDescription *net, NetNode node);
void description_add_arc(NetDescription *net, NetArc arc);

NetNode *description_node(const NetDescription *net, const char *id); /* or NULL */

/* "ring.c:14" */
const char *description_spot(NetDescription *net, Location location);

/* The user's text as UTF-8 that every format can hold: what is not becomes U+FFFD. */
char *exportable_text(const char *text);

static inline bool node_is_place(const NetNode *node)
{
    return node->kind < NODE_LOCAL_STEP;
}

static inline NetNode *arc_place(const NetArc *arc)
{
    return node_is_place(arc->from) ? arc->from : arc->to;
}

static inline NetNode *arc_transition(const NetArc *arc)
{
    return node_is_place(arc->from) ? arc->to : arc->from;
}

#endif
