/* What run and tune share: all but the choice of the kernel and its launch. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "job.h"

/* Makes the kernel, which the caller releases whatever the outcome, and uploads the job. `settings` start as
 * the default's. */
typedef outcome kernel_chooser(const request *asked, kernel_job *job, clutch_kernel **kernel,
                               clutch_tune_settings *settings);

/* Reads the arguments, runs what is chosen, and saves the results. Those with no file are printed if `print`
 * is set. */
outcome run_chosen(const request *asked, kernel_chooser *choose, bool print);

#endif
