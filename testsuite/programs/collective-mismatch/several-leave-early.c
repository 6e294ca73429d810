/* Several ranks may leave the reduction early, but the fault is that one never joins it.
 * options: --spmd-np=6
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifndef FIXED
    if (rank != 3)
#endif
        MPI_Reduce(&rank, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD); // expect: collective-mismatch "rank 3 finishes"
    MPI_Finalize();
    return 0;
}
