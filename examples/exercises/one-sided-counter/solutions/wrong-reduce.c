/* It is not one-sided.
 * Grade: 2 required forbidden */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int counter = 0, one = 1;
    MPI_Reduce(&one, &counter, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d of %d ranks have counted\n", counter, size);
    MPI_Finalize();
    return 0;
}
