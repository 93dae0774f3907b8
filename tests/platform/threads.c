/* Each system's locks and renames, with threads that all want the same program. */
#include "fake/client.h"

enum { THREADS = 8 };

/* With no context to share, a thread opens its own. */
static const char *build(size_t index, void *shared)
{
    (void)index;
    clutch_context *own = NULL;
    clutch_program *program = NULL;
    clutch_status failed = shared ? CLUTCH_OK : clutch_context_create(NULL, &own);
    if (!failed)
        failed = clutch_program_create(shared ? shared : own,
                                       &(clutch_program_desc){.source = "kernel void idle() {}"}, &program);
    clutch_program_release(program);
    clutch_context_release(own);
    return failed ? clutch_last_error() : NULL;
}

TEST(threads_on_one_context_wait_for_one_build)
{
    fake_use(FAKE_LIBRARY, "mali-g78")->set("build_ms=50");
    test_run_threads(THREADS, build, test_context());
    clutch_cache_stats stats = test_cache_stats(test_context());
    assert_int_equal(stats.misses, 1);
    assert_int_equal(stats.hits, 0);
}

TEST(contexts_that_store_one_entry_at_once_leave_it_whole)
{
    fake_use(FAKE_LIBRARY, "mali-g78")->set("build_ms=50");
    test_run_threads(THREADS, build, NULL);
    assert_null(build(0, test_context()));
    assert_int_equal(test_cache_stats(test_context()).hits, 1);
}
