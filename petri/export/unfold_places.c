/* The steps that were found, as the places, transitions and arcs of an ordinary net. */
#include "petri/export/unfolder.h"
#include "petri/wording.h"

typedef struct {
    Unfolder *unfolder;
    NetDescription *net;
    NetNode **done;     /* by rank */
    NetNode *job_ended; /* or NULL */
    GPtrArray *running; /* the states that have a control place */
} Writer;

static const char *new_id(const Writer *writer, const char *stem)
{
    return arena_printf(writer->net->arena, "%s_%u", stem, writer->net->nodes->len);
}

static NetNode *add_place(Writer *writer, NodeKind kind, const char *stem, const char *label,
                          const Location *where)
{
    NetNode node = {kind, new_id(writer, stem), .label = label};
    if (where && where->file) {
        node.location = *where;
        node.label = arena_printf(writer->net->arena, "%s\n%s", label,
                                  description_spot(writer->net, *where));
    }
    return description_add_node(writer->net, node);
}

static NetNode *control_place(Writer *writer, LocalState *state)
{
    state = state->leader;
    const Rank *rank = state_rank(state);
    if (rank->status == RANK_DONE || rank->status == RANK_FAILED)
        return writer->done[state->rank];
    if (state->node)
        return state->node;
    Arena *arena = writer->net->arena;
    const Call *call = rank->call;
    state->node =
        add_place(writer, NODE_CONTROL, arena_printf(arena, "rank%u", state->rank),
                  call ? arena_printf(arena, "rank %u in %s", state->rank, call->row->name)
                       : arena_printf(arena, "rank %u starts", state->rank),
                  call ? call->location : NULL);
    state->node->cluster = writer->net->clusters->pdata[state->rank];
    state->node->wants_source = call != NULL;
    state->node->initial_tokens = state == writer->unfolder->starts[state->rank];
    g_ptr_array_add(writer->running, state);
    return state->node;
}

static const char *posting_text(const Writer *writer, const Posting *posting)
{
    Explorer *explorer = writer->unfolder->explorer;
    Arena *arena = writer->net->arena;
    const Call *call = posting->call;
    if (posting->kind == POSTED_JOIN)
        return arena_printf(arena, "%s of %u", call->row->name, call->rank);
    if (posting->kind == POSTED_SEND)
        return arena_printf(arena, "message from %u to %u, %s", call->rank, send_destination(call),
                            tag_text(explorer, call->send_tag));
    const char *source =
        call->source == ANY_SOURCE
            ? "any"
            : arena_printf(arena, "%u", call->communicator->members->ranks[call->source]);
    return arena_printf(arena, "receive of %u from %s, %s", call->rank, source,
                        tag_text(explorer, call->receive_tag));
}

static NetNode *stage_place(Writer *writer, Stage *stage)
{
    static const char *const pending[] = {"message", "receive", "joined"}, *const finished[] = {
                                                                               "sent", "received",
                                                                               "result"};
    if (stage->node)
        return stage->node;
    Arena *arena = writer->net->arena;
    const Posting *posting = stage->posting;
    const char *label = posting_text(writer, posting);
    bool is_pending = stage == &posting->pending;
    if (stage->message)
        label = arena_printf(arena, "%s:\ntook from %u", label, stage->message->call->rank);
    else if (!is_pending)
        label = arena_printf(arena, "%s:\nfinished", label);
    return stage->node =
               add_place(writer, NODE_RESOURCE, (is_pending ? pending : finished)[posting->kind],
                         label, posting->call->location);
}

/* An ordinary net cannot test that a place is empty, so such a place gets a complement. */
static void add_complements(Writer *writer, const Step *step)
{
    for (const Link *link = step->links; link < step->links + step->link_count; link++) {
        Posting *posting = link->stage->posting;
        if (link->kind != LINK_LACKS || posting->settled)
            continue;
        posting->settled = add_place(
            writer, NODE_RESOURCE, "not_pending",
            arena_printf(writer->net->arena, "%s:\nnot pending", posting_text(writer, posting)),
            posting->call->location);
        posting->settled->initial_tokens = 1;
    }
}

static void connect(Writer *writer, ArcKind kind, NetNode *from, NetNode *to)
{
    description_add_arc(writer->net, (NetArc){kind, from, .to = to});
}

static void add_link(Writer *writer, NetNode *transition, Link link)
{
    Posting *posting = link.stage->posting;
    NetNode *place = link.kind == LINK_LACKS ? posting->settled : stage_place(writer, link.stage);
    if (link.kind != LINK_GIVES)
        connect(writer, ARC_RESOURCE, place, transition);
    if (link.kind != LINK_TAKES)
        connect(writer, ARC_RESOURCE, transition, place);
    if (!posting->settled || link.stage != &posting->pending)
        return;
    if (link.kind == LINK_GIVES)
        connect(writer, ARC_RESOURCE, posting->settled, transition);
    else if (link.kind == LINK_TAKES)
        connect(writer, ARC_RESOURCE, transition, posting->settled);
}

/* A step that cancels a posting and posts it anew only reads its place. */
static void add_links(Writer *writer, NetNode *transition, const Step *step)
{
    for (uint32_t i = 0; i < step->link_count; i++) {
        Link link = step->links[i];
        bool is_repeated = false;
        for (uint32_t j = 1; step->from && j < step->link_count; j++) {
            if (step->links[j].stage != step->links[0].stage || step->links[j].kind != LINK_GIVES)
                continue;
            is_repeated = i == j;
            link.kind = i == 0 ? LINK_READS : link.kind;
        }
        if (!is_repeated)
            add_link(writer, transition, link);
    }
}

static const char *step_name(const Step *step)
{
    static const char *const names[] = {[STEP_GO_ON] = "return",
                                        [STEP_COMPLETE] = "complete",
                                        [STEP_PROBE] = "probe",
                                        [STEP_MISS] = "miss",
                                        [STEP_CANCEL] = "cancel",
                                        [STEP_MATCH] = "match",
                                        [STEP_FINISH_ROUND] = "finish round"};
    return step->from && step->from->depth == 0 ? "begin" : names[step->kind];
}

static void add_step(Writer *writer, const Step *step)
{
    NetNode *from = step->from ? control_place(writer, step->from) : NULL;
    NetNode *transition = description_add_node(
        writer->net, (NetNode){NODE_FIRING, new_id(writer, "t"), step_name(step),
                               .cluster = from ? from->cluster : NULL});
    add_links(writer, transition, step);
    if (!from)
        return;
    const Call *call = state_rank(step->from)->call;
    transition->location = call ? *call->location : (Location){0};
    connect(writer, ARC_CONTROL, from, transition);
    connect(writer, ARC_CONTROL, transition, control_place(writer, step->to));
    if (state_rank(step->to)->status != RANK_FAILED)
        return;
    if (!writer->job_ended)
        writer->job_ended = add_place(writer, NODE_RESOURCE, "aborted", "the job is ended", NULL);
    connect(writer, ARC_RESOURCE, transition, writer->job_ended);
}

/* A rank that ends the job takes the others with it, wherever they are. That is no deadlock. */
static void add_kills(Writer *writer)
{
    for (guint i = 0; writer->job_ended && i < writer->running->len; i++) {
        const LocalState *state = writer->running->pdata[i];
        NetNode *kill =
            description_add_node(writer->net, (NetNode){NODE_FIRING, new_id(writer, "t"), "kill",
                                                        .cluster = state->node->cluster});
        connect(writer, ARC_CONTROL, state->node, kill);
        connect(writer, ARC_CONTROL, kill, writer->done[state->rank]);
        connect(writer, ARC_RESOURCE, writer->job_ended, kill);
        connect(writer, ARC_RESOURCE, kill, writer->job_ended);
    }
}

void unfolder_describe(Unfolder *unfolder, NetDescription *net)
{
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    Writer writer = {unfolder, net, ARENA_NEW(net->arena, NetNode *, net->size), NULL, running};
    for (uint32_t rank = 0; rank < net->size; rank++) {
        const Cluster *cluster =
            description_add_cluster(net, arena_printf(net->arena, "cluster%u", rank),
                                    arena_printf(net->arena, "rank %u", rank));
        control_place(&writer, unfolder->starts[rank]);
        writer.done[rank] = description_add_node(
            net,
            (NetNode){NODE_CONTROL, arena_printf(net->arena, "done%u", rank),
                      arena_printf(net->arena, "rank %u has finished", rank), .cluster = cluster});
    }
    for (guint i = 0; i < unfolder->listed->len; i++)
        add_complements(&writer, unfolder->listed->pdata[i]);
    for (guint i = 0; i < unfolder->listed->len; i++)
        add_step(&writer, unfolder->listed->pdata[i]);
    add_kills(&writer);
}
