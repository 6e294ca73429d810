/* The list of counts is freed before the call.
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
    int *counts = calloc(size, sizeof *counts), *offsets = calloc(size, sizeof *offsets), in;
#ifndef FIXED
    free(counts);
#endif
    MPI_Gatherv(&rank, 0, MPI_INT, &in, counts, offsets, MPI_INT, 0, MPI_COMM_WORLD); // expect: invalid-argument "has been freed"
    MPI_Finalize();
    return 0;
}
