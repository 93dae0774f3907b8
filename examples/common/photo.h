/* Photos in memory, read from JPEG or PNG and written as PNG. */
#ifndef EXAMPLES_PHOTO_H
#define EXAMPLES_PHOTO_H

#include "failure.h"

#include <stddef.h>

enum { PHOTO_CHANNELS = 4, PHOTO_MAX_MEGAPIXELS = 128 };

typedef struct photo {
    size_t width;
    size_t height;
    unsigned char *pixels; /* Red, green, blue and alpha, row by row. The caller frees them. */
} photo;

/* Grey, palette and 16-bit files become 8-bit RGBA too. */
bool photo_read(const char *path, photo *result, failure *why);

bool photo_write(const char *path, const photo *picture, failure *why);

#endif
