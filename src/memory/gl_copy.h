/* The GL side of objects that the driver cannot share: their sizes, and their bytes. */
#ifndef CLUTCH_MEMORY_GL_COPY_H
#define CLUTCH_MEMORY_GL_COPY_H

#include "memory/memory.h"

#include <clutch/gl.h>

enum { CLUTCH__GL_TEXTURE_2D = 0x0DE1 };

/* What a buffer or an image from GL has beside the rest. */
typedef struct clutch__gl_object {
    uint32_t name;
    clutch_access access;
    clutch_queue *queue;                    /* That acquired it; held. */
    const struct clutch__gl_format *format; /* Of a copied texture. */
} clutch__gl_object;

clutch_status clutch__gl_finish(const clutch_context *context);

/* Each asks GL about the object, and gives the memory a block to hold its copy. */
clutch_status clutch__gl_mirror_buffer(clutch_buffer *buffer);
clutch_status clutch__gl_mirror_texture(clutch_image *image);

/* Copies between GL and the block, and waits for that. */
clutch_status clutch__gl_copy(clutch_queue *queue, const clutch_arg *object, bool from_gl);

#endif
