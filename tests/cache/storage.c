/* The caller's own get and put, in place of the folder. */
#include "start.h"

#include <string.h>

static struct {
    char key[49];
    char value[8192];
    size_t size;
    bool full;
} shelf;

static size_t get(void *user, const char *key, void *value, size_t capacity)
{
    assert_ptr_equal(user, &shelf);
    size_t size = strcmp(key, shelf.key) == 0 ? shelf.size : 0;
    if (size && size <= capacity)
        memcpy(value, shelf.value, size);
    return size;
}

static bool put(void *user, const char *key, const void *value, size_t size)
{
    assert_ptr_equal(user, &shelf);
    assert_in_range(strlen(key), 1, sizeof shelf.key - 1);
    assert_in_range(size, 1, sizeof shelf.value);
    if (shelf.full)
        return false;
    memcpy(shelf.key, key, strlen(key) + 1);
    memcpy(shelf.value, value, size);
    shelf.size = size;
    return true;
}

static const clutch_cache_desc on_shelf = {.get = get, .put = put, .storage_user = &shelf, .log = test_log};

TEST(the_callers_storage_stands_in_for_the_disk_and_is_checked)
{
    use_fake();
    clutch_cache *cache = test_new_cache(&on_shelf);
    assert_start(cache, numbered(1), stored);
    assert_start(cache, numbered(1), hits);
    shelf.value[100] ^= 1;
    assert_start(cache, numbered(1), missed_damaged);
    shelf.size = SIZE_MAX;
    assert_start(cache, numbered(1), missed_damaged);
    assert_start(cache, numbered(1), hits);
    assert_int_equal(test_list_files("cache", NULL, 0), 0);
}

TEST(a_get_with_no_put_is_read_only)
{
    use_fake();
    assert_start(test_new_cache(&on_shelf), numbered(1), stored);
    clutch_cache *cache = test_new_cache(&(clutch_cache_desc){.get = get, .storage_user = &shelf});
    assert_int_equal(start(cache, numbered(2)).stored, 0);
    assert_start(cache, numbered(1), hits);
    assert_fails(clutch_cache_create(&(clutch_cache_desc){.put = put}, &cache), CLUTCH_INVALID, "get");
}

TEST(a_put_that_fails_costs_one_warning)
{
    use_fake();
    clutch_cache *cache = test_new_cache(&on_shelf);
    shelf.full = true;
    for (unsigned i = 0; i < 3; i++)
        assert_int_equal(start(cache, numbered(i)).stored, 0);
    assert_int_equal(count_warnings(), 1);
}

TEST(a_bundle_is_imported_through_put)
{
    use_fake();
    clutch_bundle bundle = {.file = test_path("bundle")};
    assert_start(NULL, numbered(1), stored);
    assert_ok(clutch_cache_export(cache_in("cache"), &bundle, NULL));
    assert_ok(clutch_cache_import(test_new_cache(&on_shelf), &bundle, NULL));
    assert_start(test_new_cache(&on_shelf), numbered(1), hits);
}
