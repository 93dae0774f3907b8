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
