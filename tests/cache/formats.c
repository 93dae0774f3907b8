/* Samples of each stored format, which every later release must open whole. Never remake one: add another. */
#include "pinned.h"
#include "start.h"

/* If this changes, every user's cache and every shipped bundle misses. */
#define PINNED_KEY "d60b799e2d975ff3994dd59dc33092dd"

static const clutch_program_desc sample = {
    .source =
        "#ifndef BY\n#error no BY\n#endif\nkernel void probe(global int *out, float by) { out[0] = BY; }\n",
    .options = "-D BY=3 -cl-mad-enable",
    .label = "sample",
};

static void use_pinned_device(void)
{
    use_fake();
    assert_true(fake->set(PINNED_DEVICE));
}

static void expect_whole(clutch_cache *cache)
{
    survey found = survey_of(cache);
    assert_int_equal(found.programs, 1);
    assert_int_equal(found.damaged, 0);
    assert_string_equal(found.label, "sample");
    assert_string_equal(found.device, "Sample GPU");
    clutch_context *context = test_new_context(&(clutch_context_desc){.cache = cache});
    clutch_kernel *kernel = test_kernel_of(context, test_program(context, &sample), "probe");
    assert_true(clutch_kernel_get_info(kernel)->signature_known);
    assert_int_equal(test_cache_stats(context).hits, 1);
}

TEST(a_fixed_source_and_device_have_a_fixed_key)
{
    use_pinned_device();
    clutch_program_desc in_float = sample;
    in_float.precision = CLUTCH_PRECISION_FLOAT;
    assert_start(NULL, &in_float, stored);
    assert_start(NULL, &sample, hits);
    assert_string_equal(survey_of(cache_in("cache")).key, PINNED_KEY);
}

TEST(an_entry_of_format_1_opens_whole)
{
    use_pinned_device();
    size_t size = 0;
    const char *bytes = test_read_file(SAMPLES "/format-1.entry", &size);
    test_write_file(test_format("cache/programs/%.2s/%s", PINNED_KEY, PINNED_KEY), bytes, size);
    expect_whole(cache_in("cache"));
}

TEST(a_bundle_of_format_1_opens_whole)
{
    use_pinned_device();
    clutch_cache *cache = cache_in("cache");
    assert_ok(clutch_cache_import(cache, &(clutch_bundle){.file = SAMPLES "/format-1.bundle"}, NULL));
    expect_whole(cache);
}
