/* An OpenCL program that has never heard of Clutch. It plays the scene that its argument names on the first
 * device, and prints whatever it can see. */
#include "queries.h"

#include <errno.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(call) printf("%s: %d\n", #call, call)
#define PROBE "kernel void probe(global int *out) { out[0] = VALUE; }\n"

session the;
static cl_platform_id platform;
static sem_t called_back;

static void require(cl_int error, const char *what)
{
    if (error) {
        fprintf(stderr, "%s fails with %d\n", what, error);
        exit(1);
    }
}

static cl_program from_source(const char *source)
{
    cl_int error = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(the.context, 1, &source, NULL, &error);
    require(error, "clCreateProgramWithSource");
    return program;
}

static void build(cl_program program, const char *options)
{
    errno = EDOM;
    cl_int error = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    bool kept = errno == EDOM;
    printf("build with %s: %d\nerrno %s\n", options ? options : "NULL", error, kept ? "kept" : "changed");
}

static cl_kernel probe_of(cl_program program)
{
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, "probe", &error);
    require(error, "clCreateKernel");
    return kernel;
}

/* It releases the queue. */
static void run_on(cl_command_queue queue, cl_kernel kernel)
{
    cl_int result = 0;
    cl_event event = NULL;
    cl_mem out = clCreateBuffer(the.context, CL_MEM_COPY_HOST_PTR, sizeof result, &result, NULL);
    require(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out), "clSetKernelArg");
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, &event), "a launch");
    require(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL), "a read");
    require(clWaitForEvents(1, &event), "clWaitForEvents");
    printf("result %d\n", result);
    print_queue(queue);
    print_event(event);
    clReleaseEvent(event);
    clReleaseMemObject(out);
    clReleaseCommandQueue(queue);
}

/* It releases the kernel. */
static void run(cl_kernel kernel)
{
    run_on(clCreateCommandQueue(the.context, the.device, 0, NULL), kernel);
    clReleaseKernel(kernel);
}

static void build_and_run(const char *source, const char *options)
{
    cl_program program = from_source(source);
    build(program, options);
    run(probe_of(program));
    clReleaseProgram(program);
}

static void print_all_kernels(cl_program program)
{
    cl_kernel kernels[3];
    cl_uint count = 0;
    SHOW(clCreateKernelsInProgram(program, 1, kernels, NULL));
    require(clCreateKernelsInProgram(program, COUNT_OF(kernels), kernels, &count), "making all kernels");
    for (size_t i = 0; i < count; i++) {
        print_references(program);
        print_kernel(kernels[i], program);
        clReleaseKernel(kernels[i]);
    }
}

static void queries(void)
{
    const char *parts[] = {"#warning a line for the log\nNOT PART OF THE SOURCE",
                           "kernel __attribute__((reqd_work_group_size(2, 1, 1)))\n"
                           "void zebra(global const float *restrict in, local int *scratch, uint n) {}\n",
                           PROBE "kernel void aardvark(constant short *table) {}\n"};
    const size_t lengths[] = {strcspn(parts[0], "N"), 0, 0};
    cl_program program = clCreateProgramWithSource(the.context, COUNT_OF(parts), parts, lengths, NULL);
    cl_int error = CL_SUCCESS;
    build(program, "-cl-kernel-arg-info  -D VALUE=7");
    print_program(program);
    print_references(program);
    print_all_kernels(program);
    clCreateKernel(program, "missing", &error);
    printf("a missing kernel: %d\n", error);
    run(probe_of(program));
    clReleaseProgram(program);
}

/* The kernel outlives the client's reference to its program, and the clone outlives the kernel. */
static void lifetimes(void)
{
    cl_program program = from_source("#define VALUE 8\n" PROBE);
    build(program, NULL);
    print_build(program, the.device);
    cl_kernel kernel = probe_of(program);
    SHOW(clRetainProgram(program));
    SHOW(clRetainKernel(kernel));
    print_references(program);
    print_kernel(kernel, program);
    SHOW(clReleaseKernel(kernel));
    SHOW(clReleaseProgram(program));
    cl_kernel clone = the.version >= 210 && !the.is_oclgrind ? clCloneKernel(kernel, NULL) : NULL;
    print_references(program);
    SHOW(clReleaseProgram(program));
    if (clone) {
        clReleaseKernel(kernel);
        kernel = clone;
    }
    print_kernel(kernel, program);
    run(kernel);
}

static void binaries(void)
{
    cl_program program = from_source(PROBE);
    size_t size = 0;
    build(program, "-DVALUE=9");
    require(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL), "asking the size");
    unsigned char *bytes = malloc(size);
    SHOW(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    cl_program copy = clCreateProgramWithBinary(the.context, 1, &the.device, &size,
                                                &(const unsigned char *){bytes}, NULL, NULL);
    free(bytes);
    SHOW(clBuildProgram(copy, 0, NULL, NULL, NULL, NULL));
    run(probe_of(copy));
    clReleaseProgram(copy);
    clReleaseProgram(program);
}

typedef struct notice {
    cl_program program;
    cl_kernel kernel;
    bool wants_kernel;
    bool releases;
    int calls;
} notice;

static void CL_CALLBACK on_built(cl_program program, void *user)
{
    notice *told = user;
    told->calls += program == told->program;
    print_build(program, the.device);
    if (told->wants_kernel)
        told->kernel = probe_of(program);
    if (told->releases)
        clReleaseProgram(program);
    sem_post(&called_back);
}

static void build_with_callback(notice *told)
{
    told->program = from_source(PROBE);
    cl_int error = clBuildProgram(told->program, 1, &the.device, "-DVALUE=10", on_built, told);
    require(error, "a build with a callback");
    sem_wait(&called_back);
    printf("calls with our program: %d\n", told->calls);
}

static void callback_makes_a_kernel(void)
{
    notice told = {.wants_kernel = true};
    build_with_callback(&told);
    print_kernel(told.kernel, told.program);
    run(told.kernel);
    clReleaseProgram(told.program);
}

static void callback_releases(void)
{
    build_with_callback(&(notice){.releases = true});
}

static void rebuilds(void)
{
    cl_program program = from_source(PROBE);
    build(program, "-DVALUE=11");
    /* It is not launched, as rusticl then holds the kernel a while, and refuses the next build. */
    SHOW(clReleaseKernel(probe_of(program)));
    build(program, "-DVALUE=12");
    /* The kernels are not counted, as rusticl lists them once for each compile. */
    print_build(program, the.device);
    run(probe_of(program));
    clReleaseProgram(program);
}

static void failed_rebuild(void)
{
    static const char source[] = "#ifndef VALUE\n#error no value\n#endif\n" PROBE;
    build_and_run(source, "-DVALUE=13");
    cl_program program = from_source(source);
    cl_int error = CL_SUCCESS;
    build(program, "-DVALUE=13");
    build(program, "-DOTHER");
    print_build(program, the.device);
    cl_kernel kernel = clCreateKernel(program, "probe", &error);
    printf("a kernel of a failed build: %d\n", error);
    if (kernel)
        clReleaseKernel(kernel);
    clReleaseProgram(program);
}

/* Each call is refused, and must leave the program as it was. */
static void refusals(void)
{
    build_and_run(PROBE, "-DVALUE=14");
    cl_program program = from_source(PROBE);
    build(program, "-DVALUE=14");
    SHOW(clBuildProgram(program, 1, NULL, "-DVALUE=0", NULL, NULL));
    SHOW(clBuildProgram(program, 0, NULL, "-DVALUE=0", NULL, &program));
    SHOW(clCompileProgram(program, 1, NULL, "-DVALUE=0", 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = probe_of(program);
    if (!the.is_oclgrind)
        SHOW(clBuildProgram(program, 0, NULL, "-DVALUE=0", NULL, NULL));
    run(kernel);
    clReleaseProgram(program);
}

static void compile_and_link(void)
{
    static const char source[] = "#ifndef VALUE\n#include \"given.h\"\n#endif\n" PROBE;
    cl_program header = from_source("#define VALUE 16\n");
    cl_program program = from_source(source);
    cl_int error = CL_SUCCESS;
    SHOW(clCompileProgram(program, 0, NULL, "", 1, &header, &(const char *){"given.h"}, NULL, NULL));
    print_build(program, the.device);
    cl_program linked = clLinkProgram(the.context, 0, NULL, "", 1, &program, NULL, NULL, &error);
    require(error, "clLinkProgram");
    run(probe_of(linked));
    clReleaseProgram(linked);
    clReleaseProgram(program);
    clReleaseProgram(header);
}

/* Makes the context one of two devices. */
static void take_two_devices(cl_device_id devices[2])
{
    cl_uint count = 0;
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, &count), "listing");
    if (count < 2) {
        puts("one device");
        exit(0);
    }
    clReleaseContext(the.context);
    the.context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
}

static void run_on_device(cl_program program, cl_device_id device)
{
    the.device = device;
    print_build(program, device);
    run(probe_of(program));
}

static void print_binaries(cl_program program)
{
    size_t sizes[2] = {0};
    SHOW(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    unsigned char *places[2] = {calloc(sizes[0] + 1, 1), calloc(sizes[1] + 1, 1)};
    SHOW(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof places, (void *)places, NULL));
    for (size_t i = 0; i < 2; i++) {
        printf("a binary: %d %d\n", sizes[i] != 0, (places[i][0] | places[i][sizes[i] != 0]) != 0);
        free(places[i]);
    }
}

static void several_devices(void)
{
    cl_device_id devices[2];
    take_two_devices(devices);
    cl_program program = from_source(PROBE);
    build(program, "-DVALUE=17");
    print_binaries(program);
    run_on_device(program, devices[0]);
    run_on_device(program, devices[1]);
    clReleaseProgram(program);
}

static void one_of_several(void)
{
    cl_device_id devices[2];
    take_two_devices(devices);
    cl_program program = from_source(PROBE);
    SHOW(clBuildProgram(program, 1, &devices[1], "-DVALUE=17", NULL, NULL));
    if (!the.is_pocl)
        print_binaries(program);
    run_on_device(program, devices[1]);
    clReleaseProgram(program);
}

static void devices_in_turn(void)
{
    cl_device_id devices[2];
    take_two_devices(devices);
    cl_program program = from_source(PROBE);
    for (size_t i = 0; i < 2; i++)
        SHOW(clBuildProgram(program, 1, &devices[i], "-DVALUE=17", NULL, NULL));
    run_on_device(program, devices[0]);
    run_on_device(program, devices[1]);
    clReleaseProgram(program);
}

static void two_links(void)
{
    build_and_run("#include \"a/common.h\"\n#include \"b/common.h\"\n#define VALUE (A + B)\n" PROBE,
                  "-I headers");
}

static void encoded(void)
{
    build_and_run("#include \"text.h\"\n#define VALUE sizeof(TEXT)\n" PROBE, "-I headers");
}

static void salted(void)
{
    build_and_run(PROBE "\n\n__constant int pyopencl_defeat_cache_0123456789abcdef = 0;", "-DVALUE=1");
}

static void header(void)
{
    build_and_run("#include \"outer.h\"\n" PROBE, "-I headers");
}

static void time_macro(void)
{
    build_and_run("#define VALUE sizeof(__TIME__)\n" PROBE, "");
}

static void queues(void)
{
    static const cl_queue_properties lists[][3] = {
        {0}, {CL_QUEUE_PROPERTIES, 0, 0}, {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0}};
    cl_program program = from_source(PROBE);
    build(program, "-DVALUE=18");
    cl_kernel kernel = probe_of(program);
    run_on(clCreateCommandQueue(the.context, the.device, CL_QUEUE_PROFILING_ENABLE, NULL), kernel);
    for (size_t i = 0; the.version >= 200 && i <= COUNT_OF(lists); i++)
        run_on(clCreateCommandQueueWithProperties(the.context, the.device, i ? lists[i - 1] : NULL, NULL),
               kernel);
    run(kernel);
    clReleaseProgram(program);
}

/* Only the fake takes this IL. The last two lists of ids and values come to the same as the two before. */
static void constants(void)
{
    static const char module[] = "\x03\x02\x23\x07#define VALUE 19\n" PROBE;
    static const cl_uint lists[][7] = {{0}, {7, 2}, {7, 1}, {7, 1, 9, 2}, {7, 2, 7, 1}, {9, 2, 7, 1}};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        cl_int error = CL_SUCCESS;
        cl_program program = clCreateProgramWithIL(the.context, module, sizeof module, &error);
        require(error, "clCreateProgramWithIL");
        for (const cl_uint *pair = lists[i]; *pair; pair += 2)
            SHOW(clSetProgramSpecializationConstant(program, pair[0], sizeof pair[1], &pair[1]));
        build(program, "");
        print_build(program, the.device);
        run(probe_of(program));
        clReleaseProgram(program);
    }
}

static void open_first_device(void)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    char name[256] = "";
    char version[256] = "";
    cl_int error = CL_SUCCESS;
    require(clGetPlatformIDs(COUNT_OF(platforms), platforms, &count), "clGetPlatformIDs");
    for (size_t i = 0; !platform && i < count && i < COUNT_OF(platforms); i++)
        if (!clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &the.device, NULL))
            platform = platforms[i];
    require(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL), "finding a device");
    clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version, version, NULL);
    const char *number = version + strlen("OpenCL ");
    the.version = (number[0] - '0') * 100 + (number[2] - '0') * 10;
    the.is_pocl = strcmp(name, "Portable Computing Language") == 0;
    the.is_oclgrind = strcmp(name, "Oclgrind") == 0;
    the.context = clCreateContext(NULL, 1, &the.device, NULL, NULL, &error);
    require(error, "clCreateContext");
    printf("%s, of %u platforms\n", name, count);
}

int main(int count, char **words)
{
#define SCENE(name) #name, name
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{SCENE(queries)},
                  {SCENE(lifetimes)},
                  {SCENE(binaries)},
                  {SCENE(callback_makes_a_kernel)},
                  {SCENE(callback_releases)},
                  {SCENE(rebuilds)},
                  {SCENE(failed_rebuild)},
                  {SCENE(refusals)},
                  {SCENE(compile_and_link)},
                  {SCENE(several_devices)},
                  {SCENE(one_of_several)},
                  {SCENE(devices_in_turn)},
                  {SCENE(two_links)},
                  {SCENE(encoded)},
                  {SCENE(salted)},
                  {SCENE(header)},
                  {SCENE(time_macro)},
                  {SCENE(queues)},
                  {SCENE(constants)}};
    sem_init(&called_back, 0, 0);
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; count == 2 && i < COUNT_OF(scenes); i++) {
        if (strcmp(words[1], scenes[i].name) == 0) {
            open_first_device();
            scenes[i].play();
            return clReleaseContext(the.context) != CL_SUCCESS;
        }
    }
    fputs("usage: dropin_client SCENE\n", stderr);
    return 2;
}
