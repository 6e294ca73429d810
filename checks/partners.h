/* Which calls the explorer has really brought together, over all its runs. */
#ifndef SPMD_CHECKS_PARTNERS_H
#define SPMD_CHECKS_PARTNERS_H

#include "support/location.h"

#include <glib.h>

enum { LISTED_RANK_PAIRS = 6 };

typedef struct Partners Partners;
typedef struct PartnerCall PartnerCall;

/* What a call does to its partner. */
typedef enum {
    RELATION_SENDS_TO,
    RELATION_RECEIVES_FROM,
    RELATION_PROBES,
    RELATION_MEETS,
    RELATION_PROBED_BY,
    RELATION_COMPLETES,
    RELATION_COMPLETED_BY,
    RELATION_STARTS,
    RELATION_STARTED_BY,
    RELATION_COUNT
} Relation;

typedef struct {
    uint32_t from, to;
} RankPair;

typedef struct {
    Relation relation;
    const PartnerCall *other;
    uint32_t process_count; /* the least that shows it */
    uint32_t pair_count;    /* of a message, at that count; one more than are listed means "more" */
    RankPair pairs[LISTED_RANK_PAIRS];
} Partner;

struct PartnerCall {
    const char *function;
    Location location;
    bool is_reached;
    GArray *partners; /* Partner */
};

/* It borrows source files from the program that is checked. */
Partners *partners_new(void);
void partners_free(Partners *partners);

/* PartnerCall *: each call in the source that can have a partner. */
const GPtrArray *partners_calls(const Partners *partners);

#endif
