/* Reading and preparing photos. make_fixtures.py records what timm makes of the same files. */
#include "checks.h"

#include "resnet/prepare.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_STEP = 2357, SAMPLES = 64 };

/* One step of a byte, once normalised. */
#define LEVEL (1 / 255.0 / 0.224)

static void check_prepared(const char *path, double sample_tolerance, double mean_tolerance)
{
    const char *name = strrchr(path, '/') + 1;
    float *input = test_alloc(RESNET_INPUT_COUNT * sizeof *input);
    photo picture;
    failure why;
    assert_done(photo_read(path, &picture, &why) && prepare_photo(&picture, input, &why), why);
    free(picture.pixels);

    cJSON *all = cJSON_Parse(test_read_file(DATA "prepared.json", NULL));
    const cJSON *expected = cJSON_GetObjectItem(all, name);
    for (size_t i = 0; i < SAMPLES; i++) {
        const cJSON *sample = cJSON_GetArrayItem(cJSON_GetObjectItem(expected, "samples"), (int)i);
        assert_near(input[i * SAMPLE_STEP], cJSON_GetNumberValue(sample), sample_tolerance, name,
                    i * SAMPLE_STEP);
    }
    double sum = 0;
    for (size_t i = 0; i < RESNET_INPUT_COUNT; i++)
        sum += input[i];
    assert_near(sum / RESNET_INPUT_COUNT, cJSON_GetNumberValue(cJSON_GetObjectItem(expected, "mean")),
                mean_tolerance, test_format("the mean of %s", name), 0);
    cJSON_Delete(all);
}

TEST(pngs_of_every_kind_are_prepared_exactly_as_timm_does)
{
    static const char *const paths[] = {CAT,
                                        DATA "grey.png",
                                        DATA "alpha.png",
                                        DATA "palette.png",
                                        DATA "deep.png",
                                        DATA "one-pixel.png",
                                        DATA "tall.png"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        check_prepared(paths[i], 1e-4, 1e-6);
}

TEST(jpegs_differ_from_timm_only_by_the_rounding_of_the_decoder)
{
    static const char *const paths[] = {DATA "colour.jpg", DATA "progressive.jpg", DATA "cmyk.jpg"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        check_prepared(paths[i], 2.5 * LEVEL, LEVEL / 4);
}

TEST(a_photo_cut_short_is_refused_by_name)
{
    static const char *const paths[] = {CAT, DATA "colour.jpg", DATA "progressive.jpg"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        size_t size = 0;
        const char *bytes = test_read_file(paths[i], &size);
        for (size_t tenths = 0; tenths < 10; tenths++) {
            const char *path = test_write_file("cut.photo", bytes, size * tenths / 10);
            photo picture;
            failure why;
            assert_refused(photo_read(path, &picture, &why), why, "damaged");
            assert_contains(why.text, path);
            assert_null(picture.pixels);
        }
    }
}

TEST(what_is_no_photo_is_refused_with_the_cause)
{
    photo picture;
    failure why;
    assert_refused(photo_read(test_write_text("note.png", "a cat"), &picture, &why), why,
                   "not a JPEG or PNG");
    assert_refused(photo_read(test_path("absent.png"), &picture, &why), why, "No such file");
    assert_refused(photo_read(test_scratch(), &picture, &why), why, test_scratch());
}

TEST(a_photo_past_the_size_limit_is_refused_from_its_header)
{
    enum { PNG_SIZE_OFFSET = 16 };
    static const unsigned char width_and_height[] = {0, 0, 0x2E, 0xE0, 0, 0, 0x2E, 0xE0};
    size_t size = 0;
    char *bytes = test_read_file(DATA "one-pixel.png", &size);
    memcpy(bytes + PNG_SIZE_OFFSET, width_and_height, sizeof width_and_height);
    photo picture;
    failure why;
    assert_refused(photo_read(test_write_file("huge.png", bytes, size), &picture, &why), why,
                   "12000 x 12000, over the limit of 128 megapixels");
}
