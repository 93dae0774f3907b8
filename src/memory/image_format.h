/* The kinds and formats of images, in Clutch's terms and in OpenCL's. */
#ifndef CLUTCH_MEMORY_IMAGE_FORMAT_H
#define CLUTCH_MEMORY_IMAGE_FORMAT_H

#include "driver/api.h"

#include <clutch/image.h>

enum { CLUTCH__IMAGE_KIND_COUNT = CLUTCH_IMAGE_3D + 1, CLUTCH__IMAGE_TEXT_SIZE = 96 };

typedef struct clutch__image_kind {
    cl_mem_object_type type;
    bool has_height;
    bool has_depth;
    const char *name; /* With its article, for errors. */
} clutch__image_kind;

extern const clutch__image_kind clutch__image_kinds[CLUTCH__IMAGE_KIND_COUNT];

/* Checks the format that a description names. */
clutch_status clutch__format_of(const clutch_image_desc *desc, cl_image_format *format);

/* Sets the fields of `info` that a format decides. The pixel's size is 0 for one that only the driver knows.
 */
void clutch__format_describe(cl_image_format format, clutch_image_info *info);

/* Turns a pixel into the colour that clEnqueueFillImage takes. False if no colour is sure to give that pixel.
 */
bool clutch__colour_of(const clutch_image_info *info, const void *pixel, uint32_t colour[4]);

/* The channel of a colour that sets every bit, where the type allows that. */
uint32_t clutch__channel_of_ones(cl_channel_type type);

/* OpenCL's description of an image whose width, height and depth are `sizes`. */
cl_image_desc clutch__image_layout(clutch_image_kind kind, const size_t sizes[3]);

/* Turns a place or a region, whose layer is its third number, into OpenCL's, where a 1D array's is the
 * second. */
void clutch__to_opencl_axes(clutch_image_kind kind, size_t numbers[3]);

/* Give `text`, holding such as "64 x 32" and "4 channels of half". */
const char *clutch__image_sizes_text(clutch_image_kind kind, const size_t sizes[3], const char *joint,
                                     char text[CLUTCH__IMAGE_TEXT_SIZE]);
const char *clutch__format_text(const clutch_image_info *info, char text[CLUTCH__IMAGE_TEXT_SIZE]);

#define CLUTCH__SIZES_OF(image) ((const size_t[3]){(image)->width, (image)->height, (image)->depth})

#endif
