/* What `spmd grade` compiles and checks with. */
#ifndef SPMD_DRIVER_GRADE_TOOLS_H
#define SPMD_DRIVER_GRADE_TOOLS_H

#include "driver/mpi_flags.h"
#include "driver/request.h"
#include "grade/course.h"

typedef struct {
    Toolchain toolchain;
    const Request *request;
    MpiFlags mpi[2]; /* by language */
} GradeTools;

/* Takes from the environment whatever would make a grade depend on it. */
void forget_environment(void);

/* Adds the exercise's settings to the request, whose own options win, and the request's contracts
 * to the exercise. The tools borrow the request, and need clearing even after a failure. */
bool grade_tools_init(GradeTools *tools, Request *request, Exercise *exercise, GError **error);
void grade_tools_clear(GradeTools *tools);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GradeTools, grade_tools_clear)

#endif
