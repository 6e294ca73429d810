/* getenv and setenv. A variable that the program has not set is an input: a flag and a text. */
#include "contracts/environment.h"
#include "machine/library/text.h"

/* In the rank's memory, the most recent first. */
typedef struct {
    uint64_t next, name, value;
} Binding;

static uint64_t name_hash(const char *name, size_t length)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = mix(hash, (uint8_t)name[i]);
    return hash;
}

static void bind(NativeCall *call, uint64_t name, Value value)
{
    Value binding = allocate(call, concrete(sizeof(Binding)), uninitialised());
    store(call, at(call, binding, offsetof(Binding, next)), POINTER, LOAD_DATA(call, environment));
    store(call, at(call, binding, offsetof(Binding, name)), INT64, concrete(name));
    store(call, at(call, binding, offsetof(Binding, value)), POINTER, value);
    STORE_DATA(call, environment, binding);
}

static void forget_environment(NativeCall *call)
{
    STORE_DATA(call, environment, fresh(call));
}

static Value input_variable(NativeCall *call, const char *name)
{
    Machine *machine = call->machine;
    Value is_set = input_is_set(machine->inputs, name);
    uint64_t address = is_set.bits ? machine_text_object(machine, call->process,
                                                         input_text(machine->inputs, name, 0))
                                   : LIBRARY_DATA(call, outside).bits;
    return input_pointer(machine->inputs, is_set, address);
}

static Value look_up(NativeCall *call, const Text *name)
{
    uint64_t hash = name_hash(name->bytes->str, name->bytes->len);
    Value binding = LOAD_DATA(call, environment);
    while (binding.kind == VALUE_CONCRETE && binding.bits != 0) {
        if (value_equal(load(call, at(call, binding, offsetof(Binding, name)), INT64),
                        concrete(hash)))
            return load(call, at(call, binding, offsetof(Binding, value)), POINTER);
        binding = load(call, at(call, binding, offsetof(Binding, next)), POINTER);
    }
    if (!is_null(binding) || call->machine->summary ||
        environment_differs_by_rank(name->bytes->str))
        return fresh(call);
    Value value = input_variable(call, name->bytes->str);
    bind(call, hash, value);
    return value;
}

static void native_getenv(NativeCall *call)
{
    g_auto(Text) name = text_read(call, call->arguments[0], NO_LIMIT);
    if (text_rely(call, &name))
        native_return(call, look_up(call, &name));
}

static void native_setenv(NativeCall *call)
{
    g_auto(Text) name = text_read(call, call->arguments[0], NO_LIMIT);
    g_auto(Text) text = text_read(call, call->arguments[1], NO_LIMIT);
    uint64_t overwrites, old = 0;
    returns_zero(call);
    if (call->machine->summary || !text_rely(call, &name) ||
        !native_known(call, call->arguments[2], &overwrites)) {
        forget_environment(call);
        return;
    }
    bool is_known = text_rely(call, &text);
    if (!overwrites)
        is_known &= native_known(call, look_up(call, &name), &old);
    if (old != 0)
        return;
    Value value =
        allocate(call, is_known ? concrete(text.bytes->len + 1) : fresh(call), fresh(call));
    if (is_known)
        text_write(call, value, text.bytes->str, text.bytes->len, VALUE_CONCRETE);
    bind(call, name_hash(name.bytes->str, name.bytes->len), value);
}

/* A setting without '=' removes the variable, so this is unsetenv too. */
static void native_putenv(NativeCall *call)
{
    g_auto(Text) setting = text_read(call, call->arguments[0], NO_LIMIT);
    size_t length = strcspn(setting.bytes->str, "=");
    bool has_value = length < setting.bytes->len;
    if (call->machine->summary || !(text_rely(call, &setting) || (has_value && !setting.has_input)))
        forget_environment(call);
    else
        bind(call, name_hash(setting.bytes->str, length),
             has_value ? at(call, setting.start, (int64_t)length + 1) : concrete(0));
    returns_zero(call);
}

Native *environment_native(const char *name)
{
    static const NativeEntry table[] = {
        {"getenv", native_getenv},
        {"secure_getenv", native_getenv},
        {"setenv", native_setenv},
        {"putenv", native_putenv},
        {"unsetenv", native_putenv},
        {"clearenv", forget_environment},
        {0},
    };
    return table_find(table, name);
}
