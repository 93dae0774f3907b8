/* Settings and requests that make no sense, or that the device cannot meet, are refused with the cause. */
#include "interface/objects.h"

static const fake_controls *fake;

static void close_objects(void *unused)
{
    (void)unused;
    objects_close();
}

static void begin(const char *settings)
{
    fake = objects_choose_driver();
    assert_true(fake->set(settings));
    objects_open();
    test_defer(close_objects, NULL);
}

TEST(a_number_that_is_no_member_of_its_enum_is_named)
{
    enum { WRONG = 77 };
    char host[4];
    begin("");
    assert_fails(clutch_cache_create(&(clutch_cache_desc){.mode = (clutch_cache_mode)WRONG}, &made.cache),
                 CLUTCH_INVALID, "77 is not a cache mode");
    assert_fails(
        clutch_queue_create(given.context, &(clutch_queue_desc){.priority = (clutch_hint)WRONG}, &made.queue),
        CLUTCH_INVALID, "77 is not a hint");
    assert_fails(clutch_buffer_create(
                     given.context, &(clutch_buffer_desc){.size = 4, .svm = (clutch_svm)WRONG}, &made.buffer),
                 CLUTCH_INVALID, "77 is not a kind of SVM");
    assert_fails(clutch_buffer_read(given.queue, given.buffer, host, sizeof host,
                                    &(clutch_buffer_transfer){.blocking = (clutch_blocking)WRONG}),
                 CLUTCH_INVALID, "77 is not a way of blocking");
    assert_fails(clutch_buffer_import(
                     given.context, &(clutch_import_desc){(clutch_import_kind)WRONG, .host = host, .size = 4},
                     &made.buffer, NULL),
                 CLUTCH_INVALID, "77 is not a kind of import");
    assert_fails(clutch_buffer_from_gl(given.context,
                                       &(clutch_gl_desc){GL_BUFFER_NAME, .access = (clutch_access)WRONG},
                                       &made.buffer),
                 CLUTCH_INVALID, "77 is not a kind of access");
    assert_fails(clutch_recording_create(given.context,
                                         &(clutch_recording_desc){.route = (clutch_replay_route)WRONG},
                                         &made.recording),
                 CLUTCH_INVALID, "77 is not a route");
}

static clutch_status try_program(clutch_program_desc desc)
{
    return clutch_program_create(given.context, &desc, &made.program);
}

TEST(a_program_that_cannot_be_meant_never_reaches_the_compiler)
{
    static const uint32_t module[5] = {0x07230203};
    begin("");
    fake->clear_counts();
    assert_fails(try_program((clutch_program_desc){probe_source, .flags = 1U << 20}), CLUTCH_UNSUPPORTED,
                 "0x100000");
    assert_fails(try_program((clutch_program_desc){probe_source, .options = "-I \"\""}), CLUTCH_INVALID,
                 "-I is empty");
    assert_fails(try_program((clutch_program_desc){probe_source, .options = "-cl-std=CL1.2",
                                                   .flags = CLUTCH_BUILD_NON_UNIFORM}),
                 CLUTCH_INVALID, "OpenCL C 2.0", "-cl-std=CL1.2");
    assert_fails(try_program((clutch_program_desc){.spirv = probe_source, .size = sizeof module}),
                 CLUTCH_INVALID, "20 bytes are not a SPIR-V module");
    assert_fails(try_program((clutch_program_desc){.spirv = module,
                                                   .size = sizeof module,
                                                   .constants = &(clutch_spirv_constant){7, 3, 0},
                                                   .constant_count = 1}),
                 CLUTCH_INVALID, "constant 7 has 3 bytes");
    assert_fails(try_program((clutch_program_desc){.file = test_format("%05000d", 0)}), CLUTCH_INVALID,
                 "longer than");
    assert_fails(clutch_context_add_source(given.context, "./", "", 0), CLUTCH_INVALID, "needs a name");
    assert_int_equal(fake->calls("clBuildProgram"), 0);
}

TEST(a_request_past_the_device_names_its_limit)
{
    begin("out_of_order=0;max_allocation=1048576");
    assert_fails(clutch_queue_create(given.context, &(clutch_queue_desc){.out_of_order = true}, &made.queue),
                 CLUTCH_UNSUPPORTED, "no out-of-order queues");
    assert_fails(
        clutch_image_create(given.context, &(clutch_image_desc){.width = 512, .height = 512}, &made.image),
        CLUTCH_INVALID, "512 x 512", "1048576");
    clutch_kernel *kernel = test_kernel_of(
        given.context,
        test_program(given.context,
                     &(clutch_program_desc){.source = "kernel void two(local int *a, local int *b) {}"}),
        "two");
    assert_fails(clutch_run(given.queue, kernel,
                            CLUTCH_ARGS(clutch_arg_local(20000), clutch_arg_local(20000)),
                            &(clutch_launch){.global = clutch_1d(1)}),
                 CLUTCH_INVALID, "40000", "32768");
    assert_fails(clutch_run(given.queue, given.kernel, CLUTCH_ARGS(given.buffer),
                            &(clutch_launch){.global = clutch_1d(1), .reached_count = 1}),
                 CLUTCH_INVALID, "given in an array");
}

TEST(memory_from_gl_needs_an_egl_context_and_is_neither_viewed_nor_tuned_with)
{
    begin("");
    assert_fails(clutch_context_create(&(clutch_context_desc){.egl_display = &given}, &made.context),
                 CLUTCH_INVALID, "all of egl_display");
    assert_fails(
        clutch_buffer_from_gl(test_context(), &(clutch_gl_desc){.name = GL_BUFFER_NAME}, &made.buffer),
        CLUTCH_INVALID, "no EGL context");
    assert_ok(clutch_gl_acquire(given.queue, &gl_buffer, 1));
    assert_fails(clutch_buffer_view(gl_buffer.value.buffer, 0, 4, &made.buffer), CLUTCH_UNSUPPORTED,
                 "no views");
    assert_fails(
        clutch_image_view(gl_buffer.value.buffer, &(clutch_image_desc){.width = 1, .height = 1}, &made.image),
        CLUTCH_UNSUPPORTED, "no views");
    const clutch_tune_problem problem = {&(clutch_program_desc){.source = probe_source}, "probe",
                                         .global = clutch_1d(1)};
    assert_fails(clutch_tune(given.queue, &problem, &gl_buffer, 1, NULL, NULL), CLUTCH_UNSUPPORTED,
                 "from GL");
}

TEST(an_object_of_another_context_is_not_replayed_and_a_user_event_has_no_time)
{
    begin("");
    assert_fails(clutch_replay(test_queue(), given.recording, NULL, 0, NULL), CLUTCH_INVALID,
                 "the recording");
    assert_fails(clutch_event_time(other.event, &(uint64_t){0}), CLUTCH_UNSUPPORTED, "the host signals");
}

TEST(a_device_that_is_too_old_is_passed_over_with_the_reason)
{
    assert_true(
        fake_use(FAKE_LIBRARY, "bare-1.2")->set("platform_version=OpenCL 1.2;version=OpenCL 1.0 Fake"));
    assert_fails(clutch_driver_create(NULL, &made.driver), CLUTCH_UNAVAILABLE, "OpenCL 1.0 Fake",
                 "1.1 is needed");
}
