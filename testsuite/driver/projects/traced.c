/* Does one thing for `spmd run` to show, named by its argument. It needs two processes. */
#include <mpi.h>
#include <signal.h>
#include <spmd/trace.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int rank, peer, value;

static void receive(int tag)
{
    MPI_Recv(&value, 1, MPI_INT, peer, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // receive
}

static void send(int tag)
{
    MPI_Send(&value, 1, MPI_INT, peer, tag, MPI_COMM_WORLD); // send
}

static void regions(void)
{
    SPMD_REGION_BEGIN("solve");
    for (int step = 0; step < 2; step++) {
        SPMD_REGION_BEGIN("<exchange>");
        if (rank == step) {
            printf("asks in step %d\n", step);
            send(step);
        } else {
            receive(step);
            printf("hears in step %d\n", step);
        }
        SPMD_REGION_END();
        SPMD_VALUE("residual", 0.5 / (step + 1));
    }
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    SPMD_REGION_END();
}

static void slow(void)
{
    if (rank == 0) {
        receive(0);
    } else {
        sleep(2);
        send(0);
    }
}

static void crash(void)
{
    if (rank == 1) {
        receive(0);
        printf("last words\n");
        raise(SIGSEGV);
    }
    send(0);
    receive(1);
}

static void give_up(void)
{
    if (rank == 1)
        MPI_Abort(MPI_COMM_WORLD, 3);
    receive(0);
}

static void leave_child(void)
{
    pid_t child = fork();
    if (child == 0) {
        setsid();
        pause();
    }
    printf("process %d\nprocess %d\n", getpid(), child);
    receive(0);
}

static void stay(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    printf("process %d\n", getpid());
    pause();
}

static void poll_for_ever(void)
{
    for (int found = rank; !found; usleep(1000))
        MPI_Iprobe(peer, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

static void hang_late(void)
{
    for (int i = 0; i < 20000; i++)
        MPI_Sendrecv_replace(&value, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    if (rank == 0)
        receive(5);
}

static void variety(void)
{
    MPI_Comm reversed;
    MPI_Request requests[2];
    MPI_Win window;
    int cell = 0, got;
    MPI_Comm_split(MPI_COMM_WORLD, 0, peer, &reversed);
    MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, reversed, &requests[0]);
    MPI_Send_init(&rank, 1, MPI_INT, rank, 4, reversed, &requests[1]);
    MPI_Start(&requests[1]);
    MPI_Status statuses[2];
    MPI_Waitall(2, requests, statuses);
    MPI_Request_free(&requests[1]);
    MPI_Win_create(&cell, sizeof cell, sizeof cell, MPI_INFO_NULL, reversed, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&got, 1, MPI_INT, rank, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    printf("rank %d has %d and %d\n", rank, got, cell);
    MPI_Win_free(&window);
    MPI_Comm_free(&reversed);
}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        void (*act)(void);
    } acts[] = {{"regions", regions},    {"slow", slow},         {"crash", crash},
                {"abort", give_up},      {"child", leave_child}, {"stay", stay},
                {"poll", poll_for_ever}, {"late", hang_late},    {"variety", variety}};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    peer = 1 - rank;
    for (size_t i = 0; i < sizeof acts / sizeof *acts; i++)
        if (argc > 1 && strcmp(argv[1], acts[i].name) == 0)
            acts[i].act();
    MPI_Finalize();
}
