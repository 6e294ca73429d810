/* A variable that the program sets is not an input that all ranks share.
 * verdict: verified for P = 2,3,4,5
 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    setenv("STEPS", rank / 7 ? "2" : "1", 1);
    for (int i = 0; i < atoi(getenv("STEPS")); i++)
        MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
