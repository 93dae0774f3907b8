/* Work to time, and its totals. */
#ifndef TEST_TRACE_WORK_H
#define TEST_TRACE_WORK_H

#include "phones/phones.h"

#include <string.h>

static inline void launch_many(clutch_queue *queue, clutch_kernel *kernel, size_t count, const char *label)
{
    for (size_t i = 0; i < count; i++)
        assert_ok(clutch_run(queue, kernel, CLUTCH_ARGS(0),
                             &(clutch_launch){.global = clutch_1d(1), .label = label}));
}

/* Launches the idle kernel on the context's queue, and waits. */
static inline void launch_and_finish(clutch_context *context, size_t count, const char *label)
{
    launch_many(clutch_context_queue(context), idle_kernel(context, 0), count, label);
    assert_ok(clutch_queue_finish(clutch_context_queue(context)));
}

typedef struct totals {
    clutch_profile_total rows[8];
    size_t count;
} totals;

static inline void keep_total(void *user, const clutch_profile_total *total)
{
    totals *all = user;
    assert_true(all->count < COUNT_OF(all->rows));
    all->rows[all->count] = *total;
    all->rows[all->count++].name = test_format("%s", total->name);
}

static inline totals totals_of(clutch_context *context, bool reset)
{
    totals all = {0};
    assert_ok(clutch_context_visit_totals(context, reset, keep_total, &all));
    return all;
}

#endif
