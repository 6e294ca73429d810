/* The teacher's main. A process count at which it aborts counts against the submission. */
#include "broadcast.h"

enum { COUNT = 4, FIRST_VALUE = 1700 };

int main(int argc, char **argv)
{
    int rank, payload[COUNT];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < COUNT; i++)
        payload[i] = rank == 0 ? FIRST_VALUE + i : -1;

    broadcast(payload, COUNT, MPI_COMM_WORLD);

    for (int i = 0; i < COUNT; i++)
        if (payload[i] != FIRST_VALUE + i)
            MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Finalize();
    return 0;
}
