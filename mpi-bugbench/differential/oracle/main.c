/* spmd_oracle STATE_LIMIT: reads programs as ../lowering.py writes them, and answers each with a
 * line of JSON. A program is a line "SIZE INPUTS", and then lines such as
 *
 *     send ready 17,slot 0,peer 6 @ 1 +
 *
 * up to one with the action "end". `@` loads a variable, and 17 is the line in the C source. */
#include "mpi-bugbench/differential/oracle/oracle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const actions[ACTION_COUNT] = {"set",  "unless", "send",     "receive",
                                                  "join", "probe",  "complete", "end"};
static const char *const forms[FORM_COUNT] = {"plain",     "synchronous", "buffered",   "ready",
                                              "claiming",  "one-of",      "some-of",    "from-all",
                                              "from-root", "to-root",     "from-lower", "split"};
static const char *const arguments[ARG_KINDS] = {"slot",  "comm",    "peer",      "tag",
                                                 "count", "is_real", "value",     "target",
                                                 "key",   "polls",   "has_status"};
static const char *const faults[FAULT_COUNT] = {
    "hang",      "needs-buffer", "needs-early-leave", "early-ready-send",
    "unmatched", "mismatch",     "truncation",        "wrong-type"};

static int position_of(const char *word, const char *const *words, int count)
{
    for (int i = 0; i < count; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    g_error("unknown word '%s'", word);
}

static int number_in(const char *word)
{
    return (int)strtol(word, NULL, 10);
}

static Instruction read_instruction(const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, ",", -1);
    g_auto(GStrv) head = g_strsplit(fields[0], " ", -1);
    Instruction instruction = {.action = position_of(head[0], actions, ACTION_COUNT),
                               .form = position_of(head[1], forms, FORM_COUNT),
                               .line = number_in(head[2])};
    g_assert(instruction.line < MAX_LINES);
    for (char **field = fields + 1; *field; field++) {
        g_auto(GStrv) words = g_strsplit(*field, " ", -1);
        GArray *terms = g_array_new(false, false, sizeof(Term));
        for (char **word = words + 1; *word; word++) {
            bool is_number = g_ascii_isdigit((*word)[strlen(*word) - 1]);
            g_array_append_val(terms, ((Term){is_number ? 0 : **word, number_in(*word)}));
        }
        instruction.arguments[position_of(words[0], arguments, ARG_KINDS)] = terms;
    }
    return instruction;
}

static void instruction_clear(void *data)
{
    Instruction *instruction = data;
    for (int i = 0; i < ARG_KINDS; i++)
        g_clear_pointer(&instruction->arguments[i], g_array_unref);
}

static bool read_program(Program *program)
{
    g_autofree char *line = NULL;
    size_t room = 0;
    if (getline(&line, &room, stdin) < 0)
        return false;
    char *rest;
    program->size = (int)strtol(line, &rest, 10);
    program->inputs = number_in(rest);
    g_array_set_size(program->code, 0);
    while (getline(&line, &room, stdin) > 0) {
        Instruction instruction = read_instruction(g_strchomp(line));
        g_array_append_val(program->code, instruction);
        if (instruction.action == END)
            return true;
    }
    return false;
}

static void write_lines(const char *name, const bool *is_listed, const char *ending)
{
    printf("\"%s\": [", name);
    for (int line = 0, count = 0; line < MAX_LINES; line++)
        if (is_listed[line])
            printf("%s%d", count++ ? ", " : "", line);
    printf("]%s", ending);
}

static void write_answer(const Search *search)
{
    printf("{\"refusal\": \"%s\", \"states\": %u, \"can_succeed\": %s, ",
           search->refusal ? search->refusal : "", search->state_count,
           search->can_succeed ? "true" : "false");
    write_lines("reached", search->is_reached, ", \"faults\": {");
    for (int fault = 0; fault < FAULT_COUNT; fault++)
        write_lines(faults[fault], search->faults[fault], fault + 1 < FAULT_COUNT ? ", " : "}}\n");
}

int main(int argc, char **argv)
{
    if (argc != 2 || number_in(argv[1]) < 1) {
        fputs("usage: spmd_oracle STATE_LIMIT < programs\n", stderr);
        return 2;
    }
    uint32_t limit = number_in(argv[1]);
    g_autofree StoredState *states = g_new(StoredState, limit);
    g_autoptr(GArray) code = g_array_new(false, false, sizeof(Instruction));
    g_array_set_clear_func(code, instruction_clear);
    for (Program program = {.code = code}; read_program(&program);) {
        Search search = {.program = &program, .states = states, .state_limit = limit};
        search_run(&search);
        write_answer(&search);
    }
    return 0;
}
