/* Random transfers on buffers, against a copy that the host keeps. */
#include "rows.h"

#include <string.h>

enum { SIZE = 4099, STEPS = 400 };

typedef struct model {
    clutch_queue *queue;
    clutch_buffer *buffer;
    uint8_t *bytes;
} model;

static size_t row_count(const clutch_buffer_transfer *how)
{
    return how->rows ? how->rows : 1;
}

/* Often the first or the last place where the rows fit. */
static size_t random_offset(size_t size, size_t rows, size_t pitch, size_t unit)
{
    size_t last = (SIZE - size - (rows - 1) * (pitch ? pitch : size)) / unit;
    const size_t choices[] = {0, last, test_random_in(0, last), test_random_in(0, last)};
    return unit * choices[test_random_in(0, 3)];
}

static clutch_buffer_transfer random_transfer(size_t size, size_t unit)
{
    clutch_buffer_transfer how = {.rows = test_random_in(0, 4)};
    how.row_pitch = random_pitch(size, unit);
    how.offset = random_offset(size, row_count(&how), how.row_pitch, unit);
    random_timing(&how.blocking, &how.event);
    return how;
}

static void read_rows(const model *it)
{
    size_t size = test_random_in(1, 100);
    clutch_buffer_transfer how = random_transfer(size, 1);
    how.host_row_pitch = random_pitch(size, 1);
    uint8_t *host = test_alloc(SIZE);
    uint8_t *expected = test_alloc(SIZE);
    copy_rows(expected, how.host_row_pitch, it->bytes + how.offset, how.row_pitch, size, row_count(&how));
    assert_ok(clutch_buffer_read(it->queue, it->buffer, host, size, &how));
    settle(it->queue, how.blocking, how.event);
    assert_memory_equal(host, expected, SIZE);
}

static void write_rows(const model *it)
{
    size_t size = test_random_in(1, 100);
    clutch_buffer_transfer how = random_transfer(size, 1);
    how.host_row_pitch = random_pitch(size, 1);
    uint8_t *host = test_random_bytes(SIZE);
    copy_rows(it->bytes + how.offset, how.row_pitch, host, how.host_row_pitch, size, row_count(&how));
    assert_ok(clutch_buffer_write(it->queue, it->buffer, host, size, &how));
    settle(it->queue, how.blocking, how.event);
    memset(host, 0, SIZE);
}

static void copy_in(const model *it)
{
    size_t size = test_random_in(1, 100);
    clutch_buffer_transfer how = random_transfer(size, 1);
    how.source_row_pitch = random_pitch(size, 1);
    how.source_offset = random_offset(size, row_count(&how), how.source_row_pitch, 1);
    const uint8_t *source = test_random_bytes(SIZE);
    copy_rows(it->bytes + how.offset, how.row_pitch, source + how.source_offset, how.source_row_pitch, size,
              row_count(&how));
    assert_ok(clutch_buffer_copy(it->queue, it->buffer, test_buffer(SIZE, source), size, &how));
}

static void fill_rows(const model *it)
{
    size_t unit = (size_t)1 << test_random_in(0, 7);
    size_t size = unit * test_random_in(1, 4);
    clutch_buffer_transfer how = random_transfer(size, unit);
    uint8_t *pattern = test_random_bytes(unit);
    for (size_t row = 0; row < row_count(&how); row++)
        for (size_t i = 0; i < size; i++)
            it->bytes[how.offset + row * (how.row_pitch ? how.row_pitch : size) + i] = pattern[i % unit];
    assert_ok(clutch_buffer_fill(it->queue, it->buffer, pattern, unit, size, &how));
    memset(pattern, 0, unit);
}

static void map_bytes(const model *it)
{
    size_t size = test_random_in(1, 100);
    clutch_access mode = (clutch_access)test_random_in(CLUTCH_ACCESS_READ_WRITE, CLUTCH_ACCESS_OVERWRITE);
    clutch_buffer_transfer how = {.offset = random_offset(size, 1, 0, 1)};
    random_timing(&how.blocking, &how.event);
    void *host = NULL;
    assert_ok(clutch_buffer_map(it->queue, it->buffer, mode, size, &how, &host));
    settle(it->queue, how.blocking, how.event);
    if (mode != CLUTCH_ACCESS_OVERWRITE)
        assert_memory_equal(host, it->bytes + how.offset, size);
    if (mode != CLUTCH_ACCESS_READ)
        memcpy(host, memcpy(it->bytes + how.offset, test_random_bytes(size), size), size);
    how = (clutch_buffer_transfer){0};
    random_timing(&how.blocking, &how.event);
    assert_ok(clutch_buffer_unmap(it->queue, it->buffer, host, &how));
}

static void check_against_model(clutch_queue *queue, bool host_visible)
{
    static void (*const steps[])(const model *) = {read_rows, write_rows, copy_in, fill_rows, map_bytes};
    model it = {.queue = queue, .bytes = test_random_bytes(SIZE)};
    clutch_buffer_desc desc = {.size = SIZE, .data = it.bytes, .host_visible = host_visible};
    assert_ok(clutch_buffer_create(test_context(), &desc, &it.buffer));
    for (int step = 0; step < STEPS; step++) {
        size_t kind = test_random_in(0, COUNT_OF(steps) - 1);
        steps[kind](&it);
        uint8_t contents[SIZE];
        assert_ok(clutch_buffer_read(queue, it.buffer, contents, SIZE, NULL));
        if (memcmp(contents, it.bytes, SIZE) != 0)
            test_fail("the buffer differs from its model after step %d, of kind %zu", step, kind);
    }
    clutch_buffer_release(it.buffer);
}

TEST(a_device_buffer_matches_its_model)
{
    check_against_model(test_queue(), false);
}

TEST(a_host_visible_buffer_on_another_queue_matches_its_model)
{
    check_against_model(test_new_queue(), true);
}
