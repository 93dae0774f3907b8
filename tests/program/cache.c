/* The disk cache, seen across contexts and processes. */
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

/* The folder also holds a count of its size, and each running process's journal. */
static size_t list_entries(const char *folder, const char **entries, size_t capacity)
{
    const char *files[64];
    size_t count = 0;
    for (size_t i = test_list_files(folder, files, COUNT_OF(files)); i-- > 0;) {
        if (strspn(files[i] + strlen(files[i]) - 32, "0123456789abcdef") != 32)
            continue;
        if (count < capacity)
            entries[count] = files[i];
        count++;
    }
    return count;
}

static const clutch_program_desc seven = {.source = TEST_PROBE_SOURCE, .options = "-D VALUE=7"};
static const clutch_program_desc eight = {.source = TEST_PROBE_SOURCE, .options = "-D VALUE=8"};

typedef enum outcome { HIT, STORED, MISSED, BYPASSED } outcome;

/* One start of an application: it opens a context, runs a program, and closes. */
static outcome start(const clutch_context_desc *settings, const clutch_program_desc *desc, int32_t value)
{
    clutch_context *context = NULL;
    clutch_program *program = NULL;
    assert_ok(clutch_context_create(settings, &context));
    assert_ok(clutch_program_create(context, desc, &program));
    assert_int_equal(test_probe(context, program)[0], value);
    assert_ok(clutch_context_flush_cache(context));
    clutch_cache_stats stats = test_cache_stats(context);
    assert_int_equal(stats.hits + stats.misses + stats.bypassed, 1);
    assert_in_range(stats.stored, 0, stats.misses);
    assert_int_equal(clutch_program_get_info(program)->origin,
                     stats.hits ? CLUTCH_PROGRAM_CACHED : CLUTCH_PROGRAM_COMPILED);
    clutch_program_release(program);
    clutch_context_release(context);
    if (stats.misses)
        return stats.stored ? STORED : MISSED;
    return stats.hits ? HIT : BYPASSED;
}

static size_t file_count(const char *folder)
{
    return list_entries(folder, NULL, 0);
}

static const char *entry_path(void)
{
    const char *entry = NULL;
    assert_int_equal(list_entries("cache", &entry, 1), 1);
    return entry;
}

TEST_CHILD(build_and_end_abruptly)
{
    test_program(test_context(), &seven);
    assert_ok(clutch_context_flush_cache(test_context()));
    _Exit(0);
}

TEST(a_second_process_compiles_nothing_even_if_the_first_had_no_teardown)
{
    test_use_private_driver_cache();
    test_run_child("build_and_end_abruptly");
    size_t files = file_count("cache");
    test_os_remove_tree(test_path("pocl-cache"));
    assert_int_equal(start(NULL, &seven, 7), HIT);
    assert_int_equal(start(NULL, &seven, 7), HIT);
    assert_int_equal(file_count("cache"), files);
}

TEST_CHILD(build_and_wait_for_the_save)
{
    test_program(test_context(), &seven);
    while (!test_cache_stats(test_context()).stored)
        test_sleep_ms(10);
    _Exit(0);
}

TEST(an_entry_is_saved_with_no_flush_and_no_release)
{
    test_run_child("build_and_wait_for_the_save");
    assert_int_equal(start(NULL, &seven, 7), HIT);
}

/* The second save begins as the first ends. */
TEST_CHILD(exit_between_two_saves)
{
    clutch_context *context = test_new_context(&(clutch_context_desc){.quirks = "save_in_background=1"});
    test_program(context, &seven);
    test_program(context, &eight);
    while (!test_cache_stats(context).stored)
        test_sleep_ms(1);
    exit(0);
}

TEST(an_exit_with_a_save_under_way_is_clean)
{
    test_use_private_driver_cache();
    test_run_child("exit_between_two_saves");
    assert_int_equal(start(NULL, &eight, 8), HIT);
    assert_in_range(start(NULL, &seven, 7), HIT, STORED);
}

TEST(changed_options_flags_or_text_miss_and_a_changed_label_does_not)
{
    assert_int_equal(start(NULL, &seven, 7), STORED);
    assert_int_equal(start(NULL, &eight, 8), STORED);
    clutch_program_desc desc = seven;
    desc.label = "another label";
    assert_int_equal(start(NULL, &desc, 7), HIT);
    desc.flags = CLUTCH_BUILD_FAST_MATH;
    assert_int_equal(start(NULL, &desc, 7), STORED);
    desc = seven;
    desc.source = "kernel void probe(global int *out) { out[0] =-VALUE; }\n";
    assert_int_equal(start(NULL, &desc, -7), STORED);
}

TEST(a_changed_header_misses_at_any_depth)
{
    clutch_program_desc desc = {.file =
                                    test_write_text("main.cl", "#include \"outer.h\"\n" TEST_PROBE_SOURCE)};
    test_write_text("outer.h", "#include \"inner.h\"\n");
    test_write_text("inner.h", "#define VALUE 7\n");
    assert_int_equal(start(NULL, &desc, 7), STORED);
    test_write_text("inner.h", "#define VALUE 8\n");
    assert_int_equal(start(NULL, &desc, 8), STORED);
    test_write_text("inner.h", "#define VALUE 7\n");
    assert_int_equal(start(NULL, &desc, 7), HIT);
}

TEST(a_truncated_entry_is_rebuilt)
{
    assert_int_equal(start(NULL, &seven, 7), STORED);
    const char *path = entry_path();
    size_t size = 0;
    const char *bytes = test_read_file(path, &size);
    const size_t lengths[] = {0, 5, size / 2, size - 1};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        test_write_file(path, bytes, lengths[i]);
        assert_int_equal(start(NULL, &seven, 7), STORED);
    }
    assert_int_equal(start(NULL, &seven, 7), HIT);
}

TEST(an_entry_with_a_flipped_bit_is_rebuilt)
{
    assert_int_equal(start(NULL, &seven, 7), STORED);
    const char *path = entry_path();
    size_t size = 0;
    char *bytes = test_read_file(path, &size);
    const size_t places[] = {0, 15, 31, 47, size / 2, size - 1};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        bytes[places[i]] ^= 0x40;
        test_write_file(path, bytes, size);
        bytes[places[i]] ^= 0x40;
        assert_int_equal(start(NULL, &seven, 7), STORED);
    }
    assert_int_equal(start(NULL, &seven, 7), HIT);
}

TEST(a_sound_entry_under_anothers_name_is_not_used)
{
    assert_int_equal(start(NULL, &eight, 8), STORED);
    size_t size = 0;
    const char *other = test_read_file(entry_path(), &size);
    test_os_remove_tree(test_path("cache"));
    assert_int_equal(start(NULL, &seven, 7), STORED);
    test_write_file(entry_path(), other, size);
    assert_int_equal(start(NULL, &seven, 7), STORED);
}

TEST(the_signature_and_the_build_log_are_kept_with_the_binary)
{
    static const char source[] = "#warning mind the gap\n"
                                 "kernel void put(global float *out, float value) { out[0] = value; }";
    test_use_private_driver_cache();
    const clutch_program_desc desc = {.source = source};
    clutch_context *first = test_new_context(NULL);
    clutch_program *compiled = test_program(first, &desc);
    assert_ok(clutch_context_flush_cache(first));
    clutch_program *cached = test_program(test_context(), &desc);
    assert_int_equal(clutch_program_get_info(cached)->origin, CLUTCH_PROGRAM_CACHED);
    /* Rusticl leaves warnings out of its log. */
    if (strcmp(clutch_device_get_identity(clutch_context_device(test_context()))->driver, "rusticl") != 0)
        assert_contains(clutch_program_get_info(compiled)->build_log, "mind the gap");
    assert_string_equal(clutch_program_get_info(cached)->build_log,
                        clutch_program_get_info(compiled)->build_log);

    clutch_kernel *kernel = test_kernel_of(test_context(), cached, "put");
    assert_true(clutch_kernel_get_info(kernel)->signature_known);
    clutch_buffer *out = test_buffer(4, NULL);
    assert_fails(
        clutch_run(test_queue(), kernel, CLUTCH_ARGS(out, 2), &(clutch_launch){.global = clutch_1d(1)}),
        CLUTCH_INVALID, "put", "float");
}

TEST(two_folders_work_side_by_side_whatever_their_names)
{
    const clutch_context_desc first = {.cache =
                                           test_cache(test_path("new/and deep/first"), CLUTCH_CACHE_DEFAULT)};
    const clutch_context_desc second = {
        .cache = test_cache(test_path("José's \"模型\" %s/"), CLUTCH_CACHE_DEFAULT)};
    clutch_context *open = test_new_context(&first);
    assert_int_equal(start(&second, &seven, 7), STORED);
    assert_int_equal(test_probe(open, test_program(open, &seven))[0], 7);
    assert_ok(clutch_context_flush_cache(open));
    assert_int_equal(test_cache_stats(open).stored, 1);
    assert_int_equal(start(&first, &seven, 7), HIT);
    assert_int_equal(start(&second, &seven, 7), HIT);
    assert_int_equal(file_count("cache"), 0);
}

TEST(the_default_folder_is_in_the_users_cache)
{
    test_set_env("CLUTCH_CACHE_DIR", NULL);
    assert_int_equal(start(NULL, &seven, 7), STORED);
    assert_int_not_equal(file_count("user-cache/clutch"), 0);
}

TEST(the_mode_comes_from_the_code_or_else_the_variable)
{
    test_set_env("CLUTCH_CACHE", "read-only");
    assert_int_equal(start(NULL, &seven, 7), MISSED);
    assert_int_equal(start(&(clutch_context_desc){.cache = test_cache(NULL, CLUTCH_CACHE_OFF)}, &seven, 7),
                     BYPASSED);
    assert_int_equal(file_count("cache"), 0);
    assert_int_equal(start(&(clutch_context_desc){.cache = test_cache(NULL, CLUTCH_CACHE_ON)}, &seven, 7),
                     STORED);
    assert_int_equal(start(NULL, &seven, 7), HIT);
    test_set_env("CLUTCH_CACHE", "off");
    assert_int_equal(start(NULL, &seven, 7), BYPASSED);
    assert_int_equal(
        start(&(clutch_context_desc){.cache = test_cache(NULL, CLUTCH_CACHE_READ_ONLY)}, &seven, 7), HIT);
}

TEST(a_folder_that_cannot_be_made_costs_only_a_warning)
{
    const char *file = test_write_text("in the way", "kept");
    clutch_context_desc settings = {.cache = test_cache(test_path("in the way/cache"), CLUTCH_CACHE_DEFAULT),
                                    .log = test_log};
    assert_in_range(start(&settings, &seven, 7), MISSED, BYPASSED);
    assert_contains(test_logged(), "warn: ");
    assert_contains(test_logged(), "in the way");
    assert_string_equal(test_read_file(file, NULL), "kept");
}

static const char *build_in_own_context(size_t index, void *contexts)
{
    clutch_program *program = NULL;
    clutch_status status = clutch_program_create(((clutch_context **)contexts)[index], &seven, &program);
    clutch_program_release(program);
    if (!status)
        status = clutch_context_flush_cache(((clutch_context **)contexts)[index]);
    return status ? clutch_last_error() : NULL;
}

TEST(writers_that_race_leave_one_sound_entry)
{
    assert_int_equal(
        start(&(clutch_context_desc){.cache = test_cache(test_path("alone"), CLUTCH_CACHE_DEFAULT)}, &seven,
              7),
        STORED);
    clutch_context *contexts[4];
    for (size_t i = 0; i < COUNT_OF(contexts); i++)
        contexts[i] = test_new_context(NULL);
    test_run_threads(COUNT_OF(contexts), build_in_own_context, (void *)contexts);
    assert_int_equal(file_count("cache"), file_count("alone"));
    assert_int_equal(start(NULL, &seven, 7), HIT);
}
