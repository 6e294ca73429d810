/* Prints functions and symbols. Each piece is built as a string and written at once. */
#include "skeleton/print.h"

#include "skeleton/fields.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_BYTES = 64 };

typedef struct {
    GString *text;
    Program *program;
    const Function *function;
} Printer;

#define PRINT(printer, ...) g_string_append_printf((printer)->text, __VA_ARGS__)

static const char *opcode_name(Opcode op)
{
    static const char *const names[] = {
        "add",
        "sub",
        "mul",
        "sdiv",
        "udiv",
        "srem",
        "urem",
        "shl",
        "lshr",
        "ashr",
        "and",
        "or",
        "xor",
        "fadd",
        "fsub",
        "fmul",
        "fdiv",
        "frem",
        "compare",
        "resize",
        "sign_extend",
        "float_resize",
        "float_to_signed",
        "float_to_unsigned",
        "signed_to_float",
        "unsigned_to_float",
        "select",
        "phi",
        "unknown",
        "local",
        "local_end",
        "alloca",
        "field",
        "index",
        "load",
        "store",
        "copy",
        "fill",
        "va_start",
        "call",
        "landing",
        "selector",
        "jump",
        "branch",
        "switch",
        "invoked",
        "return",
        "resume",
        "unreachable",
    };
    G_STATIC_ASSERT(G_N_ELEMENTS(names) == OP_UNREACHABLE + 1);
    return names[op];
}

static void print_scalar(Printer *printer, Scalar type)
{
    if (type.kind == SCALAR_POINTER)
        PRINT(printer, "ptr");
    else
        PRINT(printer, "%c%u", type.kind == SCALAR_FLOAT ? 'f' : 'i', type.bits);
}

static void print_constant(Printer *printer, const Constant *constant)
{
    switch (constant->kind) {
    case CONSTANT_BITS:
        PRINT(printer, constant->bits >> 24 ? "0x%" PRIx64 : "%" PRIu64, constant->bits);
        break;
    case CONSTANT_ADDRESS:
        PRINT(printer, "@%s", program_symbol(printer->program, constant->symbol)->name);
        if (constant->bits)
            PRINT(printer, "%+" PRId64, (int64_t)constant->bits);
        break;
    case CONSTANT_UNINITIALISED:
        PRINT(printer, "uninitialised");
        break;
    case CONSTANT_UNKNOWN:
        PRINT(printer, "unknown");
        break;
    }
}

static void print_operand(Printer *printer, const char *before, Operand operand)
{
    PRINT(printer, "%s", before);
    if (operand_is_constant(operand)) {
        print_constant(printer, operand_constant(printer->function, operand));
        return;
    }
    const char *name = printer->function->registers[operand].name;
    PRINT(printer, "%%%d%s%s", operand, name ? "." : "", name ? name : "");
}

static void print_location(Printer *printer, Location location)
{
    if (!location.file)
        return;
    const Function *function = printer->function;
    PRINT(printer, "  ; ");
    if (!function || location.file != function->location.file)
        PRINT(printer, "%s:", location.file->name);
    PRINT(printer, "%u:%u", location.line, location.column);
    if (location.end_line)
        PRINT(printer, "-%u:%u", location.end_line, location.end_column);
}

static void print_arguments(Printer *printer, const CallSite *site)
{
    static const char *const spellings[] = {"", " literal", " named"};
    PRINT(printer, "(");
    for (uint32_t i = 0; i < site->argument_count; i++) {
        const Argument *argument = &site->arguments[i];
        print_operand(printer, i ? ", " : "", argument->value);
        if (argument->copied_bytes)
            PRINT(printer, " copied %u", argument->copied_bytes);
        if (argument->text)
            PRINT(printer, " `%s`%s", argument->text, spellings[argument->spelling]);
        if (argument->pointee)
            PRINT(printer, " to %s", argument->pointee->name);
    }
    PRINT(printer, ")");
}

static void print_details(Printer *printer, const Instruction *instruction)
{
    const Function *function = printer->function;
    if (instruction->op == OP_CALL) {
        print_arguments(printer, &function->calls[instruction->extra]);
    } else if (instruction->op == OP_FIELD) {
        PRINT(printer, " member %08x", instruction->extra);
    } else if (instruction->op == OP_INDEX) {
        PRINT(printer, " of %u", instruction->extra);
    } else if (opcode_fields(instruction->op) & HAS_EXTRA) {
        const Local *local = &function->locals[instruction->extra];
        PRINT(printer, " %s", local->name ? local->name : "(temporary)");
        if (instruction->op != OP_LOCAL_END)
            PRINT(printer, " size %" PRIu64 "%s%s", local->size, local->type ? " " : "",
                  local->type ? local->type->name : "");
    }
}

static void print_operation(Printer *printer, const Instruction *instruction)
{
    unsigned fields = opcode_fields(instruction->op);
    PRINT(printer, "%s", opcode_name(instruction->op));
    if (fields & HAS_PREDICATE) {
        static const char letters[] = "=><us";
        PRINT(printer, " ");
        for (unsigned bit = sizeof letters - 1; bit--;)
            if (instruction->predicate >> bit & 1)
                PRINT(printer, "%c", letters[bit]);
    }
    if (fields & HAS_FROM) {
        PRINT(printer, " ");
        print_scalar(printer, instruction->from);
    }
    if (instruction->type.kind != SCALAR_VOID) {
        PRINT(printer, fields & HAS_FROM ? ":" : " ");
        print_scalar(printer, instruction->type);
    }
}

static void print_instruction(Printer *printer, uint32_t index)
{
    const Function *function = printer->function;
    const Instruction *instruction = &function->instructions[index];
    unsigned fields = opcode_fields(instruction->op);
    for (uint32_t i = 0; i < instruction->result_count; i++)
        print_operand(printer, i ? ", " : "", (Operand)(instruction->result + i));
    if (instruction->result_count)
        PRINT(printer, " = ");
    print_operation(printer, instruction);
    if (fields & HAS_A)
        print_operand(printer, " ", instruction->a);
    if (fields & HAS_B)
        print_operand(printer, ", ", instruction->b);
    if (fields & HAS_C)
        print_operand(printer, ", ", instruction->c);
    if (fields & HAS_LIST && instruction->c) {
        for (Operand i = 0; i < instruction->c; i++)
            print_operand(printer, i ? ", " : " [", function->operands[instruction->extra + i]);
        PRINT(printer, "]");
    }
    print_details(printer, instruction);
    if (fields & ENDS_BLOCK) {
        const Block *block = &function->blocks[instruction_block(function, index)];
        for (uint32_t i = 0; i < block->successor_count; i++)
            PRINT(printer, "%sb%u", i ? ", " : " -> ", block->successors[i].block);
    }
    print_location(printer, instruction_location(function, instruction));
}

static void print_block(Printer *printer, uint32_t index)
{
    const Function *function = printer->function;
    const Block *block = &function->blocks[index];
    PRINT(printer, "b%u:", index);
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        PRINT(printer, "%sb%u", i ? ", " : " from ", block->predecessors[i]);
    if (block->dominator != NO_INDEX)
        PRINT(printer, " under b%u", block->dominator);
    if (block->loop != NO_INDEX) {
        const Loop *loop = &function->loops[block->loop];
        PRINT(printer, " %s loop %u", loop->header == index ? "heads" : "in", block->loop);
        if (loop->header == index)
            print_location(printer, function->locations[loop->location]);
    }
    PRINT(printer, "\n");
    for (uint32_t i = block->first; i < block->first + block->count; i++) {
        PRINT(printer, "  %4u  ", i);
        print_instruction(printer, i);
        PRINT(printer, "\n");
    }
}

static void print_function(Printer *printer, const Function *function)
{
    Printer inside = {printer->text, printer->program, function};
    PRINT(printer, "%s(", program_display_name(printer->program, function->symbol));
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        print_operand(&inside, i ? ", " : "", (Operand)i);
        PRINT(printer, " ");
        print_scalar(printer, function->registers[i].type);
    }
    PRINT(printer, "%s)", function->is_variadic ? ", ..." : "");
    print_location(printer, function->location);
    PRINT(printer, "\n");
    for (uint32_t i = 0; i < function->block_count; i++)
        print_block(&inside, i);
}

static void print_global(Printer *printer, const Global *global)
{
    PRINT(printer, "  %s%s%s =", global->name ? global->name : "(literal)", global->type ? " " : "",
          global->type ? global->type->name : "");
    for (uint64_t i = 0; i < MIN(global->byte_count, SHOWN_BYTES); i++)
        PRINT(printer, " %02x", global->bytes[i]);
    if (global->byte_count > SHOWN_BYTES)
        PRINT(printer, " ...");
    for (uint32_t i = 0; i < global->relocation_count; i++) {
        PRINT(printer, " [%" PRIu64 "]", global->relocations[i].offset);
        print_constant(printer, &global->relocations[i].value);
    }
    print_location(printer, global->declared);
    PRINT(printer, "\n");
}

static void flush(Printer *printer, FILE *stream)
{
    (void)fputs(printer->text->str, stream);
    g_string_free(printer->text, true);
}

void symbol_print(FILE *stream, Program *program, SymbolId id)
{
    static const char *const flag_names[] = {
        "function",  "defined",       "internal", "constant", "system",
        "no-return", "address-taken", "silent",   "model",    "thread-local",
    };
    Printer printer = {g_string_new(NULL), program, NULL};
    const Symbol *symbol = program_symbol(program, id);
    PRINT(&printer, "symbol %s:", symbol->name);
    for (unsigned bit = 0; bit < G_N_ELEMENTS(flag_names); bit++)
        if (symbol->flags >> bit & 1)
            PRINT(&printer, " %s", flag_names[bit]);
    if (symbol->size)
        PRINT(&printer, " size %" PRIu64, symbol->size);
    if (symbol->read_only_mask)
        PRINT(&printer, " read-only 0x%x", symbol->read_only_mask);
    PRINT(&printer, "\n");
    const Function *function = program_function(program, id);
    const Global *global = program_global(program, id);
    if (function)
        print_function(&printer, function);
    if (global)
        print_global(&printer, global);
    flush(&printer, stream);
}
