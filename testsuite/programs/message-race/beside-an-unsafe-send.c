/* Rank 1's exchange needs buffering in one order of events. In another, its wildcard takes a message
 * that a later receive needs. Both faults stand at one call.
 * options: --spmd-np=3
 */
#include <mpi.h>

#ifdef FIXED
#define FIRST 0
#define SECOND 1
#else
#define FIRST MPI_ANY_SOURCE
#define SECOND MPI_ANY_SOURCE
#endif

int main(int argc, char **argv)
{
    int rank, got;
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(world, &rank);
    if (rank == 0) {
        MPI_Send(&rank, 1, MPI_INT, 1, 0, world);
        MPI_Send(&rank, 1, MPI_INT, 2, 0, world);
    } else if (rank == 1) {
        MPI_Sendrecv(&rank, 1, MPI_INT, 2, 0, &got, 1, MPI_INT, FIRST, 0, world, MPI_STATUS_IGNORE); // expect: unsafe-send // expect: message-race
        MPI_Recv(&got, 1, MPI_INT, 2, 0, world, MPI_STATUS_IGNORE);
    } else {
        MPI_Recv(&got, 1, MPI_INT, SECOND, 0, world, MPI_STATUS_IGNORE);
        MPI_Send(&rank, 1, MPI_INT, 1, 0, world);
        MPI_Recv(&got, 1, MPI_INT, FIRST, 0, world, MPI_STATUS_IGNORE);
    }
    MPI_Finalize();
    return 0;
}
