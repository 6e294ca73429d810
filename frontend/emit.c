/* Writes instructions, constants and variables in stored form. skeleton/decode.c reads them. */
#include "frontend/lowering.h"

#include "skeleton/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void put_scalar(Bytes *bytes, Scalar type)
{
    uint8_t code = type.bits;
    if (type.kind == SCALAR_POINTER)
        code = type.bits == 32 ? STORED_POINTER_32 : STORED_POINTER_64;
    else if (type.kind == SCALAR_FLOAT && type.bits > 64)
        code = STORED_FLOAT_80;
    else if (type.kind == SCALAR_FLOAT)
        code = type.bits == 32 ? STORED_FLOAT_32 : STORED_FLOAT_64;
    put_byte(bytes, code);
}

void put_operand(Lowering *lowering, Operand operand)
{
    if (operand_is_constant(operand))
        put_number(&lowering->code, (uint64_t)~operand << 1 | 1);
    else
        put_number(&lowering->code, (uint64_t)(lowering->counts.registers - 1 - operand) << 1);
}

static void put_location(Lowering *lowering)
{
    Bytes *code = &lowering->code;
    Span here = lowering->here;
    bool has_file = here.file != lowering->written.file;
    bool has_end = here.end_line && here.end_line >= here.line;
    put_number(code, (uint64_t)here.column << LOCATION_COLUMN_SHIFT |
                         (has_file ? LOCATION_HAS_FILE : 0) | (has_end ? LOCATION_HAS_END : 0));
    if (has_file)
        put_number(code, here.file);
    put_signed(code, (int64_t)here.line - lowering->written.line);
    if (has_end) {
        put_number(code, here.end_line - here.line);
        put_number(code, here.end_column);
    }
    lowering->written = here;
    lowering->counts.locations++;
}

Operand emit(Lowering *lowering, Instruction instruction)
{
    Bytes *code = &lowering->code;
    unsigned fields = opcode_fields(instruction.op);
    bool vanishes = instruction.op == STORED_READ || instruction.op == STORED_WRITE;
    bool moves = !vanishes && memcmp(&lowering->here, &lowering->written, sizeof(Span)) != 0;
    put_byte(code, instruction.op | (moves ? STORED_MOVES : 0));
    if (moves)
        put_location(lowering);
    if (fields & HAS_PREDICATE)
        put_number(code, instruction.predicate);
    if (fields & HAS_TYPE)
        put_scalar(code, instruction.type);
    if (fields & HAS_FROM)
        put_scalar(code, instruction.from);
    if (fields & HAS_A)
        put_operand(lowering, instruction.a);
    if (fields & HAS_B)
        put_operand(lowering, instruction.b);
    if (fields & HAS_C)
        put_operand(lowering, instruction.c);
    if (fields & HAS_EXTRA)
        put_number(code, instruction.extra);
    lowering->counts.instructions++;
    lowering->unit->instruction_count += instruction.op <= OP_UNREACHABLE;
    return fields & HAS_RESULT ? (Operand)lowering->counts.registers++ : OPERAND_UNKNOWN;
}

Operand emit_binary(Lowering *lowering, Opcode op, Scalar type, Operand a, Operand b)
{
    return emit(lowering, (Instruction){.op = op, .type = type, .a = a, .b = b});
}

Operand emit_compare(Lowering *lowering, unsigned predicate, Scalar type, Operand a, Operand b)
{
    return emit(lowering, (Instruction){.op = OP_COMPARE,
                                        .predicate = (uint8_t)predicate,
                                        .type = INTEGER(1),
                                        .from = type,
                                        .a = a,
                                        .b = b});
}

Operand emit_convert(Lowering *lowering, Opcode op, Scalar from, Scalar to, Operand a)
{
    if (from.kind == to.kind && from.bits == to.bits)
        return a;
    return emit(lowering, (Instruction){.op = op, .type = to, .from = from, .a = a});
}

Operand emit_select(Lowering *lowering, Scalar type, Operand condition, Operand a, Operand b)
{
    return emit(lowering,
                (Instruction){.op = OP_SELECT, .type = type, .a = condition, .b = a, .c = b});
}

void emit_list(Lowering *lowering, const Operand *operands, uint32_t count)
{
    put_number(&lowering->code, count);
    for (uint32_t i = 0; i < count; i++)
        put_operand(lowering, operands[i]);
    lowering->counts.operands += count;
}

void emit_results(Lowering *lowering, Parts *results)
{
    put_byte(&lowering->code, (uint8_t)results->count);
    for (unsigned i = 0; i < results->count; i++) {
        put_scalar(&lowering->code, results->types[i]);
        results->operands[i] = (Operand)lowering->counts.registers++;
    }
}

/* `pointer` is what is called if `symbol` is NO_INDEX. */
void emit_call_start(Lowering *lowering, uint32_t symbol, Operand pointer, uint32_t argument_count)
{
    if (symbol == NO_INDEX) {
        unit_symbol_at(lowering->unit, lowering->symbol)->flags |= STORED_CALLS_INDIRECTLY;
    } else {
        UnitSymbol *callee = unit_symbol_at(lowering->unit, symbol);
        if (callee->last_caller != lowering->symbol + 1) {
            callee->last_caller = lowering->symbol + 1;
            put_number(&lowering->callees, symbol);
            lowering->counts.callees++;
        }
        pointer = constant_operand(lowering, (Constant){CONSTANT_ADDRESS, symbol, 0});
    }
    emit(lowering, (Instruction){.op = OP_CALL, .a = pointer});
    put_number(&lowering->code, argument_count);
    lowering->counts.calls++;
}

void emit_argument(Lowering *lowering, Operand value, Scalar type, uint64_t copied_bytes,
                   const ArgumentFacts *facts)
{
    Bytes *code = &lowering->code;
    put_operand(lowering, value);
    put_scalar(code, type);
    put_number(code, copied_bytes << 1 | (facts != NULL));
    if (facts) {
        put_number(code, facts->pointee);
        put_number(code, facts->text);
        put_number(code, facts->spelling);
    }
}

Operand constant_operand(Lowering *lowering, Constant constant)
{
    if (constant.kind > CONSTANT_ADDRESS)
        return constant.kind == CONSTANT_UNKNOWN ? OPERAND_UNKNOWN : OPERAND_UNINITIALISED;
    uint64_t key = constant.bits;
    if (constant.kind == CONSTANT_ADDRESS)
        key = key_of_bytes((uint64_t[]){constant.symbol, constant.bits}, 2 * sizeof(uint64_t));
    uint32_t *index = map_slot(&lowering->constant_numbers, key);
    if (!*index) {
        *index = IMPLICIT_CONSTANT_COUNT + lowering->counts.constants++;
        put_constant(&lowering->constants, constant);
    }
    return ~(Operand)*index;
}

Operand number_operand(Lowering *lowering, Scalar type, uint64_t bits)
{
    return constant_operand(lowering,
                            (Constant){CONSTANT_BITS, NO_INDEX, low_bits(bits, type.bits)});
}

/* A stored constant is a double. Any other long double is put together: from two that hold its
 * digits, and from powers of two. */
Operand float_operand(Lowering *lowering, Scalar type, long double value)
{
    enum { LARGEST_SHIFT = 1000 };
    if (isnan(value) || (double)value == value)
        return number_operand(lowering, type, float_bits(type, (double)value));
    int exponent = 0;
    long double digits = frexpl(value, &exponent);
    double leading = (double)digits;
    Operand result = emit_binary(lowering, OP_FADD, type, float_operand(lowering, type, leading),
                                 float_operand(lowering, type, (double)(digits - leading)));
    while (exponent != 0) {
        int shift = abs(exponent) < LARGEST_SHIFT ? exponent
                    : exponent < 0                ? -LARGEST_SHIFT
                                                  : LARGEST_SHIFT;
        result = emit_binary(lowering, OP_FMUL, type, result,
                             float_operand(lowering, type, ldexp(1, shift)));
        exponent -= shift;
    }
    return result;
}

uint32_t add_variable(Lowering *lowering, Scalar type, uint32_t name)
{
    put_scalar(&lowering->variables, type);
    put_number(&lowering->variables, name);
    put_bytes(&lowering->holdings, &(Holding){0}, sizeof(Holding));
    return lowering->counts.variables++;
}

Operand read_variable(Lowering *lowering, uint32_t variable)
{
    Holding *holding = &ITEMS(lowering->holdings, Holding)[variable];
    if (holding->block != lowering->blocks_begun)
        *holding = (Holding){lowering->blocks_begun,
                             emit(lowering, (Instruction){.op = STORED_READ, .extra = variable})};
    return holding->value;
}

void write_variable(Lowering *lowering, uint32_t variable, Operand value)
{
    emit(lowering, (Instruction){.op = STORED_WRITE, .a = value, .extra = variable});
    ITEMS(lowering->holdings, Holding)[variable] = (Holding){lowering->blocks_begun, value};
}
