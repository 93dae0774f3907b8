/* Callers built against a later release pass longer structs, whose known fields still take effect. A size
 * that no release has had is refused. tests/interface gives such structs to every function. */
#include "support/test.h"

#include <string.h>

enum { TAIL = 16 };

typedef clutch_status (*sized_call)(const void *options, size_t size);

/* `short_size` covers the fields of `options` that the call needs. */
static void check_sizes(sized_call call, const void *options, size_t short_size, size_t size)
{
    uint8_t *copy = test_alloc(size + TAIL);
    memset(copy, 0xab, size + TAIL);
    memcpy(copy, options, short_size);
    const size_t wrong[] = {0, sizeof(void *), short_size, size - 1, size + 1, SIZE_MAX / 4 * 4};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_fails(call(copy, wrong[i]), CLUTCH_INVALID, "no release", test_format("%zu", size));

    memset(copy + short_size, 0, size + TAIL - short_size);
    assert_ok(call(copy, size + TAIL));

    copy[size] = 1;
    assert_status(call(copy, size + TAIL), CLUTCH_UNSUPPORTED);
    copy[size] = 0;
    copy[size + TAIL - 1] = 1;
    assert_status(call(copy, size + TAIL), CLUTCH_UNSUPPORTED);
}

#define CHECK_SIZES(call, type, first_unknown_field, ...) \
    check_sizes(call, &(type){__VA_ARGS__}, offsetof(type, first_unknown_field), sizeof(type))

static const char source[] = "kernel void probe(global int *out) { out[0] = 7; }";

static clutch_status launch(const void *how, size_t size)
{
    clutch_buffer *out = test_buffer(sizeof(int32_t), &(int32_t){0});
    clutch_status status =
        clutch_run_sized(test_queue(), test_kernel(source, "probe"), CLUTCH_ARGS(out), how, size);
    assert_int_equal(*(int32_t *)test_contents(out), status ? 0 : 7);
    return status;
}

static clutch_status read_buffer(const void *how, size_t size)
{
    char letter = '-';
    clutch_status status =
        clutch_buffer_read_sized(test_queue(), test_buffer(4, "abcd"), &letter, 1, how, size);
    assert_int_equal(letter, status ? '-' : 'c');
    return status;
}

TEST(launches_and_transfers_may_be_longer_but_have_no_other_size)
{
    CHECK_SIZES(launch, clutch_launch, local, .global = clutch_1d(1));
    CHECK_SIZES(read_buffer, clutch_buffer_transfer, rows, .offset = 2);
}

static clutch_status read_image(const void *how, size_t size)
{
    clutch_image *image =
        test_image(&(clutch_image_desc){.width = 2, .height = 1, .type = CLUTCH_U8, .data = "leftmore"});
    char pixel[5] = "----";
    clutch_status status = clutch_image_read_sized(test_queue(), image, pixel, how, size);
    assert_string_equal(pixel, status ? "----" : "more");
    return status;
}

TEST(image_structs_may_be_longer_but_have_no_other_size)
{
    test_require(CLUTCH_FEATURE_IMAGES);
    CHECK_SIZES(read_image, clutch_image_transfer, y, .x = 1);
}
