/* The folder's settings, its cap, and what a trim and a visit may remove. */
#include "start.h"

#include "store/store.h"

TEST(sizes_are_read_as_people_write_them)
{
    static const struct {
        const char *text;
        uint64_t size; /* 0 if it is refused. */
    } rows[] = {{"4096", 4096},     {"512M", 512 << 20}, {" 1.5 GiB ", 3ULL << 29},
                {"64kb", 65536},    {"2T", 2ULL << 40},  {"lots", 0},
                {"-1", 0},          {"1,5G", 0},         {"0", 0},
                {"99999999999T", 0}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        size_t warnings = count_warnings();
        test_set_env("CLUTCH_CACHE_MAX", rows[i].text);
        assert_int_equal(clutch_cache_get_info(cache_in("cache"))->max_size,
                         rows[i].size ? rows[i].size : 1 << 30);
        assert_int_equal(count_warnings() - warnings, !rows[i].size);
    }
}

static clutch_cache *cache_for(unsigned programs)
{
    use_fake();
    assert_start(cache_in("measure"), numbered(0), stored);
    return test_new_cache(&(clutch_cache_desc){.max_size = programs * survey_of(cache_in("measure")).bytes});
}

TEST(the_cap_holds_and_the_least_recently_used_go_first)
{
    clutch_cache *cache = cache_for(5);
    assert_start(cache, numbered(0), stored);
    for (unsigned i = 1; i <= 20; i++) {
        assert_start(cache, numbered(i), stored);
        assert_start(cache, numbered(0), hits);
        assert_in_range(survey_of(cache).programs, 2, 5);
    }
    for (unsigned i = 18; i <= 20; i++)
        assert_start(cache, numbered(i), hits);
    assert_start(cache, numbered(15), missed_absent);
}

TEST(tuning_results_are_not_pushed_out_by_programs)
{
    clutch_cache *cache = cache_for(2);
    clutch__stored tuning = {
        .kind = CLUTCH_ENTRY_TUNING, .key = {{7}}, .payload = clutch__bytes_of("tuned", 6)};
    assert_true(clutch__store_put(cache, &tuning));
    for (unsigned i = 0; i < 6; i++)
        assert_start(cache, numbered(i), stored);
    assert_ok(clutch_cache_trim(cache, 0));
    assert_int_equal(survey_of(cache).programs, 0);
    clutch__stored found = {.kind = CLUTCH_ENTRY_TUNING, .key = tuning.key};
    clutch__text holder = {0};
    assert_ok(clutch__store_get(cache, &found, &holder));
    assert_string_equal(found.payload.data, "tuned");
    clutch__text_free(&holder);
}

TEST(entries_larger_than_the_cap_cost_one_warning)
{
    use_fake();
    clutch_cache *cache = test_new_cache(&(clutch_cache_desc){.max_size = 100, .log = test_log});
    for (unsigned i = 0; i < 3; i++)
        assert_int_equal(start(cache, numbered(i)).stored, 0);
    assert_int_equal(count_warnings(), 1);
    assert_contains(test_logged(), "cap of 100");
}

TEST(a_missing_read_only_folder_costs_one_warning_and_is_not_made)
{
    use_fake();
    clutch_cache *cache =
        test_new_cache(&(clutch_cache_desc){.mode = CLUTCH_CACHE_READ_ONLY, .log = test_log});
    for (unsigned i = 0; i < 3; i++)
        assert_start(cache, numbered(i), missed_absent);
    assert_int_equal(count_warnings(), 1);
    assert_int_equal(test_list_files("cache", NULL, 0), 0);
    assert_fails(clutch_cache_trim(cache, 0), CLUTCH_INVALID, "read-only");
}

TEST(a_folder_that_is_deleted_while_in_use_is_made_again)
{
    use_fake();
    clutch_cache *cache = cache_in("cache");
    assert_start(cache, numbered(1), stored);
    test_os_remove_tree(test_path("cache"));
    assert_start(cache, numbered(1), stored);
    assert_start(cache, numbered(1), hits);
    assert_int_equal(count_warnings(), 0);
}

TEST(a_folder_may_have_any_name)
{
    use_fake();
    assert_start(cache_in("José García/缓存 %s"), numbered(1), stored);
    assert_start(cache_in("José García/缓存 %s"), numbered(1), hits);
}

static clutch_visit remove_damaged(void *user, const clutch_cache_entry *entry)
{
    (void)user;
    return *entry->damage ? CLUTCH_VISIT_REMOVE : CLUTCH_VISIT_NEXT;
}

TEST(a_visit_and_a_trim_remove_only_entries)
{
    use_fake();
    clutch_cache *cache = cache_in("cache");
    const char *own = test_write_text("cache/programs/ab/notes.txt", "mine");
    assert_start(cache, numbered(1), stored);
    const char *first = test_write_text(survey_of(cache).path, "");
    assert_start(cache, numbered(2), stored);
    assert_int_equal(survey_of(cache).damaged, 1);
    assert_ok(clutch_cache_visit(cache, true, remove_damaged, NULL));
    assert_int_equal(survey_of(cache).programs, 1);
    assert_string_equal(survey_of(cache).label, "0002");
    assert_ok(clutch_cache_trim(cache, 0));
    test_write_text(first, "");
    assert_ok(clutch_cache_trim(cache, 0));
    assert_int_equal(survey_of(cache).programs, 0);
    assert_string_equal(test_read_file(own, NULL), "mine");
}
