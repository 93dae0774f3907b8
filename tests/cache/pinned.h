/* Devices for the fake whose every fact that reaches a key is fixed here, whatever its profiles say. */
#ifndef TEST_PINNED_H
#define TEST_PINNED_H

#define PINNED_DEVICE                                                                                  \
    "platform_name=Sample platform;platform_vendor=Sample maker;platform_version=OpenCL 3.0 sample;"   \
    "name=Sample GPU;vendor=Sample vendor;version=OpenCL 3.0 device;driver_version=1.0;"               \
    "language_version=OpenCL C 1.2;extensions=cl_khr_fp16;address_bits=64;opencl_c=300;non_uniform=1;" \
    "image_width=16384;image_height=8192;il_versions=SPIR-V_1.0;"

/* These go after it. */
#define PINNED_MALI                                                                                         \
    "platform_name=ARM Platform;vendor=ARM;name=Mali-G78 r0p0;version=OpenCL 3.0 v1.r50p0-00eac0.23a3e850;" \
    "extensions+=cl_arm_integer_dot_product_int8 cl_arm_scheduling_controls;"
#define PINNED_OLD_MALI                                                                                 \
    "platform_name=ARM Platform;vendor=ARM;name=Mali-T880;version=OpenCL 1.2 v1.r12p0-04rel0.03af1595;" \
    "platform_version=OpenCL 1.2;opencl_c=120;non_uniform=0;extensions+=cl_arm_non_uniform_work_group_size;"
#define PINNED_ADRENO                                                                                       \
    "platform_name=QUALCOMM Snapdragon(TM);vendor=QUALCOMM;name=QUALCOMM Adreno(TM);opencl_c=200;"          \
    "version=OpenCL 2.0 Adreno(TM) 540;platform_version=OpenCL 2.0 QUALCOMM;language_version=OpenCL C 2.0;" \
    "driver_version=OpenCL 2.0 QUALCOMM Compiler E031.31.00.03;"

/* The fake takes SPIR-V's magic number and OpenCL C for a module. With its NUL, this is whole words long. */
#define PINNED_MODULE "\x03\x02\x23\x07kernel void probe(global int *out) {}\n\n"

#endif
