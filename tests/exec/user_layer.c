/* A layer of the user's own, which prints a line for each build that it sees. */
#include <CL/cl_icd.h>
#include <stdio.h>
#include <string.h>

cl_int clGetLayerInfo(cl_uint name, size_t size, void *value, size_t *size_out);
cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                   const cl_icd_dispatch **table_out);

static const cl_icd_dispatch *next;

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void (*callback)(cl_program, void *), void *user)
{
    size_t size = 0;
    next->clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    puts(size > 1 ? "saw source" : "saw a binary");
    return next->clBuildProgram(program, count, devices, options, callback, user);
}

cl_int clGetLayerInfo(cl_uint name, size_t size, void *value, size_t *size_out)
{
    enum { API_VERSION = 0x4240 };
    static const cl_uint version = 100;
    if (name != API_VERSION || (value && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (size_out)
        *size_out = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                   const cl_icd_dispatch **table_out)
{
    static const cl_icd_dispatch table = {.clBuildProgram = build};
    (void)count;
    next = target;
    *count_out = sizeof table / sizeof(void *);
    *table_out = &table;
    return CL_SUCCESS;
}
