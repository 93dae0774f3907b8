/* Random transfers on images of every format, against a copy that the host keeps. */
#include "rows.h"

#include <string.h>

enum { WIDTH = 13, HEIGHT = 7, STEPS = 60, HOST_SIZE = 2048 };

typedef struct model {
    clutch_queue *queue;
    clutch_image_desc desc;
    clutch_image *image;
    size_t pixel; /* Bytes, as is the next. */
    size_t pitch;
    uint8_t *bytes;
} model;

/* A transfer, and what it comes to. */
typedef struct region {
    clutch_image_transfer how;
    size_t row_size;
    size_t rows;
    uint8_t *corner;
} region;

static region random_region(const model *it)
{
    region part = {0};
    clutch_image_transfer *how = &part.how;
    if (test_random_in(0, 4)) {
        how->x = test_random_in(0, WIDTH - 1);
        how->y = test_random_in(0, HEIGHT - 1);
        how->width = test_random_in(0, WIDTH - how->x);
        how->height = test_random_in(0, HEIGHT - how->y);
    }
    part.row_size = it->pixel * (how->width ? how->width : WIDTH - how->x);
    part.rows = how->height ? how->height : HEIGHT - how->y;
    part.corner = it->bytes + how->y * it->pitch + how->x * it->pixel;
    random_timing(&how->blocking, &how->event);
    return part;
}

static void read_region(const model *it)
{
    region part = random_region(it);
    part.how.host_row_pitch = random_pitch(part.row_size, it->pixel);
    uint8_t *host = test_alloc(HOST_SIZE);
    uint8_t *expected = test_alloc(HOST_SIZE);
    copy_rows(expected, part.how.host_row_pitch, part.corner, it->pitch, part.row_size, part.rows);
    assert_ok(clutch_image_read(it->queue, it->image, host, &part.how));
    settle(it->queue, part.how.blocking, part.how.event);
    assert_memory_equal(host, expected, HOST_SIZE);
}

static void write_region(const model *it)
{
    region part = random_region(it);
    part.how.host_row_pitch = random_pitch(part.row_size, it->pixel);
    uint8_t *host = test_random_bytes(HOST_SIZE);
    copy_rows(part.corner, it->pitch, host, part.how.host_row_pitch, part.row_size, part.rows);
    assert_ok(clutch_image_write(it->queue, it->image, host, &part.how));
    settle(it->queue, part.how.blocking, part.how.event);
    memset(host, 0, HOST_SIZE);
}

/* The source ends where the region does, which is what a width or a height of 0 relies on. */
static void copy_region(const model *it)
{
    region part = random_region(it);
    part.how.source_x = test_random_in(0, 2);
    part.how.source_y = test_random_in(0, 2);
    clutch_image_desc source = it->desc;
    source.width = part.how.source_x + part.row_size / it->pixel;
    source.height = part.how.source_y + part.rows;
    source.row_pitch = (source.width + test_random_in(0, 2)) * it->pixel;
    const uint8_t *bytes = test_random_bytes(source.row_pitch * source.height);
    source.data = bytes;
    copy_rows(part.corner, it->pitch,
              bytes + part.how.source_y * source.row_pitch + part.how.source_x * it->pixel, source.row_pitch,
              part.row_size, part.rows);
    assert_ok(clutch_image_copy(it->queue, it->image, test_image(&source), &part.how));
}

/* A fill passes through floats, which need not keep the bits of a NaN or of a subnormal number. */
static const uint8_t *random_pixel(const model *it)
{
    uint8_t *pixel = test_random_bytes(it->pixel);
    for (size_t channel = 0; channel < it->desc.channels; channel++) {
        float value = ((float)test_random_in(0, 2000) - 1000) / 8;
        uint16_t half = clutch_f16_from_f32(value);
        if (it->desc.type == CLUTCH_F32)
            memcpy(pixel + channel * sizeof value, &value, sizeof value);
        if (it->desc.type == CLUTCH_F16)
            memcpy(pixel + channel * sizeof half, &half, sizeof half);
    }
    return pixel;
}

static void fill_region(const model *it)
{
    region part = random_region(it);
    const uint8_t *pixel = random_pixel(it);
    for (size_t row = 0; row < part.rows; row++)
        for (size_t i = 0; i < part.row_size; i++)
            part.corner[row * it->pitch + i] = pixel[i % it->pixel];
    assert_ok(clutch_image_fill(it->queue, it->image, pixel, &part.how));
}

static void map_region(const model *it)
{
    region part = random_region(it);
    clutch_access mode = (clutch_access)test_random_in(CLUTCH_ACCESS_READ_WRITE, CLUTCH_ACCESS_OVERWRITE);
    void *host = NULL;
    size_t pitch = 0;
    assert_ok(clutch_image_map(it->queue, it->image, mode, &part.how, &host, &pitch));
    settle(it->queue, part.how.blocking, part.how.event);
    for (size_t row = 0; row < part.rows && mode != CLUTCH_ACCESS_OVERWRITE; row++)
        assert_memory_equal((uint8_t *)host + row * pitch, part.corner + row * it->pitch, part.row_size);
    if (mode != CLUTCH_ACCESS_READ) {
        copy_rows(part.corner, it->pitch, test_random_bytes(HOST_SIZE), 0, part.row_size, part.rows);
        copy_rows(host, pitch, part.corner, it->pitch, part.row_size, part.rows);
    }
    assert_ok(clutch_image_unmap(it->queue, it->image, host, NULL));
}

static void check_against_model(clutch_type type, bool unorm, uint32_t channels, bool host_visible)
{
    static void (*const steps[])(const model *) = {read_region, write_region, copy_region, fill_region,
                                                   map_region};
    model it = {.queue = host_visible ? test_new_queue() : test_queue(),
                .pixel = channels * clutch_type_size(type)};
    it.pitch = WIDTH * it.pixel;
    it.bytes = test_random_bytes(HEIGHT * it.pitch);
    it.desc = (clutch_image_desc){.width = WIDTH,
                                  .height = HEIGHT,
                                  .type = type,
                                  .channels = channels,
                                  .data = it.bytes,
                                  .host_visible = host_visible,
                                  .unorm = unorm};
    clutch_status status = clutch_image_create(test_context(), &it.desc, &it.image);
    /* OpenCL promises the formats of four channels only. */
    if (status == CLUTCH_UNSUPPORTED && channels == 1)
        test_skip("%s", clutch_last_error());
    assert_ok(status);
    assert_int_equal(clutch_image_get_info(it.image)->pixel_size, it.pixel);
    for (int step = 0; step < STEPS; step++) {
        size_t kind = test_random_in(0, COUNT_OF(steps) - 1);
        steps[kind](&it);
        uint8_t contents[HOST_SIZE];
        assert_ok(clutch_image_read(it.queue, it.image, contents, NULL));
        if (memcmp(contents, it.bytes, HEIGHT * it.pitch) != 0)
            test_fail("an image of %u channels differs from its model after step %d, of kind %zu", channels,
                      step, kind);
    }
    clutch_image_release(it.image);
}

static void check_type(clutch_type type, bool unorm)
{
    test_require(CLUTCH_FEATURE_IMAGES);
    check_against_model(type, unorm, 4, false);
    check_against_model(type, unorm, 4, true);
    check_against_model(type, unorm, 1, false);
    check_against_model(type, unorm, 1, true);
}

TEST(float_images_match_their_model)
{
    check_type(CLUTCH_F32, false);
}

TEST(half_images_match_their_model)
{
    check_type(CLUTCH_F16, false);
}

TEST(int8_images_match_their_model)
{
    check_type(CLUTCH_I8, false);
}

TEST(uint8_images_match_their_model)
{
    check_type(CLUTCH_U8, false);
}

TEST(int32_images_match_their_model)
{
    check_type(CLUTCH_I32, false);
}

TEST(unorm_images_match_their_model)
{
    check_type(CLUTCH_U8, true);
}
