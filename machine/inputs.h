/* The program's inputs: the command line, the environment, numbers typed in, files that exist.
 *
 * A run gives each input one value, its scenario, and carries terms beside the concrete bits. The
 * conditions that it meets on the way are what other scenarios are solved from. A witness is thus
 * always a real run. */
#ifndef SPMD_MACHINE_INPUTS_H
#define SPMD_MACHINE_INPUTS_H

#include "machine/value.h"
#include "support/arena.h"
#include "trace/trace.h"

#include <glib.h>

enum { INPUT_TEXT_BYTES = 32, MAX_INPUT_ARGUMENTS = 24 };

/* Term 0 stands for a value that depends on inputs in a way that no term says. */
typedef uint32_t TermId;

/* Beside the arithmetic opcodes. A pointer term is `value` if the condition a holds, else null. */
enum { TERM_CONSTANT = OP_UNREACHABLE + 1, TERM_VARIABLE, TERM_POINTER };

typedef struct {
    uint8_t op, predicate, bits, depth;
    TermId a, b, c; /* each less than the term's own number */
    uint64_t value; /* a constant, or the index of a variable */
} Term;

typedef enum { INPUT_ARGUMENT_COUNT, INPUT_NUMBER, INPUT_BYTE, INPUT_FLAG } InputKind;

typedef struct {
    const char *name;
    InputKind kind;
    const char *environment; /* of a flag: the variable that it says is set; or NULL */
    uint32_t text;           /* 1 + the text that it is the number or a byte of; or 0 */
    int64_t low, high;
    TermId term;
    bool is_used; /* in this run */
    int64_t value;
} Variable;

/* A string that is either a number, written out, or the bytes that a comparison asked for. */
typedef struct {
    const char *name;
    uint32_t number;     /* variable */
    uint32_t first_byte; /* the first of INPUT_TEXT_BYTES variables */
    uint32_t argument;   /* its index in argv; or 0 */
} TextInput;

/* The values that differ from the defaults. A text is spelled out if its first byte is set. */
typedef struct {
    uint32_t variable;
    int64_t value;
} Setting;

typedef struct {
    uint32_t count;
    const Setting *settings;
} Scenario;

typedef enum {
    CONDITION_OPEN,    /* its other side is worth a run */
    CONDITION_LOOP,    /* likewise, but only with numbers that make sense as a trip count */
    CONDITION_ASSUMED, /* its other side only ends the job */
} ConditionKind;

typedef struct {
    TermId term; /* held in this run */
    ConditionKind kind;
    uint64_t site, other_site; /* the side taken, and the one not taken */
} Condition;

typedef struct {
    Arena *arena;
    GArray *terms, *variables, *texts;
    GHashTable *term_numbers, *variable_numbers;

    /* This run */
    Scenario scenario;
    int64_t default_number;
    GArray *conditions;
    GHashTable *conditions_met, *site_counts;
    GHashTable *written_files; /* the names of those that some rank has opened for writing */
    bool has_lost_guard;       /* the last open condition that it met had no term */
    bool is_pinned; /* it relied on an input's value, so it says nothing of other values */
} Inputs;

Inputs *inputs_table_new(void);
void inputs_table_free(Inputs *inputs);
void inputs_begin_run(Inputs *inputs, Scenario scenario, int64_t default_number);

static inline const Term *inputs_term(const Inputs *inputs, TermId term)
{
    return &g_array_index(inputs->terms, Term, term);
}

static inline Variable *inputs_variable(const Inputs *inputs, uint32_t variable)
{
    return &g_array_index(inputs->variables, Variable, variable);
}

static inline const TextInput *inputs_text(const Inputs *inputs, uint32_t text)
{
    return &g_array_index(inputs->texts, TextInput, text);
}

/* NULL if the variable has its default in this run. */
const Setting *inputs_setting(const Inputs *inputs, uint32_t variable);

/* 0 if an operand is, or the term grows too deep. */
TermId inputs_intern(Inputs *inputs, Term term);
TermId inputs_term_of(Inputs *inputs, Value value, unsigned bits);

Value input_argument_count(Inputs *inputs);           /* 32 bits */
Value input_number(Inputs *inputs, const char *name); /* 32 bits, signed */

/* False by default. The name completes "with 2 processes and": "HOME set". */
Value input_flag(Inputs *inputs, const char *name);
Value input_is_set(Inputs *inputs, const char *environment_variable);

/* A text, by index; its bytes; and the 32-bit number that it spells, which is false if it is none.
 */
uint32_t input_text(Inputs *inputs, const char *name, uint32_t argument);
Value input_text_byte(Inputs *inputs, uint32_t text, uint32_t index);
bool input_text_number(Inputs *inputs, uint32_t text, Value *number);

/* `address` where the input condition holds, else null. */
Value input_pointer(Inputs *inputs, Value condition, uint64_t address);

/* Notes that this run relies on the truth that the 1-bit `condition` has in it. `site` tells the
 * places that ask apart. */
void inputs_follow(Inputs *inputs, Value condition, ConditionKind kind, uint64_t site);

/* Notes that this run relies on the value. */
static inline void inputs_pin(Inputs *inputs, Value value)
{
    inputs->is_pinned |= value.kind == VALUE_INPUT;
}

/* The inputs that this run used, such as "arguments '-n 7'"; NULL if all are absent. */
const char *inputs_describe(const Inputs *inputs, Arena *arena);

/* The same, as a real run would be given them. `given` are the arguments if they are no inputs. */
TraceInputs inputs_for_trace(const Inputs *inputs, char *const *given, Arena *arena);

#endif
