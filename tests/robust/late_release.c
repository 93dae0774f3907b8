/* A context that ends while the process exits, as one in a C++ static does. */
#include "fake/client.h"

#include <stdio.h>
#include <stdlib.h>

static const fake_controls *fake;
static clutch_context *context;

static void release_context(void)
{
    const uint64_t before = fake ? fake->calls("clGetProgramInfo") : 0;
    clutch_context_release(context);
    if (fake && fake->calls("clGetProgramInfo") != before)
        fputs("a binary was fetched\n", stderr);
    fputs("released\n", stderr);
}

static void compile_and_run(void)
{
    const clutch_kernel_desc desc = {.name = "probe", .source = TEST_PROBE_SOURCE, .options = "-D VALUE=1"};
    clutch_kernel *kernel = NULL;
    clutch_buffer *buffer = NULL;
    assert_ok(clutch_context_create(&(clutch_context_desc){.quirks = "save_in_background=1"}, &context));
    assert_ok(clutch_kernel_create(context, &desc, &kernel));
    assert_ok(clutch_buffer_create(context, &(clutch_buffer_desc){.size = 256}, &buffer));
    clutch_queue *queue = clutch_context_queue(context);
    assert_ok(clutch_run(queue, kernel, CLUTCH_ARGS(buffer), &(clutch_launch){.global = clutch_1d(1)}));
    assert_ok(clutch_queue_finish(queue));
    clutch_buffer_release(buffer);
    clutch_kernel_release(kernel);
}

TEST_CHILD(add_the_handler_first)
{
    fake = fake_use(FAKE_LIBRARY, "mali-g78");
    assert_int_equal(atexit(release_context), 0);
    compile_and_run();
    exit(EXIT_SUCCESS);
}

/* As a static whose constructor compiles. */
TEST_CHILD(add_the_handler_last)
{
    fake = fake_use(FAKE_LIBRARY, "mali-g78");
    compile_and_run();
    assert_int_equal(atexit(release_context), 0);
    exit(EXIT_SUCCESS);
}

TEST(a_release_at_exit_fetches_no_binary)
{
    assert_string_equal(test_run_child("add_the_handler_first")->errors, "released\n");
}

TEST(nor_does_one_whose_handler_came_after_the_compile)
{
#ifndef __GLIBC__
    test_skip("only glibc lets the library get ahead of a later handler");
#endif
    assert_string_equal(test_run_child("add_the_handler_last")->errors, "released\n");
}
