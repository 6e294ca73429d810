/* atoi, strtol, strtod and their relatives. An input's text gives the input's number. */
#include "machine/library/numbers.h"

#include "machine/floats.h"

#include <errno.h>
#include <stdlib.h>

typedef enum { PARSE_SIGNED, PARSE_UNSIGNED, PARSE_FLOAT } Parse;

bool number_of_input(NativeCall *call, Value pointer, Value *number)
{
    uint32_t text = text_input_at(call, pointer);
    return text != NO_INDEX && input_text_number(call->machine->inputs, text, number);
}

Value number_as(NativeCall *call, Value number, Scalar type)
{
    Opcode op = type.kind == SCALAR_FLOAT ? OP_SIGNED_TO_FLOAT
                : type.bits > 32          ? OP_SIGN_EXTEND
                                          : OP_RESIZE;
    return value_convert(call->machine, op, type, INT32, number);
}

static void parse_known(NativeCall *call, const Text *text, Parse how, int base, Value end_pointer)
{
    Scalar type = call->instruction->type;
    const char *digits = text->bytes->str;
    char *end = text->bytes->str;
    errno = 0;
    Value number =
        how == PARSE_FLOAT
            ? float_parse(call->machine, digits, &end, type)
            : concrete(truncate_bits(how == PARSE_SIGNED ? (uint64_t)strtoll(digits, &end, base)
                                                         : strtoull(digits, &end, base),
                                     type.bits));
    if (errno == ERANGE)
        STORE_DATA(call, error_number, concrete(ERANGE));
    if (!is_null(end_pointer))
        store(call, end_pointer, POINTER, at(call, text->start, end - digits));
    native_return(call, number);
}

static void parse(NativeCall *call, Parse how, Value end_pointer, Value base)
{
    g_auto(Text) text = text_read(call, call->arguments[0], NO_LIMIT);
    bool is_decimal = base.kind == VALUE_CONCRETE && (base.bits == 10 || base.bits == 0);
    uint64_t radix;
    Value number;
    if (has_stopped(call))
        return;
    if (is_decimal && text.has_input && number_of_input(call, text.start, &number)) {
        if (!is_null(end_pointer))
            store(call, end_pointer, POINTER, text.end);
        native_return(call, number_as(call, number, call->instruction->type));
    } else if (native_known(call, base, &radix) && text_rely(call, &text)) {
        parse_known(call, &text, how, (int)radix, end_pointer);
    } else {
        if (!is_null(end_pointer))
            store(call, end_pointer, POINTER, pointer_near(call, text.start));
        Value parts[] = {text_identity(call, &text), base};
        number = native_derived(call, parts, G_N_ELEMENTS(parts));
        if (!is_null(end_pointer))
            STORE_DATA(call, error_number, opaque(mix(number.bits, ERANGE), 0));
        native_return(call, number);
    }
}

static void native_atoi(NativeCall *call)
{
    parse(call, PARSE_SIGNED, concrete(0), concrete(10));
}

static void native_atof(NativeCall *call)
{
    parse(call, PARSE_FLOAT, concrete(0), concrete(10));
}

static void native_strtol(NativeCall *call)
{
    parse(call, PARSE_SIGNED, call->arguments[1], call->arguments[2]);
}

static void native_strtoul(NativeCall *call)
{
    parse(call, PARSE_UNSIGNED, call->arguments[1], call->arguments[2]);
}

static void native_strtod(NativeCall *call)
{
    parse(call, PARSE_FLOAT, call->arguments[1], concrete(10));
}

Native *number_native(const char *name)
{
    static const NativeEntry table[] = {
        {"atoi", native_atoi},        {"atol", native_atoi},         {"atoll", native_atoi},
        {"atof", native_atof},        {"strtol", native_strtol},     {"strtoll", native_strtol},
        {"strtoq", native_strtol},    {"strtoimax", native_strtol},  {"strtoul", native_strtoul},
        {"strtoull", native_strtoul}, {"strtoumax", native_strtoul}, {"strtod", native_strtod},
        {"strtof", native_strtod},    {"strtold", native_strtod},    {0},
    };
    return table_find(table, name);
}
