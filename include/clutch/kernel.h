/* Kernels. One kernel may be launched from many threads at once. */
#ifndef CLUTCH_KERNEL_H
#define CLUTCH_KERNEL_H

#include <clutch/args.h>

CLUTCH_BEGIN_DECLARATIONS

/* Set `program`; or, to have the program made on the way, those of the last three that a clutch_program_desc
 * would take. */
typedef struct clutch_kernel_desc {
    const char *name; /* The kernel function. */
    clutch_program *program;
    const char *source;
    const char *source_name;
    const char *options;
} clutch_kernel_desc;

/* An unknown name is CLUTCH_NOT_FOUND, and the error lists the program's kernels. */
CLUTCH_API clutch_status clutch_kernel_create_sized(clutch_context *context, const clutch_kernel_desc *desc,
                                                    size_t desc_size, clutch_kernel **kernel);
static inline clutch_status clutch_kernel_create(clutch_context *context, const clutch_kernel_desc *desc,
                                                 clutch_kernel **kernel)
{
    return clutch_kernel_create_sized(context, desc, sizeof *desc, kernel);
}

CLUTCH_API void clutch_kernel_retain(clutch_kernel *kernel);
CLUTCH_API void clutch_kernel_release(clutch_kernel *kernel);

typedef struct clutch_kernel_info {
    const char *name;
    clutch_program *program;
    size_t arg_count;
    /* Work-items in one group that are sure to launch. With the quirk large_groups, more may. */
    size_t max_group_size;
    size_t preferred_multiple;     /* Of the group's size. */
    size_t sub_group_size;         /* In the largest group; 0 if the driver does not tell. */
    size_t required_group_size[3]; /* From reqd_work_group_size; zeros without it. */
    uint64_t local_memory;         /* Bytes that it declares, without its local arguments. */
    bool signature_known;          /* Launches check the kinds of its arguments, not only their number. */
    uint64_t private_memory;       /* Bytes for each work-item; 0 if the driver does not tell. */
} clutch_kernel_info;

CLUTCH_API const clutch_kernel_info *clutch_kernel_get_info(const clutch_kernel *kernel);

/* The type of an argument as the driver words it, such as "float*" or "uint4"; NULL if it is not known. */
CLUTCH_API const char *clutch_kernel_arg_type(const clutch_kernel *kernel, size_t index);

/* Sets `count` arguments from index `first` on, and keeps them, as in clutch_kernel_set_args(kernel, 2,
 * CLUTCH_ARGS(out, width)). A launch, a recorded step or a tuning that is given no list (NULL and 0) then
 * uses the kept arguments. One that is given a list leaves them as they are.
 *
 * - Each is checked as in a launch. At the first that is wrong the call fails with CLUTCH_INVALID, and leaves
 *   that argument unset, so that no launch runs with an earlier value.
 * - Values are copied. The kernel holds a buffer or an image until the argument is set again or cleared, or
 * the kernel ends, so the caller may release it, and the context's pool gives it to nobody else. A
 * clutch_pool does reuse what the caller has released; see clutch/pool.h.
 * - Any thread may call this, but a kernel has one set of kept arguments, and a launch takes them as they are
 * at that moment. So make a kernel for each layer of each session. */
CLUTCH_API clutch_status clutch_kernel_set_args(clutch_kernel *kernel, size_t first, const clutch_arg *args,
                                                size_t count);

/* The same for one argument. */
static inline clutch_status clutch_kernel_set_arg(clutch_kernel *kernel, size_t index, clutch_arg arg)
{
    return clutch_kernel_set_args(kernel, index, &arg, 1);
}

/* Unsets all the kept arguments, and lets go of their memory. */
CLUTCH_API void clutch_kernel_clear_args(clutch_kernel *kernel);

CLUTCH_END_DECLARATIONS

#endif
