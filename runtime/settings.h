/* What the program that starts a rank tells the library in it. */
#ifndef SPMD_RUNTIME_SETTINGS_H
#define SPMD_RUNTIME_SETTINGS_H

#define RUNTIME_LIBRARY "libspmd_runtime.so"

#define SETTING_FOLDER "SPMD_RUN_FOLDER"
#define SETTING_RANK "SPMD_RUN_RANK"
#define SETTING_LIMIT "SPMD_RUN_LIMIT"

/* The reading ends of the pipes that take standard output and standard error. */
#define SETTING_OUTPUT "SPMD_RUN_OUTPUT"
#define SETTING_ERRORS "SPMD_RUN_ERRORS"

enum { STREAM_COUNT = 2 };

#endif
