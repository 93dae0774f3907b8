/* 2D images and their formats. Rows are padded, so that a caller which ignores a map's pitch goes wrong. */
#include "model.h"

#include <CL/cl_half.h>

enum { ROW_ALIGNMENT = 64 };

static const struct {
    cl_channel_order order;
    size_t channels;
} orders[] = {{CL_R, 1}, {CL_RGBA, 4}};

static const struct {
    cl_channel_type type;
    size_t size;
} types[] = {{CL_FLOAT, 4},         {CL_HALF_FLOAT, 2},     {CL_SIGNED_INT8, 1},
             {CL_UNSIGNED_INT8, 1}, {CL_SIGNED_INT16, 2},   {CL_UNSIGNED_INT16, 2},
             {CL_SIGNED_INT32, 4},  {CL_UNSIGNED_INT32, 4}, {CL_UNORM_INT8, 1}};

enum { FORMAT_COUNT = FAKE_COUNT(orders) * FAKE_COUNT(types) };

static cl_image_format format_at(size_t index)
{
    return (cl_image_format){orders[index % FAKE_COUNT(orders)].order,
                             types[index / FAKE_COUNT(orders)].type};
}

static size_t pixel_size_of(const cl_image_format *format)
{
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        cl_image_format known = format_at(i);
        if (memcmp(&known, format, sizeof known) == 0)
            return orders[i % FAKE_COUNT(orders)].channels * types[i / FAKE_COUNT(orders)].size;
    }
    return 0;
}

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    if (value < low)
        return low;
    return value > high ? high : value;
}

static int64_t pack_channel(cl_channel_type type, const void *channel)
{
    float real;
    int32_t whole;
    memcpy(&real, channel, sizeof real);
    memcpy(&whole, channel, sizeof whole);
    switch (type) {
    case CL_HALF_FLOAT:
        return cl_half_from_float(real, CL_HALF_RTE);
    case CL_UNORM_INT8:
        return clamp((int64_t)(real * 255 + 0.5F), 0, UINT8_MAX);
    case CL_SIGNED_INT8:
        return clamp(whole, INT8_MIN, INT8_MAX);
    case CL_SIGNED_INT16:
        return clamp(whole, INT16_MIN, INT16_MAX);
    case CL_UNSIGNED_INT8:
        return clamp((uint32_t)whole, 0, UINT8_MAX);
    case CL_UNSIGNED_INT16:
        return clamp((uint32_t)whole, 0, UINT16_MAX);
    default:
        return whole;
    }
}

/* Every target is little-endian. */
void fake_pack_pixel(cl_mem image, const void *color, unsigned char *pixel)
{
    size_t channels = image->format.image_channel_order == CL_R ? 1 : 4;
    size_t size = image->pixel_size / channels;
    for (size_t i = 0; i < channels; i++) {
        int64_t packed = pack_channel(image->format.image_channel_data_type, (const char *)color + 4 * i);
        memcpy(pixel + i * size, &packed, size);
    }
}

static cl_int check_view(cl_context context, const cl_image_desc *desc, size_t pixel_size, size_t pitch)
{
    const fake_profile *profile = context->base.profile;
    if (!profile->image_pitch_alignment)
        return FAKE_REFUSE(CL_INVALID_OPERATION, "the device has no images over buffers");
    cl_mem buffer = fake_find_in(context, desc->buffer, FAKE_MEMORY);
    if (!buffer || buffer->type != CL_MEM_OBJECT_BUFFER ||
        pitch % (profile->image_pitch_alignment * pixel_size))
        return FAKE_REFUSE(CL_INVALID_IMAGE_DESCRIPTOR, "the buffer, or a pitch of %zu bytes, is wrong",
                           pitch);
    if (pitch > buffer->size / desc->image_height)
        return FAKE_REFUSE(CL_INVALID_IMAGE_SIZE, "the image is larger than its buffer");
    return CL_SUCCESS;
}

static cl_int check_image(cl_context context, const cl_image_format *format, const cl_image_desc *desc,
                          const void *host)
{
    const fake_profile *profile = context->base.profile;
    if (!profile->images)
        return FAKE_REFUSE(CL_INVALID_OPERATION, "the device has no images");
    if (!format)
        return FAKE_REFUSE(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "there is no format");
    if (!desc || desc->image_type != CL_MEM_OBJECT_IMAGE2D || desc->num_mip_levels || desc->num_samples)
        return FAKE_REFUSE(CL_INVALID_IMAGE_DESCRIPTOR, "the fake has only plain 2D images");
    size_t pixel_size = pixel_size_of(format);
    if (!pixel_size)
        return CL_IMAGE_FORMAT_NOT_SUPPORTED;
    if (desc->image_width - 1 >= profile->image_width || desc->image_height - 1 >= profile->image_height)
        return FAKE_REFUSE(CL_INVALID_IMAGE_SIZE, "an image cannot be %zu x %zu", desc->image_width,
                           desc->image_height);
    size_t row = desc->image_width * pixel_size;
    size_t pitch = desc->image_row_pitch;
    if (pitch && ((!host && !desc->buffer) || pitch < row || pitch % pixel_size))
        return FAKE_REFUSE(CL_INVALID_IMAGE_DESCRIPTOR, "a row pitch of %zu bytes is wrong", pitch);
    if ((uint64_t)row * desc->image_height > profile->max_allocation)
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return desc->buffer ? check_view(context, desc, pixel_size, pitch ? pitch : row) : CL_SUCCESS;
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *desc, void *host, cl_int *error)
{
    FAKE_NEED_FOR_OBJECT(context, FAKE_CONTEXT);
    *error = fake_check_memory_flags(context, flags, host);
    *error = *error ? *error : check_image(context, format, desc, host);
    if (*error)
        return NULL;
    size_t row = desc->image_width * pixel_size_of(format);
    size_t given_pitch = desc->image_row_pitch ? desc->image_row_pitch : row;
    void *shared = flags & CL_MEM_USE_HOST_PTR ? host : NULL;
    shared = desc->buffer ? desc->buffer->bytes : shared;
    size_t pitch = shared ? given_pitch : (row + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
    cl_mem image = fake_create_memory(desc->buffer ? (void *)desc->buffer : context, flags,
                                      pitch * desc->image_height, shared, error);
    if (!image)
        return NULL;
    image->type = CL_MEM_OBJECT_IMAGE2D;
    image->format = *format;
    image->width = desc->image_width;
    image->height = desc->image_height;
    image->pixel_size = pixel_size_of(format);
    image->row_pitch = pitch;
    if (flags & CL_MEM_COPY_HOST_PTR)
        fake_run_copy(&(fake_work){.to = {image->bytes, pitch, 0},
                                   .from = {host, given_pitch, 0},
                                   .region = {row, image->height, 1}});
    return image;
}

static cl_mem create_old_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                               size_t width, size_t height, size_t pitch, void *host, cl_int *error)
{
    cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                          .image_width = width,
                          .image_height = height,
                          .image_row_pitch = pitch};
    return create_image(context, flags, format, &desc, host, error);
}

static cl_int get_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
                          cl_image_format *formats, cl_uint *count)
{
    FAKE_NEED(context, FAKE_CONTEXT);
    (void)flags;
    if (formats && !room)
        return FAKE_REFUSE(CL_INVALID_VALUE, "there is no room for a format");
    cl_uint total = context->base.profile->images && type == CL_MEM_OBJECT_IMAGE2D ? FORMAT_COUNT : 0;
    for (cl_uint i = 0; formats && i < room && i < total; i++)
        formats[i] = format_at(i);
    if (count)
        *count = total;
    return CL_SUCCESS;
}

static cl_int get_image_info(cl_mem image, cl_image_info name, size_t size, void *value, size_t *size_out)
{
    FAKE_NEED(image, FAKE_MEMORY);
    if (image->type != CL_MEM_OBJECT_IMAGE2D)
        return CL_INVALID_MEM_OBJECT;
    fake_query query = {size, value, size_out};
    switch (name) {
    case CL_IMAGE_FORMAT:
        return fake_answer(query, &image->format, sizeof image->format);
    case CL_IMAGE_ELEMENT_SIZE:
        return FAKE_ANSWER(query, size_t, image->pixel_size);
    case CL_IMAGE_ROW_PITCH:
        return FAKE_ANSWER(query, size_t, image->row_pitch);
    case CL_IMAGE_WIDTH:
        return FAKE_ANSWER(query, size_t, image->width);
    case CL_IMAGE_HEIGHT:
        return FAKE_ANSWER(query, size_t, image->height);
    case CL_IMAGE_SLICE_PITCH:
    case CL_IMAGE_DEPTH:
    case CL_IMAGE_ARRAY_SIZE:
        return FAKE_ANSWER(query, size_t, 0);
    default:
        return CL_INVALID_VALUE;
    }
}

const clutch__api fake_image_part = {
    .clCreateImage = create_image,
    .clCreateImage2D = create_old_image,
    .clGetSupportedImageFormats = get_formats,
    .clGetImageInfo = get_image_info,
};
