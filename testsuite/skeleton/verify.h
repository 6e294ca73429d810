/* Checks loaded functions against what skeleton/code.h promises, independently of the loader. */
#ifndef SPMD_TESTSUITE_SKELETON_VERIFY_H
#define SPMD_TESTSUITE_SKELETON_VERIFY_H

#include "skeleton/program.h"

/* The first promise that the function breaks, or NULL. Types are compared only on request: the
 * loader does not vouch for them in a damaged record. */
const char *function_fault(Program *program, const Function *function, bool with_types);

/* Loads every definition. The caller frees the description; NULL if all are sound. */
char *program_first_fault(Program *program);

/* The same for what the loader promises even of a damaged record. The description is static. */
const char *damaged_program_fault(Program *program);

#endif
