/* Preloaded into a program, this writes each source that it builds to N.cl, and its options to N.options. */
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void write_file(unsigned number, const char *ending, const char *text)
{
    char path[32];
    (void)snprintf(path, sizeof path, "%02u.%s", number, ending);
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file))
        abort();
}

/* NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name) */
cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      void(CL_CALLBACK *notify)(cl_program, void *), void *user)
{
    static unsigned captured;
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    __typeof__(clGetProgramInfo) *ask = NULL;
    __typeof__(clBuildProgram) *build = NULL;
    memcpy((void *)&ask, &(void *){dlsym(loader, "clGetProgramInfo")}, sizeof ask);
    memcpy((void *)&build, &(void *){dlsym(loader, "clBuildProgram")}, sizeof build);

    size_t size = 0;
    ask(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = calloc(size + 1, 1);
    if (source && !ask(program, CL_PROGRAM_SOURCE, size, source, NULL) && *source) {
        write_file(captured, "cl", source);
        write_file(captured++, "options", options ? options : "");
    }
    free(source);
    return build(program, count, devices, options, notify, user);
}
