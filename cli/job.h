/* A kernel's arguments on the device: from their files to their results. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "arguments.h"

typedef struct kernel_job {
    clutch_queue *queue;
    argument_list *arguments; /* The caller's. Their arrays hold the inputs, until job_deliver. */
    clutch_arg *values;       /* One for each, for clutch_run. */
} kernel_job;

/* Reads the inputs and makes the buffers. Release the job whatever the outcome. */
outcome job_prepare(clutch_context *context, argument_list *arguments, kernel_job *job);

/* Gives every buffer its first contents again. */
outcome job_restore(const kernel_job *job);

/* Saves or prints each result. One that fails does not stop the rest. */
outcome job_deliver(const kernel_job *job);

void job_release(kernel_job *job);

#endif
