/* The displacements of MPI_Neighbor_alltoallw may be addresses, from MPI_BOTTOM.
 * fixed-verdict: verified
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int in, count = 1, left = (rank + size - 1) % size, right = (rank + 1) % size;
    MPI_Aint from = 0, to;
    MPI_Datatype type = MPI_INT;
    MPI_Comm ring;
#ifdef FIXED
    MPI_Get_address(&rank, &from);
#endif
    MPI_Get_address(&in, &to);
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &left, MPI_UNWEIGHTED, 1, &right, MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &ring);
    MPI_Neighbor_alltoallw(MPI_BOTTOM, &count, &from, &type, MPI_BOTTOM, &count, &to, &type, ring); // expect: invalid-argument "null pointer"
    MPI_Comm_free(&ring);
    MPI_Finalize();
    return 0;
}
