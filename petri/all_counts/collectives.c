/* Collectives that move data: what the members must agree on, and what they hold afterwards. */
#include "petri/all_counts/rows.h"

Site *walker_collective_site(Walker *walker, const Invocation *call)
{
    rows_end_probe(walker);
    Site *site = walker_add_site(walker, SITE_COLLECTIVE, walker->guard);
    site->row = call->row;
    site->team = call->team;
    return site;
}

/* One direction of a collective, on the ranks where it counts. */
typedef struct {
    const Expr *matters;
    Data data;
} Side;

static Side use_side(Walker *walker, const Invocation *call, bool is_sent, const Expr *matters,
                     const Expr *blocks)
{
    Exprs *pool = walker->pool;
    const Expr *guard = walker->guard;
    Side side = {matters, {.count = pool->zero, .layout = {pool->zero, pool->zero, pool->zero, 0}}};
    walker->guard = expr_and(pool, guard, matters);
    if (walker->guard != pool->zero) {
        side.data = walker_data_of(walker, call, is_sent);
        side.data.buffer = expr_given(pool, side.data.buffer, walker->guard);
        walker_data_use(walker, side.data, blocks, !is_sent);
    }
    walker->guard = guard;
    return side;
}

static const Expr *is_in_place(Walker *walker, const Invocation *call, Role role)
{
    Exprs *pool = walker->pool;
    const Expr *word = rows_word(walker, WORD_IN_PLACE, 64), *holds = pool->zero;
    Case cases[MAX_CASES];
    for (uint32_t i = expr_cases(pool, invocation_argument(call, role, 0), pool->one, cases);
         i-- > 0;)
        if (cases[i].value == word)
            holds = expr_or(pool, holds, cases[i].guard);
    return holds;
}

static bool is_made_by_all(const Walker *walker, const Invocation *call)
{
    return !call->team->split && expr_is_uniform(walker->guard);
}

/* A rank's own block, as the root's or its own list of counts has it. */
static const Expr *listed_count(Walker *walker, const Invocation *call, const Expr *owner)
{
    Exprs *pool = walker->pool;
    const Expr *counts = invocation_argument(
        call, row_has(call->row, ROLE_SEND_COUNTS) ? ROLE_SEND_COUNTS : ROLE_RECEIVE_COUNTS, 0);
    const Expr *member = walker_new_member(walker);
    const Expr *count = walker_member_element(walker, counts, member, owner);
    return expr_is_uniform(count) ? expr_replace(pool, count, member, pool->rank) : NULL;
}

/* The side with a list of counts becomes one block for each rank. False if that is not known. */
static bool read_listed_side(Walker *walker, const Invocation *call, const Expr *root, Side *side,
                             const Expr *listed)
{
    Exprs *pool = walker->pool;
    const Expr **parts[] = {&side->data.layout.element, &side->data.layout.multiplicity};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (root)
            *parts[i] = expr_replace(pool, *parts[i], pool->rank, root);
        if (!expr_is_uniform(*parts[i]))
            return false;
    }
    side->data.count = listed;
    side->matters = pool->one;
    return listed && is_made_by_all(walker, call) && (!root || expr_is_uniform(root));
}

static void agree_on_blocks(Walker *walker, const Invocation *call, Side sent, Side received,
                            const Expr *traits[TRAIT_COUNT])
{
    Exprs *pool = walker->pool;
    const Expr *own[] = {sent.data.layout.element, walker_data_length(walker, sent.data)};
    const Expr *other[] = {received.data.layout.element, walker_data_length(walker, received.data)};
    const Expr *both = expr_and(pool, sent.matters, received.matters);
    for (int i = TRAIT_ELEMENT; i <= TRAIT_LENGTH; i++) {
        walker_claim(walker, SITE_FAULT,
                     expr_unless(pool, both, expr_equal(pool, own[i], other[i])),
                     arena_printf(walker->arena, "the blocks that %s sends and receives may differ",
                                  call->row->name));
        traits[i] = received.matters == pool->one ? other[i]
                    : sent.matters == pool->one   ? own[i]
                                                : expr_choice(pool, sent.matters, own[i], other[i]);
    }
}

/* All ranks get the same result from one call that they all make. */
static bool may_share(const Walker *walker, const Invocation *call, Data data)
{
    return is_made_by_all(walker, call) && data.layout.is_dense &&
           !row_has(call->row, ROLE_NEW_REQUEST) && data.count && expr_is_uniform(data.count);
}

/* What one int is known to come to: the ranks' common value, or positive if that of rank 0 is. An
 * error flag that set-up spreads in this way then still tells which counts the program accepts. */
static const Expr *extreme_of(Walker *walker, const Invocation *call, const Expr *buffer)
{
    Exprs *pool = walker->pool;
    const Predefined *type =
        walker_handle_predefined(walker, HANDLE_DATATYPE, invocation_argument(call, ROLE_TYPE, 0));
    const Predefined *how = walker_handle_predefined(walker, HANDLE_OPERATOR,
                                                     invocation_argument(call, ROLE_OPERATOR, 0));
    if (!type || !type->type || type->type->kind != CTYPE_SIGNED || type->type->size != 4 || !how ||
        !how->combiner || how->combiner->combination > COMBINE_MIN ||
        invocation_argument(call, ROLE_COUNT, 0) != pool->one)
        return NULL;
    const Expr *own = walker_load(walker, buffer, 4);
    if (expr_is_uniform(own))
        return own;
    const Expr *first = expr_replace(pool, own, pool->rank, pool->zero);
    if (how->combiner->combination != COMBINE_MAX || !(first->uses & USES_SIZE) ||
        !expr_is_uniform(first))
        return NULL;
    const Expr *positive = expr_unknown(pool, walker->rounds, (Range){1, INT32_MAX});
    return expr_choice(pool, expr_less(pool, pool->zero, first), positive,
                       walker_uniform(walker, 32));
}

static bool walk_broadcast(Walker *walker, const Invocation *call, const Expr *is_root,
                           const Expr *traits[TRAIT_COUNT])
{
    Exprs *pool = walker->pool;
    Data data = walker_data_of(walker, call, true);
    walker_data_use(walker, data, pool->one, false);
    traits[TRAIT_ELEMENT] = data.layout.element;
    traits[TRAIT_LENGTH] = walker_data_length(walker, data);
    if (!may_share(walker, call, data) || !expr_is_uniform(traits[TRAIT_ROOT])) {
        use_side(walker, call, false, expr_not(pool, is_root), pool->one);
        return false;
    }
    walker_copy(walker, data.buffer, data.buffer,
                expr_multiply(pool, data.count, data.layout.bytes), traits[TRAIT_ROOT]);
    return true;
}

static bool is_known_flow(const Row *row)
{
    bool has_lists = row_has(row, ROLE_SEND_COUNTS) || row_has(row, ROLE_RECEIVE_COUNTS);
    switch (row->form) {
    case FLOW_GATHER:
    case FLOW_SCATTER:
    case FLOW_ALL_GATHER:
    case FLOW_ALL_TO_ALL:
    case FLOW_REDUCE_SCATTER:
        return row_has(row, ROLE_RECEIVE_TYPE) && (!has_lists || !(row->flags & ROW_LARGE));
    case FLOW_BARRIER:
    case FLOW_BROADCAST:
    case FLOW_REDUCE:
    case FLOW_ALL_REDUCE:
    case FLOW_SCAN:
    case FLOW_EXCLUSIVE_SCAN:
        return !has_lists;
    default:
        return false;
    }
}

/* Returns whether the result counts on all members making this very call. */
static bool walk_blocks_flow(Walker *walker, const Invocation *call, const Expr *is_root,
                             const Expr *traits[TRAIT_COUNT])
{
    Exprs *pool = walker->pool;
    Form form = call->row->form;
    const Expr *members = call->team->members, *root = traits[TRAIT_ROOT];
    bool scatters = form == FLOW_SCATTER;
    bool has_list = row_has(call->row, scatters ? ROLE_SEND_COUNTS : ROLE_RECEIVE_COUNTS);
    const Expr *in_place =
        is_in_place(walker, call, scatters ? ROLE_RECEIVE_BUFFER : ROLE_SEND_BUFFER);
    walker_claim(walker, SITE_FAULT, expr_unless(pool, in_place, is_root),
                 "a rank other than the root may work in place");
    const Expr *listed = has_list ? listed_count(walker, call, root) : NULL, *extreme = NULL;
    if (form == FLOW_ALL_REDUCE && expr_is_constant(in_place))
        extreme = extreme_of(
            walker, call,
            invocation_argument(call,
                                in_place == pool->one ? ROLE_RECEIVE_BUFFER : ROLE_SEND_BUFFER, 0));

    Write numbers = {0};
    if (!has_list && in_place == pool->zero && is_made_by_all(walker, call) &&
        !row_has(call->row, ROLE_NEW_REQUEST) && (!root || expr_is_uniform(root)))
        numbers = walker_exchanged_numbers(walker, call, root);

    bool sends_many = scatters || form == FLOW_ALL_TO_ALL || form == FLOW_REDUCE_SCATTER;
    bool receives_many = form == FLOW_GATHER || form == FLOW_ALL_GATHER || form == FLOW_ALL_TO_ALL;
    Side sent = use_side(walker, call, true, scatters ? is_root : expr_not(pool, in_place),
                         sends_many ? members : pool->one);
    Side received = use_side(walker, call, false, scatters ? expr_not(pool, in_place) : is_root,
                             receives_many ? members : pool->one);
    if (has_list && !read_listed_side(walker, call, root, scatters ? &sent : &received, listed)) {
        rows_refuse(walker, call, " with counts that it cannot follow");
        return false;
    }
    agree_on_blocks(walker, call, sent, received, traits);
    if (has_list) {
        traits[TRAIT_ELEMENT] = traits[TRAIT_LENGTH] = pool->zero;
        return true;
    }
    if (numbers.value) {
        const Expr *guard = walker->guard;
        walker->guard = expr_and(pool, guard, received.matters);
        walker_write(walker, received.data.buffer, numbers);
        walker->guard = guard;
        return true;
    }
    if ((form != FLOW_ALL_REDUCE && form != FLOW_ALL_GATHER) ||
        !may_share(walker, call, received.data))
        return false;
    const Expr *count =
        expr_multiply(pool, received.data.count, receives_many ? members : pool->one);
    if (extreme)
        walker_store(walker, received.data.buffer, 4, extreme);
    else
        walker_spoil(walker, received.data.buffer,
                     expr_multiply(pool, count, received.data.layout.bytes), false);
    return true;
}

/* Every rank lists what it gets from each other, and must list just what that one sends. */
static bool walk_listed_flow(Walker *walker, const Invocation *call,
                             const Expr *traits[TRAIT_COUNT])
{
    Exprs *pool = walker->pool;
    const Expr *member = walker_new_member(walker);
    const Expr *expected = walker_member_element(
        walker, invocation_argument(call, ROLE_RECEIVE_COUNTS, 0), member, NULL);
    const Expr *is_apart = expr_not(pool, is_in_place(walker, call, ROLE_SEND_BUFFER));
    bool agrees = expr_is_uniform(expected);
    if (call->row->form == FLOW_ALL_TO_ALL) {
        const Expr *sent = walker_member_element(
            walker, invocation_argument(call, ROLE_SEND_COUNTS, 0), member, NULL);
        agrees = is_apart == pool->one && !(sent->uses & (USES_ADDRESS | USES_GRID)) &&
                 walker_transpose(walker, sent, member) == expected;
    }
    Layout sent = use_side(walker, call, true, is_apart, pool->one).data.layout;
    Layout received = use_side(walker, call, false, pool->one, pool->one).data.layout;
    if (call->row->form == FLOW_ALL_TO_ALL)
        agrees &= sent.element == received.element && sent.multiplicity == received.multiplicity;
    if (!agrees || !is_made_by_all(walker, call))
        rows_refuse(walker, call, " with counts that it cannot follow");
    traits[TRAIT_ELEMENT] = received.element;
    /* A length here would say that the call holds every rank back, but the counts may be 0. */
    if (!expr_is_uniform(received.multiplicity))
        rows_refuse(walker, call, " with these datatypes");
    return true;
}

void walk_collective(Walker *walker, const Invocation *call)
{
    Exprs *pool = walker->pool;
    if (!is_known_flow(call->row)) {
        rows_refuse(walker, call, "");
        return;
    }
    const Expr *traits[TRAIT_COUNT] = {[TRAIT_ROOT] = invocation_argument(call, ROLE_ROOT, 0)};
    const Expr *root = traits[TRAIT_ROOT], *how = invocation_argument(call, ROLE_OPERATOR, 0);
    if (root)
        walker_claim(walker, SITE_FAULT,
                     expr_not(pool, expr_is_below(pool, root, call->team->members)),
                     "the root may be no rank of the communicator");
    if (how)
        traits[TRAIT_OPERATOR] = walker_operator_number(walker, how);
    if (row_is_in_place_for_all(call->row))
        traits[TRAIT_IN_PLACE] = is_in_place(walker, call, ROLE_SEND_BUFFER);
    const Expr *is_root = root ? expr_equal(pool, call->team->position, root) : pool->one;
    bool is_shared = false;
    if (call->row->form == FLOW_BROADCAST)
        is_shared = walk_broadcast(walker, call, is_root, traits);
    else if ((call->row->form == FLOW_ALL_TO_ALL || call->row->form == FLOW_REDUCE_SCATTER) &&
             row_has(call->row, ROLE_RECEIVE_COUNTS))
        is_shared = walk_listed_flow(walker, call, traits);
    else if (call->row->form != FLOW_BARRIER)
        is_shared = walk_blocks_flow(walker, call, is_root, traits);
    if (walker->guard == pool->zero)
        return;
    Site *site = walker_collective_site(walker, call);
    for (int i = 0; i < TRAIT_COUNT; i++)
        site->traits[i] = traits[i] ? expr_given(pool, traits[i], walker->guard) : NULL;
    site->is_shared = is_shared;
    site->request = walker_request_new(walker, call);
}
