/* The same work on drivers with few entry points, or with unusual ways to reach them. */
#include "fake/client.h"

#include <clutch/opencl.h>

static void use_buffer_and_kernel(const fake_controls *fake)
{
    const int32_t sevens[] = {7, 7, 7, 7};
    clutch_buffer *buffer = test_buffer(sizeof sevens, NULL);
    clutch_event *event = NULL;
    assert_ok(clutch_buffer_fill(test_queue(), buffer, sevens, sizeof *sevens, sizeof sevens, NULL));
    assert_ok(clutch_queue_barrier(test_queue(), NULL, 0, &event));
    assert_ok(clutch_queue_barrier(test_new_queue(), &event, 1, NULL));
    assert_ok(clutch_event_wait(event));
    clutch_event_release(event);
    assert_memory_equal(test_contents(buffer), sevens, sizeof sevens);

    clutch_kernel *kernel = test_kernel("kernel void add(global int *x, int by) { x[0] += by; }", "add");
    assert_ok(
        clutch_run(test_queue(), kernel, CLUTCH_ARGS(buffer, 5), &(clutch_launch){.global = clutch_1d(4)}));
    fake_launch launch;
    fake->last_launch(&launch);
    assert_string_equal(launch.kernel, "add");
    assert_int_equal(launch.global[0], 4);
    assert_int_equal(launch.arguments[1].value[0], 5);
}

static void use_image(void)
{
    const float expected[] = {0.5F, 0.5F, 0.5F, 0.5F};
    float read[4] = {0};
    clutch_image *image = test_image(&(clutch_image_desc){.width = 2, .height = 2, .channels = 1});
    assert_ok(clutch_image_fill(test_queue(), image, expected, NULL));
    assert_ok(clutch_image_read(test_queue(), image, read, NULL));
    assert_memory_equal(read, expected, sizeof expected);
}

static const fake_controls *work_on(const char *library, const char *profile)
{
    const fake_controls *fake = fake_use(library, profile);
    use_buffer_and_kernel(fake);
    use_image();
    return fake;
}

TEST(a_library_of_opencl_1_1_works_through_the_older_calls)
{
    const fake_controls *fake = work_on(FAKE_LIBRARY_1_1, "bare-1.1");
    assert_int_equal(fake->calls("clCreateImage2D"), 1);
    /* One gives the barrier its event, and one comes with the second queue. */
    assert_int_equal(fake->calls("clEnqueueMarker"), 2);
}

TEST(a_library_of_opencl_1_2_core_works)
{
    const fake_controls *fake = work_on(FAKE_LIBRARY_1_2, "bare-1.2");
    assert_int_equal(fake->calls("clCreateCommandQueue"), 2);
    assert_int_equal(fake->calls("clEnqueueFillBuffer"), 1);
}

TEST(calls_newer_than_the_platform_go_unused_though_exported)
{
    assert_int_equal(work_on(FAKE_LIBRARY, "adreno-330")->calls("clCreateImage"), 0);
}

TEST(a_new_device_behind_an_old_library_has_no_svm)
{
    work_on(FAKE_LIBRARY_1_2, "mali-g78");
    assert_false(test_device()->features & CLUTCH_FEATURE_SVM_COARSE);
}

TEST(a_pixel_is_reached_through_its_two_functions)
{
    assert_int_equal(work_on(FAKE_LIBRARY_PIXEL, "pixel")->counts().launches, 1);
}

TEST(a_vendors_driver_works_with_no_loader)
{
    assert_int_equal(work_on(FAKE_LIBRARY_ICD, "discrete")->counts().launches, 1);
}

TEST(an_old_vendors_table_is_read_only_up_to_its_version)
{
    assert_int_equal(work_on(FAKE_LIBRARY_ICD, "bare-1.1")->calls("clCreateImage2D"), 1);
}

TEST(a_driver_of_icd_2_works_with_no_loader)
{
    assert_int_equal(work_on(FAKE_LIBRARY_ICD_2, "discrete")->counts().launches, 1);
}

TEST(a_vendors_driver_is_given_its_own_handles_and_no_others)
{
    fake_use(FAKE_LIBRARY_ICD_2, "discrete");
    cl_context foreign = clutch_context_handle(test_new_context(NULL));
    fake_use(FAKE_LIBRARY_ICD, "discrete");
    clutch_context *wrapped = NULL;
    assert_fails(clutch_context_wrap(foreign, NULL, NULL, NULL, &wrapped), CLUTCH_INVALID,
                 "not from the OpenCL library that Clutch loaded", "lookup");
    assert_ok(clutch_context_wrap(clutch_context_handle(test_context()), NULL, NULL, NULL, &wrapped));
    assert_string_equal(clutch_device_get_info(clutch_context_device(wrapped))->name, "Fake Discrete GPU");
    clutch_context_release(wrapped);
}
