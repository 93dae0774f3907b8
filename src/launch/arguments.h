/* Checks arguments against a kernel's signature, and hands them to the driver. */
#ifndef CLUTCH_LAUNCH_ARGUMENTS_H
#define CLUTCH_LAUNCH_ARGUMENTS_H

#include "program/kernel.h"

/* Checks one argument. The error names the argument, and the caller adds the kernel. */
clutch_status clutch__check_argument(const clutch_kernel *kernel, size_t index, const clutch_arg *arg);

/* The room that a checked vector's or struct's bytes take; 0 for the other kinds. */
size_t clutch__pointed_size(const clutch_arg *arg);

/* What clSetKernelArg takes for a checked argument. A vector of three must already have the room of four. */
const void *clutch__argument_bytes(const clutch_arg *arg, size_t *size);

/* Sets the arguments that differ from those that the driver's kernel holds. Hold the kernel's lock. With no
 * queue, the memory's use is not noted. */
clutch_status clutch__bind_arguments(clutch_kernel *kernel, clutch_queue *queue, const clutch_arg *args,
                                     size_t count);

/* Likewise for Arm's batch size modifier. */
clutch_status clutch__bind_batch_modifier(clutch_kernel *kernel, int32_t modifier);

/* Likewise for the SVM that the kernel reaches through stored pointers. */
clutch_status clutch__bind_reached(clutch_kernel *kernel, clutch_queue *queue, clutch_buffer *const *buffers,
                                   size_t count);

#endif
