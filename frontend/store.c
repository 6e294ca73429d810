/* Seals a module's record, and puts it into the object and, on request, into a file. */
#include "frontend/unit.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <zstd.h>

enum { COMPRESSION_LEVEL = 1, BYTES_PER_LINE = 1024, LONGEST_ESCAPE = 4 };

static void set_little_endian(uint8_t *at, uint64_t number, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        at[i] = (uint8_t)(number >> 8 * i);
}

/* Empty if compression fails. */
static Bytes seal(const Bytes *payload)
{
    Bytes record = {0};
    size_t room = ZSTD_compressBound(payload->size);
    bytes_grow(&record, RECORD_HEADER_BYTES + room);
    uint8_t *frame = record.data + RECORD_HEADER_BYTES;
    size_t length = ZSTD_compress(frame, room, payload->data, payload->size, COMPRESSION_LEVEL);
    if (ZSTD_isError(length) || length > UINT32_MAX)
        return record;
    put_bytes(&record, RECORD_MAGIC, RECORD_MAGIC_BYTES);
    set_little_endian(record.data + RECORD_VERSION_AT, RECORD_VERSION, 4);
    set_little_endian(record.data + RECORD_LENGTH_AT, length, 4);
    set_little_endian(record.data + RECORD_CHECKSUM_AT, key_of_bytes(frame, length), 8);
    record.size = RECORD_HEADER_BYTES + length;
    return record;
}

static void put_text(Bytes *bytes, const char *text)
{
    put_bytes(bytes, text, strlen(text));
}

static void put_quoted(Bytes *text, uint8_t byte)
{
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
        put_byte(text, byte);
        return;
    }
    put_byte(text, '\\');
    for (int shift = 6; shift >= 0; shift -= 3)
        put_byte(text, (uint8_t)('0' + (byte >> shift & 7)));
}

/* Assembly rather than a global variable: the optimiser never sees it, and the section takes no
 * room in the running program. skeleton/bitcode.c reads this text back. */
static void embed(LLVMModuleRef module, const Bytes *record)
{
    Bytes text = {0};
    bytes_grow(&text, LONGEST_ESCAPE * record->size);
    put_text(&text, ".pushsection " SKELETON_SECTION ",\"\",%progbits\n");
    for (size_t line = 0; line < record->size; line += BYTES_PER_LINE) {
        put_text(&text, ".ascii \"");
        for (size_t i = line; i < record->size && i < line + BYTES_PER_LINE; i++)
            put_quoted(&text, record->data[i]);
        put_text(&text, "\"\n");
    }
    put_text(&text, ".popsection\n");
    LLVMAppendModuleInlineAsm(module, (const char *)text.data, text.size);
    bytes_free(&text);
}

/* A failure here must not fail the compile, nor pass in silence for a clean check. */
static bool append_to_file(const char *path, const uint8_t *data, size_t size)
{
    FILE *file = fopen(path, "ae");
    bool is_written = file && (size == 0 || fwrite(data, size, 1, file) == 1);
    if (file && fclose(file) == 0 && is_written)
        return true;
    (void)fprintf(stderr, "spmdclang: warning: this file is not checked: cannot write %s: %s\n",
                  path, strerror(errno));
    return false;
}

static void write_files(const char *path, const Bytes *record, bool needs_check)
{
    if (!append_to_file(path, record->data, record->size) || !needs_check)
        return;
    Bytes marker = {0};
    put_text(&marker, path);
    put_bytes(&marker, ".calls", sizeof ".calls");
    append_to_file((const char *)marker.data, NULL, 0);
    bytes_free(&marker);
}

void store_skeleton(LLVMModuleRef module, Facts *facts, Pool *pool, const UnitSettings *settings)
{
    UnitWriter unit = {.module = module, .facts = facts, .pool = pool};
    Bytes payload = unit_write(&unit, settings);
    Bytes record = seal(&payload);
    if (record.size) {
        embed(module, &record);
        if (settings->record_path[0])
            write_files(settings->record_path, &record, unit.communicates || unit.has_contracts);
    }
    bytes_free(&record);
    bytes_free(&payload);
    unit_free(&unit);
}
