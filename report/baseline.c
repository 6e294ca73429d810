/* Finds where each old finding is now. The answer rests on the source alone, not on what else a
 * check finds, so every step of a build gets the same one. */
#include "report/baseline.h"

#include "report/source_root.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Group group;
    bool is_note;
    char *path;
    Anchor anchor;
} Mark;

struct Baseline {
    char *root;
    GArray *marks;
};

/* Sets of groups, whose findings or whose notes count. */
typedef struct {
    uint32_t findings, notes;
} Wanted;

enum {
    DIVERGENCE = 1U << GROUP_DIVERGENCE,
    WAITING = 1U << GROUP_COLLECTIVE_MISMATCH | 1U << GROUP_DEADLOCK | 1U << GROUP_UNSAFE_SEND,
};

bool may_show_as_divergence(Group group)
{
    return WAITING & 1U << group;
}

static void mark_clear(void *mark)
{
    g_free(((Mark *)mark)->path);
}

Baseline *baseline_new(const char *root)
{
    Baseline *baseline = g_new(Baseline, 1);
    *baseline = (Baseline){g_strdup(root), g_array_new(false, false, sizeof(Mark))};
    g_array_set_clear_func(baseline->marks, mark_clear);
    return baseline;
}

void baseline_free(Baseline *baseline)
{
    g_array_unref(baseline->marks);
    g_free(baseline->root);
    g_free(baseline);
}

void baseline_add(Baseline *baseline, Group group, const char *path, Anchor anchor, bool is_note)
{
    Mark mark = {group, is_note, g_strdup(path), anchor};
    g_array_append_val(baseline->marks, mark);
}

/* The root that the baseline was written with may differ from ours, so the end of the path is
 * enough, unless our root has another file of that name. */
static bool names_file(const Baseline *baseline, const char *stored, const char *path)
{
    if (g_path_is_absolute(stored) || !g_str_has_suffix(path, stored))
        return strcmp(stored, path) == 0;
    if (path[strlen(path) - strlen(stored) - 1] != '/')
        return false;
    g_autofree char *found =
        baseline->root ? NULL : source_root_of((const char *[]){path, NULL}, NULL);
    g_autofree char *namesake = g_build_filename(found ? found : baseline->root, stored, NULL);
    return strcmp(namesake, path) == 0 || !g_file_test(namesake, G_FILE_TEST_EXISTS);
}

/* The distinct old places that had this code. */
static GPtrArray *old_anchors(const Baseline *baseline, Wanted wanted, const char *path,
                              uint64_t code)
{
    GPtrArray *anchors = g_ptr_array_new();
    for (guint i = 0; i < baseline->marks->len; i++) {
        Mark *mark = &g_array_index(baseline->marks, Mark, i);
        bool counts = mark->anchor.code == code &&
                      ((mark->is_note ? wanted.notes : wanted.findings) & 1U << mark->group) &&
                      names_file(baseline, mark->path, path);
        for (guint j = 0; counts && j < anchors->len; j++)
            counts = memcmp(anchors->pdata[j], &mark->anchor, sizeof(Anchor)) != 0;
        if (counts)
            g_ptr_array_add(anchors, &mark->anchor);
    }
    return anchors;
}

enum { LEAST_LIKENESS_DIVISOR = 3 };

typedef struct {
    guint old, twin;
    unsigned likeness, shift;
} Pairing;

static int compare_pairings(const void *left, const void *right)
{
    const Pairing *a = left, *b = right;
    if (a->likeness != b->likeness)
        return a->likeness > b->likeness ? -1 : 1;
    return (a->shift > b->shift) - (a->shift < b->shift);
}

/* Each old place claims one twin, the likeliest pairs first, so a copy of an old line is new. */
static bool is_claimed(const GPtrArray *olds, const GArray *twins, guint own)
{
    g_autoptr(GArray) pairings = g_array_new(false, false, sizeof(Pairing));
    for (guint i = 0; i < olds->len; i++) {
        const Anchor *old = olds->pdata[i];
        for (guint j = 0; j < twins->len; j++) {
            Pairing pairing = {i, j, anchor_likeness(old, &g_array_index(twins, Anchor, j)),
                               MAX(j, old->twin) - MIN(j, old->twin)};
            /* If a twin is gone and no other looks like the old place, it was the old place. */
            if (pairing.likeness > anchor_likeness(old, old) / LEAST_LIKENESS_DIVISOR ||
                twins->len >= old->twin_count)
                g_array_append_val(pairings, pairing);
        }
    }
    g_array_sort(pairings, compare_pairings);
    g_autofree bool *old_is_paired = g_new0(bool, olds->len);
    g_autofree bool *twin_is_paired = g_new0(bool, twins->len);
    for (guint i = 0; i < pairings->len; i++) {
        Pairing pairing = g_array_index(pairings, Pairing, i);
        if (!old_is_paired[pairing.old] && !twin_is_paired[pairing.twin])
            old_is_paired[pairing.old] = twin_is_paired[pairing.twin] = true;
    }
    return twin_is_paired[own];
}

static bool has_mark_at(const Baseline *baseline, Sources *sources, Location location,
                        Wanted wanted)
{
    if (!location.file || !location.file->path)
        return false;
    guint own;
    g_autoptr(GArray) twins = anchor_twins(sources, location, &own);
    g_autofree char *path = plain_path(location.file->path);
    g_autoptr(GPtrArray) olds =
        old_anchors(baseline, wanted, path, g_array_index(twins, Anchor, own).code);
    return is_claimed(olds, twins, own);
}

bool baseline_has(const Baseline *baseline, Sources *sources, const Finding *finding)
{
    Location location = finding->location;
    if (has_mark_at(baseline, sources, location, (Wanted){1U << finding->group, 0}))
        return true;
    if (finding->group == GROUP_DIVERGENCE)
        return has_mark_at(baseline, sources, location, (Wanted){WAITING, WAITING});
    if (!may_show_as_divergence(finding->group))
        return false;
    for (const Note *note = finding->notes; note; note = note->next)
        if (has_mark_at(baseline, sources, note->location, (Wanted){DIVERGENCE, 0}))
            return true;
    return has_mark_at(baseline, sources, location, (Wanted){DIVERGENCE, 0});
}
