/* What the drop-in knows of the client's devices. */
#include "devices.h"

#include "dropin.h"

#include <stdlib.h>

typedef struct known_device {
    struct known_device *next;
    clutch__platform platform;
    clutch_device device;
    clutch__digest key;
} known_device;

static clutch_status describe(known_device *known, cl_device_id id)
{
    static const clutch__library nameless = {.name = ""};
    clutch__platform *platform = &known->platform;
    *platform = (clutch__platform){.library = &nameless, .api = clutch__next};
    if (clutch__next.clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform->id, NULL))
        return CLUTCH_DRIVER_ERROR;
    clutch_status status = clutch__platform_read_names(platform);
    clutch__api_limit(&platform->api, platform->opencl_version);
    if (!status && !(status = clutch__device_read(&known->device, platform, id))) {
        if (clutch__quirks_from_environment(&known->device))
            clutch__log(&clutch__dropin_logger, CLUTCH_LOG_WARN, "%s", clutch_last_error());
        if ((status = clutch__device_key(&known->device, &known->key)) != CLUTCH_OK)
            clutch__device_free(&known->device);
    }
    if (status) {
        free(platform->name);
        free(platform->version);
    }
    return status;
}

/* A sub-device's handle may be freed and given again, and it compiles as its root does. */
const clutch_device *clutch__dropin_device(cl_device_id id, clutch__digest *key)
{
    static _Atomic(known_device *) devices;
    for (cl_device_id parent = NULL;
         !clutch__next.clGetDeviceInfo(id, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, NULL) &&
         parent;
         parent = NULL)
        id = parent;
    known_device *known = atomic_load(&devices);
    while (known && known->device.id != id)
        known = known->next;
    if (!known) {
        known = calloc(1, sizeof *known);
        if (!known || describe(known, id)) {
            free(known);
            return NULL;
        }
        known->next = atomic_load(&devices);
        while (!atomic_compare_exchange_weak(&devices, &known->next, known)) {
        }
    }
    *key = known->key;
    return &known->device;
}

cl_device_id clutch__only_device(cl_program program)
{
    cl_device_id device = NULL;
    cl_uint count = 0;
    if (clutch__next.clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL) ||
        count != 1 ||
        clutch__next.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), &device, NULL))
        return NULL;
    return device;
}
