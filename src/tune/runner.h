/* Runs trials on copies of the caller's data, and times them. */
#ifndef CLUTCH_TUNE_RUNNER_H
#define CLUTCH_TUNE_RUNNER_H

#include "tune/copies.h"

#include <clutch/launch.h>

typedef struct clutch__runner {
    clutch_queue *queue; /* The context's queue for trials, which it lends. */
    clutch__copies copies;
    /* For each copy that a launch changes, how it starts. With none of these, the caller's own memory is
     * that. */
    clutch_arg *starts;
    clutch_arg *args; /* For the next launch: the copies' arguments, which the problem may adjust. */
    bool by_host_clock;
} clutch__runner;

/* Waits for the caller's queue. Close it either way. */
clutch_status clutch__runner_open(clutch__runner *runner, clutch_queue *callers, const clutch_kernel *kernel,
                                  const clutch_arg *args, bool for_timing);

/* Fails for a kernel whose trials could change something that has no copy. */
clutch_status clutch__check_contained(const clutch_kernel *kernel);

void clutch__runner_close(clutch__runner *runner);

enum { CLUTCH__MOST_RUNS = 16 };

/* Gives the nanoseconds of each launch, or 0 where the driver's cannot be believed. */
clutch_status clutch__runner_time_each(clutch__runner *runner, clutch_kernel *kernel,
                                       const clutch_launch *launches, size_t count, uint64_t *times);

/* The median nanoseconds of some runs. CLUTCH_DRIVER_ERROR if no time can be believed. */
clutch_status clutch__runner_time(clutch__runner *runner, clutch_kernel *kernel, const clutch_launch *launch,
                                  size_t runs, uint64_t *time);

/* Sorts them. */
uint64_t clutch__median(uint64_t *times, size_t count);

#endif
