/* The printf family. Printing has no effect that the program can see, except that it reads the
 * strings that it is given; printing into a buffer is done for real. */
#include "machine/floats.h"
#include "machine/library/text.h"
#include "machine/library/variadic.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_INTEGER = 24, LONGEST_EXPONENT_FORM = 16, LONGEST_FIXED_FORM = 312, WIDEST = 4096 };

typedef struct {
    NativeCall *call;
    Variadic arguments;
    GString *bytes;
    bool is_known, has_input;
    uint64_t longest; /* or NO_LIMIT */
} Printer;

typedef struct {
    char flags[8];
    int width, precision; /* the latter is -1 if absent */
    bool is_sized;        /* both are known */
    unsigned bits;        /* of an integer */
    bool is_long_double;
    char conversion;
} Directive;

static bool is_printable(Printer *printer, Value value)
{
    printer->has_input |= value.kind == VALUE_INPUT;
    return is_followed(printer->call, value);
}

static int read_size(Printer *printer, const char **format, Directive *directive)
{
    long size;
    if (**format == '*') {
        Value value = variadic_next(&printer->arguments, INT32);
        directive->is_sized &= is_printable(printer, value);
        size = signed_bits(value.bits, 32);
        ++*format;
    } else {
        size_t digits = strspn(*format, "0123456789");
        size = digits ? strtol(*format, NULL, 10) : 0;
        *format += digits;
    }
    directive->is_sized &= size >= -WIDEST && size <= WIDEST;
    return directive->is_sized ? (int)size : 0;
}

static Directive read_directive(Printer *printer, const char **format)
{
    Directive directive = {.precision = -1, .is_sized = true, .bits = 32};
    size_t flags = strspn(*format, "-+ #0'");
    memcpy(directive.flags, *format, MIN(flags, sizeof directive.flags - 1));
    *format += flags;
    directive.width = read_size(printer, format, &directive);
    if (**format == '.') {
        ++*format;
        directive.precision = read_size(printer, format, &directive);
    }
    for (; **format && strchr("hlLqjzt", **format); ++*format) {
        directive.bits = **format == 'h' ? MAX(directive.bits / 2, 8) : 64;
        directive.is_long_double |= **format == 'L';
    }
    directive.conversion = **format;
    *format += **format != 0;
    return directive;
}

static void print_unknown(Printer *printer, const Directive *directive, uint64_t longest)
{
    printer->is_known = false;
    if (longest == NO_LIMIT || printer->longest == NO_LIMIT || !directive->is_sized)
        printer->longest = NO_LIMIT;
    else
        printer->longest += MAX(longest, (uint64_t)abs(directive->width));
}

static void print_known(Printer *printer, const char *format, ...)
{
    size_t before = printer->bytes->len;
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(printer->bytes, format, arguments);
    va_end(arguments);
    printer->call->machine->steps += 4 + (printer->bytes->len - before) / 4;
    if (printer->longest != NO_LIMIT)
        printer->longest += printer->bytes->len - before;
}

static void print_number(Printer *printer, const Directive *directive)
{
    char conversion = directive->conversion, format[24];
    bool is_float = strchr("eEfFgGaA", conversion);
    Scalar type = !is_float                   ? SCALAR(INTEGER, MAX(directive->bits, 32))
                  : directive->is_long_double ? SCALAR(FLOAT, 80)
                                              : DOUBLE;
    Value value = variadic_next(&printer->arguments, type);
    (void)snprintf(format, sizeof format, "%%%s*.*%s%c", directive->flags,
                   !is_float                   ? "ll"
                   : directive->is_long_double ? "L"
                                               : "",
                   conversion);
    uint64_t digits = !is_float                            ? LONGEST_INTEGER
                      : g_ascii_tolower(conversion) == 'f' ? LONGEST_FIXED_FORM
                                                           : LONGEST_EXPONENT_FORM;
    if (!is_printable(printer, value) || !directive->is_sized)
        print_unknown(printer, directive, digits + MAX(directive->precision, is_float ? 16 : 0));
    else if (is_float && directive->is_long_double)
        print_known(printer, format, directive->width, directive->precision,
                    float_number(printer->call->machine, value.bits, type));
    else if (is_float)
        print_known(printer, format, directive->width, directive->precision,
                    float_of_bits(value.bits, 64));
    else
        print_known(printer, format, directive->width, directive->precision,
                    conversion == 'd' || conversion == 'i'
                        ? signed_bits(value.bits, directive->bits)
                        : (long long)truncate_bits(value.bits, directive->bits));
}

static int padding(const Directive *directive)
{
    return strchr(directive->flags, '-') ? -abs(directive->width) : directive->width;
}

static void print_string(Printer *printer, const Directive *directive)
{
    NativeCall *call = printer->call;
    Value pointer = variadic_next(&printer->arguments, POINTER);
    if (is_printable(printer, pointer) && pointer.bits == 0) {
        print_known(printer, "%*s", padding(directive), "(null)");
        return;
    }
    if (!directive->is_sized || directive->bits != 32) {
        may_read(call, pointer, NO_LIMIT);
        print_unknown(printer, directive, NO_LIMIT);
        return;
    }
    uint64_t limit = directive->precision < 0 ? NO_LIMIT : (uint64_t)directive->precision;
    g_auto(Text) text =
        text_read(call, is_followed(call, pointer) ? concrete(pointer.bits) : pointer, limit);
    printer->has_input |= text.has_input;
    if (text.is_known)
        print_known(printer, "%*s", padding(directive), text.bytes->str);
    else
        print_unknown(printer, directive, MIN(limit, text_room(call, text.start)));
}

static Value printed_count(const Printer *printer)
{
    return printer->is_known
               ? (Value){printer->bytes->len, printer->has_input ? VALUE_INPUT : VALUE_CONCRETE, 0}
               : fresh(printer->call);
}

static void print_directive(Printer *printer, const Directive *directive)
{
    char conversion = directive->conversion;
    if (conversion == '%') {
        print_known(printer, "%%");
    } else if (conversion == 's') {
        print_string(printer, directive);
    } else if (conversion == 'c') {
        Value value = variadic_next(&printer->arguments, INT32);
        if (is_printable(printer, value) && directive->is_sized && (char)value.bits != 0)
            print_known(printer, "%*c", padding(directive), (char)value.bits);
        else
            print_unknown(printer, directive, 1);
    } else if (conversion == 'p') {
        variadic_next(&printer->arguments, POINTER);
        print_unknown(printer, directive, LONGEST_INTEGER);
    } else if (conversion == 'n') {
        store(printer->call, variadic_next(&printer->arguments, POINTER),
              SCALAR(INTEGER, directive->bits), printed_count(printer));
    } else if (conversion && strchr("diouxXeEfFgGaA", conversion)) {
        print_number(printer, directive);
    } else {
        print_unknown(printer, directive, NO_LIMIT);
    }
}

/* The caller frees `bytes`. */
static Printer print(NativeCall *call, uint32_t format_index, bool is_list)
{
    Printer printer = {.call = call,
                       .arguments = variadic_start(call, format_index + 1, is_list),
                       .bytes = g_string_new(NULL),
                       .is_known = true};
    g_auto(Text) text = text_read(call, call->arguments[format_index], NO_LIMIT);
    printer.has_input = text.has_input;
    const char *format = text.bytes->str;
    while (text.is_known && *format && !has_stopped(call)) {
        int plain = (int)strcspn(format, "%");
        print_known(&printer, "%.*s", plain, format);
        format += plain;
        if (*format == '%') {
            format++;
            Directive directive = read_directive(&printer, &format);
            if (directive.conversion == '$') /* the arguments come in another order */
                text.is_known = false;
            else
                print_directive(&printer, &directive);
        }
    }
    if (!text.is_known)
        print_unknown(&printer, &(Directive){0}, NO_LIMIT);
    for (uint32_t i = format_index + 1; !text.is_known && i < call->count; i++)
        may_read(call, call->arguments[i], NO_LIMIT);
    return printer;
}

/* What depends on an input is written as such, so that a name that is only printed pins nothing. */
static void write_printed(NativeCall *call, Printer *printer, Value buffer, Value size)
{
    Value count = printed_count(printer);
    uint64_t room = NO_LIMIT;
    bool is_sized = native_known(call, size, &room);
    uint64_t bytes = printer->longest == NO_LIMIT ? room : MIN(room, printer->longest + 1);
    if (room > 0 && is_sized && printer->is_known)
        text_write(call, buffer, printer->bytes->str, bytes - 1, count.kind);
    else if (room > 0)
        overwrite(call, buffer, is_sized ? concrete(MIN(room, printer->bytes->len + 1)) : size,
                  bytes == NO_LIMIT ? fresh(call) : concrete(bytes));
    native_return(call, count);
    g_string_free(printer->bytes, true);
}

/* The parameters of each function come in the same order; these say which it has. */
static bool takes_list(const NativeCall *call)
{
    return call->name[strspn(call->name, "_")] == 'v';
}

static bool is_fortified(const NativeCall *call)
{
    return g_str_has_suffix(call->name, "_chk");
}

static void native_sprintf(NativeCall *call)
{
    Printer printer = print(call, is_fortified(call) ? 3 : 1, takes_list(call));
    write_printed(call, &printer, call->arguments[0], concrete(NO_LIMIT));
}

static void native_snprintf(NativeCall *call)
{
    Printer printer = print(call, is_fortified(call) ? 4 : 2, takes_list(call));
    write_printed(call, &printer, call->arguments[0], call->arguments[1]);
}

static void native_asprintf(NativeCall *call)
{
    Printer printer = print(call, is_fortified(call) ? 2 : 1, takes_list(call));
    Value size = printer.is_known ? concrete(printer.bytes->len + 1) : fresh(call);
    Value buffer = allocate(call, size, uninitialised());
    store(call, call->arguments[0], POINTER, buffer);
    write_printed(call, &printer, buffer, concrete(NO_LIMIT));
}

static const Object *object_named_by(NativeCall *call, Value pointer)
{
    return pointer.kind == VALUE_CONCRETE
               ? machine_object(call->machine, call->process, pointer.bits)
               : NULL;
}

/* Nobody looks at the count, so in skipped code it must not make the other results private. */
static void return_count(NativeCall *call)
{
    native_return(call, call->machine->summary ? opaque(0, 0) : fresh(call));
}

/* The format matters only if it is given memory that is watched, or that %n could write to. */
static void print_away(NativeCall *call, uint32_t format_index)
{
    bool matters = takes_list(call) && call->process->watchers > 0;
    for (uint32_t i = format_index; i < call->count && !takes_list(call); i++) {
        const Object *object = object_named_by(call, call->arguments[i]);
        matters |= (object && !object->is_read_only) || may_be_watched(call, call->arguments[i]);
    }
    if (matters)
        g_string_free(print(call, format_index, takes_list(call)).bytes, true);
    return_count(call);
}

static void native_printf(NativeCall *call)
{
    print_away(call, is_fortified(call));
}

static void native_fprintf(NativeCall *call)
{
    print_away(call, 1 + is_fortified(call));
}

static void native_puts(NativeCall *call)
{
    text_touch(call, call->arguments[0]);
    return_count(call);
}

static void native_fwrite(NativeCall *call)
{
    touch(call, ACCESS_READ, call->arguments[0],
          value_binary(call->machine, OP_MUL, INT64, call->arguments[1], call->arguments[2]));
    native_return(call, call->arguments[2]);
}

static void native_write(NativeCall *call)
{
    touch(call, ACCESS_READ, call->arguments[1], call->arguments[2]);
    native_return(call, call->arguments[2]);
}

static void native_putchar(NativeCall *call)
{
    native_return(
        call, value_binary(call->machine, OP_AND, INT32, call->arguments[0], concrete(UINT8_MAX)));
}

Native *output_native(const char *name)
{
    static const NativeEntry table[] = {
        {"printf", native_printf},
        {"vprintf", native_printf},
        {"fprintf", native_fprintf},
        {"vfprintf", native_fprintf},
        {"dprintf", native_fprintf},
        {"vdprintf", native_fprintf},
        {"sprintf", native_sprintf},
        {"vsprintf", native_sprintf},
        {"snprintf", native_snprintf},
        {"vsnprintf", native_snprintf},
        {"asprintf", native_asprintf},
        {"vasprintf", native_asprintf},
        {"puts", native_puts},
        {"fputs", native_puts},
        {"putchar", native_putchar},
        {"putc", native_putchar},
        {"fputc", native_putchar},
        {"__overflow", return_count},
        {"fwrite", native_fwrite},
        {"write", native_write},
        {"pwrite", native_write},
        {"fflush", returns_zero},
        {"fsync", returns_zero},
        {"setbuf", returns_zero},
        {"setvbuf", returns_zero},
        {"setlinebuf", returns_zero},
        {"flockfile", returns_zero},
        {"funlockfile", returns_zero},
        {"perror", native_puts},
        {"warn", native_printf},
        {"warnx", native_printf},
        {"syslog", native_fprintf},
        {0},
    };
    return table_find(table, name);
}
