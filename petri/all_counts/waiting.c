/* Shows that a phase cannot deadlock when nothing is buffered.
 *
 * A blocked rank waits for a partner's post, so that partner is blocked at something before it. In
 * a deadlock these arrows form a cycle. Arrows that cannot lie on one are taken away until none is
 * left: those outside a strongly connected part, those that lead nowhere, and those along which a
 * measure falls that no arrow of their part raises. */
#include "petri/all_counts/prover.h"

enum { MOST_TRIMMINGS = 4, MOST_PIECES = 48, MOST_ARROWS = 600 };

typedef struct {
    const Blocker *from, *to;
    const Link *link;
    Relation pairs; /* NULL until it is needed */
} Arrow;

/* What the search has tried on a part. */
typedef struct {
    int trimmings;
    bool is_split;
} Progress;

typedef enum { BY_SUM, BY_RANK, BY_LOWER, BY_HIGHER, BY_SENDER, BY_RECEIVER, BY_COUNT } Measure;

static void examine(Prover *prover, const GArray *arrows, Progress tried);

static Arrow *arrow_at(const GArray *arrows, guint i)
{
    return &g_array_index(arrows, Arrow, i);
}

static GArray *arrows_new(void)
{
    return g_array_new(false, false, sizeof(Arrow));
}

static void keep_if_any(Prover *prover, GArray *arrows, Arrow arrow, Relation pairs)
{
    arrow.pairs = pairs;
    if (!relation_is_empty(prover->sets, pairs))
        g_array_append_val(arrows, arrow);
}

/* The loop indices come first, and then each measure on each axis. */
static Affine measure_at(Prover *prover, const Blocker *blocker, uint32_t number)
{
    Sets *isl = prover->sets;
    uint32_t loop_count = prover->outline->depth - prover->rounds;
    if (number < loop_count)
        return affine_dimension(isl, index_dimension(prover, prover->rounds + number));
    uint32_t axis = (number - loop_count) / BY_COUNT;
    Affine own = affine_dimension(isl, axis);
    Affine peer = affine_dimension(isl, peer_dimension(prover) + axis);
    switch ((Measure)((number - loop_count) % BY_COUNT)) {
    case BY_SUM:
        return affine_add(isl, own, peer);
    case BY_LOWER:
        return affine_minimum(isl, own, peer);
    case BY_HIGHER:
        return affine_maximum(isl, own, peer);
    case BY_SENDER:
        return blocker->end->sends ? own : peer;
    case BY_RECEIVER:
        return blocker->end->sends ? peer : own;
    default:
        return own;
    }
}

static Relation moving(Prover *prover, const Arrow *arrow, uint32_t measure, Order order)
{
    return relation_and(prover->sets, arrow->pairs,
                        relation_where(prover->sets, measure_at(prover, arrow->from, measure),
                                       order, measure_at(prover, arrow->to, measure)));
}

/* The parameters for which an arrow moves the measure that way; NULL if there are none. Unless
 * `wants_all`, it stops at the first. */
static Set where_moving(Prover *prover, const GArray *arrows, uint32_t measure, Order order,
                        bool wants_all)
{
    Sets *isl = prover->sets;
    Set where = NULL;
    for (guint i = 0; i < arrows->len && (wants_all || !where); i++) {
        Relation moves = moving(prover, arrow_at(arrows, i), measure, order);
        if (relation_is_empty(isl, moves))
            continue;
        Set own = wants_all ? set_shadow(isl, relation_domain(isl, moves)) : prover->axioms;
        where = where ? set_or(isl, where, own) : own;
    }
    return where;
}

/* Where a measure moves only one way, a cycle can use only the arrows that keep it. With
 * `is_parametric` that need hold only for some parameters. NULL if no measure helps. */
static GArray *descend(Prover *prover, const GArray *arrows, bool is_parametric)
{
    Sets *isl = prover->sets;
    uint32_t count = prover->outline->depth - prover->rounds +
                     BY_COUNT * (prover->is_on_grid ? prover->axes : 1);
    for (uint32_t measure = 0; measure < count && !prover_is_spent(prover); measure++) {
        Set rises = where_moving(prover, arrows, measure, ORDER_LESS, is_parametric);
        Set falls = where_moving(prover, arrows, measure, ORDER_GREATER, is_parametric);
        Set both = rises && falls ? set_and(isl, rises, falls) : NULL;
        if ((!rises && !falls) ||
            (both && (!is_parametric ||
                      set_is_empty(isl, set_minus(isl, set_or(isl, rises, falls), both)))))
            continue;
        GArray *kept = arrows_new();
        for (guint i = 0; i < arrows->len; i++) {
            const Arrow *arrow = arrow_at(arrows, i);
            Relation level = moving(prover, arrow, measure, ORDER_EQUAL);
            if (both)
                level = relation_or(
                    isl, relation_from(isl, level, set_minus(isl, set_everything(isl), both)),
                    relation_from(isl, arrow->pairs, both));
            keep_if_any(prover, kept, *arrow, level);
        }
        return kept;
    }
    return NULL;
}

/* The points of a blocker at which arrows start, or end. */
static Set points_at(Prover *prover, const GArray *arrows, const Blocker *blocker, bool start)
{
    Sets *isl = prover->sets;
    Set points = set_nothing(isl);
    for (guint i = 0; i < arrows->len; i++) {
        const Arrow *arrow = arrow_at(arrows, i);
        if ((start ? arrow->from : arrow->to) == blocker)
            points =
                set_or(isl, points, (start ? relation_domain : relation_range)(isl, arrow->pairs));
    }
    return points;
}

/* Whether every arrow leads to another. Points are finitely many, so there is a cycle then. */
static bool is_endless(Prover *prover, const GArray *arrows)
{
    Sets *isl = prover->sets;
    for (guint i = 0; i < arrows->len; i++) {
        const Arrow *arrow = arrow_at(arrows, i);
        if (!set_is_empty(isl, set_minus(isl, relation_range(isl, arrow->pairs),
                                         points_at(prover, arrows, arrow->to, true))))
            return false;
    }
    return true;
}

static GArray *trim(Prover *prover, const GArray *arrows)
{
    GArray *kept = arrows_new();
    for (guint i = 0; i < arrows->len; i++) {
        const Arrow *arrow = arrow_at(arrows, i);
        Relation pairs =
            relation_to(prover->sets, arrow->pairs, points_at(prover, arrows, arrow->to, true));
        keep_if_any(
            prover, kept, *arrow,
            relation_from(prover->sets, pairs, points_at(prover, arrows, arrow->from, false)));
    }
    return kept;
}

/* Into convex pieces; NULL if there are too many. */
static GArray *split(Prover *prover, const GArray *arrows)
{
    GArray *pieces = arrows_new();
    for (guint i = 0; i < arrows->len; i++) {
        g_autoptr(GPtrArray) parts = g_ptr_array_new();
        relation_split(prover->sets, arrow_at(arrows, i)->pairs, parts);
        for (guint j = 0; j < parts->len; j++)
            keep_if_any(prover, pieces, *arrow_at(arrows, i), parts->pdata[j]);
    }
    if (pieces->len > MOST_PIECES)
        g_clear_pointer(&pieces, g_array_unref);
    return pieces;
}

static void suspect(Prover *prover, const GArray *arrows, DoubtKind kind)
{
    Set points = set_nothing(prover->sets);
    for (guint i = 0; i < arrows->len; i++) {
        points = set_or(
            prover->sets, points,
            set_shadow(prover->sets, relation_domain(prover->sets, arrow_at(arrows, i)->pairs)));
        if (end_is_wild(arrow_at(arrows, i)->from->end))
            kind = DOUBT_SUSPECT;
    }
    prover_suspect(prover, kind, arrow_at(arrows, 0)->from->site, points,
                   "ranks may wait for each other");
}

/* A blocked wildcard and a blocked send that fits it would have matched. */
static Relation without_meetings(Prover *prover, const Arrow *arrow, Relation pairs)
{
    Sets *isl = prover->sets;
    const End *from = arrow->from->end, *to = arrow->to->end;
    const End *wild = end_is_wild(from) ? from : to, *send = wild == from ? to : from;
    if (!end_is_wild(wild) || send->site->kind != SITE_SEND || send->site->team != wild->site->team)
        return pairs;
    Relation meet = ends_compatible(prover, wild->site, send->points, wild->points);
    meet =
        relation_then(isl, arrow->from->awaited, wild == to ? meet : relation_reverse(isl, meet));
    return relation_minus(isl, pairs,
                          relation_then(isl, meet, relation_reverse(isl, arrow->to->awaited)));
}

static GArray *work_out(Prover *prover, const GArray *arrows)
{
    Sets *isl = prover->sets;
    GArray *kept = arrows_new();
    for (guint i = 0; i < arrows->len; i++) {
        const Arrow *arrow = arrow_at(arrows, i);
        const End *partner = arrow->link->to;
        Relation before = prover_earlier(
            prover, arrow->to->site, relation_domain(isl, arrow->to->awaited), partner->site,
            set_everything(isl), arrow->to->site->moment < partner->site->moment);
        if (!before)
            continue;
        Relation pairs = relation_then(isl, arrow->from->awaited, arrow->link->pairs);
        pairs = relation_then(isl, pairs, relation_reverse(isl, before));
        if (!relation_is_empty(isl, pairs))
            keep_if_any(
                prover, kept, *arrow,
                relation_from(isl, without_meetings(prover, arrow, pairs), prover_context(prover)));
    }
    return kept;
}

static void examine_part(Prover *prover, const GArray *part, Progress tried)
{
    g_autoptr(GArray) fewer = NULL;
    if (!arrow_at(part, 0)->pairs) {
        fewer = work_out(prover, part);
    } else if (tried.trimmings == 0 && !tried.is_split) {
        tried.trimmings++;
        fewer = trim(prover, part);
    } else if ((fewer = descend(prover, part, false))) {
        tried.trimmings = 1;
    } else if (is_endless(prover, part)) {
        suspect(prover, part, DOUBT_FAULT);
        return;
    } else if (!tried.is_split && (fewer = split(prover, part))) {
        tried.is_split = true;
    } else if (tried.trimmings < MOST_TRIMMINGS) {
        tried.trimmings++;
        fewer = trim(prover, part);
    } else if (!(fewer = descend(prover, part, true))) {
        suspect(prover, part, DOUBT_SUSPECT);
        return;
    }
    examine(prover, fewer, tried);
}

static bool may_follow(Prover *prover, const Arrow *first, const Arrow *second, bool is_split)
{
    Sets *isl = prover->sets;
    return first->to == second->from &&
           (!is_split || !set_is_empty(isl, set_and(isl, relation_range(isl, first->pairs),
                                                    relation_domain(isl, second->pairs))));
}

static void examine(Prover *prover, const GArray *arrows, Progress tried)
{
    guint count = arrows->len;
    if (count == 0 || prover_is_spent(prover))
        return;
    prover->pool->steps += (uint64_t)count * count / 8;
    g_autofree bool *leads = g_new0(bool, (size_t)count *count);
    for (guint i = 0; i < count * count; i++)
        leads[i] = may_follow(prover, arrow_at(arrows, i / count), arrow_at(arrows, i % count),
                              tried.is_split);
    for (guint via = 0; via < count; via++)
        for (guint i = 0; i < count; i++)
            for (guint j = 0; leads[i * count + via] && j < count; j++)
                leads[i * count + j] |= leads[via * count + j];
    g_autofree bool *is_taken = g_new0(bool, count);
    for (guint i = 0; i < count; i++) {
        if (is_taken[i] || !leads[i * count + i])
            continue;
        g_autoptr(GArray) part = arrows_new();
        for (guint j = i; j < count; j++) {
            if (leads[i * count + j] && leads[j * count + i]) {
                is_taken[j] = true;
                g_array_append_vals(part, arrow_at(arrows, j), 1);
            }
        }
        examine_part(prover, part, tried);
    }
}

void prover_check_progress(Prover *prover, const GArray *links)
{
    g_autoptr(GArray) arrows = arrows_new();
    const Blocker *first = (const Blocker *)prover->blockers->data,
                  *end = first ? first + prover->blockers->len : NULL;
    for (guint i = 0; i < links->len; i++) {
        const Link *link = &g_array_index(links, Link, i);
        for (const Blocker *from = first; from < end; from++)
            for (const Blocker *to = first; from->end == link->from && to < end; to++)
                if (to->site->moment < link->to->site->moment ||
                    (link->to->is_repeated && site_depth(to->site) > prover->rounds))
                    g_array_append_val(arrows, ((Arrow){from, to, link, NULL}));
    }
    if (arrows->len > MOST_ARROWS)
        prover_suspect(prover, DOUBT_OUTSIDE, first->site, prover_scope(prover, prover->rounds),
                       "too many calls wait for each other here");
    else
        examine(prover, arrows, (Progress){0});
}
