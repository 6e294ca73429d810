/* Rank 1 takes two messages with wildcards, and waits only for the second. One of them says that
 * rank 0's receive is posted. The first receive has matched by then, if it accepts both.
 * options: --spmd-np=3
 * fixed-verdict: verified for P = 3
 */
#include <mpi.h>

#ifdef FIXED
#define FIRST_SOURCE MPI_ANY_SOURCE
#else
#define FIRST_SOURCE 0
#endif

int main(int argc, char **argv)
{
    int rank, first = 0, second = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        MPI_Irecv(&first, 1, MPI_INT, 1, 1, MPI_COMM_WORLD, &request);
    if (rank != 1) {
        MPI_Send(&rank, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    } else {
        MPI_Irecv(&first, 1, MPI_INT, FIRST_SOURCE, 0, MPI_COMM_WORLD, &request);
        MPI_Recv(&second, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Rsend(&rank, 1, MPI_INT, 0, 1, MPI_COMM_WORLD); // expect: unsafe-send "before rank 0"
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Finalize();
    return 0;
}
