/* A recipe's programs on a real driver. */
#include "recipes.h"

#include <stdio.h>

TEST(a_recipe_builds_without_the_files_that_it_was_made_from)
{
    const char *header = test_write_text("kernels/value.h", "#define VALUE (BASE + 2)\n");
    const clutch_program_desc program = {
        .file = test_write_text("kernels/main.cl", "#include \"value.h\"\n" TEST_PROBE_SOURCE),
        .options = "-D BASE=40"};
    const char *path = save("recipe", &program, 1);
    assert_int_equal(remove(header), 0);
    assert_int_equal(remove(program.file), 0);

    clutch_context *context = fresh_context();
    clutch_batch *batch = begin(context, &(clutch_recipe){.file = path});
    assert_int_equal(finish(batch).compiled, 1);
    assert_int_equal(test_probe(context, program_at(batch, 0))[0], 42);
}
