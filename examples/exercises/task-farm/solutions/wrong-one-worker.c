/* Only rank 1 ever hears anything.
 * Grade: 14 every-rank */
#include <mpi.h>
#include <stdio.h>

enum { WORK, STOP };

static void work(void)
{
    for (int result = 0;;) {
        int task;
        MPI_Status status;
        MPI_Recv(&task, 1, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        if (status.MPI_TAG == STOP)
            return;
        result = task * task;
        MPI_Send(&result, 1, MPI_INT, 0, WORK, MPI_COMM_WORLD);
    }
}

static int direct(void)
{
    int next = 0, sum = 0;
    for (; next < TASKS; next++) {
        MPI_Send(&next, 1, MPI_INT, 1, WORK, MPI_COMM_WORLD);
        int result;
        MPI_Status status;
        MPI_Recv(&result, 1, MPI_INT, 1, WORK, MPI_COMM_WORLD, &status);
        sum += result;
    }
    MPI_Send(&next, 1, MPI_INT, 1, STOP, MPI_COMM_WORLD);
    return sum;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0)
        printf("the sum is %d\n", direct());
    else if (rank == 1)
        work();
    MPI_Finalize();
    return 0;
}
