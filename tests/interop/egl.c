/* OpenGL ES on Mesa's surfaceless platform. */
#include "interop/egl.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>

/* The display stays open: closing it unloads Mesa's module, whose own globals then look like leaks. */
static void check_no_error(void *unused)
{
    (void)unused;
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

GLbitfield egl_barriers;

static void note_barrier(GLbitfield bits)
{
    egl_barriers |= bits;
    glMemoryBarrier(bits);
}

static void (*look_up(const char *name))(void)
{
    return strcmp(name, "glMemoryBarrier") == 0 ? (void (*)(void))note_barrier : eglGetProcAddress(name);
}

clutch_context *egl_open(void)
{
    /* Mesa puts its LLVM in the global scope, which breaks a driver with another LLVM that loads later. */
    test_context();
    test_set_env("LIBGL_ALWAYS_SOFTWARE", "1");
    test_set_env("MESA_SHADER_CACHE_DISABLE", "true");
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!display || !eglInitialize(display, NULL, NULL))
        test_skip("EGL has no surfaceless display (error 0x%x)", (unsigned)eglGetError());
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
    EGLContext gl = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!gl || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl))
        test_skip("EGL has no OpenGL ES 3.1 (error 0x%x)", (unsigned)eglGetError());
    test_defer(check_no_error, NULL);
    return test_new_context(
        &(clutch_context_desc){.egl_display = display, .egl_context = gl, .egl_lookup = look_up});
}

GLuint egl_texture(GLenum format)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    if (format == GL_RGBA)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    else
        glTexStorage2D(GL_TEXTURE_2D, 1, format, WIDTH, HEIGHT);
    return texture;
}

GLuint egl_buffer(size_t size, const void *data)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, data, GL_DYNAMIC_DRAW);
    return buffer;
}

void egl_target(GLuint texture)
{
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
}
