/* Arguments that the caller sets one at a time, and that the kernel keeps.
 *
 * Each goes to the driver as it is set. So a launch with no list has nothing to do, unless it is the first on
 * its queue since a change, or a launch with a list has come between. */
#ifndef CLUTCH_LAUNCH_KEPT_H
#define CLUTCH_LAUNCH_KEPT_H

#include "context/queue.h"
#include "program/kernel.h"

/* Whether a call that was given this list is to use the kept arguments. */
static inline bool clutch__uses_kept(const clutch_kernel *kernel, size_t arg_count)
{
    return !arg_count && kernel->info.arg_count;
}

clutch_status clutch__kept_prepare(clutch_kernel *kernel, clutch_queue *queue);

/* Readies the kept arguments for a launch. Hold the kernel's lock. */
static inline clutch_status clutch__kept_bind(clutch_kernel *kernel, clutch_queue *queue)
{
    return kernel->kept_ready_on == clutch__usage_serial(&queue->usage) ? CLUTCH_OK
                                                                        : clutch__kept_prepare(kernel, queue);
}

/* Copies them all as they are now, for clutch__arguments_free. It fails if any is unset. */
clutch_status clutch__kept_copy(clutch_kernel *kernel, clutch_arg **args);

#endif
