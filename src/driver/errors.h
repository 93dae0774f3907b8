/* Turns OpenCL's error codes into a status and a message. */
#ifndef CLUTCH_DRIVER_ERRORS_H
#define CLUTCH_DRIVER_ERRORS_H

#include "base/error.h"
#include "driver/api.h"

/* As in "CL_INVALID_VALUE". */
const char *clutch__opencl_error_name(cl_int error);

/* The status for a code other than CL_SUCCESS. */
static inline clutch_status clutch__opencl_status(cl_int error)
{
    if (error == CL_OUT_OF_HOST_MEMORY)
        return CLUTCH_OUT_OF_HOST_MEMORY;
    if (error == CL_OUT_OF_RESOURCES || error == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        return CLUTCH_OUT_OF_DEVICE_MEMORY;
    if (error == CL_IMAGE_FORMAT_NOT_SUPPORTED)
        return CLUTCH_UNSUPPORTED;
    if (error == CL_INVALID_VALUE || error == CL_MEM_COPY_OVERLAP ||
        (error <= CL_INVALID_ARG_INDEX && error >= CL_INVALID_GLOBAL_OFFSET))
        return CLUTCH_INVALID;
    return CLUTCH_DRIVER_ERROR;
}

/* For a call that returned no object or an error: some drivers give NULL with CL_SUCCESS. */
static inline clutch_status clutch__opencl_fail(cl_int error, const char *call)
{
    clutch__error_set(error, "%s failed with %s (%d)", call, clutch__opencl_error_name(error), (int)error);
    return clutch__opencl_status(error);
}

static inline clutch_status clutch__opencl_check(cl_int error, const char *call)
{
    return error == CL_SUCCESS ? CLUTCH_OK : clutch__opencl_fail(error, call);
}

#endif
