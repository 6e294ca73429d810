/* What each fuzz target defines, and what they share. */
#ifndef SPMD_TESTSUITE_FUZZ_TARGET_H
#define SPMD_TESTSUITE_FUZZ_TARGET_H

#include <glib.h>
#include <stdint.h>

/* Gives one input to a reader, and aborts if the reader breaks a promise. The name is libFuzzer's.
 */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A file in memory, for readers that take a path. */
typedef struct {
    int descriptor;
    char path[32];
} MemoryFile;

MemoryFile memory_file_new(const void *data, size_t size);
void memory_file_clear(MemoryFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MemoryFile, memory_file_clear)

/* A refusal must be one line. */
void expect_one_line(const GError *error);

#endif
