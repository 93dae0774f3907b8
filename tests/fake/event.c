/* Events: their states, callbacks and times, and the ones that the host ends. */
#include "model.h"

static void run_callback(const fake_callback *callback)
{
    ((clutch__event_callback)callback->function)(callback->subject, callback->status, callback->user);
    fake_lock();
    fake_drop(callback->subject);
    fake_leave();
}

static void fire_callbacks(cl_event event)
{
    for (fake_callback **link = &event->callbacks; *link;) {
        fake_callback *callback = *link;
        if (event->status > callback->status) {
            link = &callback->next;
            continue;
        }
        *link = callback->next;
        callback->status = event->status < 0 ? event->status : callback->status;
        fake_call_later(*callback);
        free(callback);
    }
}

void fake_set_status(cl_event event, cl_int status)
{
    event->status = status;
    if (status >= 0 && event->queue && (event->queue->flags & CL_QUEUE_PROFILING_ENABLE)) {
        bool scripted = status == CL_COMPLETE && event->outcome.nanoseconds;
        event->times[CL_QUEUED - status] =
            scripted ? event->times[2] + event->outcome.nanoseconds : fake_os_nanoseconds();
    }
    fire_callbacks(event);
}

static cl_int retain_event(cl_event event)
{
    return fake_retain(event, FAKE_EVENT);
}

static cl_int release_event(cl_event event)
{
    FAKE_NEED(event, FAKE_EVENT);
    if (!event->queue && event->status > CL_COMPLETE && event->base.references == 1 && event->base.holds &&
        !fake_lost)
        fake_violation("an unfinished user event is released while something waits for it");
    return fake_release(event, FAKE_EVENT);
}

static cl_event create_user_event(cl_context context, cl_int *error)
{
    FAKE_NEED_FOR_OBJECT(context, FAKE_CONTEXT);
    cl_event event = fake_create(FAKE_EVENT, context, NULL);
    event->type = CL_COMMAND_USER;
    event->status = CL_SUBMITTED;
    return event;
}

static cl_int end_user_event(cl_event event, cl_int status)
{
    FAKE_NEED(event, FAKE_EVENT);
    if (event->queue)
        return FAKE_REFUSE(CL_INVALID_EVENT, "it is no user event");
    if (status > CL_COMPLETE)
        return FAKE_REFUSE(CL_INVALID_VALUE, "status %d ends nothing", status);
    if (event->status <= CL_COMPLETE)
        return FAKE_REFUSE(CL_INVALID_OPERATION, "the event has ended already");
    fake_set_status(event, status);
    fake_advance();
    return CL_SUCCESS;
}

static cl_int set_callback(cl_event event, cl_int status, clutch__event_callback function, void *user)
{
    FAKE_NEED(event, FAKE_EVENT);
    if (!function || status < CL_COMPLETE || status > CL_SUBMITTED)
        return FAKE_REFUSE(CL_INVALID_VALUE, "there is no callback, or status %d has none", status);
    fake_hold(event);
    fake_push_callback(&event->callbacks, (fake_callback){.run = run_callback,
                                                          .function = (void (*)(void))function,
                                                          .subject = event,
                                                          .user = user,
                                                          .status = status});
    fire_callbacks(event);
    return CL_SUCCESS;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    if (!count || !events)
        return FAKE_REFUSE(CL_INVALID_VALUE, "there are no events");
    for (cl_uint i = 0; i < count; i++) {
        FAKE_NEED(events[i], FAKE_EVENT);
        if (events[i]->base.context != events[0]->base.context)
            return FAKE_REFUSE(CL_INVALID_CONTEXT, "the events are of two contexts");
    }
    cl_int worst = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        cl_int status = fake_wait(events[i]);
        worst = status ? status : worst;
    }
    return worst;
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t size, void *value, size_t *size_out)
{
    FAKE_NEED(event, FAKE_EVENT);
    fake_query query = {size, value, size_out};
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
        return fake_answer_handle(query, event->queue);
    case CL_EVENT_CONTEXT:
        return fake_answer_handle(query, event->base.context);
    case CL_EVENT_COMMAND_TYPE:
        return FAKE_ANSWER(query, cl_command_type, event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return FAKE_ANSWER(query, cl_int, event->status);
    case CL_EVENT_REFERENCE_COUNT:
        return FAKE_ANSWER(query, cl_uint, event->base.references);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int get_time(cl_event event, cl_profiling_info name, size_t size, void *value, size_t *size_out)
{
    FAKE_NEED(event, FAKE_EVENT);
    if (!event->queue || !(event->queue->flags & CL_QUEUE_PROFILING_ENABLE) || event->status != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    if (name < CL_PROFILING_COMMAND_QUEUED || name > CL_PROFILING_COMMAND_COMPLETE)
        return CL_INVALID_VALUE;
    size_t moment = name == CL_PROFILING_COMMAND_COMPLETE ? 3 : name - CL_PROFILING_COMMAND_QUEUED;
    cl_ulong time = event->times[moment];
    if (event->outcome.timestamps == FAKE_UNWRITTEN_TIMESTAMPS)
        return CL_SUCCESS;
    if (event->outcome.timestamps == FAKE_ZERO_TIMESTAMPS)
        time = 0;
    if (event->outcome.timestamps == FAKE_END_BEFORE_START && moment == 3)
        time = event->times[2] - 1;
    return fake_answer((fake_query){size, value, size_out}, &time, sizeof time);
}

const clutch__api fake_event_part = {
    .clRetainEvent = retain_event,
    .clReleaseEvent = release_event,
    .clCreateUserEvent = create_user_event,
    .clSetUserEventStatus = end_user_event,
    .clSetEventCallback = set_callback,
    .clWaitForEvents = wait_for_events,
    .clGetEventInfo = get_event_info,
    .clGetEventProfilingInfo = get_time,
};
