/* A persistent request keeps the address of a helper's local array.
 * fixed-verdict: verified
 */
#include <mpi.h>

static void prepare(int source, MPI_Request *request)
{
#ifdef FIXED
    static
#endif
    int in[4];
    MPI_Recv_init(in, 4, MPI_INT, source, 0, MPI_COMM_WORLD, request); // expect-note: "keeps the address"
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int out[4] = {0};
    MPI_Request request;
    prepare((rank + 1) % size, &request);
    MPI_Start(&request); // expect: invalid-argument "has gone out of scope"
    MPI_Send(out, 4, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
    MPI_Finalize();
    return 0;
}
