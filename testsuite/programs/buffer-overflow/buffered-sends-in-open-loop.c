/* Each round leaves the buffer fuller, so no round is like an earlier one.
 * options: --spmd-np=2
 * fixed-verdict: verified
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    static char room[100 * sizeof(int) + MPI_BSEND_OVERHEAD];
    int values[100] = {0}, bytes, more = 1;
    void *detached;
    MPI_Buffer_attach(room, sizeof room);
    while (more) {
        if (rank == 0)
            MPI_Recv(values, 40, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        else
            MPI_Bsend(values, 40, MPI_INT, 0, 0, MPI_COMM_WORLD); // expect: buffer-overflow "must buffer 576 bytes"
        more = MPI_Wtime() < 10;
#ifndef FIXED
        MPI_Bcast(&more, 1, MPI_INT, 1, MPI_COMM_WORLD);
#else
        MPI_Bcast(&more, 1, MPI_INT, 0, MPI_COMM_WORLD);
#endif
    }
    MPI_Buffer_detach(&detached, &bytes);
    MPI_Finalize();
    return 0;
}
