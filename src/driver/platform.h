/* A library that offers OpenCL, and the platforms in it. */
#ifndef CLUTCH_DRIVER_PLATFORM_H
#define CLUTCH_DRIVER_PLATFORM_H

#include "base/text.h"
#include "driver/query.h"

#include <clutch/driver.h>

#include <string.h>

typedef struct clutch__library {
    struct clutch__library *next;
    void *handle;            /* NULL for the caller's look-up function. */
    clutch_lookup_fn lookup; /* Finds its symbols. The caller's is cleared once the driver is open. */
    void *lookup_user;
    bool unregistered;
    const char *name;
} clutch__library;

typedef struct clutch__platform {
    struct clutch__platform *next;
    const clutch__library *library;
    cl_platform_id id;
    unsigned opencl_version; /* 120 for 1.2. */
    bool direct;             /* Reached through the ICD interface, with no loader. */
    char *name;
    char *version;
    clutch__api api;
} clutch__platform;

/* Points the library's look-up at its exported symbols, or at Pixel's resolver if it has one. */
void clutch__library_use_handle(clutch__library *library, void *handle);

/* Lists the library's platforms through its exports or the ICD interface, trying the latter first for a
 * vendor's driver. Broken platforms are noted in `report` and left out. A failure sets the error text. */
clutch_status clutch__library_platforms(const clutch__library *library, bool vendor_driver,
                                        clutch__text *report, clutch__platform **platforms);

/* The string is for free(). */
clutch_status clutch__platform_string(const clutch__platform *platform, cl_uint name, char **string);

/* Reads the name and the version through the platform's `api`. */
clutch_status clutch__platform_read_names(clutch__platform *platform);
void clutch__platform_free(clutch__platform *platform);

/* An extension's function, or NULL. Check first that the device lists the extension. */
void *clutch__platform_extension(const clutch__platform *platform, const char *name);

/* Clears the entries that are newer than a version, and groups that are not whole. */
void clutch__api_limit(clutch__api *api, unsigned version);

/* False unless the name is a core entry point; `function` is NULL for one that the table lacks. */
bool clutch__api_find(const clutch__api *api, const char *name, void **function);

/* ISO C has no cast between data and function pointers, though every system with dlsym allows it. */
#define CLUTCH__SET_FUNCTION(function, address) \
    memcpy((void *)&(function), &(void *){address}, sizeof(void *))

#endif
