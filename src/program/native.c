/* Has NVIDIA's PTX compiler make the machine code that its OpenCL driver would. */
#include "program/native.h"

#include "base/os.h"

#include <stdio.h>

typedef struct compiler {
    int (*create)(void **job, size_t size, const char *ptx);
    int (*compile)(void *job, int option_count, const char *const *options);
    int (*result_size)(void *job, size_t *size);
    int (*result)(void *job, void *bytes);
    int (*destroy)(void **job);
} compiler;

bool clutch__may_be_native(const clutch_device *device, const char *options)
{
    return device->quirks[CLUTCH__NATIVE_CODE] && !strstr(options, "-nv-") &&
           !strstr(options, "-cl-opt-disable") && !clutch__has_word(options, "-g");
}

/* The library is part of the driver, which keeps it loaded too, so it is never closed. */
static bool find_compiler(compiler *found)
{
    void *library = clutch__os_library_open("libnvidia-ptxjitcompiler.so.1");
    if (!library)
        return false;
    CLUTCH__SET_FUNCTION(found->create, clutch__os_library_symbol(library, "nvPTXCompilerCreate"));
    CLUTCH__SET_FUNCTION(found->compile, clutch__os_library_symbol(library, "nvPTXCompilerCompile"));
    CLUTCH__SET_FUNCTION(found->result_size,
                         clutch__os_library_symbol(library, "nvPTXCompilerGetCompiledProgramSize"));
    CLUTCH__SET_FUNCTION(found->result,
                         clutch__os_library_symbol(library, "nvPTXCompilerGetCompiledProgram"));
    CLUTCH__SET_FUNCTION(found->destroy, clutch__os_library_symbol(library, "nvPTXCompilerDestroy"));
    return found->create && found->compile && found->result_size && found->result && found->destroy;
}

static bool name_architecture(const clutch_device *device, char *option, size_t size)
{
    enum { CAPABILITY_MAJOR_NV = 0x4000, CAPABILITY_MINOR_NV };
    cl_uint major = 0;
    cl_uint minor = 0;
    return !device->api.clGetDeviceInfo(device->id, CAPABILITY_MAJOR_NV, sizeof major, &major, NULL) &&
           !device->api.clGetDeviceInfo(device->id, CAPABILITY_MINOR_NV, sizeof minor, &minor, NULL) &&
           snprintf(option, size, "--gpu-name=sm_%u%u", (unsigned)major, (unsigned)minor) > 0;
}

clutch_status clutch__native_compile(const clutch_device *device, clutch__bytes ptx, clutch__text *native)
{
    char architecture[48];
    /* These are the driver's own, as its cache records them. With them the instructions are the same as its.
     */
    const char *const options[] = {architecture, "--position-independent-code=false",
                                   "--reserve-null-pointer"};
    compiler with;
    if (!name_architecture(device, architecture, sizeof architecture) || !find_compiler(&with))
        return CLUTCH__FAIL(CLUTCH_UNSUPPORTED, "the driver has no PTX compiler that can be called");
    while (ptx.size && !ptx.data[ptx.size - 1])
        ptx.size--;
    /* The compiler reads on to a NUL. */
    clutch__text text = {0};
    clutch__text_append(&text, ptx.data, ptx.size);
    if (text.failed)
        return CLUTCH__NO_MEMORY();
    void *job = NULL;
    size_t size = 0;
    int error = with.create(&job, text.size, text.data);
    if (!error)
        error = with.compile(job, (int)CLUTCH__COUNT(options), options);
    if (!error)
        error = with.result_size(job, &size);
    char *room = error ? NULL : clutch__text_extend(native, size);
    if (room)
        error = with.result(job, room);
    if (job)
        with.destroy(&job);
    clutch__text_free(&text);
    return error ? CLUTCH__FAIL(CLUTCH_BUILD_FAILED, "the PTX compiler gives error %d", error)
                 : clutch__text_status(native);
}
