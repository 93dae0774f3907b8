/* Conversions between float and half, against the definition of the format. */
#include "support/test.h"

#include <math.h>
#include <string.h>

enum { SIGN = 0x8000, INFINITE = 0x7c00 };

static uint32_t bits_of(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float step(float value, int32_t by)
{
    uint32_t bits = bits_of(value) + (uint32_t)by;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Of a half with no sign. Infinity gives 65,536, the number that would come next. */
static float magnitude(uint32_t half)
{
    uint32_t exponent = half >> 10;
    uint32_t fraction = half & 0x3ff;
    uint64_t units = exponent ? (uint64_t)(0x400 + fraction) << (exponent - 1) : fraction;
    return (float)units * 0x1p-24F;
}

static void check_rounding(float value, uint32_t expected)
{
    assert_int_equal(clutch_f16_from_f32(value), expected);
    assert_int_equal(clutch_f16_from_f32(-value), expected | SIGN);
}

TEST(every_half_converts_to_its_exact_value_and_back)
{
    for (uint32_t half = 0; half <= INFINITE; half++) {
        float value = half == INFINITE ? INFINITY : magnitude(half);
        assert_int_equal(bits_of(clutch_f32_from_f16((uint16_t)half)), bits_of(value));
        assert_int_equal(bits_of(clutch_f32_from_f16((uint16_t)(half | SIGN))), bits_of(-value));
        check_rounding(value, half);
    }
}

TEST(every_nan_stays_a_nan)
{
    for (uint32_t half = 0; half <= UINT16_MAX; half++) {
        if ((half & 0x7fff) <= INFINITE)
            continue;
        float value = clutch_f32_from_f16((uint16_t)half);
        assert_true(isnan(value));
        assert_true((clutch_f16_from_f32(value) & 0x7fff) > INFINITE);
    }
    /* Its payload lies wholly in the bits that a half drops. */
    assert_true((clutch_f16_from_f32(step(INFINITY, 1)) & 0x7fff) > INFINITE);
}

TEST(every_midpoint_rounds_to_even_and_its_neighbours_to_nearest)
{
    for (uint32_t half = 0; half < INFINITE; half++) {
        float midpoint = (magnitude(half) + magnitude(half + 1)) / 2;
        check_rounding(step(midpoint, -1), half);
        check_rounding(midpoint, half + (half & 1));
        check_rounding(step(midpoint, 1), half + 1);
    }
}

TEST(floats_out_of_range_become_zero_or_infinity)
{
    check_rounding(1e-45F, 0);
    check_rounding(1e-10F, 0);
    check_rounding(65536.0F, INFINITE);
    check_rounding(3e38F, INFINITE);
}
