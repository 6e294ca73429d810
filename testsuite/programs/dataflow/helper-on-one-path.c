/* A helper reuses a buffer. It is walked only on a path where a receive is still pending, such as
 * the one on which the loop of waits has no round. The other paths must count too. */
#include <mpi.h>

static int boxes[8];
static MPI_Request requests[8];

static void receive_last(void)
{
    MPI_Request request;
    MPI_Irecv(&boxes[0], 1, MPI_INT, 0, 1, MPI_COMM_WORLD, &request); // expect: local-race
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void finish(void)
{
    void (*last)(void) = receive_last;
    last();
}

void collect(int size)
{
#ifdef FIXED
    int index;
    for (int i = 0; i < size - 1; i++)
        MPI_Irecv(&boxes[i], 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &requests[i]);
    for (int i = 0; i < size - 1; i++)
        MPI_Waitany(size - 1, requests, &index, MPI_STATUS_IGNORE);
#else
    MPI_Irecv(&boxes[0], 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &requests[0]);
#endif
    finish();
}
