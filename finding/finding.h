/* A finding with its notes, and the list that keeps one finding per cause. */
#ifndef SPMD_FINDING_FINDING_H
#define SPMD_FINDING_FINDING_H

#include "support/arena.h"
#include "trace/trace.h"

#include <glib.h>

typedef enum {
    GROUP_DEADLOCK,
    GROUP_UNSAFE_SEND,
    GROUP_UNMATCHED_MESSAGE,
    GROUP_COLLECTIVE_MISMATCH,
    GROUP_DIVERGENCE,
    GROUP_TYPE_MISMATCH,
    GROUP_TRUNCATION,
    GROUP_BUFFER_TYPE,
    GROUP_BUFFER_OVERFLOW,
    GROUP_BUFFER_OVERLAP,
    GROUP_INVALID_ARGUMENT,
    GROUP_INIT,
    GROUP_REQUEST,
    GROUP_HANDLE,
    GROUP_LEAK,
    GROUP_EPOCH,
    GROUP_LOCAL_RACE,
    GROUP_RMA_RACE,
    GROUP_MESSAGE_RACE,
    GROUP_THREAD,
    GROUP_CONTRACT,
    GROUP_POSSIBLE,
    GROUP_COUNT
} Group;

const char *group_name(Group group);
bool group_from_name(const char *name, Group *group);

typedef struct Note {
    Location location;
    const char *text;
    struct Note *next;
} Note;

typedef struct {
    Group group;
    Location location;
    const char *text; /* stands alone: some editors drop the notes */
    Note *notes;
    uint32_t process_count; /* of the witness; 0 if it needs none */
    const Trace *witness;   /* if they were asked for; or NULL. Copies of the finding share it */
    const struct Repair *repair; /* see repair.h; or NULL */
} Finding;

typedef struct {
    Arena *arena;     /* owns the findings and their texts */
    GPtrArray *items; /* Finding * */
} Findings;

Findings *findings_new(void);
void findings_free(Findings *findings);

/* A finding that is in no list yet. */
Finding *finding_new(Arena *arena, Group group, Location location, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
void finding_note(Arena *arena, Finding *finding, Location location, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

Finding *finding_copy(Arena *arena, const Finding *finding);

/* By file, line and column. */
int location_compare(Location a, Location b);
bool location_equal(Location a, Location b);

/* The listed finding of that group at that place, or NULL. */
Finding *findings_at(const Findings *findings, Group group, Location location);

/* Lists a copy, unless the group has a finding at that place already. Returns the listed one. */
Finding *findings_add(Findings *findings, const Finding *finding);

/* By file, line and column. */
void findings_sort(Findings *findings);

#endif
