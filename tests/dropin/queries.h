/* Prints all that OpenCL tells a client about its objects, in words that do not depend on their addresses. */
#ifndef DROPIN_QUERIES_H
#define DROPIN_QUERIES_H

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct session {
    cl_device_id device;
    cl_context context;
    int version;      /* The platform's, as in 120. */
    bool is_pocl;     /* Release 3.1 misplaces the binary of a program that is built for some devices only. */
    bool is_oclgrind; /* It gives garbage for attributes, and rebuilds a program that has kernels. */
} session;

extern session the;

void print_references(cl_program program);
void print_build(cl_program program, cl_device_id device);
void print_program(cl_program program);
void print_kernel(cl_kernel kernel, cl_program owner);
void print_queue(cl_command_queue queue);
void print_event(cl_event event);

#endif
