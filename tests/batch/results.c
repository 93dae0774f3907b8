/* What workers compile on a real driver gives the right results. */
#include "batches.h"

#include <string.h>

/* Keeps the batch's own thread back, until the worker has had a turn or is lost. */
static bool yield_to_worker(void *user, size_t done, size_t total)
{
    (void)done, (void)total;
    const _Atomic bool *worker_had_turn = user;
    while (!*worker_had_turn)
        test_sleep_ms(2);
    return true;
}

static void watch_worker(void *user, clutch_log_level level, const char *message)
{
    if (level == CLUTCH_LOG_WARN || strstr(message, "had a worker compile"))
        *(_Atomic bool *)user = true;
}

TEST(programs_from_a_worker_give_their_own_values)
{
    /* A worker starts only for work that outlasts the opening of its context, which is slow on a GPU. */
    const size_t count = test_device()->kind == CLUTCH_DEVICE_CPU ? 6 : 96;
    static _Atomic bool worker_had_turn;
    require_two_processors();
    clutch_context *context =
        test_new_context(&(clutch_context_desc){.cache = test_cache(NULL, CLUTCH_CACHE_OFF),
                                                .log = watch_worker,
                                                .log_user = (void *)&worker_had_turn,
                                                .log_level = CLUTCH_LOG_DEBUG});
    const clutch_batch_desc desc = {.processes = 1,
                                    .worker = WORKER,
                                    .progress = yield_to_worker,
                                    .progress_user = (void *)&worker_had_turn};
    clutch_batch *batch = new_batch(context, probes(count), count, &desc);
    assert_ok(clutch_batch_wait(batch));
    assert_in_range(test_cache_stats(context).by_workers, 1, count);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(test_probe(context, program_at(batch, i))[0], i);
}
