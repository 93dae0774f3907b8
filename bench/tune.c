/* The tuner's default search against an exhaustive one: how near it comes, and in what share of the time. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS, VECTOR, VECTORS, UNROLL, PARAMETERS };
enum { INPUT, WEIGHTS, OUTPUT, BUFFERS };
enum { MOST_SUMS = 64, TEXT_SIZE = 256, ROUNDS = 31, ROUND_NANOSECONDS = 5000000 };
enum { CPU_PROGRAMS = 48, CPU_NARROWING = 8 };

typedef struct workload {
    const char *name;
    size_t width, height, depth, columns, window; /* As in tune.cl. */
} workload;

static const workload workloads[] = {
    {"convolution", 64, 64, 32, 128, 3},
    {"matrix", 1024, 1, 256, 1024, 1},
};

typedef struct contest {
    bench_session *session;
    const workload *work;
    clutch_context *context;
    clutch_buffer *buffers[BUFFERS];
    clutch_tune_parameter parameters[PARAMETERS];
    bool on_cpu;
    size_t passed_over;
} contest;

typedef struct search {
    contest *owner;
    char name[TEXT_SIZE / 4];
    char options[TEXT_SIZE];
    char path[BENCH_TEXT_SIZE];
    clutch_tune_settings best;
    clutch_kernel *kernel;
    double seconds;
    size_t launches; /* In a round of the final timing. */
} search;

static bool shape_launch(void *user, const int64_t *values, clutch_range *global, clutch_range *local)
{
    (void)user;
    (void)local;
    global->size[0] /= (size_t)(values[VECTOR] * values[VECTORS]);
    global->size[1] /= (size_t)values[ROWS];
    return values[ROWS] * values[VECTOR] * values[VECTORS] <= MOST_SUMS;
}

/* Shortens the longest list of values until there are at most `most` programs. */
static void list_parameters(clutch_tune_parameter parameters[PARAMETERS], size_t most)
{
    static const int64_t rows[] = {4, 2, 8, 1};
    static const int64_t widths[] = {4, 8, 2};
    static const int64_t doublings[] = {1, 2, 4, 8};
    parameters[ROWS] = (clutch_tune_parameter){"ROWS", rows, 4};
    parameters[VECTOR] = (clutch_tune_parameter){"VECTOR", widths, 3};
    parameters[VECTORS] = (clutch_tune_parameter){"VECTORS", doublings, 3};
    parameters[UNROLL] = (clutch_tune_parameter){"UNROLL", doublings, 4};
    for (;;) {
        size_t programs = 1;
        clutch_tune_parameter *longest = parameters;
        for (size_t i = 0; i < PARAMETERS; i++) {
            programs *= parameters[i].count;
            longest = parameters[i].count >= longest->count ? &parameters[i] : longest;
        }
        if (programs <= most)
            return;
        longest->count--;
    }
}

static bool make_buffers(contest *self)
{
    const workload *work = self->work;
    const size_t counts[BUFFERS] = {[INPUT] = (work->width + work->window - 1) *
                                              (work->height + work->window - 1) * work->depth,
                                    [WEIGHTS] = work->window * work->window * work->depth * work->columns,
                                    [OUTPUT] = work->width * work->height * work->columns};
    bool ok = true;
    for (size_t i = 0; ok && i < BUFFERS; i++) {
        float *values = malloc(counts[i] * sizeof *values);
        if (!values)
            return bench_fail("out of memory");
        for (size_t at = 0; at < counts[i]; at++)
            values[at] = (float)(at * 7 % 251) / 251 - 0.5F;
        const clutch_buffer_desc desc = {.size = counts[i] * sizeof *values, .data = values};
        ok = bench_check(clutch_buffer_create(self->context, &desc, &self->buffers[i]));
        free(values);
    }
    return ok;
}

static clutch_status make_winner(search *self, const clutch_tune_problem *problem)
{
    for (size_t i = 0; i < PARAMETERS; i++) {
        const size_t used = strlen(self->options);
        (void)snprintf(self->options + used, sizeof self->options - used, " -D %s=%d",
                       problem->parameters[i].name, (int)self->best.values[i]);
    }
    clutch_program *program = NULL;
    clutch_status status = clutch_program_create(self->owner->context, problem->program, &program);
    if (!status)
        status = clutch_kernel_create(self->owner->context,
                                      &(clutch_kernel_desc){.program = program, .name = self->name},
                                      &self->kernel);
    clutch_program_release(program);
    return status;
}

/* The kernel has a new name in each search, so no cache of the driver's knows any of its programs. */
static bool run_search(contest *owner, clutch_tune_desc desc, search *self)
{
    const workload *work = owner->work;
    self->owner = owner;
    bench_source_path("bench/tune.cl", self->path);
    (void)snprintf(self->name, sizeof self->name, "%s_%.0f", work->name, bench_now() * 1e9);
    (void)snprintf(self->options, sizeof self->options,
                   "-D NAME=%s -D WIDTH=%zu -D HEIGHT=%zu -D DEPTH=%zu -D COLUMNS=%zu -D WINDOW=%zu",
                   self->name, work->width, work->height, work->depth, work->columns, work->window);
    const clutch_program_desc program = {.file = self->path, .options = self->options};
    /* PoCL compiles again for each group size, so on a CPU the group is the driver's choice. */
    const clutch_tune_problem problem = {.program = &program,
                                         .kernel_name = self->name,
                                         .global = clutch_2d(work->columns, work->width * work->height),
                                         .fixed_group = owner->on_cpu,
                                         .parameters = owner->parameters,
                                         .parameter_count = PARAMETERS,
                                         .shape = shape_launch};
    clutch_buffer *const *buffers = owner->buffers;
    desc.afresh = true;
    owner->passed_over = 0;
    const double start = bench_now();
    const clutch_status status =
        clutch_tune(clutch_context_queue(owner->context), &problem,
                    CLUTCH_ARGS(buffers[INPUT], buffers[WEIGHTS], buffers[OUTPUT]), &desc, &self->best);
    self->seconds = bench_now() - start;
    return bench_check(status) && bench_check(make_winner(self, &problem));
}

static bool run_winner(void *user)
{
    const search *self = user;
    clutch_queue *queue = clutch_context_queue(self->owner->context);
    clutch_buffer *const *buffers = self->owner->buffers;
    const clutch_launch launch = clutch_tune_launch(&self->best);
    clutch_status status = CLUTCH_OK;
    for (size_t i = 0; !status && i < self->launches; i++)
        status = clutch_run(queue, self->kernel,
                            CLUTCH_ARGS(buffers[INPUT], buffers[WEIGHTS], buffers[OUTPUT]), &launch);
    return bench_check(status) && bench_check(clutch_queue_finish(queue));
}

static void report(const contest *self, const search *quick, const search *full,
                   const bench_comparison *winners)
{
    const struct {
        const char *name;
        double value;
    } figures[] = {
        {"tune_candidates", (double)(full->best.trials - self->passed_over)},
        {"tune_candidates_failed", (double)self->passed_over},
        {"tune_trials", (double)quick->best.trials},
        {"tune_search_s", quick->seconds},
        {"tune_exhaustive_s", full->seconds},
        {"tune_winner_us", winners->ours * 1e6 / (double)quick->launches},
        {"tune_best_us", winners->theirs * 1e6 / (double)full->launches},
        {"tune_vs_default", (double)quick->best.time / (double)quick->best.default_time},
        {"tune_best_vs_default", (double)full->best.time / (double)full->best.default_time},
        {"tune_vs_best", winners->ratio},
        {"tune_time_vs_exhaustive", quick->seconds / full->seconds},
    };
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        char name[TEXT_SIZE];
        (void)snprintf(name, sizeof name, "%s_%s", self->work->name, figures[i].name);
        bench_report(self->session, name, figures[i].value);
    }
}

static bool compare_searches(contest *self)
{
    search warm_up = {0}; /* Loads the compiler, which neither search should pay for. */
    search quick = {0};
    search full = {0};
    bench_comparison winners;
    bool ok = run_search(self, (clutch_tune_desc){.budget = 1e-3}, &warm_up) &&
              run_search(self, (clutch_tune_desc){0}, &quick) &&
              run_search(self, (clutch_tune_desc){.effort = 100}, &full);
    quick.launches = full.launches = 1 + (size_t)(ROUND_NANOSECONDS / (full.best.time + 1));
    ok = ok && bench_compare((bench_contender){run_winner, &quick}, (bench_contender){run_winner, &full},
                             ROUNDS, &winners);
    if (ok)
        report(self, &quick, &full, &winners);
    clutch_kernel_release(warm_up.kernel);
    clutch_kernel_release(quick.kernel);
    clutch_kernel_release(full.kernel);
    return ok;
}

static void count_failures(void *user, clutch_log_level level, const char *message)
{
    (void)level;
    ((contest *)user)->passed_over += strstr(message, "is passed over") != NULL;
}

static bool run_workload(bench_session *session, workload work)
{
    contest self = {.session = session,
                    .work = &work,
                    .on_cpu = clutch_device_get_info(session->device)->kind == CLUTCH_DEVICE_CPU};
    work.width /= self.on_cpu ? CPU_NARROWING : 1;
    const size_t most_by_default = self.on_cpu ? CPU_PROGRAMS : SIZE_MAX;
    list_parameters(self.parameters, session->options.programs ? session->options.programs : most_by_default);
    clutch_context_desc desc = {.driver = session->driver,
                                .device = session->selector,
                                .log_level = CLUTCH_LOG_INFO,
                                .log = count_failures,
                                .log_user = &self};
    char folder[BENCH_FOLDER_SIZE];
    if (!bench_make_folder(folder))
        return false;
    const bool ok = bench_check(clutch_cache_create(&(clutch_cache_desc){.dir = folder}, &desc.cache)) &&
                    bench_check(clutch_context_create(&desc, &self.context)) && make_buffers(&self) &&
                    compare_searches(&self);
    for (size_t i = 0; i < BUFFERS; i++)
        clutch_buffer_release(self.buffers[i]);
    clutch_context_release(self.context);
    clutch_cache_release(desc.cache);
    bench_remove_folder(folder);
    return ok;
}

bool bench_tune(bench_session *session)
{
    const char *part = session->options.part;
    bool found = false;
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        if (part && strcmp(part, workloads[i].name) != 0)
            continue;
        found = true;
        if (!run_workload(session, workloads[i]))
            return false;
    }
    return found || bench_fail("the suite tune has no part \"%s\"", part);
}
