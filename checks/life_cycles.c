/* init, request, handle and leak: words the violations of the registry's life-cycle rules. */
#include "checks/observers.h"
#include "checks/repairs.h"
#include "petri/ledger.h"

static ObjectId request_variable(const Call *call)
{
    int parameter = call ? row_parameter(call->row, ROLE_NEW_REQUEST, 0) : -1;
    return parameter >= 0 && value_is_known(call->arguments[parameter])
               ? address_object(call->arguments[parameter].bits)
               : NO_INDEX;
}

/* Requests that are lost from one array have one cause, and naming them makes one warning of all.
 */
static void note_lost_with_it(Explorer *explorer, const Event *event, Finding *finding)
{
    const Rank *rank = event->marking->ranks[event->rank];
    ObjectId variable = request_variable(event->handle->request.call);
    g_autoptr(GHashTable) noted = g_hash_table_new(NULL, NULL);
    g_hash_table_add(noted, (void *)event->handle->moved.at);
    for (guint i = 0; variable != NO_INDEX && i < rank->handles->len; i++) {
        const Handle *other = rank_handle(rank, i);
        if (other->state == event->handle->state && other->request.is_active &&
            request_variable(other->request.call) == variable &&
            g_hash_table_add(noted, (void *)other->moved.at))
            NOTE(explorer, finding, other->moved.at, "nor does it complete that of this %s",
                 other->moved.name);
    }
}

/* Says whether a leak happens once or grows. */
static void describe_growth(Explorer *explorer, const Event *event, Finding *finding)
{
    const Handle *handle = event->handle;
    const char *growth = "; this happens once";
    if (handle->made_in_loop)
        growth = event->alike > 1 ? "; the leak grows with each round of a loop"
                                  : "; this happens once, in one round of a loop";
    else if (event->alike > 1)
        growth =
            arena_printf(explorer_arena(explorer),
                         "; this happens once for each of %u calls, and in no loop", event->alike);
    finding->text = arena_printf(explorer_arena(explorer), "%s%s", finding->text, growth);
    if (handle->made_in_loop)
        NOTE(explorer, finding, handle->made_in_loop,
             "this loop leaves %u of them behind in this run", event->alike);
}

static RuleWords words_of(Explorer *explorer, const Event *event, Stamp last)
{
    Arena *arena = explorer_arena(explorer);
    return (RuleWords){.who = witness_who(explorer, event),
                       .call = event->stamp.name,
                       .maker = last.name ? last.name : "a call",
                       .argument = event->argument ? arena_printf(arena, "'%s'", event->argument)
                                                   : "a handle",
                       .kind = g_strdelimit(arena_string(arena, event->cycle->name), "_", ' ')};
}

void observe_life_cycles(Explorer *explorer, const Event *event)
{
    if (event->kind != EVENT_VIOLATION)
        return;
    const Rule *rule = event->rule;
    const Handle *handle = event->handle;
    bool is_leak = rule->group == GROUP_LEAK, is_own = rule->location.file;
    bool is_due = rule->trigger == ON_SHUT_DOWN || rule->trigger == ON_EXIT;
    Stamp last = is_leak ? handle->made : handle->moved;

    /* What is left undone of a handle is shown where it was begun, and stops nothing. */
    bool is_omission =
        is_due &&
        ((handle->kind != HANDLE_NONE && handle->kind != HANDLE_SYMMETRIC_PROCESS) || is_own);
    const Location *location = is_omission ? last.at : event->stamp.at;
    const Location *cause = is_omission ? event->stamp.at : last.at;
    unsigned flags = (is_due || is_own ? 0 : REPORT_FATAL) | (is_own ? REPORT_BY_CONTRACT : 0) |
                     (handle->kind == HANDLE_REQUEST || is_leak || is_own ? REPORT_NEEDS_ALL : 0) |
                     (handle->doubts >= MAX(event->alike, 1) ? REPORT_WEAK : 0);
    if (!location || explorer_has_reported(explorer, location, flags)) {
        explorer_report(explorer, NULL, flags);
        return;
    }
    Arena *arena = explorer_arena(explorer);
    RuleWords words = words_of(explorer, event, last);
    Finding *finding = witness_finding(explorer, event, rule->group, location, "%s",
                                       rule_text(arena, rule->violation, &words));
    if (is_leak)
        describe_growth(explorer, event, finding);
    else if (is_omission)
        note_lost_with_it(explorer, event, finding);
    if (is_omission && handle->overwritten_at)
        NOTE(explorer, finding, handle->overwritten_at,
             "this call overwrites the variable that holds it, while it is still live");
    if (rule->cause && cause)
        NOTE(explorer, finding, cause, "%s", rule_text(arena, rule->cause, &words));
    else if (is_own && cause && is_omission)
        NOTE(explorer, finding, cause, "the program ends here");
    else if (is_own && cause)
        NOTE(explorer, finding, cause, "%s made it %s here", words.maker,
             event->cycle->states[handle->state]);
    if (event->call && !is_omission)
        note_callers(explorer, finding, event->call);
    if (event->visit && event->visit->caller)
        NOTE(explorer, finding, event->visit->caller, "%s got there from this call", words.who);
    if (rule->advice)
        NOTE(explorer, finding, location, "%s", rule_text(arena, rule->advice, &words));
    if (is_own)
        NOTE(explorer, finding, &rule->location, "the contract says so here");
    repair_life_cycle(explorer, event, finding);
    explorer_report(explorer, finding, flags);
}
