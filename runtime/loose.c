/* Copies of messages, and the requests that a replay leaves to finish by themselves. */
#include "runtime/tracer.h"

enum { PATIENCE_NANOSECONDS = 500000000 };

static void drop_finished(void)
{
    pthread_mutex_lock(&tracer.lock);
    for (guint i = tracer.loose->len; i-- > 0;) {
        Loose *loose = &g_array_index(tracer.loose, Loose, i);
        int is_finished;
        PMPI_Test(&loose->request, &is_finished, MPI_STATUS_IGNORE);
        if (is_finished) {
            g_free(loose->copy);
            g_array_remove_index_fast(tracer.loose, i);
        }
    }
    pthread_mutex_unlock(&tracer.lock);
}

void loose_add(MPI_Request request, void *copy)
{
    pthread_mutex_lock(&tracer.lock);
    g_array_append_vals(tracer.loose, &(Loose){request, copy}, 1);
    pthread_mutex_unlock(&tracer.lock);
}

/* Other ranks may need them, but some never finish. */
void loose_finish(void)
{
    for (uint64_t start = log_clock();
         tracer.loose->len > 0 && log_clock() - start < PATIENCE_NANOSECONDS;)
        drop_finished();
}

void *send_copy(const Side *side, MPI_Comm communicator, bool is_synchronous, MPI_Request *request)
{
    int room = 0, size = 0;
    PMPI_Pack_size(side->count, side->type, communicator, &room);
    void *copy = g_malloc(room + 1);
    PMPI_Pack(side->buffer, side->count, side->type, copy, room, &size, communicator);
    (is_synchronous ? PMPI_Issend : PMPI_Isend)(copy, size, MPI_PACKED, *side->peer, side->tag,
                                                communicator, request);
    return copy;
}

void loose_send(const Side *side, MPI_Comm communicator)
{
    MPI_Request request = MPI_REQUEST_NULL;
    void *copy = send_copy(side, communicator, false, &request);
    loose_add(request, copy);
}
