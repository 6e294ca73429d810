/* A program for fuzzed contracts to speak of. Its names are short, so that mutations find them. */
#include <mpi.h>
#include <stddef.h>

typedef struct {
    char *p;
    int n;
} Box;

int a(int handle);
int b(int *out, int count);
Box *f(Box *box, size_t bytes, int peer);
void g(void *buffer, int peer, int tag, MPI_Comm communicator);

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank = 0, value = 0;
    char bytes[16] = {0};
    Box box = {bytes, 2};
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int handle = b(&value, 1);
    if (f(&box, sizeof bytes, 1 - rank))
        bytes[0] = 1;
    g(bytes, 1 - rank, value, MPI_COMM_WORLD);
    while (a(handle))
        value++;
    return MPI_Finalize();
}
