/* Element types, and conversions to and from half. */
#include "base/types.h"

#include <string.h>

const clutch__type clutch__types[CLUTCH__TYPE_COUNT] = {
    [CLUTCH_F32] = {"float", 4, false, true},  [CLUTCH_F16] = {"half", 2, false, true},
    [CLUTCH_F64] = {"double", 8, false, true}, [CLUTCH_I8] = {"char", 1, true, true},
    [CLUTCH_U8] = {"uchar", 1, true, false},   [CLUTCH_I16] = {"short", 2, true, true},
    [CLUTCH_U16] = {"ushort", 2, true, false}, [CLUTCH_I32] = {"int", 4, true, true},
    [CLUTCH_U32] = {"uint", 4, true, false},   [CLUTCH_I64] = {"long", 8, true, true},
    [CLUTCH_U64] = {"ulong", 8, true, false},
};

size_t clutch_type_size(clutch_type type)
{
    return (size_t)type < CLUTCH__TYPE_COUNT ? clutch__types[type].size : 0;
}

static uint32_t shift_to_nearest_even(uint32_t value, uint32_t shift)
{
    return (value + (1U << (shift - 1)) - 1 + (value >> shift & 1)) >> shift;
}

/* Integer arithmetic alone, so the host's rounding mode and flushing of subnormals change nothing. */
uint16_t clutch_f16_from_f32(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    uint32_t magnitude = bits & 0x7FFFFFFF;
    uint32_t exponent = magnitude >> 23;
    uint32_t half = 0;
    if (magnitude > 0x7F800000)
        half = 0x7E00 | (magnitude >> 13 & 0x3FF);
    else if (exponent >= 127 + 16)
        half = 0x7C00;
    else if (exponent >= 127 - 14)
        half = shift_to_nearest_even(magnitude - ((127U - 15) << 23), 13);
    else if (exponent >= 127 - 25)
        half = shift_to_nearest_even((magnitude & 0x7FFFFF) | 0x800000, 126 - exponent);
    return (uint16_t)((bits >> 16 & 0x8000) | half);
}

float clutch_f32_from_f16(uint16_t bits)
{
    uint32_t exponent = bits >> 10 & 0x1FU;
    uint32_t fraction = bits & 0x3FFU;
    float value = (float)fraction * 0x1p-24F;
    if (exponent) {
        uint32_t wide = (exponent == 0x1F ? 0xFF : exponent + 127 - 15) << 23 | fraction << 13;
        memcpy(&value, &wide, sizeof value);
    }
    return bits & 0x8000 ? -value : value;
}
