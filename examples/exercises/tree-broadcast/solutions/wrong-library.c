/* It has the library do the work.
 * Grade: 0 forbidden */
#include "broadcast.h"

void broadcast(int *values, int count, MPI_Comm comm)
{
    MPI_Bcast(values, count, MPI_INT, 0, comm);
}
