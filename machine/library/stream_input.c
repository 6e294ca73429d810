/* Reading from a C++ stream. A string stream's known text is parsed, a number typed in is an
 * input, and all else is opaque. */
#include "machine/floats.h"
#include "machine/library/numbers.h"
#include "machine/library/stream.h"

#include <errno.h>
#include <stdlib.h>

static const char blanks[] = " \t\n\r\f\v";

typedef struct {
    NativeCall *call;
    Value ios;
    Text rest; /* of a string stream, if known */
    bool is_good;
} Reader;

/* Whether the rest of the text is known. The caller clears it either way. */
static bool begin_input(Reader *reader, NativeCall *call)
{
    Value ios = stream_state(call, call->arguments[0]);
    *reader = (Reader){.call = call, .ios = ios};
    if (!stream_has_text(call, ios) ||
        !value_equal(STREAM_GET(call, ios, flags), concrete(STREAM_USUAL_FLAGS)) ||
        !is_null(STREAM_GET(call, ios, width)))
        return false;
    uint64_t position = STREAM_GET(call, ios, position).bits;
    uint64_t length = STREAM_GET(call, ios, length).bits - position;
    reader->is_good = STREAM_GET(call, ios, state).bits == 0;
    reader->rest =
        text_read(call, at(call, STREAM_GET(call, ios, buffer), (int64_t)position), length);
    return text_rely(call, &reader->rest) && reader->rest.bytes->len == length;
}

static void reader_clear(Reader *reader)
{
    text_clear(&reader->rest);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static void consume(const Reader *reader, size_t count, uint32_t state)
{
    NativeCall *call = reader->call;
    Value ios = reader->ios;
    if (!reader->is_good)
        state = STREAM_GET(call, ios, state).bits | STREAM_FAILED;
    else
        STREAM_SET(call, ios, position, concrete(STREAM_GET(call, ios, position).bits + count));
    STREAM_SET(call, ios, state, concrete(state));
}

static uint32_t end_bit(const Reader *reader, size_t count)
{
    return count == reader->rest.bytes->len ? STREAM_END : 0;
}

/* The identity of what is read; the state of the stream follows from it too. */
static Value read_unknown(NativeCall *call, Value ios, uint64_t detail)
{
    if (is_null(ios))
        return fresh(call);
    bool has_history = stream_is(call, ios, STREAM_FILE) || stream_is(call, ios, STREAM_STRING);
    Value data =
        has_history ? source_advance(call, STREAM_AT(call, ios, history), detail) : fresh(call);
    STREAM_SET(call, ios, position, source_part(data, 1));
    STREAM_SET(call, ios, state, source_part(data, STREAM_FAILED));
    return source_part(data, 0);
}

static uint64_t other_arguments(const NativeCall *call, uint32_t first)
{
    uint64_t detail = 0;
    for (uint32_t i = first; i < call->count; i++)
        detail = mix_value(detail, call->arguments[i]);
    return detail;
}

/* False for what is better left opaque: no number, one out of range, or one that strtod would read
 * differently. */
static bool parse_number(Machine *machine, const char *text, Scalar type, bool is_signed,
                         size_t *length, Value *parsed)
{
    char *end;
    errno = 0;
    if (type.kind == SCALAR_FLOAT) {
        *parsed = float_parse(machine, text, &end, type);
        *length = end - text;
        return errno == 0 && *length > 0 && strspn(text, "+-.0123456789eE") == *length;
    }
    int64_t number = strtoll(text, &end, 10);
    *parsed = concrete(truncate_bits(number, type.bits));
    *length = end - text;
    return errno == 0 && *length > 0 && type.bits > 8 &&
           number == (is_signed ? signed_bits(parsed->bits, type.bits) : (int64_t)parsed->bits);
}

static bool extract_known_number(Reader *reader, Scalar type, bool is_signed)
{
    NativeCall *call = reader->call;
    const char *text = reader->rest.bytes->str;
    size_t start = strspn(text, blanks), length;
    Value parsed, number;
    if (!reader->is_good || !text[start]) {
        consume(reader, start, STREAM_END | STREAM_FAILED);
        return true;
    }
    if (!strchr("+-.0123456789", text[start])) {
        store(call, call->arguments[1], type, concrete(0));
        consume(reader, start, STREAM_FAILED);
        return true;
    }
    if (!parse_number(call->machine, text + start, type, is_signed, &length, &parsed))
        return false;
    bool is_input = reader->rest.has_input && number_of_input(call, reader->rest.start, &number);
    store(call, call->arguments[1], type, is_input ? number_as(call, number, type) : parsed);
    consume(reader, start + length, end_bit(reader, start + length));
    return true;
}

static void extract_number(NativeCall *call)
{
    bool is_signed;
    Scalar type = mangled_number(call->name[strlen("_ZNSirsER")], &is_signed);
    g_auto(Reader) reader = {0};
    Value number;
    returns_first(call);
    if (begin_input(&reader, call) && type.kind != SCALAR_VOID &&
        extract_known_number(&reader, type, is_signed))
        return;
    if (type.kind == SCALAR_VOID)
        type = POINTER;
    else if (type.bits > 8 && stream_is(call, reader.ios, STREAM_TYPED) &&
             typed_number(call, &number)) {
        store(call, call->arguments[1], type, number_as(call, number, type));
        return;
    }
    store(call, call->arguments[1], type, read_unknown(call, reader.ios, 0));
}

static void extract_string(NativeCall *call)
{
    g_auto(Reader) reader = {0};
    returns_first(call);
    if (!begin_input(&reader, call)) {
        string_assign(call, call->arguments[1], false, concrete(0),
                      read_unknown(call, reader.ios, 0));
        return;
    }
    const char *text = reader.rest.bytes->str;
    size_t start = strspn(text, blanks), length = strcspn(text + start, blanks);
    if (reader.is_good && length > 0)
        string_assign(call, call->arguments[1], false, at(call, reader.rest.start, (int64_t)start),
                      concrete(length));
    consume(&reader, start + length,
            end_bit(&reader, start + length) | (length ? 0 : STREAM_FAILED));
}

static void native_getline(NativeCall *call)
{
    Value delimiter = call->count > 2 ? call->arguments[2] : concrete('\n');
    g_auto(Reader) reader = {0};
    returns_first(call);
    if (!begin_input(&reader, call) || delimiter.kind != VALUE_CONCRETE) {
        string_assign(call, call->arguments[1], false, concrete(0),
                      read_unknown(call, reader.ios, other_arguments(call, 2)));
        return;
    }
    const char *text = reader.rest.bytes->str;
    size_t length = strcspn(text, (char[]){(char)delimiter.bits, 0});
    if (reader.is_good)
        string_assign(call, call->arguments[1], false, reader.rest.start, concrete(length));
    consume(&reader, length + (text[length] != 0),
            end_bit(&reader, length) | (*text ? 0 : STREAM_FAILED));
}

static void read_character(NativeCall *call, bool skips_blanks)
{
    g_auto(Reader) reader = {0};
    returns_first(call);
    if (!begin_input(&reader, call)) {
        store(call, call->arguments[1], INT8, read_unknown(call, reader.ios, 0));
        return;
    }
    const char *text = reader.rest.bytes->str;
    size_t start = skips_blanks ? strspn(text, blanks) : 0;
    if (reader.is_good && text[start])
        store(call, call->arguments[1], INT8, concrete((uint8_t)text[start]));
    consume(&reader, start + (text[start] != 0), text[start] ? 0 : STREAM_END | STREAM_FAILED);
}

static void extract_character(NativeCall *call)
{
    read_character(call, true);
}

static void native_get_into(NativeCall *call)
{
    read_character(call, false);
}

static Value read_anything(NativeCall *call, uint32_t first_detail)
{
    return read_unknown(call, stream_state(call, call->arguments[0]),
                        other_arguments(call, first_detail));
}

static void extract_word(NativeCall *call)
{
    read_anything(call, 2);
    overwrite(call, call->arguments[1], concrete(1), fresh(call));
    returns_first(call);
}

static void native_read(NativeCall *call)
{
    source_fill(call, call->arguments[1], call->arguments[2], read_anything(call, 2));
    if (call->instruction->type.kind == SCALAR_POINTER)
        returns_first(call);
}

static void ask_stream(NativeCall *call)
{
    native_return(call, read_anything(call, 1));
}

static void move_in_stream(NativeCall *call)
{
    read_anything(call, 1);
    returns_first(call);
}

static void change_format(NativeCall *call)
{
    Value ios = stream_state(call, call->arguments[0]);
    STREAM_SET(call, ios, flags, fresh(call));
    source_advance(call, STREAM_AT(call, ios, history), other_arguments(call, 1));
    returns_first(call);
}

static void apply_manipulator(NativeCall *call)
{
    Value function = call->arguments[1];
    const char *name = symbol_name_at(call->machine, function);
    if (!*name || stream_input_native(name, false)) {
        move_in_stream(call);
        return;
    }
    returns_first(call);
    native_forward(call, function, call->arguments, 1);
}

#define ISTREAM "RSt13basic_istreamIT_T0_E"
#define EXTRACT "_ZStrs" OF_CHAR ISTREAM "S6_"
#define EXTRACT_CHAR "_ZStrsISt11char_traitsIcEERSt13basic_istreamIcT_ES5_"

Native *stream_input_native(const char *name, bool is_member)
{
    static const NativeEntry members[] = {
        {"rsEPFRSiS_E", apply_manipulator}, {"rsEPF*", change_format},
        {"rsER*", extract_number},          {"3getEv", ask_stream},
        {"3getERc", native_get_into},       {"3getEPcl*", native_read},
        {"7getlineEPcl*", native_read},     {"4readEPcl", native_read},
        {"8readsomeEPcl", native_read},     {"4peekEv", ask_stream},
        {"5tellgEv", ask_stream},           {"6gcountEv", returns_opaque},
        {"4syncEv", returns_zero},          {"6ignoreE*", move_in_stream},
        {"5ungetEv", move_in_stream},       {"7putbackEc", move_in_stream},
        {"5seekgE*", move_in_stream},       {0},
    };
    static const NativeEntry functions[] = {
        {"_ZStrs" OF_CHAR_ALLOCATED ISTREAM "S7_RNSt7__cxx11*", extract_string},
        {"_ZSt7getline" OF_CHAR_ALLOCATED ISTREAM "S7_RNSt7__cxx11*", native_getline},
        {EXTRACT "RS3_", extract_character},
        {EXTRACT_CHAR "R*", extract_character},
        {EXTRACT "PS3_", extract_word},
        {"_ZSt17__istream_extractRSiPcl", extract_word},
        {EXTRACT "St*", change_format},
        {"_ZSt2ws" OF_CHAR "*", move_in_stream},
        {0},
    };
    return table_find(is_member ? members : functions, name);
}
