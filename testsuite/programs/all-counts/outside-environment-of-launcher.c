/* The launcher gives each rank its own value, so the tags may differ.
 * verdict: bounded
 * fixed-verdict: verified for all P
 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
#ifndef FIXED
    int tag = atoi(getenv("PMI_RANK")), in;
#else
    int tag = atoi(getenv("LEVEL")), in;
#endif
    MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % size, tag, &in, 1, MPI_INT, (rank + size - 1) % size, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Finalize();
    return 0;
}
