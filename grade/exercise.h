/* An exercise: how submissions are built and checked, what they must do, and what faults cost. */
#ifndef SPMD_GRADE_EXERCISE_H
#define SPMD_GRADE_EXERCISE_H

#include "grade/faults.h"
#include "grade/library.h"

/* In hundredths, so that sums are exact. */
typedef int64_t Points;
enum { POINT = 100 };

/* A value that only the driver can read, and the file and line that it comes from. */
typedef struct {
    char *text; /* or NULL */
    char *place;
} Unread;

typedef enum { PATTERN_MESSAGES, PATTERN_PARTNERS } PatternKind;

/* The arrays hold strings. Paths are absolute. */
typedef struct {
    Library *library;
    char *path;  /* NULL for the default exercise */
    char *title; /* or NULL */
    Points points;
    Points deductions[FAULT_COUNT];
    Unread processes, arguments, steps, flags;
    GPtrArray *sources; /* patterns for the names of a submission's files; empty for all */
    GPtrArray *public_files, *private_files, *contracts;
    GPtrArray *required; /* each holds patterns with " or " between them */
    GPtrArray *forbidden, *external;
    bool needs_every_rank;
    char *most_messages, *most_rounds; /* formulas; or NULL */
    char *reference;                   /* or NULL */
    PatternKind pattern;
    unsigned seconds, megabytes;
} Exercise;

/* The default exercise if `path` is NULL. NULL on failure. */
Exercise *exercise_read(const char *path, GError **error);
void exercise_free(Exercise *exercise);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exercise, exercise_free)

/* The paths of the public files, the private ones and the contracts. */
GPtrArray *exercise_files(const Exercise *exercise);

#endif
