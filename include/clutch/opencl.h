/* The way to and from raw OpenCL, for adopting Clutch piece by piece. This header alone needs Khronos's.
 *
 * A handle that an object gives out is lent for the object's life. Wrapping takes a reference of its own to
 * the caller's handle, which must belong to the context's cl_context. */
#ifndef CLUTCH_OPENCL_H
#define CLUTCH_OPENCL_H

#include <clutch/context.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

CLUTCH_BEGIN_DECLARATIONS

/* Makes a context on the caller's. `device` may be NULL if there is a queue or only one device; with no
 * `queue` the context makes its own. The handles must come from the library that `desc.driver` loaded, by
 * default the system's: a caller that loads OpenCL itself gives a driver made with `lookup`. `desc.device` is
 * ignored. */
CLUTCH_API clutch_status clutch_context_wrap_sized(cl_context handle, cl_device_id device,
                                                   cl_command_queue queue, const clutch_context_desc *desc,
                                                   size_t desc_size, clutch_context **context);
static inline clutch_status clutch_context_wrap(cl_context handle, cl_device_id device,
                                                cl_command_queue queue, const clutch_context_desc *desc,
                                                clutch_context **context)
{
    return clutch_context_wrap_sized(handle, device, queue, desc, sizeof *desc, context);
}

/* The handle of the context's own queue gives that queue. */
CLUTCH_API clutch_status clutch_queue_wrap(clutch_context *context, cl_command_queue handle,
                                           clutch_queue **queue);
CLUTCH_API clutch_status clutch_event_wrap(clutch_context *context, cl_event handle, clutch_event **event);

/* The program must be built. */
CLUTCH_API clutch_status clutch_program_wrap(clutch_context *context, cl_program handle,
                                             clutch_program **program);
CLUTCH_API clutch_status clutch_kernel_wrap(clutch_context *context, cl_kernel handle,
                                            clutch_kernel **kernel);
CLUTCH_API clutch_status clutch_buffer_wrap(clutch_context *context, cl_mem handle, clutch_buffer **buffer);

/* The image may be of any kind and format. */
CLUTCH_API clutch_status clutch_image_wrap(clutch_context *context, cl_mem handle, clutch_image **image);

CLUTCH_API cl_platform_id clutch_device_platform_handle(const clutch_device *device);
CLUTCH_API cl_device_id clutch_device_handle(const clutch_device *device);
CLUTCH_API cl_context clutch_context_handle(const clutch_context *context);
CLUTCH_API cl_command_queue clutch_queue_handle(clutch_queue *queue);
CLUTCH_API cl_event clutch_event_handle(const clutch_event *event);
CLUTCH_API cl_program clutch_program_handle(const clutch_program *program);

/* From here on every launch with a list sets all the arguments, since the caller may have changed them. A
 * launch with no list runs with whatever was set last, through Clutch or on the handle. The library cannot
 * see memory that is set on the handle, so the caller keeps it alive, and unreleased unless it is from a
 * clutch_pool. The caller must not set arguments there while another thread launches the kernel. The same
 * holds for a wrapped kernel. */
CLUTCH_API cl_kernel clutch_kernel_handle(clutch_kernel *kernel);

/* As clutch_kernel_set_arg, with the parameters of clSetKernelArg: `value` points to the bytes or to the
 * cl_mem, and is NULL for local memory. The kernel holds memory that Clutch allocated, as it would a buffer
 * or an image. Any other cl_mem, and a cl_sampler, is not held: as in OpenCL, the caller keeps it alive for
 * as long as it launches, records or tunes the kernel with it. */
CLUTCH_API clutch_status clutch_kernel_set_raw_arg(clutch_kernel *kernel, size_t index, size_t size,
                                                   const void *value);

/* The library cannot see work on a raw handle, so say which queue will use it; for several, call this once
 * with each. The memory then returns to the pool at its release, so queue that work first, and
 * release the queue only after that. A clRetainMemObject does not keep the memory from being reused. With a
 * NULL queue, or one of another context, it leaves the pool for good, and the call may wait for work of the
 * memory's last owner. The driver's buffer may be larger than was asked for. */
CLUTCH_API cl_mem clutch_buffer_handle(clutch_buffer *buffer, clutch_queue *queue);
CLUTCH_API cl_mem clutch_image_handle(clutch_image *image, clutch_queue *queue);

/* The address of a core or extension function of the device's platform, or NULL. With it a caller that links
 * no OpenCL can use the handles. */
CLUTCH_API void *clutch_device_function(const clutch_device *device, const char *name);

CLUTCH_END_DECLARATIONS

#endif
