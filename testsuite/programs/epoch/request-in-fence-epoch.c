/* By the standard an access with a request needs a lock, so the verdict names that assumption.
 * verdict: verified
 * output: "an access with a request outside a lock"
 * fixed-verdict: verified
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int cell = 0;
    MPI_Win win;
    MPI_Request request;
    MPI_Win_create(&cell, sizeof cell, sizeof cell, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
#ifndef FIXED
    MPI_Win_fence(0, win);
#else
    MPI_Win_lock_all(0, win);
#endif
    MPI_Rput(&rank, 1, MPI_INT, (rank + 1) % size, 0, 1, MPI_INT, win, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
#ifndef FIXED
    MPI_Win_fence(0, win);
#else
    MPI_Win_unlock_all(win);
#endif
    MPI_Win_free(&win);
    MPI_Finalize();
    return 0;
}
