/* Only the ranks from 8 on work in place.
 * fixed-verdict: verified for all P >= 2
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int x = 1, sum = 1;
#ifndef FIXED
    MPI_Allreduce(rank >= 8 ? MPI_IN_PLACE : &x, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // expect: collective-mismatch "with 9 processes"
#else
    MPI_Allreduce(size >= 8 ? MPI_IN_PLACE : &x, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
#endif
    MPI_Finalize();
    return 0;
}
