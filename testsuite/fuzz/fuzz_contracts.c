/* The contract parser, and the checker behind it: the input is a side file for subject.c. */
#include "checks/checker.h"
#include "contracts/parser.h"
#include "testsuite/fuzz/target.h"

#include <string.h>

static bool states_something(const char *text)
{
    Arena *arena = arena_new();
    Statements statements;
    statements_init(&statements, arena);
    statements_read(&statements, text, NULL);
    statements_resolve(&statements);
    bool is_worth_checking = statements.contracts->len > 0 && !statements.complaints->items->len;
    statements_clear(&statements);
    arena_free(arena);
    return is_worth_checking;
}

static void check_subject(const char *contracts)
{
    Program *program = program_new();
    program_add_side_file(program, "fuzz.contracts", contracts);
    g_autoptr(GError) error = NULL;
    program_add_file(program, FUZZ_SUBJECT, &error);
    g_assert_no_error(error);
    program_link(program);
    g_autoptr(GArray) counts = g_array_new(false, false, sizeof(uint32_t));
    g_array_append_vals(counts, &(uint32_t){2}, 1);
    CheckRequest request = {
        .effort = EFFORT_BUILD, .process_counts = counts, .steps = 5000, .wants_witnesses = true};
    check_result_free(check_program(program, &request));
    program_free(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    if (states_something(text))
        check_subject(text);
    return 0;
}
