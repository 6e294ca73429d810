/* The skeleton's pure operations, on every kind of value. */
#ifndef SPMD_MACHINE_ARITHMETIC_H
#define SPMD_MACHINE_ARITHMETIC_H

#include "machine/machine.h"

/* An operation from OP_ADD to OP_UNSIGNED_TO_FLOAT on plain bits, without long double. Division by
 * zero gives 0. */
uint64_t compute_bits(Opcode op, uint8_t predicate, Scalar type, Scalar from, uint64_t a,
                      uint64_t b);

/* Likewise on values. Division by zero sets `machine->stop` to STOP_FAILED. */
Value value_binary(Machine *machine, Opcode op, Scalar type, Value a, Value b);
Value value_compare(Machine *machine, uint8_t predicate, Scalar type, Value a, Value b);
Value value_convert(Machine *machine, Opcode op, Scalar to, Scalar from, Value a);
Value value_select(Machine *machine, Scalar type, Value condition, Value a, Value b);

/* pointer + index * scale. `length` is that of the indexed array, or 0. */
Value value_index(Machine *machine, Value pointer, Value index, Scalar index_type, int64_t scale,
                  uint32_t length);

static inline Value value_offset(Machine *machine, Value pointer, int64_t bytes)
{
    return pointer.kind == VALUE_CONCRETE
               ? concrete(pointer.bits + (uint64_t)bytes)
               : value_index(machine, pointer, concrete(bytes), INT64, 1, 0);
}

/* Any instruction from OP_ADD to OP_SELECT, or OP_FIELD or OP_INDEX. Operands that it lacks are
 * ignored. */
Value value_compute(Machine *machine, const Instruction *instruction, Value a, Value b, Value c);

#endif
