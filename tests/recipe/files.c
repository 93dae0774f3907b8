/* A recipe's file: what goes into it, damage, limits, and the format as it was released. */
#include "recipes.h"

#include "recipe/format.h"

static size_t size_of(const char *path)
{
    size_t size = 0;
    test_read_file(path, &size);
    return size;
}

TEST(later_runs_add_only_what_is_new_and_each_text_is_kept_once)
{
    enum { HEADER_SIZE = 20000, PROGRAMS = 10 };
    fake_use(FAKE_LIBRARY, "mali-g78");
    test_write_text("large.h", test_format("//%*s\n", HEADER_SIZE, "end"));
    clutch_program_desc *programs = probes(PROGRAMS);
    for (size_t i = 0; i < PROGRAMS; i++) {
        programs[i].source = NULL;
        programs[i].file =
            test_write_text(test_format("%zu.cl", i), "#include \"large.h\"\n" TEST_PROBE_SOURCE);
    }
    const char *path = save("recipe", programs, 2);
    size_t size = size_of(path);
    programs[0].label = "another name";
    assert_int_equal(size_of(save("recipe", programs, 2)), size);
    assert_int_equal(programs_in(save("recipe", programs, PROGRAMS)), PROGRAMS);
    assert_in_range(size_of(path), HEADER_SIZE, 2 * HEADER_SIZE);
}

TEST(a_recipe_must_be_asked_for_before_the_first_build)
{
    fake_use(FAKE_LIBRARY, "mali-g78");
    test_program(test_context(), probes(1));
    assert_fails(clutch_context_save_recipe(test_context(), test_path("recipe")), CLUTCH_INVALID, "first");
}

enum { WRITERS = 4, EACH = 8 };
static clutch_context *writers[WRITERS];

static const char *build_share(size_t index, void *user)
{
    const clutch_program_desc *programs = user;
    /* Each share overlaps the next. */
    for (size_t i = index * EACH; i < (index + 2) * EACH; i++) {
        clutch_program *program = NULL;
        if (clutch_program_create(writers[index], &programs[i], &program))
            return clutch_last_error();
        clutch_program_release(program);
    }
    return NULL;
}

TEST(writers_that_share_a_file_lose_nothing_and_repeat_nothing)
{
    const size_t count = (size_t)(WRITERS + 1) * EACH;
    fake_use(FAKE_LIBRARY, "mali-g78");
    for (size_t i = 0; i < WRITERS; i++) {
        writers[i] = fresh_context();
        assert_ok(clutch_context_save_recipe(writers[i], test_path("recipe")));
    }
    test_run_threads(WRITERS, build_share, probes(count));
    assert_int_equal(programs_in(test_path("recipe")), count);
}

TEST(each_cut_and_each_changed_byte_is_refused)
{
    fake_use(FAKE_LIBRARY, "mali-g78");
    size_t size = 0;
    char *bytes = test_read_file(save("recipe", probes(2), 2), &size);
    for (size_t i = 0; i < size; i++) {
        assert_fails(clutch_recipe_check(&(clutch_recipe){.data = bytes, .size = i}, NULL), CLUTCH_DAMAGED,
                     "cut short");
        bytes[i] ^= 1;
        assert_int_not_equal(clutch_recipe_check(&(clutch_recipe){.data = bytes, .size = size}, NULL),
                             CLUTCH_OK);
        bytes[i] ^= 1;
    }
}

TEST(a_damaged_file_is_left_as_it_is_and_a_killed_writers_tail_is_written_over)
{
    fake_use(FAKE_LIBRARY, "mali-g78");
    size_t size = 0;
    char *bytes = test_read_file(save("recipe", probes(1), 1), &size);
    test_write_file("recipe", bytes, size + 1);
    assert_int_equal(programs_in(save("recipe", probes(2), 2)), 2);

    bytes[size - 2] ^= 1;
    const char *path = test_write_file("damaged", bytes, size);
    assert_fails(clutch_context_save_recipe(fresh_context(), path), CLUTCH_DAMAGED, "damaged\"", "checksum");
    assert_memory_equal(test_read_file(path, NULL), bytes, size);
}

/* Checks a recipe of one text, and of programs that each repeat it. */
static clutch_status check_made_up(size_t text_size, size_t repeats, size_t programs)
{
    clutch__text program = {0};
    clutch__text fields = {0};
    clutch__text whole = {0};
    clutch__put_field(&program, CLUTCH__ITEM_INPUT, test_alloc(4 * repeats), 4 * repeats);
    clutch__put_field(&fields, CLUTCH__RECIPE_TEXT, test_alloc(text_size), text_size);
    for (size_t i = 0; i < programs; i++)
        clutch__put_field(&fields, CLUTCH__RECIPE_PROGRAM, program.data, program.size);
    clutch__recipe_header header = clutch__recipe_empty();
    clutch__recipe_extend(&header, clutch__bytes_of(fields.data, fields.size));
    clutch__recipe_header_encode(&header, &whole);
    clutch__text_append(&whole, fields.data, fields.size);
    clutch_status status =
        clutch_recipe_check(&(clutch_recipe){.data = whole.data, .size = whole.size}, NULL);
    clutch__text_free(&program);
    clutch__text_free(&fields);
    clutch__text_free(&whole);
    return status;
}

TEST(a_recipe_past_a_limit_is_refused_before_anything_is_put_together)
{
    assert_ok(check_made_up(1, 1, 65536));
    assert_fails(check_made_up(1, 1, 65537), CLUTCH_INVALID, "65536 programs");
    assert_fails(check_made_up(1 << 20, 1025, 1), CLUTCH_INVALID, "1073741824 bytes");
}

TEST(the_sample_of_format_1_is_read_and_is_written_alike)
{
    fake_use(FAKE_LIBRARY, "mali-g78");
    clutch_program_desc *programs = probes(2);
    programs[1].precision = CLUTCH_PRECISION_FLOAT;
    programs[1].flags = CLUTCH_BUILD_FAST_MATH;
    size_t size = 0;
    const char *written = test_read_file(save("recipe", programs, 2), &size);
    assert_int_equal(size_of(SAMPLES "/format-1.recipe"), size);
    assert_memory_equal(test_read_file(SAMPLES "/format-1.recipe", NULL), written, size);

    clutch_context *context = fresh_context();
    clutch_batch *batch = begin(context, &(clutch_recipe){.file = SAMPLES "/format-1.recipe"});
    assert_int_equal(finish(batch).compiled, 2);
    assert_ptr_equal(test_program(context, &programs[1]), program_at(batch, 1));
}
