/* epoch: one-sided synchronisation that is missing, mixed or unbalanced, and assertions that are
 * false. */
#include "checks/call_check.h"

enum {
    LOCKS = 1 << EPOCH_SHARED_LOCK | 1 << EPOCH_EXCLUSIVE_LOCK,
    ORIGIN_EPOCHS = LOCKS | 1 << EPOCH_ACCESS,
    ALL_BUT_FENCE = ORIGIN_EPOCHS | 1 << EPOCH_EXPOSURE,
};

typedef struct {
    const char *text;
    Stamp cause; /* without a place if there is none */
    const char *cause_text, *advice;
    bool is_harmless; /* to the rest of the run */
} Fault;

static bool report(const Check *check, Fault fault)
{
    const Call *call = check->call;
    Finding *finding = NULL;
    if (!explorer_has_finding(check->explorer, call->location)) {
        finding = witness_finding(check->explorer, check->event, GROUP_EPOCH, call->location,
                                  "rank %u calls %s %s", call->rank, call->row->name, fault.text);
        if (fault.cause.at)
            NOTE(check->explorer, finding, fault.cause.at, "%s", fault.cause_text);
        note_callers(check->explorer, finding, call);
        NOTE(check->explorer, finding, call->location, "%s", fault.advice);
    }
    /* With errors returned, a program may make a wrong call on purpose. */
    if (!fault.is_harmless && explorer_error_is_expected(check->explorer, call))
        explorer_report(check->explorer, NULL, REPORT_RETURNED);
    else
        explorer_report(check->explorer, finding, fault.is_harmless ? 0 : REPORT_FATAL);
    return true;
}

/* One of the call's window, of one of the `kinds`, that includes the world rank `target` unless
 * that is NO_INDEX. */
static const Epoch *epoch_at(const Check *check, uint32_t rank, unsigned kinds, uint32_t target)
{
    EACH (Epoch, epoch, check->event->marking->ranks[rank]->sharing->epochs)
        if (epoch->scope == check->call->scope && (kinds >> epoch->kind & 1) &&
            (target == NO_INDEX || epoch->target == NO_INDEX || epoch->target == target))
            return epoch;
    return NULL;
}

static const Epoch *own_epoch(const Check *check, unsigned kinds, uint32_t target)
{
    return epoch_at(check, check->call->rank, kinds, target);
}

static Fault inside(const Check *check, const Epoch *open, const char *advice)
{
    return (Fault){TEXT(check, "while the epoch of its %s is still open", open->opened.name),
                   open->opened, "that epoch begins here", advice, false};
}

static bool check_no_open(const Check *check, unsigned kinds, uint32_t target, const char *advice)
{
    const Epoch *open = own_epoch(check, kinds, target);
    return open && report(check, inside(check, open, advice));
}

static bool check_no_fenced_access(const Check *check, const char *advice)
{
    const Epoch *fence = own_epoch(check, 1 << EPOCH_FENCE, NO_INDEX);
    return fence && fence->used.at &&
           report(check,
                  (Fault){TEXT(check, "before a fence has completed its %s", fence->used.name),
                          fence->used, "this access belongs to the epoch of the last fence", advice,
                          false});
}

static bool check_no_store(const Check *check)
{
    if (!(check->call->assertions & ASSERT_NO_STORE))
        return false;
    EACH (Exposure, exposure, check_rank(check)->sharing->exposures)
        if (exposure->window == check->call->window && exposure->stored_at)
            return report(
                check,
                (Fault){
                    "with MPI_MODE_NOSTORE, but has stored into its window since it last "
                    "synchronised",
                    {NULL, exposure->stored_at},
                    "the store is here",
                    "a library that trusts the assertion may lose the store; drop MPI_MODE_NOSTORE",
                    true});
    return false;
}

static bool check_access(const Check *check)
{
    const Call *call = check->call;
    const Epoch *epoch = epoch_of_access(check_rank(check), call);
    if (!epoch) {
        const Epoch *other = own_epoch(check, ORIGIN_EPOCHS, NO_INDEX),
                    *fence = own_epoch(check, 1 << EPOCH_FENCE, NO_INDEX);
        return report(
            check,
            (Fault){TEXT(check, "outside any epoch on rank %u", call->remote.rank),
                    other   ? other->opened
                    : fence ? fence->opened
                            : (Stamp){0},
                    other ? "this epoch does not include that rank"
                          : "this fence opens no epoch, since it asserts MPI_MODE_NOSUCCEED",
                    "open one first, with MPI_Win_fence, MPI_Win_start or MPI_Win_lock", false});
    }
    /* Libraries accept it and programs count on that, so a warning would seem a false alarm. */
    if (row_has(call->row, ROLE_NEW_REQUEST) && !epoch_is_lock(epoch))
        machine_assume(check->machine, "the library accepts an access with a request outside a "
                                       "lock, which the standard does not allow");
    const Epoch *promise =
        epoch_is_lock(epoch)
            ? NULL
            : epoch_at(check, call->remote.rank,
                       1U << (epoch->kind == EPOCH_FENCE ? EPOCH_FENCE : EPOCH_EXPOSURE), NO_INDEX);
    return promise && (promise->assertions & ASSERT_NO_PUT) && call->send.is_used &&
           region_bytes(call->send.whole) > 0 &&
           report(
               check,
               (Fault){
                   TEXT(check, "on the window of rank %u, which has asserted MPI_MODE_NOPUT",
                        call->remote.rank),
                   promise->opened, "the assertion is here",
                   "a library that trusts the assertion may lose the update; drop MPI_MODE_NOPUT",
                   true});
}

static bool check_fence(const Check *check)
{
    const Call *call = check->call;
    const Epoch *fence = own_epoch(check, 1 << EPOCH_FENCE, NO_INDEX);
    bool frees = row_has(call->row, ROLE_CHANGED_HANDLE);
    if (check_no_open(check, ALL_BUT_FENCE, NO_INDEX,
                      frees ? "close every epoch before freeing the window"
                            : "close it first: a window has one kind of synchronisation at a time"))
        return true;
    if (frees)
        return check_no_fenced_access(check,
                                      "call MPI_Win_fence once more before freeing the window");
    if (fence && fence->used.at && (call->assertions & ASSERT_NO_PRECEDE))
        return report(
            check,
            (Fault){TEXT(check, "with MPI_MODE_NOPRECEDE, but the fence has to complete its %s",
                         fence->used.name),
                    fence->used, "the access is here", "drop MPI_MODE_NOPRECEDE, on every rank",
                    true});
    /* Two fences with accesses between them make an epoch. Programs that change from one kind of
     * synchronisation to another seldom assert that they do not, but they do wait for each other.
     */
    const Rank *rank = check_rank(check);
    if (fence && fence->bypassed.at &&
        !(fence->assertions & (ASSERT_NO_SUCCEED | ASSERT_UNKNOWN)) &&
        !(call->assertions & (ASSERT_NO_PRECEDE | ASSERT_UNKNOWN)) &&
        fence->bypassed_tick == clock_tick(rank->clock, rank->worker.actor))
        return report(check, (Fault){TEXT(check, "to close an epoch in which it has also used %s",
                                          fence->bypassed.name),
                                     fence->bypassed, "the other kind of epoch ends here",
                                     "use one kind of synchronisation; or end the first with "
                                     "MPI_MODE_NOSUCCEED, and have a barrier before the next fence",
                                     true});
    return check_no_store(check);
}

static bool check_lock(const Check *check)
{
    const Call *call = check->call;
    if (check_no_open(check, LOCKS, call->remote.rank,
                      "a lock cannot be taken twice; release it first") ||
        !call->window)
        return true;
    if (check_no_open(check, 1 << EPOCH_ACCESS, NO_INDEX, "call MPI_Win_complete first") ||
        check_no_fenced_access(check, "close that epoch with a fence first"))
        return true;
    const Members *members = call->communicator->members;
    for (uint32_t i = 0; i < (call->target < 0 ? members->size : 1); i++) {
        uint32_t target = members->ranks[call->target < 0 ? i : (uint32_t)call->target];
        const Epoch *exposure = epoch_at(check, target, 1 << EPOCH_EXPOSURE, NO_INDEX);
        if (exposure)
            return report(check, (Fault){TEXT(check, "while rank %u has exposed its window with %s",
                                              target, exposure->opened.name),
                                         exposure->opened, "that epoch begins here",
                                         "a window is never locked and exposed at once; wait until "
                                         "the exposure has ended",
                                         false});
    }
    uint32_t holder;
    const Epoch *barring = call->assertions & ASSERT_NO_CHECK
                               ? epoch_barring_lock(check->event->marking, call, &holder)
                               : NULL;
    return barring &&
           report(
               check,
               (Fault){TEXT(check, "with MPI_MODE_NOCHECK while rank %u holds a conflicting lock",
                            holder),
                       barring->opened, "that lock is taken here", "drop MPI_MODE_NOCHECK", false});
}

static bool check_unlock(const Check *check)
{
    const Call *call = check->call;
    const Sharing *sharing = check_rank(check)->sharing;
    if (sharing_epoch(sharing, call->scope, EPOCH_SHARED_LOCK, call->remote.rank) ||
        sharing_epoch(sharing, call->scope, EPOCH_EXCLUSIVE_LOCK, call->remote.rank))
        return false;
    const Epoch *other = own_epoch(check, LOCKS, NO_INDEX);
    return report(check, (Fault){row_has(call->row, ROLE_TARGET)
                                     ? TEXT(check, "without having locked rank %u on its own",
                                            call->remote.rank)
                                     : "without holding that lock",
                                 other ? other->opened : (Stamp){0}, "it holds only this lock",
                                 "each unlock ends one lock, of the same kind and target", false});
}

static bool check_post(const Check *check)
{
    if (check_no_open(check, 1 << EPOCH_EXPOSURE, NO_INDEX, "call MPI_Win_wait first") ||
        check_no_fenced_access(check, "close that epoch with a fence first"))
        return true;
    for (uint32_t rank = 0; rank < check->event->marking->size; rank++) {
        const Epoch *lock = epoch_at(check, rank, LOCKS, check->call->rank);
        if (lock)
            return report(
                check,
                (Fault){
                    TEXT(check, "while rank %u has locked its window", rank), lock->opened,
                    "the lock is taken here",
                    "a window is never locked and exposed at once; wait until the lock is released",
                    false});
    }
    return check_no_store(check);
}

/* The posts are known only once they have arrived, which the event of the start says. */
static void check_posts(const Check *check)
{
    const Call *call = check->call;
    const Members *group = call_group(check->explorer, call);
    for (uint32_t i = 0; i < group->size; i++) {
        const Notice *post = epoch_post_for(check->event->marking, call, group->ranks[i]);
        if ((post->assertions | call->assertions) & ASSERT_UNKNOWN)
            continue;
        if ((post->assertions ^ call->assertions) & ASSERT_NO_CHECK)
            report(check,
                   (Fault){TEXT(check, "%s MPI_MODE_NOCHECK, unlike the matching post of rank %u",
                                call->assertions & ASSERT_NO_CHECK ? "with" : "without",
                                group->ranks[i]),
                           post->stamp, "the post is here",
                           "assert it on both sides, or on neither", true});
        else if ((call->assertions & ASSERT_NO_CHECK) &&
                 !clock_knows(check_rank(check)->clock, post->moment))
            report(check,
                   (Fault){TEXT(check, "with MPI_MODE_NOCHECK, but rank %u may not have posted yet",
                                group->ranks[i]),
                           post->stamp, "nothing makes this post come first",
                           "synchronise between the two, or drop MPI_MODE_NOCHECK on both sides",
                           true});
    }
}

static void check_synchronisation(const Check *check)
{
    Form form = check->call->row->form;
    bool closes_access = form == SYNC_COMPLETE;
    if (form == SYNC_LOCK)
        check_lock(check);
    else if (form == SYNC_UNLOCK)
        check_unlock(check);
    else if (form == SYNC_POST)
        check_post(check);
    else if (form == SYNC_START)
        (void)(check_no_open(
                   check, ORIGIN_EPOCHS, NO_INDEX,
                   "close it first: an origin has one access epoch on a window at a time") ||
               check_no_fenced_access(check, "close that epoch with a fence first"));
    else if ((closes_access || form == SYNC_WAIT) &&
             !own_epoch(check, 1U << (closes_access ? EPOCH_ACCESS : EPOCH_EXPOSURE), NO_INDEX))
        report(check, (Fault){closes_access ? "without having called MPI_Win_start"
                                            : "without having called MPI_Win_post",
                              .advice = "an origin calls MPI_Win_start and then MPI_Win_complete; "
                                        "a target calls MPI_Win_post and then MPI_Win_wait"});
    else if (form <= SYNC_MEMORY && check->call->window &&
             !own_epoch(check, LOCKS, check->call->remote.rank))
        report(check,
               (Fault){check->call->target < 0 ? "without holding a lock"
                                               : TEXT(check, "without holding a lock on rank %u",
                                                      check->call->remote.rank),
                       .advice = "it is allowed only between a lock and its unlock"});
}

static void check_fences_agree(const Check *check)
{
    const Call *other = check->event->other;
    unsigned differing =
        (check->call->assertions ^ other->assertions) & (ASSERT_NO_PRECEDE | ASSERT_NO_SUCCEED);
    if (differing && other->row == check->call->row &&
        !((check->call->assertions | other->assertions) & ASSERT_UNKNOWN))
        report(check, (Fault){TEXT(check, "and disagrees with rank %u on %s", other->rank,
                                   differing & ASSERT_NO_PRECEDE ? "MPI_MODE_NOPRECEDE"
                                                                 : "MPI_MODE_NOSUCCEED"),
                              {NULL, other->location},
                              "the other rank's fence is here",
                              "if one rank gives this assertion, all must",
                              true});
}

void observe_epochs(Explorer *explorer, const Event *event)
{
    const Call *call = event->call;
    if (!call || (call->row->primitive != DO_SYNCHRONISE && !call->window) ||
        call->target == UNKNOWN_RANK ||
        (row_has(call->row, ROLE_TARGET) && call->target == NO_PROCESS))
        return;
    bool is_known = call->window || ((call->row->flags & ROW_SYMMETRIC) &&
                                     value_is_known(call->remote.region.buffer));
    Check check = {explorer, event, call, explorer_machine(explorer), call_facts(explorer, call)};
    if (event->kind == EVENT_JOIN)
        check_fences_agree(&check);
    else if (event->kind == EVENT_POSTED)
        check_posts(&check);
    else if (event->kind != EVENT_CALL || !is_known)
        return;
    else if (call->row->primitive == DO_ACCESS)
        check_access(&check);
    else if (call->row->form == FLOW_FENCE)
        check_fence(&check);
    else if (call->row->primitive == DO_SYNCHRONISE)
        check_synchronisation(&check);
}
