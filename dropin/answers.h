/* Answers queries about a twin as the driver did about the compiled program. */
#ifndef CLUTCH_DROPIN_ANSWERS_H
#define CLUTCH_DROPIN_ANSWERS_H

#include "program/answers.h"

/* Answers a query as the driver did; false if it is not one that is kept. */
bool clutch__recall(const clutch__text *answers, const char *kernel, cl_uint argument, cl_uint query,
                    size_t size, void *value, size_t *size_out, cl_int *error);

/* Whether the driver shows a program's kernels in its reference count. */
bool clutch__kernels_are_counted(const clutch__text *answers);

#endif
