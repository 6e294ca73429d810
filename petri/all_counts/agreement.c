/* Matched calls must agree: on the datatype and length, and on a collective's kind, root and
 * operator. */
#include "petri/all_counts/prover.h"

static const char *const subjects[TRAIT_COUNT] = {"the datatype", "the length of the message",
                                                  "the root", "the operator",
                                                  "whether to work in place"};

static Relation in_same_rounds(Prover *prover, Relation pairs, uint32_t depths)
{
    for (uint32_t depth = prover->rounds; depth < prover->outline->depth; depth++)
        if (depths >> depth & 1)
            pairs = relation_equate(prover->sets, pairs, index_dimension(prover, depth),
                                    index_dimension(prover, depth), 1);
    return pairs;
}

static void suspect_pairs(Prover *prover, DoubtKind kind, const Link *match, Relation pairs,
                          const char *reason)
{
    bool is_guess = match->from->is_repeated || match->to->is_repeated;
    prover_suspect(prover, kind == DOUBT_FAULT && is_guess ? DOUBT_SUSPECT : kind, match->to->site,
                   relation_domain(prover->sets, pairs), reason);
}

/* That a message fits the buffer that it is sent from is a bound of its own. */
static bool has_room(Prover *prover, const Site *send, const Site *receive)
{
    const Expr *expected = receive->traits[TRAIT_LENGTH];
    return receive->takes_any_length ||
           send->traits[TRAIT_LENGTH]->range.most <= expected->range.least ||
           (send->capacity && prover_is_fixed(prover, send->capacity) &&
            (send->capacity == expected || send->capacity->range.most <= expected->range.least));
}

static void check_trait(Prover *prover, const Link *match, Trait trait)
{
    Sets *isl = prover->sets;
    const Site *send = match->from->site, *receive = match->to->site;
    const Expr *sent = send->traits[trait], *expected = receive->traits[trait];
    bool may_be_less = trait == TRAIT_LENGTH && receive->kind == SITE_RECEIVE;
    if (!sent || !expected || (sent == expected && prover_is_fixed(prover, sent)) ||
        (may_be_less && has_room(prover, send, receive)))
        return;
    if (may_be_less) {
        sent = lengths_resolve(prover, sent);
        expected = lengths_resolve(prover, expected);
    }
    Relation pairs = match->pairs;
    if (sent == expected && expr_is_uniform(sent))
        pairs = relation_minus(isl, pairs, in_same_rounds(prover, pairs, sent->loops));
    if (relation_is_empty(isl, pairs))
        return;
    prover->site = send;
    Affine from = translate(prover, sent, relation_domain(isl, pairs));
    prover->site = from ? receive : send;
    Affine to = from ? translate(prover, expected, relation_range(isl, pairs)) : NULL;
    if (!to) {
        const Site *site = prover->site;
        const Expr *obstacle = prover->obstacle;
        if (may_be_less && lengths_fit(prover, match))
            return;
        prover->obstacle = obstacle;
        prover_suspect_obstacle(prover, site, relation_domain(isl, pairs), subjects[trait]);
        return;
    }
    Relation differs = relation_and(isl, pairs, relation_where(isl, from, ORDER_GREATER, to));
    if (!may_be_less)
        differs = relation_or(isl, differs,
                              relation_and(isl, pairs, relation_where(isl, from, ORDER_LESS, to)));
    suspect_pairs(
        prover, DOUBT_FAULT, match, differs,
        arena_printf(prover->proof->arena, "%s may %s", subjects[trait],
                     may_be_less ? "exceed that of the receive" : "differ between ranks"));
}

void prover_check_agreement(Prover *prover, const Link *match)
{
    const Site *send = match->from->site, *receive = match->to->site;
    if (send->kind == SITE_COLLECTIVE && send->row != receive->row) {
        suspect_pairs(prover, DOUBT_FAULT, match, match->pairs,
                      "ranks may be in different collectives");
        return;
    }
    if (send->is_shared || receive->is_shared) {
        Relation apart = send != receive
                             ? match->pairs
                             : relation_minus(prover->sets, match->pairs,
                                              in_same_rounds(prover, match->pairs, UINT32_MAX));
        suspect_pairs(prover, DOUBT_OUTSIDE, match, apart,
                      "ranks may get this result from different calls");
    }
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++)
        check_trait(prover, match, trait);
}
