/* What the tests of this folder share. */
#ifndef TEST_PHONES_H
#define TEST_PHONES_H

#include "fake/client.h"

#define IDLE_SOURCE "kernel void idle(int unused) {}"

static inline clutch_kernel *idle_kernel(clutch_context *context, uint32_t flags)
{
    clutch_program_desc desc = {.source = IDLE_SOURCE, .flags = flags};
    return test_kernel_of(context, test_program(context, &desc), "idle");
}

/* Launches that kernel, and returns what the driver saw. */
static inline const fake_launch *launch_idle(const fake_controls *fake, clutch_queue *queue,
                                             clutch_kernel *kernel, const clutch_launch *launch)
{
    static fake_launch seen;
    assert_ok(clutch_run(queue, kernel, CLUTCH_ARGS(0), launch));
    fake->last_launch(&seen);
    return &seen;
}

static inline void release_queue(void *queue)
{
    clutch_queue_release(queue);
}

static inline clutch_queue *new_queue(clutch_context *context, const clutch_queue_desc *desc)
{
    clutch_queue *queue = NULL;
    assert_ok(clutch_queue_create(context, desc, &queue));
    test_defer(release_queue, queue);
    return queue;
}

#endif
