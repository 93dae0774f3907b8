/* What the tests of this folder share. */
#ifndef TEST_TRANSFERS_H
#define TEST_TRANSFERS_H

#include "support/test.h"

#include <string.h>

#define MIB ((size_t)1 << 20)

/* Enough for three lanes, and no whole number of chunks. */
#define LARGE (17 * MIB + 5)

typedef struct rig {
    clutch_context *context;
    clutch_queue *queue;
    clutch_buffer *buffer; /* Of LARGE bytes, as are the next two. */
    unsigned char *sent;
    unsigned char *received;
} rig;

static inline void release_buffer(void *buffer)
{
    clutch_buffer_release(buffer);
}

static inline rig rig_for(const clutch_context_desc *desc)
{
    /* A prime, so that no two chunks hold the same bytes. */
    enum { PERIOD = 65521 };
    rig made = {.context = test_new_context(desc), .sent = test_alloc(LARGE), .received = test_alloc(LARGE)};
    made.queue = clutch_context_queue(made.context);
    assert_ok(clutch_buffer_create(made.context, &(clutch_buffer_desc){.size = LARGE}, &made.buffer));
    test_defer(release_buffer, made.buffer);
    const void *noise = test_random_bytes(PERIOD);
    for (size_t at = 0; at < LARGE; at += PERIOD)
        memcpy(made.sent + at, noise, LARGE - at < PERIOD ? LARGE - at : PERIOD);
    return made;
}

/* One that stages from 1 KiB on any device. */
static inline rig staging_rig(uint32_t threads)
{
    return rig_for(&(clutch_context_desc){.quirks = "stage_from_kib=1", .transfer_threads = threads});
}

static inline uint64_t staged(const rig *self)
{
    clutch_memory_stats stats;
    assert_ok(clutch_context_memory_stats(self->context, &stats));
    return stats.staged;
}

static inline void assert_holds(const rig *self, const void *expected)
{
    memset(self->received, 0, LARGE);
    assert_ok(clutch_buffer_read(self->queue, self->buffer, self->received, LARGE, NULL));
    assert_int_equal(memcmp(self->received, expected, LARGE), 0);
}

static inline void round_trip(const rig *self)
{
    assert_ok(clutch_buffer_write(self->queue, self->buffer, self->sent, LARGE, NULL));
    assert_holds(self, self->sent);
}

#endif
