/* Adds named regions and values to the timeline of `spmd run`:
 *
 *     SPMD_REGION_BEGIN("solve");
 *     SPMD_VALUE("residual", residual);
 *     SPMD_REGION_END();
 *
 * Regions nest. The macros go through MPI_Pcontrol, which MPI itself ignores, so a program needs
 * no other library. Outside MPI_Init to MPI_Finalize they do nothing, and their arguments are not
 * evaluated. */
#ifndef SPMD_TRACE_H
#define SPMD_TRACE_H

#include <mpi.h>

/* Levels of MPI_Pcontrol, far from those that other tools use. */
#define SPMD_LEVEL_BEGIN 0x53504D01
#define SPMD_LEVEL_END 0x53504D02
#define SPMD_LEVEL_VALUE 0x53504D03

#define SPMD_REGION_BEGIN(name) SPMD_MARK(SPMD_LEVEL_BEGIN, name, 0)
#define SPMD_REGION_END() SPMD_MARK(SPMD_LEVEL_END, "", 0)
#define SPMD_VALUE(name, number) SPMD_MARK(SPMD_LEVEL_VALUE, name, number)

static inline int spmd_is_running(void)
{
    int has_started, has_finished;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_finished);
    return has_started && !has_finished;
}

/* One expression, so that a name in a temporary lives long enough. A macro, so that the mark has
 * the line of its caller. */
#define SPMD_MARK(level, name, number) \
    ((void)(spmd_is_running() ? MPI_Pcontrol(level, (const char *)(name), (double)(number)) : 0))

#endif
