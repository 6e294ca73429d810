/* The block of a variable-length array ends before the wait.
 * options: --spmd-np=2
 * fixed-verdict: verified for P = 2
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, size, in;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0) {
        int first[size], out[size + 1];
        for (int i = 0; i < size; i++) {
            int scratch[i + 1];
            scratch[i] = first[i] = i;
            if (i == 1)
                break;
            out[i] = scratch[i];
        }
        MPI_Isend(out, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
#ifdef FIXED
        MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
    } // expect: local-race "leaves the scope of 'out'"
    if (rank == 1)
        MPI_Recv(&in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Finalize();
    return 0;
}
