/* What CLUTCH_ARGS and the makers of arguments produce. */
#include "support/test.h"

static void check_types(const clutch_arg *args, size_t count, const clutch_type *types, size_t type_count)
{
    assert_int_equal(count, type_count);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(args[i].kind, CLUTCH_ARG_SCALAR);
        assert_int_equal(args[i].type, types[i]);
    }
}

static void check_counting(const clutch_arg *args, size_t count, size_t expected)
{
    assert_int_equal(count, expected);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(args[i].value.i32, i);
}

TEST(each_c_type_becomes_the_matching_scalar)
{
    static const clutch_type types[] = {CLUTCH_F32, CLUTCH_F64, CLUTCH_I8,  CLUTCH_I8,  CLUTCH_U8,
                                        CLUTCH_I16, CLUTCH_U16, CLUTCH_I32, CLUTCH_U32, CLUTCH_I64,
                                        CLUTCH_U64, CLUTCH_I32, CLUTCH_F16};
    check_types(CLUTCH_ARGS(1.0F, 1.0, (char)1, (int8_t)1, (uint8_t)1, (int16_t)1, (uint16_t)1, 1, 1U,
                            (int64_t)1, (uint64_t)1, (bool)true, clutch_arg_f16(1)),
                types, COUNT_OF(types));
}

TEST(thirty_two_arguments_keep_their_order)
{
    check_counting(CLUTCH_ARGS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                               22, 23, 24, 25, 26, 27, 28, 29, 30, 31),
                   32);
}

TEST(an_argument_is_evaluated_once)
{
    int next = 0;
    check_counting(CLUTCH_ARGS(next++), 1);
    assert_int_equal(next, 1);
}

TEST(a_narrow_scalar_leaves_the_rest_of_its_value_zero)
{
    clutch_arg arg = clutch_arg_i8(-1);
    assert_memory_equal(&arg.value, ((uint8_t[8]){0xff}), 8);
}

TEST(a_size_past_32_bits_stays_too_large)
{
    assert_int_equal(clutch_arg_local(SIZE_MAX / 2 + 17).size >> 31, 1);
}
