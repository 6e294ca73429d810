/* One submission's grade with its feedback. It is JSON, since it travels between processes:
 *
 *     submission, verdict, summary    texts; the verdict is one word
 *     score, max_score                in hundredths of a point
 *     review                          texts: why the teacher should look
 *     remarks                         texts: what was left out, or replaced
 *     criteria                        each with name, title, standing, deduction and detail
 *     entries                         for report/page.h
 */
#ifndef SPMD_GRADE_SHEET_H
#define SPMD_GRADE_SHEET_H

#include "grade/exercise.h"

typedef json_t Sheet;

typedef enum { STANDING_MET, STANDING_FAILED, STANDING_UNKNOWN } Standing;

/* It starts without points. */
Sheet *sheet_new(const Exercise *exercise);

void sheet_conclude(Sheet *sheet, const char *verdict, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void sheet_review(Sheet *sheet, const char *format, ...) __attribute__((format(printf, 2, 3)));
void sheet_remark(Sheet *sheet, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For a submission that could not be graded: it has no points, and goes to review. */
void sheet_give_up(Sheet *sheet, const char *verdict, const char *reason);

/* Records whether the submission is free of a fault. */
void sheet_judge(Sheet *sheet, Fault fault, Standing standing, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Takes the deductions, sets the score, and sends unknown standings that matter to review. */
void sheet_total(Sheet *sheet, const Exercise *exercise);

Standing criterion_standing(const json_t *criterion);
bool sheet_needs_review(const Sheet *sheet);

/* The texts of `review` or `remarks`, or with NULL the names of the faults that it has. */
char *sheet_join(const Sheet *sheet, const char *member, const char *separator);

/* Such as 87.5, in any locale. */
typedef struct {
    char text[32];
} Spelled;
Spelled spell_points(Points points);

/* All of the feedback, as plain text. */
char *sheet_text(const Sheet *sheet);

#endif
