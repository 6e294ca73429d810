/* In each round, the ranks that have the values double.
 * Grade: 20 */
#include "broadcast.h"

void broadcast(int *values, int count, MPI_Comm comm)
{
    int rank, size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    for (int have = 1; have < size; have *= 2) {
        if (rank < have && rank + have < size)
            MPI_Send(values, count, MPI_INT, rank + have, 0, comm);
        else if (rank >= have && rank < 2 * have)
            MPI_Recv(values, count, MPI_INT, rank - have, 0, comm, MPI_STATUS_IGNORE);
    }
}
