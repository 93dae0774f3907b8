/* Queues, and the commands that only order others. */
#include "model.h"

static cl_int check_flags(const fake_profile *profile, cl_command_queue_properties flags)
{
    if (flags == FAKE_QCOM_RECORDABLE && fake_supports(profile, "cl_qcom_recordable_queues"))
        return CL_SUCCESS;
    if (flags & ~(cl_bitfield)(CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        return FAKE_REFUSE(CL_INVALID_VALUE, "queue flags 0x%x are unknown", (unsigned)flags);
    bool lacking = (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) && !profile->out_of_order;
    return lacking ? CL_INVALID_QUEUE_PROPERTIES : CL_SUCCESS;
}

cl_command_queue fake_create_queue(cl_context context, cl_device_id device,
                                   const cl_queue_properties *properties, cl_int *error)
{
    FAKE_NEED_FOR_OBJECT(context, FAKE_CONTEXT);
    if (!fake_context_has(context, device))
        return fake_no_object(error, CL_INVALID_DEVICE);
    const fake_profile *profile = device->base.profile;
    fake_properties given = {0};
    for (const cl_queue_properties *pair = properties; pair && *pair; pair += 2) {
        *error = pair[0] == CL_QUEUE_PROPERTIES
                     ? check_flags(profile, pair[1])
                     : fake_check_setting(profile, FAKE_QUEUE_PROPERTY, pair[0], (int64_t)pair[1]);
        if (*error)
            return NULL;
        fake_set_property(&given, pair[0], (int64_t)pair[1]);
    }
    cl_command_queue queue = fake_create(FAKE_QUEUE, context, NULL);
    queue->base.profile = profile;
    queue->device = device;
    queue->flags = (cl_command_queue_properties)fake_property(&given, CL_QUEUE_PROPERTIES, 0);
    fake_seen.queue_properties = given;
    return queue;
}

static cl_command_queue create_with_flags(cl_context context, cl_device_id device,
                                          cl_command_queue_properties flags, cl_int *error)
{
    return fake_create_queue(context, device, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, flags, 0}, error);
}

static cl_int flush(cl_command_queue queue)
{
    FAKE_NEED(queue, FAKE_QUEUE);
    fake_flush(queue);
    return CL_SUCCESS;
}

static cl_int retain_queue(cl_command_queue queue)
{
    return fake_retain(queue, FAKE_QUEUE);
}

static cl_int release_queue(cl_command_queue queue)
{
    cl_int status = flush(queue);
    return status ? status : fake_release(queue, FAKE_QUEUE);
}

static cl_int finish(cl_command_queue queue)
{
    FAKE_NEED(queue, FAKE_QUEUE);
    fake_hold(queue);
    for (fake_flush(queue); queue->unfinished; fake_flush(queue))
        fake_pause();
    fake_drop(queue);
    return fake_lost;
}

static cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info name, size_t size, void *value,
                             size_t *size_out)
{
    FAKE_NEED(queue, FAKE_QUEUE);
    fake_query query = {size, value, size_out};
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return fake_answer_handle(query, queue->base.context);
    case CL_QUEUE_DEVICE:
        return fake_answer_handle(query, queue->device);
    case CL_QUEUE_REFERENCE_COUNT:
        return FAKE_ANSWER(query, cl_uint, queue->base.references);
    case CL_QUEUE_PROPERTIES:
        return FAKE_ANSWER(query, cl_command_queue_properties, queue->flags);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int submit_empty(cl_command_queue queue, cl_command_type type, fake_order order)
{
    FAKE_NEED(queue, FAKE_QUEUE);
    return fake_submit(queue, (fake_work){.type = type}, order);
}

static cl_int marker(cl_command_queue queue, FAKE_ORDER_PARAMETERS)
{
    return submit_empty(queue, CL_COMMAND_MARKER, FAKE_ORDER);
}

static cl_int barrier(cl_command_queue queue, FAKE_ORDER_PARAMETERS)
{
    return submit_empty(queue, CL_COMMAND_BARRIER, FAKE_ORDER);
}

static cl_int old_marker(cl_command_queue queue, cl_event *event)
{
    return event ? marker(queue, 0, NULL, event) : FAKE_REFUSE(CL_INVALID_VALUE, "a marker needs an event");
}

static cl_int old_barrier(cl_command_queue queue)
{
    return barrier(queue, 0, NULL, NULL);
}

static cl_int old_wait(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    return count ? barrier(queue, count, events, NULL) : FAKE_REFUSE(CL_INVALID_VALUE, "there are no events");
}

const clutch__api fake_queue_part = {
    .clCreateCommandQueue = create_with_flags,
    .clCreateCommandQueueWithProperties = fake_create_queue,
    .clRetainCommandQueue = retain_queue,
    .clReleaseCommandQueue = release_queue,
    .clGetCommandQueueInfo = get_queue_info,
    .clFlush = flush,
    .clFinish = finish,
    .clEnqueueMarkerWithWaitList = marker,
    .clEnqueueBarrierWithWaitList = barrier,
    .clEnqueueMarker = old_marker,
    .clEnqueueBarrier = old_barrier,
    .clEnqueueWaitForEvents = old_wait,
};
