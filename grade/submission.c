/* Of several programs the worst counts, so that a good one cannot cover for a bad one. One that
 * never communicates, such as a serial version, counts only if there is no other. */
#include "grade/submission.h"

#include "grade/assessment.h"
#include "grade/building.h"

enum { MOST_PROGRAMS = 16 };

typedef struct {
    Sheet *sheet; /* or NULL */
    const LinkPlan *plan;
    bool communicates;
} Attempt;

/* What is broken beside a program that works may be what the student meant to hand in. */
static void judge_build(const Build *build, const LinkPlan *plan, Sheet *sheet)
{
    g_autofree char *rejected = strings_join(build->rejected, ", ");
    if (*rejected)
        sheet_judge(sheet, FAULT_COMPILE_ERROR, STANDING_UNKNOWN,
                    "it was graded without %s, which does not compile\n%s", rejected,
                    build->messages->str);
    for (guint i = 0; i < build->plans->len; i++) {
        const LinkPlan *other = build->plans->pdata[i];
        if (other->errors->len > 0)
            sheet_judge(sheet, FAULT_LINK_ERROR, STANDING_UNKNOWN,
                        "it was graded without %s, which does not link\n%s", other->name,
                        (char *)other->errors->pdata[0]);
    }
    g_autofree char *replaced = strings_join(plan->replaced, ", ");
    if (*replaced) {
        sheet_judge(sheet, FAULT_OWN_MPI, STANDING_FAILED, "it defines %s itself", replaced);
        sheet_review(sheet, "own-mpi: it defines %s itself", replaced);
    }
    if (plan->has_spare_main)
        sheet_remark(sheet, "its main was left out: the exercise provides its own");
    if (plan->rivalry)
        sheet_review(sheet, "%s", plan->rivalry);
    for (guint i = 0; i < plan->unused->len; i++)
        sheet_remark(sheet, "the program does not need %s", (char *)plan->unused->pdata[i]);
}

static Attempt attempt(Course *course, const Build *build, const LinkPlan *plan, const Sheet *blank)
{
    Attempt made = {json_deep_copy(blank), plan, true};
    g_autoptr(GError) error = NULL;
    g_autoptr(Observation) observation =
        observe(course, plan->records, quoting_sources(build->quoting), &error);
    if (!observation) {
        sheet_give_up(made.sheet, "unchecked", error->message);
        return made;
    }
    made.communicates = assess(observation, build->quoting, made.sheet);
    judge_build(build, plan, made.sheet);
    sheet_total(made.sheet, course->exercise);
    return made;
}

static bool is_worse(Attempt one, Attempt other)
{
    return one.communicates != other.communicates
               ? one.communicates
               : number_of(one.sheet, "score") < number_of(other.sheet, "score");
}

static Attempt worst_attempt(Course *course, const Build *build, const Sheet *blank)
{
    Attempt worst = {0};
    Points best = 0;
    unsigned count = 0;
    for (guint i = 0; i < build->plans->len; i++) {
        const LinkPlan *plan = build->plans->pdata[i];
        if (plan->errors->len > 0)
            continue;
        Attempt next = attempt(course, build, plan, blank);
        count++;
        best = MAX(best, next.communicates ? number_of(next.sheet, "score") : 0);
        bool replaces = !worst.sheet || is_worse(next, worst);
        json_decref(replaces ? worst.sheet : next.sheet);
        worst = replaces ? next : worst;
    }
    if (count > 1 && best > number_of(worst.sheet, "score"))
        sheet_review(worst.sheet, "of its %u programs, %s was graded; the best would get %s", count,
                     worst.plan->name, spell_points(best).text);
    else if (count > 1)
        sheet_remark(worst.sheet, "of its %u programs, %s was graded", count, worst.plan->name);
    return worst;
}

static const LinkPlan *first_broken_plan(const Build *build)
{
    for (guint i = 0; i < build->plans->len; i++)
        if (((LinkPlan *)build->plans->pdata[i])->errors->len > 0)
            return build->plans->pdata[i];
    return NULL;
}

static void fail_build(const Course *course, const Build *build, Sheet *sheet)
{
    bool compiles = build->rejected->len == 0;
    Fault fault = compiles ? FAULT_LINK_ERROR : FAULT_COMPILE_ERROR;
    g_autofree char *detail = compiles ? strings_join(first_broken_plan(build)->errors, "\n")
                                       : g_strdup(build->messages->str);
    sheet_conclude(sheet, fault_name(fault), "%s", fault_summary(fault));
    sheet_judge(sheet, fault, STANDING_FAILED, "%s", detail);
    sheet_total(sheet, course->exercise);
}

static Sheet *grade_build(Course *course, const Build *build, Sheet *sheet)
{
    if (build->plans->len > MOST_PROGRAMS) {
        g_autofree char *reason = g_strdup_printf(
            "it holds more than %d programs; if it is a whole class, unpack it", MOST_PROGRAMS);
        sheet_give_up(sheet, "refused", reason);
        return sheet;
    }
    Attempt worst = worst_attempt(course, build, sheet);
    bool is_broken = build->rejected->len > 0 || first_broken_plan(build);
    bool uses_it = worst.sheet && (worst.communicates || !is_broken);
    if (!uses_it)
        fail_build(course, build, sheet);
    json_decref(uses_it ? sheet : worst.sheet);
    return uses_it ? worst.sheet : sheet;
}

Sheet *grade_submission(Course *course, const char *path, const char *folder)
{
    Sheet *sheet = sheet_new(course->exercise);
    g_auto(Build) build = {0};
    if (build_submission(&build, course, path, folder, sheet))
        sheet = grade_build(course, &build, sheet);
    g_autofree char *staged = staging_folder(folder);
    hide_scratch(sheet, course, staged);
    return sheet;
}
