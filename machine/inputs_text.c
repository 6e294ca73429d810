/* The inputs of a run, spelled out: in words for a finding, and as a real run takes them. */
#include "machine/inputs.h"

#include <inttypes.h>

static void append_text(const Inputs *inputs, const TextInput *text, GString *out)
{
    for (int i = 0; i < INPUT_TEXT_BYTES; i++) {
        int64_t byte = inputs_variable(inputs, text->first_byte + i)->value;
        if (byte == 0)
            break;
        g_string_append_c(out, (char)byte);
    }
}

static void describe_arguments(const Inputs *inputs, int64_t count, GString *out)
{
    g_string_append(out, count > 2 ? "the arguments '" : "the argument '");
    for (uint32_t i = 0; i < inputs->texts->len; i++) {
        const TextInput *text = inputs_text(inputs, i);
        if (text->argument == 0 || text->argument >= count)
            continue;
        if (text->argument > 1)
            g_string_append_c(out, ' ');
        append_text(inputs, text, out);
    }
    g_string_append_c(out, '\'');
}

const char *inputs_describe(const Inputs *inputs, Arena *arena)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (uint32_t i = 0; i < inputs->variables->len; i++) {
        const Variable *variable = inputs_variable(inputs, i);
        const TextInput *text = variable->text ? inputs_text(inputs, variable->text - 1) : NULL;
        bool is_absent = variable->kind != INPUT_NUMBER && variable->value == variable->low;
        bool is_spelled = text && i == text->first_byte && inputs_setting(inputs, i);
        if (!variable->is_used || is_absent || (text && text->argument != 0) ||
            (variable->kind == INPUT_BYTE && !is_spelled))
            continue;
        if (out->len > 0)
            g_string_append(out, ", ");
        if (variable->kind == INPUT_ARGUMENT_COUNT) {
            describe_arguments(inputs, variable->value, out);
        } else if (variable->kind == INPUT_FLAG) {
            g_string_append(out, variable->name);
        } else if (is_spelled) {
            g_string_append_printf(out, "%s = ", variable->name);
            append_text(inputs, text, out);
        } else {
            g_string_append_printf(out, "%s = %" PRId64, variable->name, variable->value);
        }
    }
    return out->len > 0 ? arena_string(arena, out->str) : NULL;
}

static const char *spelled(const Inputs *inputs, const TextInput *text, Arena *arena)
{
    g_autoptr(GString) out = g_string_new(NULL);
    append_text(inputs, text, out);
    return arena_string(arena, out->str);
}

static const char *const *finish_list(GPtrArray *list, Arena *arena)
{
    g_ptr_array_add(list, NULL);
    return arena_copy(arena, list->pdata, list->len * sizeof(char *));
}

static void add_texts(const Inputs *inputs, const Variable *presence, GPtrArray *list, Arena *arena)
{
    for (uint32_t i = 0; i < inputs->texts->len; i++) {
        const TextInput *text = inputs_text(inputs, i);
        if (!presence->environment && text->argument != 0 && text->argument < presence->value)
            g_ptr_array_add(list, (char *)spelled(inputs, text, arena));
        else if (text->argument == 0 && g_strcmp0(presence->environment, text->name) == 0)
            g_ptr_array_add(list,
                            arena_printf(arena, "%s=%s", text->name, spelled(inputs, text, arena)));
    }
}

TraceInputs inputs_for_trace(const Inputs *inputs, char *const *given, Arena *arena)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_autoptr(GPtrArray) environment = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    g_autoptr(GString) typed = g_string_new(NULL);
    for (; given && *given; given++)
        g_ptr_array_add(arguments, arena_string(arena, *given));
    for (uint32_t i = 0; i < inputs->variables->len; i++) {
        const Variable *variable = inputs_variable(inputs, i);
        if (!variable->is_used)
            continue;
        if (variable->kind == INPUT_ARGUMENT_COUNT)
            add_texts(inputs, variable, arguments, arena);
        else if (variable->kind == INPUT_NUMBER && !variable->text)
            g_string_append_printf(typed, "%" PRId64 "\n", variable->value);
        else if (variable->environment && variable->value)
            add_texts(inputs, variable, environment, arena);
        else if (variable->kind == INPUT_FLAG && variable->value)
            g_ptr_array_add(others, arena_string(arena, variable->name));
    }
    return (TraceInputs){finish_list(arguments, arena), finish_list(environment, arena),
                         finish_list(others, arena),
                         typed->len > 0 ? arena_string(arena, typed->str) : NULL};
}
