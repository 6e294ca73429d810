/* A loaded function of the skeleton: a small register language in SSA form, in flat arrays.
 *
 * Registers hold scalars of at most 64 bits. Integers are zero-extended, a float is its IEEE bits,
 * and a long double constant is a double's. Aggregates and wider integers are split over
 * consecutive registers. A variable whose address is never taken is a register; any other is a
 * Local. */
#ifndef SPMD_SKELETON_CODE_H
#define SPMD_SKELETON_CODE_H

#include "skeleton/ctype.h"
#include "support/location.h"

#define NO_INDEX UINT32_MAX

typedef uint32_t SymbolId;

typedef enum { SCALAR_VOID, SCALAR_INTEGER, SCALAR_POINTER, SCALAR_FLOAT } ScalarKind;

typedef struct {
    uint8_t kind; /* ScalarKind */
    uint8_t bits; /* 1 to 64; 32, 64 or 80 for floats, where 80 stands for any long double */
} Scalar;

/* A register if not negative, else the constant with index ~operand. */
typedef int32_t Operand;

typedef enum {
    CONSTANT_BITS,
    CONSTANT_ADDRESS,       /* of `symbol`, plus `bits` bytes */
    CONSTANT_UNINITIALISED, /* what a variable holds before its first assignment */
    CONSTANT_UNKNOWN,       /* one that the language cannot express */
} ConstantKind;

typedef struct {
    ConstantKind kind;
    SymbolId symbol;
    uint64_t bits;
} Constant;

/* clang-format off */
typedef enum {
    /* result = a OP b, all of `type` */
    OP_ADD, OP_SUB, OP_MUL, OP_SDIV, OP_UDIV, OP_SREM, OP_UREM,
    OP_SHL, OP_LSHR, OP_ASHR, OP_AND, OP_OR, OP_XOR,
    OP_FADD, OP_FSUB, OP_FMUL, OP_FDIV, OP_FREM,
    /* result = a `predicate` b, both of type `from` */
    OP_COMPARE,
    /* result = a, converted from `from` to `type`. OP_RESIZE truncates or zero-extends the bits,
     * so it is also every copy, bit cast and conversion between pointer and integer. */
    OP_RESIZE, OP_SIGN_EXTEND, OP_FLOAT_RESIZE,
    OP_FLOAT_TO_SIGNED, OP_FLOAT_TO_UNSIGNED, OP_SIGNED_TO_FLOAT, OP_UNSIGNED_TO_FLOAT,
    OP_SELECT,    /* result = a ? b : c */
    OP_PHI,       /* result = operands[extra + index of the predecessor]; first in their block */
    OP_UNKNOWN,   /* results = some pure function of operands[extra .. extra + c) */

    OP_LOCAL,     /* result = address of locals[extra]; in the entry block, once per call */
    OP_LOCAL_END, /* control leaves the source block of locals[extra], whose address is a */
    OP_ALLOCA,    /* result = address of a new instance of locals[extra], of a times its size */
    OP_FIELD,     /* result = a + the constant b. `extra` names the member, alike in all units */
    OP_INDEX,     /* result = a + b * the constant c; b is signed, of type `from`.
                   * `extra` is the length of the indexed array, or 0 for pointer arithmetic */
    OP_LOAD,      /* result = *a */
    OP_STORE,     /* *a = b, of `type` */
    OP_COPY,      /* memmove(a, b, c) */
    OP_FILL,      /* memset(a, b, c) */
    OP_VA_START,  /* va_start(a) */
    OP_CALL,      /* results = a(calls[extra]) */
    OP_LANDING,   /* results = (exception, selector). operands[extra .. extra + c) are the
                   * addresses of the type_info objects caught, and null for catch (...) */
    OP_SELECTOR,  /* result = the selector that stands for the type_info at a */

    /* Terminators */
    OP_JUMP,      /* to successor 0 */
    OP_BRANCH,    /* to successor 0 if a, else to successor 1 */
    OP_SWITCH,    /* to successor i + 1 if a, of `type`, is the constant operands[extra + i];
                   * else to successor 0 */
    OP_INVOKED,   /* follows a call: to successor 0, or to successor 1 if it threw */
    OP_RETURN,    /* operands[extra .. extra + c) */
    OP_RESUME,    /* goes on unwinding with the exception a */
    OP_UNREACHABLE,
} Opcode;
/* clang-format on */

/* A predicate is the set of outcomes for which the comparison holds. */
enum {
    COMPARE_EQUAL = 1,
    COMPARE_GREATER = 2,
    COMPARE_LESS = 4,
    COMPARE_UNORDERED = 8, /* floats only */
    COMPARE_SIGNED = 16,   /* integers only: not an outcome, but how to order them */
};

/* The `predicate` of a load or a store. */
typedef enum { ATOMIC_NOT, ATOMIC_RELAXED, ATOMIC_ORDERING } Atomicity;

typedef struct {
    uint8_t op; /* Opcode */
    uint8_t predicate;
    Scalar type, from;
    uint16_t result_count;
    uint32_t result; /* the first of result_count registers */
    Operand a, b, c; /* where c is a length of `operands`, it is a plain number */
    uint32_t extra;
    uint32_t location; /* index into the function's locations */
} Instruction;

typedef enum { SPELLED_OTHER, SPELLED_LITERAL, SPELLED_NAMED_CONSTANT } Spelling;

/* `pointee`, `text` and `spelling` come from the AST, for calls of communication libraries and
 * of functions that a contract of the calling unit speaks of. */
typedef struct {
    Operand value;
    Scalar type;
    uint32_t copied_bytes; /* not 0: the callee gets a copy of this much of what `value` names */
    const CType *pointee;  /* of the expression before any cast to void *; or NULL */
    const char *text;      /* as the user wrote it; or NULL */
    Spelling spelling;     /* tells -1 from a macro or enumerator whose value is -1 */
} Argument;

typedef struct {
    uint32_t argument_count;
    const Argument *arguments;
} CallSite;

typedef struct {
    const char *name;  /* NULL for a temporary */
    const CType *type; /* as declared; or NULL */
    uint64_t size;
    Location declared;
} Local;

typedef struct {
    uint32_t block;
    uint32_t predecessor_index; /* this edge's position among the target's predecessors */
} Edge;

typedef struct {
    uint32_t first, count; /* instructions; the last is the terminator */
    uint32_t phi_count;
    uint32_t successor_count, predecessor_count;
    const Edge *successors;
    const uint32_t *predecessors;
    uint32_t dominator; /* immediate; NO_INDEX for the entry */
    uint32_t loop;      /* innermost; or NO_INDEX */
} Block;

/* A natural loop. Outer loops come before those inside them. */
typedef struct {
    uint32_t header;
    uint32_t parent;   /* or NO_INDEX */
    uint32_t location; /* of its `for`, `while` or `do` */
} Loop;

typedef struct {
    Scalar type;
    uint32_t definition; /* instruction; NO_INDEX for a parameter */
    const char *name;    /* of the source variable that it is a value of; or NULL */
} Register;

/* Blocks are all reachable, and in reverse post-order: an edge to a block with no greater index
 * closes a cycle. Instructions are in the order of their blocks. Parameters are the first
 * registers. */
typedef struct {
    SymbolId symbol;
    uint32_t unit;
    Location location;
    bool is_variadic;
    uint32_t parameter_count, register_count, constant_count, instruction_count;
    uint32_t block_count, loop_count, local_count, call_count;
    const Register *registers;
    const Constant *constants;
    const Instruction *instructions;
    const Operand *operands;
    const Block *blocks;
    const Loop *loops;
    const Local *locals;
    const CallSite *calls;
    const Location *locations;
} Function;

static inline bool operand_is_constant(Operand operand)
{
    return operand < 0;
}

static inline const Constant *operand_constant(const Function *function, Operand operand)
{
    return &function->constants[~operand];
}

/* The bytes that a load or store moves. */
static inline uint32_t scalar_bytes(Scalar type)
{
    return type.bits > 64 ? 8 : (type.bits + 7U) / 8;
}

static inline const Instruction *block_terminator(const Function *function, uint32_t block)
{
    return &function
                ->instructions[function->blocks[block].first + function->blocks[block].count - 1];
}

static inline Location instruction_location(const Function *function,
                                            const Instruction *instruction)
{
    return function->locations[instruction->location];
}

/* The function that a call names, or NO_INDEX if it goes through a pointer. */
static inline SymbolId call_target(const Function *function, const Instruction *call)
{
    if (!operand_is_constant(call->a))
        return NO_INDEX;
    const Constant *callee = operand_constant(function, call->a);
    return callee->kind == CONSTANT_ADDRESS ? callee->symbol : NO_INDEX;
}

static inline bool loop_contains(const Function *function, uint32_t loop, uint32_t block)
{
    uint32_t around = function->blocks[block].loop;
    while (around != NO_INDEX && around != loop)
        around = function->loops[around].parent;
    return around == loop;
}

uint32_t instruction_block(const Function *function, uint32_t instruction);

/* Whether any instruction reads its result. */
bool instruction_is_used(const Function *function, const Instruction *instruction);

/* Calls `visit` for each operand that the instruction reads, a call's arguments included. */
void instruction_each_operand(const Function *function, const Instruction *instruction,
                              void (*visit)(Operand operand, void *data), void *data);

#endif
