/* One line on a terminal that says how far a long job is, and leaves no trace. */
#ifndef SPMD_REPORT_PROGRESS_H
#define SPMD_REPORT_PROGRESS_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct Progress Progress;

/* It writes nothing unless `out` is a terminal. */
Progress *progress_new(FILE *out);

/* Erases the line. */
void progress_free(Progress *progress);

/* Replaces the line with the text, made printable and cut to the terminal's width. */
void progress_show(Progress *progress, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* For those who have news very often: false for a short job, and just after a line was shown. */
bool progress_is_due(const Progress *progress);

/* Call it before writing anything else, to standard output too. */
void progress_erase(Progress *progress);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)

#endif
