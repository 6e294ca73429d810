/* The function to write. */
#ifndef BROADCAST_H
#define BROADCAST_H

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Every rank of the communicator calls it. Afterwards, all have the values of rank 0. */
void broadcast(int *values, int count, MPI_Comm comm);

#ifdef __cplusplus
}
#endif

#endif
