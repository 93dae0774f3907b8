/* What one variant of the fake exports. It is compiled once for each, with:
 *
 *   FAKE_PROFILE   the default profile
 *   FAKE_EXPORTS   the last release whose functions are exported, as in 120; below 300, only core ones
 *   FAKE_ICD       the major version of cl_khr_icd
 *   FAKE_PIXEL     to be reached through Pixel's two functions */
#include "model.h"

#ifndef FAKE_EXPORTS
#define FAKE_EXPORTS 0
#endif
#ifndef FAKE_ICD
#define FAKE_ICD 0
#endif

const fake_variant fake_this_variant = {FAKE_PROFILE, FAKE_ICD};

#define KEEP(...) __VA_ARGS__
#define DROP(...)

#if FAKE_EXPORTS >= 100
#define FROM_100 KEEP
#else
#define FROM_100 DROP
#endif
#if FAKE_EXPORTS >= 110
#define FROM_110 KEEP
#else
#define FROM_110 DROP
#endif
#if FAKE_EXPORTS >= 120
#define FROM_120 KEEP
#else
#define FROM_120 DROP
#endif
#if FAKE_EXPORTS >= 300
#define IF_ALL KEEP
#else
#define IF_ALL DROP
#endif
#define FROM_200 IF_ALL
#define FROM_210 IF_ALL
#define FROM_220 IF_ALL
#define FROM_300 IF_ALL
#define IN_CORE KEEP
#define IN_LEGACY KEEP
#define IN_SVM KEEP
#define IN_GL IF_ALL
#define IN_EXTENSION DROP

#define RETURN_STATUS return
#define RETURN_OBJECT return
#define RETURN_POINTER return
#define RETURN_NOTHING

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): Khronos names them otherwise. */
#define CLUTCH_ENTRY(version, group, failure, result, name, parameters, arguments) \
    FROM_##version(IN_##group(                                                     \
        FAKE_EXPORT result CL_API_CALL name parameters { RETURN_##failure fake_##name arguments; }))
#include "driver/entry_points.inc"

#if FAKE_ICD
FAKE_EXPORT void *CL_API_CALL clGetExtensionFunctionAddress(const char *name)
{
    void *address = fake_icd_function(name);
    return address ? address : fake_clGetExtensionFunctionAddress(name);
}

FAKE_EXPORT cl_int CL_API_CALL clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return fake_clGetPlatformIDs(room, platforms, count);
}

FAKE_EXPORT cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size,
                                                 void *value, size_t *size_out)
{
    return fake_clGetPlatformInfo(platform, name, size, value, size_out);
}
#endif
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#ifdef FAKE_PIXEL
#include <stdatomic.h>

static atomic_bool enabled;

FAKE_EXPORT void enableOpenCL(void);
void enableOpenCL(void)
{
    enabled = true;
}

FAKE_EXPORT void *loadOpenCLPointer(const char *name);
void *loadOpenCLPointer(const char *name)
{
    return enabled ? fake_core_function(name) : NULL;
}
#endif
