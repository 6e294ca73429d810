/* What feedback may quote: the submission and the exercise's public files, and nothing else. */
#ifndef SPMD_GRADE_QUOTING_H
#define SPMD_GRADE_QUOTING_H

#include "grade/course.h"
#include "report/sources.h"

typedef struct Quoting Quoting;

/* `files` are the paths within the submission's folder. */
Quoting *quoting_new(const Course *course, const char *folder, const GPtrArray *files);
void quoting_free(Quoting *quoting);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Quoting, quoting_free)

Sources *quoting_sources(Quoting *quoting);

/* A copy without the names and expressions that it takes from a private file. */
Finding *quoting_finding(Quoting *quoting, Arena *arena, const Finding *finding);

/* Adds what Clang says about the files that may be quoted. */
void quoting_append_messages(Quoting *quoting, GString *out, const char *messages);

/* Takes the scratch folders out of every path in the JSON. */
void hide_scratch(json_t *json, const Course *course, const char *folder);

#endif
