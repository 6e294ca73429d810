/* It uses the cells while the library still owns them.
 * Grade: 12 local-race */
#include <mpi.h>
#include <stdio.h>

static void smooth(double *cells)
{
    double before = cells[0];
    for (int i = 1; i <= CELLS; i++) {
        double own = cells[i];
        cells[i] = (before + own + cells[i + 1]) / 3;
        before = own;
    }
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int right = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
    double cells[CELLS + 2] = {0, rank};
    for (int step = 0; step < STEPS; step++) {
        MPI_Request requests[4];
        MPI_Irecv(&cells[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(&cells[CELLS + 1], 1, MPI_DOUBLE, right, 1, MPI_COMM_WORLD, &requests[1]);
        MPI_Isend(&cells[CELLS], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[2]);
        MPI_Isend(&cells[1], 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, &requests[3]);
        smooth(cells);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    }
    printf("rank %d starts with %g\n", rank, cells[1]);
    MPI_Finalize();
    return 0;
}
