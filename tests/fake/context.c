/* Contexts and their properties. */
#include "model.h"

FAKE_DEFINE_COUNTING(context, cl_context, FAKE_CONTEXT)

bool fake_context_has(cl_context context, cl_device_id device)
{
    for (cl_uint i = 0; i < context->device_count; i++)
        if (context->devices[i] == device)
            return true;
    fake_violation("the device is not in the context");
    return false;
}

static cl_int read_properties(const cl_context_properties *list, cl_device_id device,
                              fake_properties *properties)
{
    for (; list && *list; list += 2) {
        size_t before = properties->count;
        fake_set_property(properties, (uint64_t)list[0], list[1]);
        if (properties->count == before)
            return FAKE_REFUSE(CL_INVALID_PROPERTY, "property 0x%x is given twice", (unsigned)list[0]);
        cl_int status = CL_SUCCESS;
        if (list[0] != CL_CONTEXT_PLATFORM)
            status =
                fake_check_setting(device->base.profile, FAKE_CONTEXT_PROPERTY, (uint64_t)list[0], list[1]);
        else if (list[1] != (cl_context_properties)device->base.parent)
            status = FAKE_REFUSE(CL_INVALID_PLATFORM, "the platform is not the device's");
        if (status)
            return status;
    }
    return CL_SUCCESS;
}

static void destroy_context(fake_object *object)
{
    free(((cl_context)object)->properties);
}

static cl_context create_context(const cl_context_properties *list, cl_uint count,
                                 const cl_device_id *devices, clutch__context_callback callback, void *user,
                                 cl_int *error)
{
    if (!devices || !count || count > FAKE_COUNT(((cl_context)NULL)->devices) || (user && !callback))
        return fake_no_object(
            error, FAKE_REFUSE(CL_INVALID_VALUE, "%u devices, or user data with no callback", count));
    for (cl_uint i = 0; i < count; i++) {
        FAKE_NEED_FOR_OBJECT(devices[i], FAKE_DEVICE);
        if (devices[i]->base.parent != devices[0]->base.parent)
            return fake_no_object(error, FAKE_REFUSE(CL_INVALID_DEVICE, "the devices are of two platforms"));
    }
    fake_properties properties = {0};
    *error = read_properties(list, devices[0], &properties);
    if (*error)
        return NULL;
    cl_context context = fake_create(FAKE_CONTEXT, devices[0], destroy_context);
    context->base.context = context;
    context->device_count = count;
    memcpy((void *)context->devices, (const void *)devices, count * sizeof(cl_device_id));
    context->properties = fake_duplicate(&properties, sizeof properties);
    context->user = user;
    fake_seen.context_properties = properties;
    return context;
}

static cl_int answer_properties(const fake_properties *properties, fake_query query)
{
    cl_context_properties list[2 * FAKE_MAX_PROPERTIES + 1] = {0};
    for (size_t i = 0; i < properties->count; i++) {
        list[2 * i] = (cl_context_properties)properties->items[i].key;
        list[2 * i + 1] = (cl_context_properties)properties->items[i].value;
    }
    return fake_answer(query, list, properties->count ? (2 * properties->count + 1) * sizeof *list : 0);
}

static cl_int get_context_info(cl_context context, cl_context_info name, size_t size, void *value,
                               size_t *size_out)
{
    FAKE_NEED(context, FAKE_CONTEXT);
    fake_query query = {size, value, size_out};
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return FAKE_ANSWER(query, cl_uint, context->base.references);
    case CL_CONTEXT_NUM_DEVICES:
        return FAKE_ANSWER(query, cl_uint, context->device_count);
    case CL_CONTEXT_DEVICES:
        return fake_answer(query, (const void *)context->devices,
                           context->device_count * sizeof(cl_device_id));
    case CL_CONTEXT_PROPERTIES:
        return answer_properties(context->properties, query);
    default:
        return CL_INVALID_VALUE;
    }
}

static void run_end_callback(const fake_callback *callback)
{
    ((clutch__context_end_callback)callback->function)(callback->subject, callback->user);
}

static cl_int set_end_callback(cl_context context, clutch__context_end_callback function, void *user)
{
    FAKE_NEED(context, FAKE_CONTEXT);
    return fake_call_at_end(&context->base, run_end_callback, (void (*)(void))function, user);
}

const clutch__api fake_context_part = {
    .clCreateContext = create_context,
    .clRetainContext = retain_context,
    .clReleaseContext = release_context,
    .clGetContextInfo = get_context_info,
    .clSetContextDestructorCallback = set_end_callback,
};
