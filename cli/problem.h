/* The library's description of what a command line tunes. */
#ifndef CLI_PROBLEM_H
#define CLI_PROBLEM_H

#include "job.h"

/* It points into itself, so it must stay where it was opened. */
typedef struct tuning_problem {
    clutch_tune_problem described;
    clutch_program_desc program;
    char *own_tag;
} tuning_problem;

/* Describes the loaded job, makes the kernel of the stored or default settings, and uploads the job. So it
 * finds a mistake in the source or the arguments before any time is spent on a search. Release the problem
 * and the kernel whatever the outcome. */
outcome problem_open(kernel_job *job, tuning_problem *problem, clutch_kernel **kernel,
                     clutch_tune_settings *settings);
void problem_release(tuning_problem *problem);

/* As in "64,4"; nothing for a range that is not set. */
void print_sizes(const clutch_range *range, FILE *stream);

/* These print a candidate as the options that give it to `clutch run`. They print only numbers and the
 * parameters' names, which are C identifiers. */
void print_parameters(const space *all, const int64_t *values, FILE *stream);
void print_settings(const space *all, const clutch_tune_settings *settings, FILE *stream);

#endif
