/* Threads share one pool, and never a block. */
#include "fake/client.h"

#include <string.h>

enum { THREADS = 6, ROUNDS = 300, LARGEST = 512 };

static const char *use_once(clutch_context *context, clutch_queue *queue, uint8_t mark, size_t round)
{
    uint8_t expected[LARGEST];
    uint8_t seen[LARGEST];
    clutch_buffer *buffer = NULL;
    clutch_buffer_desc desc = {.size = LARGEST >> round % 3,
                               .svm = round % 4 ? CLUTCH_SVM_NONE : CLUTCH_SVM_COARSE};
    memset(expected, mark, sizeof expected);
    /* The last fill is still queued at the release, and would spoil another thread's bytes. */
    bool failed = clutch_buffer_create(context, &desc, &buffer) ||
                  clutch_buffer_write(queue, buffer, expected, desc.size, NULL) ||
                  clutch_buffer_read(queue, buffer, seen, desc.size, NULL) ||
                  clutch_buffer_fill(queue, buffer, &mark, 1, desc.size, NULL);
    clutch_buffer_release(buffer);
    if (failed || (round % 64 == 0 && clutch_context_trim_memory(context, 0)))
        return clutch_last_error();
    return memcmp(seen, expected, desc.size) == 0 ? NULL : "another thread's bytes were read";
}

/* Half way, some threads move to queues of their own. */
static const char *churn(size_t index, void *context)
{
    clutch_queue *own = NULL;
    const char *problem = NULL;
    for (size_t round = 0; round < ROUNDS && !problem; round++) {
        if (round == ROUNDS / 2 && index % 2 && clutch_queue_create(context, NULL, &own))
            return clutch_last_error();
        problem = use_once(context, own ? own : clutch_context_queue(context), (uint8_t)index, round);
    }
    clutch_queue_release(own);
    return problem;
}

TEST(threads_share_a_pool_and_never_a_block)
{
    fake_use(FAKE_LIBRARY, "integrated");
    clutch_context *context = test_new_context(&(clutch_context_desc){.pool_max_count = 8});
    clutch_memory_stats stats;
    test_run_threads(THREADS, churn, context);
    assert_ok(clutch_context_memory_stats(context, &stats));
    assert_int_equal(stats.hits + stats.misses, THREADS * ROUNDS);
    assert_true(stats.hits && !stats.in_use && !stats.in_use_count && stats.idle_count <= 8);
}
