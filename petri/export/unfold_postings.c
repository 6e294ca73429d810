/* What a rank has posted in a step, as places. MPI's order of matching is kept by naming, in each
 * posting, the earlier ones that its rank could not know to have finished. */
#include "petri/export/unfolder.h"

bool call_makes_contexts(const Call *call)
{
    return call->is_plan || row_has(call->row, ROLE_NEW_HANDLE);
}

uint32_t unclaimed_position(const Rank *receiver, uint32_t nth)
{
    uint32_t position = 0;
    while (position < receiver->inbox->len &&
           (rank_message(receiver, position)->claim != 0 || nth-- > 0))
        position++;
    return position;
}

static uint64_t mix_data(uint64_t key, const Data *data)
{
    for (uint32_t i = 0; i < data_region_count(data); i++) {
        Region region = data_region(data, i);
        key = mix(mix_value(key, region.count), region.type ? region.type->hash : 0);
    }
    return key;
}

static uint64_t mix_payload(Unfolder *unfolder, uint64_t key, const Object *payload)
{
    return mix(key, payload ? object_hash((Object *)payload, &unfolder->machine->steps).exact : 0);
}

/* The call's own hash has its arguments, but not what they point to. */
static uint64_t posting_key(Unfolder *unfolder, const LocalState *state, const Posting *posting)
{
    const Call *call = posting->call;
    uint64_t key = mix(mix(call->hash.exact, posting->kind), call->communicator->context);
    key = mix_payload(unfolder, mix_data(mix_data(key, &call->send), &call->receive),
                      posting->payload);
    for (uint32_t i = 0; i < posting->earlier_count; i++)
        key = mix(key, posting->earlier[i]->pending.key);
    if (posting->kind != POSTED_JOIN)
        return key;
    for (uint32_t i = 0; i < call->payload_count; i++)
        key = mix_payload(unfolder, key, call->payloads[i]);
    for (uint32_t i = 0; i < call->arc_count; i++)
        key = mix(mix(key, call->arcs[i].from), call->arcs[i].to);
    key = mix(mix_value(mix_value(key, call->colour), call->key), call->agreed);
    key = mix(mix_value(key, call->combiner.function), call->group ? call->group->hash : 0);
    return mix(key, call_makes_contexts(call) ? state->made : 0);
}

static bool may_compete(const Posting *a, const Posting *b)
{
    const Call *x = a->call, *y = b->call;
    if (a->kind != b->kind || x->communicator->context != y->communicator->context)
        return false;
    if (a->kind == POSTED_RECEIVE)
        return x->source == y->source || x->source == ANY_SOURCE || y->source == ANY_SOURCE;
    return a->kind == POSTED_JOIN || x->destination == y->destination;
}

static bool has_same_envelope(const Posting *a, const Posting *b)
{
    const Call *x = a->call, *y = b->call;
    if (a->kind == POSTED_RECEIVE)
        return x->source == y->source && value_equal(x->receive_tag, y->receive_tag);
    return a->kind == POSTED_JOIN || value_equal(x->send_tag, y->send_tag);
}

/* Of those with one envelope the latest stands for all, since it waits for the others itself;
 * unless it may be cancelled. */
static void find_earlier(Unfolder *unfolder, const Posting *posting, const GArray *open,
                         GPtrArray *earlier)
{
    for (guint i = open->len; i-- > 0;) {
        const Open *other = &g_array_index(open, Open, i);
        bool is_needed = other->claim == 0 && may_compete(other->posting, posting);
        for (guint j = 0; is_needed && !unfolder->has_cancellations && j < earlier->len; j++)
            is_needed = !has_same_envelope(earlier->pdata[j], other->posting);
        if (is_needed)
            g_ptr_array_add(earlier, other->posting);
        unfolder->machine->steps += 1 + earlier->len / 4;
    }
}

/* A posting that another still waits for must not be posted anew. */
static bool is_in_use(const GArray *open, const Posting *posting)
{
    for (guint i = 0; i < open->len; i++) {
        const Posting *other = g_array_index(open, Open, i).posting;
        if (other == posting)
            return true;
        for (uint32_t j = 0; j < other->earlier_count; j++)
            if (other->earlier[j] == posting)
                return true;
    }
    return false;
}

static Posting *intern_posting(Unfolder *unfolder, const LocalState *state, const GArray *open,
                               Posting draft)
{
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    find_earlier(unfolder, &draft, open, earlier);
    draft.earlier = (Posting **)earlier->pdata;
    draft.earlier_count = earlier->len;
    uint64_t key = posting_key(unfolder, state, &draft);
    Posting *posting;
    while ((posting = g_hash_table_lookup(unfolder->postings, GSIZE_TO_POINTER(key))) &&
           is_in_use(open, posting))
        key = mix(key, 1);
    if (posting)
        return posting;
    posting = arena_copy(unfolder->arena, &draft, sizeof draft);
    posting->earlier = arena_copy(unfolder->arena, earlier->pdata, earlier->len * sizeof(void *));
    posting->pending = (Stage){.key = key, .posting = posting};
    call_ref(posting->call);
    object_ref(posting->payload);
    if (posting->poster)
        posting->poster->references++;
    g_hash_table_insert(unfolder->postings, GSIZE_TO_POINTER(key), posting);
    return posting;
}

void posting_free(void *data)
{
    Posting *posting = data;
    call_unref(posting->call);
    object_unref(posting->payload);
    if (posting->poster)
        rank_unref(posting->poster);
}

Stage *posting_finished(Unfolder *unfolder, Posting *posting, const Posting *message,
                        const Meeting *meeting)
{
    uint64_t key = mix(posting->pending.key + 1, message   ? message->pending.key
                                                 : meeting ? meeting->key
                                                           : 0);
    Stage *stage = g_hash_table_lookup(unfolder->stages, GSIZE_TO_POINTER(key));
    if (!stage) {
        stage = arena_copy(unfolder->arena, &(Stage){key, posting, message, meeting, NULL},
                           sizeof *stage);
        g_hash_table_insert(unfolder->stages, GSIZE_TO_POINTER(key), stage);
    }
    return stage;
}

typedef struct {
    Unfolder *unfolder;
    LocalState *state;
    GArray *open, *links;
    GHashTable *awaited; /* request -> 1 + its position among those of the rank's call */
} Collector;

/* The open postings of one queue are in its order. `next` is where to look for that of the next
 * element; past their end, the element is new. */
static void collect(Collector *collector, guint *next, Posting draft, uint32_t request)
{
    GArray *open = collector->open;
    for (; *next < open->len; ++*next) {
        const Open *known = &g_array_index(open, Open, *next);
        if (known->claim == 0 && known->posting->kind == draft.kind &&
            (draft.kind != POSTED_SEND ||
             send_destination(known->posting->call) == send_destination(draft.call)))
            break;
    }
    if (*next == open->len) {
        const Call *call = draft.call;
        Value tag = draft.kind == POSTED_SEND ? call->send_tag : call->receive_tag;
        if (draft.kind != POSTED_JOIN && !value_is_known(tag) &&
            !(call->row->flags & ROW_BY_CONTRACT))
            unfolder_refuse(collector->unfolder, call->location,
                            "the tag of %s could not be followed", call->row->name);
        collector->state->made += draft.kind == POSTED_JOIN && call_makes_contexts(call);
        Open added = {.posting =
                          intern_posting(collector->unfolder, collector->state, open, draft)};
        g_array_append_val(open, added);
        links_add(collector->links, LINK_GIVES, &added.posting->pending);
    }
    g_array_index(open, Open, (*next)++).awaited =
        GPOINTER_TO_UINT(g_hash_table_lookup(collector->awaited, GUINT_TO_POINTER(request))) - 1;
}

static void collect_receives(Collector *collector, const Rank *rank)
{
    for (guint i = 0, next = 0; i < rank->receives->len; i++) {
        const Handle *handle = rank_handle(rank, rank_receive(rank, i));
        Call *call = handle->request.call;
        if (handle->state == STATE_RELEASED && region_bytes(call->receive.whole) != 0)
            unfolder_refuse(collector->unfolder, call->location,
                            "the request of %s is freed, so no call says when its data arrives",
                            call->row->name);
        collect(collector, &next, (Posting){POSTED_RECEIVE, .call = call}, rank_receive(rank, i));
    }
}

/* A message that a probe has taken finishes when the rank has received it. */
static void end_claims(Collector *collector, const Rank *rank)
{
    for (guint i = collector->open->len; i-- > 0;) {
        const Open *open = &g_array_index(collector->open, Open, i);
        bool is_gone = open->claim != 0;
        for (guint j = 0; is_gone && j < rank->inbox->len; j++)
            is_gone = rank_message(rank, j)->claim != open->claim;
        if (!is_gone)
            continue;
        links_add(collector->links, LINK_GIVES,
                  posting_finished(collector->unfolder, open->posting, NULL, NULL));
        g_array_remove_index(collector->open, i);
    }
}

void postings_collect(Unfolder *unfolder, LocalState *state, GArray *open, GArray *links)
{
    const Marking *marking = state->marking;
    Rank *rank = marking->ranks[state->rank];
    g_autoptr(GHashTable) awaited = g_hash_table_new(NULL, NULL);
    const uint32_t *requests;
    for (uint32_t i = rank->status == RANK_WAITING ? requests_awaited(rank, &requests) : 0;
         i-- > 0;)
        if (requests[i] != NO_INDEX)
            g_hash_table_insert(awaited, GUINT_TO_POINTER(requests[i]), GUINT_TO_POINTER(i + 1));

    Collector collector = {unfolder, state, open, links, awaited};
    end_claims(&collector, rank);
    for (uint32_t peer = 0; peer < marking->size; peer++) {
        for (guint i = 0, next = 0; i < marking->ranks[peer]->inbox->len; i++) {
            const Message *message = rank_message(marking->ranks[peer], i);
            if (message->claim == 0)
                collect(&collector, &next,
                        (Posting){POSTED_SEND, message->call, .payload = message->payload},
                        message->request);
        }
    }
    collect_receives(&collector, rank);
    for (guint i = 0, next = 0; i < marking->rounds->len; i++) {
        const Round *round = marking->rounds->pdata[i];
        const Participant *own = &round->members[round->first];
        if (round->joined > 0)
            collect(&collector, &next, (Posting){POSTED_JOIN, own->call, .poster = rank},
                    own->request);
    }
}
