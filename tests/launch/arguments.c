/* Every kind of argument, right and wrong. */
#include "support/test.h"

#include <string.h>

static const char source[] =
    "typedef struct { int count; float scale; int tag; } settings;\n"
    "typedef float real;\n"
    "kernel void scalars(global long *out, char a, uchar b, short c, unsigned short d, int e, unsigned f,\n"
    "                    long g, ulong h, const float i) {\n"
    "    out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = e; out[5] = f; out[6] = g; out[7] = h;\n"
    "    out[8] = i * 4;\n"
    "}\n"
    "kernel void vectors(global int *out, int2 a, float3 b, uchar4 c, short8 d, int16 e) {\n"
    "    out[0] = a.y; out[1] = b.z; out[2] = c.w; out[3] = d.s7; out[4] = e.sf;\n"
    "}\n"
    "kernel void mixed(global int *out, constant int *table, local int *shared, settings with, real bias,\n"
    "                  int count, float by, uint mask, int2 pair) {\n"
    "    shared[0] = table ? table[1] : -1;\n"
    "    out[0] = shared[0]; out[1] = with.count * with.scale + with.tag; out[2] = bias; out[3] = count;\n"
    "    out[4] = by; out[5] = mask; out[6] = pair.x;\n"
    "}\n"
    "kernel void nothing(void) {}\n";

typedef struct settings {
    int32_t count;
    float scale;
    int32_t tag;
} settings;

enum { OUT, TABLE, SHARED, WITH, BIAS, COUNT, BY, MASK, PAIR, MIXED_COUNT };

/* The kernel `mixed` with right arguments, one more than it takes. */
typedef struct call {
    clutch_kernel *kernel;
    clutch_arg args[MIXED_COUNT + 1];
} call;

static const clutch_launch once = {.global = {1, {1, 1, 1}}};
static const int32_t zeros[16];

static call right_call(void)
{
    static const settings with = {3, 2.0F, 1};
    static const int32_t pair[] = {11, 12};
    return (call){test_kernel(source, "mixed"),
                  {clutch_arg_buffer(test_buffer(sizeof zeros, zeros)),
                   clutch_arg_buffer(test_buffer(sizeof pair, pair)), clutch_arg_local(4),
                   clutch_arg_bytes(&with, sizeof with), clutch_arg_f32(2), clutch_arg_i32(3),
                   clutch_arg_f32(4), clutch_arg_u32(5), clutch_arg_vector(CLUTCH_I32, 2, pair),
                   clutch_arg_i32(0)}};
}

static const int32_t *results(const call *mixed)
{
    assert_ok(clutch_run(test_queue(), mixed->kernel, mixed->args, MIXED_COUNT, &once));
    return test_contents(mixed->args[OUT].value.buffer);
}

TEST(scalars_of_each_type_arrive_whole)
{
    const int64_t expected[] = {INT8_MIN,   UINT8_MAX, INT16_MIN, UINT16_MAX, INT32_MIN,
                                UINT32_MAX, INT64_MIN, -1,        10};
    clutch_buffer *out = test_buffer(sizeof expected, NULL);
    assert_ok(
        clutch_run(test_queue(), test_kernel(source, "scalars"),
                   CLUTCH_ARGS(out, (int8_t)INT8_MIN, (uint8_t)UINT8_MAX, (int16_t)INT16_MIN,
                               (uint16_t)UINT16_MAX, INT32_MIN, UINT32_MAX, INT64_MIN, UINT64_MAX, 2.5F),
                   &once));
    assert_memory_equal(test_contents(out), expected, sizeof expected);
}

static void check_real_scalar(const char *type, const char *extension, clutch_arg value)
{
    const char *text = test_format("#pragma OPENCL EXTENSION %s : enable\n"
                                   "kernel void put(global int *out, %s x) { *out = x * 4; }",
                                   extension, type);
    clutch_kernel *kernel = test_kernel(text, "put");
    clutch_buffer *out = test_buffer(4, NULL);
    assert_ok(clutch_run(test_queue(), kernel, CLUTCH_ARGS(out, value), &once));
    assert_int_equal(*(int32_t *)test_contents(out), 10);
    assert_fails(clutch_run(test_queue(), kernel, CLUTCH_ARGS(out, 2.5F), &once), CLUTCH_INVALID, "put",
                 type);
}

TEST(a_double_arrives_whole)
{
    test_require(CLUTCH_FEATURE_FP64);
    check_real_scalar("double", "cl_khr_fp64", clutch_arg_f64(2.5));
}

TEST(a_half_arrives_whole)
{
    test_require(CLUTCH_FEATURE_FP16);
    check_real_scalar("half", "cl_khr_fp16", clutch_arg_f16(2.5F));
}

TEST(vectors_of_each_width_arrive_whole)
{
    const int32_t a[2] = {[1] = 1};
    const float b[3] = {[2] = 2};
    const uint8_t c[4] = {[3] = 3};
    const int16_t d[8] = {[7] = 4};
    int32_t e[16] = {[15] = 5};
    clutch_kernel *kernel = test_kernel(source, "vectors");
    clutch_buffer *out = test_buffer(sizeof zeros, zeros);
    /* The second launch differs only in the last lane, behind the same pointer. */
    for (; e[15] < 7; e[15]++) {
        assert_ok(
            clutch_run(test_queue(), kernel,
                       CLUTCH_ARGS(out, clutch_arg_vector(CLUTCH_I32, 2, a),
                                   clutch_arg_vector(CLUTCH_F32, 3, b), clutch_arg_vector(CLUTCH_U8, 4, c),
                                   clutch_arg_vector(CLUTCH_I16, 8, d), clutch_arg_vector(CLUTCH_I32, 16, e)),
                       &once));
        assert_memory_equal(test_contents(out), ((int32_t[]){1, 2, 3, 4, e[15]}), 5 * sizeof(int32_t));
    }
}

TEST(constant_and_local_memory_structs_and_typedefs_arrive_whole)
{
    call mixed = right_call();
    assert_memory_equal(results(&mixed), ((int32_t[]){12, 7, 2, 3, 4, 5, 11}), 7 * sizeof(int32_t));
}

TEST(a_struct_changed_in_place_is_sent_again)
{
    call mixed = right_call();
    settings with = {5, 2.0F, 0};
    mixed.args[WITH] = clutch_arg_bytes(&with, sizeof with);
    assert_int_equal(results(&mixed)[1], 10);
    with.tag = 1;
    assert_int_equal(results(&mixed)[1], 11);
}

TEST(a_null_buffer_is_a_null_pointer)
{
    call mixed = right_call();
    assert_int_equal(results(&mixed)[0], 12);
    mixed.args[TABLE] = clutch_arg_buffer(NULL);
    assert_int_equal(results(&mixed)[0], -1);
}

TEST(an_integer_that_fits_may_change_sign_and_bytes_may_stand_for_a_value)
{
    call mixed = right_call();
    const float by = 6;
    mixed.args[COUNT] = clutch_arg_u32(INT32_MAX);
    mixed.args[BY] = clutch_arg_bytes(&by, sizeof by);
    mixed.args[MASK] = clutch_arg_i32(9);
    assert_memory_equal(results(&mixed) + 3, ((int32_t[]){INT32_MAX, 6, 9}), 3 * sizeof(int32_t));
}

TEST(a_kernel_may_have_no_arguments)
{
    clutch_kernel *kernel = test_kernel(source, "nothing");
    assert_int_equal(clutch_kernel_get_info(kernel)->arg_count, 0);
    assert_ok(clutch_run(test_queue(), kernel, NULL, 0, &once));
    assert_ok(clutch_queue_finish(test_queue()));
}

TEST(a_wrong_count_names_the_kernel_the_label_and_both_numbers)
{
    call mixed = right_call();
    clutch_launch launch = {.global = clutch_1d(1), .label = "stem"};
    assert_fails(clutch_run(test_queue(), mixed.kernel, mixed.args, 8, &launch), CLUTCH_INVALID, "mixed",
                 "stem", "9", "8");
    assert_fails(clutch_run(test_queue(), mixed.kernel, mixed.args, 10, &once), CLUTCH_INVALID, "mixed", "9",
                 "10");
    assert_status(clutch_run(test_queue(), mixed.kernel, NULL, MIXED_COUNT, &once), CLUTCH_INVALID);
}

TEST(a_wrong_argument_is_named_and_nothing_runs)
{
    call mixed = right_call();
    clutch_buffer *foreign = NULL;
    assert_ok(clutch_buffer_create(test_new_context(NULL), &(clutch_buffer_desc){.size = 8}, &foreign));
    const struct {
        size_t index;
        const char *name;
        clutch_arg arg;
    } faults[] = {
        {BY, "by", clutch_arg_i32(4)},
        {BY, "by", clutch_arg_f64(4)},
        {BY, "by", clutch_arg_f16(4)},
        {BY, "by", clutch_arg_bytes(zeros, 8)},
        {BY, "by", clutch_arg_bytes(NULL, 4)},
        {BY, "by", clutch_arg_local(4)},
        {BY, "by", {0}},
        {BY, "by", {.kind = 99}},
        {BY, "by", {.kind = CLUTCH_ARG_SCALAR, .type = 99}},
        {COUNT, "count", clutch_arg_f32(3)},
        {COUNT, "count", clutch_arg_i64(3)},
        {COUNT, "count", clutch_arg_i16(3)},
        {COUNT, "count", clutch_arg_u32(1U << 31)},
        {MASK, "mask", clutch_arg_i32(-1)},
        {PAIR, "pair", mixed.args[TABLE]},
        {PAIR, "pair", clutch_arg_i64(0)},
        {PAIR, "pair", clutch_arg_vector(CLUTCH_F32, 2, zeros)},
        {PAIR, "pair", clutch_arg_vector(CLUTCH_I16, 4, zeros)},
        {PAIR, "pair", clutch_arg_vector(CLUTCH_I32, 5, zeros)},
        {PAIR, "pair", clutch_arg_vector(CLUTCH_I32, 2, NULL)},
        {TABLE, "table", clutch_arg_u64(4096)},
        {TABLE, "table", clutch_arg_local(8)},
        {TABLE, "table", clutch_arg_image(NULL)},
        {TABLE, "table", clutch_arg_buffer(foreign)},
        {SHARED, "shared", mixed.args[TABLE]},
        {SHARED, "shared", clutch_arg_local(0)},
        {WITH, "with", mixed.args[TABLE]},
        {WITH, "with", clutch_arg_bytes(zeros, 0)},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        print_message("fault %zu\n", i);
        call wrong = mixed;
        wrong.args[faults[i].index] = faults[i].arg;
        assert_fails(clutch_run(test_queue(), wrong.kernel, wrong.args, MIXED_COUNT, &once), CLUTCH_INVALID,
                     "mixed", faults[i].name);
    }
    assert_memory_equal(test_contents(mixed.args[OUT].value.buffer), zeros, sizeof zeros);
    assert_int_equal(results(&mixed)[6], 11);
    clutch_buffer_release(foreign);
}

TEST(a_wrong_kind_is_refused_after_a_right_launch_with_the_same_bits)
{
    call mixed = right_call();
    mixed.args[BY] = clutch_arg_f32(0);
    assert_int_equal(results(&mixed)[4], 0);
    mixed.args[BY] = clutch_arg_i32(0);
    assert_fails(clutch_run(test_queue(), mixed.kernel, mixed.args, MIXED_COUNT, &once), CLUTCH_INVALID,
                 "float");
}

TEST(an_int_for_a_typedef_of_float_is_refused)
{
    call mixed = right_call();
    mixed.args[BIAS] = clutch_arg_i32(2);
    assert_fails(clutch_run(test_queue(), mixed.kernel, mixed.args, MIXED_COUNT, &once), CLUTCH_INVALID,
                 "bias");
}

/* NVIDIA cannot assemble its own argument information for a kernel with none. */
TEST(a_kernel_with_no_arguments_leaves_the_others_their_signatures_at_any_start)
{
    static const char *const sources[] = {"kernel void nothing() {}\n" TEST_PROBE_SOURCE, TEST_PROBE_SOURCE
                                          "kernel void nothing() {}\nkernel void again() {}"};
    for (uint64_t start = 0; start < 2; start++) {
        clutch_context *context = test_new_context(NULL);
        for (size_t i = 0; i < COUNT_OF(sources); i++) {
            clutch_program *program =
                test_program(context, &(clutch_program_desc){.source = sources[i], .options = "-D VALUE=7"});
            assert_true(clutch_kernel_get_info(test_kernel_of(context, program, "probe"))->signature_known);
            assert_int_equal(test_probe(context, program)[0], 7);
            assert_ok(clutch_run(clutch_context_queue(context), test_kernel_of(context, program, "nothing"),
                                 NULL, 0, &once));
            assert_lacks(clutch_program_get_info(program)->build_log, "error");
        }
        assert_ok(clutch_context_flush_cache(context));
        assert_int_equal(test_cache_stats(context).hits, start * COUNT_OF(sources));
    }
}

TEST(too_much_local_memory_is_refused_with_the_limit)
{
    call mixed = right_call();
    size_t limit = (size_t)test_device()->local_memory;
    const size_t sizes[] = {limit + 1, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        mixed.args[SHARED] = clutch_arg_local(sizes[i]);
        assert_fails(clutch_run(test_queue(), mixed.kernel, mixed.args, MIXED_COUNT, &once), CLUTCH_INVALID,
                     "mixed", test_format("%zu", limit));
    }
}

TEST(a_kernel_of_another_context_is_refused)
{
    clutch_kernel *kernel = test_kernel(source, "nothing");
    assert_fails(clutch_run(clutch_context_queue(test_new_context(NULL)), kernel, NULL, 0, &once),
                 CLUTCH_INVALID, "context");
}

TEST(a_new_buffer_at_a_freed_ones_address_is_not_taken_for_it)
{
    call mixed = right_call();
    for (int32_t round = 0; round < 50; round++) {
        const int32_t values[] = {0, round};
        clutch_buffer *table = NULL;
        assert_ok(clutch_buffer_create(test_context(),
                                       &(clutch_buffer_desc){.size = sizeof values, .data = values}, &table));
        mixed.args[TABLE] = clutch_arg_buffer(table);
        assert_int_equal(results(&mixed)[0], round);
        clutch_buffer_release(table);
    }
}

TEST(images_are_read_and_written_and_not_confused_with_buffers)
{
    test_require(CLUTCH_FEATURE_IMAGES);
    clutch_kernel *kernel =
        test_kernel("kernel void twice(read_only image2d_t from, write_only image2d_t to,\n"
                    "                  global int *width) {\n"
                    "    int2 at = (int2)(get_global_id(0), 0);\n"
                    "    write_imagef(to, at, 2 * read_imagef(from, at));\n"
                    "    if (at.x == 0) *width = get_image_width(to);\n"
                    "}\n",
                    "twice");
    float pixels[] = {1, 2, 3, 4, 5, 6, 7, 8};
    clutch_image *from = test_image(&(clutch_image_desc){.width = 2, .height = 1, .data = pixels});
    clutch_image *to = test_image(&(clutch_image_desc){.width = 2, .height = 1});
    clutch_buffer *width = test_buffer(4, NULL);
    const clutch_launch launch = {.global = clutch_1d(2)};
    assert_ok(clutch_run(test_queue(), kernel, CLUTCH_ARGS(from, to, width), &launch));
    assert_ok(clutch_image_read(test_queue(), to, pixels, NULL));
    assert_memory_equal(pixels, ((float[]){2, 4, 6, 8, 10, 12, 14, 16}), sizeof pixels);

    assert_fails(clutch_run(test_queue(), kernel, CLUTCH_ARGS(width, to, width), &launch), CLUTCH_INVALID,
                 "twice", "from");
    assert_fails(clutch_run(test_queue(), kernel, CLUTCH_ARGS(from, to, to), &launch), CLUTCH_INVALID,
                 "twice", "width");
    assert_status(clutch_run(test_queue(), kernel, CLUTCH_ARGS(from, clutch_arg_image(NULL), width), &launch),
                  CLUTCH_INVALID);
}
