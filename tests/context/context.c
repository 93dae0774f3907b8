/* Making a context, the shared one, and a context's log. */
#include "support/test.h"

static const clutch_program_desc seven = {.source = TEST_PROBE_SOURCE, .options = "-D VALUE=7"};

/* One that the default device lacks. */
static uint32_t missing_feature(void)
{
    for (uint32_t feature = 1; clutch_feature_name(feature); feature <<= 1)
        if (!(test_device()->features & feature))
            return feature;
    test_skip("%s has every feature", test_device()->name);
}

TEST(a_context_uses_the_callers_driver_and_keeps_it_alive)
{
    clutch_driver *driver = NULL;
    assert_ok(clutch_driver_create(NULL, &driver));
    const clutch_device *first = clutch_driver_device(driver, 0);
    clutch_context *context = test_new_context(&(clutch_context_desc){.driver = driver, .device = "0"});
    clutch_driver_release(driver);
    assert_ptr_equal(clutch_context_device(context), first);
    assert_int_equal(test_probe(context, test_program(context, &seven))[0], 7);
}

TEST(a_device_named_in_code_wins_over_the_variable)
{
    const char *name = test_device()->name;
    test_set_env("CLUTCH_DEVICE", "no such device");
    clutch_context *context = test_context();
    assert_fails(clutch_context_create(NULL, &context), CLUTCH_UNAVAILABLE, "no such device", name);
    assert_null(context);
    context = test_new_context(&(clutch_context_desc){.device = name});
    assert_string_equal(clutch_device_get_info(clutch_context_device(context))->name, name);
}

TEST(a_device_without_a_required_feature_is_refused)
{
    uint32_t feature = missing_feature();
    clutch_context_desc desc = {.device = test_device()->name, .required_features = feature};
    clutch_context *context = NULL;
    assert_fails(clutch_context_create(&desc, &context), CLUTCH_UNAVAILABLE, clutch_feature_name(feature));
    desc.required_features = test_device()->features;
    test_new_context(&desc);
}

TEST(settings_out_of_range_are_refused)
{
    const unsigned wild = (unsigned)test_random_in(50, 60);
    const clutch_context_desc wrong[] = {{.precision = wild}, {.pool_mode = wild}, {.log_level = wild}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        clutch_context *context = NULL;
        assert_status(clutch_context_create(&wrong[i], &context), CLUTCH_INVALID);
        assert_null(context);
    }
}

static const char *take_shared(size_t index, void *user)
{
    return clutch_context_shared(NULL, (clutch_context **)user + index) ? clutch_last_error() : NULL;
}

TEST(threads_that_race_get_one_shared_context)
{
    clutch_context *contexts[8] = {0};
    test_run_threads(COUNT_OF(contexts), take_shared, (void *)contexts);
    assert_ptr_not_equal(test_context(), contexts[0]);
    for (size_t i = 0; i < COUNT_OF(contexts); i++) {
        assert_non_null(contexts[i]);
        assert_ptr_equal(contexts[i], contexts[0]);
    }
    for (size_t i = 0; i < COUNT_OF(contexts); i++)
        clutch_context_release(contexts[i]);
}

TEST(the_shared_context_keeps_its_first_settings_until_its_last_release)
{
    clutch_context *first = NULL;
    clutch_context *second = NULL;
    assert_ok(
        clutch_context_shared(&(clutch_context_desc){.cache = test_cache(NULL, CLUTCH_CACHE_OFF)}, &first));
    assert_ok(clutch_context_shared(&(clutch_context_desc){.device = "no such device"}, &second));
    assert_ptr_equal(first, second);
    clutch_context_release(first);
    clutch_program *program = NULL;
    assert_ok(clutch_program_create(second, &seven, &program));
    assert_int_equal(test_cache_stats(second).bypassed, 1);
    clutch_program_release(program);
    clutch_context_release(second);

    assert_ok(clutch_context_shared(NULL, &first));
    assert_int_equal(test_cache_stats(first).bypassed, 0);
    clutch_context_release(first);
}

TEST(the_shared_context_must_have_each_takers_features)
{
    uint32_t feature = missing_feature();
    clutch_context *held = NULL;
    assert_ok(clutch_context_shared(NULL, &held));
    clutch_context *refused = held;
    assert_int_not_equal(
        clutch_context_shared(&(clutch_context_desc){.required_features = feature}, &refused), CLUTCH_OK);
    assert_contains(clutch_last_error(), clutch_feature_name(feature));
    assert_null(refused);
    clutch_context_release(held);
}

TEST(a_failure_to_make_the_shared_context_is_not_permanent)
{
    clutch_context *context = NULL;
    assert_status(clutch_context_shared(&(clutch_context_desc){.device = "no such device"}, &context),
                  CLUTCH_UNAVAILABLE);
    assert_ok(clutch_context_shared(NULL, &context));
    assert_non_null(clutch_context_queue(context));
    clutch_context_release(context);
}

TEST(a_callback_gets_only_the_levels_that_it_asks_for)
{
    test_set_env("CLUTCH_LOG", "debug");
    test_program(test_new_context(&(clutch_context_desc){.log = test_log, .log_level = CLUTCH_LOG_OFF}),
                 &seven);
    assert_string_equal(test_logged(), "");
    test_program(test_new_context(&(clutch_context_desc){.log = test_log, .log_level = CLUTCH_LOG_WARN}),
                 &seven);
    assert_lacks(test_logged(), "info: ");
    assert_lacks(test_logged(), "debug: ");
    test_program(test_new_context(&(clutch_context_desc){.log = test_log}), &seven);
    assert_contains(test_logged(), test_device()->name);
    assert_lacks(test_logged(), "\n\n");
}

TEST_CHILD(work_and_fail)
{
    assert_int_equal(test_probe(test_context(), test_program(test_context(), &seven))[0], 7);
    clutch_buffer *buffer = NULL;
    assert_status(clutch_buffer_create(test_context(), NULL, &buffer), CLUTCH_INVALID);
}

TEST(the_library_prints_only_when_asked)
{
    const char *name = test_device()->name;
    const test_process *quiet = test_run_child("work_and_fail");
    assert_lacks(quiet->errors, "clutch");
    assert_lacks(quiet->errors, name);

    test_set_env("CLUTCH_LOG", "debug");
    const test_process *loud = test_run_child("work_and_fail");
    assert_contains(loud->errors, name);
    assert_string_equal(loud->output, quiet->output);
}

TEST(null_in_place_of_an_object_is_an_error)
{
    clutch_queue *queue = test_queue();
    clutch_buffer *buffer = test_buffer(4, NULL);
    clutch_program *program = NULL;
    clutch_event *event = NULL;
    char host[4];
    bool done = false;
    assert_status(clutch_context_create(NULL, NULL), CLUTCH_INVALID);
    assert_status(clutch_context_add_source(NULL, "a", "b", 0), CLUTCH_INVALID);
    assert_status(clutch_context_add_source(test_context(), NULL, "b", 0), CLUTCH_INVALID);
    assert_status(clutch_context_add_source(test_context(), "a", NULL, 0), CLUTCH_INVALID);
    assert_status(clutch_context_add_program(test_context(), "a", NULL), CLUTCH_INVALID);
    assert_status(clutch_context_find_program(test_context(), NULL, &program), CLUTCH_INVALID);
    assert_status(clutch_program_create(NULL, &seven, &program), CLUTCH_INVALID);
    assert_status(clutch_queue_flush(NULL), CLUTCH_INVALID);
    assert_status(clutch_queue_finish(NULL), CLUTCH_INVALID);
    assert_status(clutch_queue_barrier(queue, &event, 1, NULL), CLUTCH_INVALID);
    assert_status(clutch_queue_barrier(queue, NULL, 1, NULL), CLUTCH_INVALID);
    assert_status(clutch_event_create(NULL, &event), CLUTCH_INVALID);
    assert_status(clutch_event_signal(NULL), CLUTCH_INVALID);
    assert_status(clutch_event_wait(NULL), CLUTCH_INVALID);
    assert_status(clutch_event_poll(NULL, &done), CLUTCH_INVALID);
    assert_status(clutch_buffer_read(NULL, buffer, host, 4, NULL), CLUTCH_INVALID);
    assert_status(clutch_buffer_read(queue, NULL, host, 4, NULL), CLUTCH_INVALID);
    assert_status(clutch_buffer_read(queue, buffer, NULL, 4, NULL), CLUTCH_INVALID);
    assert_status(clutch_buffer_copy(queue, buffer, NULL, 4, NULL), CLUTCH_INVALID);
    assert_status(clutch_buffer_fill(queue, buffer, NULL, 4, 4, NULL), CLUTCH_INVALID);
    assert_status(clutch_image_read(queue, NULL, host, NULL), CLUTCH_INVALID);
    assert_status(clutch_run(queue, NULL, NULL, 0, &(clutch_launch){.global = clutch_1d(1)}), CLUTCH_INVALID);
}
