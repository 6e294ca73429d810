/* The findings that a code base already had, and which are hidden for that reason. */
#ifndef SPMD_REPORT_BASELINE_H
#define SPMD_REPORT_BASELINE_H

#include "finding/finding.h"
#include "report/anchor.h"

typedef struct Baseline Baseline;

/* `root` is the top of the project, as a plain_path; or NULL to look for it. */
Baseline *baseline_new(const char *root);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* The place of an old finding, or of one of its notes. `path` is absolute, or from the top. */
void baseline_add(Baseline *baseline, Group group, const char *path, Anchor anchor, bool is_note);

bool baseline_has(const Baseline *baseline, Sources *sources, const Finding *finding);

/* A check that sees less of the program reports such a fault as GROUP_DIVERGENCE, at the finding's
 * place or at that of a note. */
bool may_show_as_divergence(Group group);

#endif
