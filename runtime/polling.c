/* Polls that fail, or that see the same message again. Each is logged once until the rank gets on,
 * so a loop of them costs no room.
 *
 * A rank may poll while it computes, or give up after some tries. So it counts as idle only if it
 * spends no time between its polls, and its registers, stack and globals stay as they are. */
#include "runtime/tracer.h"

#include <link.h>
#include <string.h>
#include <sys/resource.h>
#include <unwind.h>

/* In nanoseconds. */
enum { SAMPLE_PERIOD = 100000000, HASTY_GAP = 2000, COST_OF_A_SLEEP = 200000 };
enum { MAX_HASHED_BYTES = 1 << 20 };

bool polling_is_repeat(Call *call)
{
    uint64_t poll = log_mix(call->site->definition.entry.id, (uintptr_t)call->scope);
    if (call->receive.peer)
        poll = log_mix(log_mix(poll, *call->receive.peer), call->receive.tag);
    for (guint i = 0; i < call->thread->requests->len; i++)
        poll = log_mix(poll, (uintptr_t)call->handles[i]);
    call->poll = poll;
    Polling *polling = &tracer.polling;
    polling->count++;
    polling->hasty_count += call->time - call->thread->returned < HASTY_GAP;
    return !call->planned && (g_hash_table_contains(polling->failed, KEY(poll)) ||
                              g_hash_table_contains(polling->peeked, KEY(poll)));
}

static void forget(GHashTable *polls)
{
    if (g_hash_table_size(polls) > 0)
        g_hash_table_remove_all(polls);
}

void polling_forget(void)
{
    forget(tracer.polling.failed);
    forget(tracer.polling.peeked);
}

bool polling_note_success(const Call *call)
{
    Polling *polling = &tracer.polling;
    if (call->function->primitive == DO_PROBE && call_polls(call) && !call->new_handle &&
        call->result == MPI_SUCCESS) {
        const MPI_Status *status = *call->statuses;
        void *message = KEY(((uint64_t)status->MPI_SOURCE << 32) + (uint32_t)status->MPI_TAG + 1);
        if (g_hash_table_lookup(polling->peeked, KEY(call->poll)) == message)
            return false;
        g_hash_table_insert(polling->peeked, KEY(call->poll), message);
        forget(polling->failed);
    } else {
        polling_forget();
    }
    return true;
}

typedef struct {
    const void *address; /* to which the call returns */
    uint64_t hash;
    uintptr_t stack; /* the caller's pointer */
} Snapshot;

static void hash_memory(Snapshot *snapshot, uintptr_t start, uintptr_t end)
{
    end = MIN(end, start + MAX_HASHED_BYTES);
    for (uint64_t word; start + sizeof word <= end; start += sizeof word) {
        memcpy(&word, (const void *)start, sizeof word);
        snapshot->hash = log_mix(snapshot->hash, word);
    }
}

static _Unwind_Reason_Code hash_frame(struct _Unwind_Context *frame, void *data)
{
    /* DWARF's numbers of the registers that a call preserves. */
#if defined(__x86_64__)
    static const int preserved[] = {3, 6, 12, 13, 14, 15};
#elif defined(__aarch64__)
    static const int preserved[] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28};
#else
    static const int preserved[] = {-1};
#endif
    Snapshot *snapshot = data;
    uintptr_t stack = _Unwind_GetCFA(frame);
    if (snapshot->stack) {
        hash_memory(snapshot, snapshot->stack, stack);
        snapshot->stack = stack;
    } else if (_Unwind_GetIP(frame) == (uintptr_t)snapshot->address && preserved[0] >= 0) {
        for (size_t i = 0; i < G_N_ELEMENTS(preserved); i++)
            snapshot->hash = log_mix(snapshot->hash, _Unwind_GetGR(frame, preserved[i]));
        snapshot->stack = stack;
    }
    return _URC_NO_REASON;
}

/* The first module is the program. */
static int hash_globals(struct dl_phdr_info *module, size_t size, void *snapshot)
{
    (void)size;
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD && part->p_flags & PF_W)
            hash_memory(snapshot, module->dlpi_addr + part->p_vaddr,
                        module->dlpi_addr + part->p_vaddr + part->p_memsz);
    return 1;
}

static uint64_t nanoseconds(struct timeval time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

static void take_sample(const Call *call)
{
    Polling *polling = &tracer.polling;
    Snapshot snapshot = {.address = call->address};
    _Unwind_Backtrace(hash_frame, &snapshot);
    dl_iterate_phdr(hash_globals, &snapshot);
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    uint64_t cpu_time = nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime);
    bool does_no_work =
        polling->hasty_count * 10 > polling->count * 9 ||
        cpu_time - polling->cpu_time <=
            (usage.ru_nvcsw - polling->switches) * COST_OF_A_SLEEP + SAMPLE_PERIOD / 20;
    if (tracer.polls_for_ever ||
        (does_no_work && snapshot.stack && snapshot.hash == polling->state))
        tracer.log->idle_polls++;
    else
        tracer_note_progress();
    *polling =
        (Polling){polling->failed,          polling->peeked,        polling->sampled,
                  .sampled_at = call->time, .state = snapshot.hash, .switches = usage.ru_nvcsw,
                  .cpu_time = cpu_time};
}

void polling_note_failure(const Call *call)
{
    Polling *polling = &tracer.polling;
    /* The newest kind of poll is sure to be one of the loop's. */
    if (call->thread->call.id != 0) {
        g_hash_table_add(polling->failed, KEY(call->poll));
        polling->sampled = call->poll;
        polling->sampled_at = call->time;
    } else if (call->poll == polling->sampled && call->time - polling->sampled_at > SAMPLE_PERIOD) {
        take_sample(call);
    }
}

/* A loop that reads the clock may give up by itself. */
EXPORTED double MPI_Wtime(void)
{
    if (!tracer.polls_for_ever)
        tracer_note_progress();
    return PMPI_Wtime();
}
