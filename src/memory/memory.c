/* What buffers and images share. */
#include "memory/memory.h"

#include <stdlib.h>

void *clutch__memory_allocate(clutch_context *context, size_t object_size, const char *label)
{
    size_t label_size = (label ? strlen(label) : 0) + 1;
    clutch__memory *memory = calloc(1, object_size + label_size);
    if (!memory)
        return NULL;
    atomic_init(&memory->references, 1);
    memory->context = context;
    memory->serial = atomic_fetch_add_explicit(&context->memory_serial, 1, memory_order_relaxed) + 1;
    memory->label = memcpy((char *)memory + object_size, label ? label : "", label_size);
    clutch_context_retain(context);
    return memory;
}

void clutch__memory_release(clutch__memory *memory)
{
    if (!memory || clutch__forked() || !clutch__unreference(&memory->references))
        return;
    clutch_context *context = memory->context;
    if (memory->handle)
        context->api->clReleaseMemObject(memory->handle);
    free(memory);
    clutch_context_release(context);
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
    if (status == CLUTCH_DEVICE_LOST || status == CLUTCH_FORKED)
        return status;
    if (label && *label)
        clutch__error_prefix("%s \"%s\"", kind, label);
    else
        clutch__error_prefix("%s", kind);
    return status;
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

clutch_status clutch__transfer_begin(clutch__transfer *transfer, clutch_queue *queue, clutch__memory *memory,
                                     clutch__memory *source, const clutch__timing *timing, bool to_host)
{
    if (memory->context != queue->context || (source && source->context != queue->context))
        return CLUTCH__FAIL(CLUTCH_INVALID, "the memory and the queue belong to different contexts");
    if ((unsigned)timing->blocking > CLUTCH_BLOCK_NEVER)
        return CLUTCH__FAIL(CLUTCH_INVALID, "%u is not a way of blocking", (unsigned)timing->blocking);
    clutch_status status =
        clutch__command_begin(&transfer->command, queue, timing->wait, timing->wait_count, timing->event);
    if (status)
        return status;
    transfer->api = queue->context->api;
    transfer->queue = queue->handle;
    transfer->blocking = timing->blocking == CLUTCH_BLOCK_ALWAYS ||
                         (timing->blocking == CLUTCH_BLOCK_DEFAULT && to_host && !timing->event);
    if (transfer->blocking && !to_host)
        clutch__command_block(&transfer->command);
    return CLUTCH_OK;
}

clutch_status clutch__map_flags(const clutch_context *context, clutch_map_mode mode, cl_map_flags *flags)
{
    static const cl_map_flags table[] = {
        [CLUTCH_MAP_READ_WRITE] = CL_MAP_READ | CL_MAP_WRITE,
        [CLUTCH_MAP_READ] = CL_MAP_READ,
        [CLUTCH_MAP_OVERWRITE] = CL_MAP_WRITE_INVALIDATE_REGION,
    };
    if ((size_t)mode >= CLUTCH__COUNT(table))
        return CLUTCH__FAIL(CLUTCH_INVALID, "%u is not a map mode", (unsigned)mode);
    bool old = context->device->info.opencl_version < 120;
    *flags = old && mode == CLUTCH_MAP_OVERWRITE ? CL_MAP_WRITE : table[mode];
    return CLUTCH_OK;
}

clutch_status clutch__memory_unmap(clutch_queue *queue, clutch__memory *memory, void *host,
                                   const clutch__timing *timing, const char *what)
{
    clutch__transfer move;
    clutch_status status = clutch__transfer_begin(&move, queue, memory, NULL, timing, false);
    if (status)
        return status;
    cl_int error =
        move.api->clEnqueueUnmapMemObject(move.queue, memory->handle, host, CLUTCH__EVENTS(&move.command));
    return clutch__command_end(&move.command, error, what, memory->label, "clEnqueueUnmapMemObject");
}

void *clutch__repeat_pattern(const clutch_context *context, const void *pattern, size_t pattern_size,
                             size_t size)
{
    clutch__log(&context->logger, CLUTCH_LOG_INFO, "%s has no fill, so %zu bytes are written from the host",
                context->device->info.name, size);
    char *bytes = malloc(size);
    for (size_t at = 0; bytes && at < size; at += pattern_size)
        memcpy(bytes + at, pattern, pattern_size);
    return bytes;
}
