/* The wrapper's side of a check. */
#ifndef SPMD_DRIVER_WRAPPER_CHECK_H
#define SPMD_DRIVER_WRAPPER_CHECK_H

#include "driver/invocation.h"
#include "driver/process.h"

/* The file in the scratch folder to which the plugin appends this step's records. */
#define RECORD_NAME "record"

/* Runs the checker if the step needs it. The outcome is a failure if the wrapper was interrupted.
 * It is one too, and the outputs are gone, if findings are errors or a file that the options name
 * is unusable. `scratch` may be NULL. */
Outcome check_after_compiler(const Invocation *invocation, const char *scratch);

#endif
