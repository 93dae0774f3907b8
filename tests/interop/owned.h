/* Imported and GL objects, made or the case fails, and released when it ends. */
#ifndef INTEROP_OWNED_H
#define INTEROP_OWNED_H

#include "support/test.h"

enum { PAGE = 4096 };

/* Random bytes that start on a page. */
unsigned char *owned_pages(size_t count);

clutch_buffer *owned_import(const clutch_import_desc *desc, clutch_import_route *route);
clutch_buffer *owned_gl_buffer(clutch_context *context, uint32_t name, clutch_access access);
clutch_image *owned_gl_image(clutch_context *context, uint32_t name, clutch_access access);

#endif
