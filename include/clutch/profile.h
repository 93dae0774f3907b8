/* Time on the device. It needs `profile` or `trace_file` in clutch_context_desc, or $CLUTCH_TRACE. Times are
 * gathered from the working queues as work ends, with no wait and in bounded memory. */
#ifndef CLUTCH_PROFILE_H
#define CLUTCH_PROFILE_H

#include <clutch/base.h>

CLUTCH_BEGIN_DECLARATIONS

/* Waits for the event, and gives the nanoseconds that its work ran on the device. Timestamps that cannot be
 * right are CLUTCH_DRIVER_ERROR. */
CLUTCH_API clutch_status clutch_event_time(clutch_event *event, uint64_t *nanoseconds);

/* It lives for one call of the visitor, and later releases may lengthen it. Times are nanoseconds. */
typedef struct clutch_profile_total {
    uint64_t count; /* Of the runs that were timed. */
    uint64_t total;
    uint64_t least;
    uint64_t most;
    /* Runs left out: their timestamps were impossible, or over 4,096 were unfinished at once. */
    uint64_t untimed;
    const char *name; /* A kernel's, or a kind of transfer, such as "reading buffer". */
    bool is_kernel;
} clutch_profile_total;

typedef void (*clutch_profile_total_fn)(void *user, const clutch_profile_total *total);

/* Shows the totals of the work that has ended, the costliest first; with `reset`, they then start afresh. It
 * also brings the trace file up to date, as does every wait. `visit` may be NULL. */
CLUTCH_API clutch_status clutch_context_visit_totals(clutch_context *context, bool reset,
                                                     clutch_profile_total_fn visit, void *user);

CLUTCH_END_DECLARATIONS

#endif
