/* Names a place in a source file by its code, not by its line, so that the name outlasts edits
 * elsewhere in the file and any change of layout or comments. */
#ifndef SPMD_REPORT_ANCHOR_H
#define SPMD_REPORT_ANCHOR_H

#include "report/sources.h"

enum { ANCHOR_NEIGHBOURS = 8 };

/* Twins are the places in one file that have the same code. */
typedef struct {
    uint64_t code; /* a hash */
    uint32_t twin, twin_count;
    uint16_t surroundings[2 * ANCHOR_NEIGHBOURS]; /* the statements before, and after; or 0 */
} Anchor;

/* The Anchor of each twin of the location, in order; `own` is the location's. In a file that cannot
 * be read, the line and column stand for the code. */
GArray *anchor_twins(Sources *sources, Location location, guint *own);
Anchor anchor_at(Sources *sources, Location location);

/* How far the surroundings agree; 0 if not at all. */
unsigned anchor_likeness(const Anchor *old, const Anchor *now);

char *anchor_spell(const Anchor *anchor);
bool anchor_parse(const char *text, Anchor *anchor);

#endif
