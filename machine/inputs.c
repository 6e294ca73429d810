/* Input variables and their values in a run, the table of terms, and the conditions met. */
#include "machine/inputs.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_TERM_DEPTH = 40, MAX_TERMS = 200000, MAX_CONDITIONS_PER_SITE = 48 };

static guint term_hash(const void *key)
{
    const Term *term = key;
    return (guint)mix(mix(term->value + term->op, (uint64_t)term->a << 32 | term->b), term->c);
}

static gboolean term_equal(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(Term)) == 0;
}

Inputs *inputs_table_new(void)
{
    Inputs *inputs = g_new0(Inputs, 1);
    inputs->arena = arena_new();
    inputs->terms = g_array_new(false, true, sizeof(Term));
    inputs->variables = g_array_new(false, false, sizeof(Variable));
    inputs->texts = g_array_new(false, false, sizeof(TextInput));
    inputs->conditions = g_array_new(false, false, sizeof(Condition));
    inputs->term_numbers = g_hash_table_new(term_hash, term_equal);
    inputs->variable_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    inputs->conditions_met = g_hash_table_new(NULL, NULL);
    inputs->site_counts = g_hash_table_new(NULL, NULL);
    inputs->written_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_array_set_size(inputs->terms, 1);
    return inputs;
}

void inputs_table_free(Inputs *inputs)
{
    g_array_unref(inputs->terms);
    g_array_unref(inputs->variables);
    g_array_unref(inputs->texts);
    g_array_unref(inputs->conditions);
    g_hash_table_unref(inputs->term_numbers);
    g_hash_table_unref(inputs->variable_numbers);
    g_hash_table_unref(inputs->conditions_met);
    g_hash_table_unref(inputs->site_counts);
    g_hash_table_unref(inputs->written_files);
    arena_free(inputs->arena);
    g_free(inputs);
}

const Setting *inputs_setting(const Inputs *inputs, uint32_t variable)
{
    for (uint32_t i = 0; i < inputs->scenario.count; i++)
        if (inputs->scenario.settings[i].variable == variable)
            return &inputs->scenario.settings[i];
    return NULL;
}

static int64_t value_in_scenario(const Inputs *inputs, uint32_t index)
{
    const Setting *setting = inputs_setting(inputs, index);
    if (setting)
        return setting->value;
    const Variable *variable = inputs_variable(inputs, index);
    if (variable->kind != INPUT_BYTE)
        return variable->kind == INPUT_NUMBER ? inputs->default_number : variable->low;
    const TextInput *text = inputs_text(inputs, variable->text - 1);
    char digits[INPUT_TEXT_BYTES] = {0};
    if (!inputs_setting(inputs, text->first_byte))
        (void)snprintf(digits, sizeof digits, "%" PRId64,
                       inputs_variable(inputs, text->number)->value);
    return digits[index - text->first_byte];
}

void inputs_begin_run(Inputs *inputs, Scenario scenario, int64_t default_number)
{
    inputs->scenario = scenario;
    inputs->default_number = default_number;
    inputs->is_pinned = inputs->has_lost_guard = false;
    g_array_set_size(inputs->conditions, 0);
    g_hash_table_remove_all(inputs->conditions_met);
    g_hash_table_remove_all(inputs->site_counts);
    g_hash_table_remove_all(inputs->written_files);
    for (uint32_t i = 0; i < inputs->variables->len; i++) {
        inputs_variable(inputs, i)->is_used = false;
        inputs_variable(inputs, i)->value = value_in_scenario(inputs, i);
    }
}

TermId inputs_intern(Inputs *inputs, Term term)
{
    term.depth =
        1 + MAX(inputs_term(inputs, term.a)->depth,
                MAX(inputs_term(inputs, term.b)->depth, inputs_term(inputs, term.c)->depth));
    TermId id = GPOINTER_TO_UINT(g_hash_table_lookup(inputs->term_numbers, &term));
    bool is_leaf = term.op == TERM_VARIABLE;
    if (id != 0 || term.depth > MAX_TERM_DEPTH || (inputs->terms->len >= MAX_TERMS && !is_leaf))
        return id;
    id = inputs->terms->len;
    g_array_append_val(inputs->terms, term);
    g_hash_table_insert(inputs->term_numbers, arena_copy(inputs->arena, &term, sizeof term),
                        GUINT_TO_POINTER(id));
    return id;
}

TermId inputs_term_of(Inputs *inputs, Value value, unsigned bits)
{
    if (value.kind == VALUE_CONCRETE)
        return inputs_intern(
            inputs,
            (Term){.op = TERM_CONSTANT, .bits = bits, .value = truncate_bits(value.bits, bits)});
    if (value.ref == 0 || inputs_term(inputs, value.ref)->bits == bits)
        return value.ref;
    return inputs_intern(inputs, (Term){.op = OP_RESIZE, .bits = bits, .a = value.ref});
}

static uint32_t add_variable(Inputs *inputs, Variable variable, unsigned bits)
{
    uint32_t index = inputs->variables->len;
    variable.term =
        inputs_intern(inputs, (Term){.op = TERM_VARIABLE, .bits = bits, .value = index});
    g_array_append_val(inputs->variables, variable);
    inputs_variable(inputs, index)->value = value_in_scenario(inputs, index);
    return index;
}

static uint32_t named_variable(Inputs *inputs, Variable variable, unsigned bits)
{
    void *found;
    if (g_hash_table_lookup_extended(inputs->variable_numbers, variable.name, NULL, &found))
        return GPOINTER_TO_UINT(found);
    variable.name = arena_string(inputs->arena, variable.name);
    uint32_t index = add_variable(inputs, variable, bits);
    g_hash_table_insert(inputs->variable_numbers, (char *)variable.name, GUINT_TO_POINTER(index));
    return index;
}

static Value use_variable(Inputs *inputs, uint32_t index)
{
    Variable *variable = inputs_variable(inputs, index);
    variable->is_used = true;
    return (Value){truncate_bits(variable->value, inputs_term(inputs, variable->term)->bits),
                   VALUE_INPUT, variable->term};
}

Value input_argument_count(Inputs *inputs)
{
    Variable count = {
        .name = "argc", .kind = INPUT_ARGUMENT_COUNT, .low = 1, .high = MAX_INPUT_ARGUMENTS + 1};
    return use_variable(inputs, named_variable(inputs, count, 32));
}

static uint32_t number_variable(Inputs *inputs, const char *name)
{
    Variable number = {.name = name, .kind = INPUT_NUMBER, .low = INT32_MIN, .high = INT32_MAX};
    return named_variable(inputs, number, 32);
}

Value input_number(Inputs *inputs, const char *name)
{
    return use_variable(inputs, number_variable(inputs, name));
}

Value input_flag(Inputs *inputs, const char *name)
{
    return use_variable(
        inputs, named_variable(inputs, (Variable){.name = name, .kind = INPUT_FLAG, .high = 1}, 1));
}

Value input_is_set(Inputs *inputs, const char *environment_variable)
{
    g_autofree char *claim = g_strdup_printf("%s set", environment_variable);
    uint32_t index =
        named_variable(inputs, (Variable){.name = claim, .kind = INPUT_FLAG, .high = 1}, 1);
    if (!inputs_variable(inputs, index)->environment)
        inputs_variable(inputs, index)->environment =
            arena_string(inputs->arena, environment_variable);
    return use_variable(inputs, index);
}

uint32_t input_text(Inputs *inputs, const char *name, uint32_t argument)
{
    uint32_t index = number_variable(inputs, name);
    Variable *number = inputs_variable(inputs, index);
    if (number->text != 0)
        return number->text - 1;
    TextInput text = {number->name, index, inputs->variables->len, argument};
    g_array_append_val(inputs->texts, text);
    number->text = inputs->texts->len;
    for (int i = 0; i < INPUT_TEXT_BYTES; i++)
        add_variable(inputs,
                     (Variable){.name = text.name,
                                .kind = INPUT_BYTE,
                                .text = inputs->texts->len,
                                .high = i + 1 < INPUT_TEXT_BYTES ? '~' : 0},
                     8);
    return inputs->texts->len - 1;
}

Value input_text_byte(Inputs *inputs, uint32_t text, uint32_t index)
{
    return use_variable(inputs, inputs_text(inputs, text)->first_byte + index);
}

bool input_text_number(Inputs *inputs, uint32_t text, Value *number)
{
    if (inputs_setting(inputs, inputs_text(inputs, text)->first_byte))
        return false;
    *number = use_variable(inputs, inputs_text(inputs, text)->number);
    return true;
}

Value input_pointer(Inputs *inputs, Value condition, uint64_t address)
{
    Term term = {.op = TERM_POINTER, .bits = 64, .a = condition.ref, .value = address};
    return (Value){condition.bits ? address : 0, VALUE_INPUT,
                   condition.ref ? inputs_intern(inputs, term) : 0};
}

void inputs_follow(Inputs *inputs, Value condition, ConditionKind kind, uint64_t site)
{
    if (condition.kind != VALUE_INPUT)
        return;
    TermId term = inputs_term_of(inputs, condition, 1);
    if (term != 0 && !condition.bits) {
        Term negation = {.op = OP_XOR, .bits = 1, .a = term};
        negation.b = inputs_term_of(inputs, concrete(1), 1);
        term = negation.b ? inputs_intern(inputs, negation) : 0;
    }
    if (term != 0 && g_hash_table_contains(inputs->conditions_met, GUINT_TO_POINTER(term)))
        return;
    if (kind != CONDITION_ASSUMED)
        inputs->has_lost_guard = term == 0;
    guint count =
        GPOINTER_TO_UINT(g_hash_table_lookup(inputs->site_counts, GSIZE_TO_POINTER(site)));
    if (term == 0 || count >= MAX_CONDITIONS_PER_SITE) {
        inputs->is_pinned |= kind != CONDITION_ASSUMED;
        return;
    }
    g_hash_table_add(inputs->conditions_met, GUINT_TO_POINTER(term));
    g_hash_table_insert(inputs->site_counts, GSIZE_TO_POINTER(site), GUINT_TO_POINTER(count + 1));
    Condition met = {term, kind, mix(site, condition.bits), mix(site, !condition.bits)};
    g_array_append_val(inputs->conditions, met);
}
