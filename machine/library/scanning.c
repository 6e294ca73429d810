/* The scanf family. Known text is parsed, an input's text gives the input's number, and from any
 * other source each target becomes opaque. */
#include "machine/floats.h"
#include "machine/library/numbers.h"
#include "machine/library/sources.h"
#include "machine/library/variadic.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *start, *end; /* in the format; without a conversion it is literal text */
    char conversion;
    bool is_discarded, allocates;
    uint64_t width; /* or 0 */
    Scalar type;    /* of a number */
    const char *set;
} Directive;

static bool is_integer(const Directive *directive)
{
    return directive->conversion && strchr("diuoxXp", directive->conversion);
}

static bool is_float(const Directive *directive)
{
    return directive->conversion && strchr("eEfFgGaA", directive->conversion);
}

static bool is_decimal(const Directive *directive)
{
    return (is_float(directive) ||
            (is_integer(directive) && strchr("diu", directive->conversion))) &&
           directive->width == 0 && !directive->is_discarded;
}

static bool assigns(const Directive *directive)
{
    return directive->conversion && !directive->is_discarded;
}

static bool is_blank(const Directive *directive)
{
    return !directive->conversion &&
           directive->start + strspn(directive->start, " \t\n\r") >= directive->end;
}

static Directive read_directive(const char *format)
{
    Directive directive = {.start = format, .end = format + strcspn(format, "%")};
    if (*format != '%')
        return directive;
    if (format[1] == '%')
        return (Directive){.start = format, .end = format + 2};
    directive.is_discarded = *++format == '*';
    format += directive.is_discarded;
    for (; g_ascii_isdigit(*format); format++)
        directive.width = MIN(10 * directive.width + (*format - '0'), INT32_MAX);
    unsigned bits = 32;
    bool is_long_double = false;
    for (; *format && strchr("mhlLqjzt", *format); format++) {
        directive.allocates |= *format == 'm';
        is_long_double |= *format == 'L';
        bits = *format == 'h' ? MAX(bits / 2, 8) : 64;
    }
    directive.conversion = *format ? *format : '?';
    directive.set = format;
    directive.type = is_float(&directive) ? SCALAR(FLOAT, is_long_double ? 80 : bits)
                                          : SCALAR(INTEGER, *format == 'p' ? 64 : bits);
    if (*format == '[') {
        format += 1 + (format[1] == '^');
        format += *format == ']';
        format += strcspn(format, "]");
    }
    directive.end = format + (*format != 0);
    return directive;
}

static bool is_understood(const char *format)
{
    for (Directive directive; *format; format = directive.end) {
        directive = read_directive(format);
        bool is_text = directive.conversion && strchr("sc[", directive.conversion);
        if (directive.allocates || (is_text && directive.type.bits != 32) ||
            (directive.conversion && !is_text && !is_integer(&directive) && !is_float(&directive) &&
             directive.conversion != 'n'))
            return false;
    }
    return true;
}

/* Only its first byte is certain to be written, which a watcher must be told. */
static void scan_word(NativeCall *call, Value target, uint64_t longest, Value identity)
{
    Value most = longest == NO_LIMIT ? fresh(call) : concrete(longest + 1);
    if (longest == NO_LIMIT || may_be_watched(call, target))
        overwrite(call, target, concrete(1), most);
    else
        source_fill(call, target, most, identity);
}

/* `longest` bounds a word. Numbers typed in are inputs, and then the call succeeds. */
static void scan_unknown(NativeCall *call, const char *format, Variadic *targets, Value data,
                         uint64_t longest, bool is_typed)
{
    uint32_t count = 0;
    bool succeeds = is_typed;
    for (Directive directive; *format; format = directive.end) {
        directive = read_directive(format);
        if (!assigns(&directive))
            continue;
        Value target = variadic_next(targets, POINTER), number;
        Value part = source_part(data, ++count);
        uint64_t length = directive.width ? MIN(directive.width, longest) : longest;
        if (is_typed && is_decimal(&directive) && typed_number(call, &number)) {
            store(call, target, directive.type, number_as(call, number, directive.type));
            continue;
        }
        succeeds = false;
        if (directive.conversion == 'c')
            source_fill(call, target, concrete(MAX(directive.width, 1)), part);
        else if (directive.conversion != 's' && directive.conversion != '[')
            store(call, target, directive.type, part);
        else
            scan_word(call, target, MIN(length, text_room(call, target)), part);
    }
    native_return(call, succeeds ? concrete(count) : source_part(data, 0));
}

/* How much of `text` the directive takes, as the system's sscanf sees it; or -1. */
static int match(const Directive *directive, const char *text)
{
    g_autoptr(GString) format = g_string_new(directive->conversion ? "%*" : "");
    const char *rest = directive->conversion ? directive->set : directive->start;
    if (directive->width)
        g_string_append_printf(format, "%u", (unsigned)directive->width);
    g_string_append_len(format, rest, directive->end - rest);
    g_string_append(format, "%n");
    int length = -1;
    (void)sscanf(text, format->str, &length);
    return length;
}

static void assign(NativeCall *call, const Directive *directive, Value target, const char *matched)
{
    char conversion = directive->conversion;
    int base = conversion == 'i' ? 0 : conversion == 'o' ? 8 : strchr("xXp", conversion) ? 16 : 10;
    if (is_float(directive)) {
        store(call, target, directive->type,
              float_parse(call->machine, matched, NULL, directive->type));
    } else if (is_integer(directive)) {
        store(call, target, directive->type,
              concrete(truncate_bits(strtoull(matched, NULL, base), directive->type.bits)));
    } else if (conversion == 'c') {
        for (int64_t i = 0; matched[i]; i++)
            store(call, at(call, target, i), INT8, concrete((uint8_t)matched[i]));
    } else {
        matched += conversion == 's' ? strspn(matched, " \t\n\r\f\v") : 0;
        text_write(call, target, matched, strlen(matched), VALUE_CONCRETE);
    }
}

static void scan_known(NativeCall *call, const char *format, Variadic *targets, const char *text)
{
    int count = 0;
    const char *rest = text;
    for (Directive directive; *format; format = directive.end) {
        directive = read_directive(format);
        int length = directive.conversion == 'n' ? 0 : match(&directive, rest);
        call->machine->steps += 16;
        if (length < 0) {
            count = count == 0 && !rest[strspn(rest, " \t\n\r\f\v")] ? EOF : count;
            break;
        }
        g_autofree char *matched = g_strndup(rest, length);
        rest += length;
        if (!assigns(&directive))
            continue;
        Value target = variadic_next(targets, POINTER);
        if (directive.conversion == 'n') {
            store(call, target, directive.type, concrete(rest - text));
        } else {
            assign(call, &directive, target, matched);
            count++;
        }
    }
    return_integer(call, count);
}

/* For a format that is one number, between blanks. */
static bool scan_input(NativeCall *call, const char *format, Variadic *targets, const Text *text)
{
    Directive directive = read_directive(format + strspn(format, " \t\n"));
    Directive after = read_directive(directive.end);
    Value number;
    if (!text->has_input || !is_decimal(&directive) || !is_blank(&after) || *after.end ||
        !number_of_input(call, text->start, &number))
        return false;
    store(call, variadic_next(targets, POINTER), directive.type,
          number_as(call, number, directive.type));
    returns_one(call);
    return true;
}

static bool takes_list(const NativeCall *call)
{
    const char *last_word = strrchr(call->name, '_');
    return *(last_word ? last_word + 1 : call->name) == 'v';
}

static bool read_format(NativeCall *call, uint32_t index, Text *format)
{
    *format = text_read(call, call->arguments[index], NO_LIMIT);
    if (text_rely(call, format) && is_understood(format->bytes->str))
        return true;
    for (uint32_t i = index + 1; i < call->count; i++)
        machine_havoc_reachable(call->machine, call->process, call->arguments[i]);
    return false;
}

static void native_sscanf(NativeCall *call)
{
    g_auto(Text) format = {0};
    if (!read_format(call, 1, &format))
        return;
    Variadic targets = variadic_start(call, 2, takes_list(call));
    g_auto(Text) text = text_read(call, call->arguments[0], NO_LIMIT);
    if (has_stopped(call) || scan_input(call, format.bytes->str, &targets, &text))
        return;
    if (text_rely(call, &text))
        scan_known(call, format.bytes->str, &targets, text.bytes->str);
    else
        scan_unknown(call, format.bytes->str, &targets,
                     source_part(text_identity(call, &text), g_str_hash(format.bytes->str)),
                     text_room(call, text.start), false);
}

static void scan_file(NativeCall *call, uint32_t format_index, Value file, bool is_typed)
{
    g_auto(Text) format = {0};
    if (!read_format(call, format_index, &format)) {
        source_advance(call, file, fresh(call).bits);
        return;
    }
    Variadic targets = variadic_start(call, format_index + 1, takes_list(call));
    scan_unknown(call, format.bytes->str, &targets,
                 source_advance(call, file, g_str_hash(format.bytes->str)), NO_LIMIT, is_typed);
}

static void native_scanf(NativeCall *call)
{
    scan_file(call, 0, concrete(0), true);
}

static void native_fscanf(NativeCall *call)
{
    Value file = native_touch(call, call->arguments[0]);
    scan_file(call, 1, file, file_is_standard_input(call, file));
}

Native *scanning_native(const char *name)
{
    static const NativeEntry table[] = {
        {"sscanf", native_sscanf},
        {"vsscanf", native_sscanf},
        {"scanf", native_scanf},
        {"vscanf", native_scanf},
        {"fscanf", native_fscanf},
        {"vfscanf", native_fscanf},
        {0},
    };
    return table_find(table, name);
}
