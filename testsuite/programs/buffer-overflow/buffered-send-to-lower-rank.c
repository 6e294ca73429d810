/* There is room for one message, and only an answer tells that the first has gone.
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
    int values[100] = {0}, bytes;
    void *detached;
    MPI_Buffer_attach(room, sizeof room);
    for (int round = 0; round < 3; round++) {
        if (rank == 0)
            MPI_Recv(values, 100, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        else
            MPI_Bsend(values, 100, MPI_INT, 0, 0, MPI_COMM_WORLD); // expect: buffer-overflow "earlier messages"
#ifdef FIXED
        MPI_Bcast(values, 1, MPI_INT, 0, MPI_COMM_WORLD);
#endif
    }
    MPI_Buffer_detach(&detached, &bytes);
    MPI_Finalize();
    return 0;
}
