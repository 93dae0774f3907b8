/* On a real driver: trials leave the caller's data alone, and a wrong candidate is no finalist. */
#include "rival.h"

enum { COUNT = 64 };

typedef struct contest {
    const char *body; /* Of a kernel, in which RIVAL is 0 or 1. */
    double tolerance;
    clutch_buffer *buffers[3];
    bool run_first;
} contest;

static float ramp[COUNT];

static clutch_buffer *ramp_buffer(void)
{
    for (size_t i = 0; i < COUNT; i++)
        ramp[i] = (float)i + 1;
    return test_buffer(sizeof ramp, ramp);
}

static bool rival_is_a_finalist(contest *match)
{
    const char *source = test_format("kernel void work(global float *a, global float *b, global float *c)\n"
                                     "{ size_t i = get_global_id(0); %s }",
                                     match->body);
    clutch_arg args[COUNT_OF(match->buffers)];
    for (size_t i = 0; i < COUNT_OF(args); i++) {
        match->buffers[i] = ramp_buffer();
        args[i] = clutch_arg_buffer(match->buffers[i]);
    }
    if (match->run_first)
        assert_ok(clutch_run(test_queue(), test_kernel(test_format("#define RIVAL 0\n%s", source), "work"),
                             args, COUNT_OF(args), &(clutch_launch){.global = clutch_1d(COUNT)}));
    return rival_reaches_the_final(source, clutch_1d(COUNT), args, COUNT_OF(args), match->tolerance);
}

TEST(a_kernel_that_works_in_place_leaves_the_callers_data_alone)
{
    contest match = {.body = "a[i] = RIVAL ? a[i] + a[i] : 2 * a[i]; c[i] += b[i];"};
    assert_true(rival_is_a_finalist(&match));
    for (size_t i = 0; i < COUNT_OF(match.buffers); i++)
        assert_memory_equal(test_contents(match.buffers[i]), ramp, sizeof ramp);
}

TEST(a_candidate_that_skips_work_cannot_win)
{
    assert_false(rival_is_a_finalist(&(contest){.body = "if (!RIVAL || i < 63) c[i] = a[i] + b[i];"}));
}

TEST(a_candidate_that_spoils_an_input_cannot_win)
{
    assert_false(rival_is_a_finalist(&(contest){.body = "c[i] = a[i] + b[i]; if (RIVAL) a[i] = 0;"}));
}

TEST(skipped_work_shows_when_two_outputs_already_hold_the_answer)
{
    assert_false(rival_is_a_finalist(
        &(contest){.body = "if (!RIVAL) b[i] = 2 * a[i]; c[i] = 3 * a[i];", .run_first = true}));
    assert_true(
        rival_is_a_finalist(&(contest){.body = "b[i] = 2 * a[i]; c[i] = 3 * a[i];", .run_first = true}));
}

TEST(skipped_work_shows_when_part_of_a_buffer_already_holds_the_answer)
{
    assert_false(
        rival_is_a_finalist(&(contest){.body = "if (!RIVAL && i < 32) c[i] = 3 * a[i];", .run_first = true}));
}

TEST(the_tolerance_decides_how_far_a_float_may_differ)
{
    const char *body = "c[i] = (a[i] + b[i]) * (RIVAL ? 1.001f : 1.0f);";
    assert_false(rival_is_a_finalist(&(contest){.body = body}));
    assert_true(rival_is_a_finalist(&(contest){.body = body, .tolerance = 1e-2}));
}

TEST(a_nan_is_within_no_tolerance)
{
    assert_false(rival_is_a_finalist(
        &(contest){.body = "c[i] = RIVAL && i == 7 ? NAN : 2 * a[i];", .tolerance = 1e6}));
}

TEST(tuned_settings_write_each_item_of_a_prime_grid_once)
{
    enum { ITEMS = 13, ROOM = 32 };
    const clutch_program_desc program = {
        .source = "kernel void count(global int *n) { if (get_global_id(0) < 13) n[get_global_id(0)]++; }"};
    const clutch_tune_problem problem = {
        .program = &program, .kernel_name = "count", .global = clutch_1d(ITEMS), .checks_bounds = true};
    clutch_buffer *counts = test_buffer(sizeof(int32_t[ROOM]), (int32_t[ROOM]){0});
    clutch_arg arg = clutch_arg_buffer(counts);
    clutch_tune_settings found;
    assert_ok(clutch_tune(test_queue(), &problem, &arg, 1, NULL, &found));
    assert_true(found.trials > 1);
    assert_ok(
        clutch_run(test_queue(), test_kernel(program.source, "count"), &arg, 1,
                   &(clutch_launch){.global = found.global, .local = found.local, .checks_bounds = true}));
    const int32_t *written = test_contents(counts);
    for (size_t i = 0; i < ROOM; i++)
        assert_int_equal(written[i], i < ITEMS);
}
