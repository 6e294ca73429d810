/* The relevance of loops and branches. */
#include "analysis/slice.h"
#include "testsuite/analysis/fixture.h"

static Relevance loop_of(const Fixture *fixture, const char *name)
{
    const Function *function = fixture_function(fixture, name);
    assert_int_equal(function->loop_count, 1);
    return slice_of(fixture->analyses, function)->loops[0];
}

static Relevance branch_of(const Fixture *fixture, const char *name)
{
    const Function *function = fixture_function(fixture, name);
    return slice_of(fixture->analyses, function)->branches[fixture_first_branch(function)];
}

/* Both also call one large function. */
static void vectors_of_one_type_stay_apart(void **state)
{
    assert_int_equal(loop_of(*state, "fill_counts"), RELEVANCE_DIRECT);
    assert_int_equal(loop_of(*state, "fill_colours"), RELEVANCE_NONE);
}

static void convergence_is_numeric(void **state)
{
    assert_int_equal(loop_of(*state, "iterate"), RELEVANCE_DIRECT);
    assert_int_equal(loop_of(*state, "residual"), RELEVANCE_NUMERIC);
    assert_int_equal(loop_of(*state, "fill_field"), RELEVANCE_NUMERIC);
}

static void a_payload_matters_only_if_its_receipt_does(void **state)
{
    assert_int_equal(loop_of(*state, "fill_sizes"), RELEVANCE_DIRECT);
    assert_int_equal(loop_of(*state, "fill_labels"), RELEVANCE_NONE);
    assert_int_equal(loop_of(*state, "fill_shown"), RELEVANCE_NONE);
}

static void an_option_matters_only_if_communication_reads_it(void **state)
{
    assert_int_equal(branch_of(*state, "read_peer"), RELEVANCE_DIRECT);
    assert_int_equal(branch_of(*state, "read_verbosity"), RELEVANCE_NONE);
}

static void guarding_a_failure_does_not_matter(void **state)
{
    assert_int_equal(loop_of(*state, "validate"), RELEVANCE_NONE);
}

static void a_global_in_dead_code_changes_nothing(void **state)
{
    assert_int_equal(loop_of(*state, "fill_rounds"), RELEVANCE_DIRECT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_of_one_type_stay_apart),
        cmocka_unit_test(convergence_is_numeric),
        cmocka_unit_test(a_payload_matters_only_if_its_receipt_does),
        cmocka_unit_test(an_option_matters_only_if_communication_reads_it),
        cmocka_unit_test(guarding_a_failure_does_not_matter),
        cmocka_unit_test(a_global_in_dead_code_changes_nothing),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
