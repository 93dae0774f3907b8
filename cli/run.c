/* clutch run: builds a kernel, launches it, and saves or prints its results. */
#include "run.h"
#include "expect.h"
#include "problem.h"
#include "session.h"
#include "values.h"

#include <stdlib.h>
#include <string.h>

static outcome choose_default(const request *asked, kernel_job *job, clutch_kernel **kernel,
                              clutch_tune_settings *settings)
{
    clutch_kernel_desc desc = {.name = asked->operands[KERNEL_OPERAND]};
    /* The set keeps its first failure, which the build reports. */
    for (size_t i = 0; i < asked->parameters.count; i++)
        clutch_options_define_int(asked->build_options, asked->parameters.names[i], settings->values[i]);
    outcome result = session_build(asked, job->context, asked->operands[FILE_OPERAND], &desc.program);
    if (!result)
        result = check(clutch_kernel_create(job->context, &desc, kernel));
    clutch_program_release(desc.program);
    return result ? result : job_upload(job, *kernel);
}

static outcome choose_stored(const request *asked, kernel_job *job, clutch_kernel **kernel,
                             clutch_tune_settings *settings)
{
    (void)asked;
    tuning_problem problem;
    outcome result = problem_open(job, &problem, kernel, settings);
    problem_release(&problem);
    if (result)
        return result;
    if (!settings->tuned && !settings->finished && !settings->trials) {
        complain(DONE, "warning: no tuning result is stored for this line, so the default runs; "
                       "give the same line to `clutch tune`");
        return DONE;
    }
    fputs("tuned: ", stderr);
    print_settings(job->all, settings, stderr);
    fputs(settings->tuned ? "\n" : "  [default]\n", stderr);
    return DONE;
}

static void print_times(const char *kernel, const char *device, double *times, size_t count)
{
    sort_numbers(times, count);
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

static outcome launch_and_deliver(const request *asked, const kernel_job *job, clutch_kernel *kernel,
                                  const clutch_tune_settings *settings, bool print)
{
    clutch_launch launch = clutch_tune_launch(settings);
    space_adjust(job->all, settings->values, job->values);
    outcome result = repeat_launch(asked, job->context, kernel, &launch, job);
    if (!result)
        result = job_collect(job, settings->values);
    if (result)
        return result;
    /* A wrong result is saved too, to be looked at. */
    outcome checked = expect_check(job->arguments, asked->tolerance);
    result = job_deliver(job, print);
    return result ? result : checked;
}

static outcome run_on_device(const request *asked, space *all, kernel_chooser *choose, bool print)
{
    clutch_context *context = NULL;
    clutch_kernel *kernel = NULL;
    kernel_job job = {0};
    clutch_tune_settings settings = {
        .global = all->global, .local = all->local, .checks_bounds = asked->checks_bounds};
    memcpy(settings.values, all->defaults, sizeof settings.values);
    outcome result = session_open(asked, &context);
    if (!result)
        result = job_load(context, all, &job);
    if (!result)
        result = expect_load(&all->arguments);
    if (!result)
        result = choose(asked, &job, &kernel, &settings);
    if (!result)
        result = launch_and_deliver(asked, &job, kernel, &settings, print);
    job_release(&job);
    clutch_kernel_release(kernel);
    return session_close(asked, context, result);
}

outcome run_chosen(const request *asked, kernel_chooser *choose, bool print)
{
    space all;
    outcome result = space_open(asked, &all);
    if (!result)
        result = expect_assign(asked, &all.arguments);
    if (!result)
        result = run_on_device(asked, &all, choose, print);
    space_release(&all);
    return result;
}

/* With --tuned the search's options are passed over, so that a line for tune serves as it is. */
static outcome run(const request *asked)
{
    if (!asked->tuned && (asked->budget > 0 || asked->effort || asked->quick || asked->afresh ||
                          asked->report || asked->json || asked->tag))
        return complain(WRONG_CALL,
                        "--tag, --budget, --effort, --quick, --afresh, --report and --json are for "
                        "tune, and run takes them only with --tuned");
    return run_chosen(asked, asked->tuned ? choose_stored : choose_default, true);
}

const command run_command = {
    .name = "run",
    .synopsis =
        "[-D N=V] [-I DIR] FILE.cl KERNEL --global X[,Y[,Z]] [--local ...] [--repeat N] [--tuned] ARG...",
    .summary = "Run a kernel, and save or print its results.",
    .details = argument_help,
    .takes = TAKES_BUILD | TAKES_LAUNCH | TAKES_TUNED | TAKES_PROBLEM | TAKES_DEVICE | TAKES_STATS,
    .passes_over = TAKES_SEARCH | TAKES_JSON,
    .min_operands = FIRST_ARGUMENT,
    .max_operands = SIZE_MAX,
    .run = run,
};
