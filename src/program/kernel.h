/* The kernel object. */
#ifndef CLUTCH_PROGRAM_KERNEL_H
#define CLUTCH_PROGRAM_KERNEL_H

#include "program/program.h"
#include "program/signature.h"

#include <clutch/args.h>
#include <clutch/kernel.h>

/* What a slot's next argument needs no checks for, if it has the same form as the last. */
typedef enum clutch__trust {
    CLUTCH__TRUSTS_NOTHING,
    CLUTCH__TRUSTS_SCALAR,
    CLUTCH__TRUSTS_MEMORY,
    CLUTCH__TRUSTS_BYTES, /* Of a vector or a struct. */
} clutch__trust;

/* A parameter, and what the driver's kernel holds for it, which has passed its checks. */
typedef struct clutch__slot {
    uint64_t form;     /* 0 if it holds nothing that is known. */
    uint64_t value[2]; /* Memory is known by its serial, since the addresses of handles get reused. */
    uint32_t size;     /* For clSetKernelArg, with a scalar or memory. */
    clutch__trust trust;
    clutch_image_kind image_kind;
    clutch__parameter parameter;
} clutch__slot;

/* A launch has put a list of its own in the driver's kernel. */
#define CLUTCH__KEPT_DISPLACED UINT64_MAX

struct clutch_kernel {
    clutch__references references;
    clutch_context *context;
    cl_kernel handle;
    /* clSetKernelArg, which is then at hand. */
    cl_int(CL_API_CALL *set_argument)(cl_kernel, cl_uint, size_t, const void *);
    clutch_kernel_info info;
    size_t group_limit;     /* The most work-items in a group that a launch hands to the driver. */
    clutch__text signature; /* When the program has none for it. */
    atomic_bool exposed;    /* The caller has the handle, so the slots prove nothing. */
    clutch__mutex mutex;    /* Held from setting the arguments until the launch is queued. */
    int32_t batch_modifier; /* What the driver's kernel holds. */
    bool reaches;           /* It holds a list of SVM pointers. */
    /* The arguments that the caller has set to be kept, or NULL; see launch/kept.h. */
    struct clutch__kept *kept;
    void (*free_kept)(struct clutch__kept *kept, size_t count);
    /* The serial of a queue on which those need nothing more; else 0, or CLUTCH__KEPT_DISPLACED. */
    uint64_t kept_ready_on;
    clutch__slot slots[];
};

#endif
