/* Asks each query for its size, for its value, and with a buffer one byte short. */
#include "queries.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum asked { PROGRAM, BUILD, KERNEL, ARGUMENT, GROUP, QUEUE, EVENT } asked;

typedef struct subject {
    asked what;
    void *handle;
    cl_device_id device;
    cl_uint argument;
} subject;

typedef struct query {
    cl_uint name;
    const char *label;
} query;

#define NAMED(name) name, #name

static cl_int ask(const subject *about, cl_uint name, size_t size, void *value, size_t *size_out)
{
    switch (about->what) {
    case PROGRAM:
        return clGetProgramInfo(about->handle, name, size, value, size_out);
    case BUILD:
        return clGetProgramBuildInfo(about->handle, about->device, name, size, value, size_out);
    case KERNEL:
        return clGetKernelInfo(about->handle, name, size, value, size_out);
    case ARGUMENT:
        return clGetKernelArgInfo(about->handle, about->argument, name, size, value, size_out);
    case GROUP:
        return clGetKernelWorkGroupInfo(about->handle, about->device, name, size, value, size_out);
    case QUEUE:
        return clGetCommandQueueInfo(about->handle, name, size, value, size_out);
    default:
        return clGetEventInfo(about->handle, name, size, value, size_out);
    }
}

static void print_answer(const subject *about, query question)
{
    size_t size = 0;
    cl_int error = ask(about, question.name, 0, NULL, &size);
    unsigned char *bytes = error || !size ? NULL : calloc(size, 1);
    printf("  %s: %d", question.label, error);
    if (bytes) {
        printf(", short %d", ask(about, question.name, size - 1, bytes, NULL));
        printf(", whole %d, ", ask(about, question.name, size, bytes, NULL));
        for (size_t i = 0; i < size; i++)
            printf(isprint(bytes[i]) ? "%c" : "\\%02x", bytes[i]);
    }
    putchar('\n');
    free(bytes);
}

static void print_answers(const subject *about, const query *questions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        print_answer(about, questions[i]);
}

static void print_handle(const subject *about, query question, const void *expected)
{
    void *handle = NULL;
    cl_int error = ask(about, question.name, sizeof handle, &handle, NULL);
    printf("  %s: %d, %s", question.label, error, handle == expected ? "ours" : "another");
    printf(", short %d\n", ask(about, question.name, 1, &handle, NULL));
}

void print_references(cl_program program)
{
    print_answer(&(subject){PROGRAM, program, NULL, 0}, (query){NAMED(CL_PROGRAM_REFERENCE_COUNT)});
}

void print_build(cl_program program, cl_device_id device)
{
    static const query always[] = {{NAMED(CL_PROGRAM_BUILD_STATUS)}, {NAMED(CL_PROGRAM_BUILD_LOG)}};
    /* After a failure, rusticl gives the options, and Intel the type, of the last build that it compiled. */
    static const query unless_failed[] = {{NAMED(CL_PROGRAM_BUILD_OPTIONS)}, {NAMED(CL_PROGRAM_BINARY_TYPE)}};
    subject about = {BUILD, program, device, 0};
    cl_build_status status = CL_BUILD_NONE;
    print_answers(&about, always, COUNT_OF(always));
    if (ask(&about, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL) || status != CL_BUILD_ERROR)
        print_answers(&about, unless_failed, COUNT_OF(unless_failed));
}

void print_program(cl_program program)
{
    static const query questions[] = {{NAMED(CL_PROGRAM_SOURCE)},
                                      {NAMED(CL_PROGRAM_NUM_DEVICES)},
                                      {NAMED(CL_PROGRAM_NUM_KERNELS)},
                                      {NAMED(CL_PROGRAM_KERNEL_NAMES)}};
    subject about = {PROGRAM, program, the.device, 0};
    subject build = {BUILD, program, the.device, 0};
    print_answers(&about, questions, COUNT_OF(questions));
    print_handle(&about, (query){NAMED(CL_PROGRAM_CONTEXT)}, the.context);
    print_handle(&about, (query){NAMED(CL_PROGRAM_DEVICES)}, the.device);
    print_build(program, the.device);
    if (the.version >= 200)
        print_answer(&build, (query){NAMED(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE)});
    print_answer(&about, (query){CL_PROGRAM_BUILD_LOG, "the log, from the wrong call"});
    print_answer(&build, (query){CL_PROGRAM_KERNEL_NAMES, "the names, from the wrong call"});
}

void print_kernel(cl_kernel kernel, cl_program owner)
{
    static const query of_kernel[] = {
        {NAMED(CL_KERNEL_FUNCTION_NAME)}, {NAMED(CL_KERNEL_NUM_ARGS)}, {NAMED(CL_KERNEL_REFERENCE_COUNT)}};
    static const query of_group[] = {{NAMED(CL_KERNEL_WORK_GROUP_SIZE)},
                                     {NAMED(CL_KERNEL_COMPILE_WORK_GROUP_SIZE)},
                                     {NAMED(CL_KERNEL_LOCAL_MEM_SIZE)}};
    static const query of_argument[] = {{NAMED(CL_KERNEL_ARG_ADDRESS_QUALIFIER)},
                                        {NAMED(CL_KERNEL_ARG_ACCESS_QUALIFIER)},
                                        {NAMED(CL_KERNEL_ARG_TYPE_NAME)},
                                        {NAMED(CL_KERNEL_ARG_TYPE_QUALIFIER)},
                                        {NAMED(CL_KERNEL_ARG_NAME)}};
    subject about = {KERNEL, kernel, NULL, 0};
    cl_uint count = 0;
    print_answers(&about, of_kernel, COUNT_OF(of_kernel));
    if (!the.is_oclgrind)
        print_answer(&about, (query){NAMED(CL_KERNEL_ATTRIBUTES)});
    print_handle(&about, (query){NAMED(CL_KERNEL_PROGRAM)}, owner);
    print_handle(&about, (query){NAMED(CL_KERNEL_CONTEXT)}, the.context);
    print_answers(&(subject){GROUP, kernel, the.device, 0}, of_group, COUNT_OF(of_group));
    ask(&about, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    for (cl_uint i = 0; i < count; i++)
        print_answers(&(subject){ARGUMENT, kernel, NULL, i}, of_argument, COUNT_OF(of_argument));
    /* Intel's code for this depends on whether the program came from a binary. */
    cl_int error = clGetKernelArgInfo(kernel, count, CL_KERNEL_ARG_NAME, 0, NULL, &(size_t){0});
    printf("  one argument too many: %s\n", error ? "refused" : "answered");
}

void print_queue(cl_command_queue queue)
{
    subject about = {QUEUE, queue, NULL, 0};
    print_answer(&about, (query){NAMED(CL_QUEUE_PROPERTIES)});
    if (the.version >= 300)
        print_answer(&about, (query){NAMED(CL_QUEUE_PROPERTIES_ARRAY)});
}

void print_event(cl_event event)
{
    static const query questions[] = {{NAMED(CL_EVENT_COMMAND_TYPE)},
                                      {NAMED(CL_EVENT_COMMAND_EXECUTION_STATUS)}};
    print_answers(&(subject){EVENT, event, NULL, 0}, questions, COUNT_OF(questions));
    for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; name++)
        printf("  time %x: %d\n", name,
               clGetEventProfilingInfo(event, name, sizeof(cl_ulong), &(cl_ulong){0}, NULL));
}
