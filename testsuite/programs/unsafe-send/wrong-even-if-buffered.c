/* Both ranks send first, and one sends too much. Buffering would end only the first fault.
 * options: --spmd-np=2
 * fixed-verdict: verified for P = 2
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, out[2] = {0}, in;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifdef FIXED
    MPI_Sendrecv(out, 1, MPI_INT, 1 - rank, 0, &in, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#else
    MPI_Send(out, 1 + rank, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD); // expect: unsafe-send
    MPI_Recv(&in, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // expect: truncation
#endif
    MPI_Finalize();
    return 0;
}
