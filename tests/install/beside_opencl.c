/* Prints one device's name twice: from Clutch, and from the OpenCL library that this program links. */
#include <clutch/clutch.h>
#include <clutch/opencl.h>
#include <stdio.h>

int main(void)
{
    clutch_context *context = NULL;
    if (clutch_context_create(NULL, &context)) {
        fprintf(stderr, "%s\n", clutch_last_error());
        return 1;
    }
    const clutch_device *device = clutch_context_device(context);
    char name[1024] = "";
    cl_int failed = clGetDeviceInfo(clutch_device_handle(device), CL_DEVICE_NAME, sizeof name, name, NULL);
    printf("%s\n%s\n", clutch_device_get_info(device)->name, name);
    clutch_context_release(context);
    return failed != CL_SUCCESS;
}
