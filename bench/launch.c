/* The suite "launch": a kernel with six arguments, through clutch_run and through bare OpenCL.
 *
 * Both sides use one queue, one program and the same buffers. A round is many launches and one wait. The bare
 * side always sets all six arguments, as an engine does that shares a kernel between layers. */
#include "bench.h"

enum { ITEMS = 64, BUFFERS = 3, LAUNCHES = 500, ROUNDS = 201 };

static const char source[] =
    "kernel void blend(global float *out, global const float *a, global const float *b,\n"
    "                  int count, float scale, float bias)\n"
    "{\n"
    "    int i = get_global_id(0);\n"
    "    if (i < count)\n"
    "        out[i] = (a[i] + b[i]) * scale + bias;\n"
    "}\n";

/* The two sets differ in every argument. */
typedef struct argument_set {
    clutch_buffer *buffers[BUFFERS];
    cl_mem handles[BUFFERS];
    int32_t count;
    float scale;
    float bias;
} argument_set;

typedef struct workload {
    const clutch__api *cl;
    clutch_queue *queue;
    clutch_kernel *kernel;
    cl_command_queue bare_queue;
    cl_kernel bare_kernel; /* Not the handle of `kernel`: taking that changes how the library launches it. */
    argument_set sets[2];
    size_t alternate; /* 1 to change sets at each launch, 0 to keep the first. */
} workload;

static bool library_round(void *user)
{
    const workload *work = user;
    for (size_t i = 0; i < LAUNCHES; i++) {
        const argument_set *set = &work->sets[i & work->alternate];
        clutch_status failed = clutch_run(
            work->queue, work->kernel,
            CLUTCH_ARGS(set->buffers[0], set->buffers[1], set->buffers[2], set->count, set->scale, set->bias),
            &(clutch_launch){.global = clutch_1d(ITEMS)});
        if (failed)
            return bench_check(failed);
    }
    return bench_check(clutch_queue_finish(work->queue));
}

static bool bare_round(void *user)
{
    const workload *work = user;
    const clutch__api *cl = work->cl;
    const size_t global = ITEMS;
    cl_kernel kernel = work->bare_kernel;
    cl_int failed = CL_SUCCESS;
    for (size_t i = 0; !failed && i < LAUNCHES; i++) {
        const argument_set *set = &work->sets[i & work->alternate];
        failed |= cl->clSetKernelArg(kernel, 0, sizeof(cl_mem), &set->handles[0]);
        failed |= cl->clSetKernelArg(kernel, 1, sizeof(cl_mem), &set->handles[1]);
        failed |= cl->clSetKernelArg(kernel, 2, sizeof(cl_mem), &set->handles[2]);
        failed |= cl->clSetKernelArg(kernel, 3, sizeof set->count, &set->count);
        failed |= cl->clSetKernelArg(kernel, 4, sizeof set->scale, &set->scale);
        failed |= cl->clSetKernelArg(kernel, 5, sizeof set->bias, &set->bias);
        failed |= cl->clEnqueueNDRangeKernel(work->bare_queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL);
    }
    failed |= cl->clFinish(work->bare_queue);
    return !failed || bench_fail("a bare launch failed");
}

static bool prepare(bench_session *session, workload *work)
{
    clutch_kernel_desc kernel = {.source = source, .name = "blend"};
    if (!bench_check(clutch_kernel_create(session->context, &kernel, &work->kernel)))
        return false;
    cl_int error = CL_SUCCESS;
    cl_program program = clutch_program_handle(clutch_kernel_get_info(work->kernel)->program);
    work->bare_kernel = work->cl->clCreateKernel(program, kernel.name, &error);
    if (error)
        return bench_fail("clCreateKernel failed with %d", error);
    work->queue = clutch_context_queue(session->context);
    work->bare_queue = clutch_queue_handle(work->queue);

    float ramp[ITEMS];
    for (size_t i = 0; i < ITEMS; i++)
        ramp[i] = (float)i;
    for (int i = 0; i < 2; i++) {
        argument_set *set = &work->sets[i];
        *set = (argument_set){.count = ITEMS - i, .scale = (float)(2 + i), .bias = (float)(5 + i)};
        for (size_t j = 0; j < BUFFERS; j++) {
            clutch_buffer_desc buffer = {.size = sizeof ramp, .data = ramp};
            if (!bench_check(clutch_buffer_create(session->context, &buffer, &set->buffers[j])))
                return false;
            set->handles[j] = clutch_buffer_handle(set->buffers[j], NULL);
        }
    }
    return true;
}

/* A side that skipped its work would look fast. */
static bool computes_right(workload *work, bool (*round)(void *user))
{
    float out[ITEMS] = {0};
    work->alternate = 1;
    for (size_t i = 0; i < 2; i++)
        if (!bench_check(clutch_buffer_write(work->queue, work->sets[i].buffers[0], out, sizeof out, NULL)))
            return false;
    if (!round(work))
        return false;
    for (size_t i = 0; i < 2; i++) {
        const argument_set *set = &work->sets[i];
        if (!bench_check(clutch_buffer_read(work->queue, set->buffers[0], out, sizeof out, NULL)))
            return false;
        for (int32_t j = 0; j < set->count; j++)
            if (out[j] != (float)(j + j) * set->scale + set->bias)
                return bench_fail("the kernel's result is wrong at item %d", j);
    }
    return true;
}

static bool report_times(bench_session *session, workload *work)
{
    static const struct {
        size_t alternate;
        const char *ours, *bare, *ratio;
    } figures[] = {
        {1, "launch_us", "launch_bare_us", "launch_vs_bare"},
        {0, "launch_unchanged_us", "launch_unchanged_bare_us", "launch_unchanged_vs_bare"},
    };
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        bench_comparison result;
        work->alternate = figures[i].alternate;
        if (!bench_compare((bench_contender){library_round, work}, (bench_contender){bare_round, work},
                           ROUNDS, &result))
            return false;
        bench_report(session, figures[i].ours, result.ours / LAUNCHES * 1e6);
        bench_report(session, figures[i].bare, result.theirs / LAUNCHES * 1e6);
        bench_report(session, figures[i].ratio, result.ratio);
    }
    return true;
}

static bool report_allocations(bench_session *session, workload *work)
{
    /* Making an object must move the counter, or a count of none would mean nothing. */
    clutch_options *probe = NULL;
    uint64_t before = bench_allocations();
    bool made = bench_check(clutch_options_create(&probe));
    clutch_options_release(probe);
    if (!made || bench_allocations() == before)
        return bench_fail("the library's allocations are not being counted");

    work->alternate = 1;
    before = bench_allocations();
    if (!library_round(work))
        return false;
    bench_report(session, "launch_allocations", (double)(bench_allocations() - before) / LAUNCHES);
    return true;
}

bool bench_launch(bench_session *session)
{
    workload work = {.cl = &session->cl};
    bool passed = prepare(session, &work) && computes_right(&work, library_round) &&
                  computes_right(&work, bare_round) && report_times(session, &work) &&
                  report_allocations(session, &work);
    for (size_t i = 0; i < 2; i++)
        for (size_t j = 0; j < BUFFERS; j++)
            clutch_buffer_release(work.sets[i].buffers[j]);
    if (work.bare_kernel)
        work.cl->clReleaseKernel(work.bare_kernel);
    clutch_kernel_release(work.kernel);
    return passed;
}
