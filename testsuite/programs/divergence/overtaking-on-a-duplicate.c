/* Ranks make two collectives in opposite orders, one on the world and one on its duplicate. That is
 * right if one of them does not block. */
#include <mpi.h>

void sum_and_share(int *value, int *sum, int *shared)
{
    int rank;
    MPI_Comm copy;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    if (rank == 0) {
        MPI_Allreduce(value, sum, 1, MPI_INT, MPI_SUM, copy); // expect: divergence
#ifdef FIXED
        MPI_Ibcast(shared, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
    } else {
        MPI_Ibcast(shared, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
#else
        MPI_Bcast(shared, 1, MPI_INT, 0, MPI_COMM_WORLD);
    } else {
        MPI_Bcast(shared, 1, MPI_INT, 0, MPI_COMM_WORLD);
#endif
        MPI_Allreduce(value, sum, 1, MPI_INT, MPI_SUM, copy);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&copy);
}
