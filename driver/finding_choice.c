/* Picks one of a check's findings. */
#include "driver/finding_choice.h"

#include "driver/messages.h"

#include <string.h>

static bool fits(const Finding *finding, guint number, const char *wanted)
{
    return !wanted || strcmp(wanted, group_name(finding->group)) == 0 ||
           g_ascii_string_to_unsigned(wanted, 10, number, number, NULL, NULL);
}

bool choose_finding(const CheckResult *result, Report *report, const char *wanted,
                    int (*merit)(const Finding *), FindingChoice *choice, GError **error)
{
    *choice = (FindingChoice){0};
    for (guint i = 0; result && i < result->findings->items->len; i++) {
        const Finding *finding = result->findings->items->pdata[i];
        if (report_severity(report, finding) == SEVERITY_OFF ||
            !fits(finding, ++choice->count, wanted))
            continue;
        if (!choice->finding || (merit && merit(finding) > merit(choice->finding)))
            *choice = (FindingChoice){finding, choice->count, choice->count};
    }
    return choice->finding || !wanted ||
           fail(error,
                "--finding=%s is neither the number nor the group of a finding; the program has %u",
                wanted, choice->count);
}
