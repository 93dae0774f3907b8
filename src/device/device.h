/* A device: its facts, and the entry points that may be called on it. */
#ifndef CLUTCH_DEVICE_DEVICE_H
#define CLUTCH_DEVICE_DEVICE_H

#include "base/digest.h"
#include "driver/platform.h"

#include <clutch/device.h>

struct clutch_device {
    clutch__api
        api; /* Limited to the device's version; an extension's twin stands in for a missing core call. */
    clutch_device_info info;
    clutch_identity identity;
    const clutch__platform *platform;
    cl_device_id id;
    cl_command_queue_properties queue_properties;
    bool core_non_uniform; /* Non-uniform groups come with -cl-std, not with a vendor's flag. */
};

/* On failure nothing is left to free. */
clutch_status clutch__device_read(clutch_device *device, const clutch__platform *platform, cl_device_id id);
void clutch__device_free(clutch_device *device);

static inline bool clutch__device_has(const clutch_device *device, uint32_t features)
{
    return (device->info.features & features) == features;
}

/* Appends the names of some features, with commas between. */
void clutch__add_feature_names(clutch__text *text, uint32_t features);

/* Fails with `status`, naming those of `features` that the device lacks. */
clutch_status clutch__device_require(const clutch_device *device, uint32_t features, clutch_status status);

void clutch__identify(const clutch_device_strings *strings, clutch_identity *identity);

#endif
