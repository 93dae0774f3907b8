/* clutch tune: searches a kernel's group and macros, reports, and runs the winner. */
#include "run.h"
#include "session.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct report {
    const request *asked;
    size_t leaders;
} report;

static void print_sizes(const clutch_range *range, FILE *stream)
{
    for (size_t i = 0; i < range->dimensions; i++)
        fprintf(stream, "%s%zu", i ? "," : "", range->size[i]);
}

/* As the options that give these settings to `clutch run`. */
static void print_settings(const request *asked, const clutch_tune_settings *settings)
{
    for (size_t i = 0; i < asked->parameters.count; i++)
        fprintf(stderr, "-D %s=%" PRId64 " ", asked->parameters.items[i].name, settings->values[i]);
    fputs(settings->local.dimensions ? "--local " : "(the driver's group)", stderr);
    print_sizes(&settings->local, stderr);
    if (settings->batch_modifier)
        fprintf(stderr, " (batch modifier %" PRId32 ")", settings->batch_modifier);
}

static void print_leader(void *user, const clutch_tune_settings *settings)
{
    report *shown = user;
    fprintf(stderr, "%zu. %10.4f ms  ", ++shown->leaders, (double)settings->time * 1e-6);
    print_settings(shown->asked, settings);
    fputs(settings->tuned ? "\n" : "  [default]\n", stderr);
}

static void print_verdict(const report *shown, const clutch_tune_settings *best)
{
    fputs("best: ", stderr);
    print_settings(shown->asked, best);
    if (best->tuned && best->time)
        fprintf(stderr, "\ngain: %.2fx over the default", (double)best->default_time / (double)best->time);
    else
        fputs("\ngain: none, so the default stays", stderr);
    fprintf(stderr, "; candidates tried: %" PRIu64 "\n", best->trials);
    if (!best->finished)
        fputs("The budget ran out; the same command carries on from here.\n", stderr);
    else if (!shown->leaders)
        fputs("This result was stored; --afresh searches again.\n", stderr);
}

/* What the result depends on, beyond the problem's own key. NULL if memory runs out. */
static char *make_tag(const request *asked, const argument_list *arguments)
{
    char *tag = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&tag, &size);
    if (!stream)
        return NULL;
    fputs("with", stream);
    for (const argument *item = arguments->items; item < arguments->items + arguments->count; item++) {
        if (item->role == ROLE_VALUE)
            fprintf(stream, " %s", item->text);
        else
            fprintf(stream, " bytes:%zu", item->array.size);
    }
    for (size_t i = 0; i < asked->parameters.count; i++)
        for (size_t j = 0; j < asked->parameters.items[i].count; j++)
            fprintf(stream, "%s%" PRId64, j ? "," : " --param ", asked->parameters.items[i].values[j]);
    fputs(asked->checks_bounds ? " --checks-bounds" : "", stream);
    fputs(asked->local.dimensions ? " --local " : "", stream);
    print_sizes(&asked->local, stream);
    if (fclose(stream) == 0)
        return tag;
    free(tag);
    return NULL;
}

/* Finds a mistake in the source or the arguments before any time is spent on a search. */
static outcome check_problem(clutch_context *context, const clutch_tune_problem *problem,
                             const kernel_job *job)
{
    clutch_kernel *kernel = NULL;
    outcome result = check(clutch_tune_lookup(context, problem, &(clutch_tune_settings){0}, &kernel));
    if (!result)
        result = arguments_check_types(job->arguments, kernel);
    clutch_kernel_release(kernel);
    return result;
}

static outcome choose_winner(const request *asked, clutch_context *context, const kernel_job *job,
                             clutch_kernel **kernel, clutch_launch *launch)
{
    char *tag = make_tag(asked, job->arguments);
    clutch_program_desc program = {.file = asked->operands[FILE_OPERAND]};
    clutch_tune_problem problem = {.program = &program,
                                   .kernel_name = asked->operands[KERNEL_OPERAND],
                                   .global = asked->global,
                                   .local = asked->local,
                                   .checks_bounds = asked->checks_bounds,
                                   .fixed_group = asked->local.dimensions != 0,
                                   .tag = tag,
                                   .parameters = asked->parameters.items,
                                   .parameter_count = asked->parameters.count};
    report shown = {.asked = asked};
    clutch_tune_desc desc = {
        .budget = asked->budget, .afresh = asked->afresh, .leader = print_leader, .leader_user = &shown};
    clutch_tune_settings best = {0};
    outcome result =
        tag ? check(clutch_options_text(asked->build_options, &program.options)) : out_of_memory();
    if (!result)
        result = check_problem(context, &problem, job);
    if (!result)
        result = check(clutch_tune(job->queue, &problem, job->values, job->arguments->count, &desc, &best));
    if (!result)
        result = check(clutch_tune_lookup(context, &problem, &best, kernel));
    if (!result)
        print_verdict(&shown, &best);
    *launch = clutch_tune_launch(&best);
    free(tag);
    return result;
}

static outcome tune(const request *asked)
{
    return run_chosen(asked, choose_winner);
}

const command tune_command = {
    .name = "tune",
    .synopsis = "(as run) [--param NAME=A,B,C] [--budget SECONDS] [--checks-bounds] [--afresh]",
    .summary = "Find a kernel's fastest work-group and macros, then run it. --local pins the group.",
    .details = argument_help,
    .takes = TAKES_BUILD | TAKES_LAUNCH | TAKES_SEARCH | TAKES_DEVICE | TAKES_STATS,
    .min_operands = FIRST_ARGUMENT,
    .max_operands = SIZE_MAX,
    .run = tune,
};
