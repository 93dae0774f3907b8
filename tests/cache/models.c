/* The cache of one model, the caller's choices, and asking again for what a context has. */
#include "support/test.h"

static const char source[] = "#include \"value.h\"\n" TEST_PROBE_SOURCE;

static clutch_context *context_in(const char *dir, clutch_cache_mode mode)
{
    clutch_context *context =
        test_new_context(&(clutch_context_desc){.cache = test_cache(test_path(dir), mode)});
    assert_ok(clutch_context_add_source(context, "value.h", "#define VALUE (N + 10)\n", 0));
    assert_ok(clutch_context_add_source(context, "probe.cl", source, 0));
    return context;
}

static const clutch_program_desc layers[] = {{.source_name = "probe.cl", .options = "-D N=1"},
                                             {.source_name = "probe.cl", .options = "-D N=2"}};

static clutch_tune_problem problem_of(size_t layer)
{
    return (clutch_tune_problem){.program = &layers[layer], .kernel_name = "probe", .global = clutch_1d(1)};
}

static void tune(clutch_context *context, size_t layer)
{
    clutch_buffer *out = NULL;
    const clutch_tune_problem problem = problem_of(layer);
    assert_ok(clutch_buffer_create(context, &(clutch_buffer_desc){.size = 4, .data = &(int){0}}, &out));
    clutch_status status = clutch_tune(clutch_context_queue(context), &problem, CLUTCH_ARGS(out), NULL, NULL);
    clutch_buffer_release(out);
    assert_ok(status);
}

static bool is_tuned(clutch_context *context, size_t layer)
{
    clutch_tune_settings settings;
    const clutch_tune_problem problem = problem_of(layer);
    assert_ok(clutch_tune_lookup(context, &problem, &settings, NULL));
    return settings.trials;
}

static bool is_cached(clutch_context *context, size_t layer)
{
    clutch_program *program = test_program(context, &layers[layer]);
    assert_int_equal(test_probe(context, program)[0], 11 + layer);
    return clutch_program_get_info(program)->origin == CLUTCH_PROGRAM_CACHED;
}

/* Gives a context with an empty folder, which has imported the export. */
static clutch_context *hand_over(clutch_context *from, const clutch_export_desc *desc, size_t expected,
                                 const char *dir)
{
    clutch_bundle bundle = {0};
    size_t count = 0;
    assert_ok(clutch_context_export(from, desc, &bundle, &count));
    assert_int_equal(count, expected);
    clutch_context *to = context_in(dir, CLUTCH_CACHE_READ_ONLY);
    assert_fails(
        clutch_context_import(to, &(clutch_bundle){.data = bundle.data, .size = bundle.size - 1}, &count),
        CLUTCH_DAMAGED, "cut short");
    assert_false(is_tuned(to, 0));
    assert_ok(clutch_context_import(to, &bundle, &count));
    clutch_bundle_free(&bundle);
    assert_int_equal(count, expected);
    return to;
}

TEST(an_export_has_only_what_its_context_used)
{
    clutch_context *other = context_in("shared", CLUTCH_CACHE_ON);
    tune(other, 0);
    tune(other, 1);
    assert_ok(clutch_context_put_choice(other, "used", "ab", 2));
    assert_ok(clutch_context_put_choice(other, "unused", "cd", 2));
    assert_ok(clutch_context_flush_cache(other));

    char value[2];
    clutch_context *model = context_in("shared", CLUTCH_CACHE_ON);
    assert_true(is_cached(model, 0) && is_tuned(model, 0));
    assert_ok(clutch_context_get_choice(model, "used", value, sizeof value, NULL));
    clutch_context *next = hand_over(model, NULL, 3, "empty");
    assert_true(is_cached(next, 0) && is_tuned(next, 0));
    assert_false(is_cached(next, 1) || is_tuned(next, 1));
    assert_ok(clutch_context_get_choice(next, "used", value, sizeof value, NULL));
    assert_memory_equal(value, "ab", 2);
    assert_status(clutch_context_get_choice(next, "unused", value, sizeof value, NULL), CLUTCH_NOT_FOUND);
}

TEST(chosen_programs_are_exported_with_their_results_even_with_the_cache_off)
{
    clutch_context *context = context_in("off", CLUTCH_CACHE_OFF);
    tune(context, 0);
    tune(context, 1);
    clutch_program *chosen[] = {
        test_program(context, &layers[1]), test_program(context, &layers[1]),
        test_program(context, &(clutch_program_desc){.source = TEST_PROBE_SOURCE,
                                                     .options = "-D VALUE=sizeof(__TIME__)"})};
    /* The program, its result, and the list of sizes that seeds nearby ones. */
    clutch_context *next = hand_over(context, &(clutch_export_desc){chosen, COUNT_OF(chosen)}, 3, "empty");
    assert_true(is_cached(next, 1) && is_tuned(next, 1));
    assert_false(is_cached(next, 0) || is_tuned(next, 0));
}

TEST(a_choice_is_checked_and_limited)
{
    char value[8] = "";
    size_t size = 0;
    clutch_context *reader = context_in("cache", CLUTCH_CACHE_ON);
    clutch_context *writer = context_in("cache", CLUTCH_CACHE_ON);
    assert_fails(clutch_context_get_choice(reader, "../gemm", value, sizeof value, &size), CLUTCH_NOT_FOUND,
                 "../gemm");
    assert_ok(clutch_context_put_choice(writer, "../gemm", "tile 8", 7));
    assert_fails(clutch_context_get_choice(reader, "../gemm", value, 6, &size), CLUTCH_INVALID, "7 bytes");
    assert_int_equal(size, 7);
    assert_ok(clutch_context_get_choice(reader, "../gemm", value, sizeof value, &size));
    assert_string_equal(value, "tile 8");
    assert_fails(clutch_context_put_choice(writer, "large", value, CLUTCH_MAX_CHOICE_SIZE + 1),
                 CLUTCH_INVALID, "limit");

    const char *paths[4];
    for (size_t i = test_list_files("cache/tuning", paths, COUNT_OF(paths)); i--;) {
        char *bytes = test_read_file(paths[i], &size);
        bytes[size / 2] ^= 1;
        test_write_file(paths[i], bytes, size);
    }
    assert_status(
        clutch_context_get_choice(context_in("cache", CLUTCH_CACHE_ON), "../gemm", value, sizeof value, NULL),
        CLUTCH_NOT_FOUND);
}

TEST(asking_again_notices_a_new_source_a_changed_file_and_a_dropped_program)
{
    clutch_context *context = context_in("cache", CLUTCH_CACHE_ON);
    clutch_program *first = test_program(context, &layers[0]);
    assert_ptr_equal(test_program(context, &layers[0]), first);
    assert_ok(clutch_context_drop_program(context, first));
    assert_ptr_not_equal(test_program(context, &layers[0]), first);
    tune(context, 0);
    assert_true(is_tuned(context, 0));

    assert_ok(clutch_context_add_source(context, "value.h", "#include <outer.h>\n", 0));
    const clutch_program_desc desc = {.source_name = "probe.cl",
                                      .options = test_format("-I \"%s\"", test_scratch())};
    for (int value = 1; value < 3; value++) {
        test_write_text("outer.h", test_format("#define VALUE %d\n", value));
        assert_int_equal(test_probe(context, test_program(context, &desc))[0], value);
    }
    assert_ok(clutch_context_add_source(context, "outer.h", "#define VALUE 3\n", 0));
    assert_int_equal(test_probe(context, test_program(context, &layers[0]))[0], 3);
    assert_false(is_tuned(context, 0));
}
