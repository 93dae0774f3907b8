/* A phone's library, or a loader, with functions that Clutch has never heard of. It links the fake for the
 * rest.
 *
 *   clSetSecretVENDOR   sets a value for the program's next build
 *   clGetSecretVENDOR   gives the value that the program was built with, or -1 if it is not built */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

cl_int clSetSecretVENDOR(cl_program program, cl_int value);
cl_int clGetSecretVENDOR(size_t a, size_t b, size_t c, size_t d, size_t e, size_t f, size_t g,
                         cl_program program);
cl_int clSetPerfHintQCOM(cl_context context, cl_uint hint);

static cl_program marked;
static cl_int pending;
static cl_program built;

static void *fake(const char *name)
{
    return dlsym(dlopen(FAKE, RTLD_NOW), name);
}

#define FAKES(name) (__extension__(__typeof__(&(name))) fake(#name))

cl_int clSetSecretVENDOR(cl_program program, cl_int value)
{
    marked = program;
    pending = value;
    return CL_SUCCESS;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void(CL_CALLBACK *pfn_notify)(cl_program, void *), void *user_data)
{
    built = program == marked ? program : built;
    return FAKES(clBuildProgram)(program, num_devices, device_list, options, pfn_notify, user_data);
}

cl_int clGetSecretVENDOR(size_t a, size_t b, size_t c, size_t d, size_t e, size_t f, size_t g,
                         cl_program program)
{
    size_t kernels = 0;
    if (a + b + c + d + e + f + g != 28 ||
        FAKES(clGetProgramInfo)(program, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL))
        return -1;
    return program == built ? pending : 0;
}

cl_int clSetPerfHintQCOM(cl_context context, cl_uint hint)
{
    (void)context;
    return (cl_int)hint + 1;
}

/* It gives core functions too, as Intel's runtime does. */
void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name)
{
    (void)platform;
    if (strcmp(func_name, "clSetSecretVENDOR") == 0)
        return __extension__(void *) clSetSecretVENDOR;
    return strcmp(func_name, "clGetSecretVENDOR") == 0 ? __extension__(void *) clGetSecretVENDOR
                                                       : fake(func_name);
}
