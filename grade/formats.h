/* A class's sheets in each format of output. */
#ifndef SPMD_GRADE_FORMATS_H
#define SPMD_GRADE_FORMATS_H

#include "grade/sheet.h"

typedef struct {
    const char *title; /* printable */
    const json_t *sheets;
    bool is_single; /* one submission was asked for, so the output is for its student */
} Grades;

char *grades_csv(const Grades *grades);
char *grades_gradescope(const Grades *grades);
char *grades_junit(const Grades *grades);

/* One page that holds everything. */
char *grades_html(const Grades *grades);

/* index.html for the teacher, and a page for each student that says nothing of the others. */
bool grades_write_pages(const Grades *grades, const char *folder, GError **error);

#endif
