/* The buffer object. */
#include "memory/memory.h"

#include <clutch/opencl.h>

#include <inttypes.h>

static clutch_status create_handle(clutch__memory *memory, const clutch_buffer_desc *desc)
{
    static const cl_mem_properties large_buffer_qcom[] = {0x41A6, 1, 0};
    const clutch_context *context = memory->context;
    const clutch_device_info *info = &context->device->info;
    bool large = desc->size > info->max_allocation && clutch__has_large_buffers(context->device);
    uint64_t limit = large ? info->global_memory : info->max_allocation;
    if (!desc->size || desc->size > limit)
        return CLUTCH__FAIL(CLUTCH_INVALID, "its size is %zu bytes, but %s allows from 1 to %" PRIu64 "%s",
                            desc->size, info->name, limit, desc->size ? "; split the tensor" : "");
    cl_mem_flags flags = CL_MEM_READ_WRITE | (desc->data ? CL_MEM_COPY_HOST_PTR : 0U) |
                         (desc->host_visible ? CL_MEM_ALLOC_HOST_PTR : 0U);
    cl_int error = CL_SUCCESS;
    memory->size = desc->size;
    memory->handle =
        large ? context->api->clCreateBufferWithProperties(context->handle, large_buffer_qcom, flags,
                                                           desc->size, (void *)desc->data, &error)
              : context->api->clCreateBuffer(context->handle, flags, desc->size, (void *)desc->data, &error);
    if (memory->handle)
        return CLUTCH_OK;
    clutch_status status = clutch__opencl_fail(error, "clCreateBuffer");
    clutch__error_prefix("%zu bytes", desc->size);
    return status;
}

clutch_status clutch_buffer_create_sized(clutch_context *context, const clutch_buffer_desc *desc,
                                         size_t desc_size, clutch_buffer **buffer)
{
    if (!CLUTCH__CLEAR(buffer) || !context)
        return CLUTCH__NULL("context and buffer");
    clutch_buffer_desc wanted;
    clutch_status status = clutch__struct_in(&wanted, sizeof wanted, desc, desc_size);
    if (!status)
        status = clutch__context_check(context);
    if (status)
        return status;
    clutch_buffer *made = clutch__memory_allocate(context, sizeof *made, wanted.label);
    status = made ? create_handle(&made->memory, &wanted) : CLUTCH__NO_MEMORY();
    if (status) {
        clutch_buffer_release(made);
        return clutch__note_loss(context, clutch__memory_blame(status, "buffer", wanted.label));
    }
    *buffer = made;
    return CLUTCH_OK;
}

clutch_status clutch_buffer_wrap(clutch_context *context, cl_mem handle, clutch_buffer **buffer)
{
    if (!CLUTCH__CLEAR(buffer) || !context || !handle)
        return CLUTCH__NULL("context, handle and buffer");
    clutch_buffer *made = clutch__memory_allocate(context, sizeof *made, NULL);
    clutch_status status =
        made ? clutch__memory_adopt(&made->memory, handle, CL_MEM_OBJECT_BUFFER) : CLUTCH__NO_MEMORY();
    if (status)
        clutch_buffer_release(made);
    else
        *buffer = made;
    return status;
}

void clutch_buffer_retain(clutch_buffer *buffer)
{
    if (buffer)
        clutch__reference(&buffer->memory.references);
}

void clutch_buffer_release(clutch_buffer *buffer)
{
    clutch__memory_release((clutch__memory *)buffer);
}

size_t clutch_buffer_size(const clutch_buffer *buffer)
{
    return buffer ? buffer->memory.size : 0;
}

cl_mem clutch_buffer_handle(clutch_buffer *buffer)
{
    return buffer ? buffer->memory.handle : NULL;
}
