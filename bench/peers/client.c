/* Opens a device by its name, through the system's OpenCL. */
#include "client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void client_check(int error, const char *what)
{
    if (error) {
        fprintf(stderr, "%s failed with %d\n", what, error);
        exit(1);
    }
}

static cl_device_id find_device(const char *wanted)
{
    enum { MOST = 16, NAME_SIZE = 1024 };
    cl_platform_id platforms[MOST];
    cl_uint platform_count = 0;
    client_check(clGetPlatformIDs(MOST, platforms, &platform_count), "clGetPlatformIDs");
    for (cl_uint platform = 0; platform < platform_count && platform < MOST; platform++) {
        cl_device_id devices[MOST];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, MOST, devices, &count))
            continue;
        for (cl_uint i = 0; i < count && i < MOST; i++) {
            char name[NAME_SIZE];
            /* Some drivers pad the name with spaces. */
            if (!clGetDeviceInfo(devices[i], CL_DEVICE_NAME, sizeof name, name, NULL) && strstr(name, wanted))
                return devices[i];
        }
    }
    return NULL;
}

client client_open(int argc, char **argv)
{
    client self = {.device = argc == 2 ? find_device(argv[1]) : NULL};
    cl_int error = self.device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
    client_check(error, "finding the device through the system's OpenCL loader");
    self.context = clCreateContext(NULL, 1, &self.device, NULL, NULL, &error);
    client_check(error, "clCreateContext");
    self.queue = clCreateCommandQueue(self.context, self.device, 0, &error);
    client_check(error, "clCreateCommandQueue");
    return self;
}

void client_close(const client *self)
{
    clReleaseCommandQueue(self->queue);
    clReleaseContext(self->context);
}

cl_mem client_buffer(const client *self, float *values, size_t count)
{
    cl_int error = CL_SUCCESS;
    cl_mem buffer =
        clCreateBuffer(self->context, CL_MEM_COPY_HOST_PTR, count * sizeof *values, values, &error);
    client_check(error, "clCreateBuffer");
    return buffer;
}

void client_collect(const client *self, cl_mem buffer, float *values, size_t count)
{
    client_check(
        clEnqueueReadBuffer(self->queue, buffer, CL_TRUE, 0, count * sizeof *values, values, 0, NULL, NULL),
        "clEnqueueReadBuffer");
    clReleaseMemObject(buffer);
}
