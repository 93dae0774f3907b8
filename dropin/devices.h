/* What the drop-in knows of the client's devices. */
#ifndef CLUTCH_DROPIN_DEVICES_H
#define CLUTCH_DROPIN_DEVICES_H

#include "source/key.h"

/* NULL if the driver does not tell enough about the device. */
const clutch_device *clutch__dropin_device(cl_device_id id, clutch__digest *key);

/* NULL unless the program has exactly one device. */
cl_device_id clutch__only_device(cl_program program);

#endif
