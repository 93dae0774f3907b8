/* Compiles stb's photo codecs, once for all the examples. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_FAILURE_USERMSG

#ifndef __clang_analyzer__
#include <stb_image.h>
#include <stb_image_write.h>
#endif
