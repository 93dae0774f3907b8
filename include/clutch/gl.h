/* Working on OpenGL ES textures and buffers. The context needs the `egl_` fields of clutch_context_desc.
 * Where the driver cannot share, the same calls copy, which needs OpenGL ES 3.0. The library links no GL.
 *
 * Make these calls on the thread where the EGL context is current. They leave its state as they found it. */
#ifndef CLUTCH_GL_H
#define CLUTCH_GL_H

#include <clutch/args.h>

CLUTCH_BEGIN_DECLARATIONS

typedef struct clutch_gl_desc {
    uint32_t name; /* GL's, of a buffer or of a 2D texture, whose level 0 is used. */
    clutch_access access;
    const char *label; /* Shown in errors and traces. Optional. */
} clutch_gl_desc;

/* The texture has 1 or 4 channels: RGBA8 or R8, which make a `unorm` image, or the 16F, 32F, 8I, 8UI or 32I
 * formats. Copying it needs OpenGL ES 3.1. The GL object must outlive the result, and keep its storage. */
CLUTCH_API clutch_status clutch_image_from_gl_sized(clutch_context *context, const clutch_gl_desc *desc,
                                                    size_t desc_size, clutch_image **image);
static inline clutch_status clutch_image_from_gl(clutch_context *context, const clutch_gl_desc *desc,
                                                 clutch_image **image)
{
    return clutch_image_from_gl_sized(context, desc, sizeof *desc, image);
}

CLUTCH_API clutch_status clutch_buffer_from_gl_sized(clutch_context *context, const clutch_gl_desc *desc,
                                                     size_t desc_size, clutch_buffer **buffer);
static inline clutch_status clutch_buffer_from_gl(clutch_context *context, const clutch_gl_desc *desc,
                                                  clutch_buffer **buffer)
{
    return clutch_buffer_from_gl_sized(context, desc, sizeof *desc, buffer);
}

/* Waits for GL, and takes up to 64 such objects from it, as in clutch_gl_acquire(queue, CLUTCH_ARGS(in,
 * out)). They may be used only until they are given back. On failure none is taken. */
CLUTCH_API clutch_status clutch_gl_acquire(clutch_queue *queue, const clutch_arg *objects, size_t count);

typedef struct clutch_gl_order {
    /* One of the events ends when GL has finished with the objects, as an event made from an EGL fence does.
     * Where the driver shares, the call then does not wait for GL. */
    bool covers_gl;
    clutch_event *const *wait; /* Events that must be done before the objects are taken. */
    size_t wait_count;
} clutch_gl_order;

/* As clutch_gl_acquire, after some events. Where objects are copied, it blocks until those are done. */
CLUTCH_API clutch_status clutch_gl_acquire_after_sized(clutch_queue *queue, const clutch_arg *objects,
                                                       size_t count, const clutch_gl_order *order,
                                                       size_t order_size);
static inline clutch_status clutch_gl_acquire_after(clutch_queue *queue, const clutch_arg *objects,
                                                    size_t count, const clutch_gl_order *order)
{
    return clutch_gl_acquire_after_sized(queue, objects, count, order, sizeof *order);
}

/* Waits for the queue, and gives the objects back to GL, even if it fails. An object's last release gives it
 * back too, but copies nothing. */
CLUTCH_API clutch_status clutch_gl_release(clutch_queue *queue, const clutch_arg *objects, size_t count);

CLUTCH_END_DECLARATIONS

#endif
