/* Copies to and from a real OpenGL ES: buffers, GL's state, and objects that are not what they should be. */
#include "fake/client.h"
#include "interop/egl.h"

enum { SIZE = 1001 };

static const fake_controls *fake;

static GLint state(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

static void check_buffer(GLuint name, const void *expected)
{
    glBindBuffer(GL_ARRAY_BUFFER, name);
    assert_memory_equal(glMapBufferRange(GL_ARRAY_BUFFER, 0, SIZE, GL_MAP_READ_BIT), expected, SIZE);
    assert_true(glUnmapBuffer(GL_ARRAY_BUFFER));
}

/* The fake copies whatever the machine's own driver can do. */
static clutch_context *open_copying(const char *settings)
{
    fake = fake_use(FAKE_LIBRARY, "mali-g78");
    assert_true(fake->set(settings));
    clutch_context *context = egl_open();
    assert_false(clutch_context_get_info(context)->shares_gl);
    return context;
}

TEST(a_kernel_changes_a_gl_buffer)
{
    clutch_context *context = egl_open();
    clutch_queue *queue = clutch_context_queue(context);
    const clutch_program_desc desc = {
        .source = "kernel void flip(global uchar *x) { x[get_global_id(0)] ^= 255; }"};
    clutch_kernel *kernel = test_kernel_of(context, test_program(context, &desc), "flip");
    unsigned char *bytes = test_random_bytes(SIZE);
    GLuint name = egl_buffer(SIZE, bytes);
    clutch_buffer *buffer = owned_gl_buffer(context, name, CLUTCH_ACCESS_READ_WRITE);
    assert_int_equal(clutch_buffer_get_info(buffer)->size, SIZE);
    const clutch_launch launch = {.global = clutch_1d(SIZE)};
    assert_fails(clutch_run(queue, kernel, CLUTCH_ARGS(buffer), &launch), CLUTCH_INVALID,
                 "clutch_gl_acquire");
    assert_ok(clutch_gl_acquire(queue, CLUTCH_ARGS(buffer)));
    assert_ok(clutch_run(queue, kernel, CLUTCH_ARGS(buffer), &launch));
    assert_ok(clutch_gl_release(queue, CLUTCH_ARGS(buffer)));
    for (size_t i = 0; i < SIZE; i++)
        bytes[i] ^= 255;
    check_buffer(name, bytes);
}

TEST(a_driver_that_refuses_the_gl_context_copies)
{
    clutch_context *context = open_copying("extensions+=cl_khr_gl_sharing");
    clutch_queue *queue = clutch_context_queue(context);
    const void *bytes = test_random_bytes(SIZE);
    GLuint target = egl_buffer(SIZE, NULL);
    clutch_buffer *from = owned_gl_buffer(context, egl_buffer(SIZE, bytes), CLUTCH_ACCESS_READ);
    clutch_buffer *to = owned_gl_buffer(context, target, CLUTCH_ACCESS_OVERWRITE);
    assert_ok(clutch_gl_acquire(queue, CLUTCH_ARGS(from, to)));
    assert_ok(clutch_buffer_copy(queue, to, from, SIZE, NULL));
    assert_ok(clutch_gl_release(queue, CLUTCH_ARGS(from, to)));
    check_buffer(target, bytes);
    assert_int_equal(fake->calls("clEnqueueWriteBuffer"), 1);
    assert_int_equal(fake->calls("clEnqueueReadBuffer"), 1);
}

/* The GL here shows a shader's stores with no barrier, so the call itself is checked. */
TEST(a_copy_comes_after_a_barrier_for_the_stores_of_shaders)
{
    clutch_context *context = open_copying("");
    clutch_buffer *buffer = owned_gl_buffer(context, egl_buffer(SIZE, NULL), CLUTCH_ACCESS_READ);
    assert_ok(clutch_gl_acquire(clutch_context_queue(context), CLUTCH_ARGS(buffer)));
    assert_int_equal(egl_barriers, GL_BUFFER_UPDATE_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                                       GL_FRAMEBUFFER_BARRIER_BIT);
    assert_ok(clutch_gl_release(clutch_context_queue(context), CLUTCH_ARGS(buffer)));
}

TEST(gl_state_neither_changes_nor_spoils_a_copy)
{
    static const GLenum settings[] = {GL_PACK_ALIGNMENT,   GL_PACK_ROW_LENGTH,   GL_PACK_SKIP_ROWS,
                                      GL_PACK_SKIP_PIXELS, GL_UNPACK_ALIGNMENT,  GL_UNPACK_ROW_LENGTH,
                                      GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS};
    static const GLenum buffers[][2] = {{GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
                                        {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
                                        {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING}};
    static const GLenum bindings[] = {GL_TEXTURE_BINDING_2D, GL_READ_FRAMEBUFFER_BINDING,
                                      GL_DRAW_FRAMEBUFFER_BINDING};
    clutch_context *context = open_copying("");
    clutch_queue *queue = clutch_context_queue(context);
    GLuint texture = egl_texture(GL_R8);
    GLuint data = egl_buffer(SIZE, NULL);
    GLuint other = egl_buffer(SIZE, NULL);
    egl_target(egl_texture(GL_RGBA8));
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        glPixelStorei(settings[i], 8);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        glBindBuffer(buffers[i][0], other);
    GLint before[COUNT_OF(bindings)];
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        before[i] = state(bindings[i]);
    glEnable(GL_TEXTURE_2D); /* An error of the caller's, which it has yet to collect. */

    clutch_image *image = owned_gl_image(context, texture, CLUTCH_ACCESS_READ_WRITE);
    clutch_image *again = owned_gl_image(context, texture, CLUTCH_ACCESS_READ);
    clutch_buffer *buffer = owned_gl_buffer(context, data, CLUTCH_ACCESS_READ_WRITE);
    unsigned char read[WIDTH * HEIGHT];
    const void *pixels = test_random_bytes(sizeof read);
    assert_ok(clutch_gl_acquire(queue, CLUTCH_ARGS(image, buffer)));
    assert_ok(clutch_image_write(queue, image, pixels, NULL));
    assert_ok(clutch_gl_release(queue, CLUTCH_ARGS(image, buffer)));
    assert_ok(clutch_gl_acquire(queue, CLUTCH_ARGS(again)));
    assert_ok(clutch_image_read(queue, again, read, NULL));
    assert_memory_equal(read, pixels, sizeof read);

    assert_int_equal(glGetError(), GL_INVALID_ENUM);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        assert_int_equal(state(settings[i]), 8);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        assert_int_equal(state(buffers[i][1]), other);
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        assert_int_equal(state(bindings[i]), before[i]);
}

static clutch_status try_texture(clutch_context *context, GLuint name)
{
    clutch_image *image = NULL;
    clutch_status status = clutch_image_from_gl(context, &(clutch_gl_desc){.name = name}, &image);
    clutch_image_release(image);
    return status;
}

TEST(a_texture_that_cannot_be_copied_says_why)
{
    clutch_context *context = open_copying("");
    assert_fails(try_texture(context, 99), CLUTCH_INVALID, "no texture 99");
    assert_fails(try_texture(context, egl_texture(GL_RGB8)), CLUTCH_UNSUPPORTED, "0x8051");
    GLuint narrow = egl_texture(GL_RGBA);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, NULL);
    /* GL may keep more bits than were given, and NVIDIA's keeps 8. */
    GLint bits = 0;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_RED_SIZE, &bits);
    if (bits == 8)
        assert_ok(try_texture(context, narrow));
    else
        assert_fails(try_texture(context, narrow), CLUTCH_UNSUPPORTED, "format");
    GLuint cube = 0;
    glGenTextures(1, &cube);
    glBindTexture(GL_TEXTURE_CUBE_MAP, cube);
    assert_fails(try_texture(context, cube), CLUTCH_INVALID, "no 2D texture");
}

TEST(an_object_that_gl_has_changed_is_refused_and_the_others_keep_their_results)
{
    clutch_context *context = open_copying("");
    clutch_queue *queue = clutch_context_queue(context);
    GLuint kept = egl_buffer(SIZE, NULL);
    GLuint doomed = egl_buffer(SIZE, NULL);
    clutch_image *image = owned_gl_image(context, egl_texture(GL_RGBA), CLUTCH_ACCESS_READ_WRITE);
    clutch_buffer *result = owned_gl_buffer(context, kept, CLUTCH_ACCESS_OVERWRITE);
    clutch_buffer *gone = owned_gl_buffer(context, doomed, CLUTCH_ACCESS_READ);
    const void *bytes = test_random_bytes(SIZE);
    assert_ok(clutch_gl_acquire(queue, CLUTCH_ARGS(image, result)));
    assert_ok(clutch_buffer_write(queue, result, bytes, SIZE, NULL));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    assert_fails(clutch_gl_release(queue, CLUTCH_ARGS(image, result)), CLUTCH_INVALID, "7 x 5", "2 x 2");

    glBufferData(GL_ARRAY_BUFFER, 2000, NULL, GL_DYNAMIC_DRAW);
    assert_fails(clutch_gl_acquire(queue, CLUTCH_ARGS(result, gone)), CLUTCH_INVALID, "1001", "2000");
    glDeleteBuffers(1, &doomed);
    assert_fails(clutch_gl_acquire(queue, CLUTCH_ARGS(result, gone)), CLUTCH_INVALID, "no buffer");
    assert_false(glIsBuffer(doomed));
    assert_fails(clutch_gl_release(queue, CLUTCH_ARGS(result)), CLUTCH_INVALID, "not acquired");
    check_buffer(kept, bytes);
}
