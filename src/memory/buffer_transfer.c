/* Reading, writing, copying, filling and mapping buffers. */
#include "memory/memory.h"

#include <stdlib.h>

static clutch_status read_options(clutch_transfer *options, const clutch_transfer *how, size_t how_size,
                                  size_t size)
{
    clutch_status status = clutch__struct_in(options, sizeof *options, how, how_size);
    (void)CLUTCH__CLEAR(options->event);
    options->rows = clutch__max(options->rows, 1);
    size_t *pitches[] = {&options->row_pitch, &options->host_row_pitch, &options->source_row_pitch};
    for (size_t i = 0; i < CLUTCH__COUNT(pitches) && !status; i++) {
        size_t span = 0;
        if (!*pitches[i] || options->rows == 1)
            *pitches[i] = size;
        if (*pitches[i] < size)
            return CLUTCH__FAIL(CLUTCH_INVALID, "a row pitch of %zu bytes is less than the row's %zu",
                                *pitches[i], size);
        if (!clutch__multiply(*pitches[i], options->rows, &span))
            return CLUTCH__FAIL(CLUTCH_INVALID, "%zu rows of %zu bytes overflow", options->rows, *pitches[i]);
    }
    return status;
}

static clutch_status check_range(const clutch_buffer *buffer, size_t offset, size_t size, size_t rows,
                                 size_t pitch)
{
    size_t end = 0;
    if (clutch__add(offset, (rows - 1) * pitch + size, &end) && end <= buffer->memory.size)
        return CLUTCH_OK;
    if (rows > 1)
        clutch__error_set(0, "%zu rows of %zu bytes, %zu apart, from offset %zu do not fit in its %zu bytes",
                          rows, size, pitch, offset, buffer->memory.size);
    else
        clutch__error_set(0, "%zu bytes from offset %zu do not fit in its %zu bytes", size, offset,
                          buffer->memory.size);
    return clutch__memory_blame(CLUTCH_INVALID, "buffer", buffer->memory.label);
}

static clutch_status begin(clutch__transfer *move, clutch_queue *queue, clutch_buffer *buffer,
                           clutch_buffer *source, size_t size, const clutch_transfer *how, bool to_host)
{
    clutch_status status = check_range(buffer, how->offset, size, how->rows, how->row_pitch);
    if (!status && source)
        status = check_range(source, how->source_offset, size, how->rows, how->source_row_pitch);
    if (!status)
        status = clutch__transfer_begin(move, queue, &buffer->memory, (clutch__memory *)source,
                                        CLUTCH__TIMING(how), to_host && size);
    /* A blocking transfer of nothing still waits. */
    if (!status && to_host && !size && how->blocking == CLUTCH_BLOCK_DEFAULT && !how->event)
        clutch__command_block(&move->command);
    return status;
}

static clutch_status move_with_host(clutch_queue *queue, clutch_buffer *buffer, void *host, size_t size,
                                    const clutch_transfer *given, size_t given_size, bool reading)
{
    clutch_transfer how;
    clutch__transfer move;
    clutch_status status = read_options(&how, given, given_size, size);
    if (!status && (!queue || !buffer || (!host && size)))
        status = CLUTCH__FAIL(CLUTCH_INVALID, "a transfer's queue, buffer and host memory must not be NULL");
    if (!status)
        status = begin(&move, queue, buffer, NULL, size, &how, true);
    if (status)
        return status;

    const clutch__api *api = move.api;
    cl_mem handle = buffer->memory.handle;
    const size_t origin[3] = {how.offset, 0, 0};
    const size_t zero[3] = {0, 0, 0};
    const size_t region[3] = {size, how.rows, 1};
    bool gapless = how.row_pitch == size && how.host_row_pitch == size;
    cl_int error = CL_SUCCESS;
    if (!size)
        error = clutch__command_nothing(&move.command);
    else if (gapless && reading)
        error = api->clEnqueueReadBuffer(move.queue, handle, move.blocking, how.offset, size * how.rows, host,
                                         CLUTCH__EVENTS(&move.command));
    else if (gapless)
        error = api->clEnqueueWriteBuffer(move.queue, handle, move.blocking, how.offset, size * how.rows,
                                          host, CLUTCH__EVENTS(&move.command));
    else if (reading)
        error = api->clEnqueueReadBufferRect(move.queue, handle, move.blocking, origin, zero, region,
                                             how.row_pitch, 0, how.host_row_pitch, 0, host,
                                             CLUTCH__EVENTS(&move.command));
    else
        error = api->clEnqueueWriteBufferRect(move.queue, handle, move.blocking, origin, zero, region,
                                              how.row_pitch, 0, how.host_row_pitch, 0, host,
                                              CLUTCH__EVENTS(&move.command));
    return clutch__command_end(&move.command, error, reading ? "reading buffer" : "writing buffer",
                               buffer->memory.label,
                               reading ? "clEnqueueReadBuffer" : "clEnqueueWriteBuffer");
}

clutch_status clutch_buffer_read_sized(clutch_queue *queue, clutch_buffer *buffer, void *host, size_t size,
                                       const clutch_transfer *how, size_t how_size)
{
    return move_with_host(queue, buffer, host, size, how, how_size, true);
}

clutch_status clutch_buffer_write_sized(clutch_queue *queue, clutch_buffer *buffer, const void *host,
                                        size_t size, const clutch_transfer *how, size_t how_size)
{
    return move_with_host(queue, buffer, (void *)host, size, how, how_size, false);
}

/* Not every driver checks. Both lists of rows rise, so one pass finds any two that meet. */
static clutch_status check_overlap(const clutch_buffer *buffer, size_t size, const clutch_transfer *how)
{
    for (size_t to = 0, from = 0; size && to < how->rows && from < how->rows;) {
        size_t written = how->offset + to * how->row_pitch;
        size_t read = how->source_offset + from * how->source_row_pitch;
        if (clutch__max(written, read) - clutch__min(written, read) < size) {
            clutch__error_set(0, "a copy of %zu bytes from offset %zu to offset %zu overlaps itself", size,
                              read, written);
            return clutch__memory_blame(CLUTCH_INVALID, "buffer", buffer->memory.label);
        }
        *(written < read ? &to : &from) += 1;
    }
    return CLUTCH_OK;
}

/* Rows that are queued one by one each keep the wait list; a marker after them all gives the event. */
static cl_int end_rows(clutch__transfer *move, cl_int error)
{
    move->command.wait_count = 0;
    cl_event *wait = move->command.wait;
    move->command.wait = NULL;
    if (!error)
        error = clutch__command_nothing(&move->command);
    move->command.wait = wait;
    return error;
}

static cl_int enqueue_copy(clutch__transfer *move, cl_mem to, cl_mem from, size_t size,
                           const clutch_transfer *how)
{
    if (how->row_pitch == size && how->source_row_pitch == size)
        return move->api->clEnqueueCopyBuffer(move->queue, from, to, how->source_offset, how->offset,
                                              size * how->rows, CLUTCH__EVENTS(&move->command));
    if (to != from)
        return move->api->clEnqueueCopyBufferRect(move->queue, from, to, (size_t[3]){how->source_offset},
                                                  (size_t[3]){how->offset}, (size_t[3]){size, how->rows, 1},
                                                  how->source_row_pitch, 0, how->row_pitch, 0,
                                                  CLUTCH__EVENTS(&move->command));
    /* Within one buffer the rectangular call demands equal pitches, and judges overlap in its own way. */
    cl_int error = CL_SUCCESS;
    for (size_t row = 0; row < how->rows && !error; row++)
        error = move->api->clEnqueueCopyBuffer(
            move->queue, from, to, how->source_offset + row * how->source_row_pitch,
            how->offset + row * how->row_pitch, size, move->command.wait_count, move->command.wait, NULL);
    return end_rows(move, error);
}

clutch_status clutch_buffer_copy_sized(clutch_queue *queue, clutch_buffer *buffer, clutch_buffer *source,
                                       size_t size, const clutch_transfer *how, size_t how_size)
{
    clutch_transfer options;
    clutch__transfer move;
    clutch_status status = read_options(&options, how, how_size, size);
    if (!status && (!queue || !buffer || !source))
        status = CLUTCH__NULL("queue, buffer and source");
    if (!status)
        status = begin(&move, queue, buffer, source, size, &options, false);
    if (status)
        return status;
    if (buffer->memory.handle == source->memory.handle && check_overlap(buffer, size, &options)) {
        clutch__command_abandon(&move.command);
        return CLUTCH_INVALID;
    }
    cl_int error = size ? enqueue_copy(&move, buffer->memory.handle, source->memory.handle, size, &options)
                        : clutch__command_nothing(&move.command);
    return clutch__command_end(&move.command, error, "copying to buffer", buffer->memory.label,
                               "clEnqueueCopyBuffer");
}

static cl_int enqueue_fill(clutch__transfer *move, cl_mem handle, const void *pattern, size_t pattern_size,
                           size_t size, const clutch_transfer *how)
{
    size_t rows = how->row_pitch == size ? 1 : how->rows;
    size_t run = rows == 1 ? size * how->rows : size;
    const clutch__api *api = move->api;
    if (api->clEnqueueFillBuffer && rows == 1)
        return api->clEnqueueFillBuffer(move->queue, handle, pattern, pattern_size, how->offset, run,
                                        CLUTCH__EVENTS(&move->command));

    void *bytes = NULL;
    if (!api->clEnqueueFillBuffer &&
        !(bytes = clutch__repeat_pattern(move->command.queue->context, pattern, pattern_size, run)))
        return CL_OUT_OF_HOST_MEMORY;
    cl_int error = CL_SUCCESS;
    for (size_t row = 0; row < rows && !error; row++) {
        size_t offset = how->offset + row * how->row_pitch;
        error = bytes ? api->clEnqueueWriteBuffer(move->queue, handle, CL_TRUE, offset, run, bytes,
                                                  move->command.wait_count, move->command.wait, NULL)
                      : api->clEnqueueFillBuffer(move->queue, handle, pattern, pattern_size, offset, run,
                                                 move->command.wait_count, move->command.wait, NULL);
    }
    free(bytes);
    return end_rows(move, error);
}

clutch_status clutch_buffer_fill_sized(clutch_queue *queue, clutch_buffer *buffer, const void *pattern,
                                       size_t pattern_size, size_t size, const clutch_transfer *how,
                                       size_t how_size)
{
    clutch_transfer options;
    clutch__transfer move;
    clutch_status status = read_options(&options, how, how_size, size);
    if (status)
        return status;
    if (!queue || !buffer || !pattern)
        return CLUTCH__NULL("queue, buffer and pattern");
    if (!pattern_size || pattern_size > 128 || pattern_size & (pattern_size - 1) ||
        (size | options.offset | options.row_pitch) & (pattern_size - 1))
        return CLUTCH__FAIL(
            CLUTCH_INVALID,
            "a pattern of %zu bytes cannot fill %zu bytes at offset %zu with pitch %zu: its size must "
            "be a power of two up to 128 that divides them all",
            pattern_size, size, options.offset, options.row_pitch);
    status = begin(&move, queue, buffer, NULL, size, &options, false);
    if (status)
        return status;
    cl_int error = size ? enqueue_fill(&move, buffer->memory.handle, pattern, pattern_size, size, &options)
                        : clutch__command_nothing(&move.command);
    return clutch__command_end(&move.command, error, "filling buffer", buffer->memory.label,
                               "clEnqueueFillBuffer");
}

clutch_status clutch_buffer_map_sized(clutch_queue *queue, clutch_buffer *buffer, clutch_map_mode mode,
                                      size_t size, const clutch_transfer *how, size_t how_size, void **host)
{
    clutch_transfer options;
    clutch__transfer move;
    cl_map_flags flags = 0;
    clutch_status status = read_options(&options, how, how_size, size);
    if (!CLUTCH__CLEAR(host) || !queue || !buffer)
        return CLUTCH__NULL("queue, buffer and host");
    if (!status && (!size || options.rows > 1))
        status = CLUTCH__FAIL(CLUTCH_INVALID, "a map takes one run of at least 1 byte, not %zu of %zu",
                              options.rows, size);
    if (!status)
        status = clutch__map_flags(queue->context, mode, &flags);
    if (!status)
        status = begin(&move, queue, buffer, NULL, size, &options, true);
    if (status)
        return status;
    cl_int error = CL_SUCCESS;
    *host = move.api->clEnqueueMapBuffer(move.queue, buffer->memory.handle, move.blocking, flags,
                                         options.offset, size, CLUTCH__EVENTS(&move.command), &error);
    return clutch__command_end(&move.command, error, "mapping buffer", buffer->memory.label,
                               "clEnqueueMapBuffer");
}

clutch_status clutch_buffer_unmap_sized(clutch_queue *queue, clutch_buffer *buffer, void *host,
                                        const clutch_transfer *how, size_t how_size)
{
    clutch_transfer options;
    clutch_status status = read_options(&options, how, how_size, 0);
    if (!status && (!queue || !buffer || !host))
        status = CLUTCH__NULL("queue, buffer and host");
    return status ? status
                  : clutch__memory_unmap(queue, &buffer->memory, host, CLUTCH__TIMING(&options),
                                         "unmapping buffer");
}
