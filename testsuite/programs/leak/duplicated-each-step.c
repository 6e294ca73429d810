/* Each step makes a communicator, and none frees it.
 * options: --spmd-np=2
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm comm;
    for (int step = 0; step < 100; step++) {
        MPI_Comm_dup(MPI_COMM_WORLD, &comm); // expect: leak "grows with each round"
        MPI_Barrier(comm);
#ifdef FIXED
        MPI_Comm_free(&comm);
#endif
    }
    MPI_Finalize();
    return 0;
}
