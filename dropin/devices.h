/* What the drop-in knows of the client's devices. */
#ifndef CLUTCH_DROPIN_DEVICES_H
#define CLUTCH_DROPIN_DEVICES_H

#include "context/context.h"

/* A context of the library's for each device, through which programs are loaded and saved as its own are. It
 * has a cache, but no OpenCL context or queue. NULL if the driver does not tell enough about the device. */
clutch_context *clutch__dropin_context(cl_device_id id);

void clutch__dropin_visit_contexts(void (*visit)(clutch_context *context));

/* NULL unless the program has exactly one device. */
cl_device_id clutch__only_device(cl_program program);

#endif
