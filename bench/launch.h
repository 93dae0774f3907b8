/* The work that every side of the suite "launch" does. The C++ peers include this too. */
#ifndef BENCH_LAUNCH_H
#define BENCH_LAUNCH_H

#include <CL/cl.h>
#include <stdbool.h>

enum { LAUNCH_ITEMS = 64, LAUNCH_BUFFERS = 3, LAUNCHES = 100 };

typedef struct launch_arguments {
    cl_mem handles[LAUNCH_BUFFERS];
    cl_int count;
    float scale;
    float bias;
} launch_arguments;

typedef struct launch_handles {
    cl_command_queue queue;
    cl_kernel kernel;
    launch_arguments sets[2]; /* They differ in every argument. */
} launch_handles;

/* What peers/launch.cpp exports. A round takes a launch_handles. */
typedef struct launch_peers {
    bool (*sees)(cl_device_id device); /* Whether the system's loader, which the peers call, knows it. */
    bool (*rounds[2])(void *handles);  /* Boost.Compute and cl::KernelFunctor. */
} launch_peers;

#endif
