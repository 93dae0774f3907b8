/* Queues and events. Work on one queue runs in order, unless it was made not to; events order the rest. The
 * library flushes a queue when another waits for one of its events. */
#ifndef CLUTCH_QUEUE_H
#define CLUTCH_QUEUE_H

#include <clutch/base.h>

CLUTCH_BEGIN_DECLARATIONS

/* A wish, which is dropped with a warning if the driver refuses it. */
typedef enum clutch_hint {
    CLUTCH_HINT_NONE,
    CLUTCH_HINT_LOW,
    CLUTCH_HINT_NORMAL,
    CLUTCH_HINT_HIGH,
} clutch_hint;

typedef struct clutch_queue_desc {
    bool out_of_order; /* Work is ordered by wait lists alone. CLUTCH_UNSUPPORTED if the device cannot. */
    const char *label; /* Shown in errors and traces. Optional. */
    /* Khronos's throttle and priority hints; high is full speed. Default: the context's, which alone can also
     * be Qualcomm's. */
    clutch_hint performance;
    clutch_hint priority;
    /* Launches between flushes. Default: the device's quirk. SIZE_MAX never flushes. */
    size_t flush_period;
    /* Launches that may be unfinished; past it a launch waits, unless a user event is open. Default: the
     * device's quirk. SIZE_MAX is no limit. */
    size_t max_in_flight;
    bool profile;    /* clutch_event_time works for its events, even if the context does not profile. */
    void *reserved_; /* Leave it NULL. A struct that may grow must not end in padding. */
} clutch_queue_desc;

CLUTCH_API clutch_status clutch_queue_create_sized(clutch_context *context, const clutch_queue_desc *desc,
                                                   size_t desc_size, clutch_queue **queue);
static inline clutch_status clutch_queue_create(clutch_context *context, const clutch_queue_desc *desc,
                                                clutch_queue **queue)
{
    return clutch_queue_create_sized(context, desc, sizeof *desc, queue);
}

CLUTCH_API void clutch_queue_retain(clutch_queue *queue);

/* Queued work still runs. */
CLUTCH_API void clutch_queue_release(clutch_queue *queue);

/* What is in force. */
typedef struct clutch_queue_info {
    bool profiled; /* Its work is timed. */
    bool out_of_order;
    clutch_hint performance; /* None if the driver lacks the hint or refused it. */
    clutch_hint priority;
    size_t flush_period;  /* SIZE_MAX for never. */
    size_t max_in_flight; /* SIZE_MAX for no limit. */
} clutch_queue_info;

CLUTCH_API const clutch_queue_info *clutch_queue_get_info(const clutch_queue *queue);

/* Sends queued work to the device, without waiting for it. */
CLUTCH_API clutch_status clutch_queue_flush(clutch_queue *queue);

/* Blocks until all queued work is done. */
CLUTCH_API clutch_status clutch_queue_finish(clutch_queue *queue);

/* Holds later work on the queue until all earlier work, and the events, are done. `event`, if not NULL,
 * receives an event for that moment. */
CLUTCH_API clutch_status clutch_queue_barrier(clutch_queue *queue, clutch_event *const *wait,
                                              size_t wait_count, clutch_event **event);

/* Makes an event that the host ends, with clutch_event_signal. If its last reference goes before that, it is
 * signalled, so that the work which waits for it does not hang. */
CLUTCH_API clutch_status clutch_event_create(clutch_context *context, clutch_event **event);

/* Ends an event made by clutch_event_create. Once only. */
CLUTCH_API clutch_status clutch_event_signal(clutch_event *event);

/* Blocks until the event's work is done, and fails if that work failed. */
CLUTCH_API clutch_status clutch_event_wait(clutch_event *event);

/* Never blocks, and makes sure that the work has been sent. Once `done` is true, its results may be used. */
CLUTCH_API clutch_status clutch_event_poll(clutch_event *event, bool *done);

CLUTCH_API void clutch_event_retain(clutch_event *event);
CLUTCH_API void clutch_event_release(clutch_event *event);

/* Whether a transfer waits for its work before it returns. */
typedef enum clutch_blocking {
    /* Reads, writes and maps block unless an event is asked for. Copies, fills and unmaps are only queued. */
    CLUTCH_BLOCK_DEFAULT,
    CLUTCH_BLOCK_ALWAYS,
    CLUTCH_BLOCK_NEVER, /* The host's memory is in use until the work is known to be done. */
} clutch_blocking;

CLUTCH_END_DECLARATIONS

#endif
