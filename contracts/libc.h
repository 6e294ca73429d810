/* What the functions of the C and C++ libraries do, as far as an analysis needs to know. */
#ifndef SPMD_CONTRACTS_LIBC_H
#define SPMD_CONTRACTS_LIBC_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    LIBC_PURE,       /* its results follow from its arguments and what they point to */
    LIBC_ALLOCATE,   /* new memory: returned, or else stored through the written parameter */
    LIBC_REALLOCATE, /* new memory with the contents of parameter 0 */
    LIBC_FREE,
    LIBC_COPY, /* from parameter 1 to parameter 0 */
    LIBC_FILL,
    LIBC_PRINT, /* has no effect that the program can see */
    LIBC_CLOCK,
    LIBC_INPUT,    /* the command line or the environment, which all ranks share */
    LIBC_OPAQUE,   /* files, random numbers, the state of the system */
    LIBC_CALLBACK, /* calls a function that it is given, now or later */
    LIBC_EXIT,     /* with the status in parameter 0 */
    LIBC_ABORT,    /* also the library's own ways of throwing, which report misuse */
    LIBC_THROW,
    LIBC_CATCH,
    LIBC_JUMP, /* leaves by a way that is neither a return nor a failure */
} LibcEffect;

enum {
    LIBC_ZEROES = 1 << 0,        /* the new memory is zero */
    LIBC_RETURNS_FIRST = 1 << 1, /* the result points into what parameter 0 points to */
    LIBC_WRITES_REST = 1 << 2,   /* writes through every parameter after the last in `writes` */
    LIBC_KEEPS = 1 << 3,         /* hands what it is given to other code, such as a new thread */
    LIBC_BYTEWISE = 1 << 4,      /* copies or fills exactly as many bytes as parameter 2 says */
    LIBC_CATCHABLE = 1 << 5, /* a failure that is an exception, which a handler may still catch */
    LIBC_AT_EXIT = 1 << 6,   /* its callback runs when the process ends */
    LIBC_IN_THREAD = 1 << 7, /* its callback runs beside the caller */
};

typedef struct {
    const char *name;
    LibcEffect effect;
    uint8_t flags;
    uint8_t writes; /* bit i if it writes through parameter i */
    uint8_t length; /* bit i for each parameter that is a factor of the bytes made or moved */
} LibcFunction;

/* By the linker's name; NULL if the function is not described. */
const LibcFunction *libc_find(const char *name);

bool libc_writes(const LibcFunction *function, uint32_t parameter);

#endif
