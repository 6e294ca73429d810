/* Copying, dropping and hashing markings. */
#include "petri/marking.h"

#include "petri/ledger.h"

void message_clear(Message *message)
{
    call_unref(message->call);
    object_unref(message->payload);
    clock_unref(message->clock);
}

void request_set_ready(Request *request, uint8_t *ready)
{
    if (request->ready)
        g_rc_box_release(request->ready);
    request->ready = ready;
}

void request_forget(Request *request)
{
    request_set_ready(request, NULL);
    call_unref(request->call);
    clock_unref(request->learned);
    clock_unref(request->known);
    *request = (Request){0};
}

Rank *rank_new(Process *process)
{
    Rank *rank = g_new(Rank, 1);
    *rank = (Rank){.references = 1,
                   .process = process,
                   .handles = g_array_new(false, true, sizeof(Handle)),
                   .inbox = g_array_new(false, false, sizeof(Message)),
                   .receives = g_array_new(false, false, sizeof(uint32_t))};
    return rank;
}

static Rank *rank_clone(Machine *machine, const Rank *rank)
{
    Rank *clone = g_memdup2(rank, sizeof *rank);
    clone->references = 1;
    clone->process = process_clone(machine, rank->process);
    clone->handles = g_array_copy(rank->handles);
    clone->ledger = ledger_clone(rank->ledger, &machine->steps);
    clone->inbox = g_array_copy(rank->inbox);
    clone->sharing = sharing_clone(machine, rank->sharing);
    clone->attributes = rank->attributes ? g_array_copy(rank->attributes) : NULL;
    clone->receives = g_array_copy(rank->receives);
    call_ref(rank->call);
    clock_ref(rank->clock);
    for (guint i = 0; i < rank->handles->len; i++) {
        call_ref(rank_request(rank, i)->call);
        clock_ref(rank_request(rank, i)->learned);
        clock_ref(rank_request(rank, i)->known);
        if (rank_request(rank, i)->ready)
            rank_request(clone, i)->ready = g_rc_box_acquire(rank_request(rank, i)->ready);
    }
    for (guint i = 0; i < rank->inbox->len; i++) {
        call_ref(rank_message(rank, i)->call);
        object_ref(rank_message(rank, i)->payload);
        clock_ref(rank_message(rank, i)->clock);
    }
    machine->steps += 64 + 4 * (rank->handles->len + rank->inbox->len);
    return clone;
}

void rank_unref(Rank *rank)
{
    if (--rank->references > 0)
        return;
    for (guint i = 0; i < rank->handles->len; i++)
        request_forget(rank_request(rank, i));
    for (guint i = 0; i < rank->inbox->len; i++)
        message_clear(rank_message(rank, i));
    g_array_unref(rank->handles);
    ledger_free(rank->ledger);
    sharing_free(rank->sharing);
    g_array_unref(rank->inbox);
    if (rank->attributes)
        g_array_unref(rank->attributes);
    g_array_unref(rank->receives);
    call_unref(rank->call);
    clock_unref(rank->clock);
    process_free(rank->process);
    g_free(rank);
}

void round_unref(Round *round)
{
    if (--round->references > 0)
        return;
    for (uint32_t i = 0; i < round->communicator->members->size; i++) {
        call_unref(round->members[i].call);
        clock_unref(round->members[i].clock);
    }
    clock_unref(round->known);
    g_free(round);
}

Marking *marking_clone(Machine *machine, const Marking *marking)
{
    Marking *clone = g_memdup2(marking, sizeof *marking);
    clone->ranks = (Rank **)g_memdup2((void *)marking->ranks, marking->size * sizeof(Rank *));
    clone->rounds = g_ptr_array_copy(marking->rounds, NULL, NULL);
    for (uint32_t i = 0; i < clone->size; i++)
        clone->ranks[i]->references++;
    for (guint i = 0; i < clone->rounds->len; i++)
        ((Round *)clone->rounds->pdata[i])->references++;
    machine->steps += 16 + clone->size + clone->rounds->len;
    return clone;
}

void marking_free(Marking *marking)
{
    for (uint32_t i = 0; i < marking->size; i++)
        rank_unref(marking->ranks[i]);
    g_free((void *)marking->ranks);
    for (guint i = 0; i < marking->rounds->len; i++)
        round_unref(marking->rounds->pdata[i]);
    g_ptr_array_unref(marking->rounds);
    g_free(marking->history);
    g_free(marking);
}

Rank *marking_rank(Machine *machine, Marking *marking, uint32_t rank)
{
    if (marking->ranks[rank]->references > 1) {
        marking->ranks[rank]->references--;
        marking->ranks[rank] = rank_clone(machine, marking->ranks[rank]);
    }
    marking->ranks[rank]->is_hashed = false;
    return marking->ranks[rank];
}

Round *marking_round(Machine *machine, Marking *marking, uint32_t index)
{
    Round *round = marking->rounds->pdata[index];
    if (round->references == 1)
        return round;
    uint32_t size = round->communicator->members->size;
    round->references--;
    round = g_memdup2(round, sizeof *round + size * sizeof(Participant));
    round->references = 1;
    clock_ref(round->known);
    for (uint32_t i = 0; i < size; i++) {
        call_ref(round->members[i].call);
        clock_ref(round->members[i].clock);
    }
    machine->steps += size;
    return marking->rounds->pdata[index] = round;
}

static void hash_handle(Hash *hash, const Handle *handle)
{
    const Request *request = &handle->request;
    hash_word(hash, handle->kind << 16 | handle->state << 8 | request->owns_buffers << 5 |
                        request->is_active << 4 | request->sends << 3 | request->receives << 2 |
                        request->joins << 1 | request->was_missed);
    hash_word(hash, handle->communicator ? handle->communicator->context
                    : handle->group      ? handle->group->hash
                    : handle->type       ? handle->type->hash
                                         : handle->combiner.function.bits);
    if (request->call) {
        hash_part(hash, request->call->hash);
        hash_word(hash, request->status.source);
        hash_value(hash, request->status.tag);
        hash_value(hash, request->status.bytes);
        for (uint32_t i = 0; request->ready && i < request->call->partition_count; i++)
            hash_word(hash, request->ready[i]);
    }
}

static Hash rank_hash(Machine *machine, Rank *rank)
{
    if (rank->is_hashed)
        return rank->hash;
    Hash hash = rank->status == RANK_DONE ? (Hash){0} : process_hash(machine, rank->process);
    hash_word(&hash, rank->status << 8 | rank->library.state);
    hash_word(&hash, rank->place ? rank->place->number : 0);
    ledger_hash(rank->ledger, &hash, &machine->steps);
    sharing_hash(machine, rank->sharing, &hash);
    for (guint i = 0; i < rank->handles->len; i++) {
        const Handle *handle = rank_handle(rank, i);
        if (handle->state != STATE_RELEASED || handle->request.call) {
            hash_word(&hash, i);
            hash_handle(&hash, handle);
        }
    }
    for (guint i = 0; i < rank->receives->len; i++)
        hash_word(&hash, rank_receive(rank, i));

    for (const Occupant *sent = rank->occupants; sent; sent = sent->earlier)
        if (!clock_knows(rank->clock, sent->received))
            hash_word(&hash, mix(sent->received.actor, sent->bytes));

    for (guint i = 0; rank->attributes && i < rank->attributes->len; i++)
        hash_value(&hash, g_array_index(rank->attributes, Attribute, i).value);

    /* Only the order of the messages from one sender matters. */
    Hash inbox = {0};
    for (guint i = 0; i < rank->inbox->len; i++) {
        const Message *message = rank_message(rank, i);
        Hash one = message->call->hash;
        uint32_t earlier = 0;
        for (guint j = 0; j < i; j++)
            earlier += rank_message(rank, j)->call->rank == message->call->rank;
        hash_word(&one, (uint64_t)earlier << 32 | message->request);
        hash_word(&one,
                  (uint64_t)message->claim << 2 | (message->stall != 0) << 1 | message->was_missed);
        if (message->payload)
            hash_part(&one, object_hash(message->payload, &machine->steps));
        inbox.exact += one.exact;
        inbox.blind += one.blind;
        machine->steps += 4 + i / 4;
    }
    hash_part(&hash, inbox);
    machine->steps += 16 + 2 * rank->handles->len;
    rank->is_hashed = true;
    return rank->hash = hash;
}

Hash marking_hash(Machine *machine, const Marking *marking)
{
    Hash hash = {0};
    for (uint32_t i = 0; i < marking->size; i++)
        hash_part(&hash, rank_hash(machine, marking->ranks[i]));
    for (guint i = 0; i < marking->rounds->len; i++) {
        const Round *round = marking->rounds->pdata[i];
        hash_word(&hash, round->communicator->context + round->has_stalled);
        for (uint32_t j = 0; j < round->communicator->members->size; j++) {
            hash_part(&hash, round->members[j].call ? round->members[j].call->hash : (Hash){0});
            hash_word(&hash, round->members[j].request);
            for (uint32_t k = 0;
                 round->members[j].call && k < round->members[j].call->payload_count; k++)
                if (round->members[j].call->payloads[k])
                    hash_part(&hash,
                              object_hash(round->members[j].call->payloads[k], &machine->steps));
        }
        machine->steps += round->communicator->members->size;
    }
    if (marking->ranks[0]->sharing)
        hash_word(&hash, touches_hash(machine, marking));
    machine->steps += marking->size;
    return hash;
}
