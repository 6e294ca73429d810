/* type-mismatch, truncation and unmatched-message: a message against its receive, or without one.
 */
#include "checks/observers.h"

static Finding *at_receive(Explorer *explorer, const Event *event, Group group, const char *sent,
                           const char *verb, const char *expected)
{
    const Call *receive = event->call, *send = event->other;
    Finding *finding = witness_finding(explorer, event, group, receive->location,
                                       "rank %u sends %s, but the %s of rank %u %s %s", send->rank,
                                       sent, receive->row->name, receive->rank, verb, expected);
    note_callers(explorer, finding, receive);
    NOTE(explorer, finding, send->location, "the message comes from this %s", send->row->name);
    return finding;
}

static bool check_signature(Explorer *explorer, const Event *event)
{
    Region sent = event->other->send.whole, room = event->call->receive.whole;
    SignatureClash clash;
    if (!sent.type || !room.type ||
        !signatures_clash(sent.type, region_count(sent), room.type, region_count(room), &clash))
        return false;
    const char *sent_text, *room_text;
    clash_texts(explorer_arena(explorer), sent, room, &clash, &sent_text, &room_text);
    Finding *finding =
        at_receive(explorer, event, GROUP_TYPE_MISMATCH, sent_text, "expects", room_text);
    NOTE(explorer, finding, event->call->location,
         "MPI does not convert between datatypes, and most libraries do not check; use the same "
         "one on both sides");
    explorer_report(explorer, finding, REPORT_FATAL);
    return true;
}

void question_lengths(Explorer *explorer, const Call *call, Region sent, unsigned predicate,
                      Region expected)
{
    Machine *machine = explorer_machine(explorer);
    if (sent.count.kind != VALUE_INPUT || expected.count.kind != VALUE_INPUT || !sent.type ||
        !expected.type || sent.type->size != expected.type->size ||
        sent.count.ref == expected.count.ref)
        return;
    inputs_follow(machine->inputs,
                  value_compare(machine, predicate, INT64, sent.count, expected.count),
                  CONDITION_LOOP, mix(call->place->number, predicate));
}

static bool check_length(Explorer *explorer, const Event *event)
{
    int64_t sent = region_bytes(event->other->send.whole),
            room = region_bytes(event->call->receive.whole);
    bool must_fill = event->call->partition_count > 0 && sent >= 0;
    if (room < 0 || sent == room || (sent < room && !must_fill)) {
        question_lengths(explorer, event->call, event->other->send.whole,
                         COMPARE_LESS | COMPARE_EQUAL | COMPARE_SIGNED, event->call->receive.whole);
        return false;
    }
    Arena *arena = explorer_arena(explorer);
    Finding *finding = at_receive(
        explorer, event, sent > room ? GROUP_TRUNCATION : GROUP_TYPE_MISMATCH,
        region_text(arena, event->other->send.whole), sent > room ? "has room for only" : "expects",
        region_text(arena, event->call->receive.whole));
    NOTE(
        explorer, finding, event->call->location, "%s",
        must_fill
            ? "the two sides of a partitioned transfer must have the same total size"
            : "a receive's count is the most that it accepts; raise it, or ask for the length with "
              "MPI_Probe and MPI_Get_count");
    /* The error of a nonblocking receive comes out of a later call, whose result may be tested. */
    bool is_expected = explorer_error_is_expected(explorer, event->call) ||
                       (row_has(event->call->row, ROLE_NEW_REQUEST) &&
                        event->marking->ranks[event->rank]->has_error_mode);
    if (is_expected)
        machine_bound(explorer_machine(explorer), "%s returns an error at %s",
                      event->call->row->name,
                      machine_place(explorer_machine(explorer), *event->call->location));
    explorer_report(explorer, is_expected ? NULL : finding, REPORT_FATAL);
    return true;
}

static void check_ready_mode(Explorer *explorer, const Event *event)
{
    const Call *send = event->other;
    const Clock *known = event->message->clock;
    if (send->row->form != SEND_READY || !known || clock_knows(known, event->request->started) ||
        explorer_has_finding(explorer, send->location))
        return;
    Finding *finding =
        witness_finding(explorer, event, GROUP_UNSAFE_SEND, send->location,
                        "rank %u may call %s before rank %u has posted the matching receive",
                        send->rank, send->row->name, event->rank);
    NOTE(explorer, finding, event->call->location, "nothing makes this %s come first",
         event->call->row->name);
    NOTE(explorer, finding, send->location,
         "a ready send needs its receive to be posted already; synchronise first, or use MPI_Send");
    explorer_report(explorer, finding, 0);
}

static void check_unmatched(Explorer *explorer, const Event *event)
{
    for (uint32_t index = 0; index < event->marking->size; index++) {
        const Rank *rank = event->marking->ranks[index];
        for (guint i = 0; i < rank->inbox->len; i++) {
            const Call *send = rank_message(rank, i)->call;
            if (explorer_has_finding(explorer, send->location))
                continue;
            Finding *finding =
                witness_finding(explorer, event, GROUP_UNMATCHED_MESSAGE, send->location,
                                "rank %u sends a message with %s that rank %u never receives",
                                send->rank, tag_text(explorer, send->send_tag), index);
            note_callers(explorer, finding, send);
            if (rank->library.moved.at)
                NOTE(explorer, finding, rank->library.moved.at,
                     "rank %u gets here without a matching receive", index);
            NOTE(explorer, finding, send->location,
                 "a small message is usually buffered and lost in silence, while a large one makes "
                 "the sender hang; "
                 "add the receive, or do not send");
            explorer_report(explorer, finding, REPORT_NEEDS_ALL);
        }
    }
}

/* One whose request the program still holds is the life cycle's to report. */
static void check_freed_receives(Explorer *explorer, const Event *event)
{
    for (uint32_t index = 0; index < event->marking->size; index++) {
        const Rank *rank = event->marking->ranks[index];
        for (guint i = 0; i < rank->receives->len; i++) {
            const Handle *handle = rank_handle(rank, rank_receive(rank, i));
            const Call *receive = handle->request.call;
            if (handle->state != STATE_RELEASED ||
                explorer_has_finding(explorer, receive->location))
                continue;
            Finding *finding = witness_finding(explorer, event, GROUP_REQUEST, receive->location,
                                               "rank %u frees the request of this %s, and no "
                                               "message ever matches it",
                                               index, receive->row->name);
            note_callers(explorer, finding, receive);
            NOTE(explorer, finding, receive->location,
                 "freeing does not withdraw a receive; call MPI_Cancel first");
            explorer_report(explorer, finding, REPORT_NEEDS_ALL);
        }
    }
}

void observe_messages(Explorer *explorer, const Event *event)
{
    if (event->kind == EVENT_TERMINATED) {
        check_unmatched(explorer, event);
        check_freed_receives(explorer, event);
    } else if (event->kind == EVENT_MATCH && !check_signature(explorer, event) &&
               !check_length(explorer, event)) {
        check_ready_mode(explorer, event);
    }
}
