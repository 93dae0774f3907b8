/* The macros and flags that a program gets from its precision and its build flags. */
#include "support/test.h"

#include <ctype.h>

static const char precision_source[] =
    "kernel void probe(global int *out) {\n"
    "    out[0] = FP16_ENABLE; out[1] = sizeof(FLT); out[2] = sizeof(FLT4); out[3] = sizeof(FLT16);\n"
    "    out[4] = sizeof(UINT4); out[5] = sizeof(TO_FLT(1)); out[6] = TO_FLT(7);\n"
    "    FLT4 numbers = TO_FLT4((int4)(1, 2, 3, 4));\n"
    "    UINT4 bits = AS_UINT4(numbers);\n"
    "    out[7] = bits.x; out[8] = AS_FLT4(bits).w;\n"
    "}\n";

static bool has_fp16(void)
{
    return test_device()->features & CLUTCH_FEATURE_FP16;
}

static void check_precision(clutch_context *context, clutch_precision precision, bool half)
{
    static const int32_t in_float[] = {0, 4, 16, 64, 16, 4, 7, 0x3f800000, 4};
    static const int32_t in_half[] = {1, 2, 8, 32, 8, 2, 7, 0x3c00, 4};
    clutch_program *program =
        test_program(context, &(clutch_program_desc){.source = precision_source, .precision = precision});
    assert_int_equal(clutch_program_get_info(program)->half, half);
    assert_memory_equal(test_probe(context, program), half ? in_half : in_float, sizeof in_float);
}

static const int32_t *probe_with(const char *source, uint32_t flags)
{
    return test_probe(test_context(),
                      test_program(test_context(), &(clutch_program_desc){.source = source, .flags = flags}));
}

TEST(naming_float_gives_the_macros)
{
    assert_false(clutch_context_get_info(test_context())->half);
    check_precision(test_context(), CLUTCH_PRECISION_FLOAT, false);
    check_precision(test_new_context(&(clutch_context_desc){.precision = CLUTCH_PRECISION_FLOAT}),
                    CLUTCH_PRECISION_DEFAULT, false);
}

TEST(by_default_a_source_means_what_it_does_on_the_bare_driver)
{
    static const char source[] = "#define LARGEST_(tag) tag##_MAX\n#define LARGEST(tag) LARGEST_(tag)\n"
                                 "typedef uint UINT4;\n"
                                 "kernel void probe(global int *out) {\n"
                                 "    out[0] = LARGEST(FLT) > 1e38f; out[1] = sizeof(UINT4);\n"
                                 "#ifdef FP16_ENABLE\n out[2] = 1;\n#endif\n}\n";
    assert_memory_equal(probe_with(source, 0), ((int32_t[]){1, 4, 0}), 3 * sizeof(int32_t));
}

TEST(a_program_that_names_a_macro_never_gets_the_build_that_had_it)
{
    clutch_program_desc desc = {
        .source = "#ifdef FP16_ENABLE\n#define VALUE 1\n#else\n#define VALUE 2\n#endif\n" TEST_PROBE_SOURCE};
    clutch_context *in_float = test_new_context(&(clutch_context_desc){.precision = CLUTCH_PRECISION_FLOAT});
    assert_int_equal(test_probe(in_float, test_program(in_float, &desc))[0], 1);
    assert_ok(clutch_context_flush_cache(in_float));
    assert_int_equal(test_probe(test_context(), test_program(test_context(), &desc))[0], 2);
}

TEST(preferring_half_gives_half_or_says_that_it_cannot)
{
    clutch_context *context = test_new_context(&(clutch_context_desc){
        .precision = CLUTCH_PRECISION_PREFER_HALF, .log = test_log, .log_level = CLUTCH_LOG_INFO});
    assert_int_equal(clutch_context_get_info(context)->half, has_fp16());
    check_precision(context, CLUTCH_PRECISION_DEFAULT, has_fp16());
    check_precision(context, CLUTCH_PRECISION_FLOAT, false);
    if (!has_fp16())
        assert_contains(test_logged(), "fp16");
}

TEST(requiring_half_gives_half_or_fails_before_compiling)
{
    clutch_context_desc desc = {.device = test_device()->name, .precision = CLUTCH_PRECISION_REQUIRE_HALF};
    if (has_fp16()) {
        check_precision(test_new_context(&desc), CLUTCH_PRECISION_DEFAULT, true);
        return;
    }
    clutch_context *context = NULL;
    assert_int_not_equal(clutch_context_create(&desc, &context), CLUTCH_OK);
    assert_contains(clutch_last_error(), "fp16");
    clutch_program *program = NULL;
    clutch_program_desc half = {.source = precision_source, .precision = CLUTCH_PRECISION_REQUIRE_HALF};
    assert_fails(clutch_program_create(test_context(), &half, &program), CLUTCH_UNSUPPORTED, "fp16");
    assert_int_equal(test_cache_stats(test_context()).misses, 0);
}

TEST(half_and_float_builds_are_cached_apart)
{
    test_require(CLUTCH_FEATURE_FP16);
    for (uint64_t start = 0; start < 2; start++) {
        clutch_context *context = test_new_context(NULL);
        check_precision(context, CLUTCH_PRECISION_REQUIRE_HALF, true);
        check_precision(context, CLUTCH_PRECISION_FLOAT, false);
        assert_int_equal(test_cache_stats(context).hits, 2 * start);
    }
}

TEST(no_precision_leaves_the_names_to_the_kernel)
{
    clutch_context *context = test_new_context(&(clutch_context_desc){.precision = CLUTCH_PRECISION_NONE});
    clutch_program_desc desc = {.source =
                                    "enum { FLT = 1, FLT4, FLT16, TO_FLT, TO_FLT4, AS_FLT4, UINT4, AS_UINT4,"
                                    "FP16_ENABLE, VALUE };\n" TEST_PROBE_SOURCE};
    assert_int_equal(test_probe(context, test_program(context, &desc))[0], 10);
}

static const char *in_capitals(const char *name)
{
    char *capitals = test_alloc(64);
    for (size_t i = 0; name[i]; i++)
        capitals[i] = (char)(isalnum((unsigned char)name[i]) ? toupper((unsigned char)name[i]) : '_');
    return capitals;
}

TEST(device_macros_agree_with_the_devices_facts)
{
    const clutch_identity *identity = clutch_device_get_identity(clutch_context_device(test_context()));
    const char *source = test_format("kernel void probe(global int *out) {\n"
                                     "#if CLUTCH_FAMILY_%s\n out[0] = 1;\n#endif\n"
                                     "#if CLUTCH_ARCHITECTURE_%s\n out[1] = 1;\n#endif\n"
                                     "#if CLUTCH_HAS_FP16\n out[2] = 1;\n#endif\n"
                                     "#if CLUTCH_HAS_DOT_PRODUCT\n out[3] = 1;\n#endif\n"
                                     "#if CLUTCH_HAS_DOT_PRODUCT_ACCUMULATE\n out[4] = 1;\n#endif\n"
                                     "#ifdef MAX_IMAGE2D_WIDTH\n"
                                     " out[5] = MAX_IMAGE2D_WIDTH; out[6] = MAX_IMAGE2D_HEIGHT;\n#endif\n}\n",
                                     in_capitals(identity->family), in_capitals(identity->architecture));
    const clutch_device_info *device = test_device();
    const int32_t expected[] = {1,
                                identity->architecture[0] != '\0',
                                has_fp16(),
                                (device->features & CLUTCH_FEATURE_DOT_PRODUCT) != 0,
                                (device->features & CLUTCH_FEATURE_DOT_PRODUCT_ACCUMULATE) != 0,
                                (int32_t)device->max_image_width,
                                (int32_t)device->max_image_height};
    assert_memory_equal(probe_with(source, CLUTCH_BUILD_DEVICE_MACROS), expected, sizeof expected);
    assert_memory_equal(probe_with(source, 0), (int32_t[7]){0}, sizeof expected);
}

TEST(debug_and_fast_maths_are_on_only_when_asked_for)
{
    static const char source[] = "kernel void probe(global int *out) {\n"
                                 "#ifdef CLUTCH_DEBUG\n out[0] += CLUTCH_DEBUG;\n#endif\n"
                                 "#ifdef __FAST_RELAXED_MATH__\n out[0] += 10;\n#endif\n}\n";
    assert_int_equal(probe_with(source, 0)[0], 0);
    assert_int_equal(probe_with(source, CLUTCH_BUILD_DEBUG)[0], 1);
    test_skip_on("oclgrind", "it does not define __FAST_RELAXED_MATH__");
    assert_int_equal(probe_with(source, CLUTCH_BUILD_FAST_MATH)[0], 10);
}
