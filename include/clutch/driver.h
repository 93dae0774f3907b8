/* Finding and loading OpenCL, and choosing among its devices. A context does all this by itself; open a
 * driver to list the devices, or to say where OpenCL comes from. */
#ifndef CLUTCH_DRIVER_H
#define CLUTCH_DRIVER_H

#include <clutch/base.h>

CLUTCH_BEGIN_DECLARATIONS

/* Returns the address of an OpenCL entry point, such as "clGetPlatformIDs", or NULL. */
typedef void *(*clutch_lookup_fn)(void *user, const char *name);

typedef struct clutch_driver_desc {
    /* A loader, or a vendor's own library, to use in place of the search. Default: $CLUTCH_LIBRARY. */
    const char *library;
    /* For a caller that has loaded OpenCL itself: no library is opened. Called until the driver is open,
     * and must not open another. */
    clutch_lookup_fn lookup;
    void *lookup_user;
    /* Close the libraries at the last release. Off by default, as many drivers crash when unloaded. */
    bool unload;
    clutch_log_level log_level;
    clutch_log_fn log; /* Default: standard error, if a level is set here or in $CLUTCH_LOG. */
    void *log_user;
} clutch_driver_desc;

/* Loads OpenCL and lists the devices of all platforms, passing over those that are empty or broken. With no
 * device it fails with CLUTCH_UNAVAILABLE, and the error lists all that was tried. A later call starts
 * afresh. */
CLUTCH_API clutch_status clutch_driver_create_sized(const clutch_driver_desc *desc, size_t desc_size,
                                                    clutch_driver **driver);
static inline clutch_status clutch_driver_create(const clutch_driver_desc *desc, clutch_driver **driver)
{
    return clutch_driver_create_sized(desc, sizeof *desc, driver);
}

CLUTCH_API void clutch_driver_retain(clutch_driver *driver);
CLUTCH_API void clutch_driver_release(clutch_driver *driver);

/* For people: each library and folder that was tried, what came of it, and advice. */
CLUTCH_API const char *clutch_driver_report(const clutch_driver *driver);

/* The devices, best first: GPUs from the largest down, then GPUs behind a mapping layer, then processors,
 * then software renderers. Past the end it gives NULL. */
CLUTCH_API size_t clutch_driver_device_count(const clutch_driver *driver);
CLUTCH_API const clutch_device *clutch_driver_device(const clutch_driver *driver, size_t index);

/* Chooses the best device that matches `selector` and has all the features (clutch_feature bits). The
 * selector is "gpu", "cpu", an index, "P:D" for device D of platform P in OpenCL's own order, or part of a
 * device's or platform's name in any case. NULL means
 * $CLUTCH_DEVICE, or any device. If none fits, CLUTCH_UNAVAILABLE lists the choices. */
CLUTCH_API clutch_status clutch_driver_choose(const clutch_driver *driver, const char *selector,
                                              uint32_t required_features, const clutch_device **device);

CLUTCH_END_DECLARATIONS

#endif
