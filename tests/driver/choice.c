/* Which devices are listed, and which is chosen. */
#include "drivers.h"

#include <string.h>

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

/* A device: its profile, and settings for it with a ; after each. */
typedef struct candidate {
    const char *profile;
    const char *settings;
} candidate;

static const char *at_position(size_t position, const char *settings)
{
    const char *placed = "";
    for (const char *end; (end = strchr(settings, ';')) != NULL; settings = end + 1)
        placed = test_format("%s%zu.%.*s;", placed, position, (int)(end - settings), settings);
    return placed;
}

static void assert_beats(candidate better, candidate worse)
{
    for (size_t position = 0; position < 2; position++) {
        const candidate *first = position ? &worse : &better;
        const candidate *second = position ? &better : &worse;
        const fake_controls *fake =
            fake_use(FAKE_LIBRARY, test_format("%s,%s", first->profile, second->profile));
        assert_true(fake->set(test_format("%s%s%zu.driver_version=better", at_position(0, first->settings),
                                          at_position(1, second->settings), position)));
        clutch_driver *driver = NULL;
        assert_ok(clutch_driver_create(NULL, &driver));
        if (strcmp(device_at(driver, 0)->driver_version, "better") != 0)
            test_fail("%s is listed before %s", worse.settings, better.settings);
        clutch_driver_release(driver);
    }
}

#define RTX "name=NVIDIA GeForce RTX 4090;compute_units=128;clock_mhz=2520;"
#define RADEON "name=AMD Radeon RX 7900 XTX;clock_mhz=2400;"
static const candidate large = {"discrete", "platform_name=NVIDIA CUDA;" RTX};
static const candidate small_integrated = {"integrated",
                                           "name=Intel(R) UHD Graphics 620;compute_units=24;clock_mhz=1100;"};
static const candidate processor = {"cpu", "compute_units=2;"};

TEST(a_mapping_layer_comes_after_every_native_gpu_and_before_processors)
{
    const candidate mapped[] = {
        {"discrete", "platform_name=OpenCLOn12;vendor=Microsoft;" RTX},
        {"discrete", "platform_name=clvk;" RTX},
        {"discrete",
         "platform_name=rusticl;name=zink Vulkan 1.3(NVIDIA GeForce RTX 4090);compute_units=999;"},
        {"discrete", "platform_name=rusticl;name=D3D12 (NVIDIA GeForce RTX 4090);compute_units=999;"},
    };
    for (size_t i = 0; i < COUNT_OF(mapped); i++) {
        assert_beats(large, mapped[i]);
        assert_beats(small_integrated, mapped[i]);
        assert_beats(mapped[i], processor);
    }
}

TEST(a_software_renderer_comes_last_even_if_it_says_that_it_is_a_gpu)
{
    const candidate software[] = {
        {"discrete", "platform_name=OpenCLOn12;name=Microsoft Basic Render Driver;"},
        {"integrated", "platform_name=clvk;name=SwiftShader Device (LLVM 10.0.0);"},
        {"cpu", "platform_name=rusticl;name=llvmpipe (LLVM 15.0.6, 256 bits);"},
    };
    for (size_t i = 0; i < COUNT_OF(software); i++) {
        assert_beats(small_integrated, software[i]);
        assert_beats(processor, software[i]);
    }
}

TEST(a_far_larger_gpu_comes_first_whatever_its_maker_or_kind)
{
    const candidate tiny = {"discrete", "name=NVIDIA GeForce GT 710;compute_units=1;clock_mhz=954;"};
    assert_beats(large, tiny);
    assert_beats(large,
                 (candidate){"discrete", "name=Intel(R) Arc(TM) A380;compute_units=128;clock_mhz=2600;"});
    assert_beats((candidate){"integrated", "name=AMD Radeon 8060S;compute_units=20;clock_mhz=2900;"}, tiny);
    assert_beats((candidate){"discrete", "platform_name=rusticl;compute_units=96;" RADEON}, small_integrated);
    assert_beats((candidate){"discrete", "global_memory=34359738368;"}, (candidate){"discrete", ""});
}

TEST(the_makers_driver_comes_before_another_driver_of_the_same_gpu)
{
    assert_beats(
        (candidate){"discrete", "platform_name=AMD Accelerated Parallel Processing;compute_units=48;" RADEON},
        (candidate){"discrete", "platform_name=rusticl;compute_units=96;" RADEON});
    assert_beats(large, (candidate){"discrete", "platform_name=Portable Computing Language;" RTX});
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
