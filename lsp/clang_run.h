/* One run of Clang on the editor's buffers. Loading Clang is almost half of a small compile, so a
 * run can be prepared before the edit that needs it: Clang then waits for its last arguments. */
#ifndef SPMD_LSP_CLANG_RUN_H
#define SPMD_LSP_CLANG_RUN_H

#include "lsp/files.h"
#include "lsp/host.h"
#include "lsp/job.h"

/* All zero while there is none. Its job prints the headers that it reads, one a line. */
typedef struct {
    Job job;
    Recipe *recipe;
    struct stat directory;
    int arguments;       /* the pipe that it waits on; every copy must be closed for it to go on */
    int record;          /* gets the skeleton */
    GArray *descriptors; /* int: the server's, which Clang opens by name */
} ClangRun;

bool clang_run_prepare(ClangRun *run, const Recipe *recipe, GError **error);

/* Whether it is prepared, and serves for that recipe. */
bool clang_run_fits(const ClangRun *run, const Recipe *recipe);

/* Has a prepared run compile that source. */
bool clang_run_start(ClangRun *run, const File *source, const Files *files, GError **error);

/* Ends it, if it still runs. */
void clang_run_clear(ClangRun *run);

#endif
