/* What buffers and images share. */
#include "memory/memory.h"

#include <inttypes.h>
#include <stdlib.h>

void *clutch__memory_allocate(clutch_context *context, size_t object_size, const char *label)
{
    size_t label_size = (label ? strlen(label) : 0) + 1;
    clutch__memory *memory = calloc(1, object_size + label_size);
    if (!memory)
        return NULL;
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
    memory->handle = memory->block->handle;
    memory->serial = memory->block->serial;
    memory->svm = memory->block->svm;
    memory->size = shape->size;
    return CLUTCH_OK;
}

cl_mem clutch__memory_expose(const clutch__memory *memory, clutch_queue *queue)
{
    if (!memory || !memory->block || clutch__forked())
        return memory ? memory->handle : NULL;
    clutch_context *context = memory->context;
    if (queue && queue->context == context && !clutch__memory_use(memory, queue))
        return memory->handle;
    atomic_store(&memory->block->unpoolable, true);
    if (atomic_load(&memory->block->inherited) && !clutch__solo_work_done(context) &&
        !clutch_queue_finish(context->queue))
        atomic_store(&memory->block->inherited, false);
    return memory->handle;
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
    status = clutch__memory_use(memory, queue);
    if (!status && source)
        status = clutch__memory_use(source, queue);
    if (status) {
        clutch__command_abandon(&transfer->command);
        return clutch__note_loss(queue->context, status);
    }
    transfer->api = queue->context->api;
    transfer->queue = queue->handle;
    transfer->blocking = timing->blocking == CLUTCH_BLOCK_ALWAYS ||
                         (timing->blocking == CLUTCH_BLOCK_DEFAULT && to_host && !timing->event);
    /* The driver's blocking write only frees the host's bytes, and the host may look at SVM straight after,
     * or another queue at any memory. */
    bool own_wait = !to_host || queue->context->sleeps;
    if (transfer->blocking && (own_wait || memory->svm || atomic_load(&queue->context->several_queues))) {
        transfer->blocking = !own_wait;
        clutch__command_block(&transfer->command);
    }
    transfer->command.blocks = transfer->blocking;
    clutch__command_profile(&transfer->command);
    return CLUTCH_OK;
}

clutch_status clutch__map_flags(const clutch_context *context, clutch_access access, cl_map_flags *flags)
{
    static const cl_map_flags table[] = {
        [CLUTCH_ACCESS_READ_WRITE] = CL_MAP_READ | CL_MAP_WRITE,
        [CLUTCH_ACCESS_READ] = CL_MAP_READ,
        [CLUTCH_ACCESS_OVERWRITE] = CL_MAP_WRITE_INVALIDATE_REGION,
    };
    if ((size_t)access >= CLUTCH__COUNT(table))
        return CLUTCH__FAIL(CLUTCH_INVALID, "%u is not a kind of access", (unsigned)access);
    bool old = context->device->info.opencl_version < 120;
    *flags = old && access == CLUTCH_ACCESS_OVERWRITE ? CL_MAP_WRITE : table[access];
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
    if (!error && memory->block)
        memory->block->maps--;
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
