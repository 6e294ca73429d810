/* Floats of each width, as numbers of the checker's own.
 *
 * A register has 64 bits. So a long double is held as a double if it is one, and otherwise as a
 * signalling NaN whose payload is its place in a table of the machine. */
#ifndef SPMD_MACHINE_FLOATS_H
#define SPMD_MACHINE_FLOATS_H

#include "machine/machine.h"

#include <math.h>

FloatTable *float_table_new(void);
void float_table_free(FloatTable *table);

long double float_number(const Machine *machine, uint64_t bits, Scalar type);

/* Rounded to the type. Opaque if it needs a place in the table, and the table is full. */
Value float_value(Machine *machine, long double number, Scalar type);

/* As strtof, strtod or strtold. */
Value float_parse(Machine *machine, const char *text, char **end, Scalar type);

/* What compute_bits is for narrower types: an operation to or from long double. */
Value float_compute_long(Machine *machine, Opcode op, uint8_t predicate, Scalar type, Scalar from,
                         uint64_t a, uint64_t b);

static inline bool involves_long_double(Scalar type, Scalar from)
{
    return type.bits > 64 || from.bits > 64;
}

/* A negation is stored as -0.0 - y, and must change the sign of a NaN too. */
#define FLOAT_DIFFERENCE(x, y) (isnan(y) ? -(y) : (x) - (y))

/* The bits of an integer of 64 bits, signed or not. */
uint64_t float_to_integer(long double number);

unsigned float_outcome(long double x, long double y);

#endif
