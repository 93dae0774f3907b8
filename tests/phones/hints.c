/* Hints, half precision and Arm's batch size modifier. */
#include "phones.h"

enum { PERFORMANCE_QCOM = 0x40C2, PRIORITY_QCOM = 0x40C9, PRIORITY_KHR = 0x1096, THROTTLE_KHR = 0x1097 };
enum { INVALID_VALUE = -30, INVALID_QUEUE_PROPERTIES = -35, INVALID_PROPERTY = -64 };

static clutch_queue *hinted(const char *device, clutch_hint performance, clutch_hint priority)
{
    return clutch_context_queue(test_new_context(&(clutch_context_desc){
        .device = device, .performance = performance, .priority = priority, .log = test_log}));
}

static void assert_in_force(const clutch_queue *queue, clutch_hint performance, clutch_hint priority)
{
    assert_int_equal(clutch_queue_get_info(queue)->performance, performance);
    assert_int_equal(clutch_queue_get_info(queue)->priority, priority);
}

TEST(each_level_of_hint_reaches_qualcomms_context_and_arms_queue)
{
    static const struct {
        clutch_hint hint;
        int64_t performance, priority, khronos;
    } rows[] = {{CLUTCH_HINT_HIGH, 0x40C3, 0x40CA, 1},
                {CLUTCH_HINT_NORMAL, 0x40C4, 0x40CB, 2},
                {CLUTCH_HINT_LOW, 0x40C5, 0x40CC, 4},
                {CLUTCH_HINT_NONE, 0, 0, 0}};
    const fake_controls *fake = fake_use(FAKE_LIBRARY, "adreno-330,mali-g76");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        size_t other = COUNT_OF(rows) - 1 - i;
        assert_in_force(hinted("adreno", rows[i].hint, rows[other].hint), rows[i].hint, rows[other].hint);
        fake_properties seen = fake->last_context_properties();
        assert_int_equal(fake_property(&seen, PERFORMANCE_QCOM, 0), rows[i].performance);
        assert_int_equal(fake_property(&seen, PRIORITY_QCOM, 0), rows[other].priority);
        assert_in_force(hinted("mali", rows[i].hint, rows[other].hint), rows[i].hint, rows[other].hint);
        seen = fake->last_queue_properties();
        assert_int_equal(fake_property(&seen, THROTTLE_KHR, 0), rows[i].khronos);
        assert_int_equal(fake_property(&seen, PRIORITY_KHR, 0), rows[other].khronos);
    }
    assert_string_equal(test_logged(), "");
}

TEST(refused_hints_are_dropped_and_reported_whatever_the_code)
{
    const int codes[] = {INVALID_VALUE, INVALID_QUEUE_PROPERTIES, INVALID_PROPERTY};
    const char *const devices[] = {"adreno", "mali"};
    const fake_controls *fake = fake_use(FAKE_LIBRARY, "adreno-540,mali-g78");
    for (size_t i = 0; i < COUNT_OF(codes) * COUNT_OF(devices); i++) {
        assert_true(fake->set(test_format("refuse_hints=%d;0.name=Adreno %u;1.name=Mali %u", codes[i / 2],
                                          (unsigned)i, (unsigned)i)));
        clutch_queue *queue = hinted(devices[i % 2], CLUTCH_HINT_HIGH, CLUTCH_HINT_LOW);
        assert_in_force(queue, CLUTCH_HINT_NONE, CLUTCH_HINT_NONE);
        assert_ok(clutch_queue_finish(queue));
        assert_contains(test_logged(), test_format("%u refuses the performance hint", (unsigned)i));
        assert_contains(test_logged(), test_format("%u refuses the priority hint", (unsigned)i));
    }
}

TEST(one_hint_stays_when_the_pair_is_refused)
{
    fake_use(FAKE_LIBRARY, "adreno-750")->fail_call("clCreateContext", 1, INVALID_PROPERTY);
    assert_in_force(hinted(NULL, CLUTCH_HINT_HIGH, CLUTCH_HINT_LOW), CLUTCH_HINT_NONE, CLUTCH_HINT_LOW);
    assert_lacks(test_logged(), "priority");
}

TEST(a_hint_that_is_not_advertised_is_not_sent)
{
    fake_use(FAKE_LIBRARY, "powervr,bare-1.2");
    assert_in_force(hinted("powervr", CLUTCH_HINT_LOW, CLUTCH_HINT_LOW), CLUTCH_HINT_NONE, CLUTCH_HINT_LOW);
    assert_in_force(hinted("bare", CLUTCH_HINT_LOW, CLUTCH_HINT_LOW), CLUTCH_HINT_NONE, CLUTCH_HINT_NONE);
}

TEST(a_queue_may_differ_from_its_contexts_hints)
{
    fake_use(FAKE_LIBRARY, "mali-g78");
    clutch_context *context =
        test_new_context(&(clutch_context_desc){.performance = CLUTCH_HINT_LOW, .priority = CLUTCH_HINT_LOW});
    assert_in_force(
        new_queue(context, &(clutch_queue_desc){.out_of_order = true, .priority = CLUTCH_HINT_HIGH}),
        CLUTCH_HINT_LOW, CLUTCH_HINT_HIGH);
}

TEST(with_no_fp16_half_falls_back_or_fails_before_a_compile)
{
    const fake_controls *fake = fake_use(FAKE_LIBRARY, "bare-1.2");
    assert_true(fake->set("extensions+=cl_khr_fp16_storage"));
    clutch_context *context =
        test_new_context(&(clutch_context_desc){.precision = CLUTCH_PRECISION_PREFER_HALF, .log = test_log});
    assert_false(clutch_context_get_info(context)->half);
    assert_contains(test_logged(), "FLT is float");
    clutch_program *program = NULL;
    clutch_program_desc desc = {.source = IDLE_SOURCE, .precision = CLUTCH_PRECISION_REQUIRE_HALF};
    assert_fails(clutch_program_create(context, &desc, &program), CLUTCH_UNSUPPORTED, "fp16");
    assert_int_equal(fake->counts().source_builds, 0);
}

TEST(a_batch_modifier_lasts_for_one_launch_and_is_sent_when_it_changes)
{
    const fake_controls *fake = fake_use(FAKE_LIBRARY, "mali-g78");
    clutch_kernel *kernel = idle_kernel(test_context(), 0);
    const int32_t modifiers[] = {0, -2, -2, 100, 0};
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        clutch_launch launch = {.global = clutch_1d(8), .batch_modifier = modifiers[i]};
        const fake_launch *seen = launch_idle(fake, test_queue(), kernel, &launch);
        assert_int_equal(fake_property(&seen->exec_info, 0x41E6, 0), modifiers[i]);
    }
    assert_int_equal(fake->calls("clSetKernelExecInfo"), 3);
}

TEST(a_batch_modifier_that_the_device_cannot_take_is_refused)
{
    const fake_controls *fake = fake_use(FAKE_LIBRARY, "mali-g78,mali-g76");
    assert_true(fake->set("0.scheduling_controls=4"));
    clutch_launch launch = {.global = clutch_1d(8), .batch_modifier = 32};
    assert_fails(clutch_run(test_queue(), idle_kernel(test_context(), 0), CLUTCH_ARGS(0), &launch),
                 CLUTCH_INVALID, "from -31 to 31");
    clutch_context *older = test_new_context(&(clutch_context_desc){.device = "G76"});
    assert_fails(clutch_run(clutch_context_queue(older), idle_kernel(older, 0), CLUTCH_ARGS(0), &launch),
                 CLUTCH_UNSUPPORTED, "batch_modifier");
    assert_int_equal(fake->counts().launches, 0);
}
