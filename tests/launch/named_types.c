/* Parameters whose types are typedefs, structs and enums. The driver's own sizeof says what is right. */
#include "support/test.h"

#include <string.h>

static const clutch_launch once = {.global = {1, {1, 1, 1}}};
static const unsigned char zeros[4096];

typedef struct subject {
    clutch_kernel *kernel;
    clutch_buffer *out;
    size_t size;
} subject;

static clutch_status pass(const subject *to, clutch_arg value)
{
    return clutch_run(test_queue(), to->kernel, (clutch_arg[]){clutch_arg_buffer(to->out), value}, 2, &once);
}

/* Builds a kernel that takes a value of `type`, and checks that one of the right size is accepted. */
static subject take(const char *declarations, const char *type, const char *options)
{
    const char *source = test_format("%s\nkernel void probe(global int *out) { out[0] = sizeof(%s); }\n"
                                     "kernel void take(global int *out, const %s value) { out[0] = 1; }\n",
                                     declarations, type, type);
    print_message("%s\n", source);
    clutch_program *program =
        test_program(test_context(), &(clutch_program_desc){.source = source, .options = options});
    subject made = {test_kernel_of(test_context(), program, "take"), test_buffer(sizeof(int32_t), NULL),
                    (size_t)test_probe(test_context(), program)[0]};
    clutch_status status = pass(&made, clutch_arg_bytes(zeros, made.size));
    if (status && strstr(clutch_last_error(), "clSetKernelArg"))
        test_skip_on("rusticl", "it refuses some structs of the size that its own compiler gives");
    assert_ok(status);
    return made;
}

static void assert_other_sizes_are_refused(const subject *to)
{
    const size_t sizes[] = {to->size / 2, to->size + 1, to->size * 2};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        assert_fails(pass(to, clutch_arg_bytes(zeros, sizes[i])), CLUTCH_INVALID, "value");
}

TEST(a_typedef_of_a_number_is_checked_as_that_number)
{
    subject real = take("typedef float real;", "real", NULL);
    assert_ok(pass(&real, clutch_arg_f32(1)));
    assert_fails(pass(&real, clutch_arg_f64(1)), CLUTCH_INVALID, "float", "given double");
    subject index =
        take("typedef long int whole, *pointer;\ntypedef whole image_index;", "image_index", NULL);
    assert_ok(pass(&index, clutch_arg_i64(-1)));
    assert_fails(pass(&index, clutch_arg_i32(-1)), CLUTCH_INVALID, "long", "given int");
    subject pair = take("typedef float2 complex_t;", "complex_t", NULL);
    assert_ok(pass(&pair, clutch_arg_vector(CLUTCH_F32, 2, zeros)));
    assert_fails(pass(&pair, clutch_arg_vector(CLUTCH_I32, 2, zeros)), CLUTCH_INVALID, "float2",
                 "given int2");
}

TEST(macros_and_conditions_decide_what_a_typedef_is)
{
    static const char *const rows[][2] = {
        {"typedef WHOLE T;", "-D WHOLE=ushort"},
        {"#ifdef WIDE\ntypedef long T;\n#else\ntypedef int T;\n#endif", NULL},
        {"#ifdef WIDE\ntypedef long T;\n#else\ntypedef int T;\n#endif", "-D WIDE"},
        {"#ifndef BITS\n#define BITS (4 << 2)\n#endif\n#if BITS == 8\ntypedef char T;\n"
         "#elif BITS * 2 >= 0x20 && !defined(OTHER)\ntypedef short T;\n#else\ntypedef int T;\n#endif",
         NULL},
        {"#define A int\n#undef A\n#define A B\n#define B unsigned /* typedef */ \\\n short\ntypedef A T;",
         NULL},
        {"#if 0\n#include <absent.h>\ntypedef char T;\n#endif\n// typedef char T;\ntypedef\n int\n T\n;",
         NULL},
        {"typedef struct s T, *P;\nstruct s { char a; int b; };", NULL},
        {"typedef struct { char a; union { short b; int c; }; struct { char d, e; }; } T;", NULL},
        {"typedef enum { LOW, HIGH = 1 << 4 } T;", NULL},
        {"#define N 3\ntypedef struct { char a;\n#if N > 2\nint b[N][N + 1];\n#endif\n} T;", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        subject made = take(rows[i][0], "T", rows[i][1]);
        assert_other_sizes_are_refused(&made);
    }
}

TEST(a_typedef_that_the_driver_decides_takes_only_the_sizes_that_it_may_have)
{
    subject made =
        take("#if __OPENCL_C_VERSION__ > 1\ntypedef int T;\n#else\ntypedef long T;\n#endif", "T", NULL);
    assert_fails(pass(&made, clutch_arg_i16(1)), CLUTCH_INVALID, "given short");
    assert_fails(pass(&made, clutch_arg_f32(1)), CLUTCH_INVALID, "given float");
}

TEST(a_type_that_cannot_be_read_from_the_text_is_never_refused)
{
    static const char *const rows[] = {
        "typedef struct { char a; int b; } __attribute__((packed)) T;",
        "typedef struct __attribute__((packed)) { char a; int b; } T;",
        "#define PACKED(x) __attribute__((x))\nstruct s{char a;int b;} PACKED(packed);typedef struct s T;",
        "#pragma pack(1)\ntypedef struct { char a; int b; } T;",
        "typedef struct { char a; int b __attribute__((aligned(16))); } T;",
        "#pragma options align=packed\ntypedef struct { char a; int b; } T;",
        "#ifdef IMG_RO_AQ\ntypedef long T;\n#else\ntypedef int T;\n#endif",
        "enum { N = 3 };\ntypedef struct { int a[N]; } T;",
        "typedef struct { int a;\n#ifndef __OPENCL_C_VERSION__\nint b;\n#endif\n} T;",
        "#define OWN(x) typedef long x\n#ifdef __OPENCL_C_VERSION__\nOWN(T);\n#else\ntypedef int T;\n#endif",
        "#define DECLARE(x) typedef long x\nDECLARE(T);\nint f(void) { typedef char T; return sizeof(T); }",
        "#define JOIN(a, b) a##b\ntypedef JOIN(int, 2) T;",
        "#ifdef FLT_MAX\ntypedef long T;\n#else\ntypedef int T;\n#endif",
        "#if -1 < 1u\ntypedef int T;\n#else\ntypedef long T;\n#endif",
        "#if 65536 * 65536 == 0\ntypedef int T;\n#else\ntypedef long T;\n#endif",
        ("#define W long\n#pragma push_macro(\"W\")\n#undef W\n#define W int\n#pragma "
         "pop_macro(\"W\")\ntypedef W T;"),
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        take(rows[i], "T", NULL);
}

static const char *random_members(size_t earlier_types)
{
    static const char *const types[] = {"char",   "unsigned short", "int",    "float", "ulong",
                                        "uchar3", "short2",         "float3", "int4"};
    const char *members = "";
    for (size_t i = 0, count = test_random_in(1, 4); i < count; i++) {
        size_t pick = test_random_in(0, COUNT_OF(types) + earlier_types - 1);
        const char *type =
            pick < COUNT_OF(types) ? types[pick] : test_format("inner%zu", pick - COUNT_OF(types));
        members = test_format("%s %s m%zu%s;", members, type, i, test_random() % 4 ? "" : "[3]");
    }
    return members;
}

TEST(a_struct_of_any_layout_takes_its_own_size_alone)
{
    if (test_device()->address_bits != 64)
        test_skip("compilers for 32 bits differ on alignment, so such structs are not checked");
    for (int round = 0; round < 12; round++) {
        subject made =
            take(test_format("typedef struct {%s } inner0;\ntypedef union {%s } inner1;\nstruct outer {%s };",
                             random_members(0), random_members(0), random_members(2)),
                 "struct outer", NULL);
        assert_other_sizes_are_refused(&made);
    }
    subject box = take("typedef struct { char a; int b; } box;", "box", NULL);
    assert_fails(pass(&box, clutch_arg_bytes(zeros, 5)), CLUTCH_INVALID, "box value", "8 bytes", "given 5");
}

TEST(a_cached_program_keeps_what_was_learnt)
{
    const clutch_program_desc desc = {.source = "typedef struct { int a[3]; } box; typedef short small;\n"
                                                "kernel void take(box a, small b) {}"};
    for (uint64_t start = 0; start < 2; start++) {
        clutch_context *context = test_new_context(NULL);
        clutch_kernel *kernel = test_kernel_of(context, test_program(context, &desc), "take");
        clutch_queue *queue = clutch_context_queue(context);
        assert_fails(
            clutch_run(queue, kernel, CLUTCH_ARGS(clutch_arg_bytes(zeros, 8), clutch_arg_i16(1)), &once),
            CLUTCH_INVALID, "12 bytes");
        assert_fails(clutch_run(queue, kernel, CLUTCH_ARGS(clutch_arg_bytes(zeros, 12), 1), &once),
                     CLUTCH_INVALID, "short");
        assert_ok(clutch_context_flush_cache(context));
        assert_int_equal(test_cache_stats(context).hits, start);
    }
}
