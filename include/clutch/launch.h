/* Launching a kernel. */
#ifndef CLUTCH_LAUNCH_H
#define CLUTCH_LAUNCH_H

#include <clutch/args.h>

CLUTCH_BEGIN_DECLARATIONS

/* Sizes in work-items. Make one with the functions below. Bare numbers, as in `.global = {3, 224, 224}`,
 * begin with `dimensions` and leave the last size 0, so a launch refuses them. It never grows. */
typedef struct clutch_range {
    size_t dimensions; /* 1 to 3; 0 means that the range is not set. */
    size_t size[3];
} clutch_range;

static inline clutch_range clutch_1d(size_t x)
{
    clutch_range range = {1, {x, 1, 1}};
    return range;
}

static inline clutch_range clutch_2d(size_t x, size_t y)
{
    clutch_range range = {2, {x, y, 1}};
    return range;
}

/* With a `z` of 0 the first size is 0 too, which tells an empty range from one that lacks a size. */
static inline clutch_range clutch_3d(size_t x, size_t y, size_t z)
{
    clutch_range range = {3, {z ? x : 0, y, z}};
    return range;
}

typedef struct clutch_launch {
    clutch_range global; /* With a size of 0 nothing runs, but the launch still waits and gives its event. */
    /* The work-group, with as many dimensions. Default: the kernel's required size, else the driver's choice
     * or the quirk default_group. */
    clutch_range local;
    size_t offset[3]; /* Added to each global id. */
    /* The kernel ignores ids past its data, so `global` may be rounded up to whole groups. */
    bool checks_bounds;
    /* From -31 to 31. Changes how many groups Mali hands to a core at once: usually each step doubles or
     * halves it. Other than 0, it needs CLUTCH_FEATURE_BATCH_MODIFIER. */
    int32_t batch_modifier;
    const char *label; /* Shown in errors and traces. Optional. */
    /* SVM buffers that the kernel reaches through stored pointers, rather than as arguments; at most 64. */
    clutch_buffer *const *reached;
    size_t reached_count;
    clutch_event *const *wait; /* Events that must be done first. */
    size_t wait_count;
    clutch_event **event; /* Receives an event for the launch. */
} clutch_launch;

/* Queues the kernel with all its arguments, and waits only where the queue has a max_in_flight. It allocates
 * nothing, unless it gives an event, waits for more than 16, is profiled, or takes memory to its fifth queue
 * or a later one. A wrong argument or an illegal size is CLUTCH_INVALID, and nothing runs. With NULL and 0
 * for the list, it takes the kernel's kept arguments; see clutch_kernel_set_args. */
CLUTCH_API clutch_status clutch_run_sized(clutch_queue *queue, clutch_kernel *kernel, const clutch_arg *args,
                                          size_t arg_count, const clutch_launch *launch, size_t launch_size);
static inline clutch_status clutch_run(clutch_queue *queue, clutch_kernel *kernel, const clutch_arg *args,
                                       size_t arg_count, const clutch_launch *launch)
{
    return clutch_run_sized(queue, kernel, args, arg_count, launch, sizeof *launch);
}

CLUTCH_END_DECLARATIONS

#endif
