/* Which devices are listed, and which is chosen. */
#include "drivers.h"

static const char *chosen(const clutch_driver *driver, const char *selector, uint32_t required)
{
    const clutch_device *device = NULL;
    assert_ok(clutch_driver_choose(driver, selector, required, &device));
    return clutch_device_get_info(device)->name;
}

TEST(the_best_device_is_first_in_any_order_of_platforms)
{
    const char *names[] = {"empty", "failing", "cpu", "integrated", "discrete", "discrete"};
    const clutch_device_kind kinds[] = {CLUTCH_DEVICE_DISCRETE_GPU, CLUTCH_DEVICE_DISCRETE_GPU,
                                        CLUTCH_DEVICE_INTEGRATED_GPU, CLUTCH_DEVICE_CPU};
    for (int round = 0; round < 30; round++) {
        const char *list = "";
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            size_t pick = test_random_in(i, COUNT_OF(names) - 1);
            const char *name = names[pick];
            names[pick] = names[i];
            names[i] = name;
            list = test_format("%s%s%s", list, i ? "," : "", name);
        }
        const fake_controls *fake = fake_use(FAKE_LIBRARY, list);
        clutch_driver *driver = NULL;
        assert_ok(clutch_driver_create(NULL, &driver));
        assert_int_equal(clutch_driver_device_count(driver), COUNT_OF(kinds));
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            assert_int_equal(device_at(driver, i)->kind, kinds[i]);
        assert_string_equal(chosen(driver, NULL, 0), "Fake Discrete GPU");
        clutch_driver_release(driver);
        assert_string_equal(fake->violations(), "");
    }
}

TEST(each_of_two_identical_devices_can_be_chosen_by_index)
{
    fake_use(FAKE_LIBRARY, "cpu,discrete+discrete");
    clutch_driver *driver = open_driver();
    for (unsigned i = 0; i < 3; i++) {
        const clutch_device *device = NULL;
        assert_ok(clutch_driver_choose(driver, test_format("%u", i), 0, &device));
        assert_ptr_equal(device, clutch_driver_device(driver, i));
    }
    assert_null(clutch_driver_device(driver, 3));
}

TEST(a_selector_names_a_kind_a_device_or_a_platform)
{
    fake_use(FAKE_LIBRARY, "cpu,mali-g78,discrete");
    clutch_driver *driver = open_driver();
    assert_string_equal(chosen(driver, "gpu", 0), "Fake Discrete GPU");
    assert_string_equal(chosen(driver, "cpu", 0), "Fake CPU");
    assert_string_equal(chosen(driver, "mALI-g7", 0), "Mali-G78 r0p0");
    assert_string_equal(chosen(driver, "arm platform", 0), "Mali-G78 r0p0");
}

TEST(a_selector_in_code_wins_over_the_variable)
{
    fake_use(FAKE_LIBRARY, "cpu,discrete");
    test_set_env("CLUTCH_DEVICE", "cpu");
    assert_string_equal(test_device()->name, "Fake CPU");
    clutch_context *context = test_new_context(&(clutch_context_desc){.device = "gpu"});
    assert_string_equal(clutch_device_get_info(clutch_context_device(context))->name, "Fake Discrete GPU");
}

TEST(a_better_device_is_passed_over_for_a_required_feature)
{
    const fake_controls *fake = fake_use(FAKE_LIBRARY, "discrete,integrated,cpu");
    assert_true(fake->set("0.images=0;1.images=0"));
    clutch_driver *driver = open_driver();
    assert_string_equal(chosen(driver, NULL, CLUTCH_FEATURE_FP16), "Fake Integrated GPU");
    assert_string_equal(chosen(driver, NULL, CLUTCH_FEATURE_IMAGES), "Fake CPU");
    const clutch_device *device = NULL;
    assert_fails(clutch_driver_choose(driver, "cpu", CLUTCH_FEATURE_FP16, &device), CLUTCH_UNAVAILABLE,
                 "fp16");
}

TEST(a_selector_that_matches_nothing_lists_the_choices)
{
    fake_use(FAKE_LIBRARY, "cpu,discrete");
    clutch_driver *driver = open_driver();
    const char *const selectors[] = {"radeon", "2", "99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        const clutch_device *device = NULL;
        assert_fails(clutch_driver_choose(driver, selectors[i], 0, &device), CLUTCH_UNAVAILABLE, selectors[i],
                     "Fake CPU", "Fake Discrete GPU");
        assert_null(device);
    }
}
