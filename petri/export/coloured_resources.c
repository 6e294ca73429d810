/* The colours of the net, its resource places, the arcs by which calls use them, and the library's
 * own transitions between them. */
#include "petri/export/describer.h"

#include "analysis/terms.h"

/* clang-format off */
static const struct {
    DeclarationKind kind;
    const char *id, *body;
} colours[] = {
    {DECLARE_SORT, "Rank", "integer"},
    {DECLARE_SORT, "Stack", "(list integer)"},
    {DECLARE_SORT, "Store", NULL},
    {DECLARE_SORT, "Communicator", NULL},
    {DECLARE_SORT, "Operation", NULL},
    {DECLARE_SORT, "Outcome", NULL},
    {DECLARE_SORT, "Order", NULL},
    {DECLARE_SORT, "Round", NULL},
    {DECLARE_SORT, "Handle", NULL},
    {DECLARE_SORT, "Control", "(productsort Rank Stack Store)"},
    {DECLARE_SORT, "Message", "(productsort Operation Communicator Rank Rank integer integer bool natural)"},
    {DECLARE_SORT, "Receive", "(productsort Operation Communicator Rank Rank integer integer)"},
    {DECLARE_SORT, "Join", "(productsort Operation Communicator Rank Rank integer)"},
    {DECLARE_SORT, "Finished", "(productsort Operation Outcome)"},
    {DECLARE_SORT, "Access", "(productsort Operation Rank Rank)"},
    {DECLARE_SORT, "Obligation", "(productsort Rank Handle)"},

    {DECLARE_VARIABLE, "rank", "Rank"},
    {DECLARE_VARIABLE, "stack", "Stack"},
    {DECLARE_VARIABLE, "store", "Store"},
    {DECLARE_VARIABLE, "outcome", "Outcome"},
    {DECLARE_VARIABLE, "order", "Order"},
    {DECLARE_VARIABLE, "round", "Round"},
    {DECLARE_VARIABLE, "send", "Operation"},
    {DECLARE_VARIABLE, "receive", "Operation"},
    {DECLARE_VARIABLE, "communicator", "Communicator"},
    {DECLARE_VARIABLE, "source", "Rank"},
    {DECLARE_VARIABLE, "destination", "Rank"},
    {DECLARE_VARIABLE, "wanted_source", "Rank"},
    {DECLARE_VARIABLE, "tag", "integer"},
    {DECLARE_VARIABLE, "wanted_tag", "integer"},
    {DECLARE_VARIABLE, "count", "integer"},
    {DECLARE_VARIABLE, "room", "integer"},
    {DECLARE_VARIABLE, "synchronous", "bool"},
    {DECLARE_VARIABLE, "waits", "natural"},
    {DECLARE_VARIABLE, "unstarted", "integer"},

    {DECLARE_OPERATOR, "world", "Communicator"},
    {DECLARE_OPERATOR, "rank_in", "Communicator Rank Rank"},
    {DECLARE_OPERATOR, "size_of", "Communicator integer"},
    {DECLARE_OPERATOR, "initial_store", "Rank integer Store"},
    {DECLARE_OPERATOR, "sending", "Rank Store Operation"},
    {DECLARE_OPERATOR, "receiving", "Rank Store Operation"},
    {DECLARE_OPERATOR, "joining", "Rank Store Operation"},
    {DECLARE_OPERATOR, "accessing", "Rank Store Operation"},
    {DECLARE_OPERATOR, "contents", "Operation Outcome"},
    {DECLARE_OPERATOR, "no_contents", "Outcome"},
    {DECLARE_OPERATOR, "no_matches", "Order"},
    {DECLARE_OPERATOR, "with_match", "Order Operation Operation Order"},
    {DECLARE_OPERATOR, "overtakes", "Order Operation Operation bool"},
    {DECLARE_OPERATOR, "joins", "Round (multisetsort Join)"},
    {DECLARE_OPERATOR, "results", "Round (multisetsort Finished)"},
    {DECLARE_OPERATOR, "is_full", "Round bool"},
    {DECLARE_OPERATOR, "needed_joins", "Round (multisetsort Join)"},
    {DECLARE_OPERATOR, "joins_without_leaver", "Round (multisetsort Join)"},
    {DECLARE_OPERATOR, "result_of_leaver", "Round Finished"},
};

/* The order of matching is a place too: the explorer keeps it as the order of its queues. */
enum { RESOURCE_ORDER = RESOURCE_COUNT, PLACE_COUNT };

static const struct {
    const char *name, *word, *sort;
} resources[PLACE_COUNT] = {
    {"messages in flight", "messages", "Message"},
    {"posted receives", "receives", "Receive"},
    {"collective rounds", "joins", "Join"},
    {"finished operations", "finished", "Finished"},
    {"open epochs", "epochs", "Access"},
    {"one-sided accesses", "accesses", "Access"},
    {"matches so far", "order", "Order"},
};

#define MESSAGE(waits) ("(one (tuple send communicator source destination tag count synchronous " waits "))")
#define RECEIVE "(one (tuple receive communicator destination wanted_source wanted_tag room))"
#define ACCEPTS(source, tag) \
    "(and (or (equality " source " any_source) (equality " source " source))" \
    " (or (equality " tag " any_tag) (equality " tag " tag)))"
#define SEND_FINISHES "(one (tuple send no_contents))"

/* A transition is written if a call uses `resource`; with `needs_no_process`, if one may name none. */
static const struct {
    const char *name;
    Resource resource;
    bool needs_no_process;
    const char *guard, *takes[PLACE_COUNT], *gives[PLACE_COUNT];
} library[] = {
    {"match", RESOURCE_MESSAGES, false,
     "(and " ACCEPTS("wanted_source", "wanted_tag") " (not (overtakes order send receive)))",
     {[RESOURCE_MESSAGES] = MESSAGE("waits"), [RESOURCE_RECEIVES] = RECEIVE,
      [RESOURCE_ORDER] = "(one order)"},
     {[RESOURCE_COMPLETED] = ("(add (one (tuple receive (contents send))) (scalarproduct waits " SEND_FINISHES "))"),
      [RESOURCE_ORDER] = "(one (with_match order send receive))"}},
    {"finish round", RESOURCE_ROUNDS, false, "(is_full round)",
     {[RESOURCE_ROUNDS] = "(joins round)"}, {[RESOURCE_COMPLETED] = "(results round)"}},
    {"buffer", RESOURCE_MESSAGES, false, "(not synchronous)",
     {[RESOURCE_MESSAGES] = MESSAGE("1n")},
     {[RESOURCE_MESSAGES] = MESSAGE("0n"), [RESOURCE_COMPLETED] = SEND_FINISHES}},
    {"leave early", RESOURCE_ROUNDS, false, "(not (is_full round))",
     {[RESOURCE_ROUNDS] = "(needed_joins round)"},
     {[RESOURCE_ROUNDS] = "(joins_without_leaver round)",
      [RESOURCE_COMPLETED] = "(one (result_of_leaver round))"}},
    {"send to no process", RESOURCE_MESSAGES, true, "(equality destination no_process)",
     {[RESOURCE_MESSAGES] = MESSAGE("waits")},
     {[RESOURCE_COMPLETED] = "(scalarproduct waits " SEND_FINISHES ")"}},
    {"receive from no process", RESOURCE_RECEIVES, true, "(equality wanted_source no_process)",
     {[RESOURCE_RECEIVES] = RECEIVE}, {[RESOURCE_COMPLETED] = "(one (tuple receive no_contents))"}},
};
/* clang-format on */

static void declare_word(Describer *describer, const char *id, Word word)
{
    const Vocabulary *vocabulary = registry_vocabulary(describer->net->registry);
    Signature *signature = describer->signature;
    Constant value = vocabulary->words[word];
    if (value.kind == CONSTANT_BITS)
        signature_declare(signature, DECLARE_CONSTANT, id, vocabulary->word_names[word],
                          spell_number(signature, (int64_t)value.bits));
    else
        signature_operator(signature, id, NULL, "integer");
}

void declare_colours(Describer *describer)
{
    Signature *signature = describer->signature;
    signature_declare(signature, DECLARE_CONSTANT, "P", NULL,
                      spell_number(signature, describer->out->size));
    for (size_t i = 0; i < G_N_ELEMENTS(colours); i++) {
        if (colours[i].kind == DECLARE_OPERATOR)
            signature_operator(signature, colours[i].id, NULL, colours[i].body);
        else
            signature_declare(signature, colours[i].kind, colours[i].id, NULL,
                              colours[i].body ? spell(signature, colours[i].body) : NULL);
    }
    declare_word(describer, "any_source", WORD_ANY_SOURCE);
    declare_word(describer, "any_tag", WORD_ANY_TAG);
    declare_word(describer, "no_process", WORD_NO_PROCESS);
}

static const char *resource_id(const Describer *describer, unsigned resource)
{
    return arena_printf(describer->arena, "resource%u", resource);
}

NetNode *resource_place(Describer *describer, unsigned resource)
{
    NetNode place = {NODE_RESOURCE, resource_id(describer, resource),
                     .label = resources[resource].name};
    NetNode *known = description_node(describer->out, place.id);
    if (known)
        return known;
    place.sort = spell(describer->signature, resources[resource].sort);
    if (resource == RESOURCE_ORDER)
        place.initial = spell(describer->signature, "(one no_matches)");
    return description_add_node(describer->out, place);
}

static const Argument *argument_in(const Place *place, Role role)
{
    const CallSite *site = &place->function->calls[place->instruction->extra];
    int parameter = row_parameter(place->row, role, 0);
    return parameter >= 0 && (uint32_t)parameter < site->argument_count
               ? &site->arguments[parameter]
               : NULL;
}

/* The fields of a token: as terms, and in the words of the arc's label. */
typedef struct {
    Describer *describer;
    const Place *place;
    GString *label;
    const NetTerm *communicator, *own;
} Token;

static void name_field(Token *token, const char *name, const Argument *argument)
{
    g_string_append_printf(
        token->label, "\n%s %s", name,
        term_argument_text(token->describer->net->analyses, token->place->function, argument));
}

/* `absent` spells what stands for it where the call has none. */
static Number field(Token *token, Role role, const char *name, const char *absent)
{
    const Argument *argument = argument_in(token->place, role);
    if (!argument)
        return (Number){spell(token->describer->signature, absent), 0};
    name_field(token, name, argument);
    return argument_number(token->describer, token->place->function, argument);
}

static const NetTerm *partner(Token *token, Role role, const char *name, Resource resource)
{
    const Vocabulary *vocabulary = registry_vocabulary(token->describer->net->registry);
    Number rank = field(token, role, name, "no_process");
    bool is_wildcard =
        rank.term->attribute && rank.least == (int64_t)vocabulary->words[WORD_ANY_SOURCE].bits;
    token->describer->lacks_partner |= (unsigned)(rank.least < 0 && !is_wildcard) << resource;
    return rank.term;
}

static void end_with_communicator(Token *token)
{
    const Argument *argument = argument_in(token->place, ROLE_COMMUNICATOR);
    name_field(token, "on", argument);
    token->communicator =
        argument_communicator(token->describer, token->place->function, argument, &token->own);
}

/* The one token that a call's own arguments spell out; NULL if they do not. */
static const NetTerm *spelled_token(Token *token, Resource resource)
{
    Signature *signature = token->describer->signature;
    const Row *row = token->place->row;
    if (resource >= RESOURCE_EPOCHS && argument_in(token->place, ROLE_TARGET)) {
        Number target = field(token, ROLE_TARGET, "at", "no_process");
        if (argument_in(token->place, ROLE_WINDOW))
            name_field(token, "in", argument_in(token->place, ROLE_WINDOW));
        return spell(signature, "(one (tuple (accessing rank store) rank $))", target.term);
    }
    if (resource >= RESOURCE_COMPLETED || !argument_in(token->place, ROLE_COMMUNICATOR))
        return NULL;
    if (resource == RESOURCE_ROUNDS) {
        Number root = field(token, ROLE_ROOT, "root", "no_process");
        Number count = field(token, ROLE_SEND_COUNT, "count", "0");
        end_with_communicator(token);
        return spell(signature, "(one (tuple (joining rank store) $ $ $ $))", token->communicator,
                     token->own, root.term, count.term);
    }
    bool sends = resource == RESOURCE_MESSAGES;
    const NetTerm *peer =
        partner(token, sends ? ROLE_DESTINATION : ROLE_SOURCE, sends ? "to" : "from", resource);
    Number tag = field(token, sends ? ROLE_SEND_TAG : ROLE_RECEIVE_TAG, "tag", "0");
    Number count = field(token, sends ? ROLE_SEND_COUNT : ROLE_RECEIVE_COUNT, "count", "0");
    end_with_communicator(token);
    return spell(signature,
                 sends ? "(one (tuple (sending rank store) $ $ $ $ $ $ 1n))"
                       : "(one (tuple (receiving rank store) $ $ $ $ $))",
                 token->communicator, token->own, peer, tag.term, count.term,
                 spell(signature, row->form == SEND_SYNCHRONOUS ? "true" : "false"));
}

/* Which tokens a call moves may depend on its handles, and so only the store can tell. */
static const NetTerm *tokens_by_store(Describer *describer, Resource resource, bool takes)
{
    const char *id = arena_printf(describer->arena, "%s_%s", resources[resource].word,
                                  takes ? "taken" : "given");
    const char *sorts = arena_printf(describer->arena, "Rank Store %s(multisetsort %s)",
                                     takes ? "Outcome " : "", resources[resource].sort);
    return spell(describer->signature, takes ? "($ rank store outcome)" : "($ rank store)",
                 signature_operator(describer->signature, id, NULL, sorts));
}

static void add_arcs(Describer *describer, NetNode *node, unsigned resource, const char *takes,
                     const char *gives, const char *label)
{
    if (takes)
        describe_arc(describer, ARC_RESOURCE, resource_place(describer, resource), node, label,
                     spell(describer->signature, takes));
    if (gives)
        describe_arc(describer, ARC_RESOURCE, node, resource_place(describer, resource), NULL,
                     spell(describer->signature, gives));
}

/* A probe finds the message that a receive would take, and leaves it. */
static const NetTerm *describe_probe(Token *token, NetNode *node)
{
    Describer *describer = token->describer;
    Number source = field(token, ROLE_SOURCE, "from", "any_source");
    Number tag = field(token, ROLE_RECEIVE_TAG, "tag", "any_tag");
    end_with_communicator(token);
    node->guard =
        spell(describer->signature,
              "(and (and (equality communicator $) (equality destination $)) (and " ACCEPTS(
                  "$", "$") " (not (overtakes order send (receiving rank store)))))",
              token->communicator, token->own, source.term, source.term, tag.term, tag.term);
    add_arcs(describer, node, RESOURCE_MESSAGES, MESSAGE("waits"), MESSAGE("waits"),
             arena_string(describer->arena, token->label->str));
    add_arcs(describer, node, RESOURCE_ORDER, "(one order)",
             row_has(token->place->row, ROLE_NEW_HANDLE)
                 ? "(one (with_match order send (receiving rank store)))"
                 : "(one order)",
             NULL);
    return spell(describer->signature, "(contents send)");
}

const NetTerm *describe_resource_arcs(Describer *describer, const Place *place,
                                      const Transition *transition, NetNode *node)
{
    g_autoptr(GString) label = g_string_new("rank");
    Token token = {describer, place, .label = label};
    if (transition->kind == FIRE_PROBE && argument_in(place, ROLE_COMMUNICATOR))
        return describe_probe(&token, node);
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        bool takes = transition->consumes >> resource & 1;
        if (takes)
            describe_arc(describer, ARC_RESOURCE, resource_place(describer, resource), node, NULL,
                         tokens_by_store(describer, resource, true));
        if (!(transition->produces >> resource & 1))
            continue;
        g_string_assign(label, "rank");
        const NetTerm *spelled = takes ? NULL : spelled_token(&token, resource);
        describe_arc(describer, ARC_RESOURCE, node, resource_place(describer, resource),
                     spelled ? arena_string(describer->arena, label->str) : NULL,
                     spelled ? spelled : tokens_by_store(describer, resource, false));
    }
    return transition->consumes ? spell(describer->signature, "outcome") : NULL;
}

void describe_library(Describer *describer)
{
    for (size_t i = 0; i < G_N_ELEMENTS(library); i++) {
        if (library[i].needs_no_process
                ? !(describer->lacks_partner >> library[i].resource & 1)
                : !description_node(describer->out, resource_id(describer, library[i].resource)))
            continue;
        NetNode *node = description_add_node(
            describer->out,
            (NetNode){NODE_FIRING, arena_printf(describer->arena, "library%zu", i), library[i].name,
                      .guard = spell(describer->signature, library[i].guard)});
        for (unsigned resource = 0; resource < PLACE_COUNT; resource++)
            add_arcs(describer, node, resource, library[i].takes[resource],
                     library[i].gives[resource], NULL);
    }
}
