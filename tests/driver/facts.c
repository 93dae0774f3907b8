/* What the library reads of a device. */
#include "drivers.h"

#define HAS(feature) CLUTCH_FEATURE_##feature

TEST(a_device_reports_its_own_strings_and_limits)
{
    const fake_controls *fake = fake_use(FAKE_LIBRARY, "mali-g78");
    assert_true(fake->set("name=  Padded name  ;group_limit_y=512;group_limit_z=64;image_height=8192"));
    const clutch_device_info *info = device_at(open_driver(), 0);
    assert_string_equal(info->name, "Padded name");
    assert_string_equal(info->vendor, "ARM");
    assert_string_equal(info->platform_name, "ARM Platform");
    assert_string_equal(info->driver_version, "3.0");
    assert_string_equal(info->il_versions, "SPIR-V_1.0");
    assert_string_equal(info->library, FAKE_LIBRARY);
    assert_int_equal(info->compute_units, 20);
    assert_int_equal(info->clock_mhz, 800);
    assert_int_equal(info->global_memory, 1ULL << 31);
    assert_int_equal(info->local_memory, 32768);
    assert_int_equal(info->max_allocation, 1 << 29);
    assert_int_equal(info->cache_size, 262144);
    assert_int_equal(info->cache_line, 64);
    assert_int_equal(info->buffer_alignment, 128);
    assert_int_equal(info->max_group_size, 1024);
    assert_memory_equal(info->max_group_sizes, ((size_t[]){1024, 512, 64}), sizeof info->max_group_sizes);
    assert_int_equal(info->max_image_width, 65536);
    assert_int_equal(info->max_image_height, 8192);
    assert_int_equal(info->image_pitch_alignment, 64);
    assert_int_equal(info->image_base_alignment, 32);
}

TEST(features_and_versions_follow_the_device)
{
    enum {
        PHONE = HAS(IMAGES) | HAS(UNIFIED_MEMORY) | HAS(FP16),
        LATER = PHONE | HAS(IMAGE_FROM_BUFFER) | HAS(SVM_COARSE) | HAS(NON_UNIFORM_GROUPS),
        DOTS = HAS(DOT_PRODUCT) | HAS(DOT_PRODUCT_ACCUMULATE),
        MODERN = HAS(SUB_GROUPS) | HAS(INT64_ATOMICS),
    };
    static const struct {
        const char *profile;
        uint32_t version;
        uint32_t features;
    } rows[] = {
        {"bare-1.1", 110, HAS(IMAGES) | HAS(UNIFIED_MEMORY)},
        {"adreno-330", 110, PHONE},
        {"adreno-540", 200, LATER | HAS(SVM_FINE) | HAS(SVM_ATOMICS) | HAS(SUB_GROUPS)},
        {"mali-t880", 120, PHONE | HAS(NON_UNIFORM_GROUPS)},
        {"mali-g78", 300, LATER | DOTS | MODERN | HAS(SPIRV) | HAS(BATCH_MODIFIER)},
        {"discrete", 300, HAS(IMAGES) | HAS(FP64) | HAS(SVM_COARSE) | MODERN},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const fake_controls *fake = fake_use(FAKE_LIBRARY, rows[i].profile);
        const clutch_device_info *info = device_at(open_driver(), 0);
        if (info->features != rows[i].features)
            test_fail("%s has features 0x%x, not 0x%x", rows[i].profile, info->features, rows[i].features);
        assert_int_equal(info->opencl_version, rows[i].version);
        assert_int_equal(info->opencl_c_version, rows[i].version);
        assert_string_equal(fake->violations(), "");
    }
}

TEST(a_mali_g76_has_the_dot_product_that_it_does_not_list)
{
    fake_use(FAKE_LIBRARY, "mali-g76");
    assert_true(test_device()->features & HAS(DOT_PRODUCT_ACCUMULATE));
    assert_true(test_device()->features & HAS(DOT_PRODUCT));
}

TEST(a_device_is_no_newer_than_its_platform)
{
    assert_true(fake_use(FAKE_LIBRARY, "integrated")->set("platform_version=OpenCL 1.2 Old"));
    assert_int_equal(test_device()->opencl_version, 120);
    assert_false(test_device()->features & HAS(SVM_COARSE));
}

TEST(extensions_match_by_whole_word)
{
    assert_true(fake_use(FAKE_LIBRARY, "bare-1.2")
                    ->set("extensions=cl_first cl_khr_fp16_more x_cl_khr_fp64 cl_last"));
    const clutch_device *device = clutch_driver_device(open_driver(), 0);
    assert_true(clutch_device_has_extension(device, "cl_first"));
    assert_true(clutch_device_has_extension(device, "cl_last"));
    assert_false(clutch_device_has_extension(device, "cl_khr_fp16"));
    assert_false(clutch_device_has_extension(device, "cl_khr_fp64"));
    assert_false(clutch_device_has_extension(device, ""));
    assert_false(clutch_device_get_info(device)->features & (HAS(FP16) | HAS(FP64)));
}
