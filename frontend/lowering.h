/* The lowering of one LLVM function into stored code: its state, and the calls between its parts.
 *
 * It reads the module as Clang made it and changes nothing. An alloca that is only loaded and
 * stored becomes a variable, and so does a phi; the loader turns variables into SSA form. */
#ifndef SPMD_FRONTEND_LOWERING_H
#define SPMD_FRONTEND_LOWERING_H

#include "frontend/unit.h"

/* Enough for a 2048-bit vector. What lies beyond in a larger value is dropped. */
enum { MOST_PARTS = 32 };

/* An LLVM value as the registers that hold it. */
typedef struct {
    unsigned count;
    Scalar types[MOST_PARTS];
    uint32_t offsets[MOST_PARTS]; /* in memory */
    Operand operands[MOST_PARTS];
} Parts;

typedef struct {
    uint32_t blocks, instructions, registers, operands, calls, locations;
    uint32_t constants, variables, locals, callees;
} Counts;

/* What a variable was last seen to hold, which saves reading it again in the same block. */
typedef struct {
    uint32_t block; /* the number of blocks begun by then */
    Operand value;
} Holding;

typedef struct {
    UnitWriter *unit;
    uint32_t symbol;
    bool is_system;
    Counts counts;
    Bytes code, constants, variables, locals, callees; /* in stored form */

    Map values;           /* to an index into `operands`, plus 1 */
    Bytes operands;       /* of Operand */
    Map variable_numbers; /* allocas and phis to their first variable, plus 1 */
    Bytes holdings;       /* of Holding */
    Map constant_numbers;
    Bytes arguments; /* of the call in hand */

    Map block_numbers; /* plus 1; blocks are numbered when a terminator first names them */
    Map passed_over;   /* blocks that came up before anything led to them */
    Bytes overdue;     /* of LLVMBasicBlockRef: such blocks that are now led to */
    uint32_t blocks_begun;

    Span here, written; /* the location of the next instruction, and of the last */
    LLVMMetadataRef scope;
    uint32_t scope_file;
} Lowering;

#define INTEGER(bits) ((Scalar){SCALAR_INTEGER, (bits)})

/* function.c */
void write_function(Lowering *lowering, uint32_t symbol, Bytes *body);
void lowering_free(Lowering *lowering);

/* emit.c: each returns the instruction's result, if it has one. */
void put_scalar(Bytes *bytes, Scalar type);
void put_operand(Lowering *lowering, Operand operand);
Operand emit(Lowering *lowering, Instruction instruction);
Operand emit_binary(Lowering *lowering, Opcode op, Scalar type, Operand a, Operand b);
Operand emit_compare(Lowering *lowering, unsigned predicate, Scalar type, Operand a, Operand b);
Operand emit_convert(Lowering *lowering, Opcode op, Scalar from, Scalar to, Operand a);
Operand emit_select(Lowering *lowering, Scalar type, Operand condition, Operand a, Operand b);
/* After an instruction that has a list of operands, or a list of results, or is a call. */
void emit_list(Lowering *lowering, const Operand *operands, uint32_t count);
void emit_results(Lowering *lowering, Parts *results);
void emit_call_start(Lowering *lowering, uint32_t symbol, Operand pointer, uint32_t argument_count);
void emit_argument(Lowering *lowering, Operand value, Scalar type, uint64_t copied_bytes,
                   const ArgumentFacts *facts);
Operand constant_operand(Lowering *lowering, Constant constant);
Operand number_operand(Lowering *lowering, Scalar type, uint64_t bits);
Operand float_operand(Lowering *lowering, Scalar type, long double value);
uint32_t add_variable(Lowering *lowering, Scalar type, uint32_t name);
Operand read_variable(Lowering *lowering, uint32_t variable);
void write_variable(Lowering *lowering, uint32_t variable, Operand value);

/* values.c */
void split_type(const UnitWriter *unit, LLVMTypeRef type, Parts *parts);
uint32_t parameter_register_count(const UnitWriter *unit, LLVMTypeRef function_type);
Operand operand_of(Lowering *lowering, LLVMValueRef value); /* its first part */
void parts_of(Lowering *lowering, LLVMValueRef value, Parts *parts);
void bind_operand(Lowering *lowering, LLVMValueRef value, Operand operand);
void bind_parts(Lowering *lowering, LLVMValueRef value, const Parts *parts);
/* Makes the instruction an OP_UNKNOWN of its operands. */
void lower_as_unknown(Lowering *lowering, LLVMValueRef instruction);

/* memory.c */
void lower_alloca(Lowering *lowering, LLVMValueRef alloca, bool in_entry_block);
Operand lower_address(Lowering *lowering, LLVMValueRef gep);
void lower_load(Lowering *lowering, LLVMValueRef load);
void lower_store(Lowering *lowering, LLVMValueRef store);
void lower_atomic_update(Lowering *lowering, LLVMValueRef update);
void lower_compare_exchange(Lowering *lowering, LLVMValueRef exchange);

/* operations.c: all that neither calls nor ends a block. */
void lower_operation(Lowering *lowering, LLVMValueRef instruction, LLVMOpcode opcode);
/* As scalar_of, but SCALAR_VOID for vectors and half floats, whose arithmetic is unknown. */
Scalar computable_scalar(const UnitWriter *unit, LLVMValueRef value);
/* An `op` of the first one or two operands; false unless they and the result are plain scalars. */
bool lower_scalar_operation(Lowering *lowering, LLVMValueRef instruction, Opcode op);

/* calls.c: returns whether it made an OP_CALL. */
bool lower_call(Lowering *lowering, LLVMValueRef call);
Operand emit_runtime_call(Lowering *lowering, const char *name, const Parts *arguments,
                          Scalar result);
void emit_runtime_call_for(Lowering *lowering, const char *name, const Parts *arguments,
                           Parts *results);

/* wide_integers.c: false unless it is arithmetic on, or a conversion between a float and, an
 * integer of 65 to 128 bits. `predicate` is 0 unless it compares. */
bool lower_wide_operation(Lowering *lowering, LLVMValueRef instruction, Opcode op,
                          unsigned predicate);

/* intrinsics.c */
void lower_intrinsic(Lowering *lowering, LLVMValueRef call, LLVMValueRef intrinsic);
bool is_lifetime_marker(UnitWriter *unit, LLVMValueRef instruction);

/* bits.c: integer intrinsics as plain arithmetic. */
Operand emit_population_count(Lowering *lowering, Scalar type, Operand value);
Operand emit_leading_zeros(Lowering *lowering, Scalar type, Operand value);
Operand emit_trailing_zeros(Lowering *lowering, Scalar type, Operand value);
Operand emit_byte_swap(Lowering *lowering, Scalar type, Operand value);
Operand emit_bit_reversal(Lowering *lowering, Scalar type, Operand value);
Operand emit_funnel_shift(Lowering *lowering, Scalar type, bool leftwards, const Operand *operands);
/* Whether `result`, which is operands[0] `op` operands[1], has wrapped round. */
Operand emit_overflow(Lowering *lowering, Scalar type, Opcode op, bool is_signed,
                      const Operand *operands, Operand result);

#endif
