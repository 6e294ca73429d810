/* How a wrapper talks to the checker, which is a process of its own:
 *
 *     spmd build-step KIND NAME OPTION... -sSTEP=SOURCE... -LFOLDER... -- FILE... [-- OBJECT...]
 *
 * NAME is the wrapper's, for messages. Findings go to standard error. */
#ifndef SPMD_DRIVER_STEP_H
#define SPMD_DRIVER_STEP_H

#define STEP_COMMAND "build-step"

/* Names the step to a SARIF or HTML file: once for each source, or once without one for a link. */
#define STEP_NAME_OPTION "-s"

/* Each unit of the files is checked alone. */
#define STEP_UNITS "units"
/* The files are a link's output, then the shared libraries that its command line named. The
 * objects are the link's inputs, which may have come from another compiler. */
#define STEP_PROGRAM "program"
#define STEP_LIBRARY "library"

/* Any other ending means that the checker broke. */
enum { STEP_PASSED = 0, STEP_FOUND_ERRORS = 3 };

/* Starts the options kept in a record if compiling it printed nothing, and left all to the link. */
#define KEPT_UNPRINTED "unprinted "

#endif
