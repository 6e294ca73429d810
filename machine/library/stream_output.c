/* Writing to a C++ stream. Only a string stream keeps what it is given. */
#include "machine/floats.h"
#include "machine/library/stream.h"

#include <inttypes.h>

enum { WIDEST = 1024 };

/* Appends `bytes`, or else what is at `from`. `is_padded` is for formatted output. */
static void append(NativeCall *call, Value ios, Value from, const char *bytes, uint64_t length,
                   bool is_padded)
{
    Value used = STREAM_GET(call, ios, length), buffer = STREAM_GET(call, ios, buffer);
    Value width = is_padded ? STREAM_GET(call, ios, width) : concrete(0);
    if (STREAM_GET(call, ios, state).bits != 0)
        return;
    bool is_usual = value_equal(STREAM_GET(call, ios, flags), concrete(STREAM_USUAL_FLAGS));
    if (width.kind != VALUE_CONCRETE || width.bits > WIDEST || (width.bits > length && !is_usual) ||
        length >= STREAM_CAPACITY || used.bits + MAX(length, width.bits) >= STREAM_CAPACITY ||
        !value_equal(STREAM_GET(call, ios, appends), concrete(1))) {
        stream_lose_text(call, ios);
        return;
    }
    uint64_t padding = width.bits > length ? width.bits - length : 0;
    Value end = at(call, buffer, (int64_t)used.bits);
    machine_fill(call->machine, call->process, end, STREAM_GET(call, ios, fill), concrete(padding));
    if (bytes)
        text_write(call, at(call, end, (int64_t)padding), bytes, length, VALUE_CONCRETE);
    else
        copy(call, at(call, end, (int64_t)padding), from, concrete(length));
    STREAM_SET(call, ios, length, concrete(used.bits + padding + length));
    if (is_padded)
        STREAM_SET(call, ios, width, concrete(0));
}

/* Sets the result. True if the caller has to append, or else say that it cannot. */
static bool begin_output(NativeCall *call, Value *ios)
{
    returns_first(call);
    *ios = stream_state(call, call->arguments[0]);
    if (stream_has_text(call, *ios))
        return true;
    stream_lose_text(call, *ios);
    if (stream_is(call, *ios, STREAM_STRING))
        STREAM_SET(call, *ios, width, fresh(call));
    return false;
}

/* Text that depends on an input counts as unknown: most of it is only printed, and should pin
 * nothing. */
static void insert_number(NativeCall *call)
{
    Value ios, number = call->arguments[1];
    if (!begin_output(call, &ios))
        return;
    bool is_signed;
    Scalar type = mangled_number(call->name[strlen("_ZNSolsE")], &is_signed);
    Value precision = STREAM_GET(call, ios, precision);
    if (type.kind == SCALAR_VOID || number.kind != VALUE_CONCRETE ||
        precision.kind != VALUE_CONCRETE || precision.bits > WIDEST ||
        !value_equal(STREAM_GET(call, ios, flags), concrete(STREAM_USUAL_FLAGS))) {
        stream_lose_text(call, ios);
        return;
    }
    g_autofree char *digits =
        type.kind == SCALAR_FLOAT ? g_strdup_printf("%.*Lg", (int)precision.bits,
                                                    float_number(call->machine, number.bits, type))
        : is_signed               ? g_strdup_printf("%" PRId64, signed_bits(number.bits, type.bits))
                                  : g_strdup_printf("%" PRIu64, number.bits);
    append(call, ios, concrete(0), digits, strlen(digits), true);
}

static void write_character(NativeCall *call, Value character, bool is_padded)
{
    Value ios;
    if (!begin_output(call, &ios))
        return;
    if (character.kind == VALUE_CONCRETE)
        append(call, ios, concrete(0), (char[]){(char)character.bits}, 1, is_padded);
    else
        stream_lose_text(call, ios);
}

static void insert_character(NativeCall *call)
{
    write_character(call, call->arguments[1], true);
}

static void native_put(NativeCall *call)
{
    write_character(call, call->arguments[1], false);
}

static void native_endl(NativeCall *call)
{
    write_character(call, concrete('\n'), false);
}

static void native_ends(NativeCall *call)
{
    write_character(call, concrete(0), false);
}

static void write_bytes(NativeCall *call, Value ios, Value from, Value length, bool is_padded)
{
    uint64_t size;
    if (native_known(call, length, &size))
        append(call, ios, from, NULL, size, is_padded);
    else
        stream_lose_text(call, ios);
}

static void insert_text(NativeCall *call)
{
    Value ios, pointer = call->arguments[1];
    if (begin_output(call, &ios)) {
        g_auto(Text) text = text_read(call, pointer, NO_LIMIT);
        write_bytes(call, ios, text.start,
                    text_rely(call, &text) ? concrete(text.bytes->len) : fresh(call), true);
    } else {
        text_touch(call, pointer);
    }
}

static void insert_string(NativeCall *call)
{
    Value ios, string = call->arguments[1];
    bool is_kept = begin_output(call, &ios);
    if (!is_kept && call->process->watchers == 0)
        return;
    Value from = load(call, string, POINTER);
    Value length = load(call, at(call, string, STRING_LENGTH), INT64);
    touch(call, ACCESS_READ, from, length);
    if (is_kept)
        write_bytes(call, ios, from, length, true);
}

static void write_arguments(NativeCall *call, bool is_padded)
{
    Value ios;
    touch(call, ACCESS_READ, call->arguments[1], call->arguments[2]);
    if (begin_output(call, &ios))
        write_bytes(call, ios, call->arguments[1], call->arguments[2], is_padded);
}

static void insert_bytes(NativeCall *call)
{
    write_arguments(call, true);
}

static void native_write(NativeCall *call)
{
    write_arguments(call, false);
}

static void insert_unknown(NativeCall *call)
{
    stream_lose_text(call, stream_state(call, call->arguments[0]));
    returns_first(call);
}

/* Sets the result. Null unless the format matters. */
static Value formatted_state(NativeCall *call)
{
    returns_first(call);
    Value ios = stream_state(call, call->arguments[0]);
    return stream_is(call, ios, STREAM_FILE) ? concrete(0) : ios;
}

static Value widened(NativeCall *call)
{
    return value_convert(call->machine, OP_SIGN_EXTEND, INT64, INT32, call->arguments[1]);
}

#define SETS_FORMAT(name, member, value)          \
    static void name(NativeCall *call)            \
    {                                             \
        Value ios = formatted_state(call);        \
        if (!is_null(ios))                        \
            STREAM_SET(call, ios, member, value); \
    }
SETS_FORMAT(set_width, width, widened(call))
SETS_FORMAT(set_precision, precision, widened(call))
SETS_FORMAT(set_fill, fill, call->arguments[1])
SETS_FORMAT(set_flags, flags, fresh(call))

static void apply_manipulator(NativeCall *call)
{
    Value function = call->arguments[1];
    const char *name = symbol_name_at(call->machine, function);
    Native *native = stream_output_native(name, false);
    if (native) {
        native(call);
    } else if (*name) {
        returns_first(call);
        native_forward(call, function, call->arguments, 1);
    } else {
        insert_unknown(call);
    }
}

#define OSTREAM "RSt13basic_ostreamIT_T0_E"
#define INSERT_CHAR "_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_"
#define INSERT "_ZStls" OF_CHAR OSTREAM "S6_"

Native *stream_output_native(const char *name, bool is_member)
{
    static const NativeEntry members[] = {
        {"lsEPFRSoS_E", apply_manipulator},
        {"lsEPF*", set_flags},
        {"lsE*", insert_number},
        {"9_M_insertI*", insert_unknown},
        {"3putEc", native_put},
        {"5writeEPKcl", native_write},
        {"5flushEv", returns_first},
        {"5seekpE*", insert_unknown},
        {"5tellpEv", returns_opaque},
        {0},
    };
    static const NativeEntry functions[] = {
        {INSERT_CHAR "PK*", insert_text},
        {INSERT_CHAR "*", insert_character},
        {"_ZStls" OF_CHAR_ALLOCATED OSTREAM "S7_RKNSt7__cxx11*", insert_string},
        {"_ZSt16__ostream_insert" OF_CHAR "*", insert_bytes},
        {INSERT "St5_Setw", set_width},
        {INSERT "St13_Setprecision", set_precision},
        {INSERT "St8_Setfill*", set_fill},
        {INSERT "St*", set_flags},
        {"_ZStlsIfcSt11char_traits*", insert_unknown}, /* complex numbers */
        {"_ZStlsIdcSt11char_traits*", insert_unknown},
        {"_ZSt4endl" OF_CHAR "*", native_endl},
        {"_ZSt4ends" OF_CHAR "*", native_ends},
        {"_ZSt5flush" OF_CHAR "*", returns_first},
        {0},
    };
    return table_find(is_member ? members : functions, name);
}
