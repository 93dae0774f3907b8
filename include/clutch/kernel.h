/* Kernels. One kernel may be launched from many threads at once. */
#ifndef CLUTCH_KERNEL_H
#define CLUTCH_KERNEL_H

#include <clutch/base.h>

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
} clutch_kernel_info;

CLUTCH_API const clutch_kernel_info *clutch_kernel_get_info(const clutch_kernel *kernel);

/* The type of an argument as the driver words it, such as "float*" or "uint4"; NULL if it is not known. */
CLUTCH_API const char *clutch_kernel_arg_type(const clutch_kernel *kernel, size_t index);

CLUTCH_END_DECLARATIONS

#endif
