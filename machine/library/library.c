/* Finds the native for a name, through glibc's aliases, and holds what all families use. */
#include "machine/library/library.h"

Native *table_find(const NativeEntry *table, const char *name)
{
    for (; table->name; table++) {
        size_t i = 0;
        while (name[i] && name[i] == table->name[i])
            i++;
        if (name[i] == table->name[i] || table->name[i] == '*')
            return table->native;
    }
    return NULL;
}

static Native *find_exactly(const char *name)
{
    static Native *(*const families[])(const char *) = {
        heap_native,     string_native,       number_native, mathematics_native, output_native,
        scanning_native, file_native,         stream_native, environment_native, option_native,
        system_native,   random_native,       ending_native, exception_native,   type_native,
        openmp_native,   wide_integer_native,
    };
    Native *native = NULL;
    for (size_t i = 0; !native && i < G_N_ELEMENTS(families); i++)
        native = families[i](name);
    return native;
}

/* Fortified forms add their parameters at the end. Those that do not have entries of their own. */
Native *library_native(const char *name)
{
    static const struct {
        const char *prefix, *suffix;
    } aliases[] = {
        {"", ""},          {"__isoc99_", ""},       {"__isoc23_", ""}, {"__", "_chk"},
        {"", "_unlocked"}, {"__", "_unlocked_chk"}, {"", "64"},        {"__", "_finite"},
        {"__", "_2"},      {"__", "64_2"},          {"_IO_", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
        size_t before = strlen(aliases[i].prefix), after = strlen(aliases[i].suffix);
        if (!g_str_has_prefix(name, aliases[i].prefix) ||
            !g_str_has_suffix(name, aliases[i].suffix) || strlen(name) <= before + after)
            continue;
        g_autofree char *plain = g_strndup(name + before, strlen(name) - before - after);
        Native *native = find_exactly(plain);
        if (native)
            return native;
    }
    return NULL;
}

void returns_opaque(NativeCall *call)
{
    (void)call;
}

void returns_zero(NativeCall *call)
{
    native_return(call, concrete(0));
}

void returns_one(NativeCall *call)
{
    native_return(call, concrete(1));
}

void returns_first(NativeCall *call)
{
    native_return(call, call->arguments[0]);
}

uint64_t native_site(const NativeCall *call)
{
    const Frame *frame = process_frame(call->process);
    return mix(frame->code->function->symbol, frame->pc);
}

Value native_derived(const NativeCall *call, const Value *values, uint32_t count)
{
    uint64_t identity = g_str_hash(call->name);
    bool has_opaque = false, has_uninitialised = false;
    for (uint32_t i = 0; i < count; i++) {
        identity = mix_value(identity, values[i]);
        has_opaque |= values[i].kind == VALUE_OPAQUE;
        has_uninitialised |= values[i].kind == VALUE_UNINITIALISED;
    }
    return has_uninitialised && !has_opaque ? uninitialised() : opaque(identity, 0);
}

void native_return_derived(NativeCall *call, uint32_t count)
{
    Value result = native_derived(call, call->arguments, count);
    for (uint32_t i = 0; i < MIN(call->instruction->result_count, MAX_RESULTS); i++)
        native_return(call, result.kind == VALUE_OPAQUE ? opaque(mix(result.bits, i), 0) : result);
}

Value native_computed(const NativeCall *call, Value result)
{
    for (uint32_t i = 0; i < call->count; i++)
        if (call->arguments[i].kind == VALUE_INPUT && result.kind == VALUE_CONCRETE)
            result.kind = VALUE_INPUT;
    return result;
}

void native_bound(NativeCall *call, const char *what)
{
    Machine *machine = call->machine;
    const Location *location = process_location(machine, call->process);
    machine_bound(machine, "%s at %s is not followed", what,
                  machine_place(machine, location ? *location : (Location){0}));
}

void native_lose(NativeCall *call, const char *what)
{
    native_bound(call, what);
    call->machine->stop = STOP_LOST;
}

Value native_global(const NativeCall *call, const char *name)
{
    SymbolId symbol = program_find(call->machine->program, name);
    return concrete(symbol == NO_INDEX ? 0 : address_of(symbol, 0));
}

const char *symbol_name_at(const Machine *machine, Value pointer)
{
    bool is_symbol = pointer.kind == VALUE_CONCRETE && is_address(pointer.bits) &&
                     address_object(pointer.bits) < machine->symbol_count;
    return is_symbol ? program_symbol(machine->program, address_object(pointer.bits))->name : "";
}

Value native_touch(NativeCall *call, Value pointer)
{
    if (pointer.kind != VALUE_INPUT || call->machine->summary)
        return pointer;
    load(call, pointer, INT8);
    if (inputs_term(call->machine->inputs, pointer.ref)->op != TERM_POINTER)
        inputs_pin(call->machine->inputs, pointer);
    return concrete(pointer.bits);
}

bool native_known(NativeCall *call, Value value, uint64_t *bits)
{
    if (!is_followed(call, value))
        return false;
    inputs_pin(call->machine->inputs, value);
    *bits = value.bits;
    return true;
}

void native_forward(NativeCall *call, Value function, const Value *arguments, uint32_t count)
{
    call->is_forwarded = true;
    call->forward_to = function;
    call->forwarded_count = count;
    for (uint32_t i = 0; i < count; i++)
        call->forwarded[i] = arguments[i];
}

Value conjunction(NativeCall *call, const Value *conditions, uint32_t count)
{
    if (count <= 1)
        return count ? conditions[0] : concrete(1);
    Value first = conjunction(call, conditions, count / 2);
    Value second = conjunction(call, conditions + count / 2, count - count / 2);
    return value_binary(call->machine, OP_AND, BOOLEAN, first, second);
}
