/* What the fuzz targets share. */
#include "testsuite/fuzz/target.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

MemoryFile memory_file_new(const void *data, size_t size)
{
    MemoryFile file = {.descriptor = memfd_create("input", 0)};
    ssize_t written = write(file.descriptor, data, size);
    g_assert_cmpint(written, ==, size);
    g_snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

void memory_file_clear(MemoryFile *file)
{
    close(file->descriptor);
}

void expect_one_line(const GError *error)
{
    g_assert_nonnull(error);
    g_assert_true(*error->message && !strchr(error->message, '\n'));
}
