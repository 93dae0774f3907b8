/* The buffer object. */
#include "memory/memory.h"

#include <clutch/opencl.h>

static clutch_status create_handle(clutch__memory *memory, const clutch_buffer_desc *desc)
{
    static const uint32_t needs[] = {
        [CLUTCH_SVM_COARSE] = CLUTCH_FEATURE_SVM_COARSE,
        [CLUTCH_SVM_FINE] = CLUTCH_FEATURE_SVM_FINE,
        [CLUTCH_SVM_ATOMIC] = CLUTCH_FEATURE_SVM_FINE | CLUTCH_FEATURE_SVM_ATOMICS,
    };
    const clutch_device *device = memory->context->device;
    if ((size_t)desc->svm >= CLUTCH__COUNT(needs))
        return CLUTCH__FAIL(CLUTCH_INVALID, "%u is not a kind of SVM", (unsigned)desc->svm);
    bool large = !desc->svm && clutch__has_large_buffers(device);
    clutch_status status = clutch__check_size(
        memory->context, desc->size, large ? device->info.global_memory : device->info.max_allocation);
    if (!status && desc->svm)
        status = clutch__device_require(device, needs[desc->svm], CLUTCH_UNSUPPORTED);
    if (status)
        return status;
    clutch__shape shape = {.size = desc->size,
                           .flags = clutch__memory_flags(desc->host_visible && !desc->svm),
                           .svm = desc->svm};
    status = clutch__memory_obtain(memory, &shape, desc->data);
    if (status)
        clutch__error_prefix("%zu bytes", desc->size);
    return status;
}

clutch_status clutch_buffer_create_sized(clutch_context *context, const clutch_buffer_desc *desc,
                                         size_t desc_size, clutch_buffer **buffer)
{
    if (!CLUTCH__CLEAR(buffer) || !context)
        return CLUTCH__NULL("context and buffer");
    clutch_buffer_desc wanted;
    clutch_status status = clutch__context_read_desc(context, &wanted, sizeof wanted, desc, desc_size);
    if (status)
        return status;
    clutch_buffer *made = clutch__memory_allocate(context, sizeof *made, wanted.label);
    status = made ? create_handle(&made->memory, &wanted) : CLUTCH__NO_MEMORY();
    if (status)
        return clutch__memory_give_up(context, made, status, "buffer", wanted.label);
    *buffer = clutch__buffer_complete(made);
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
        *buffer = clutch__buffer_complete(made);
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

const clutch_buffer_info *clutch_buffer_get_info(const clutch_buffer *buffer)
{
    return buffer ? &buffer->info : NULL;
}

cl_mem clutch_buffer_handle(clutch_buffer *buffer, clutch_queue *queue)
{
    return clutch__memory_expose((clutch__memory *)buffer, queue);
}
