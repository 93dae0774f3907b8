/* The parts of a launch, which recordings and the tuner share. */
#ifndef CLUTCH_LAUNCH_RUN_H
#define CLUTCH_LAUNCH_RUN_H

#include "launch/arguments.h"
#include "launch/grid.h"
#include "memory/pool.h"

/* Checks all but the arguments themselves. */
clutch_status clutch__launch_check(const clutch_context *context, const clutch_kernel *kernel,
                                   size_t arg_count, const clutch_launch *launch, clutch__grid *grid);

/* Puts the kernel and the label before the error. Returns `status`. */
clutch_status clutch__launch_blame(clutch_status status, const clutch_kernel *kernel,
                                   const clutch_launch *launch);

/* Queues a kernel whose arguments are bound, and then ends its command. */
cl_int clutch__launch_enqueue(clutch__command *command, const clutch_kernel *kernel,
                              const clutch__grid *grid);
clutch_status clutch__launch_end(clutch__command *command, cl_int error, const clutch_kernel *kernel,
                                 const char *label, const clutch__grid *grid);

#endif
