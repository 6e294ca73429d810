/* Bad files get one clear error, and nothing that loads from a damaged record is unsound. */
#include "skeleton/format.h"
#include "testsuite/skeleton/sealing.h"
#include "testsuite/skeleton/verify.h"
#include "testsuite/skeleton/workshop.h"

#include <stdio.h>
#include <string.h>

enum { LOADED = -1 };

static const char sample[] =
    "struct Cell { int kind; double mass[2]; } cell = {1}, *pointer = &cell;\n"
    "extern \"C\" int MPI_Send(void *, int);\n#define MPI_ANY 3\n"
    "struct Pair { long a, b; };\n"
    "__attribute__((annotate(\"CONTRACT\" \"{}\"))) int g(Pair, int) { return 0; }\n"
    "int f(int n) { int sum;\n"
    "  for (int i = 0; i < n; i++) { Cell local; if (i > 2 && n) continue;\n"
    "    try { sum += MPI_Send(&local.mass[i], -1); } catch (int) { break; } }\n"
    "  switch (sum) { case 1: return 2; case 4: sum = n; } return sum; }\n";

/* Loads all that there is to load. Returns the error's code, or LOADED. */
static int outcome(const char *path)
{
    g_autoptr(Program) program = program_new();
    g_autoptr(GError) error = NULL;
    if (!program_add_file(program, path, &error)) {
        assert_non_null(strstr(error->message, path));
        assert_null(strchr(error->message, '\n'));
        assert_int_equal(program_unit_count(program), 0);
        return error->code;
    }
    program_link(program);
    const char *fault = damaged_program_fault(program);
    if (fault)
        fail_msg("%s", fault);
    return LOADED;
}

static int outcome_of_bytes(const void *bytes, size_t size)
{
    (void)remove("changed"); /* some file systems flush a file that is cut and written again */
    write_bytes("changed", bytes, size);
    return outcome("changed");
}

static char *build(const char *flags, const char *product, size_t *size)
{
    write_file("sample.cpp", sample);
    write_file("side", "# none\n");
    run("rm -f record; $CXX -O2 %s -fplugin-arg-spmd-record=record "
        "-fplugin-arg-spmd-contracts=side -c sample.cpp",
        flags);
    char *bytes = NULL;
    assert_true(g_file_get_contents(product, &bytes, size, NULL));
    return bytes;
}

static void wrong_files_are_named(void **state G_GNUC_UNUSED)
{
    write_file("plain.c", "int plain;\n");
    run("$CLANG -c plain.c; $CLANG -flto -c plain.c -o bitcode.o; ar rc plain.a plain.o plain.c;"
        "head -c 100 plain.o >short.o; head -c 200 plain.a >short.a; mkdir folder");
    assert_int_equal(outcome("missing.o"), SKELETON_ERROR_UNREADABLE);
    assert_int_equal(outcome("folder"), SKELETON_ERROR_UNREADABLE);
    assert_int_equal(outcome("plain.c"), SKELETON_ERROR_UNREADABLE);
    assert_int_equal(outcome("short.o"), SKELETON_ERROR_UNREADABLE);
    assert_int_equal(outcome("short.a"), SKELETON_ERROR_UNREADABLE);
    assert_int_equal(outcome("plain.o"), SKELETON_ERROR_ABSENT);
    assert_int_equal(outcome("bitcode.o"), SKELETON_ERROR_ABSENT);
    assert_int_equal(outcome("plain.a"), SKELETON_ERROR_ABSENT);
}

static void any_changed_byte_is_noticed(void **state G_GNUC_UNUSED)
{
    size_t size = 0;
    g_autofree char *record = build("", "record", &size);
    assert_int_equal(outcome_of_bytes(record, size), LOADED);
    for (size_t at = RECORD_MAGIC_BYTES; at < size; at++) {
        bool in_version = at < RECORD_LENGTH_AT;
        assert_int_equal(outcome_of_bytes(record, at), SKELETON_ERROR_DAMAGED);
        record[at] ^= 2;
        assert_int_equal(outcome_of_bytes(record, size),
                         in_version ? SKELETON_ERROR_NEWER : SKELETON_ERROR_DAMAGED);
        record[at] ^= 2;
    }
}

static int outcome_of_sealed(const GByteArray *payload)
{
    g_autoptr(GByteArray) record = record_sealed(payload->data, payload->len);
    return outcome_of_bytes(record->data, record->len);
}

static void damage_behind_a_good_checksum_is_contained(void **state G_GNUC_UNUSED)
{
    size_t size = 0;
    g_autofree char *record = build("", "record", &size);
    g_autoptr(GByteArray) payload = record_payload((const uint8_t *)record, size);
    assert_int_equal(outcome_of_sealed(payload), LOADED);
    static const uint8_t changes[] = {1, 2, 4, 16, 128, 255};
    for (size_t at = 0; at < payload->len; at++) {
        for (size_t i = 0; i < sizeof changes; i++) {
            payload->data[at] ^= changes[i];
            int code = outcome_of_sealed(payload);
            assert_true(code == LOADED || code == SKELETON_ERROR_DAMAGED);
            payload->data[at] ^= changes[i];
        }
    }
}

static void damaged_containers_are_survived(void **state G_GNUC_UNUSED)
{
    for (int lto = 0; lto < 2; lto++) {
        size_t size = 0;
        g_autofree char *object = build(lto ? "-flto" : "", "sample.o", &size);
        unsigned refused = 0;
        for (size_t at = 0; at < size; at += 3) {
            object[at] = (char)~object[at];
            refused += outcome_of_bytes(object, size) != LOADED;
            object[at] = (char)~object[at];
        }
        assert_in_range(refused, 1, size / 3 - 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_files_are_named),
        cmocka_unit_test(any_changed_byte_is_noticed),
        cmocka_unit_test(damage_behind_a_good_checksum_is_contained),
        cmocka_unit_test(damaged_containers_are_survived),
    };
    return cmocka_run_group_tests(tests, workshop_open, workshop_close);
}
