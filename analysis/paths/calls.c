/* Calls: which callees are walked, and what the others do to a path. */
#include "analysis/paths/parties.h"

enum {
    NEAR = 3,      /* calls between a root and what is walked for its sake */
    ACCESSOR = 24, /* instructions */
    SMALL = 120,
    LARGE = 1000,
    STEPS_TO_ENTER = 8000, /* a tour that has taken more enters nothing new */
};

void call_escape_arguments(Tour *tour, Path *path)
{
    for (uint32_t i = 0; i < spot_site(tour->spot)->argument_count; i++)
        path_escape(path, tour_argument(tour, path, i));
}

static bool can_enter(const Tour *tour, const Function *callee)
{
    const CallSite *site = spot_site(tour->spot);
    if (!callee || callee->is_variadic || callee->parameter_count != site->argument_count ||
        survey_returns_twice(tour->survey, callee->symbol))
        return false;
    for (uint32_t i = 0; i < site->argument_count; i++)
        if (site->arguments[i].copied_bytes)
            return false;
    for (const Spot *call = tour->spot; call; call = call->activation->call)
        if (call->trail.function == callee)
            return false;
    return true;
}

static bool is_tracked(const Path *path, Datum datum)
{
    for (guint i = 0; datum_is_named(datum) && i < path->tokens->len; i++)
        if (token_holds(path_token(path, i), datum.base))
            return true;
    return datum.cleared;
}

static bool passes_tracked(const Tour *tour, const Path *path)
{
    for (uint32_t i = 0; i < spot_site(tour->spot)->argument_count; i++) {
        Datum argument = tour_argument(tour, path, i);
        if (argument.base == NAME_UNSET || is_tracked(path, argument))
            return true;
        for (guint j = path_position(path, argument.base, BINDING_CELL, INT64_MIN);
             j < path->bindings->len && path_binding(path, j)->name == argument.base; j++)
            if (is_tracked(path, path_binding(path, j)->datum))
                return true;
    }
    return false;
}

/* The size up to which the callee is worth walking. Not walking it is always safe. */
static uint32_t size_worth_walking(const Tour *tour, const Path *path, SymbolId callee)
{
    uint8_t *const *distances = tour->survey->distances;
    uint32_t depth = tour->spot->activation->depth;
    if (depth >= DEEPEST_CALL || (tour->steps > STEPS_TO_ENTER && !tour->spot->entered))
        return 0;
    if (passes_tracked(tour, path))
        return distances[TO_SUBJECT][callee] <= NEAR ? LARGE : SMALL;
    if (distances[TO_SOURCE][callee] + depth <= NEAR)
        return SMALL;
    if (!tokens_matter(path))
        return tour->spot->trail.instruction->type.kind == SCALAR_POINTER ? ACCESSOR : 0;
    return MIN(distances[TO_SUBJECT][callee], distances[TO_THROW][callee]) + depth <= NEAR
               ? SMALL
               : ACCESSOR;
}

static const Function *body_to_walk(const Tour *tour, const Path *path, SymbolId callee)
{
    uint32_t size = size_worth_walking(tour, path, callee);
    const Function *body = size > 0 ? program_function(tour->survey->program, callee) : NULL;
    const Activation *entered = tour->spot->entered;
    return can_enter(tour, body) && body->instruction_count <= size &&
                   (!entered || entered->function == body)
               ? body
               : NULL;
}

/* The product of the arguments that give a length: 1 if there are none, and -1 if not known. */
static int64_t table_length(const Tour *tour, const Path *path, const LibcFunction *libc)
{
    int64_t bytes = 1;
    for (uint32_t i = 0; libc->length >> i; i++) {
        Datum factor = libc->length >> i & 1 ? tour_argument(tour, path, i) : datum_number(1);
        if (!datum_is_number(factor) || factor.offset < 0 || factor.offset > INT32_MAX)
            return -1;
        bytes *= factor.offset;
    }
    return bytes;
}

void call_touch_by_table(Tour *tour, Path *path, const LibcFunction *libc)
{
    const Symbol *symbol = program_symbol(tour->survey->program, tour->spot->trail.callee);
    bool frees = libc->effect == LIBC_FREE || (libc->effect == LIBC_REALLOCATE && libc->length);
    bool reads =
        libc->effect == LIBC_PURE || libc->effect == LIBC_COPY || libc->effect == LIBC_PRINT;
    int64_t bytes = table_length(tour, path, libc);
    for (uint32_t i = 0; i < spot_site(tour->spot)->argument_count; i++) {
        Touch touch = frees && i == 0                        ? TOUCH_FREE
                      : libc_writes(libc, i)                 ? TOUCH_WRITE
                      : reads && i < symbol->parameter_count ? TOUCH_READ
                                                             : TOUCH_NONE;
        /* A length is only a limit, except to a fill. */
        if (touch != TOUCH_NONE && (bytes != 0 || touch == TOUCH_FREE) &&
            spot_site(tour->spot)->arguments[i].type.kind == SCALAR_POINTER)
            tokens_touch(tour, path,
                         (Access){touch, tour_argument(tour, path, i),
                                  libc->effect == LIBC_FILL ? MAX(bytes, 1) : 1, UNKNOWN, -1});
    }
}

static void act_by_table(Tour *tour, Path *path, const LibcFunction *libc)
{
    call_touch_by_table(tour, path, libc);
    Datum first = tour_argument(tour, path, 0), result = UNKNOWN;
    if (libc->effect == LIBC_COPY || libc->effect == LIBC_REALLOCATE)
        path_escape_contents(path, tour_argument(tour, path, libc->effect == LIBC_COPY).base);
    if (libc->effect == LIBC_COPY)
        path_move_bytes(tour, path, first, UNKNOWN, UNKNOWN);
    for (uint32_t i = 0; i < spot_site(tour->spot)->argument_count; i++)
        if (libc_writes(libc, i))
            path_write_data(tour, path, tour_argument(tour, path, i), -1);
    if (libc->effect == LIBC_FREE && path_is_private(path, first) && !first.is_vague &&
        first.offset == 0)
        path_unbind(path, first.base, BINDING_CELL);
    if (libc->flags & LIBC_RETURNS_FIRST) {
        result = datum_blurred(first);
    } else if (libc->effect == LIBC_ALLOCATE && !libc->writes) {
        int64_t size = MAX(table_length(tour, path, libc), 0);
        result = tour_make(tour, path, 0, NAMES_ALLOCATION);
        path_begin_object(path, result.base, libc->flags & LIBC_ZEROES ? 0 : size);
    }
    tour_set_result(tour, path, result);
}

static void act_unseen(Tour *tour, Path *path, SymbolId callee)
{
    call_escape_arguments(tour, path);
    path_clobber(tour, path, false);
    if (callee == NO_INDEX || !tour->survey->graph->nodes[callee].has_body ||
        tour->survey->distances[TO_SYSTEM][callee] != FAR)
        tokens_meet_unknown(tour, path, false);
    tour_set_result(tour, path, UNKNOWN);
}

/* An exception that unseen code may throw is followed only if a handler may bring it back. */
static void guess_exception(Tour *tour, const Path *path)
{
    Spot *call = tour->spot;
    if (!tour_is_guarded(call))
        return;
    Path *thrown = path_copy(path);
    path_unbind(thrown, NAME_THROWN, BINDING_REGISTER);
    tokens_add(thrown, &(Token){.kind = TOKEN_GUESS});
    tour_throw(tour, thrown);
    tour->spot = call;
}

/* Takes over the path if the call never comes back. */
static bool leaves(Tour *tour, Path *path, SymbolId callee, const LibcFunction *libc)
{
    const CallNode *node = &tour->survey->graph->nodes[callee];
    LibcEffect effect = libc ? libc->effect : LIBC_PURE;
    bool fails = effect == LIBC_ABORT || (node->row && node->row->primitive == DO_ABORT);
    if (effect == LIBC_THROW) {
        Datum type = tour_argument(tour, path, 1);
        call_escape_arguments(tour, path);
        path_bind(path, (Binding){NAME_THROWN, BINDING_REGISTER, .datum = type});
        tour_throw(tour, path);
        return true;
    }
    if (!fails && effect != LIBC_EXIT && effect != LIBC_JUMP &&
        !(program_symbol(tour->survey->program, callee)->flags & SYMBOL_NO_RETURN))
        return false;
    for (const Spot *call = tour->spot; !fails && call; call = call->activation->call)
        tokens_count_return(tour, path, call->activation);
    if (effect == LIBC_EXIT && datum_equal(tour_argument(tour, path, 0), datum_number(0))) {
        tokens_sweep(tour, path, (Sweep){.is_final = true});
    } else if (!fails && effect != LIBC_EXIT) {
        act_unseen(tour, path, NO_INDEX);
        guess_exception(tour, path);
        if (!spot_is_doomed(tour->spot))
            tokens_give_up_all(path);
    }
    path_free(path);
    return true;
}

static SymbolId callee_of(const Tour *tour, const Path *path)
{
    Datum target = tour_operand(tour, path, tour->spot->trail.instruction->a);
    SymbolId callee = target.base - FIRST_SYMBOL_NAME;
    bool is_function = name_is_symbol(tour, target.base) && !target.is_vague &&
                       target.offset == 0 &&
                       (program_symbol(tour->survey->program, callee)->flags & SYMBOL_FUNCTION);
    /* A spot's findings name one callee. */
    SymbolId earlier = tour->spot->trail.callee;
    return is_function && (earlier == NO_INDEX || earlier == callee) ? callee : NO_INDEX;
}

static bool passes_function(const Tour *tour, const Path *path)
{
    for (uint32_t i = 0; i < spot_site(tour->spot)->argument_count; i++) {
        Name name = tour_argument(tour, path, i).base;
        if (name_is_symbol(tour, name) &&
            (program_symbol(tour->survey->program, name - FIRST_SYMBOL_NAME)->flags &
             SYMBOL_FUNCTION))
            return true;
    }
    return false;
}

/* Whether its contracts tell all that matters about the call of a party. */
static bool is_told_by_contract(const Tour *tour, const Path *path, SymbolId callee)
{
    const CallNode *node = &tour->survey->graph->nodes[callee];
    if (node->row)
        return node->row->flags & ROW_BY_CONTRACT;
    return !passes_function(tour, path) &&
           (!node->has_body || !survey_calls_out(tour->survey, callee));
}

static void act(Tour *tour, Path *path, SymbolId callee, const CallNode *node)
{
    const Row *row = node->row;
    const LibcFunction *libc = node->libc;
    if (row && row->primitive != DO_UNMODELLED) {
        tour_row(tour, path, row);
        tour_set_result(tour, path, row->flags & ROW_RETURNS_VALUE ? UNKNOWN : datum_number(0));
    } else if (libc && libc->effect != LIBC_CALLBACK) {
        act_by_table(tour, path, libc);
    } else {
        act_unseen(tour, path, callee);
        if (!row)
            guess_exception(tour, path);
    }
}

bool tour_call(Tour *tour, Path *path)
{
    SymbolId callee = callee_of(tour, path);
    if (callee == NO_INDEX) {
        tour->spot->is_passed_over = true;
        act(tour, path, callee, &(CallNode){0});
        return true;
    }
    tour->spot->trail.callee = callee;
    const CallNode *node = &tour->survey->graph->nodes[callee];
    const Party *party = registry_party(tour->survey->registry, callee);
    bool is_opaque = party && is_told_by_contract(tour, path, callee);
    if (party)
        party_arrive(tour, path, party, is_opaque);
    const Function *body = node->has_body && !is_opaque ? body_to_walk(tour, path, callee) : NULL;
    if (body) {
        tokens_settle_spot(tour, path);
        tour_enter(tour, path, body);
        return false;
    }
    tour->spot->is_passed_over = true;
    if (leaves(tour, path, callee, node->libc))
        return false;
    if (is_opaque && node->row)
        tour_row(tour, path, node->row);
    else if (!is_opaque)
        act(tour, path, callee, node);
    if (!party || tour->is_cut)
        return true;
    if (is_opaque)
        party_act(tour, path, party);
    else
        party_return(tour, path, party);
    return false;
}
