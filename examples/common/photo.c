/* Reads and writes photos with stb_image. */
#include "photo.h"

#include "file.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>

#define MAX_FILE_SIZE (512 * MEBIBYTE)

static bool decode(const char *path, const file_contents *file, photo *result, failure *why)
{
    int width = 0;
    int height = 0;
    if (!stbi_info_from_memory(file->bytes, (int)file->size, &width, &height, NULL))
        return FAIL(why, "%s is not a JPEG or PNG photo, or its header is damaged", path);
    if ((double)width * height > PHOTO_MAX_MEGAPIXELS * 1e6)
        return FAIL(why, "%s is %d x %d, over the limit of %d megapixels; scale it down", path, width, height,
                    PHOTO_MAX_MEGAPIXELS);

    result->pixels =
        stbi_load_from_memory(file->bytes, (int)file->size, &width, &height, NULL, PHOTO_CHANNELS);
    if (!result->pixels)
        return FAIL(why, "%s is damaged or cut short (%s)", path, stbi_failure_reason());
    result->width = (size_t)width;
    result->height = (size_t)height;
    return true;
}

bool photo_read(const char *path, photo *result, failure *why)
{
    *result = (photo){0};
    file_contents file;
    const bool ok = file_read(path, MAX_FILE_SIZE, &file, why) && decode(path, &file, result, why);
    free(file.bytes);
    return ok;
}

typedef struct destination {
    const char *path;
    failure *why;
    bool written;
} destination;

/* stb's own file writer ignores a full disk. It hands this one the whole PNG in a single call. */
static void write_encoded(void *user, void *bytes, int size)
{
    destination *target = user;
    target->written = file_write(target->path, bytes, (size_t)size, target->why);
}

bool photo_write(const char *path, const photo *picture, failure *why)
{
    destination target = {.path = path, .why = why};
    if (!stbi_write_png_to_func(write_encoded, &target, (int)picture->width, (int)picture->height,
                                PHOTO_CHANNELS, picture->pixels, 0))
        return FAIL(why, "out of memory while encoding %s", path);
    return target.written;
}
