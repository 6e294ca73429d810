/* The steps that a marking of the unfolded net enables. Each is made when it is first needed.
 *
 * Steps that nothing else can affect are taken alone, which loses orders but no step. That they
 * must lead their rank to a deeper state keeps a cycle from shutting the other ranks out. */
#include "petri/export/unfolder.h"

enum { MAX_MISSES = 1000, MAX_SUBSET_REQUESTS = 10 };

typedef struct {
    Unfolder *unfolder;
    bool wants_all; /* or else only steps that may be taken alone */
    GPtrArray *steps;
    GArray *links; /* of the step being put together */
} Finder;

static uint64_t links_key(uint64_t key, const GArray *links)
{
    for (guint i = 0; i < links->len; i++)
        key = mix(key, g_array_index(links, Link, i).stage->key);
    return key;
}

static Step *keep_step(Unfolder *unfolder, uint64_t key, Step draft, const GArray *links)
{
    draft.links = arena_copy(unfolder->arena, links->data, links->len * sizeof(Link));
    draft.link_count = links->len;
    Step *step = arena_copy(unfolder->arena, &draft, sizeof draft);
    g_hash_table_insert(unfolder->steps, GSIZE_TO_POINTER(key), step);
    return step;
}

static Step *rank_step(Unfolder *unfolder, LocalState *from, StepKind kind, Choice choice,
                       GArray *links)
{
    uint64_t key =
        links_key(mix(mix(mix(from->hash.exact, kind), choice.first), choice.subset), links);
    Step *step = g_hash_table_lookup(unfolder->steps, GSIZE_TO_POINTER(key));
    if (step || unfolder->refusal)
        return step;
    LocalState *to = state_run(unfolder, from, kind, choice, links);
    return to ? keep_step(unfolder, key, (Step){kind, from, .to = to}, links) : NULL;
}

static void close_spin(const GPtrArray *chain, guint first)
{
    for (guint i = first; i < chain->len; i++) {
        LocalState *state = chain->pdata[i];
        state->leader = chain->pdata[first];
        state->next_in_spin = i + 1 < chain->len ? chain->pdata[i + 1] : NULL;
        state->miss = NULL;
    }
}

/* A poll may always fail. Follows the failures from a new state, to see if they come round. */
static void find_leader(Unfolder *unfolder, LocalState *state)
{
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    while (!state->leader) {
        state->leader = state;
        if (!rank_is_polling(state_rank(state)))
            return;
        if (chain->len == MAX_MISSES)
            unfolder_refuse(unfolder, state_rank(state)->call->location,
                            "%s can fail more than %d times in a row, each time in a new state",
                            state_rank(state)->call->row->name, MAX_MISSES);
        g_ptr_array_add(chain, state);
        g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
        state->miss = rank_step(unfolder, state, STEP_MISS, (Choice){.kind = CHOOSE_FAIL}, links);
        if (!state->miss || state->miss->link_count > 0)
            return;
        state = state->miss->to;
        for (guint i = 0; i < chain->len; i++) {
            if (((LocalState *)chain->pdata[i])->hash.blind == state->hash.blind) {
                close_spin(chain, i);
                return;
            }
        }
    }
}

static bool changes_marking(const Step *step)
{
    for (uint32_t i = 0; i < step->link_count; i++)
        if (step->links[i].kind == LINK_TAKES || step->links[i].kind == LINK_GIVES)
            return true;
    return step->from->leader != step->to->leader;
}

static void offer(Finder *finder, Step *step)
{
    g_array_set_size(finder->links, 0);
    if (!step || step->kind == STEP_NEVER)
        return;
    if (step->to && !step->to->leader)
        find_leader(finder->unfolder, step->to);
    if (!changes_marking(step))
        return;
    if (!step->is_listed)
        g_ptr_array_add(finder->unfolder->listed, step);
    step->is_listed = true;
    g_ptr_array_add(finder->steps, step);
}

static void offer_rank_step(Finder *finder, LocalState *from, StepKind kind, Choice choice)
{
    offer(finder, rank_step(finder->unfolder, from, kind, choice, finder->links));
}

static bool is_own(const Open *open, PostingKind kind)
{
    return open->claim == 0 && open->posting->kind == kind;
}

/* The oldest message from a rank that the call accepts; or NULL. */
static Posting *first_message(const Unfolder *unfolder, const Call *call, uint32_t sender)
{
    const LocalState *state = unfolder->at[sender];
    unfolder->machine->steps += 1 + state->open_count / 8;
    for (const Open *open = state->open; open < state->open + state->open_count; open++)
        if (is_own(open, POSTED_SEND) && posting_is_pending(open->posting) &&
            send_destination(open->posting->call) == call->rank &&
            messages_accepts(call, open->posting->call))
            return open->posting;
    return NULL;
}

/* Adds that a rival must not be pending; false if it is. */
static bool give_way(Finder *finder, Posting *rival)
{
    links_add(finder->links, LINK_LACKS, &rival->pending);
    return !posting_is_pending(rival);
}

static void link_message(Finder *finder, LinkKind kind, Posting *send, const Call *receive)
{
    g_array_set_size(finder->links, 0);
    links_add(finder->links, kind, &send->pending);
    for (uint32_t i = 0; i < send->earlier_count; i++)
        if (messages_accepts(receive, send->earlier[i]->call))
            give_way(finder, send->earlier[i]);
}

static Span possible_senders(const Call *call)
{
    return call->source == ANY_SOURCE ? communicator_peers(call->communicator, call->own)
                                      : (Span){call->source, 1};
}

static bool may_be_cancelled(const Unfolder *unfolder, const Posting *posting)
{
    return unfolder->has_cancellations && row_has(posting->call->row, ROLE_NEW_REQUEST);
}

static void add_match(Finder *finder, Posting *receive, Posting *send)
{
    Unfolder *unfolder = finder->unfolder;
    link_message(finder, LINK_TAKES, send, receive->call);
    for (uint32_t i = 0; i < receive->earlier_count; i++)
        if (messages_accepts(receive->earlier[i]->call, send->call) &&
            !give_way(finder, receive->earlier[i]))
            return;
    links_add(finder->links, LINK_TAKES, &receive->pending);
    links_add(finder->links, LINK_GIVES, posting_finished(unfolder, send, NULL, NULL));
    links_add(finder->links, LINK_GIVES, posting_finished(unfolder, receive, send, NULL));
    uint64_t key = links_key(STEP_MATCH, finder->links);
    Step *step = g_hash_table_lookup(unfolder->steps, GSIZE_TO_POINTER(key));
    offer(finder,
          step ? step : keep_step(unfolder, key, (Step){.kind = STEP_MATCH}, finder->links));
}

static void add_matches(Finder *finder, Posting *receive)
{
    const Call *call = receive->call;
    const Unfolder *unfolder = finder->unfolder;
    if (!finder->wants_all && (call->source == ANY_SOURCE || may_be_cancelled(unfolder, receive)))
        return;
    Span senders = possible_senders(call);
    for (uint32_t i = senders.first; i < senders.first + senders.count; i++) {
        Posting *send = first_message(unfolder, call, call->communicator->members->ranks[i]);
        if (send && (finder->wants_all || !may_be_cancelled(unfolder, send)))
            add_match(finder, receive, send);
    }
}

/* A rank's oldest pending join on a communicator, or with NULL the one that makes a bridge. */
static Posting *first_join(const LocalState *state, const Communicator *communicator)
{
    for (const Open *open = state->open; open < state->open + state->open_count; open++) {
        const Call *call = open->posting->call;
        if (is_own(open, POSTED_JOIN) && posting_is_pending(open->posting) &&
            (communicator ? call->communicator->context == communicator->context
                          : call->row->form == COMM_BRIDGE))
            return open->posting;
    }
    return NULL;
}

static bool gather_joins(const Unfolder *unfolder, const Communicator *communicator,
                         GPtrArray *joins)
{
    for (uint32_t i = 0; i < communicator->members->size; i++) {
        Posting *join = first_join(unfolder->at[communicator->members->ranks[i]], communicator);
        if (!join)
            return false;
        g_ptr_array_add(joins, join);
    }
    return true;
}

/* Adds the other group, once its leader has named this one's. The lower leader's group is first. */
static bool gather_other_group(const Unfolder *unfolder, GPtrArray *joins)
{
    int32_t root = ((Posting *)joins->pdata[0])->call->root;
    const Call *leader = ((Posting *)joins->pdata[root])->call;
    if (leader->row->form != COMM_BRIDGE || leader->root != root)
        return true; /* the members disagree */
    const Posting *other =
        leader->key.bits > leader->rank ? first_join(unfolder->at[leader->key.bits], NULL) : NULL;
    return other && other->call->root == (int32_t)other->call->own &&
           other->call->key.bits == leader->rank &&
           other->call->colour.bits == leader->colour.bits &&
           other->call->communicator->context != leader->communicator->context &&
           gather_joins(unfolder, other->call->communicator, joins);
}

static Step *new_round(Finder *finder, uint64_t key, const GPtrArray *joins, uint32_t split)
{
    Unfolder *unfolder = finder->unfolder;
    Meeting *meeting = ARENA_NEW(unfolder->arena, Meeting, 1);
    *meeting = (Meeting){key, joins->len, split,
                         arena_copy(unfolder->arena, joins->pdata, joins->len * sizeof(void *))};
    bool agrees = meeting_agrees(unfolder, meeting);
    for (uint32_t i = 0; agrees && i < meeting->count; i++) {
        Posting *join = meeting->joins[i];
        for (uint32_t j = 0; j < join->earlier_count; j++)
            give_way(finder, join->earlier[j]);
        links_add(finder->links, LINK_GIVES, posting_finished(unfolder, join, NULL, meeting));
    }
    return keep_step(unfolder, key, (Step){.kind = agrees ? STEP_FINISH_ROUND : STEP_NEVER},
                     finder->links);
}

/* A round is found from its first member. */
static void add_round(Finder *finder, const Posting *join)
{
    Unfolder *unfolder = finder->unfolder;
    const Call *call = join->call;
    g_autoptr(GPtrArray) joins = g_ptr_array_new();
    if (call->own != 0 || !gather_joins(unfolder, call->communicator, joins) ||
        joins->pdata[0] != join ||
        (call->row->form == COMM_BRIDGE && !gather_other_group(unfolder, joins)))
        return;
    g_array_set_size(finder->links, 0);
    for (guint i = 0; i < joins->len; i++)
        links_add(finder->links, LINK_TAKES, &((Posting *)joins->pdata[i])->pending);
    uint64_t key = links_key(STEP_FINISH_ROUND, finder->links);
    Step *step = g_hash_table_lookup(unfolder->steps, GSIZE_TO_POINTER(key));
    offer(finder, step ? step : new_round(finder, key, joins, call->communicator->members->size));
}

static void add_library_steps(Finder *finder, const LocalState *state)
{
    for (const Open *open = state->open;
         open < state->open + state->open_count && (finder->wants_all || finder->steps->len == 0);
         open++) {
        if (is_own(open, POSTED_RECEIVE) && posting_is_pending(open->posting))
            add_matches(finder, open->posting);
        else if (is_own(open, POSTED_JOIN) && posting_is_pending(open->posting))
            add_round(finder, open->posting);
    }
}

/* These return whether no other rank's step could add an alternative, or take one away. */
static bool add_probes(Finder *finder, LocalState *state)
{
    const Unfolder *unfolder = finder->unfolder;
    const Call *call = state_rank(state)->call;
    bool is_certain = call->source != ANY_SOURCE && !unfolder->has_cancellations, is_found = false;
    Span senders = is_certain || finder->wants_all ? possible_senders(call) : (Span){0};
    for (uint32_t i = senders.first; i < senders.first + senders.count; i++) {
        Posting *send = first_message(unfolder, call, call->communicator->members->ranks[i]);
        if (!send)
            continue;
        link_message(finder, row_has(call->row, ROLE_NEW_HANDLE) ? LINK_TAKES : LINK_READS, send,
                     call);
        bool is_free = true;
        for (const Open *open = state->open; open < state->open + state->open_count; open++)
            if (is_own(open, POSTED_RECEIVE) && messages_accepts(open->posting->call, send->call))
                is_free &= give_way(finder, open->posting);
        if (is_free)
            offer_rank_step(finder, state, STEP_PROBE, (Choice){0});
        is_found |= is_free;
    }
    return is_certain && is_found;
}

static bool add_cancellation(Finder *finder, LocalState *state)
{
    const Call *call = state_rank(state)->call;
    for (const Open *open = state->open; open < state->open + state->open_count; open++) {
        if (open->awaited == NO_INDEX)
            continue;
        const Row *row = open->posting->call->row;
        if (row_has(row, ROLE_DESTINATION) &&
            (finder->unfolder->has_matched_probes || row_has(row, ROLE_SOURCE)))
            unfolder_refuse(finder->unfolder, call->location,
                            "%s may find the transfer of %s half done", call->row->name, row->name);
        if (finder->unfolder->refusal)
            return false;
        bool is_late = posting_is_finished(open->posting);
        g_array_set_size(finder->links, 0);
        links_add(finder->links, LINK_TAKES, open->posting->token);
        offer_rank_step(finder, state, is_late ? STEP_GO_ON : STEP_CANCEL,
                        (Choice){.kind = CHOOSE_CANCEL});
        return is_late;
    }
    unfolder_refuse(finder->unfolder, call->location,
                    "%s names an operation that has posted nothing", call->row->name);
    return false;
}

/* Adds the tokens of the request at a position, or with NO_INDEX of all; false if one is not
 * finished. */
static bool link_finished(Finder *finder, const LocalState *state, uint32_t position)
{
    for (const Open *open = state->open; open < state->open + state->open_count; open++) {
        if (open->awaited == NO_INDEX || (position != NO_INDEX && open->awaited != position))
            continue;
        if (!posting_is_finished(open->posting))
            return false;
        links_add(finder->links, LINK_TAKES, open->posting->token);
    }
    return true;
}

/* Whether the request can finish at all: a partitioned send has no posting until it is ready. */
static bool is_under_way(const Rank *rank, uint32_t request)
{
    return request != NO_INDEX && rank_request(rank, request)->is_active &&
           rank_request(rank, request)->unready == 0;
}

static void add_subsets(Finder *finder, LocalState *state, const GArray *finished)
{
    const Rank *rank = state_rank(state);
    if (finished->len > MAX_SUBSET_REQUESTS)
        unfolder_refuse(finder->unfolder, rank->call->location,
                        "%s may return any subset of more than %d requests", rank->call->row->name,
                        MAX_SUBSET_REQUESTS);
    for (uint32_t subset = 1; !finder->unfolder->refusal && subset < 1U << finished->len;
         subset++) {
        /* The explorer counts only the requests that the rank knows to have finished. */
        Choice choice = {.kind = CHOOSE_COMPLETE};
        for (guint i = 0, known = 0; i < finished->len; i++) {
            uint32_t position = g_array_index(finished, uint32_t, i);
            if (subset >> i & 1) {
                link_finished(finder, state, position);
                choice.subset |= 1ULL << known++;
            } else {
                known += request_is_finished(rank_request(rank, rank->call->requests[position]));
            }
        }
        offer_rank_step(finder, state, STEP_COMPLETE, choice);
    }
}

static void add_single_completions(Finder *finder, LocalState *state)
{
    const Rank *rank = state_rank(state);
    g_autoptr(GArray) finished = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < rank->call->request_count; i++) {
        if (is_under_way(rank, rank->call->requests[i]) && link_finished(finder, state, i)) {
            g_array_append_val(finished, i);
            if (rank->call->row->form == COMPLETE_ANY)
                offer_rank_step(finder, state, STEP_COMPLETE,
                                (Choice){CHOOSE_COMPLETE, .first = i});
        }
        g_array_set_size(finder->links, 0);
    }
    if (rank->call->row->form == COMPLETE_SOME)
        add_subsets(finder, state, finished);
}

static bool add_completions(Finder *finder, LocalState *state)
{
    const Rank *rank = state_rank(state);
    const Row *row = rank->call->row;
    g_array_set_size(finder->links, 0);
    bool has_all = link_finished(finder, state, NO_INDEX);
    if (row->form == COMPLETE_ANY || row->form == COMPLETE_SOME) {
        g_array_set_size(finder->links, 0);
        if (has_all || finder->wants_all)
            add_single_completions(finder, state);
        return has_all;
    }
    const uint32_t *requests;
    for (uint32_t i = has_all ? requests_awaited(rank, &requests) : 0; i-- > 0;)
        has_all &= requests[i] == NO_INDEX || rank_request(rank, requests[i])->unready == 0;
    if (has_all)
        offer_rank_step(finder, state, row->flags & ROW_POLLS ? STEP_COMPLETE : STEP_GO_ON,
                        (Choice){.kind = CHOOSE_COMPLETE});
    return has_all;
}

static bool add_rank_steps(Finder *finder, LocalState *leader)
{
    bool is_closed = true;
    for (LocalState *state = leader; state; state = state->next_in_spin) {
        const Rank *rank = state_rank(state);
        g_array_set_size(finder->links, 0);
        if (rank->status == RANK_RUNNING)
            offer_rank_step(finder, state, STEP_GO_ON, (Choice){0});
        else if (rank->status != RANK_WAITING)
            return false;
        else if (rank->call->row->primitive == DO_PROBE)
            is_closed &= add_probes(finder, state);
        else if (rank->call->row->primitive == DO_CANCEL)
            is_closed &= add_cancellation(finder, state);
        else
            is_closed &= add_completions(finder, state);
        offer(finder, state->miss);
    }
    return is_closed;
}

static bool all_advance(const GPtrArray *steps)
{
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = steps->pdata[i];
        if (step->to->leader->depth <= step->from->leader->depth)
            return false;
    }
    return true;
}

void steps_find(Unfolder *unfolder, uint32_t *first, GPtrArray *steps)
{
    uint32_t size = unfolder->request->size;
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    Finder finder = {unfolder, false, steps, links};
    for (uint32_t tried = 0; tried < size; tried++, *first = (*first + 1) % size) {
        g_ptr_array_set_size(steps, 0);
        add_library_steps(&finder, unfolder->at[*first]);
        if (steps->len > 0 ||
            (add_rank_steps(&finder, unfolder->at[*first]) && steps->len > 0 && all_advance(steps)))
            return;
    }
    g_ptr_array_set_size(steps, 0);
    finder.wants_all = true;
    for (uint32_t rank = 0; rank < size; rank++) {
        add_library_steps(&finder, unfolder->at[rank]);
        add_rank_steps(&finder, unfolder->at[rank]);
    }
}
