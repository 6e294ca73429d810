// An exception skips the release of a handle, unless a destructor or a handler does it.
#include <mpi.h>
#include <stdexcept>
#include <vector>

void may_throw();

static void reject() { throw std::runtime_error("not supported"); }

class Owner {
public:
    explicit Owner(MPI_Comm parent) { MPI_Comm_dup(parent, &comm); }
    Owner(Owner &&other) : comm(other.comm) { other.comm = MPI_COMM_NULL; }
    ~Owner()
    {
        if (comm != MPI_COMM_NULL)
            MPI_Comm_free(&comm);
    }
    MPI_Comm comm;
};

void skipped(MPI_Comm parent)
{
#ifdef FIXED
    Owner own(parent);
    reject();
#else
    MPI_Comm own;
    MPI_Comm_dup(parent, &own); // expect: leak "skipped never frees"
    reject(); // expect-note: "an exception leaves the function here"
    MPI_Comm_free(&own);
#endif
}

bool caught(MPI_Comm parent)
{
    MPI_Group group;
    MPI_Comm_group(parent, &group); // expect: leak "caught never frees"
    try {
        reject();
        MPI_Group_free(&group);
    } catch (const std::runtime_error &) {
#ifdef FIXED
        MPI_Group_free(&group);
#endif
        return false;
    }
    return true;
}

void moved(MPI_Comm parent, std::vector<Owner> &kept)
{
    Owner first(parent), second(std::move(first)), third(parent);
    MPI_Barrier(second.comm);
    kept.push_back(std::move(third));
}

void thrown_while_pending(MPI_Comm comm)
{
    try {
        std::vector<double> in(4);
        MPI_Request request;
        MPI_Irecv(in.data(), 4, MPI_DOUBLE, 0, 0, comm, &request);
        may_throw();
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } catch (...) {
    }
}

void vector_too_early(std::vector<double> &in, MPI_Comm comm)
{
    MPI_Request request;
    MPI_Irecv(in.data(), 4, MPI_DOUBLE, 0, 0, comm, &request);
#ifdef FIXED
    MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
    in[2] = 0; // expect: local-race
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void vector_destroyed(int count, MPI_Comm comm, MPI_Request &request, double *&cached)
{
    std::vector<double> out(count);
    MPI_Isend(out.data(), count, MPI_DOUBLE, 0, 0, comm, &request);
    cached = nullptr; // It is older than the vector, so it cannot be a part of it.
#ifdef FIXED
    MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
} // expect: local-race "frees"
