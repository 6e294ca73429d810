/* Each rank hears from its parent, and tells its two children.
 * Grade: 20 */
#include "broadcast.h"

void broadcast(int *values, int count, MPI_Comm comm)
{
    int rank, size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank > 0)
        MPI_Recv(values, count, MPI_INT, (rank - 1) / 2, 0, comm, MPI_STATUS_IGNORE);
    for (int child = 2 * rank + 1; child <= 2 * rank + 2 && child < size; child++)
        MPI_Send(values, count, MPI_INT, child, 0, comm);
}
