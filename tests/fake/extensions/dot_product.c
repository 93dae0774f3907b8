/* Dot products of 8-bit integers: Arm's two extensions, and the query of Khronos's. */
#include "model.h"

#define SUM "a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w"
#define OVERLOAD "static inline __attribute__((overloadable, unused)) "

const fake_extension fake_arm_dot_product = {
    .name = "cl_arm_integer_dot_product_int8",
    .prelude = OVERLOAD "int arm_dot(char4 a, char4 b) { return " SUM "; }\n" OVERLOAD
                        "uint arm_dot(uchar4 a, uchar4 b) { return " SUM "; }\n",
};

const fake_extension fake_arm_dot_product_accumulate = {
    .name = "cl_arm_integer_dot_product_accumulate_int8",
    .prelude = OVERLOAD "int arm_dot_acc(char4 a, char4 b, int c) { return c + " SUM "; }\n" OVERLOAD
                        "uint arm_dot_acc(uchar4 a, uchar4 b, uint c) { return c + " SUM "; }\n",
};

static cl_int device_info(const fake_profile *profile, cl_device_info name, fake_query query)
{
    (void)profile;
    if (name != CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR)
        return FAKE_NOT_MINE;
    return FAKE_ANSWER(query, cl_bitfield,
                       CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR |
                           CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR);
}

const fake_extension fake_khr_dot_product = {.name = "cl_khr_integer_dot_product",
                                             .device_info = device_info};
