/* A kernel's arguments on the device: from their files to their results. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "space.h"

typedef struct kernel_job {
    clutch_context *context;
    clutch_queue *queue;
    space *all;               /* The caller's. */
    argument_list *arguments; /* The space's. Their arrays hold the inputs, until job_collect. */
    clutch_arg *values;       /* One for each, for clutch_run. */
} kernel_job;

/* Reads the inputs. Release the job whatever the outcome. */
outcome job_load(clutch_context *context, space *all, kernel_job *job);

/* Checks the arrays against the kernel's parameters, and makes a buffer or an image of each. */
outcome job_upload(kernel_job *job, const clutch_kernel *kernel);

/* Gives all memory its first contents again. */
outcome job_restore(const kernel_job *job);

/* Reads the results back, in the shapes that they have for these values of the parameters. */
outcome job_collect(const kernel_job *job, const int64_t *values);

/* Saves each result, and prints those with no file if `print` is set. One that fails does not stop the rest.
 */
outcome job_deliver(const kernel_job *job, bool print);

void job_release(kernel_job *job);

#endif
