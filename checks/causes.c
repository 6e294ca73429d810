/* One cause gives one warning, whatever number of ranks, counts and inputs show it. */
#include "checks/campaign.h"

/* Faults of these groups end a run, and one slip shows as any of them, wherever the ranks are. */
static bool is_mismatch(Group group)
{
    return group == GROUP_DEADLOCK || group == GROUP_UNMATCHED_MESSAGE ||
           group == GROUP_COLLECTIVE_MISMATCH || group == GROUP_DIVERGENCE ||
           group == GROUP_TYPE_MISMATCH || group == GROUP_TRUNCATION || group == GROUP_MESSAGE_RACE;
}

static bool stands_alone(Group group)
{
    return group == GROUP_LEAK || group == GROUP_CONTRACT;
}

static bool mentions(const Finding *finding, Location location)
{
    for (const Note *note = finding->notes; note; note = note->next)
        if (location_equal(note->location, location))
            return true;
    return false;
}

static bool share_a_place(const Finding *a, const Finding *b)
{
    for (const Note *note = a->notes; note; note = note->next)
        if (mentions(b, note->location))
            return true;
    return false;
}

static bool explains(const Finding *listed, const Finding *finding)
{
    /* One call may both send and receive, and a race stands at its wildcard. */
    if (listed->group == GROUP_UNSAFE_SEND && finding->group == GROUP_MESSAGE_RACE)
        return false;
    if (location_equal(listed->location, finding->location))
        return listed->group != GROUP_POSSIBLE || finding->group == GROUP_POSSIBLE;
    /* Buffering ends such a wait, and does nothing for a fault that shows in spite of it. */
    if (listed->group == GROUP_UNSAFE_SEND && is_mismatch(finding->group))
        return false;
    /* One call may owe several things, and a handle that is misused may also be lost. */
    if (stands_alone(listed->group) || stands_alone(finding->group))
        return false;
    /* The first note of a race is at the operation that owns the buffer, and that of a forbidden
     * call is where the thread level was set. */
    if (listed->group == GROUP_THREAD && finding->group == GROUP_THREAD &&
        location_equal(listed->notes->location, finding->notes->location))
        return true;
    if (listed->group == GROUP_LOCAL_RACE && finding->group == GROUP_LOCAL_RACE)
        return location_equal(listed->notes->location, finding->notes->location);
    return listed->group != GROUP_POSSIBLE &&
           (mentions(listed, finding->location) || mentions(finding, listed->location));
}

void findings_add_unless_explained(Findings *findings, const Finding *finding)
{
    for (guint i = 0; i < findings->items->len; i++)
        if (explains(findings->items->pdata[i], finding))
            return;
    findings_add(findings, finding);
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    if (a->is_certain != b->is_certain)
        return a->is_certain ? -1 : 1;
    /* A race is often the effect of a request that was lost. */
    if ((a->finding->group == GROUP_LOCAL_RACE) != (b->finding->group == GROUP_LOCAL_RACE))
        return a->finding->group == GROUP_LOCAL_RACE ? 1 : -1;
    return (a->finding->process_count > b->finding->process_count) -
           (a->finding->process_count < b->finding->process_count);
}

static void note_clean_counts(const Campaign *campaign, Finding *finding)
{
    g_autoptr(GString) clean = g_string_new(NULL);
    guint listed = 0;
    for (guint i = 0; i < campaign->counts->len; i++) {
        const Count *count = campaign->counts->pdata[i];
        if (count->passes && !count->has_fault && !count->bound && count->leads->len == 0)
            g_string_append_printf(clean, "%s%u", listed++ ? ", " : "", count->size);
    }
    const char *comma = strrchr(clean->str, ',');
    if (comma) {
        gssize at = comma - clean->str;
        g_string_insert(g_string_erase(clean, at, 1), at, " or");
    }
    if (listed > 0)
        finding_note(campaign->arena, finding, finding->location,
                     "it does not happen with %s process%s", clean->str,
                     strcmp(clean->str, "1") == 0 ? "" : "es");
}

void campaign_list_findings(const Campaign *campaign, Findings *findings)
{
    g_array_sort(campaign->candidates, compare_candidates);
    const Candidate *first_mismatch = NULL;
    for (guint i = 0; i < campaign->candidates->len; i++) {
        const Candidate *candidate = &g_array_index(campaign->candidates, Candidate, i);
        Finding *finding = candidate->finding;
        if (is_mismatch(finding->group) && first_mismatch &&
            (first_mismatch->finding->process_count != finding->process_count ||
             first_mismatch->run == candidate->run ||
             share_a_place(first_mismatch->finding, finding)) &&
            finding->group != GROUP_UNMATCHED_MESSAGE)
            continue;
        if (is_mismatch(finding->group) && candidate->is_certain && !first_mismatch)
            first_mismatch = candidate;
        if (candidate->is_certain) {
            note_clean_counts(campaign, finding);
            campaign_note_failing_counts(campaign, finding);
        } else {
            finding_note(campaign->arena, finding, finding->location,
                         "this would be a %s warning, but it rests on a value or a function that "
                         "the checker could not follow",
                         group_name(finding->group));
            finding->group = GROUP_POSSIBLE;
        }
        findings_add_unless_explained(findings, finding);
    }
}
