/* Each step of the porting guide gives what the guide says, in the example engine. */
#include "support/test.h"

#include <string.h>

/* Of each frame's result in the two sessions, from a separate calculation with NumPy. */
#define SUMS "first sums: -10 235 -139 -198\nsecond sums: -1962 -1971 -1916 -1818\n"

static const char *run_stage(const char *stage)
{
    const test_process *run = TEST_RUN(ENGINE, stage);
    if (run->status != 0)
        test_fail("%s ended with %d: %s", stage, run->status, run->errors);
    assert_contains(run->output, SUMS);
    return run->output;
}

/* The engine links the system's loader, which knows nothing of CLUTCH_LIBRARY. */
static void require_the_loader(void)
{
    test_skip_on("oclgrind", "it is not registered with the loader");
}

TEST(the_bare_engine_gives_the_right_sums)
{
    require_the_loader();
    assert_string_equal(run_stage("bare"), SUMS);
}

TEST(a_second_start_compiles_nothing)
{
    require_the_loader();
    assert_contains(run_stage("cached"), "cache: 0 loaded, 2 compiled\n");
    assert_contains(run_stage("cached"), "cache: 2 loaded, 0 compiled\n");
}

TEST(two_sessions_plan_apart_and_the_last_layer_reuses_a_tensor)
{
    require_the_loader();
    test_set_env("CLUTCH_CACHE", "off");
    assert_contains(run_stage("planned"), "pools: 3 buffers for 4 tensors, 6 for weights\n");
}

TEST(a_device_with_images_reads_the_bias_through_a_buffer_image)
{
    require_the_loader();
    const clutch_image_desc bias = {.kind = CLUTCH_IMAGE_1D_BUFFER, .width = 7, .channels = 1};
    const bool fits = clutch_image_fits(test_context(), &bias, NULL) == CLUTCH_OK;
    assert_contains(run_stage("planned"),
                    test_format("kernels: convolve bias_relu%s multiply\n", fits ? "_image" : ""));
}

TEST(tuned_groups_are_found_again_then_replayed_and_traced)
{
    require_the_loader();
    const char *first = run_stage("tuned");
    assert_contains(first, "tuner: 3 searches\ngroups: ");

    test_set_env("CLUTCH_TRACE", test_path("trace.json"));
    const char *second = run_stage("replayed");
    assert_contains(second,
                    test_format("tuner: 0 searches\n%srecording: 3 steps\n", strstr(first, "groups: ")));

    const char *trace = test_read_file("trace.json", NULL);
    size_t launches = 0;
    while ((trace = strstr(trace + 1, "\"cat\":\"kernel\"")))
        launches++;
    assert_int_equal(launches, 2 * 4 * 3);
}

TEST(an_unknown_stage_is_a_wrong_call)
{
    const test_process *run = TEST_RUN(ENGINE, "polished");
    assert_int_equal(run->status, 2);
    assert_contains(run->errors, "usage:");
}
