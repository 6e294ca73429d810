/* All ranks must agree on the flag, though not on its number.
 * fixed-verdict: verified
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "out", MPI_MODE_WRONLY | MPI_MODE_CREATE, MPI_INFO_NULL, &file);
#ifndef FIXED
    MPI_File_set_atomicity(file, rank); // expect: collective-mismatch "different arguments"
#else
    MPI_File_set_atomicity(file, rank + 1);
#endif
    MPI_File_close(&file);
    MPI_Finalize();
    return 0;
}
