/* Orders devices from the best to the worst. */
#ifndef CLUTCH_DEVICE_RANK_H
#define CLUTCH_DEVICE_RANK_H

#include "device/device.h"

/* Whether the device is a real GPU that its driver reaches directly, and not through a graphics API. */
bool clutch__is_native_gpu(const clutch_device *device);

/* Whether `device` is a better default than `other`. It is false both ways for devices that are alike. */
bool clutch__ranks_above(const clutch_device *device, const clutch_device *other);

#endif
