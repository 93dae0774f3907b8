/* What the plain OpenCL programs of the suite "dropin" share. They make no call to Clutch. */
#ifndef BENCH_CLIENT_H
#define BENCH_CLIENT_H

#include "../bench.h"

typedef struct client {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} client;

/* Ends the process with a message unless `error` is 0. */
void client_check(int error, const char *what);

/* Opens the device whose name is the program's one argument. */
client client_open(int argc, char **argv);
void client_close(const client *self);

cl_mem client_buffer(const client *self, float *values, size_t count);

/* Waits for the buffer's values, and releases it. */
void client_collect(const client *self, cl_mem buffer, float *values, size_t count);

#endif
