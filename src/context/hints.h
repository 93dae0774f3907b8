/* Hints, which a driver may list and then refuse. */
#ifndef CLUTCH_CONTEXT_HINTS_H
#define CLUTCH_CONTEXT_HINTS_H

#include "context/context.h"

/* Makes the OpenCL context, with those of Qualcomm's hints that the driver accepts, and Arm's printf. */
clutch_status clutch__create_context_handle(clutch_context *context);

/* Makes the queue's handle, with those of Khronos's hints that the driver accepts, and notes which apply. */
clutch_status clutch__create_queue_handle(clutch_queue *queue, const clutch_queue_desc *desc);

clutch_status clutch__check_hints(clutch_hint performance, clutch_hint priority);

#endif
