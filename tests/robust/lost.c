/* A device that is lost, or never gives a queue. */
#include "fake/client.h"

enum { DEVICE_NOT_AVAILABLE = -2, ALLOCATION_FAILURE = -4, INVALID_COMMAND_QUEUE = -36 };

static const fake_controls *fake;
static clutch_context *context;
static clutch_kernel *kernel;

static void start(const char *quirks)
{
    fake = fake_use(FAKE_LIBRARY, "mali-g610");
    context = test_new_context(&(clutch_context_desc){.log = test_log, .quirks = quirks});
    clutch_program_desc desc = {.source = "kernel void blur(int by) {}"};
    kernel = test_kernel_of(context, test_program(context, &desc), "blur");
}

static clutch_status launch(void)
{
    return clutch_run(clutch_context_queue(context), kernel, CLUTCH_ARGS(1),
                      &(clutch_launch){.global = clutch_2d(64, 48), .local = clutch_2d(8, 4)});
}

static clutch_status make_buffer(void)
{
    clutch_buffer *buffer = NULL;
    clutch_status status = clutch_buffer_create(context, &(clutch_buffer_desc){.size = 4}, &buffer);
    clutch_buffer_release(buffer);
    return status;
}

static clutch_status finish(void)
{
    return clutch_queue_finish(clutch_context_queue(context));
}

static void assert_fails_fast_and_quietly(int32_t code)
{
    clutch_status (*const calls[])(void) = {launch, make_buffer, finish};
    const char *first = test_format("%s", clutch_last_error());
    uint64_t before = fake->calls(NULL);
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        assert_status(calls[i](), CLUTCH_DEVICE_LOST);
        assert_string_equal(clutch_last_error(), first);
        assert_int_equal(clutch_last_opencl_error(), code);
    }
    assert_int_equal(fake->calls(NULL), before);
    assert_string_equal(test_logged(), test_format("warn: %s\n", first));
}

TEST(a_queue_that_cannot_be_made_fails_the_context_by_name)
{
    fake_use(FAKE_LIBRARY, "mali-t880")->fail_call("clCreateCommandQueue", 1, -6);
    assert_fails(clutch_context_create(NULL, &context), CLUTCH_OUT_OF_HOST_MEMORY, "clCreateCommandQueue",
                 "CL_OUT_OF_HOST_MEMORY");
    assert_null(context);
}

TEST(a_loss_at_a_launch_keeps_the_call_the_kernel_and_the_sizes)
{
    start(NULL);
    assert_ok(launch());
    fake->lose_device(1, INVALID_COMMAND_QUEUE);
    assert_fails(launch(), CLUTCH_DEVICE_LOST, "CL_INVALID_COMMAND_QUEUE", "clEnqueueNDRangeKernel",
                 "\"blur\"", "64 x 48", "8 x 4");
    assert_fails_fast_and_quietly(INVALID_COMMAND_QUEUE);
}

TEST(a_loss_while_setting_an_argument_is_kept)
{
    start(NULL);
    fake->lose_device(1, DEVICE_NOT_AVAILABLE);
    assert_fails(launch(), CLUTCH_DEVICE_LOST, "clSetKernelArg", "\"blur\"");
    assert_fails_fast_and_quietly(DEVICE_NOT_AVAILABLE);
}

TEST(a_loss_while_making_memory_is_kept)
{
    start(NULL);
    fake->lose_device(1, DEVICE_NOT_AVAILABLE);
    assert_fails(make_buffer(), CLUTCH_DEVICE_LOST, "clCreateBuffer");
    assert_fails_fast_and_quietly(DEVICE_NOT_AVAILABLE);
}

TEST(a_loss_while_pacing_shows_at_the_next_call)
{
    start("max_in_flight=2");
    fake->fail_call("clEnqueueMarkerWithWaitList", 1, INVALID_COMMAND_QUEUE);
    assert_ok(launch());
    assert_fails(launch(), CLUTCH_DEVICE_LOST, "clEnqueueMarker");
    assert_fails_fast_and_quietly(INVALID_COMMAND_QUEUE);
}

TEST(a_lack_of_memory_does_not_lose_the_device)
{
    start(NULL);
    fake->fail_call("clEnqueueNDRangeKernel", 1, ALLOCATION_FAILURE);
    assert_status(launch(), CLUTCH_OUT_OF_DEVICE_MEMORY);
    assert_ok(launch());
    assert_ok(finish());
}

TEST(a_new_context_works_beside_a_lost_one)
{
    start(NULL);
    fake->fail_call("clFinish", 1, INVALID_COMMAND_QUEUE);
    assert_status(finish(), CLUTCH_DEVICE_LOST);
    assert_memory_equal(test_contents(test_buffer(4, "cat")), "cat", 4);
    assert_status(finish(), CLUTCH_DEVICE_LOST);
}
