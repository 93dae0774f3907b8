/* Allocates from the driver, poisons an allocation, and frees it. */
#include "memory/block.h"

#include <stdlib.h>

cl_int clutch__block_open_handle(const clutch_context *context, clutch__block *block)
{
    cl_int error = CL_SUCCESS;
    if (!block->handle)
        block->handle = context->api->clCreateBuffer(context->handle, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                                     block->shape.size, block->svm, &error);
    return error;
}

static cl_int create_svm(const clutch_context *context, clutch__block *block, const void *data)
{
    const clutch__shape *shape = &block->shape;
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE |
                             (shape->svm >= CLUTCH_SVM_FINE ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0U) |
                             (shape->svm == CLUTCH_SVM_ATOMIC ? CL_MEM_SVM_ATOMICS : 0U);
    block->svm = context->api->clSVMAlloc(context->handle, flags, shape->size, 0);
    if (!block->svm || !data)
        return block->svm ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
    cl_int error = clutch__block_open_handle(context, block);
    cl_command_queue queue = error ? NULL : clutch__service_queue((clutch_context *)context, &error);
    if (queue)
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
    cl_mem_flags flags = shape->flags | (data ? CL_MEM_COPY_HOST_PTR : 0U);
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
    else if (shape->size > context->device->info.max_allocation &&
             clutch__uses_qcom_large_buffers(context->device))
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
    clutch__usage_start_block(&made->usage);
    made->serial = clutch__next_serial(context);
    cl_int error = create_handle(context, made, (void *)data);
    if (error || (!made->handle && !made->svm)) {
        clutch__block_destroy(context, made);
        return clutch__opencl_fail(error, shape->svm     ? "clSVMAlloc"
                                          : shape->width ? "clCreateImage"
                                                         : "clCreateBuffer");
    }
    *block = made;
    return CLUTCH_OK;
}

void clutch__block_destroy(clutch_context *context, clutch__block *block)
{
    clutch__usage_end_block(context, &block->usage);
    if (block->handle)
        context->api->clReleaseMemObject(block->handle);
    if (block->svm)
        context->api->clSVMFree(context->handle, block->svm);
    free(block);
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
    cl_uint count = (cl_uint)clutch__usage_fences(&block->usage, fences);
    /* A queue of its own, since the fences may hold it for long. */
    cl_command_queue queue =
        api->clEnqueueFillBuffer && count <= CLUTCH__INLINE_USES && !clutch__block_open_handle(context, block)
            ? clutch__plain_queue(context, &error)
            : NULL;
    if (!queue)
        return false;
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
    if (!error)
        clutch__usage_replace_fences(context, &block->usage, done);
    return !error;
}
