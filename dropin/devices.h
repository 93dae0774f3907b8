/* What the drop-in knows of the client's devices. */
#ifndef CLUTCH_DROPIN_DEVICES_H
#define CLUTCH_DROPIN_DEVICES_H

#include "program/program.h"

/* A context of the library's for each device, through which programs are loaded and saved as its own are. It
 * has a cache, but no OpenCL context or queue. NULL if the driver does not tell enough about the device. */
clutch_context *clutch__dropin_context(cl_device_id id);

void clutch__dropin_visit_contexts(void (*visit)(clutch_context *context));

/* Gives the number of a program's devices, or 0 if they are too many. */
cl_uint clutch__program_devices(cl_program program, cl_device_id devices[CLUTCH__MOST_PROGRAM_DEVICES]);

/* `count` if the list lacks the device. */
size_t clutch__device_index(const cl_device_id *devices, size_t count, cl_device_id device);

#endif
