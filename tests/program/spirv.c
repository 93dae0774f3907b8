/* Programs from SPIR-V, and their specialisation constants. */
#include "support/test.h"

/* Numbers from the SPIR-V specification. */
enum opcode {
    SOURCE = 3,
    MEMORY_MODEL = 14,
    ENTRY_POINT = 15,
    CAPABILITY = 17,
    TYPE_VOID = 19,
    TYPE_INT = 21,
    TYPE_POINTER = 32,
    TYPE_FUNCTION = 33,
    SPEC_CONSTANT = 50,
    FUNCTION = 54,
    PARAMETER = 55,
    FUNCTION_END = 56,
    STORE = 62,
    DECORATE = 71,
    U_CONVERT = 113,
    I_ADD = 128,
    LABEL = 248,
    RETURN = 253
};
enum operand {
    ADDRESSES = 4,
    KERNEL = 6,
    INT8 = 39,
    PHYSICAL64 = 2,
    OPENCL = 2,
    OPENCL_C = 3,
    SPEC_ID = 1,
    GLOBAL = 5
};

enum id {
    VOID_ID = 1,
    INT_ID,
    BYTE_ID,
    POINTER_ID,
    SIGNATURE_ID,
    WIDE,
    NARROW,
    PROBE,
    OUT,
    START,
    WIDENED,
    SUM,
    BOUND
};
enum constant_id { WIDE_CONSTANT = 7, NARROW_CONSTANT = 9 };

#define OP(code, ...) (uint32_t)((sizeof((uint32_t[]){__VA_ARGS__}) / 4 + 1) << 16 | (code)), __VA_ARGS__
#define BARE_OP(code) (1 << 16 | (code))

/* kernel void probe(global int *out) { *out = wide + narrow; }, where the int is 100 and the uchar 1. */
/* clang-format off */
static const uint32_t module[] = {
    0x07230203, 0x00010000, 0, BOUND, 0,
    OP(CAPABILITY, ADDRESSES),
    OP(CAPABILITY, KERNEL),
    OP(CAPABILITY, INT8),
    OP(MEMORY_MODEL, PHYSICAL64, OPENCL),
    OP(ENTRY_POINT, KERNEL, PROBE, 'p' | 'r' << 8 | 'o' << 16 | 'b' << 24, 'e'),
    OP(SOURCE, OPENCL_C, 102000),
    OP(DECORATE, WIDE, SPEC_ID, WIDE_CONSTANT),
    OP(DECORATE, NARROW, SPEC_ID, NARROW_CONSTANT),
    OP(TYPE_VOID, VOID_ID),
    OP(TYPE_INT, INT_ID, 32, 0),
    OP(TYPE_INT, BYTE_ID, 8, 0),
    OP(TYPE_POINTER, POINTER_ID, GLOBAL, INT_ID),
    OP(TYPE_FUNCTION, SIGNATURE_ID, VOID_ID, POINTER_ID),
    OP(SPEC_CONSTANT, INT_ID, WIDE, 100),
    OP(SPEC_CONSTANT, BYTE_ID, NARROW, 1),
    OP(FUNCTION, VOID_ID, PROBE, 0, SIGNATURE_ID),
    OP(PARAMETER, POINTER_ID, OUT),
    OP(LABEL, START),
    OP(U_CONVERT, INT_ID, WIDENED, NARROW),
    OP(I_ADD, INT_ID, SUM, WIDE, WIDENED),
    OP(STORE, OUT, SUM),
    BARE_OP(RETURN),
    BARE_OP(FUNCTION_END),
};
/* clang-format on */

static void require_spirv(void)
{
    test_require(CLUTCH_FEATURE_SPIRV);
    if (test_device()->address_bits != 64)
        test_skip("the module is for devices with 64-bit addresses");
}

static int32_t sum_with(clutch_context *context, const clutch_spirv_constant *constants, size_t count)
{
    clutch_program_desc desc = {
        .spirv = module, .size = sizeof module, .constants = constants, .constant_count = count};
    return test_probe(context, test_program(context, &desc))[0];
}

TEST(a_module_runs_or_is_unsupported_as_the_device_says)
{
    if (test_device()->features & CLUTCH_FEATURE_SPIRV) {
        require_spirv();
        assert_int_equal(sum_with(test_context(), NULL, 0), 101);
        return;
    }
    clutch_program *program = NULL;
    assert_fails(clutch_program_create(test_context(),
                                       &(clutch_program_desc){.spirv = module, .size = sizeof module},
                                       &program),
                 CLUTCH_UNSUPPORTED, clutch_feature_name(CLUTCH_FEATURE_SPIRV));
}

TEST(each_set_of_constants_is_its_own_program_and_cache_entry)
{
    require_spirv();
    const clutch_spirv_constant constants[] = {{WIDE_CONSTANT, 4, 70000}, {NARROW_CONSTANT, 1, 200}};
    for (uint64_t start = 0; start < 2; start++) {
        clutch_context *context = test_new_context(NULL);
        assert_int_equal(sum_with(context, constants, 1), 70001);
        assert_int_equal(sum_with(context, constants, 2), 70200);
        assert_int_equal(sum_with(context, &(clutch_spirv_constant){WIDE_CONSTANT, 4, 5}, 1), 6);
        assert_int_equal(test_cache_stats(context).hits, 3 * start);
    }
}

TEST(what_is_no_module_or_no_constant_is_refused)
{
    require_spirv();
    const clutch_program_desc wrong[] = {
        {.spirv = module + 1, .size = sizeof module - 4},
        {.spirv = module, .size = sizeof module - 1},
        {.spirv = module, .size = sizeof module, .constant_count = 1},
        {.spirv = module,
         .size = sizeof module,
         .constants = &(clutch_spirv_constant){WIDE_CONSTANT, 3, 1},
         .constant_count = 1},
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        clutch_program *program = NULL;
        print_message("description %zu\n", i);
        assert_status(clutch_program_create(test_context(), &wrong[i], &program), CLUTCH_INVALID);
    }
}
