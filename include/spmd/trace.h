/* Adds named regions and values to the timeline of `spmd run`:
 *
 *     SPMD_REGION_BEGIN("solve");
 *     SPMD_VALUE("residual", residual);
 *     SPMD_REGION_END();
 *
 * Regions nest. The macros go through MPI_Pcontrol, which MPI itself ignores, so a program needs
 * no other library. Outside MPI_Init to MPI_Finalize they do nothing. */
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

#define SPMD_MARK(level, name, number)                     \
    do {                                                   \
        const char *spmd_name_ = (name);                   \
        double spmd_number_ = (double)(number);            \
        int spmd_has_started_, spmd_has_finished_;         \
        MPI_Initialized(&spmd_has_started_);               \
        MPI_Finalized(&spmd_has_finished_);                \
        if (spmd_has_started_ && !spmd_has_finished_)      \
            MPI_Pcontrol(level, spmd_name_, spmd_number_); \
    } while (0)

#endif
