/* Nobody tells the workers to stop.
 * Grade: 10 deadlock */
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

static int direct(int size)
{
    int next = 0, sum = 0;
    for (int worker = 1; worker < size && next < TASKS; worker++, next++)
        MPI_Send(&next, 1, MPI_INT, worker, WORK, MPI_COMM_WORLD);
    for (int done = 0; done < TASKS; done++) {
        int result;
        MPI_Status status;
        MPI_Recv(&result, 1, MPI_INT, MPI_ANY_SOURCE, WORK, MPI_COMM_WORLD, &status);
        sum += result;
        if (next < TASKS) {
            MPI_Send(&next, 1, MPI_INT, status.MPI_SOURCE, WORK, MPI_COMM_WORLD);
            next++;
        }
    }
    return sum;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0)
        printf("the sum is %d\n", direct(size));
    else
        work();
    MPI_Finalize();
    return 0;
}
