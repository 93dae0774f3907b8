/* Reading, writing, copying, filling and mapping images. */
#include "memory/transfer.h"

#include <stdlib.h>

typedef struct image_move {
    clutch__transfer transfer;
    clutch_image_transfer how;
    size_t origin[3];
    size_t region[3];
} image_move;

static clutch_status read_options(clutch_image_transfer *options, const clutch_image_transfer *how,
                                  size_t how_size, clutch__transfer_kind kind)
{
    clutch_status status = clutch__struct_in(options, sizeof *options, how, how_size);
    clutch__event_clear(options->event, options->wait, options->wait_count);
    const clutch__transfer_field fields[] = {
        {"host_row_pitch", options->host_row_pitch, CLUTCH__WITH_HOST | CLUTCH__MIXED_COPY},
        {"source_x", options->source_x, CLUTCH__COPY},
        {"source_y", options->source_y, CLUTCH__COPY},
        {"buffer_offset", options->buffer_offset, CLUTCH__MIXED_COPY},
    };
    return status ? status : clutch__check_transfer_fields(kind, fields, CLUTCH__COUNT(fields));
}

/* Settles a width or a height of 0, and checks that the region lies inside the image. */
static clutch_status fit_region(const clutch_image *image, size_t x, size_t y, clutch_image_transfer *how)
{
    const clutch_image_info *info = &image->info;
    bool inside = x < info->width && y < info->height;
    if (inside && !how->width)
        how->width = info->width - x;
    if (inside && !how->height)
        how->height = info->height - y;
    if (inside && how->width <= info->width - x && how->height <= info->height - y)
        return CLUTCH_OK;
    clutch__error_set(0, "a region of %zu x %zu at (%zu, %zu) does not fit in its %zu x %zu pixels",
                      how->width, how->height, x, y, info->width, info->height);
    return clutch__memory_blame(CLUTCH_INVALID, "image", image->memory.label);
}

static clutch_status check_copy(const clutch_image *image, const clutch_image *source,
                                const clutch_image_transfer *how)
{
    if (image->info.type != source->info.type || image->info.channels != source->info.channels ||
        image->info.unorm != source->info.unorm)
        return CLUTCH__FAIL(CLUTCH_INVALID, "a copy between images needs both in the same format");
    if (image->memory.handle == source->memory.handle &&
        clutch__max(how->x, how->source_x) - clutch__min(how->x, how->source_x) < how->width &&
        clutch__max(how->y, how->source_y) - clutch__min(how->y, how->source_y) < how->height)
        return CLUTCH__FAIL(CLUTCH_INVALID,
                            "a copy of %zu x %zu from (%zu, %zu) to (%zu, %zu) overlaps itself", how->width,
                            how->height, how->source_x, how->source_y, how->x, how->y);
    return CLUTCH_OK;
}

static clutch_status check_regions(const clutch_image *image, const clutch_image *source,
                                   clutch_image_transfer *how)
{
    clutch_status status = source ? fit_region(source, how->source_x, how->source_y, how) : CLUTCH_OK;
    if (!status)
        status = fit_region(image, how->x, how->y, how);
    return status || !source ? status : check_copy(image, source, how);
}

clutch_status clutch__image_transfer_check(const clutch_image *image, const clutch_image *source,
                                           const clutch_image_transfer *how, size_t how_size,
                                           clutch_image_transfer *options)
{
    clutch_status status = read_options(options, how, how_size, source ? CLUTCH__COPY : CLUTCH__FILL);
    return status ? status : check_regions(image, source, options);
}

static clutch_status begin(image_move *move, clutch_queue *queue, clutch_image *image, clutch_image *source,
                           bool to_host)
{
    clutch_image_transfer *how = &move->how;
    clutch_status status = check_regions(image, source, how);
    if (status)
        return status;
    if (how->host_row_pitch &&
        clutch__check_pitch(how->host_row_pitch, how->width * image->info.pixel_size, how->height))
        return CLUTCH_INVALID;
    memcpy(move->origin, (size_t[3]){how->x, how->y, 0}, sizeof move->origin);
    memcpy(move->region, (size_t[3]){how->width, how->height, 1}, sizeof move->region);
    return clutch__transfer_begin(&move->transfer, queue, &image->memory, (clutch__memory *)source,
                                  CLUTCH__TIMING(how), to_host);
}

static clutch_status move_with_host(clutch_queue *queue, clutch_image *image, void *host,
                                    const clutch_image_transfer *how, size_t how_size, bool reading)
{
    image_move move;
    clutch_status status = read_options(&move.how, how, how_size, CLUTCH__WITH_HOST);
    if (!status && (!queue || !image || !host))
        status = CLUTCH__FAIL(CLUTCH_INVALID, "a transfer's queue, image and host memory must not be NULL");
    if (!status)
        status = begin(&move, queue, image, NULL, true);
    if (status)
        return status;
    clutch__transfer *work = &move.transfer;
    cl_mem handle = image->memory.handle;
    /* Some drivers take a pitch of 0 for the image's whole width. */
    size_t pitch =
        move.how.host_row_pitch ? move.how.host_row_pitch : move.how.width * image->info.pixel_size;
    cl_int error = CL_SUCCESS;
    CLUTCH__WITH_ROOM(
        queue->context, error,
        reading
            ? work->api->clEnqueueReadImage(work->queue, handle, work->blocking, move.origin, move.region,
                                            pitch, 0, host, CLUTCH__EVENTS(&work->command))
            : work->api->clEnqueueWriteImage(work->queue, handle, work->blocking, move.origin, move.region,
                                             pitch, 0, host, CLUTCH__EVENTS(&work->command)));
    return clutch__command_end(&work->command, error, reading ? "reading image" : "writing image",
                               image->memory.label, reading ? "clEnqueueReadImage" : "clEnqueueWriteImage");
}

clutch_status clutch_image_read_sized(clutch_queue *queue, clutch_image *image, void *host,
                                      const clutch_image_transfer *how, size_t how_size)
{
    return move_with_host(queue, image, host, how, how_size, true);
}

clutch_status clutch_image_write_sized(clutch_queue *queue, clutch_image *image, const void *host,
                                       const clutch_image_transfer *how, size_t how_size)
{
    return move_with_host(queue, image, (void *)host, how, how_size, false);
}

clutch_status clutch_image_copy_sized(clutch_queue *queue, clutch_image *image, clutch_image *source,
                                      const clutch_image_transfer *how, size_t how_size)
{
    image_move move;
    clutch_status status = read_options(&move.how, how, how_size, CLUTCH__COPY);
    if (!status && (!queue || !image || !source))
        status = CLUTCH__NULL("queue, image and source");
    if (!status)
        status = begin(&move, queue, image, source, false);
    if (status)
        return status;
    clutch__transfer *work = &move.transfer;
    cl_int error = CL_SUCCESS;
    CLUTCH__WITH_ROOM(queue->context, error,
                      work->api->clEnqueueCopyImage(work->queue, source->memory.handle, image->memory.handle,
                                                    (size_t[3]){move.how.source_x, move.how.source_y, 0},
                                                    move.origin, move.region,
                                                    CLUTCH__EVENTS(&work->command)));
    return clutch__command_end(&work->command, error, "copying to image", image->memory.label,
                               "clEnqueueCopyImage");
}

static clutch_status check_buffer_side(const clutch_image *image, const clutch_buffer *buffer,
                                       const clutch_image_transfer *how)
{
    size_t row = how->width * image->info.pixel_size;
    if (how->host_row_pitch && how->host_row_pitch != row)
        return CLUTCH__FAIL(CLUTCH_INVALID,
                            "a buffer's rows have no gap, so their pitch is %zu bytes, not %zu", row,
                            how->host_row_pitch);
    if (how->buffer_offset <= buffer->memory.size &&
        row * how->height <= buffer->memory.size - how->buffer_offset)
        return CLUTCH_OK;
    clutch__error_set(0, "%zu bytes from offset %zu do not fit in its %zu bytes", row * how->height,
                      how->buffer_offset, buffer->memory.size);
    return clutch__memory_blame(CLUTCH_INVALID, "buffer", buffer->memory.label);
}

static clutch_status copy_with_buffer(clutch_queue *queue, clutch_image *image, clutch_buffer *buffer,
                                      const clutch_image_transfer *how, size_t how_size, bool to_buffer)
{
    image_move move;
    clutch_status status = read_options(&move.how, how, how_size, CLUTCH__MIXED_COPY);
    if (!status && (!queue || !image || !buffer))
        status = CLUTCH__FAIL(CLUTCH_INVALID, "a copy's queue, image and buffer must not be NULL");
    if (!status)
        status = clutch__same_context(queue->context, buffer->memory.context, "the buffer");
    if (!status)
        status = begin(&move, queue, image, NULL, false);
    if (status)
        return status;
    clutch__transfer *work = &move.transfer;
    status = check_buffer_side(image, buffer, &move.how);
    if (!status)
        status = clutch__memory_use_handle(&buffer->memory, queue);
    if (status) {
        clutch__command_abandon(&work->command);
        return clutch__note_loss(queue->context, status);
    }
    cl_mem pixels = image->memory.handle;
    cl_mem bytes = buffer->memory.handle;
    cl_int error = CL_SUCCESS;
    CLUTCH__WITH_ROOM(
        queue->context, error,
        to_buffer
            ? work->api->clEnqueueCopyImageToBuffer(work->queue, pixels, bytes, move.origin, move.region,
                                                    move.how.buffer_offset, CLUTCH__EVENTS(&work->command))
            : work->api->clEnqueueCopyBufferToImage(work->queue, bytes, pixels, move.how.buffer_offset,
                                                    move.origin, move.region,
                                                    CLUTCH__EVENTS(&work->command)));
    return clutch__command_end(&work->command, error, to_buffer ? "copying from image" : "copying to image",
                               image->memory.label,
                               to_buffer ? "clEnqueueCopyImageToBuffer" : "clEnqueueCopyBufferToImage");
}

clutch_status clutch_image_copy_from_buffer_sized(clutch_queue *queue, clutch_image *image,
                                                  clutch_buffer *buffer, const clutch_image_transfer *how,
                                                  size_t how_size)
{
    return copy_with_buffer(queue, image, buffer, how, how_size, false);
}

clutch_status clutch_buffer_copy_from_image_sized(clutch_queue *queue, clutch_buffer *buffer,
                                                  clutch_image *image, const clutch_image_transfer *how,
                                                  size_t how_size)
{
    return copy_with_buffer(queue, image, buffer, how, how_size, true);
}

/* OpenCL takes a colour as four floats or four 32-bit integers, whatever the format. */
static void widen_pixel(const clutch_image_info *info, const char *pixel, int32_t colour[4])
{
    for (size_t i = 0; i < info->channels; i++, pixel += clutch_type_size(info->type)) {
        if (info->type == CLUTCH_F16) {
            uint16_t bits = 0;
            memcpy(&bits, pixel, sizeof bits);
            memcpy(&colour[i], &(float){clutch_f32_from_f16(bits)}, sizeof(float));
        } else if (info->unorm) {
            memcpy(&colour[i], &(float){(float)(unsigned char)*pixel / 255}, sizeof(float));
        } else if (info->type == CLUTCH_I8 || info->type == CLUTCH_U8) {
            colour[i] = (unsigned char)*pixel - (info->type == CLUTCH_I8 && *pixel & 0x80 ? 256 : 0);
        } else {
            memcpy(&colour[i], pixel, sizeof(int32_t));
        }
    }
}

static cl_int enqueue_fill(image_move *move, const clutch_image *image, const void *pixel)
{
    clutch__transfer *work = &move->transfer;
    if (work->api->clEnqueueFillImage) {
        _Alignas(16) int32_t colour[4] = {0};
        widen_pixel(&image->info, pixel, colour);
        return work->api->clEnqueueFillImage(work->queue, image->memory.handle, colour, move->origin,
                                             move->region, CLUTCH__EVENTS(&work->command));
    }
    size_t row = move->region[0] * image->info.pixel_size;
    void *bytes =
        clutch__repeat_pattern(image->memory.context, pixel, image->info.pixel_size, row * move->region[1]);
    cl_int error =
        bytes ? work->api->clEnqueueWriteImage(work->queue, image->memory.handle, CL_TRUE, move->origin,
                                               move->region, row, 0, bytes, CLUTCH__EVENTS(&work->command))
              : CL_OUT_OF_HOST_MEMORY;
    free(bytes);
    return error;
}

clutch_status clutch_image_fill_sized(clutch_queue *queue, clutch_image *image, const void *pixel,
                                      const clutch_image_transfer *how, size_t how_size)
{
    image_move move;
    clutch_status status = read_options(&move.how, how, how_size, CLUTCH__FILL);
    if (!status && (!queue || !image || !pixel))
        status = CLUTCH__NULL("queue, image and pixel");
    if (!status)
        status = begin(&move, queue, image, NULL, false);
    if (status)
        return status;
    cl_int error = CL_SUCCESS;
    CLUTCH__WITH_ROOM(queue->context, error, enqueue_fill(&move, image, pixel));
    return clutch__command_end(&move.transfer.command, error, "filling image", image->memory.label,
                               "clEnqueueFillImage");
}

clutch_status clutch_image_map_sized(clutch_queue *queue, clutch_image *image, clutch_access access,
                                     const clutch_image_transfer *how, size_t how_size, void **host,
                                     size_t *row_pitch)
{
    image_move move;
    cl_map_flags flags = 0;
    clutch_status status = read_options(&move.how, how, how_size, CLUTCH__MAP);
    if (!CLUTCH__CLEAR(host) || !queue || !image || !row_pitch)
        return CLUTCH__NULL("queue, image, host and row_pitch");
    if (!status)
        status = clutch__map_flags(queue->context, access, &flags);
    if (!status)
        status = begin(&move, queue, image, NULL, true);
    if (status)
        return status;
    clutch__transfer *work = &move.transfer;
    cl_int error = CL_SUCCESS;
    do {
        *host = work->api->clEnqueueMapImage(work->queue, image->memory.handle, work->blocking, flags,
                                             move.origin, move.region, row_pitch, &(size_t){0},
                                             CLUTCH__EVENTS(&work->command), &error);
    } while (clutch__pool_made_room(queue->context, error));
    if (!error)
        clutch__usage_mapped(&image->memory.usage);
    return clutch__command_end(&work->command, error, "mapping image", image->memory.label,
                               "clEnqueueMapImage");
}

clutch_status clutch_image_unmap_sized(clutch_queue *queue, clutch_image *image, void *host,
                                       const clutch_image_transfer *how, size_t how_size)
{
    image_move move;
    clutch_status status = read_options(&move.how, how, how_size, CLUTCH__MAP);
    if (!status && (!queue || !image || !host))
        status = CLUTCH__NULL("queue, image and host");
    return status ? status
                  : clutch__memory_unmap(queue, &image->memory, host, CLUTCH__TIMING(&move.how),
                                         "unmapping image");
}
