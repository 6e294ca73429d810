/* Stands in for libFuzzer in an ordinary build: gives a target each file named, whole and cut. */
#include "testsuite/fuzz/target.h"

enum { CUTS = 16 };

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, >, 1);
    for (int i = 1; i < argc; i++) {
        g_autofree char *data = NULL;
        size_t size = 0;
        g_autoptr(GError) error = NULL;
        g_file_get_contents(argv[i], &data, &size, &error);
        g_assert_no_error(error);
        for (size_t cut = 0; cut <= CUTS; cut++)
            LLVMFuzzerTestOneInput((const uint8_t *)data, size * cut / CUTS);
    }
    return 0;
}
