/* What each generated program starts with: its types, helpers that keep operations defined, and the
 * ways in which a value is looked at. */
#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef _Bool u1;
typedef int8_t i8;
typedef uint8_t u8;
typedef int16_t i16;
typedef uint16_t u16;
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;
typedef __int128 i128;
typedef unsigned __int128 u128;
typedef float f32;
typedef double f64;
typedef long double f80;

#define LENGTH(array) (sizeof(array) / sizeof *(array))

#define CONVERTS(from, to, low, high)         \
    static inline to to##_of_##from(from x)   \
    {                                         \
        return x > low && x < high ? x : 1.0; \
    }

/* Arithmetic may give a NaN any sign and payload. */
#define FLOAT_HELPERS(type)                 \
    static inline type tidy_##type(type x)  \
    {                                       \
        return x != x ? NAN : x;            \
    }                                       \
    CONVERTS(type, i8, -128.5, 127.5)       \
    CONVERTS(type, u8, -1, 255.5)           \
    CONVERTS(type, i16, -32768.5, 32767.5)  \
    CONVERTS(type, u16, -1, 65535.5)        \
    CONVERTS(type, i32, -0x1p31, 0x1p31)    \
    CONVERTS(type, u32, -1, 0x1p32)         \
    CONVERTS(type, i64, -0x1p63, 0x1p63)    \
    CONVERTS(type, u64, -1, 0x1p64)         \
    CONVERTS(type, i128, -0x1p127, 0x1p127) \
    CONVERTS(type, u128, -1, 0x1p128)
FLOAT_HELPERS(f32)
FLOAT_HELPERS(f64)
FLOAT_HELPERS(f80)

static inline u64 bits_of(f64 x)
{
    u64 bits;
    x = tidy_f64(x);
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline f64 low_half(f80 x)
{
    return x - (f64)x;
}

/* 0 in a real run, and opaque to the checker. */
static inline int hidden_zero(void)
{
    return time(NULL) < 0;
}

static int given[4];

static void run_cases(void);

static void read_given(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        given[i - 1] = atoi(argv[i]);
}

#ifdef NATIVE
#define SEE(value, expected) printf("%d %llu\n", __LINE__, (unsigned long long)(value))

int main(int argc, char **argv)
{
    read_given(argc, argv);
    run_cases();
}
#elif defined LIBRARY
#include <mpi.h>

/* Without main, a warning comes from the static analyses alone. */
#define SEE(value, expected) \
    MPI_Bcast(given, -1 - ((u64)(value) != (expected)), MPI_INT, 0, MPI_COMM_SELF)

void entry(int argc, char **argv)
{
    read_given(argc, argv);
    run_cases();
}
#else
#include <mpi.h>

#ifdef PROBE
/* Neither datatype fits the buffer, and the check goes on after such a warning. So one check tells
 * of each value whether it is right, wrong, or not known. */
static double probe;
#define SEE(value, expected)                                                                  \
    MPI_Bcast(&probe, 1, (MPI_Datatype[]){MPI_INT, MPI_FLOAT}[(u64)(value) != (expected)], 0, \
              MPI_COMM_SELF)
#else
/* Waits for ever unless the value is the expected one. */
#define SEE(value, expected)                                                              \
    MPI_Sendrecv(NULL, 0, MPI_INT, 0, (u64)(value) != (expected), NULL, 0, MPI_INT, 0, 0, \
                 MPI_COMM_SELF, MPI_STATUS_IGNORE)
#endif

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    read_given(argc, argv);
    if (rank == 0)
        run_cases();
    MPI_Finalize();
}
#endif
