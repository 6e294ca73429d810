/* The file that defines `flag` is missing, and may let it point to `verbose`.
 * options: --spmd-np=2
 * output: "these variables have no definition, and point to nothing of the program's: flag"
 * fixed-verdict: verified for P = 2
 */
#include <mpi.h>

int verbose;
#ifdef FIXED
int *flag = &verbose;
#else
extern int *flag;
#endif

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    *flag = 1;
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
