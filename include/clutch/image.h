/* Images, and transfers to and from them. */
#ifndef CLUTCH_IMAGE_H
#define CLUTCH_IMAGE_H

#include <clutch/buffer.h>

CLUTCH_BEGIN_DECLARATIONS

/* Each kind goes to the kernel parameter of its name, such as image2d_array_t. All but 2D and 3D images need
 * OpenCL 1.2. */
typedef enum clutch_image_kind {
    CLUTCH_IMAGE_2D,
    CLUTCH_IMAGE_1D,
    CLUTCH_IMAGE_1D_BUFFER, /* It lies in a buffer, and may be far longer than any other. */
    CLUTCH_IMAGE_1D_ARRAY,
    CLUTCH_IMAGE_2D_ARRAY,
    CLUTCH_IMAGE_3D,
} clutch_image_kind;

/* The limits of the sizes are among the device's facts. A size that the kind lacks is 0 or 1. */
typedef struct clutch_image_desc {
    size_t width; /* Pixels. */
    size_t height;
    clutch_type type;  /* F32, the default, F16, or an integer of 8, 16 or 32 bits. */
    uint32_t channels; /* 1, 2 or 4. 0 means 4. */
    const void *data;  /* Copied before the call returns. NULL leaves the contents undefined. */
    size_t row_pitch;  /* Bytes from one row of `data` to the next. 0 means no gap. */
    bool host_visible; /* In memory that the host can map with no copy. */
    bool unorm;        /* With U8 or U16: kernels see floats from 0 to 1, rather than integers. */
    const char *label; /* Shown in errors and traces. Optional. */
    clutch_image_kind kind;
    clutch_access access; /* As in clutch_buffer_desc. A view has its buffer's by default. */
    size_t depth;         /* The slices of a 3D image, or the layers of either kind of array. */
    size_t slice_pitch;   /* Bytes from one slice or layer of `data` to the next. 0 means no gap. */
    /* OpenCL's own constants, such as CL_BGRA and CL_SNORM_INT8, for any format that the device lists. An
     * order takes the place of `channels`, and a channel type takes the place of `type` and `unorm`. */
    uint32_t channel_order;
    uint32_t channel_type;
    bool fresh; /* As in clutch_buffer_desc, as is the next. */
    clutch_pool *pool;
} clutch_image_desc;

/* CLUTCH_UNSUPPORTED if the device has no images, or none of this format. */
CLUTCH_API clutch_status clutch_image_create_sized(clutch_context *context, const clutch_image_desc *desc,
                                                   size_t desc_size, clutch_image **image);
static inline clutch_status clutch_image_create(clutch_context *context, const clutch_image_desc *desc,
                                                clutch_image **image)
{
    return clutch_image_create_sized(context, desc, sizeof *desc, image);
}

CLUTCH_API void clutch_image_retain(clutch_image *image);

/* Safe while queued work still uses the image. */
CLUTCH_API void clutch_image_release(clutch_image *image);

typedef struct clutch_image_info {
    size_t width;
    size_t height;    /* 1 for the 1D kinds. */
    clutch_type type; /* How each channel is stored. */
    uint32_t
        channels; /* 0 if the pixel is packed, as in CL_UNORM_SHORT_565, or its format is a vendor's own. */
    bool unorm;
    size_t pixel_size; /* Bytes. */
    size_t row_pitch;  /* Bytes from row to row in a view's buffer; 0 for other images. */
    size_t depth;      /* Slices or layers; 1 for a kind that has neither. */
    clutch_image_kind kind;
    uint32_t channel_order; /* The format, as OpenCL names it. */
    uint32_t channel_type;
} clutch_image_info;

CLUTCH_API const clutch_image_info *clutch_image_get_info(const clutch_image *image);

/* Fails as clutch_image_create would for the size and format, and allocates nothing. `row_pitch`, if not
 * NULL, receives the pitch of a view, whose buffer needs `height` times that. */
CLUTCH_API clutch_status clutch_image_fits_sized(clutch_context *context, const clutch_image_desc *desc,
                                                 size_t desc_size, size_t *row_pitch);
static inline clutch_status clutch_image_fits(clutch_context *context, const clutch_image_desc *desc,
                                              size_t *row_pitch)
{
    return clutch_image_fits_sized(context, desc, sizeof *desc, row_pitch);
}

/* Makes a 2D image or a 1D buffer image over a buffer's bytes, and holds the buffer. A 2D view needs
 * CLUTCH_FEATURE_IMAGE_FROM_BUFFER, and its `row_pitch` of 0 means the least that the device allows. One
 * kernel must not write one of the two and read the other. */
CLUTCH_API clutch_status clutch_image_view_sized(clutch_buffer *buffer, const clutch_image_desc *desc,
                                                 size_t desc_size, clutch_image **view);
static inline clutch_status clutch_image_view(clutch_buffer *buffer, const clutch_image_desc *desc,
                                              clutch_image **view)
{
    return clutch_image_view_sized(buffer, desc, sizeof *desc, view);
}

/* As clutch_buffer_share. */
CLUTCH_API clutch_status clutch_image_share(clutch_context *context, clutch_image *image,
                                            clutch_image **shared);

/* Where and when a transfer happens. The default is the whole image. Setting a field that does not apply to
 * the call is CLUTCH_INVALID. An unmap may take the options of its map. */
typedef struct clutch_image_transfer {
    size_t x; /* The region's corner, in pixels; for a copy, in the destination. */
    size_t y;
    size_t width; /* 0 means as far as the edge; for a copy, the source's edge. */
    size_t height;
    size_t host_row_pitch; /* Bytes from one row to the next in the host's memory. 0 means no gap. */
    size_t source_x;       /* For a copy between two images, as is the next. */
    size_t source_y;
    size_t buffer_offset; /* Bytes, for a copy to or from a buffer, where the rows have no gap. */
    clutch_blocking blocking;
    clutch_event *const *wait; /* Events that must be done first. */
    size_t wait_count;
    clutch_event **event; /* Receives an event, and the call then does not block. */
    size_t z;             /* The first slice, or the first layer of either kind of array. */
    size_t depth;         /* As for `width`. */
    size_t source_z;
    /* Bytes from one slice or layer to the next in the host's memory, a multiple of the row pitch. 0 means no
     * gap. */
    size_t host_slice_pitch;
    size_t *mapped_slice_pitch; /* For a map: receives the same of the mapped region. Optional. */
} clutch_image_transfer;

CLUTCH_API clutch_status clutch_image_read_sized(clutch_queue *queue, clutch_image *image, void *host,
                                                 const clutch_image_transfer *how, size_t how_size);
static inline clutch_status clutch_image_read(clutch_queue *queue, clutch_image *image, void *host,
                                              const clutch_image_transfer *how)
{
    return clutch_image_read_sized(queue, image, host, how, sizeof *how);
}

CLUTCH_API clutch_status clutch_image_write_sized(clutch_queue *queue, clutch_image *image, const void *host,
                                                  const clutch_image_transfer *how, size_t how_size);
static inline clutch_status clutch_image_write(clutch_queue *queue, clutch_image *image, const void *host,
                                               const clutch_image_transfer *how)
{
    return clutch_image_write_sized(queue, image, host, how, sizeof *how);
}

/* Copies from `source` to `image`, which has the same format and may be of another kind. */
CLUTCH_API clutch_status clutch_image_copy_sized(clutch_queue *queue, clutch_image *image,
                                                 clutch_image *source, const clutch_image_transfer *how,
                                                 size_t how_size);
static inline clutch_status clutch_image_copy(clutch_queue *queue, clutch_image *image, clutch_image *source,
                                              const clutch_image_transfer *how)
{
    return clutch_image_copy_sized(queue, image, source, how, sizeof *how);
}

/* In these two, `x` and `y` are always the image's. */
CLUTCH_API clutch_status clutch_image_copy_from_buffer_sized(clutch_queue *queue, clutch_image *image,
                                                             clutch_buffer *buffer,
                                                             const clutch_image_transfer *how,
                                                             size_t how_size);
static inline clutch_status clutch_image_copy_from_buffer(clutch_queue *queue, clutch_image *image,
                                                          clutch_buffer *buffer,
                                                          const clutch_image_transfer *how)
{
    return clutch_image_copy_from_buffer_sized(queue, image, buffer, how, sizeof *how);
}

CLUTCH_API clutch_status clutch_buffer_copy_from_image_sized(clutch_queue *queue, clutch_buffer *buffer,
                                                             clutch_image *image,
                                                             const clutch_image_transfer *how,
                                                             size_t how_size);
static inline clutch_status clutch_buffer_copy_from_image(clutch_queue *queue, clutch_buffer *buffer,
                                                          clutch_image *image,
                                                          const clutch_image_transfer *how)
{
    return clutch_buffer_copy_from_image_sized(queue, buffer, image, how, sizeof *how);
}

/* `pixel` is one pixel, in the image's own format. Where OpenCL's fill could not give those very bytes, as
 * with a packed, signed-normalised or sRGB format, and on OpenCL 1.1, it is a blocking write, which is
 * logged. */
CLUTCH_API clutch_status clutch_image_fill_sized(clutch_queue *queue, clutch_image *image, const void *pixel,
                                                 const clutch_image_transfer *how, size_t how_size);
static inline clutch_status clutch_image_fill(clutch_queue *queue, clutch_image *image, const void *pixel,
                                              const clutch_image_transfer *how)
{
    return clutch_image_fill_sized(queue, image, pixel, how, sizeof *how);
}

/* Shows the region to the host. The driver chooses `row_pitch`, in bytes. Unmap before other work uses the
 * image. */
CLUTCH_API clutch_status clutch_image_map_sized(clutch_queue *queue, clutch_image *image,
                                                clutch_access access, const clutch_image_transfer *how,
                                                size_t how_size, void **host, size_t *row_pitch);
static inline clutch_status clutch_image_map(clutch_queue *queue, clutch_image *image, clutch_access access,
                                             const clutch_image_transfer *how, void **host, size_t *row_pitch)
{
    return clutch_image_map_sized(queue, image, access, how, sizeof *how, host, row_pitch);
}

CLUTCH_API clutch_status clutch_image_unmap_sized(clutch_queue *queue, clutch_image *image, void *host,
                                                  const clutch_image_transfer *how, size_t how_size);
static inline clutch_status clutch_image_unmap(clutch_queue *queue, clutch_image *image, void *host,
                                               const clutch_image_transfer *how)
{
    return clutch_image_unmap_sized(queue, image, host, how, sizeof *how);
}

CLUTCH_END_DECLARATIONS

#endif
