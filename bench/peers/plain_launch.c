/* Times launches through the cl* functions, in turn with the same launches through the driver's own table.
 *
 * No loader or layer sees the latter, so they measure how fast this process happens to be. */
#include "client.h"

#include <CL/cl_icd.h>
#include <stdio.h>

enum { ITEMS = 64, ARGUMENTS = 3, LAUNCHES = 100, ROUNDS = 201 };

typedef struct route {
    const cl_icd_dispatch *table;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem buffer;
    size_t launches;
} route;

static bool launch_round(void *user)
{
    route *way = user;
    cl_int failed = CL_SUCCESS;
    for (size_t i = 0; i < LAUNCHES; i++) {
        for (cl_uint argument = 0; argument < ARGUMENTS; argument++)
            failed |= way->table->clSetKernelArg(way->kernel, argument, sizeof(cl_mem), &way->buffer);
        failed |= way->table->clEnqueueNDRangeKernel(way->queue, way->kernel, 1, NULL, &(size_t){ITEMS}, NULL,
                                                     0, NULL, NULL);
    }
    way->launches += LAUNCHES;
    return !failed && !way->table->clFinish(way->queue);
}

int main(int argc, char **argv)
{
    const char *source = "kernel void count(global float *a, global float *b, global float *c)"
                         "{ size_t i = get_global_id(0); c[i] = max(a[i], b[i]) + 1; }";
    const client self = client_open(argc, argv);
    cl_int error = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(self.context, 1, &source, NULL, &error);
    client_check(error ? error : clBuildProgram(program, 1, &self.device, "", NULL, NULL), "the build");
    cl_kernel kernel = clCreateKernel(program, "count", &error);
    client_check(error, "clCreateKernel");

    float values[ITEMS] = {0};
    const cl_icd_dispatch exported = {.clSetKernelArg = clSetKernelArg,
                                      .clEnqueueNDRangeKernel = clEnqueueNDRangeKernel,
                                      .clFinish = clFinish};
    route usual = {&exported, self.queue, kernel, client_buffer(&self, values, ITEMS), 0};
    route direct = usual;
    direct.table = *(const cl_icd_dispatch **)self.queue;
    bench_comparison times;
    client_check(!bench_compare((bench_contender){launch_round, &usual},
                                (bench_contender){launch_round, &direct}, ROUNDS, &times),
                 "a launch");
    client_collect(&self, usual.buffer, values, ITEMS);
    client_check(values[ITEMS - 1] != (float)(usual.launches + direct.launches), "the count of launches");
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    client_close(&self);
    printf("{\"us\":%.4f,\"vs_driver\":%.5f}\n", times.ours * 1e6 / LAUNCHES, times.ratio);
    return 0;
}
