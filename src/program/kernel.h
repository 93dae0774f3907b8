/* The kernel object. */
#ifndef CLUTCH_PROGRAM_KERNEL_H
#define CLUTCH_PROGRAM_KERNEL_H

#include "program/program.h"
#include "program/signature.h"

#include <clutch/args.h>
#include <clutch/kernel.h>

typedef struct clutch__slot {
    /* What the driver's kernel holds, which has passed its checks. Memory is known by its serial, since the
     * addresses of handles get reused. */
    clutch_arg bound;
    clutch__parameter parameter;
} clutch__slot;

struct clutch_kernel {
    clutch__references references;
    clutch_context *context;
    cl_kernel handle;
    clutch_kernel_info info;
    clutch__text signature; /* When the program has none for it. */
    atomic_bool exposed;    /* The caller has the handle, so `bound` proves nothing. */
    clutch__mutex mutex;    /* Held from setting the arguments until the launch is queued. */
    int32_t batch_modifier; /* What the driver's kernel holds. */
    bool reaches;           /* It holds a list of SVM pointers. */
    clutch__slot slots[];
};

#endif
