/* A real OpenGL ES context with no window, and what the cases draw with. */
#ifndef INTEROP_EGL_H
#define INTEROP_EGL_H

#include "interop/owned.h"

#include <GLES3/gl31.h>

/* The width is odd, so that rows of one byte a pixel are not aligned. */
enum { WIDTH = 7, HEIGHT = 5 };

/* Makes a GL context current and opens a Clutch context with it, or skips the case. */
clutch_context *egl_open(void);

/* All the bits that Clutch has given to glMemoryBarrier. */
extern GLbitfield egl_barriers;

GLuint egl_texture(GLenum format);
GLuint egl_buffer(size_t size, const void *data);

/* Binds a new framebuffer that has the texture. */
void egl_target(GLuint texture);

#endif
