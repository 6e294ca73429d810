/* From an observer's report to a witnessed finding: it must survive to the end of its path, and
 * must not rest on a guess. */
#include "petri/recorder.h"

bool explorer_has_reported(const Explorer *explorer, const Location *location, unsigned flags)
{
    for (const Report *report = explorer->marking->history->reports; report;
         report = report->earlier) {
        bool is_as_strong = (report->stall == 0 || (flags & REPORT_IF_RESOLVED)) &&
                            (report->witnessed.is_certain || (flags & REPORT_WEAK));
        if (is_as_strong && location_equal(report->witnessed.finding->location, *location))
            return true;
    }
    return false;
}

Finding *explorer_finding_at(const Explorer *explorer, const Location *location)
{
    for (const Report *report = explorer->marking->history->reports; report;
         report = report->earlier)
        if (report->witnessed.is_certain && report->stall == 0 &&
            location_equal(report->witnessed.finding->location, *location))
            return report->witnessed.finding;
    return NULL;
}

/* Whether a call that no path has reached might have run in a round that was left out. */
static bool has_unreached_calls(const Explorer *explorer)
{
    const GPtrArray *calls = net_calls(explorer->net);
    for (guint i = 0; i < calls->len; i++) {
        const Place *place = calls->pdata[i];
        uint32_t block =
            instruction_block(place->function, place->instruction - place->function->instructions);
        bool is_straight_in_main =
            place->function->blocks[block].loop == NO_INDEX &&
            place->function->symbol == program_find(explorer->net->program, "main");
        if (!place->is_reached && !is_straight_in_main &&
            (!place->row || place->row->primitive != DO_SHUT_DOWN))
            return true;
    }
    return false;
}

void explorer_report_avoidable(Explorer *explorer, Finding *finding, unsigned flags, Value is_right)
{
    History *history = explorer->marking->history;
    if ((flags & REPORT_NEEDS_ALL) && history->left_a_loop && has_unreached_calls(explorer))
        flags |= REPORT_WEAK;
    if (history->passed_library && !(flags & REPORT_BY_CONTRACT))
        flags |= REPORT_WEAK;
    explorer->result.found_after_leaving |= history->left_a_loop && !(flags & REPORT_WEAK);
    finding->process_count = explorer->marking->size;
    Report report = {
        .earlier = history->reports,
        .witnessed = {finding, !(flags & REPORT_WEAK), history->race, is_right,
                      explorer->machine->inputs->conditions->len, recording_so_far(explorer)},
        .doubt = history->doubt,
        .at = explorer->marking->firings,
        .stall = flags & REPORT_IF_RESOLVED ? history->stalls : 0,
    };
    history->reports = arena_copy(explorer->arena, &report, sizeof report);
    explorer->machine->steps += 400;
}

void explorer_report(Explorer *explorer, Finding *finding, unsigned flags)
{
    explorer->is_fatal |= (flags & (REPORT_FATAL | REPORT_RETURNED)) != 0;
    explorer->returns_error |= (flags & REPORT_RETURNED) != 0;
    if (finding)
        explorer_report_avoidable(explorer, finding, flags, concrete(0));
}

void explorer_report_unless(Explorer *explorer, Finding *finding, Value is_right)
{
    /* With errors returned, a program may make a wrong call on purpose, and handle the error. */
    if (finding->group == GROUP_INVALID_ARGUMENT &&
        explorer_error_is_expected(explorer, peek_rank(explorer, explorer->current)->call)) {
        explorer_report(explorer, NULL, REPORT_RETURNED);
        return;
    }
    explorer->is_fatal = true;
    explorer_report_avoidable(explorer, finding, 0, is_right);
}

static bool stall_is_resolved(const Marking *marking, uint32_t stall)
{
    for (uint32_t rank = 0; rank < marking->size; rank++)
        for (guint i = 0; i < marking->ranks[rank]->inbox->len; i++)
            if (rank_message(marking->ranks[rank], i)->stall == stall)
                return false;
    for (guint i = 0; i < marking->rounds->len; i++) {
        const Round *round = marking->rounds->pdata[i];
        for (uint32_t member = 0; member < round->communicator->members->size; member++)
            if (round->members[member].stall == stall)
                return false;
    }
    return true;
}

static bool is_same_fault(const Finding *a, const Finding *b)
{
    return a->group == b->group && location_equal(a->location, b->location);
}

/* Notes the finding behind its doubt, and returns the outermost doubt that it still rests on. */
static const Doubt *dispel(Explorer *explorer, Report report)
{
    GArray *doubted = explorer->doubted;
    for (; report.doubt; report.doubt = report.doubt->parent) {
        uint32_t sides = 1;
        explorer->machine->steps += doubted->len / 4;
        for (guint i = 0; i < doubted->len; i++) {
            const Report *other = &g_array_index(doubted, Report, i);
            if (other->doubt->sides != report.doubt->sides ||
                !is_same_fault(other->witnessed.finding, report.witnessed.finding))
                continue;
            if (other->doubt == report.doubt)
                return report.doubt;
            sides++;
        }
        g_array_append_val(doubted, report);
        if (sides < report.doubt->side_count)
            break;
    }
    return report.doubt;
}

static void witness(Explorer *explorer, const Report *report)
{
    Witnessed witnessed = report->witnessed;
    witnessed.is_certain = witnessed.is_certain && !dispel(explorer, *report);
    GArray *all = explorer->result.witnessed;
    for (guint i = 0; i < all->len; i++) {
        Witnessed *known = &g_array_index(all, Witnessed, i);
        if (is_same_fault(known->finding, witnessed.finding)) {
            if (witnessed.is_certain && !known->is_certain)
                *known = witnessed;
            return;
        }
    }
    g_array_append_val(all, witnessed);
}

/* A rank that ends the job would, in a real run, have ended whatever the others went on to do. */
static uint64_t job_end(const Marking *marking)
{
    uint64_t end = UINT64_MAX;
    for (uint32_t rank = 0; rank < marking->size; rank++)
        if (marking->ranks[rank]->status == RANK_FAILED)
            end = MIN(end, marking->ranks[rank]->woke_at);
    return end;
}

bool reports_commit(Explorer *explorer, bool is_cut_short)
{
    const Marking *marking = explorer->marking;
    uint64_t end = job_end(marking);
    g_autoptr(GPtrArray) held = g_ptr_array_new();
    for (const Report *report = marking->history->reports; report; report = report->earlier)
        if (report->at < end && (report->stall == 0 || stall_is_resolved(marking, report->stall)))
            g_ptr_array_add(held, (Report *)report);
    /* A stall is real whatever follows. It gives way only to a finding that names its cause. */
    const Report *first_stall = NULL;
    for (const Report *report = marking->history->reports; report; report = report->earlier)
        first_stall = report->stall != 0 ? report : first_stall;
    if (held->len == 0 && is_cut_short && first_stall)
        g_ptr_array_add(held, (Report *)first_stall);
    for (guint i = held->len; i-- > 0;)
        witness(explorer, held->pdata[i]);
    return held->len == 0;
}
