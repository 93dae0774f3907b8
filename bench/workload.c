/* The work of the suite "launch", its bare side, and how another side is compared with that.
 *
 * All sides use one queue, one program and the same buffers. The bare side always sets all six arguments, as
 * an engine does that shares a kernel between layers. */
#include "workload.h"

#include <math.h>
#include <stdio.h>

enum { FEWEST_ROUNDS = 21, NAME_SIZE = 64 };

const char workload_source[] =
    "kernel void blend(global float *out, global const float *a, global const float *b,\n"
    "                  int count, float scale, float bias)\n"
    "{\n"
    "    int i = get_global_id(0);\n"
    "    if (i < count)\n"
    "        out[i] = (a[i] + b[i]) * scale + bias;\n"
    "}\n";

static bool bare_round(void *user)
{
    const workload *work = user;
    const clutch__api *cl = work->cl;
    const size_t global = LAUNCH_ITEMS;
    cl_kernel kernel = work->bare.kernel;
    cl_int failed = CL_SUCCESS;
    for (size_t i = 0; !failed && i < LAUNCHES; i++) {
        const launch_arguments *set = &work->bare.sets[i & work->alternate];
        failed |= cl->clSetKernelArg(kernel, 0, sizeof(cl_mem), &set->handles[0]);
        failed |= cl->clSetKernelArg(kernel, 1, sizeof(cl_mem), &set->handles[1]);
        failed |= cl->clSetKernelArg(kernel, 2, sizeof(cl_mem), &set->handles[2]);
        failed |= cl->clSetKernelArg(kernel, 3, sizeof set->count, &set->count);
        failed |= cl->clSetKernelArg(kernel, 4, sizeof set->scale, &set->scale);
        failed |= cl->clSetKernelArg(kernel, 5, sizeof set->bias, &set->bias);
        failed |= cl->clEnqueueNDRangeKernel(work->bare.queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL);
    }
    failed |= cl->clFinish(work->bare.queue);
    return !failed || bench_fail("a bare launch failed");
}

/* Runs a round on cleared outputs. A side that skipped its work would look fast. */
static bool check_round(const workload *work, bench_contender side, bool *computes)
{
    float out[LAUNCH_ITEMS] = {0};
    for (size_t i = 0; i < 2; i++)
        if (!bench_check(clutch_buffer_write(work->queue, work->buffers[i][0], out, sizeof out, NULL)))
            return false;
    if (!side.round(side.user))
        return false;
    for (size_t i = 0; i <= work->alternate; i++) {
        const launch_arguments *set = &work->bare.sets[i];
        if (!bench_check(clutch_buffer_read(work->queue, work->buffers[i][0], out, sizeof out, NULL)))
            return false;
        if (computes && i == 0)
            *computes = out[0] != 0;
        for (int32_t j = 0; j < set->count; j++)
            if (out[j] != (work->computes ? (float)(j + j) * set->scale + set->bias : 0))
                return bench_fail("the kernel's result is wrong at item %d", j);
    }
    return true;
}

bool workload_open(bench_session *session, workload *work)
{
    *work = (workload){.cl = &session->cl, .queue = clutch_context_queue(session->context), .alternate = 1};
    clutch_kernel_desc kernel = {.source = workload_source, .name = "blend"};
    if (!bench_check(clutch_kernel_create(session->context, &kernel, &work->kernel)))
        return false;
    cl_int error = CL_SUCCESS;
    cl_program program = clutch_program_handle(clutch_kernel_get_info(work->kernel)->program);
    work->bare.kernel = work->cl->clCreateKernel(program, kernel.name, &error);
    if (error)
        return bench_fail("clCreateKernel failed with %d", error);
    work->bare.queue = clutch_queue_handle(work->queue);

    float ramp[LAUNCH_ITEMS];
    for (size_t i = 0; i < LAUNCH_ITEMS; i++)
        ramp[i] = (float)i;
    for (int i = 0; i < 2; i++) {
        launch_arguments *set = &work->bare.sets[i];
        *set = (launch_arguments){.count = LAUNCH_ITEMS - i, .scale = (float)(2 + i), .bias = (float)(5 + i)};
        for (size_t j = 0; j < LAUNCH_BUFFERS; j++) {
            clutch_buffer_desc buffer = {.size = sizeof ramp, .data = ramp};
            if (!bench_check(clutch_buffer_create(session->context, &buffer, &work->buffers[i][j])))
                return false;
            set->handles[j] = clutch_buffer_handle(work->buffers[i][j], NULL);
        }
    }
    return check_round(work, (bench_contender){bare_round, work}, &work->computes);
}

void workload_close(workload *work)
{
    for (size_t i = 0; i < 2; i++)
        for (size_t j = 0; j < LAUNCH_BUFFERS; j++)
            clutch_buffer_release(work->buffers[i][j]);
    if (work->bare.kernel)
        work->cl->clReleaseKernel(work->bare.kernel);
    clutch_kernel_release(work->kernel);
}

bool workload_compare(workload *work, bench_contender side, double seconds, bench_comparison *result)
{
    const bench_contender bare = {bare_round, work};
    if (!check_round(work, side, NULL) || !bench_compare(side, bare, 3, result))
        return false;
    const double rounds = fmax(FEWEST_ROUNDS, seconds / (result->ours + result->theirs));
    if (!bench_compare(side, bare, (size_t)rounds, result))
        return false;
    result->ours /= LAUNCHES;
    result->theirs /= LAUNCHES;
    return true;
}

static const char *joined(const char *name, const char *ending, char text[NAME_SIZE])
{
    snprintf(text, NAME_SIZE, "%s_%s", name, ending);
    return text;
}

void workload_report(bench_session *session, const char *name, bench_comparison result)
{
    char text[NAME_SIZE];
    bench_report(session, joined(name, "us", text), result.ours * 1e6);
    bench_report(session, joined(name, "bare_us", text), result.theirs * 1e6);
    bench_report(session, joined(name, "vs_bare", text), result.ratio);
}

void workload_absent(bench_session *session, const char *name, const char *reason)
{
    char text[NAME_SIZE];
    bench_absent(session, joined(name, "vs_bare", text), reason);
}
