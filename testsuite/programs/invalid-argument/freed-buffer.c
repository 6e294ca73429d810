/* The buffer is freed before the call; with a count of 0 that does no harm.
 * fixed-verdict: verified
 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int *values = calloc(4, sizeof *values);
    free(values);
#ifndef FIXED
    MPI_Bcast(values, 4, MPI_INT, 0, MPI_COMM_WORLD); // expect: invalid-argument "has been freed"
#else
    MPI_Bcast(values, 0, MPI_INT, 0, MPI_COMM_WORLD);
#endif
    MPI_Finalize();
    return 0;
}
