/* What all the submissions of one run are graded with. */
#ifndef SPMD_GRADE_COURSE_H
#define SPMD_GRADE_COURSE_H

#include "checks/checker.h"
#include "grade/sheet.h"
#include "report/filter.h"

typedef struct {
    const char *folder; /* where the compiler runs */
    const char *file;   /* a source or a header, within the folder */
    const GPtrArray *flags;
    const char *record; /* where its skeleton goes */
    bool is_students;   /* so it is confined to the folder, and cannot tell that it is checked */
} CompileJob;

typedef enum { COMPILE_DONE, COMPILE_REJECTED, COMPILE_TIMED_OUT, COMPILE_BROKE_DOWN } CompileEnd;

/* What the driver knows: how to compile and how to check. */
typedef struct {
    bool (*is_source)(const char *name);
    CompileEnd (*compile)(const void *compiler, const CompileJob *job, GString *messages);
    const void *compiler;
    const char *const *library_headers; /* their names, up to NULL */
    const char *models;
    CheckRequest check;
    WarningFilter filter;
} Toolchain;

typedef struct {
    const Exercise *exercise;
    const Toolchain *toolchain;
    const char *scratch;
    char *teachers_folder; /* copies of the exercise's files; it ends with a slash */
    GPtrArray *records;    /* the paths of the skeletons of the teacher's sources */
    Program *prepared;     /* holds those and the models, for a worker's first program; or NULL */
    json_t *reference;     /* see describe_reference; or NULL */
} Course;

#endif
