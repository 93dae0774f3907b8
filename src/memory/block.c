/* Allocates from the driver, and follows which queues can still touch an allocation. */
#include "memory/block.h"

#include <stdlib.h>

static cl_int create_svm(const clutch_context *context, clutch__block *block, const void *data)
{
    const clutch__shape *shape = &block->shape;
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE |
                             (shape->svm >= CLUTCH_SVM_FINE ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0U) |
                             (shape->svm == CLUTCH_SVM_ATOMIC ? CL_MEM_SVM_ATOMICS : 0U);
    block->svm = context->api->clSVMAlloc(context->handle, flags, shape->size, 0);
    if (!block->svm)
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    /* A buffer over the allocation shares its bytes, and lets every transfer treat it as any other. */
    cl_int error = CL_SUCCESS;
    block->handle = context->api->clCreateBuffer(context->handle, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                                 shape->size, block->svm, &error);
    cl_command_queue queue = NULL;
    if (block->handle && data && (queue = clutch__service_queue((clutch_context *)context, &error)) != NULL)
        error = context->api->clEnqueueWriteBuffer(queue, block->handle, CL_TRUE, 0, shape->size, data, 0,
                                                   NULL, NULL);
    /* A blocking write may return with the bytes still in the driver's hands, as Intel's does. */
    return queue && !error ? context->api->clFinish(queue) : error;
}

static cl_int create_handle(const clutch_context *context, clutch__block *block, void *data)
{
    static const cl_mem_properties large_buffer_qcom[] = {0x41A6, 1, 0};
    const clutch__api *api = context->api;
    const clutch__shape *shape = &block->shape;
    cl_mem_flags flags = CL_MEM_READ_WRITE | (data ? CL_MEM_COPY_HOST_PTR : 0U) |
                         (shape->host_visible ? CL_MEM_ALLOC_HOST_PTR : 0U);
    cl_image_desc image = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = shape->width, .image_height = shape->height};
    cl_int error = CL_SUCCESS;
    if (shape->svm)
        error = create_svm(context, block, data);
    else if (shape->width && api->clCreateImage)
        block->handle = api->clCreateImage(context->handle, flags, &shape->format, &image, data, &error);
    else if (shape->width)
        block->handle = api->clCreateImage2D(context->handle, flags, &shape->format, shape->width,
                                             shape->height, 0, data, &error);
    else if (shape->size > context->device->info.max_allocation)
        block->handle = api->clCreateBufferWithProperties(context->handle, large_buffer_qcom, flags,
                                                          shape->size, data, &error);
    else
        block->handle = api->clCreateBuffer(context->handle, flags, shape->size, data, &error);
    return error;
}

clutch_status clutch__block_create(clutch_context *context, const clutch__shape *shape, const void *data,
                                   clutch__block **block)
{
    clutch__block *made = calloc(1, sizeof *made);
    if (!made)
        return CLUTCH__NO_MEMORY();
    made->shape = *shape;
    made->uses = made->inline_uses;
    made->serial = clutch__next_serial(context);
    cl_int error = create_handle(context, made, (void *)data);
    if (error || !made->handle) {
        clutch__block_destroy(context, made);
        return clutch__opencl_fail(error, shape->svm     ? "clSVMAlloc"
                                          : shape->width ? "clCreateImage"
                                                         : "clCreateBuffer");
    }
    *block = made;
    return CLUTCH_OK;
}

static void end_use(clutch_context *context, clutch__use *use)
{
    if (use->queue != context->queue)
        clutch__queue_drop(use->queue);
    if (use->fence)
        context->api->clReleaseEvent(use->fence);
    *use = (clutch__use){0};
}

void clutch__block_destroy(clutch_context *context, clutch__block *block)
{
    for (size_t i = 0; i < block->use_count; i++)
        end_use(context, &block->uses[i]);
    if (block->handle)
        context->api->clReleaseMemObject(block->handle);
    if (block->svm)
        context->api->clSVMFree(context->handle, block->svm);
    if (block->uses != block->inline_uses)
        free(block->uses);
    free(block);
}

/* Work that failed is over too. Only a wait makes its writes final, and here that returns at once. */
static bool has_ended(const clutch_context *context, cl_event fence, bool wait)
{
    cl_int state = CL_QUEUED;
    if (wait)
        context->api->clWaitForEvents(1, &fence);
    if (clutch__event_state(context->api, fence, &state) || state > CL_COMPLETE)
        return false;
    if (!wait)
        context->api->clWaitForEvents(1, &fence);
    return true;
}

bool clutch__solo_work_done(clutch_context *context)
{
    cl_event marker = atomic_load(&context->end_of_solo);
    return marker && has_ended(context, marker, false);
}

static clutch_status wait_for_earlier_owner(clutch_queue *queue)
{
    clutch_context *context = queue->context;
    cl_event marker = atomic_load(&context->end_of_solo);
    if (clutch__solo_work_done(context))
        return CLUTCH_OK;
    const clutch__api *api = context->api;
    return clutch__opencl_check(
        api->clEnqueueBarrierWithWaitList
            ? api->clEnqueueBarrierWithWaitList(queue->handle, 1, &marker, NULL)
            : clutch__command_nothing(&(clutch__command){.queue = queue, .wait = &marker, .wait_count = 1}),
        "clEnqueueBarrier");
}

static clutch_status add_use(clutch__block *block, clutch_queue *queue)
{
    if (block->use_count >= CLUTCH__INLINE_USES) {
        clutch__use *uses = malloc((block->use_count + 1) * sizeof *uses);
        if (!uses)
            return CLUTCH__NO_MEMORY();
        memcpy(uses, block->uses, block->use_count * sizeof *uses);
        if (block->uses != block->inline_uses)
            free(block->uses);
        block->uses = uses;
    }
    if (queue != queue->context->queue) {
        clutch_status status = atomic_load(&block->inherited) ? wait_for_earlier_owner(queue) : CLUTCH_OK;
        if (status)
            return status;
        clutch__reference(&queue->references);
    }
    block->uses[block->use_count++] = (clutch__use){queue, NULL};
    return CLUTCH_OK;
}

clutch_status clutch__block_note_queue(clutch__block *block, clutch_queue *queue)
{
    clutch__lock(&queue->context->mutex);
    size_t i = 0;
    while (i < block->use_count && block->uses[i].queue != queue)
        i++;
    clutch_status status = i < block->use_count ? CLUTCH_OK : add_use(block, queue);
    if (!status)
        atomic_store_explicit(&block->last_queue, queue, memory_order_release);
    clutch__unlock(&queue->context->mutex);
    return status;
}

bool clutch__block_fence(clutch_context *context, clutch__block *block)
{
    bool fenced = true;
    atomic_store(&block->last_queue, NULL);
    /* An inherited block lists the context's queue, so that fence covers the earlier owner too. */
    atomic_store(&block->inherited, false);
    for (size_t i = 0; i < block->use_count; i++) {
        clutch__use *use = &block->uses[i];
        cl_event fence = NULL;
        if (!use->queue)
            continue;
        if (clutch__queue_mark_quietly(use->queue, &fence) == CL_SUCCESS) {
            end_use(context, use);
            use->fence = fence;
        } else {
            fenced = false;
        }
    }
    return fenced;
}

bool clutch__block_at_rest(clutch_context *context, clutch__block *block, bool wait)
{
    for (; block->use_count; block->use_count--) {
        clutch__use *use = &block->uses[block->use_count - 1];
        /* With a wait that failed, the device is gone, and the work with it. */
        if (use->queue && wait)
            context->api->clFinish(use->queue->handle);
        else if (use->queue || (!has_ended(context, use->fence, wait) && !wait))
            return false;
        end_use(context, use);
    }
    return true;
}

/* The channel of a fill's colour that sets every bit. A unorm image takes it as a float. */
static uint32_t colour_of_ones(cl_channel_type type)
{
    enum { FLOAT_ONE = 0x3F800000 };
    return type == CL_UNORM_INT8 ? FLOAT_ONE : type == CL_UNSIGNED_INT8 ? UINT8_MAX : UINT32_MAX;
}

bool clutch__block_poison(clutch_context *context, clutch__block *block)
{
    const clutch__api *api = context->api;
    const clutch__shape *shape = &block->shape;
    cl_int error = CL_SUCCESS;
    cl_event fences[CLUTCH__INLINE_USES];
    cl_uint count = (cl_uint)block->use_count;
    /* A queue of its own, since the fences may hold it for long. */
    cl_command_queue queue = api->clEnqueueFillBuffer && count <= CLUTCH__INLINE_USES
                                 ? clutch__plain_queue(context, &error)
                                 : NULL;
    if (!queue)
        return false;
    for (size_t i = 0; i < count; i++)
        fences[i] = block->uses[i].fence;
    cl_event done = NULL;
    uint32_t ones = colour_of_ones(shape->format.image_channel_data_type);
    _Alignas(16) const uint32_t colour[4] = {ones, ones, ones, ones};
    error = shape->width ? api->clEnqueueFillImage(queue, block->handle, colour, (size_t[3]){0},
                                                   (size_t[3]){shape->width, shape->height, 1}, count,
                                                   count ? fences : NULL, &done)
                         : api->clEnqueueFillBuffer(queue, block->handle, colour, 1, 0, shape->size, count,
                                                    count ? fences : NULL, &done);
    api->clFlush(queue);
    api->clReleaseCommandQueue(queue);
    if (error)
        return false;
    for (size_t i = 0; i < count; i++)
        end_use(context, &block->uses[i]);
    block->uses[0].fence = done;
    block->use_count = 1;
    return true;
}
