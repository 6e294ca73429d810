/* The datatype holds the address of a block that is freed.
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
    int *values = calloc(4, sizeof *values), length = 4;
    MPI_Aint address;
    MPI_Datatype type;
    MPI_Get_address(values, &address);
    MPI_Type_create_hindexed(1, &length, &address, MPI_INT, &type);
    MPI_Type_commit(&type);
#ifndef FIXED
    free(values);
#endif
    MPI_Bcast(MPI_BOTTOM, 1, type, 0, MPI_COMM_WORLD); // expect: invalid-argument "has been freed"
    MPI_Type_free(&type);
    MPI_Finalize();
    return 0;
}
