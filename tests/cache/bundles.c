/* Bundles: in files and in memory, imported and read in place. */
#include "start.h"

#include <string.h>

static const char *const phones[] = {"mali-g78", "adreno-750", "powervr"};

/* The file "bundle", with two programs for each phone. */
static clutch_bundle make_bundle(void)
{
    use_fake();
    clutch_cache *maker = cache_in("maker");
    for (unsigned i = 0; i < 2 * COUNT_OF(phones); i++) {
        assert_true(fake->select(phones[i / 2]));
        assert_start(maker, numbered(i % 2), stored);
    }
    size_t count = 0;
    clutch_bundle bundle = {.file = test_path("bundle")};
    assert_ok(clutch_cache_export(maker, &bundle, &count));
    assert_int_equal(count, 6);
    return bundle;
}

static clutch_bundle in_memory(clutch_bundle file)
{
    clutch_bundle bundle = {0};
    bundle.data = test_read_file(file.file, &bundle.size);
    return bundle;
}

static unsigned count_hits(clutch_cache *cache)
{
    unsigned hits = 0;
    for (unsigned i = 0; i < 2 * COUNT_OF(phones); i++) {
        assert_true(fake->select(phones[i / 2]));
        hits += (unsigned)start(cache, numbered(i % 2)).hits;
    }
    return hits;
}

TEST(one_bundle_serves_several_devices_imported_or_in_place)
{
    clutch_bundle file = make_bundle();
    const clutch_bundle forms[] = {file, in_memory(file)};
    for (unsigned i = 0; i < COUNT_OF(forms); i++) {
        size_t count = 0;
        clutch_cache *importer = cache_in(test_format("importer%u", i));
        assert_ok(clutch_cache_import(importer, &forms[i], &count));
        assert_int_equal(count, 6);
        assert_int_equal(count_hits(importer), 6);

        clutch_cache *reader = cache_in(test_format("reader%u", i));
        assert_ok(clutch_cache_attach(reader, &forms[i]));
        assert_int_equal(count_hits(reader), 6);
        assert_int_equal(survey_of(reader).programs, 0);
        assert_start(reader, numbered(9), stored);
    }
}

TEST(an_export_to_bytes_equals_one_to_a_file)
{
    clutch_bundle file = in_memory(make_bundle());
    clutch_bundle bytes = {0};
    assert_ok(clutch_cache_export(cache_in("maker"), &bytes, NULL));
    assert_int_equal(bytes.size, file.size);
    assert_memory_equal(bytes.data, file.data, file.size);
    clutch_bundle_free(&bytes);
}

TEST(an_empty_cache_makes_an_empty_bundle)
{
    size_t count = 1;
    clutch_bundle bundle = {.file = test_path("bundle")};
    assert_ok(clutch_cache_export(cache_in("absent"), &bundle, NULL));
    assert_ok(clutch_cache_import(cache_in("cache"), &bundle, &count));
    assert_int_equal(count, 0);
}

TEST(a_damaged_entry_stops_an_import_but_costs_an_attached_bundle_one_miss)
{
    clutch_bundle bundle = in_memory(make_bundle());
    ((char *)bundle.data)[bundle.size - 1] ^= 1;
    clutch_cache *cache = cache_in("cache");
    assert_fails(clutch_cache_import(cache, &bundle, NULL), CLUTCH_DAMAGED, "entry 6 of 6", "checksum");
    assert_int_equal(survey_of(cache).programs, 0);
    assert_ok(clutch_cache_attach(cache, &bundle));
    assert_int_equal(count_hits(cache), 5);
    assert_int_equal(count_hits(cache), 6);
}

TEST(what_is_no_whole_bundle_is_refused_with_the_cause)
{
    clutch_bundle bundle = in_memory(make_bundle());
    clutch_cache *cache = cache_in("cache");
    assert_fails(clutch_cache_attach(cache, &(clutch_bundle){0}), CLUTCH_INVALID, "file or data");
    assert_fails(clutch_cache_attach(cache, &(clutch_bundle){.file = test_path("absent")}), CLUTCH_NOT_FOUND,
                 "absent");
    assert_fails(clutch_cache_attach(cache, &(clutch_bundle){.file = test_write_text("empty", "")}),
                 CLUTCH_DAMAGED, "not a Clutch bundle");
    assert_fails(clutch_cache_import(test_new_cache(&(clutch_cache_desc){.max_size = 100}), &bundle, NULL),
                 CLUTCH_INVALID, "cap is 100");
    bundle.size--;
    assert_fails(clutch_cache_attach(cache, &bundle), CLUTCH_DAMAGED, "cut short");
    memset((char *)bundle.data + 28, 0xFF, 4);
    assert_fails(clutch_cache_attach(cache, &bundle), CLUTCH_DAMAGED, "the limit is 1048576");
    ((char *)bundle.data)[24] = 2;
    assert_fails(clutch_cache_attach(cache, &bundle), CLUTCH_UNSUPPORTED, "format 2");
}

TEST(an_export_leaves_out_a_damaged_entry_and_says_so)
{
    clutch_bundle bundle = make_bundle();
    size_t count = 0;
    test_write_text(survey_of(cache_in("maker")).path, "broken");
    assert_ok(clutch_cache_export(cache_in("maker"), &bundle, &count));
    assert_int_equal(count, 5);
    assert_contains(test_logged(), "is left out");
}
