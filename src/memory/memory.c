/* What buffers and images share as objects: their making, their checks and their end. */
#include "memory/memory.h"

#include <inttypes.h>
#include <stdlib.h>

void *clutch__memory_allocate(clutch_context *context, size_t object_size, const char *label)
{
    size_t label_size = (label ? strlen(label) : 0) + 1;
    /* glibc serves malloc from the thread's own cache, but takes a lock for calloc. */
    clutch__memory *memory = malloc(object_size + label_size);
    if (!memory)
        return NULL;
    memset(memory, 0, object_size);
    atomic_init(&memory->references, 1);
    memory->context = context;
    memory->serial = clutch__next_serial(context);
    memory->label = memcpy((char *)memory + object_size, label ? label : "", label_size);
    clutch_context_retain(context);
    return memory;
}

void clutch__memory_release(clutch__memory *memory)
{
    while (memory && !clutch__forked() && clutch__unreference(&memory->references)) {
        clutch_context *context = memory->context;
        clutch__memory *parent = memory->parent;
        if (memory->gl)
            clutch__gl_end(memory);
        if (parent)
            clutch__view_end(memory);
        else if (memory->block)
            clutch__pool_return(context, memory->block);
        else if (memory->handle)
            context->api->clReleaseMemObject(memory->handle);
        free(memory);
        clutch_context_release(context);
        memory = parent;
    }
}

clutch_status clutch__memory_obtain(clutch__memory *memory, const clutch__shape *shape, const void *data)
{
    clutch_status status = clutch__pool_take(memory->context, shape, data, &memory->block);
    if (status)
        return status;
    clutch__usage_attach(&memory->usage, &memory->block->usage);
    memory->handle = memory->block->handle;
    memory->serial = memory->block->serial;
    memory->svm = memory->block->svm;
    memory->size = shape->size;
    return CLUTCH_OK;
}

clutch_status clutch__memory_open_handle(clutch__memory *memory)
{
    clutch_context *context = memory->context;
    if (!memory->svm || memory->parent)
        return CLUTCH_OK;
    clutch__lock_in_order(&context->pool->views, CLUTCH__VIEWS_LOCK);
    cl_int error = clutch__block_open_handle(context, memory->block);
    if (!memory->handle)
        memory->handle = memory->block->handle;
    clutch__unlock_in_order(&context->pool->views, CLUTCH__VIEWS_LOCK);
    return clutch__opencl_check(error, "clCreateBuffer");
}

clutch_status clutch__memory_use_handle(clutch__memory *memory, clutch_queue *queue)
{
    clutch_status status = clutch__memory_open_handle(memory);
    return status ? status : clutch__usage_note(&memory->usage, queue);
}

cl_mem clutch__memory_expose(clutch__memory *memory, clutch_queue *queue)
{
    if (!memory || clutch__forked())
        return memory ? memory->handle : NULL;
    clutch__usage_expose(memory->context, &memory->usage, queue);
    return clutch__memory_open_handle(memory) ? NULL : memory->handle;
}

clutch_status clutch__check_size(const clutch_context *context, size_t size, uint64_t limit)
{
    if (size && size <= limit)
        return CLUTCH_OK;
    return CLUTCH__FAIL(CLUTCH_INVALID, "its size is %zu bytes, but %s allows from 1 to %" PRIu64 "%s", size,
                        context->device->info.name, limit, size ? "; split the tensor" : "");
}

clutch_status clutch__memory_adopt(clutch__memory *memory, cl_mem handle, cl_mem_object_type type)
{
    const clutch__api *api = memory->context->api;
    cl_context owner = NULL;
    cl_mem_object_type actual = 0;
    clutch_status status = clutch__context_check(memory->context);
    if (status)
        return status;
    cl_int error = api->clGetMemObjectInfo(handle, CL_MEM_CONTEXT, sizeof(cl_context), &owner, NULL);
    if (!error)
        error = api->clGetMemObjectInfo(handle, CL_MEM_TYPE, sizeof actual, &actual, NULL);
    if (!error)
        error = api->clGetMemObjectInfo(handle, CL_MEM_SIZE, sizeof memory->size, &memory->size, NULL);
    status = clutch__check_wrapped(memory->context, error, owner, "the cl_mem");
    if (!status && actual != type)
        status = CLUTCH__FAIL(CLUTCH_INVALID, "the cl_mem is not %s",
                              type == CL_MEM_OBJECT_BUFFER ? "a buffer" : "a 2D image");
    if (!status)
        status = clutch__opencl_check(api->clRetainMemObject(handle), "clRetainMemObject");
    if (!status)
        memory->handle = handle;
    return status;
}

clutch_status clutch__memory_blame(clutch_status status, const char *kind, const char *label)
{
    if (status != CLUTCH_DEVICE_LOST && status != CLUTCH_FORKED)
        clutch__error_about(kind, label);
    return status;
}

clutch_status clutch__memory_give_up(clutch_context *context, void *made, clutch_status status,
                                     const char *kind, const char *label)
{
    clutch__memory_release(made);
    return clutch__note_loss(context, clutch__memory_blame(status, kind, label));
}

clutch_status clutch__check_pitch(size_t pitch, size_t row_size, size_t rows)
{
    size_t span = 0;
    if (pitch < row_size)
        return CLUTCH__FAIL(CLUTCH_INVALID, "a row pitch of %zu bytes is less than the row's %zu", pitch,
                            row_size);
    if (!clutch__multiply(pitch, rows, &span))
        return CLUTCH__FAIL(CLUTCH_INVALID, "%zu rows of %zu bytes overflow", rows, pitch);
    return CLUTCH_OK;
}
