/* Opens drivers for the tests of this folder. */
#ifndef TEST_DRIVERS_H
#define TEST_DRIVERS_H

#include "fake/client.h"

static inline void release_driver(void *driver)
{
    clutch_driver_release(driver);
}

/* The driver that the environment chooses, released when the case ends. */
static inline clutch_driver *open_driver(void)
{
    clutch_driver *driver = NULL;
    assert_ok(clutch_driver_create(NULL, &driver));
    test_defer(release_driver, driver);
    return driver;
}

static inline const clutch_device_info *device_at(const clutch_driver *driver, size_t index)
{
    assert_true(index < clutch_driver_device_count(driver));
    return clutch_device_get_info(clutch_driver_device(driver, index));
}

#endif
