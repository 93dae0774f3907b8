/* Imported and GL objects that end with the case. */
#include "interop/owned.h"

static void drop_buffer(void *buffer)
{
    clutch_buffer_release(buffer);
}

static void drop_image(void *image)
{
    clutch_image_release(image);
}

unsigned char *owned_pages(size_t count)
{
    unsigned char *bytes = test_random_bytes((count + 1) * PAGE);
    return bytes + PAGE - (uintptr_t)bytes % PAGE;
}

clutch_buffer *owned_import(const clutch_import_desc *desc, clutch_import_route *route)
{
    clutch_buffer *buffer = NULL;
    assert_ok(clutch_buffer_import(test_context(), desc, &buffer, route));
    test_defer(drop_buffer, buffer);
    return buffer;
}

clutch_buffer *owned_gl_buffer(clutch_context *context, uint32_t name, clutch_access access)
{
    clutch_buffer *buffer = NULL;
    assert_ok(clutch_buffer_from_gl(context, &(clutch_gl_desc){.name = name, .access = access}, &buffer));
    test_defer(drop_buffer, buffer);
    return buffer;
}

clutch_image *owned_gl_image(clutch_context *context, uint32_t name, clutch_access access)
{
    clutch_image *image = NULL;
    assert_ok(clutch_image_from_gl(context, &(clutch_gl_desc){.name = name, .access = access}, &image));
    test_defer(drop_image, image);
    return image;
}
