/* Folders with the names that people give them. */
#include "fake/client.h"

#include <string.h>

#define AWKWARD "Zo\u00EB M\u00FCller/\u7F13\u5B58 \u30AD\u30E3\u30C3\u30B7\u30E5 \U00020BB7"

static const clutch_program_desc seven = {.source = TEST_PROBE_SOURCE, .options = "-D VALUE=7"};

/* What a new context's cache does to build the program. */
static clutch_cache_stats start(const char *folder, const clutch_program_desc *desc)
{
    clutch_context *context =
        test_new_context(&(clutch_context_desc){.cache = test_cache(folder, CLUTCH_CACHE_DEFAULT)});
    test_kernel_of(context, test_program(context, desc), "probe");
    return test_cache_stats(context);
}

TEST_CHILD(start_warm)
{
    fake_use(FAKE_LIBRARY, "mali-g78");
    clutch_cache_stats stats = start(NULL, &seven);
    assert_int_equal(stats.hits, 1);
    assert_int_equal(stats.misses + stats.bypassed, 0);
}

/* `named` is what the first run is told, and the second has only the environment. */
static void assert_second_run_is_warm(const char *named, const char *folder)
{
    fake_use(FAKE_LIBRARY, "mali-g78");
    assert_int_equal(start(named, &seven).stored, 1);
    assert_true(test_list_files(folder, NULL, 0) > 0);
    assert_int_equal(test_list_files(test_scratch(), NULL, 0), test_list_files(folder, NULL, 0));
    test_run_child("start_warm");
}

TEST(a_cache_folder_with_spaces_accents_and_cjk_is_warm_on_its_second_run)
{
    test_set_env("CLUTCH_CACHE_DIR", test_path(AWKWARD));
    assert_second_run_is_warm(test_path(AWKWARD), AWKWARD);
}

TEST(the_users_own_cache_folder_may_have_such_a_name)
{
    test_set_env("CLUTCH_CACHE_DIR", NULL);
    test_set_user_cache(test_path(AWKWARD));
    assert_second_run_is_warm(NULL, AWKWARD "/clutch");
}

TEST(a_cache_folder_may_be_longer_than_260_characters)
{
    const char *folder = test_path(test_format("%0100d/%0100d/%0100d", 1, 2, 3));
    test_set_env("CLUTCH_CACHE_DIR", folder);
    assert_second_run_is_warm(NULL, folder);
}

TEST(a_damaged_entry_is_replaced_where_it_lies)
{
    fake_use(FAKE_LIBRARY, "mali-g78");
    assert_int_equal(start(test_path(AWKWARD), &seven).stored, 1);
    const char *paths[8] = {0};
    size_t count = test_list_files(AWKWARD, paths, COUNT_OF(paths));
    assert_in_range(count, 1, COUNT_OF(paths));
    for (size_t i = 0; i < count; i++)
        test_write_text(paths[i], "damaged");
    assert_int_equal(start(test_path(AWKWARD), &seven).stored, 1);
    assert_int_equal(start(test_path(AWKWARD), &seven).hits, 1);
}

TEST(an_edit_to_a_header_in_such_a_folder_is_a_miss)
{
    fake_use(FAKE_LIBRARY, "mali-g78");
    const char *header = test_write_text(AWKWARD "/value.h", "#define VALUE 1\r\n");
    const clutch_program_desc desc = {.source = "#include \"value.h\"\n" TEST_PROBE_SOURCE,
                                      .options = test_format("-I \"%s\"", test_path(AWKWARD))};
    assert_int_equal(start(NULL, &desc).stored, 1);
    assert_int_equal(start(NULL, &desc).hits, 1);
    test_write_text(header, "#define VALUE 2\r\n");
    assert_int_equal(start(NULL, &desc).misses, 1);
}

TEST(a_driver_loads_from_such_a_folder)
{
    size_t size = 0;
    const char *bytes = test_read_file(FAKE_LIBRARY, &size);
    const char *copy = test_write_file(test_format(AWKWARD "%s", strrchr(FAKE_LIBRARY, '/')), bytes, size);
    clutch_driver *driver = NULL;
    assert_ok(clutch_driver_create(&(clutch_driver_desc){.library = copy, .unload = true}, &driver));
    assert_contains(clutch_device_get_info(clutch_driver_device(driver, 0))->name, "Mali-G78");
    clutch_driver_release(driver);
}

TEST(a_missing_driver_is_named_as_it_was_given)
{
    const char *path = test_path(AWKWARD "/missing.so");
    clutch_driver *driver = NULL;
    assert_fails(clutch_driver_create(&(clutch_driver_desc){.library = path}, &driver), CLUTCH_UNAVAILABLE,
                 path);
}
