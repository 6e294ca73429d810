/* Each rank tells the next, so the values travel one step in each round.
 * Grade: 12 rounds */
#include "broadcast.h"

void broadcast(int *values, int count, MPI_Comm comm)
{
    int rank, size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank > 0)
        MPI_Recv(values, count, MPI_INT, rank - 1, 0, comm, MPI_STATUS_IGNORE);
    if (rank < size - 1)
        MPI_Send(values, count, MPI_INT, rank + 1, 0, comm);
}
