/* Status names, type sizes, and the life of the last error. */
#include "support/test.h"

#include <string.h>

#define CHECK_NAME(status) assert_string_equal(clutch_status_name(status), #status)

TEST(each_status_has_its_own_name)
{
    CHECK_NAME(CLUTCH_OK);
    CHECK_NAME(CLUTCH_INVALID);
    CHECK_NAME(CLUTCH_UNAVAILABLE);
    CHECK_NAME(CLUTCH_UNSUPPORTED);
    CHECK_NAME(CLUTCH_NOT_FOUND);
    CHECK_NAME(CLUTCH_BUILD_FAILED);
    CHECK_NAME(CLUTCH_OUT_OF_HOST_MEMORY);
    CHECK_NAME(CLUTCH_OUT_OF_DEVICE_MEMORY);
    CHECK_NAME(CLUTCH_IO_ERROR);
    CHECK_NAME(CLUTCH_DAMAGED);
    CHECK_NAME(CLUTCH_CANCELLED);
    CHECK_NAME(CLUTCH_DEVICE_LOST);
    CHECK_NAME(CLUTCH_FORKED);
    CHECK_NAME(CLUTCH_DRIVER_ERROR);
    assert_non_null(clutch_status_name((clutch_status)1000)); /* NOLINT: a later release's code. */
}

TEST(each_type_has_its_size)
{
    static const size_t sizes[] = {
        [CLUTCH_F32] = 4, [CLUTCH_F16] = 2, [CLUTCH_F64] = 8, [CLUTCH_I8] = 1,
        [CLUTCH_U8] = 1,  [CLUTCH_I16] = 2, [CLUTCH_U16] = 2, [CLUTCH_I32] = 4,
        [CLUTCH_U32] = 4, [CLUTCH_I64] = 8, [CLUTCH_U64] = 8,
    };
    for (size_t type = 0; type < 100; type++)
        assert_int_equal(clutch_type_size((clutch_type)type), type < COUNT_OF(sizes) ? sizes[type] : 0);
}

/* Fails with an error that holds `name`, which is no macro's. */
static clutch_status fail_with(const char *name)
{
    clutch_options *options = NULL;
    clutch_status status = clutch_options_create(&options);
    if (!status)
        status = clutch_options_define(options, name, NULL);
    clutch_options_release(options);
    return status;
}

TEST(the_last_error_starts_empty)
{
    assert_string_equal(clutch_last_error(), "");
    assert_int_equal(clutch_last_opencl_error(), 0);
}

TEST(releases_take_null_and_leave_the_last_error_alone)
{
    assert_fails(fail_with("no name"), CLUTCH_INVALID, "no name");
    clutch_driver_release(NULL);
    clutch_context_release(NULL);
    clutch_queue_release(NULL);
    clutch_event_release(NULL);
    clutch_options_release(NULL);
    clutch_program_release(NULL);
    clutch_kernel_release(NULL);
    clutch_buffer_release(NULL);
    clutch_image_release(NULL);
    assert_contains(clutch_last_error(), "no name");
    assert_int_equal(clutch_last_opencl_error(), 0);
}

static const char *fail_elsewhere(size_t index, void *user)
{
    (void)index;
    (void)user;
    if (clutch_last_error()[0])
        return "a new thread has an error already";
    return fail_with("other thread") && strstr(clutch_last_error(), "other thread") ? NULL : "no error";
}

TEST(each_thread_has_its_own_last_error)
{
    assert_status(fail_with("first thread"), CLUTCH_INVALID);
    test_run_threads(4, fail_elsewhere, NULL);
    assert_contains(clutch_last_error(), "first thread");
}

TEST(an_error_is_at_most_8_kib)
{
    assert_status(fail_with(test_format("%020000d", 1)), CLUTCH_INVALID);
    assert_in_range(strlen(clutch_last_error()), 1, 8192);
}
