/* A real driver's clock, lined up with the host's. */
#include "reader.h"

TEST(device_work_lies_between_its_call_and_the_end_of_its_wait)
{
    clutch_context *context = traced_context();
    clutch_queue *queue = clutch_context_queue(context);
    if (!clutch_queue_get_info(queue)->profiled)
        test_skip("this driver's queues are not timed");
    clutch_event **event = test_event_slot();
    clutch_launch launch = {.global = clutch_1d(1), .label = "first", .event = event};
    uint64_t time = 0;
    assert_ok(clutch_run(queue, idle_kernel(context, 0), CLUTCH_ARGS(0), &launch));
    clutch_status status = clutch_event_time(*event, &time);
    if (status == CLUTCH_DRIVER_ERROR)
        test_skip("%s", clutch_last_error());
    assert_ok(status);

    span work = find_span("kernel", "first");
    assert_int_equal(work.count, 1);
    assert_int_equal(totals_of(context, false).rows[0].total, time);
    assert_true(work.start >= find_span("queue", "idle").start);
    /* The two clocks may run at slightly different rates. */
    span wait = find_span("wait", "event");
    assert_true(work.end <= wait.end + (wait.end - wait.start) / 100);
}
