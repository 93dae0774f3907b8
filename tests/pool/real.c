/* Chooses the real driver, and shows what it gets by default. */
#include "blocks.h"

#include <string.h>

void choose_driver(void)
{
    test_context();
}

TEST(the_pool_is_on_by_default_except_under_oclgrind)
{
    clutch_context *context = test_context();
    bool checks = strcmp(clutch_device_get_identity(clutch_context_device(context))->driver, "oclgrind") == 0;
    clutch_buffer *buffer = NULL;
    clutch_memory_stats stats;
    assert_ok(clutch_buffer_create(context, &(clutch_buffer_desc){.size = BYTES - 1}, &buffer));
    clutch_buffer_release(buffer);
    assert_ok(clutch_context_memory_stats(context, &stats));
    assert_int_equal(stats.idle, checks ? 0 : BYTES);
    assert_int_equal(stats.peak, checks ? BYTES - 1 : BYTES);
}
