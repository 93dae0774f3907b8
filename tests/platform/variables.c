/* Settings from the environment, as people type them and mistype them. */
#include "fake/client.h"

static clutch_memory_stats after_a_buffer(const char *pool_mode)
{
    test_set_env("CLUTCH_POOL", pool_mode);
    clutch_context *context = test_new_context(&(clutch_context_desc){.log = test_log});
    clutch_buffer *buffer = NULL;
    clutch_memory_stats stats;
    assert_ok(clutch_buffer_create(context, &(clutch_buffer_desc){.size = 64}, &buffer));
    clutch_buffer_release(buffer);
    assert_ok(clutch_context_memory_stats(context, &stats));
    return stats;
}

TEST(the_pool_follows_its_variable_and_a_wrong_word_is_ignored_with_a_warning)
{
    fake_use(FAKE_LIBRARY, "discrete");
    assert_int_equal(after_a_buffer("off").idle_count, 0);
    assert_int_equal(after_a_buffer("on").idle_count, 1);
    assert_string_equal(test_logged(), "");
    assert_int_equal(after_a_buffer("never").idle_count, 1);
    assert_contains(test_logged(), "warn: CLUTCH_POOL is \"never\"");
}

TEST(a_wrong_word_for_the_cache_turns_it_off_with_a_warning)
{
    test_set_env("CLUTCH_CACHE", "readonly");
    clutch_cache *cache = test_cache(NULL, CLUTCH_CACHE_DEFAULT);
    assert_int_equal(clutch_cache_get_info(cache)->mode, CLUTCH_CACHE_OFF);
    assert_contains(test_logged(), "warn: CLUTCH_CACHE is \"readonly\"");
    assert_fails(clutch_cache_trim(cache, 0), CLUTCH_UNSUPPORTED, "the cache is off");
}

TEST(a_wrong_word_for_the_log_is_a_warning)
{
    test_set_env("CLUTCH_LOG", "verbose");
    test_cache(NULL, CLUTCH_CACHE_ON);
    assert_contains(test_logged(), "warn: CLUTCH_LOG is \"verbose\"");
}

TEST(the_cache_lies_under_the_home_folder_and_with_no_home_programs_still_build)
{
    if (!HOME_HOLDS_THE_CACHE)
        test_skip("this system names the user's cache folder in another way");
    fake_use(FAKE_LIBRARY, "discrete");
    test_set_env("CLUTCH_CACHE_DIR", NULL);
    test_set_user_cache(NULL);
    test_set_env("HOME", test_scratch());
    assert_string_equal(clutch_cache_get_info(test_cache(NULL, CLUTCH_CACHE_ON))->dir,
                        test_path(".cache/clutch"));

    test_set_env("HOME", NULL);
    clutch_context *context = test_new_context(&(clutch_context_desc){.log = test_log});
    test_program(context, &(clutch_program_desc){.source = TEST_PROBE_SOURCE});
    assert_int_equal(test_cache_stats(context).bypassed_off, 1);
    assert_contains(test_logged(), "warn: there is no cache folder");
}
