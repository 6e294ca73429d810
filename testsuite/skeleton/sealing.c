/* Writes a record's header and frame independently of the plugin. */
#include "testsuite/skeleton/sealing.h"

#include "skeleton/format.h"

#define XXH_INLINE_ALL
#include <string.h>
#include <xxhash.h>
#include <zstd.h>

GByteArray *record_sealed(const uint8_t *payload, size_t size)
{
    size_t room = ZSTD_compressBound(size);
    uint8_t *record = g_malloc(RECORD_HEADER_BYTES + room);
    uint8_t *frame = record + RECORD_HEADER_BYTES;
    size_t length = ZSTD_compress(frame, room, payload, size, 1);
    static const char magic[RECORD_MAGIC_BYTES] = RECORD_MAGIC;
    memcpy(record, magic, sizeof magic);
    memcpy(record + RECORD_VERSION_AT, &(uint32_t){GUINT32_TO_LE(RECORD_VERSION)}, 4);
    memcpy(record + RECORD_LENGTH_AT, &(uint32_t){GUINT32_TO_LE(length)}, 4);
    memcpy(record + RECORD_CHECKSUM_AT, &(uint64_t){GUINT64_TO_LE(XXH64(frame, length, 0))}, 8);
    return g_byte_array_new_take(record, RECORD_HEADER_BYTES + length);
}

GByteArray *record_payload(const uint8_t *record, size_t size)
{
    enum { LARGEST_PAYLOAD = 1 << 20 };
    if (size < RECORD_HEADER_BYTES)
        return NULL;
    const uint8_t *frame = record + RECORD_HEADER_BYTES;
    size_t length = ZSTD_getFrameContentSize(frame, size - RECORD_HEADER_BYTES);
    if (length > LARGEST_PAYLOAD)
        return NULL;
    g_autofree uint8_t *payload = g_malloc(length);
    if (ZSTD_decompress(payload, length, frame, size - RECORD_HEADER_BYTES) != length)
        return NULL;
    return g_byte_array_new_take(g_steal_pointer(&payload), length);
}
