/* What run and tune share: all but the choice of the kernel and its launch. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "job.h"

enum { FILE_OPERAND, KERNEL_OPERAND, FIRST_ARGUMENT };

/* Makes the kernel, which the caller releases whatever the outcome, and may change the launch. */
typedef outcome kernel_chooser(const request *asked, clutch_context *context, const kernel_job *job,
                               clutch_kernel **kernel, clutch_launch *launch);

/* Reads the arguments, runs what is chosen, and saves or prints the results. */
outcome run_chosen(const request *asked, kernel_chooser *choose);

#endif
