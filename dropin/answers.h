/* The driver's answers about a program just compiled, which one loaded from a binary may give otherwise.
 *
 *   answers = field(COUNTED, number) (field(KERNEL, string) field(ANSWER, answer)*)*
 *   answer  = argument:u32 query:u32 error:u32 byte*
 *
 * The first kernel's name is empty, and stands for the program. The rest are in the driver's order. */
#ifndef CLUTCH_DROPIN_ANSWERS_H
#define CLUTCH_DROPIN_ANSWERS_H

#include "base/fields.h"
#include "driver/api.h"

#define CLUTCH__ITSELF CL_UINT_MAX /* In place of an argument's index. */

/* Whether a query about a program is one for clGetProgramBuildInfo. */
static inline bool clutch__is_build_query(cl_uint query)
{
    return query >= CL_PROGRAM_BUILD_STATUS && query < CL_KERNEL_FUNCTION_NAME;
}

/* False if something could not be asked. */
bool clutch__ask_all(cl_program program, cl_device_id device, clutch__text *answers);

/* Answers a query as the driver did; false if it is not one that is kept. */
bool clutch__recall(const clutch__text *answers, const char *kernel, cl_uint argument, cl_uint query,
                    size_t size, void *value, size_t *size_out, cl_int *error);

/* Steps through the kernels' names; NULL at the end. */
const char *clutch__next_kernel_name(clutch__bytes *answers);

/* Whether the driver shows a program's kernels in its reference count. */
bool clutch__kernels_are_counted(const clutch__text *answers);

#endif
