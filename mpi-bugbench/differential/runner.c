/* runner [FUNCTION DIGITS]...: runs programs of a batch on the real MPI, with each digit as the
 * input: first as they are, and then with synchronous sends. One job serves them all, since
 * starting it costs the most. Rank 0 prints each function that all ranks are through with. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>

typedef void Entry(int argc, char **argv);

/* The functions below replace the library's, and so cannot be handed a context. */
static bool is_synchronous; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    return (is_synchronous ? PMPI_Ssend : PMPI_Send)(buf, count, datatype, dest, tag, comm);
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    return (is_synchronous ? PMPI_Issend : PMPI_Isend)(buf, count, datatype, dest, tag, comm,
                                                       request);
}

int MPI_Send_init(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                  MPI_Comm comm, MPI_Request *request)
{
    return (is_synchronous ? PMPI_Ssend_init : PMPI_Send_init)(buf, count, datatype, dest, tag,
                                                               comm, request);
}

static void run_both_ways(Entry *entry, char *name, char digit)
{
    char input[] = {digit, '\0'};
    for (int pass = 0; pass < 2; pass++) {
        is_synchronous = pass == 1;
        entry(2, (char *[]){name, input, NULL});
        /* No wildcard may take a message of the next run. */
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 1; i + 1 < argc; i += 2) {
        for (const char *digit = argv[i + 1]; *digit; digit++)
            run_both_ways((Entry *)dlsym(dlopen(NULL, RTLD_NOW), argv[i]), argv[i], *digit);
        if (rank == 0) {
            printf("finished %s\n", argv[i]);
            fflush(stdout);
        }
    }
    MPI_Finalize();
    return 0;
}
