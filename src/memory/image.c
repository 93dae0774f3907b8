/* The image object. */
#include "base/types.h"
#include "memory/memory.h"

#include <clutch/opencl.h>

#include <inttypes.h>
#include <stdlib.h>

static const cl_channel_type channel_types[CLUTCH__TYPE_COUNT] = {
    [CLUTCH_F32] = CL_FLOAT,        [CLUTCH_F16] = CL_HALF_FLOAT,   [CLUTCH_I8] = CL_SIGNED_INT8,
    [CLUTCH_U8] = CL_UNSIGNED_INT8, [CLUTCH_I32] = CL_SIGNED_INT32,
};

static clutch_status check_quirks(const clutch_device *device, const clutch_image_info *info)
{
    if (info->type != CLUTCH_F16 || info->channels != 1 || !device->quirks[CLUTCH__NO_ONE_CHANNEL_HALF])
        return CLUTCH_OK;
    return CLUTCH__FAIL(CLUTCH_UNSUPPORTED,
                        "the driver of %s garbles images with 1 channel of half; use 4 channels, or float",
                        device->info.name);
}

clutch_status clutch__image_describe(const clutch_device *device, const clutch_image_desc *desc,
                                     clutch_image_info *info, clutch__shape *shape)
{
    const clutch_device_info *limits = &device->info;
    *info = (clutch_image_info){desc->width, desc->height, desc->type, desc->channels ? desc->channels : 4,
                                .unorm = desc->unorm};
    if ((size_t)info->type >= CLUTCH__TYPE_COUNT || !channel_types[info->type])
        return CLUTCH__FAIL(CLUTCH_INVALID, "its type must be F32, F16, I8, U8 or I32, not number %u",
                            (unsigned)info->type);
    if (info->unorm && info->type != CLUTCH_U8)
        return CLUTCH__FAIL(CLUTCH_INVALID, "only U8 can be unorm, and its type is %s",
                            clutch__types[info->type].name);
    if (info->channels != 1 && info->channels != 4)
        return CLUTCH__FAIL(CLUTCH_INVALID, "it must have 1 or 4 channels, not %u", (unsigned)info->channels);
    clutch_status status = clutch__device_require(device, CLUTCH_FEATURE_IMAGES, CLUTCH_UNSUPPORTED);
    if (!status)
        status = check_quirks(device, info);
    if (status)
        return status;
    if (!info->width || !info->height || info->width > limits->max_image_width ||
        info->height > limits->max_image_height)
        return CLUTCH__FAIL(CLUTCH_INVALID, "it is %zu x %zu, but %s allows from 1 x 1 to %zu x %zu%s",
                            info->width, info->height, limits->name, limits->max_image_width,
                            limits->max_image_height,
                            info->width && info->height ? "; use a buffer or split the tensor" : "");
    info->pixel_size = info->channels * clutch_type_size(info->type);

    *shape = (clutch__shape){.width = info->width,
                             .height = info->height,
                             .flags = clutch__memory_flags(desc->host_visible),
                             .format = {info->channels == 1 ? CL_R : CL_RGBA,
                                        info->unorm ? CL_UNORM_INT8 : channel_types[info->type]}};
    size_t *size = &shape->size;
    if (!clutch__multiply(info->width, info->pixel_size, size) ||
        !clutch__multiply(*size, info->height, size) || *size > limits->max_allocation)
        return CLUTCH__FAIL(
            CLUTCH_INVALID, "it is %zu x %zu pixels of %zu bytes, but %s allows %" PRIu64 " bytes at once",
            info->width, info->height, info->pixel_size, limits->name, limits->max_allocation);
    return CLUTCH_OK;
}

size_t clutch__least_pitch(const clutch_device *device, const clutch_image_info *info)
{
    size_t pixels = 0;
    clutch__round_up(info->width, clutch__max(device->info.image_pitch_alignment, 1), &pixels);
    return pixels * info->pixel_size;
}

static const char *channel_name(const clutch_image_info *info)
{
    return info->unorm ? "unorm bytes" : clutch__types[info->type].name;
}

static clutch_status create_handle(clutch_image *image, const clutch__shape *shape, const void *data)
{
    const clutch_image_info *info = &image->info;
    clutch_status status = clutch__memory_obtain(&image->memory, shape, data);
    if (status)
        clutch__error_prefix("%zu x %zu with %u channels of %s, on %s", info->width, info->height,
                             (unsigned)info->channels, channel_name(info),
                             image->memory.context->device->info.name);
    return status;
}

static clutch_status check_format(const clutch_context *context, const clutch__shape *shape,
                                  const clutch_image_info *info)
{
    cl_image_format formats[512];
    cl_uint count = 0;
    cl_int error = context->api->clGetSupportedImageFormats(
        context->handle, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, CLUTCH__COUNT(formats), formats, &count);
    if (error)
        return clutch__opencl_fail(error, "clGetSupportedImageFormats");
    for (size_t i = 0; i < clutch__min(count, CLUTCH__COUNT(formats)); i++)
        if (memcmp(&formats[i], &shape->format, sizeof formats[i]) == 0)
            return CLUTCH_OK;
    return CLUTCH__FAIL(CLUTCH_UNSUPPORTED, "%s has no images with %u channels of %s",
                        context->device->info.name, (unsigned)info->channels, channel_name(info));
}

clutch_status clutch_image_fits_sized(clutch_context *context, const clutch_image_desc *desc,
                                      size_t desc_size, size_t *row_pitch)
{
    if (!context)
        return CLUTCH__NULL("context");
    clutch_image_desc wanted;
    clutch_image_info info;
    clutch__shape shape;
    clutch_status status = clutch__context_read_desc(context, &wanted, sizeof wanted, desc, desc_size);
    if (!status)
        status = clutch__image_describe(context->device, &wanted, &info, &shape);
    if (!status)
        status = check_format(context, &shape, &info);
    if (row_pitch)
        *row_pitch = status ? 0 : clutch__least_pitch(context->device, &info);
    return status ? clutch__note_loss(context, clutch__memory_blame(status, "image", wanted.label))
                  : CLUTCH_OK;
}

/* Given a pitch, a driver may read a whole one after the last row, which the caller need not have. */
static clutch_status create_with_data(clutch_image *image, const clutch__shape *shape,
                                      const clutch_image_desc *desc)
{
    size_t row = image->info.width * image->info.pixel_size;
    if (!desc->data || !desc->row_pitch || desc->row_pitch == row)
        return create_handle(image, shape, desc->data);
    if (clutch__check_pitch(desc->row_pitch, row, image->info.height))
        return CLUTCH_INVALID;
    char *packed = malloc(shape->size);
    if (!packed)
        return CLUTCH__NO_MEMORY();
    for (size_t y = 0; y < image->info.height; y++)
        memcpy(packed + y * row, (const char *)desc->data + y * desc->row_pitch, row);
    clutch_status status = create_handle(image, shape, packed);
    free(packed);
    return status;
}

clutch_status clutch_image_create_sized(clutch_context *context, const clutch_image_desc *desc,
                                        size_t desc_size, clutch_image **image)
{
    if (!CLUTCH__CLEAR(image) || !context)
        return CLUTCH__NULL("context and image");
    clutch_image_desc wanted;
    clutch_status status = clutch__context_read_desc(context, &wanted, sizeof wanted, desc, desc_size);
    if (status)
        return status;
    clutch_image *made = clutch__memory_allocate(context, sizeof *made, wanted.label);
    clutch__shape shape;
    status =
        made ? clutch__image_describe(context->device, &wanted, &made->info, &shape) : CLUTCH__NO_MEMORY();
    if (!status)
        status = create_with_data(made, &shape, &wanted);
    if (status)
        return clutch__memory_give_up(context, made, status, "image", wanted.label);
    *image = made;
    return CLUTCH_OK;
}

clutch_status clutch__image_read_info(clutch_image *image)
{
    const clutch__api *api = image->memory.context->api;
    cl_mem handle = image->memory.handle;
    clutch_image_info *info = &image->info;
    cl_image_format format = {0};
    cl_int error = api->clGetImageInfo(handle, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    if (!error)
        error = api->clGetImageInfo(handle, CL_IMAGE_WIDTH, sizeof info->width, &info->width, NULL);
    if (!error)
        error = api->clGetImageInfo(handle, CL_IMAGE_HEIGHT, sizeof info->height, &info->height, NULL);
    if (error)
        return clutch__opencl_fail(error, "clGetImageInfo");
    info->unorm = format.image_channel_data_type == CL_UNORM_INT8;
    if (info->unorm)
        format.image_channel_data_type = CL_UNSIGNED_INT8;
    info->channels = format.image_channel_order == CL_R ? 1 : format.image_channel_order == CL_RGBA ? 4 : 0;
    for (size_t type = 0; type < CLUTCH__TYPE_COUNT && info->channels; type++) {
        if (channel_types[type] == format.image_channel_data_type) {
            info->type = (clutch_type)type;
            info->pixel_size = info->channels * clutch_type_size(info->type);
            return check_quirks(image->memory.context->device, info);
        }
    }
    return CLUTCH__FAIL(
        CLUTCH_UNSUPPORTED,
        "the image has channel order 0x%x and type 0x%x, not 1 or 4 channels of F32, F16, I8, U8 or I32",
        (unsigned)format.image_channel_order, (unsigned)format.image_channel_data_type);
}

clutch_status clutch_image_wrap(clutch_context *context, cl_mem handle, clutch_image **image)
{
    if (!CLUTCH__CLEAR(image) || !context || !handle)
        return CLUTCH__NULL("context, handle and image");
    clutch_image *made = clutch__memory_allocate(context, sizeof *made, NULL);
    clutch_status status =
        made ? clutch__memory_adopt(&made->memory, handle, CL_MEM_OBJECT_IMAGE2D) : CLUTCH__NO_MEMORY();
    if (!status)
        status = clutch__image_read_info(made);
    if (status)
        clutch_image_release(made);
    else
        *image = made;
    return status;
}

void clutch_image_retain(clutch_image *image)
{
    if (image)
        clutch__reference(&image->memory.references);
}

void clutch_image_release(clutch_image *image)
{
    clutch__memory_release((clutch__memory *)image);
}

const clutch_image_info *clutch_image_get_info(const clutch_image *image)
{
    return image ? &image->info : NULL;
}

cl_mem clutch_image_handle(clutch_image *image, clutch_queue *queue)
{
    return clutch__memory_expose((clutch__memory *)image, queue);
}
