/* What the pool reuses, and its figures. */
#include "blocks.h"

static void reuse(block_kind kind)
{
    clutch_context *context = open_pool(NULL);
    clutch_queue *queue = clutch_context_queue(context);
    for (uint8_t round = 0; round < 5; round++) {
        block memory = new_block(kind);
        fill_block(queue, memory, round, NULL);
        assert_filled(read_block(queue, memory, NULL, NULL), round);
        clutch_memory_stats used = pool_stats();
        assert_true(used.in_use == BYTES && used.in_use_count == 1 && !used.idle && !used.idle_count);
        release_block(memory);
        assert_ok(clutch_queue_finish(queue));
    }
    clutch_memory_stats stats = pool_stats();
    assert_true(stats.hits == 4 && stats.misses == 1 && stats.peak == BYTES);
    assert_true(stats.idle == BYTES && stats.idle_count == 1 && !stats.in_use && !stats.in_use_count);
    assert_ok(clutch_context_trim_memory(context, 0));
    assert_int_equal(pool_stats().idle, 0);
}

static void poison(block_kind kind)
{
    clutch_queue *queue =
        clutch_context_queue(open_pool(&(clutch_context_desc){.pool_mode = CLUTCH_POOL_POISON}));
    /* A block comes back only once the poison is in, which nothing can wait for. */
    while (!pool_stats().hits) {
        block memory = new_block(kind);
        if (pool_stats().hits)
            assert_filled(read_block(queue, memory, NULL, NULL), 0xFF);
        fill_block(queue, memory, 1, NULL);
        release_block(memory);
        assert_ok(clutch_queue_finish(queue));
        assert_true(pool_stats().misses < 10000);
    }
}

TEST(released_buffer_memory_is_reused_and_counted)
{
    reuse(BUFFER);
}

TEST(released_image_memory_is_reused_and_counted)
{
    reuse(IMAGE);
}

TEST(released_svm_memory_is_reused_and_counted)
{
    reuse(SVM);
}

TEST(released_buffer_memory_can_be_poisoned)
{
    poison(BUFFER);
}

TEST(released_image_memory_can_be_poisoned)
{
    poison(IMAGE);
}

TEST(released_svm_memory_can_be_poisoned)
{
    poison(SVM);
}

TEST(memory_of_another_kind_or_shape_is_not_reused)
{
    clutch_context *context = open_pool(NULL);
    const clutch_image_desc others[] = {
        {.width = SIDE - 1, .height = SIDE, .type = CLUTCH_U8},
        {.width = SIDE / 2, .height = 2 * (size_t)SIDE, .type = CLUTCH_U8},
        {.width = SIDE, .height = SIDE, .type = CLUTCH_I8},
        {.width = SIDE, .height = SIDE, .type = CLUTCH_U8, .host_visible = true},
        {.width = SIDE, .height = SIDE, .type = CLUTCH_U8, .unorm = true},
    };
    release_block(new_block(BUFFER));
    release_block(new_block(IMAGE));
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        clutch_image *image = NULL;
        assert_ok(clutch_image_create(context, &others[i], &image));
        assert_int_equal(pool_stats().in_use, others[i].width * others[i].height * 4);
        clutch_image_release(image);
    }
    assert_int_equal(pool_stats().hits, 0);
}

TEST(a_near_size_is_reused_and_keeps_its_own_bounds)
{
    clutch_queue *queue = clutch_context_queue(open_pool(NULL));
    clutch_buffer_release(new_buffer(BYTES));
    clutch_buffer *buffer = new_buffer(BYTES - 1);
    assert_int_equal(pool_stats().hits, 1);
    assert_int_equal(clutch_buffer_get_info(buffer)->size, BYTES - 1);
    assert_fails(clutch_buffer_read(queue, buffer, test_alloc(BYTES), BYTES, NULL), CLUTCH_INVALID, "1023");
    clutch_buffer_release(buffer);
}

TEST(a_pool_that_is_off_counts_exactly_and_keeps_nothing)
{
    open_pool(&(clutch_context_desc){.pool_mode = CLUTCH_POOL_OFF});
    clutch_buffer_release(new_buffer(BYTES - 1));
    assert_int_equal(pool_stats().peak, BYTES - 1);
    assert_int_equal(pool_stats().idle_count, 0);
}

TEST(a_trim_frees_the_oldest_first)
{
    clutch_context *context = open_pool(NULL);
    for (size_t size = KIB; size <= 4 * (size_t)KIB; size *= 2)
        clutch_buffer_release(new_buffer(size));
    assert_ok(clutch_context_trim_memory(context, 5 * (size_t)KIB));
    assert_int_equal(pool_stats().idle, 4 * KIB);
}

TEST(a_budget_frees_idle_memory_and_then_refuses)
{
    clutch_context *context = open_pool(&(clutch_context_desc){.memory_budget = 10000});
    clutch_buffer *refused = NULL;
    clutch_buffer_release(new_buffer(4096));
    clutch_buffer *large = new_buffer(8192);
    assert_int_equal(pool_stats().idle, 0);
    assert_fails(clutch_buffer_create(context, &(clutch_buffer_desc){.size = 1809}, &refused),
                 CLUTCH_OUT_OF_DEVICE_MEMORY, "1809", "10000", "8192");
    for (int i = 0; i < 3; i++)
        clutch_buffer_release(new_buffer(1808));
    assert_int_equal(pool_stats().peak, 10000);
    assert_int_equal(pool_stats().hits, 2);
    clutch_buffer_release(large);
}
