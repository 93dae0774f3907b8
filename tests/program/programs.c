/* Programs from text and binaries, built once a context, and the context's list of them. */
#include "support/test.h"

#include <string.h>

static const clutch_program_desc seven = {.source = TEST_PROBE_SOURCE, .options = "-D VALUE=7"};
static const clutch_program_desc eight = {.source = TEST_PROBE_SOURCE, .options = "-D VALUE=8"};
static const clutch_program_desc broken = {.source = "kernel void probe() { no_such_name; }",
                                           .label = "layer 3"};

static size_t program_count(void)
{
    size_t count = 99;
    assert_ok(clutch_context_list_programs(test_context(), NULL, 0, &count));
    return count;
}

/* The caller holds the program too, so the pointer stays good. */
static clutch_program *program_named(const char *name)
{
    clutch_program *program = NULL;
    clutch_status status = clutch_context_find_program(test_context(), name, &program);
    assert_int_equal(status, program ? CLUTCH_OK : CLUTCH_NOT_FOUND);
    clutch_program_release(program);
    return program;
}

TEST(text_with_a_size_needs_no_nul_and_a_label_is_copied)
{
    char label[] = "layer 1";
    clutch_program_desc desc = seven;
    desc.source = TEST_PROBE_SOURCE "this is no code";
    desc.size = strlen(TEST_PROBE_SOURCE);
    desc.label = label;
    clutch_program *program = test_program(test_context(), &desc);
    label[0] = '?';
    assert_int_equal(test_probe(test_context(), program)[0], 7);
    assert_string_equal(clutch_program_get_info(program)->label, "layer 1");
    assert_int_equal(clutch_program_get_info(program)->origin, CLUTCH_PROGRAM_COMPILED);
    assert_non_null(clutch_program_get_info(program)->build_log);
}

TEST(a_description_that_makes_no_sense_is_refused)
{
    const clutch_program_desc wrong[] = {
        {.source = NULL},
        {.source = "", .file = "also.cl"},
        {.source = "", .source_name = "also.cl"},
        {.binary = "no size"},
        {.source = "", .options = "-D \"open"},
        {.source = "", .precision = (clutch_precision)test_random_in(50, 60)},
        {.source = "", .constants = &(clutch_spirv_constant){1, 4, 1}, .constant_count = 1},
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        clutch_program *program = NULL;
        print_message("description %zu\n", i);
        assert_status(clutch_program_create(test_context(), &wrong[i], &program), CLUTCH_INVALID);
    }
    assert_int_equal(program_count(), 0);
}

TEST(a_failed_build_gives_its_label_and_log_each_time_and_is_not_kept)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        clutch_program *program = NULL;
        assert_fails(clutch_program_create(test_context(), &broken, &program), CLUTCH_BUILD_FAILED, "layer 3",
                     "no_such_name");
        assert_int_equal(clutch_last_opencl_error(), -11);
        assert_null(program);
    }
    assert_int_equal(program_count(), 0);
    assert_int_equal(test_cache_stats(test_context()).stored, 0);
}

TEST(a_binary_makes_the_same_program_in_another_context)
{
    const void *binary = NULL;
    size_t size = 0;
    assert_ok(clutch_program_binary(test_program(test_context(), &seven), &binary, &size));
    clutch_context *other =
        test_new_context(&(clutch_context_desc){.cache = test_cache(NULL, CLUTCH_CACHE_OFF)});
    const clutch_program_desc desc = {.binary = binary, .size = size};
    clutch_program *program = test_program(other, &desc);
    assert_int_equal(clutch_program_get_info(program)->origin, CLUTCH_PROGRAM_BINARY);
    assert_int_equal(test_probe(other, program)[0], 7);
    assert_ptr_equal(test_program(other, &desc), program);
}

TEST(the_same_input_gives_the_same_program_even_after_its_release)
{
    clutch_program *released = NULL;
    assert_ok(clutch_program_create(test_context(), &seven, &released));
    clutch_program_release(released);
    clutch_program *program = test_program(test_context(), &seven);
    clutch_program_desc respelled = {.source = test_format("%s", seven.source),
                                     .options = " -DVALUE=1 -DVALUE=7"};
    assert_ptr_equal(test_program(test_context(), &respelled), program);
    assert_int_equal(test_cache_stats(test_context()).misses, 1);
    assert_int_equal(test_cache_stats(test_context()).hits, 0);
    assert_ptr_not_equal(test_program(test_context(), &eight), program);
}

enum { RACERS = 9 };

typedef struct race {
    clutch_context *context;
    clutch_program *programs[RACERS];
} race;

static const char *build_one_of_three(size_t index, void *user)
{
    race *all = user;
    const clutch_program_desc *descs[] = {&seven, &eight, &broken};
    clutch_status status = clutch_program_create(all->context, descs[index % 3], &all->programs[index]);
    if (descs[index % 3] != &broken)
        return status ? clutch_last_error() : NULL;
    return status == CLUTCH_BUILD_FAILED && strstr(clutch_last_error(), "no_such_name") ? NULL
                                                                                        : "no build log";
}

TEST(threads_that_race_share_each_build_and_each_failure)
{
    test_skip_on("oclgrind", "it corrupts its heap when two threads build at once");
    race all = {.context = test_context()};
    test_run_threads(RACERS, build_one_of_three, &all);
    assert_ok(clutch_context_flush_cache(all.context));
    assert_int_equal(test_cache_stats(all.context).stored, 2);
    assert_int_equal(test_cache_stats(all.context).hits, 0);
    assert_int_equal(program_count(), 2);
    assert_int_equal(test_probe(all.context, all.programs[0])[0], 7);
    assert_int_equal(test_probe(all.context, all.programs[1])[0], 8);
    for (size_t i = 0; i < RACERS; i++)
        assert_ptr_equal(all.programs[i], all.programs[i % 3]);
    for (size_t i = 0; i < RACERS; i++)
        clutch_program_release(all.programs[i]);
}

TEST(the_list_counts_all_programs_and_fills_only_its_capacity)
{
    clutch_program *first = test_program(test_context(), &seven);
    clutch_program *second = test_program(test_context(), &eight);
    assert_ok(clutch_context_add_program(test_context(), "listed once", first));
    clutch_program *listed[3] = {0};
    size_t count = 0;
    assert_ok(clutch_context_list_programs(test_context(), listed, 1, &count));
    assert_int_equal(count, 2);
    assert_null(listed[1]);
    clutch_program_release(listed[0]);

    assert_ok(clutch_context_list_programs(test_context(), listed, 3, &count));
    assert_true((listed[0] == first && listed[1] == second) || (listed[0] == second && listed[1] == first));
    assert_null(listed[2]);
    clutch_program_release(listed[0]);
    clutch_program_release(listed[1]);
}

TEST(a_name_finds_the_latest_program_that_was_given_it)
{
    clutch_program *first = test_program(test_context(), &seven);
    clutch_program *second = test_program(test_context(), &eight);
    assert_null(program_named("conv"));
    assert_contains(clutch_last_error(), "conv");
    assert_ok(clutch_context_add_program(test_context(), "conv", first));
    assert_ok(clutch_context_add_program(test_context(), "alias", first));
    assert_ptr_equal(program_named("conv"), first);
    assert_ok(clutch_context_add_program(test_context(), "conv", second));
    assert_ok(clutch_context_add_program(test_context(), "conv", second));
    assert_ptr_equal(program_named("conv"), second);
    assert_ptr_equal(program_named("alias"), first);
    assert_status(clutch_context_add_program(test_new_context(NULL), "conv", first), CLUTCH_INVALID);
}

TEST(a_dropped_program_loses_its_names_and_keeps_working)
{
    clutch_program *dropped = test_program(test_context(), &seven);
    clutch_program *kept = test_program(test_context(), &eight);
    assert_ok(clutch_context_add_program(test_context(), "one", dropped));
    assert_ok(clutch_context_add_program(test_context(), "two", dropped));
    assert_ok(clutch_context_add_program(test_context(), "kept", kept));
    assert_ok(clutch_context_drop_program(test_context(), dropped));
    assert_int_equal(program_count(), 1);
    assert_null(program_named("one"));
    assert_null(program_named("two"));
    assert_ptr_equal(program_named("kept"), kept);
    assert_int_equal(test_probe(test_context(), dropped)[0], 7);
    assert_ptr_not_equal(test_program(test_context(), &seven), dropped);

    assert_ok(clutch_context_drop_program(test_context(), NULL));
    assert_int_equal(program_count(), 0);
    assert_null(program_named("kept"));
    assert_int_equal(test_probe(test_context(), kept)[0], 8);
}

TEST(a_dropped_program_with_two_names_is_listed_once)
{
    clutch_program *program = test_program(test_context(), &seven);
    assert_ok(clutch_context_drop_program(test_context(), program));
    assert_ok(clutch_context_add_program(test_context(), "one", program));
    assert_ok(clutch_context_add_program(test_context(), "other", program));
    clutch_program *listed[2] = {0};
    size_t count = 0;
    assert_ok(clutch_context_list_programs(test_context(), listed, COUNT_OF(listed), &count));
    assert_int_equal(count, 1);
    assert_ptr_equal(listed[0], program);
    clutch_program_release(listed[0]);
}
