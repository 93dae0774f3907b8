/* One kernel, used from many threads. */
#include "support/test.h"

enum { LAUNCHES = 100 };

typedef struct shared {
    clutch_context *context;
    clutch_kernel *kernel;
    bool own_queues;
} shared;

static shared make_shared(bool own_queues)
{
    return (shared){test_context(),
                    test_kernel("kernel void add(global int *sum, int step) { *sum += step; }", "add"),
                    own_queues};
}

static const char *add_up(size_t index, void *user)
{
    const shared *all = user;
    const int32_t step = (int32_t)index + 1;
    int32_t total = 0;
    clutch_queue *own = NULL;
    clutch_buffer *sum = NULL;
    clutch_status failed =
        clutch_buffer_create(all->context, &(clutch_buffer_desc){.size = 4, .data = &total}, &sum);
    if (!failed && all->own_queues)
        failed = clutch_queue_create(all->context, NULL, &own);
    clutch_queue *queue = own ? own : clutch_context_queue(all->context);
    for (int i = 0; i < LAUNCHES && !failed; i++)
        failed =
            clutch_run(queue, all->kernel, CLUTCH_ARGS(sum, step), &(clutch_launch){.global = clutch_1d(1)});
    if (!failed)
        failed = clutch_buffer_read(queue, sum, &total, sizeof total, NULL);
    clutch_buffer_release(sum);
    clutch_queue_release(own);
    if (failed)
        return clutch_last_error();
    return total == step * LAUNCHES ? NULL : "a launch ran with another thread's arguments";
}

TEST(thirty_short_lived_threads_take_turns)
{
    shared all = make_shared(false);
    for (int i = 0; i < 30; i++)
        test_run_threads(1, add_up, &all);
}

TEST(eight_threads_share_a_kernel_and_a_queue)
{
    test_skip_on("oclgrind", "it aborts when two threads run its queues at once");
    shared all = make_shared(false);
    test_run_threads(8, add_up, &all);
}

TEST(eight_threads_share_a_kernel_on_their_own_queues)
{
    test_skip_on("oclgrind", "it aborts when two threads run its queues at once");
    shared all = make_shared(true);
    test_run_threads(8, add_up, &all);
}
