/* The driver's answers about a client's program just compiled, which one loaded from a binary may give
 * otherwise.
 *
 *   answers = field(COUNTED, number) (field(KERNEL, string) field(ANSWER, answer)*)*
 *   answer  = argument:u32 query:u32 error:u32 byte*
 *
 * The first kernel's name is empty, and stands for the program. The rest are in the driver's order. An
 * answer of the program's whose argument is a number is for the device of that index, where devices differ.
 */
#ifndef CLUTCH_PROGRAM_ANSWERS_H
#define CLUTCH_PROGRAM_ANSWERS_H

#include "base/fields.h"
#include "driver/api.h"

enum { CLUTCH__ANSWERS_COUNTED = 1, CLUTCH__ANSWERS_KERNEL, CLUTCH__ANSWERS_ANSWER };

#define CLUTCH__ITSELF CL_UINT_MAX /* In place of an argument's index. */

/* Whether a query about a program is one for clGetProgramBuildInfo. */
static inline bool clutch__is_build_query(cl_uint query)
{
    return query >= CL_PROGRAM_BUILD_STATUS && query < CL_KERNEL_FUNCTION_NAME;
}

/* False if something could not be asked. */
bool clutch__ask_all(const clutch__api *api, cl_program program, const cl_device_id *devices,
                     cl_uint device_count, clutch__text *answers);

/* Steps through the kernels' names; NULL at the end. */
const char *clutch__next_kernel_name(clutch__bytes *answers);

#endif
