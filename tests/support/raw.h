/* Raw OpenCL for tests, which link none: RAW(clFinish)(queue) calls the default context's driver. */
#ifndef TEST_RAW_H
#define TEST_RAW_H

#include "support/test.h"

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <clutch/opencl.h>

static inline void *test_raw_function(const char *name)
{
    void *address = clutch_device_function(clutch_context_device(test_context()), name);
    if (!address)
        test_fail("the driver has no %s", name);
    return address;
}

#define RAW(name)                 \
    ((union {                     \
         void *address;           \
         __typeof__(name) *call;  \
     }){test_raw_function(#name)} \
         .call)

#define assert_raw(call) assert_int_equal(call, CL_SUCCESS)

#endif
