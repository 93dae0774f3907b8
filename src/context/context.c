/* The OpenCL context: making one, adopting the caller's, and what callers ask of it. */
#include "context/context.h"

#include "context/hints.h"
#include "context/queue.h"

#include <clutch/opencl.h>

#include <stdio.h>
#include <stdlib.h>

static clutch_status use_device(clutch_context *context, const clutch_context_desc *desc)
{
    clutch_status status = CLUTCH_OK;
    context->api = &context->device->api;
    if (desc->quirks) {
        context->overridden = *context->device;
        context->device = &context->overridden;
        status = clutch__quirks_override(&context->overridden, desc->quirks, "the caller sets it");
    }
    return status ? status : clutch__profile_open(context, desc);
}

clutch_status clutch__context_open(clutch_context *context, const clutch_context_desc *desc)
{
    clutch_status status = use_device(context, desc);
    if (!status)
        status = clutch__create_context_handle(context);
    return status ? status : clutch__queue_make(context, &(clutch_queue_desc){0}, &context->queue);
}

static clutch_status foreign(const char *what)
{
    return CLUTCH__FAIL(
        CLUTCH_INVALID,
        "%s is not from the OpenCL library that Clutch loaded; give the context a driver that is "
        "made with your own `library` or `lookup`",
        what);
}

/* A loader serves any handle. A driver used directly must be given its own alone, which begin as its platform
 * does. */
static const clutch__api *api_for(const clutch_driver *driver, cl_context handle)
{
    const clutch__api *general = NULL;
    for (const clutch__platform *platform = driver->search.platforms; platform; platform = platform->next) {
        if (platform->direct && memcmp((const void *)platform->id, (const void *)handle, sizeof(void *)) == 0)
            return &platform->api;
        if (!platform->direct && !general)
            general = &platform->api;
    }
    return general;
}

static clutch_status find_device_id(const clutch__api *api, cl_context handle, cl_command_queue queue,
                                    cl_device_id *id)
{
    cl_device_id members[64];
    size_t size = 0;
    cl_int error = api->clGetContextInfo(handle, CL_CONTEXT_DEVICES, sizeof members, members, &size);
    if (error)
        return clutch__opencl_fail(error, "clGetContextInfo");
    size_t count = size / sizeof(cl_device_id);
    if (!*id && queue)
        error = api->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), id, NULL);
    else if (!*id && count == 1)
        *id = members[0];
    if (error)
        return clutch__opencl_fail(error, "clGetCommandQueueInfo");
    for (size_t i = 0; i < count; i++)
        if (members[i] == *id)
            return CLUTCH_OK;
    return CLUTCH__FAIL(
        CLUTCH_INVALID, "the cl_context has %zu devices, and %s", count,
        *id ? "the one given is not among them, or it is from an OpenCL library that Clutch has not loaded"
            : "none was chosen");
}

static clutch_status adopt_device(clutch_context *context, const clutch__api *api, cl_device_id id)
{
    const clutch_driver *driver = context->driver;
    for (size_t i = 0; i < driver->search.device_count; i++) {
        if (driver->devices[i].id == id) {
            context->device = &driver->devices[i];
            return CLUTCH_OK;
        }
    }
    cl_platform_id owner = NULL;
    cl_int error = api->clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &owner, NULL);
    if (error)
        return clutch__opencl_fail(error, "clGetDeviceInfo");
    const clutch__platform *platform = driver->search.platforms;
    while (platform && platform->id != owner)
        platform = platform->next;
    if (!platform)
        return foreign("the device");
    clutch_device *device = malloc(sizeof *device);
    clutch_status status = device ? clutch__device_read(device, platform, id) : CLUTCH__NO_MEMORY();
    if (status) {
        free(device);
        return status;
    }
    context->device = context->own_device = device;
    char quirks[CLUTCH__PATH_SIZE];
    return clutch__os_variable("CLUTCH_QUIRKS", quirks)
               ? clutch__quirks_override(device, quirks, "CLUTCH_QUIRKS sets it")
               : CLUTCH_OK;
}

static bool was_made_to_share(const clutch_context *context)
{
    cl_context_properties list[64] = {0};
    context->api->clGetContextInfo(context->handle, CL_CONTEXT_PROPERTIES, sizeof list - 2 * sizeof *list,
                                   list, NULL);
    for (size_t i = 0; list[i]; i += 2)
        if (list[i] == CL_GL_CONTEXT_KHR)
            return list[i + 1] != 0;
    return false;
}

clutch_status clutch__context_adopt(clutch_context *context, cl_context handle, cl_device_id device,
                                    cl_command_queue queue, const clutch_context_desc *desc)
{
    const clutch__api *api = api_for(context->driver, handle);
    if (!api)
        return foreign("the cl_context");
    clutch_status status = find_device_id(api, handle, queue, &device);
    if (!status)
        status = adopt_device(context, api, device);
    if (!status)
        status = use_device(context, desc);
    if (!status)
        status = clutch__opencl_check(context->api->clRetainContext(handle), "clRetainContext");
    if (status)
        return status;
    context->handle = handle;
    context->print = NULL;
    context->info.shares_gl =
        context->gl.context && context->api->clCreateFromGLBuffer && was_made_to_share(context);
    return queue ? clutch__queue_adopt(context, queue, &context->queue)
                 : clutch__queue_make(context, &(clutch_queue_desc){0}, &context->queue);
}

void clutch__context_close(clutch_context *context)
{
    clutch__queue_drop(context->queue);
    clutch__profiler_close(context->profiler);
    if (context->end_of_solo)
        context->api->clReleaseEvent(context->end_of_solo);
    if (context->service_queue)
        context->api->clReleaseCommandQueue(context->service_queue);
    if (context->handle)
        context->api->clReleaseContext(context->handle);
    if (context->own_device)
        clutch__device_free(context->own_device);
    free(context->own_device);
}

void clutch__context_lose(clutch_context *context)
{
    clutch__error_prefix("%s is lost, and needs a new context", context->device->info.name);
    clutch__lock(&context->mutex);
    bool first = !atomic_load(&context->lost);
    if (first) {
        context->lost_error = clutch_last_opencl_error();
        (void)snprintf(context->lost_reason, sizeof context->lost_reason, "%.511s", clutch_last_error());
        atomic_store(&context->lost, true);
    }
    clutch__unlock(&context->mutex);
    if (first)
        clutch__log(&context->logger, CLUTCH_LOG_WARN, "%s", context->lost_reason);
    clutch__error_set(context->lost_error, "%s", context->lost_reason);
}

clutch_status clutch__check_wrapped(const clutch_context *context, cl_int error, cl_context owner,
                                    const char *what)
{
    if (error) {
        clutch_status status = clutch__opencl_fail(error, "a query");
        clutch__error_prefix("wrapping %s", what);
        return status;
    }
    return owner == context->handle ? CLUTCH_OK
                                    : CLUTCH__FAIL(CLUTCH_INVALID, "%s belongs to another cl_context", what);
}

void clutch_context_retain(clutch_context *context)
{
    if (context)
        clutch__reference(&context->references);
}

void clutch_context_release(clutch_context *context)
{
    if (context && !clutch__forked() && clutch__unreference(&context->references))
        context->destroy(context);
}

const clutch_device *clutch_context_device(const clutch_context *context)
{
    return context ? context->device : NULL;
}

clutch_queue *clutch_context_queue(const clutch_context *context)
{
    return context ? context->queue : NULL;
}

const clutch_context_info *clutch_context_get_info(const clutch_context *context)
{
    return context ? &context->info : NULL;
}

cl_context clutch_context_handle(const clutch_context *context)
{
    return context ? context->handle : NULL;
}

clutch_status clutch_context_add_source(clutch_context *context, const char *name, const char *text,
                                        size_t size)
{
    if (!context || !name || !text)
        return CLUTCH__NULL("context, name and text");
    if (clutch__forked())
        return CLUTCH__FORK_ERROR();
    return clutch__named_add(&context->target.named, name, text, size ? size : strlen(text));
}
