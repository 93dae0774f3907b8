/* Saving a program while its kernels run. */
#include "support/test.h"

TEST(a_kernel_with_a_required_group_may_run_while_it_is_saved)
{
    static const char source[] =
        "__attribute__((reqd_work_group_size(1, 1, 1))) kernel void spin(global uint *x, uint n)"
        "{ uint v = x[0]; for (uint i = 0; i < n; i++) v = v * v + i; x[0] = v; x[1]++; }";
    enum { LAUNCHES = 10, TURNS = 10000000 };
    test_skip_on("oclgrind", "it runs nothing until it is waited for");
    test_skip_on("rusticl", "llvmpipe cuts long loops short");
    test_use_private_driver_cache();
    clutch_kernel *kernel = NULL;
    assert_ok(clutch_kernel_create(test_context(), &(clutch_kernel_desc){.name = "spin", .source = source},
                                   &kernel));
    clutch_buffer *buffer = test_buffer(8, (uint32_t[2]){0});
    const clutch_launch once = {.global = clutch_1d(1)};
    assert_ok(clutch_run(test_queue(), kernel, CLUTCH_ARGS(buffer, 1), &once));
    assert_ok(clutch_queue_finish(test_queue()));
    for (int i = 0; i < LAUNCHES; i++)
        assert_ok(clutch_run(test_queue(), kernel, CLUTCH_ARGS(buffer, TURNS), &once));
    assert_ok(clutch_queue_flush(test_queue()));
    assert_ok(clutch_context_flush_cache(test_context()));
    assert_int_equal(((uint32_t *)test_contents(buffer))[1], LAUNCHES + 1);
    clutch_kernel_release(kernel);

    clutch_context *second = test_new_context(NULL);
    clutch_program *cached = test_program(second, &(clutch_program_desc){.source = source});
    assert_int_equal(clutch_program_get_info(cached)->origin, CLUTCH_PROGRAM_CACHED);
}

/* PoCL compiles again for a binary, and aborts if that replaces the code of a running kernel. */
TEST(a_binary_may_be_asked_for_while_its_kernel_runs)
{
    test_skip_on("oclgrind", "the kernel would run for minutes");
    test_use_private_driver_cache();
    clutch_context *context =
        test_new_context(&(clutch_context_desc){.cache = test_cache(NULL, CLUTCH_CACHE_OFF)});
    clutch_queue *queue = clutch_context_queue(context);
    clutch_program *program = test_program(
        context,
        &(clutch_program_desc){.source = "kernel __attribute__((reqd_work_group_size(32, 1, 1))) void "
                                         "count(global volatile int *x) {\n"
                                         "    for (int i = 0; i < 20000; i++) x[get_global_id(0)]++;\n}"});
    clutch_kernel *kernel = test_kernel_of(context, program, "count");
    enum { ITEMS = 1024, LAUNCHES = 100 };
    int32_t *counts = test_alloc(ITEMS * sizeof *counts);
    clutch_buffer *buffer = NULL;
    assert_ok(clutch_buffer_create(
        context, &(clutch_buffer_desc){.size = ITEMS * sizeof *counts, .data = counts}, &buffer));
    for (int i = 0; i < LAUNCHES; i++) {
        assert_ok(
            clutch_run(queue, kernel, CLUTCH_ARGS(buffer), &(clutch_launch){.global = clutch_1d(ITEMS)}));
        assert_ok(i ? clutch_queue_flush(queue) : clutch_queue_finish(queue));
    }
    clutch_program_desc again = {0};
    assert_ok(clutch_program_binary(program, &again.binary, &again.size));
    assert_ok(clutch_buffer_read(queue, buffer, counts, ITEMS * sizeof *counts, NULL));
    clutch_buffer_release(buffer);
    assert_int_equal(counts[ITEMS - 1], LAUNCHES * 20000);
    assert_int_equal(
        clutch_kernel_get_info(test_kernel_of(context, test_program(context, &again), "count"))->arg_count,
        1);
}
