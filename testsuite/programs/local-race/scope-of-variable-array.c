/* A variable-length array of a loop body lasts one round.
 * options: --spmd-np=2
 * fixed-verdict: verified
 */
#include <mpi.h>
#include <stddef.h>

#ifdef FIXED
#define EXTRA 0
#else
#define EXTRA 1
#endif

int main(void)
{
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    double kept;
    MPI_Request request;
    for (int round = 0; round < 2; round++) {
        double own[rank + 1];
        if (round == 0)
            MPI_Irecv(EXTRA ? own : &kept, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &request);
    } // expect: local-race "leaves the scope"
    double halo = 0;
    MPI_Send(&halo, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    MPI_Finalize();
    return 0;
}
