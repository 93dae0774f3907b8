/* In each format, GL renders a texture, kernels change it, and GL reads the result. */
#include "interop/egl.h"

/* Formats that shaders and kernels see alike. */
typedef struct family {
    const char *vector;     /* In GLSL. */
    const char *suffix;     /* Of read_image. */
    const char *unit;       /* One step of the pattern, in both languages. */
    GLenum layout, element; /* How GL reads it. */
    int lowest;
} family;

static const family normalised = {"vec4", "f", "(1.0f / 255.0f)", GL_RGBA, GL_UNSIGNED_BYTE, 140};
static const family real = {"vec4", "f", "0.25f", GL_RGBA, GL_FLOAT, -20};
static const family with_sign = {"ivec4", "i", "1", GL_RGBA_INTEGER, GL_INT, -20};
static const family without_sign = {"uvec4", "ui", "1u", GL_RGBA_INTEGER, GL_UNSIGNED_INT, 140};

static void render(const family *kind, GLuint texture)
{
    const char *sources[] = {
        "#version 310 es\n"
        "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
        test_format("#version 310 es\nprecision highp float; precision highp int; out %s color;\n"
                    "void main() { ivec2 at = ivec2(gl_FragCoord.xy);\n"
                    "color = %s(ivec4(0, 20, 40, 60) + at.x + at.y * %d + %d) * %s; }",
                    kind->vector, kind->vector, WIDTH, kind->lowest, kind->unit)};
    GLuint program = glCreateProgram();
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    egl_target(texture);
    glViewport(0, 0, WIDTH, HEIGHT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void check_pattern(const family *kind, GLuint texture, int channels, int steps)
{
    union {
        unsigned char bytes[WIDTH * HEIGHT * 4];
        float reals[WIDTH * HEIGHT * 4];
        int32_t wholes[WIDTH * HEIGHT * 4];
    } read = {0};
    egl_target(texture);
    glReadPixels(0, 0, WIDTH, HEIGHT, kind->layout, kind->element, &read);
    for (int i = 0; i < WIDTH * HEIGHT * 4; i += 4 / channels) {
        int value = kind == &normalised ? read.bytes[i] : read.wholes[i];
        if (kind == &real)
            value = (int)(read.reals[i] * 4);
        assert_int_equal(value, kind->lowest + i / 4 + i % 4 * 20 + steps);
    }
}

static void check_format(const family *kind, GLenum format, clutch_type type, int channels)
{
    clutch_context *context = egl_open();
    clutch_queue *queue = clutch_context_queue(context);
    const clutch_image_desc desc = {
        .width = WIDTH, .height = HEIGHT, .type = type, .channels = (uint32_t)channels};
    clutch_image *plain = NULL;
    if (clutch_image_create(context, &desc, &plain) == CLUTCH_UNSUPPORTED)
        test_skip("%s", clutch_last_error());
    clutch_image_release(plain);
    const char *source = test_format(
        "kernel void step_up(read_only image2d_t from, write_only image2d_t to) {\n"
        "const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;\n"
        "int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
        "write_image%s(to, at, read_image%s(from, exact, at) + %s); }",
        kind->suffix, kind->suffix, kind->unit);
    clutch_kernel *kernel =
        test_kernel_of(context, test_program(context, &(clutch_program_desc){.source = source}), "step_up");
    GLuint drawn = egl_texture(format);
    GLuint blank = egl_texture(format);
    clutch_image *first = owned_gl_image(context, drawn, CLUTCH_ACCESS_READ_WRITE);
    clutch_image *second = owned_gl_image(context, blank, CLUTCH_ACCESS_OVERWRITE);
    assert_int_equal(clutch_image_get_info(first)->type, type);
    assert_int_equal(clutch_image_get_info(first)->channels, channels);

    render(kind, drawn);
    const clutch_launch launch = {.global = clutch_2d(WIDTH, HEIGHT)};
    assert_ok(clutch_gl_acquire(queue, CLUTCH_ARGS(first, second)));
    assert_ok(clutch_run(queue, kernel, CLUTCH_ARGS(first, second), &launch));
    assert_ok(clutch_run(queue, kernel, CLUTCH_ARGS(second, first), &launch));
    assert_ok(clutch_gl_release(queue, CLUTCH_ARGS(first, second)));
    check_pattern(kind, blank, channels, 1);
    check_pattern(kind, drawn, channels, 2);
}

TEST(a_kernel_changes_a_rendered_rgba_texture)
{
    check_format(&normalised, GL_RGBA, CLUTCH_U8, 4);
}

TEST(a_kernel_changes_a_rendered_rgba8_texture)
{
    check_format(&normalised, GL_RGBA8, CLUTCH_U8, 4);
}

TEST(a_kernel_changes_a_rendered_r8_texture)
{
    check_format(&normalised, GL_R8, CLUTCH_U8, 1);
}

TEST(a_kernel_changes_a_rendered_rgba32f_texture)
{
    check_format(&real, GL_RGBA32F, CLUTCH_F32, 4);
}

TEST(a_kernel_changes_a_rendered_r32f_texture)
{
    check_format(&real, GL_R32F, CLUTCH_F32, 1);
}

TEST(a_kernel_changes_a_rendered_rgba16f_texture)
{
    check_format(&real, GL_RGBA16F, CLUTCH_F16, 4);
}

TEST(a_kernel_changes_a_rendered_r16f_texture)
{
    test_skip_on("pocl", "before release 7 its images of one half-precision channel are refused");
    check_format(&real, GL_R16F, CLUTCH_F16, 1);
}

TEST(a_kernel_changes_a_rendered_rgba8i_texture)
{
    check_format(&with_sign, GL_RGBA8I, CLUTCH_I8, 4);
}

TEST(a_kernel_changes_a_rendered_r8i_texture)
{
    check_format(&with_sign, GL_R8I, CLUTCH_I8, 1);
}

TEST(a_kernel_changes_a_rendered_rgba8ui_texture)
{
    check_format(&without_sign, GL_RGBA8UI, CLUTCH_U8, 4);
}

TEST(a_kernel_changes_a_rendered_r8ui_texture)
{
    check_format(&without_sign, GL_R8UI, CLUTCH_U8, 1);
}

TEST(a_kernel_changes_a_rendered_rgba32i_texture)
{
    check_format(&with_sign, GL_RGBA32I, CLUTCH_I32, 4);
}

TEST(a_kernel_changes_a_rendered_r32i_texture)
{
    check_format(&with_sign, GL_R32I, CLUTCH_I32, 1);
}

/* A fill takes bytes, and gives the driver fractions. */
TEST(a_fill_gives_an_rgba8_texture_exactly_its_bytes)
{
    clutch_context *context = egl_open();
    clutch_queue *queue = clutch_context_queue(context);
    GLuint texture = egl_texture(GL_RGBA8);
    clutch_image *image = owned_gl_image(context, texture, CLUTCH_ACCESS_OVERWRITE);
    assert_true(clutch_image_get_info(image)->unorm);
    const uint8_t pixel[] = {0, 1, 128, 255};
    assert_ok(clutch_gl_acquire(queue, CLUTCH_ARGS(image)));
    assert_ok(clutch_image_fill(queue, image, pixel, NULL));
    assert_ok(clutch_gl_release(queue, CLUTCH_ARGS(image)));
    uint8_t read[WIDTH * HEIGHT][4] = {{0}};
    egl_target(texture);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, read);
    for (size_t i = 0; i < COUNT_OF(read); i++)
        assert_memory_equal(read[i], pixel, sizeof pixel);
}
