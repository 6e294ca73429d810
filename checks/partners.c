/* An observer that reports nothing: it notes which calls match, meet and complete each other. */
#include "checks/partners.h"

#include "checks/observers.h"

#include <string.h>

struct Partners {
    GPtrArray *calls;
    GHashTable *by_place; /* a set of the same */
};

static guint hash_call(const void *pointer)
{
    const Location *location = &((const PartnerCall *)pointer)->location;
    return location->line * 257 + location->column;
}

/* A macro may put several calls at one place, and a template one call into several functions. */
static gboolean is_same_call(const void *left, const void *right)
{
    const PartnerCall *a = left, *b = right;
    return location_equal(a->location, b->location) && strcmp(a->function, b->function) == 0;
}

static void call_free(void *pointer)
{
    g_array_unref(((PartnerCall *)pointer)->partners);
    g_free(pointer);
}

Partners *partners_new(void)
{
    Partners *partners = g_new(Partners, 1);
    *partners = (Partners){g_ptr_array_new_with_free_func(call_free),
                           g_hash_table_new(hash_call, is_same_call)};
    return partners;
}

void partners_free(Partners *partners)
{
    g_hash_table_unref(partners->by_place);
    g_ptr_array_unref(partners->calls);
    g_free(partners);
}

static PartnerCall *partners_call(Partners *partners, const char *function,
                                  const Location *location)
{
    PartnerCall wanted = {.function = function, .location = *location};
    PartnerCall *call = g_hash_table_lookup(partners->by_place, &wanted);
    if (call)
        return call;
    call = g_memdup2(&wanted, sizeof wanted);
    call->function = g_intern_string(function);
    call->partners = g_array_new(false, false, sizeof(Partner));
    g_hash_table_add(partners->by_place, call);
    g_ptr_array_add(partners->calls, call);
    return call;
}

const GPtrArray *partners_calls(const Partners *partners)
{
    return partners->calls;
}

static Partner *partner_of(PartnerCall *call, Relation relation, const PartnerCall *other)
{
    for (guint i = 0; i < call->partners->len; i++) {
        Partner *partner = &g_array_index(call->partners, Partner, i);
        if (partner->relation == relation && partner->other == other)
            return partner;
    }
    g_array_append_val(call->partners, ((Partner){relation, other, .process_count = UINT32_MAX}));
    return &g_array_index(call->partners, Partner, call->partners->len - 1);
}

static void note_ranks(Partner *partner, uint32_t size, const RankPair *pair)
{
    if (size < partner->process_count) {
        partner->process_count = size;
        partner->pair_count = 0;
    }
    if (!pair || size > partner->process_count || partner->pair_count > LISTED_RANK_PAIRS)
        return;
    for (uint32_t i = 0; i < partner->pair_count; i++)
        if (partner->pairs[i].from == pair->from && partner->pairs[i].to == pair->to)
            return;
    if (partner->pair_count++ < LISTED_RANK_PAIRS)
        partner->pairs[partner->pair_count - 1] = *pair;
}

static void relate(Partners *partners, const Event *event, Relation relation, const Call *other,
                   Relation reverse)
{
    PartnerCall *ours = partners_call(partners, event->call->row->name, event->call->location);
    PartnerCall *theirs = partners_call(partners, other->row->name, other->location);
    RankPair message = {other->rank, event->call->rank};
    const RankPair *pair = event->message ? &message : NULL;
    ours->is_reached = theirs->is_reached = true;
    note_ranks(partner_of(ours, relation, theirs), event->marking->size, pair);
    note_ranks(partner_of(theirs, reverse, ours), event->marking->size, pair);
}

static void relate_members(Partners *partners, const Event *event)
{
    const Location *last = NULL;
    for (uint32_t i = 0; i < event->round->communicator->members->size; i++) {
        const Call *other = event->round->members[i].call;
        if (!other || i == event->call->own || other->location == last)
            continue;
        last = other->location;
        relate(partners, event, RELATION_MEETS, other, RELATION_MEETS);
    }
}

static void relate_requests(Partners *partners, const Event *event)
{
    const Rank *rank = event->marking->ranks[event->rank];
    for (uint32_t i = 0; i < event->call->request_count; i++) {
        uint32_t index = event->call->requests[i];
        const Request *request = index == NO_INDEX ? NULL : rank_request(rank, index);
        if (request && request->call && request->is_active)
            relate(partners, event, RELATION_COMPLETES, request->call, RELATION_COMPLETED_BY);
    }
}

void observe_partners(Explorer *explorer, const Event *event)
{
    Partners *partners = explorer_observer_data(explorer);
    if (!partners)
        return;
    if (event->kind == EVENT_MATCH)
        relate(partners, event, RELATION_RECEIVES_FROM, event->other, RELATION_SENDS_TO);
    else if (event->kind == EVENT_PROBE)
        relate(partners, event, RELATION_PROBES, event->other, RELATION_PROBED_BY);
    else if (event->kind == EVENT_JOIN)
        relate_members(partners, event);
    else if (event->kind == EVENT_START)
        relate(partners, event, RELATION_STARTS, event->other, RELATION_STARTED_BY);
    else if (event->kind == EVENT_CALL && event->call->row->primitive == DO_COMPLETE)
        relate_requests(partners, event);
}

void partners_add_calls(Partners *partners, Net *net)
{
    for (guint i = 0; i < net_calls(net)->len; i++) {
        const Place *place = net_calls(net)->pdata[i];
        const Row *row = place->row;
        if (!row || !(row->primitive == DO_TRANSFER || row->primitive == DO_PROBE ||
                      row->primitive == DO_COMPLETE || row->primitive == DO_START ||
                      row->primitive == DO_COLLECTIVE))
            continue;
        Location location = instruction_location(place->function, place->instruction);
        partners_call(partners, row->name, &location)->is_reached |= place->is_reached;
    }
}
