/* From files to a program that is ready to check, and from options to a request. */
#ifndef SPMD_DRIVER_LOADING_H
#define SPMD_DRIVER_LOADING_H

#include "checks/checker.h"
#include "driver/options.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CheckResult, check_result_free)

typedef enum { SKELETONS_REQUIRED, SKELETONS_OPTIONAL } SkeletonNeed;

/* The files and the models, linked; NULL on failure. `library_folders` and `side_files` may be
 * NULL. */
Program *load_program(const Words *files, const Words *library_folders, const Words *side_files,
                      SkeletonNeed need, GError **error);

/* The same for one file, without the models: enough to ask what it defines. */
Program *load_symbols(const char *file, GError **error);

bool program_has_main(const Program *program);
unsigned program_mpi_function_count(const Program *program);

/* False too if no unit saw the macros of mpi.h, without which arguments mean nothing. */
bool program_calls_mpi(const Program *program);

/* Whether it calls MPI in that sense, or has a contract and no MPI call at all. */
bool program_needs_check(Program *program);

CheckRequest check_request_from(const Options *options, Effort effort);
CheckResult *check_with_options(Program *program, const Options *options, Effort effort);

#endif
