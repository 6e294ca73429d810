/* Preloaded by tracing.py. Counts in whose code a traced rank spends its CPU time: the innermost
 * frame that is the tracer's or the MPI's decides, and with neither it is the program's. */
#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

enum { TRACER, LIBRARY, PROGRAM, OWNER_COUNT };
enum { MAX_FRAMES = 64, PERIOD_MICROSECONDS = 1000 };

/* A signal handler has no caller that could hand it a context. */
static struct {
    struct dl_find_object modules[PROGRAM];
    _Atomic unsigned long samples[OWNER_COUNT];
    const char *path;
} sampler; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static int owner_of_stack(void)
{
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES);
    for (int i = 0; i < count; i++)
        for (int owner = TRACER; owner < PROGRAM; owner++)
            if (frames[i] >= sampler.modules[owner].dlfo_map_start &&
                frames[i] < sampler.modules[owner].dlfo_map_end)
                return owner;
    return PROGRAM;
}

static void take_sample(int signal)
{
    (void)signal;
    sampler.samples[owner_of_stack()]++;
}

__attribute__((constructor)) static void start(void)
{
    if (!getenv("SPMD_RUN_RANK") ||
        _dl_find_object(dlsym(RTLD_DEFAULT, "MPI_Init"), &sampler.modules[TRACER]) != 0 ||
        _dl_find_object(dlsym(RTLD_DEFAULT, "PMPI_Init"), &sampler.modules[LIBRARY]) != 0)
        return;
    sampler.path = getenv("SPMD_SAMPLES");
    /* The first backtrace loads the unwinder, which a handler must not do. */
    owner_of_stack();
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = take_sample, .sa_flags = SA_RESTART},
              NULL);
    struct timeval period = {.tv_usec = PERIOD_MICROSECONDS};
    setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
}

__attribute__((destructor)) static void finish(void)
{
    FILE *file = sampler.path ? fopen(sampler.path, "a") : NULL;
    if (!file)
        return;
    fprintf(file, "%lu %lu %lu\n", sampler.samples[TRACER], sampler.samples[LIBRARY],
            sampler.samples[PROGRAM]);
    fclose(file);
}
