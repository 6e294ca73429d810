/* The stored form of a skeleton, as far as its writer (frontend/) and its reader must agree on
 * numbers. docs/skeleton.md gives the order of the fields. Nothing here needs a library. */
#ifndef SPMD_SKELETON_FORMAT_H
#define SPMD_SKELETON_FORMAT_H

#include "skeleton/code.h"

#define SKELETON_SECTION ".spmd_skeleton"
#define RECORD_MAGIC "SPMDSKEL"

/* The header's fields, all little-endian. A zstd frame follows. */
enum {
    RECORD_VERSION = 1,
    RECORD_MAGIC_BYTES = 8,
    RECORD_VERSION_AT = 8,
    RECORD_LENGTH_AT = 12,   /* of the frame */
    RECORD_CHECKSUM_AT = 16, /* XXH64 of the frame */
    RECORD_HEADER_BYTES = 24,
};

enum { STORED_X86_64, STORED_AARCH64, STORED_OTHER_ARCHITECTURE };

/* What one unit knows about a symbol. */
enum {
    STORED_FUNCTION = 1 << 0,
    STORED_DEFINED = 1 << 1,
    STORED_INTERNAL = 1 << 2,
    STORED_CONSTANT = 1 << 3,
    STORED_SYSTEM = 1 << 4,
    STORED_NO_RETURN = 1 << 5,
    STORED_ADDRESS_TAKEN = 1 << 6,
    STORED_THREAD_LOCAL = 1 << 7,
    STORED_WEAK = 1 << 8, /* or link-once */
    STORED_COMMON = 1 << 9,
    STORED_HIDDEN = 1 << 10,
    STORED_ALIAS = 1 << 11,
    STORED_RUNTIME = 1 << 12,     /* declared by the compiler or the language's own headers */
    STORED_WITHOUT_MPI = 1 << 13, /* declared in a system header that does not depend on mpi.h */
    STORED_CALLS_INDIRECTLY = 1 << 14,
    STORED_SHIFTED = 1 << 15,   /* its parameters are not where the source has them */
    STORED_AUXILIARY = 1 << 16, /* made for a function of the source, but not that function */
    STORED_UNOPTIMISED = 1 << 17,
};

/* Stored code has no phis. It reads and writes variables instead, which loading removes. */
enum {
    STORED_READ = OP_UNREACHABLE + 1, /* result = variables[extra] */
    STORED_WRITE,                     /* variables[extra] = a */
    STORED_LOOP, /* this block's terminator closes the loop that starts at this location */
    STORED_OPCODE_COUNT,
    STORED_MOVES = 0x80, /* added to an opcode if a new location follows it */
};

enum { LOCATION_HAS_END = 1, LOCATION_HAS_FILE = 2, LOCATION_COLUMN_SHIFT = 2 };

/* Every function has these constants without storing them. */
enum { OPERAND_UNINITIALISED = ~0, OPERAND_UNKNOWN = ~1, IMPLICIT_CONSTANT_COUNT = 2 };

/* A scalar type is one byte: 0 for void, the width of an integer, or one of these. */
enum {
    STORED_POINTER_32 = 65,
    STORED_POINTER_64,
    STORED_FLOAT_32,
    STORED_FLOAT_64,
    STORED_FLOAT_80,
};

#endif
