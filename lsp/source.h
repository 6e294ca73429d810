/* One source's skeleton: compiled from what the editor shows, and kept until something that Clang
 * read for it changes. */
#ifndef SPMD_LSP_SOURCE_H
#define SPMD_LSP_SOURCE_H

#include "lsp/clang_run.h"

typedef enum { SOURCE_WAITING, SOURCE_COMPILING, SOURCE_COMPILED, SOURCE_BROKEN } SourceState;

typedef struct {
    Recipe *recipe;
    File *file;
    SourceState state;
    GArray *readings; /* the files that it depends on, and what they held */
    int record;       /* from the last time that it compiled; or 0 */
    uint64_t serial;  /* tells that record from all others */
    json_t *problem;  /* while it is broken: a finding that says why */

    /* While it is compiled */
    ClangRun run;
    GHashTable *buffers; /* the digest of each document that Clang was given, by its key */
    struct timespec started;
} Source;

/* Takes over the recipe. */
Source *source_new(Files *files, Recipe *recipe);
void source_free(void *source);

/* Ends its compile, if any, and has it wait for the next. */
void source_reset(Source *source);

bool source_is_stale(const Source *source, Files *files);
bool source_reads(const Source *source, const Document *document);
bool source_reads_any_document(const Source *source, const Files *files);

/* Takes over the spare run, if that fits. */
void source_start(Source *source, Files *files, ClangRun *spare);
void source_finish(Source *source, Files *files, int status, uint64_t serial);

#endif
