/* Freeing a request does not withdraw its receive.
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    static int x;
    MPI_Request request;
    MPI_Irecv(&x, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD, &request); // expect: request "no message ever matches"
#ifdef FIXED
    MPI_Cancel(&request);
#endif
    MPI_Request_free(&request);
    MPI_Finalize();
    return 0;
}
