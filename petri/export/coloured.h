/* The coloured net that the explorer runs, ready to be written. */
#ifndef SPMD_PETRI_EXPORT_COLOURED_H
#define SPMD_PETRI_EXPORT_COLOURED_H

#include "petri/export/description.h"
#include "skeleton/program.h"
#include "trace/trace.h"

/* A finding, as far as a marking can show it. */
typedef struct {
    Location location;
    const Trace *witness; /* or NULL */
} Highlight;

/* `size` is only the value of the constant P. `highlight` may be NULL. */
NetDescription *net_describe(Program *program, uint32_t size, const Highlight *highlight);

#endif
