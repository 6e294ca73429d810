/* The place/transition net of a program, for one process count and one command line. */
#ifndef SPMD_PETRI_EXPORT_UNFOLD_H
#define SPMD_PETRI_EXPORT_UNFOLD_H

#include "petri/explorer.h"
#include "petri/export/description.h"

enum { MAX_UNFOLDED_RANKS = 256 };

typedef struct {
    uint32_t size;
    char *const *arguments;     /* or NULL for none */
    uint64_t steps;             /* 0 for the default */
    Observer *const *observers; /* they say which calls are errors, and which collectives differ */
} UnfoldRequest;

/* What playing the net has shown. */
typedef struct {
    bool can_hang;
    bool can_finish;   /* with no rank ending the job */
    bool reads_inputs; /* so other inputs may give another net */
    Location job_end;  /* where a rank ends the job; without a file if none does */
} UnfoldFacts;

/* NULL, with the place and the reason, if no such net holds exactly the program's behaviours. */
NetDescription *net_unfold(Program *program, const UnfoldRequest *request, UnfoldFacts *facts,
                           GError **error);

#endif
