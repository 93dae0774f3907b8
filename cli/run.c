/* clutch run: builds a kernel, launches it, and saves or prints its results. */
#include "run.h"
#include "session.h"

#include <stdlib.h>

static outcome choose_as_asked(const request *asked, clutch_context *context, const kernel_job *job,
                               clutch_kernel **kernel, clutch_launch *launch)
{
    *launch = (clutch_launch){.global = asked->global, .local = asked->local};
    clutch_kernel_desc desc = {.name = asked->operands[KERNEL_OPERAND]};
    outcome result = session_build(asked, context, asked->operands[FILE_OPERAND], &desc.program);
    if (!result)
        result = check(clutch_kernel_create(context, &desc, kernel));
    clutch_program_release(desc.program);
    return result ? result : arguments_check_types(job->arguments, *kernel);
}

static int compare_times(const void *left, const void *right)
{
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

static void print_times(const char *kernel, const char *device, double *times, size_t count)
{
    qsort(times, count, sizeof *times, compare_times);
    fprintf(stderr, "%s on %s: %.3f ms", kernel, device, (times[(count - 1) / 2] + times[count / 2]) / 2);
    if (count > 1)
        fprintf(stderr, " (median of %zu launches; fastest %.3f, slowest %.3f)", count, times[0],
                times[count - 1]);
    fputc('\n', stderr);
}

static outcome time_launch(const clutch_launch *launch, clutch_kernel *kernel, const kernel_job *job,
                           double *time)
{
    double start = now_ms();
    outcome result = check(clutch_run(job->queue, kernel, job->values, job->arguments->count, launch));
    if (!result)
        result = check(clutch_queue_finish(job->queue));
    *time = now_ms() - start;
    return result;
}

static outcome repeat_launch(const request *asked, clutch_context *context, clutch_kernel *kernel,
                             const clutch_launch *launch, const kernel_job *job)
{
    double *times = calloc(asked->repeat, sizeof *times);
    if (!times)
        return out_of_memory();
    outcome result = time_launch(launch, kernel, job, &times[0]);
    for (size_t i = 1; !result && i < asked->repeat; i++) {
        result = job_restore(job);
        if (!result)
            result = time_launch(launch, kernel, job, &times[i]);
    }
    if (!result)
        print_times(asked->operands[KERNEL_OPERAND],
                    clutch_device_get_info(clutch_context_device(context))->name, times, asked->repeat);
    free(times);
    return result;
}

static outcome run_on_device(const request *asked, argument_list *arguments, kernel_chooser *choose)
{
    clutch_context *context = NULL;
    clutch_kernel *kernel = NULL;
    kernel_job job = {0};
    clutch_launch launch = {0};
    outcome result = session_open(asked, &context);
    if (!result)
        result = job_prepare(context, arguments, &job);
    if (!result)
        result = choose(asked, context, &job, &kernel, &launch);
    if (!result)
        result = repeat_launch(asked, context, kernel, &launch, &job);
    if (!result)
        result = job_deliver(&job);
    job_release(&job);
    clutch_kernel_release(kernel);
    return session_close(asked, context, result);
}

outcome run_chosen(const request *asked, kernel_chooser *choose)
{
    argument_list arguments;
    outcome result =
        arguments_parse(asked->operands + FIRST_ARGUMENT, asked->operand_count - FIRST_ARGUMENT, &arguments);
    if (!result)
        result = run_on_device(asked, &arguments, choose);
    arguments_release(&arguments);
    return result;
}

static outcome run(const request *asked)
{
    return run_chosen(asked, choose_as_asked);
}

const command run_command = {
    .name = "run",
    .synopsis = "[-D N=V] [-I DIR] FILE.cl KERNEL --global X[,Y[,Z]] [--local ...] [--repeat N] ARG...",
    .summary = "Run a kernel, and save or print its results.",
    .details = argument_help,
    .takes = TAKES_BUILD | TAKES_LAUNCH | TAKES_DEVICE | TAKES_STATS,
    .min_operands = FIRST_ARGUMENT,
    .max_operands = SIZE_MAX,
    .run = run,
};
