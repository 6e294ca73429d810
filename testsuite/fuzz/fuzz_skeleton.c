/* The reader of objects, archives, bitcode and skeleton records: whatever it accepts is sound. */
#include "testsuite/fuzz/target.h"
#include "testsuite/skeleton/sealing.h"
#include "testsuite/skeleton/verify.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_auto(MemoryFile) file = memory_file_new(data, size);
    Program *program = program_new();
    g_autoptr(GError) error = NULL;
    if (program_add_file(program, file.path, &error)) {
        program_link(program);
        const char *fault = damaged_program_fault(program);
        g_assert_cmpstr(fault, ==, NULL);
    } else {
        expect_one_line(error);
    }
    program_free(program);
    return 0;
}

#ifdef SPMD_SANITIZE
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* No mutation gets past a checksum, so most go to a record's payload, which is sealed again. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    g_autoptr(GByteArray) payload = seed % 16 ? record_payload(data, size) : NULL;
    if (!payload)
        return LLVMFuzzerMutate(data, size, room);
    size_t length = payload->len;
    g_byte_array_set_size(payload, length + 16);
    length = LLVMFuzzerMutate(payload->data, length, payload->len);
    g_autoptr(GByteArray) record = record_sealed(payload->data, length);
    size = MIN(record->len, room);
    memcpy(data, record->data, size);
    return size;
}
#endif
