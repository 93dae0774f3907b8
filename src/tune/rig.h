/* Runs trials on copies of the caller's data: times them, and compares their output with the default's. */
#ifndef CLUTCH_TUNE_RIG_H
#define CLUTCH_TUNE_RIG_H

#include "context/queue.h"
#include "program/kernel.h"

#include <clutch/launch.h>

typedef struct clutch__rig {
    clutch_queue *queue;
    clutch_arg *args; /* The caller's, with copies in place of its memory. */
    size_t arg_count;
    struct clutch__operand *operands;
    size_t operand_count;
    char *scratch; /* As large as the largest. */
    double tolerance;
    bool by_host_clock;
} clutch__rig;

/* Copies the arguments and runs the default once, to learn its output. Close it either way. */
clutch_status clutch__rig_open(clutch__rig *rig, clutch_queue *callers, clutch_kernel *kernel,
                               const clutch_launch *launch, const clutch_arg *args, size_t arg_count,
                               double tolerance);
void clutch__rig_close(clutch__rig *rig);

enum { CLUTCH__MOST_RUNS = 8 };

/* The median nanoseconds of some runs. It fails if no time can be believed. */
clutch_status clutch__rig_time(clutch__rig *rig, clutch_kernel *kernel, const clutch_launch *launch,
                               size_t runs, uint64_t *time);

/* CLUTCH_INVALID if the output differs. */
clutch_status clutch__rig_verify(clutch__rig *rig, clutch_kernel *kernel, const clutch_launch *launch);

/* Sorts them. */
uint64_t clutch__median(uint64_t *times, size_t count);

#endif
