/* A polling loop keeps its count and its results in memory, and the message never comes.
 * options: --spmd-np=2
 * fixed-verdict: verified for P = 2
 */
#include <mpi.h>
#include <stdio.h>

static struct {
    long polls;
    double sum;
} progress;

static void work(void)
{
    progress.polls++;
    progress.sum += 1.0 / progress.polls;
}

int main(int argc, char **argv)
{
    int rank, value = 0, is_there = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        MPI_Request request;
        MPI_Irecv(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        while (!is_there) {
            MPI_Test(&request, &is_there, MPI_STATUS_IGNORE); // expect: deadlock "waits for ever"
            work();
        }
        printf("%ld %f\n", progress.polls, progress.sum);
    }
#ifdef FIXED
    if (rank == 1)
#else
    if (rank == 2)
#endif
        MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
