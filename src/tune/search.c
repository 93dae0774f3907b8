/* The search: values outside, since each needs a compile, and groups inside; then the leaders' final. */
#include "launch/kept.h"
#include "launch/run.h"
#include "tune/rig.h"
#include "tune/space.h"

#include <stdlib.h>

enum { DEFAULT_EFFORT = 22, LEAST_TRIALS = 24, FINALISTS = 6, ROUNDS = 9, LEAST_ROUNDS = 3 };

typedef struct entrant {
    clutch__trial trial;
    clutch_kernel *kernel; /* NULL if an earlier run tried it. */
    uint64_t times[ROUNDS];
} entrant;

typedef struct search {
    clutch__problem problem;
    clutch_tune_desc desc;
    clutch__results results;
    clutch__rig rig;
    entrant fallback;           /* The default. */
    entrant leaders[FINALISTS]; /* The fastest first. */
    size_t leader_count;
    uint64_t started;
    size_t variants_planned, variants_begun;
    bool cancelled;
    bool refining; /* Twice as many groups are tried. */
    bool out_of_time;
} search;

/* Screening stops early enough to leave the final a fifth of the budget. */
static bool must_stop(search *state, double share)
{
    double spent = (double)(clutch__os_now() - state->started) / 1e9;
    bool late = state->desc.budget > 0 && spent >= share * state->desc.budget;
    state->out_of_time |= late;
    return late || state->cancelled;
}

static bool is_fatal(clutch_status status)
{
    return status == CLUTCH_DEVICE_LOST || status == CLUTCH_OUT_OF_HOST_MEMORY;
}

static bool same_candidate(const clutch__trial *a, const clutch__trial *b)
{
    return memcmp(a, b, offsetof(clutch__trial, time)) == 0;
}

static clutch__trial *earlier_trial(const search *state, const clutch__trial *candidate)
{
    for (size_t i = 0; i < state->results.count; i++)
        if (same_candidate(&state->results.trials[i], candidate))
            return &state->results.trials[i];
    return NULL;
}

static void consider(search *state, const clutch__trial *trial, clutch_kernel *kernel)
{
    size_t place = state->leader_count;
    while (place && state->leaders[place - 1].trial.time > trial->time)
        place--;
    if (!trial->time || place == FINALISTS || same_candidate(trial, &state->fallback.trial))
        return;
    if (state->leader_count == FINALISTS)
        clutch_kernel_release(state->leaders[--state->leader_count].kernel);
    memmove(&state->leaders[place + 1], &state->leaders[place],
            (state->leader_count++ - place) * sizeof(entrant));
    state->leaders[place] = (entrant){.trial = *trial, .kernel = kernel};
    clutch_kernel_retain(kernel);
}

/* A candidate is saved as failed before it runs, so one that hangs or crashes is not tried again. */
static clutch_status begin_trial(search *state, const clutch__trial *candidate)
{
    clutch__results *results = &state->results;
    if (!clutch__array_grow(&results->trials, results->count, &results->capacity, sizeof *candidate))
        return CLUTCH__NO_MEMORY();
    results->trials[results->count++] = *candidate;
    clutch__results_save(&state->problem, results, state->desc.label);
    return CLUTCH_OK;
}

/* The first run warms up. Only what may reach the final is timed again, and has its output checked. */
static clutch_status screen(search *state, clutch_kernel *kernel, const clutch__trial *candidate,
                            uint64_t *time)
{
    clutch_launch launch;
    clutch__problem_launch(&state->problem, candidate, &launch, NULL);
    uint64_t bar =
        state->leader_count == FINALISTS ? state->leaders[FINALISTS - 1].trial.time : UINT64_MAX / 2;
    clutch_status status = clutch__rig_time(&state->rig, kernel, &launch, 1, time);
    if (!status || status == CLUTCH_DRIVER_ERROR)
        status = clutch__rig_time(&state->rig, kernel, &launch, 1, time);
    if (status == CLUTCH_DRIVER_ERROR || (!status && *time < bar + bar / 4))
        status = clutch__rig_time(&state->rig, kernel, &launch, 3, time);
    return !status && *time < bar ? clutch__rig_verify(&state->rig, kernel, &launch) : status;
}

static void report(search *state, size_t trials_left)
{
    size_t done = state->results.count;
    if (state->desc.progress && !state->desc.progress(state->desc.progress_user, done, done + trials_left))
        state->cancelled = true;
}

static clutch_status end_trial(search *state, clutch_status status, clutch_kernel *kernel, uint64_t time,
                               size_t planned_here)
{
    clutch__trial *trial = &state->results.trials[state->results.count - 1];
    if (is_fatal(status)) {
        state->results.count -= status != CLUTCH_DEVICE_LOST;
        return status;
    }
    if (status)
        clutch__log(&state->problem.context->logger, CLUTCH_LOG_INFO,
                    "a candidate of \"%s\" is passed over: %s", state->problem.given.kernel_name,
                    clutch_last_error());
    trial->time = status ? 0 : time;
    consider(state, trial, kernel);
    size_t done = state->results.count;
    report(state,
           planned_here + (state->variants_planned - state->variants_begun) * done / state->variants_begun);
    return CLUTCH_OK;
}

static size_t planned_among(const search *state, size_t count)
{
    return clutch__min(count, clutch__max(LEAST_TRIALS, count * state->desc.effort / 100));
}

/* The variant's first trial has begun already if it is `fresh`, so as to cover its compile. */
static clutch_status search_groups(search *state, const clutch__trial *variant, clutch_kernel *kernel,
                                   bool fresh, uint64_t *best)
{
    clutch__space space = {0};
    clutch__surrogate model = {0};
    clutch_status status = clutch__space_of_groups(&state->problem, variant, kernel, &space);
    if (!status)
        status = clutch__surrogate_open(&model, space.points, space.count,
                                        planned_among(state, space.count) << state->refining);
    for (size_t next = 0; !status && next < space.count;
         next = clutch__surrogate_next(&model), fresh = false) {
        const clutch__trial *candidate = &space.candidates[next];
        const clutch__trial *known = fresh ? NULL : earlier_trial(state, candidate);
        if (!known && !fresh &&
            (must_stop(state, 0.8) || (status = begin_trial(state, candidate)) != CLUTCH_OK))
            break;
        if (!known) {
            uint64_t time = 0;
            status = screen(state, kernel, candidate, &time);
            status = end_trial(state, status, kernel, time, model.planned - model.tried_count - 1);
            known = &state->results.trials[state->results.count - !status];
        }
        if (status)
            break;
        clutch__surrogate_tell(&model, next, known->time);
        *best = known->time && (!*best || known->time < *best) ? known->time : *best;
    }
    clutch__surrogate_close(&model);
    clutch__space_free(&space);
    return status;
}

/* Trials are kept in order, so a variant that another follows was seen through, and needs no compile, unless
 * that was with less effort. One with nothing but failures may be what hung the compiler. */
static bool recall_variant(const search *state, const clutch__trial *variant, uint64_t *best)
{
    bool seen = false;
    bool seen_at_this_effort = false;
    bool last = false;
    for (size_t i = 0; i < state->results.count; i++) {
        const clutch__trial *trial = &state->results.trials[i];
        last = memcmp(trial->values, variant->values, sizeof trial->values) == 0;
        seen |= last;
        seen_at_this_effort |= last && i >= state->results.lesser_trials;
        if (last && trial->time && (!*best || trial->time < *best))
            *best = trial->time;
    }
    return (seen && !*best) || (seen_at_this_effort && !last);
}

static clutch_status try_variant(search *state, const clutch__trial *variant, bool is_default, uint64_t *best)
{
    state->variants_begun++;
    if (is_default)
        return search_groups(state, variant, state->fallback.kernel, false, best);
    if (recall_variant(state, variant, best))
        return CLUTCH_OK;
    bool fresh = !earlier_trial(state, variant);
    clutch_status status = fresh ? begin_trial(state, variant) : CLUTCH_OK;
    if (status)
        return status;
    clutch_kernel *kernel = NULL;
    status = clutch__problem_kernel(&state->problem, variant->values, true, &kernel);
    if (!status)
        status = search_groups(state, variant, kernel, fresh, best);
    else if (fresh)
        status = end_trial(state, status, NULL, 0, 0);
    clutch_kernel_release(kernel);
    return is_fatal(status) ? status : CLUTCH_OK;
}

/* A group costs far less to try than a compile, so the leaders' values get a second look. */
static clutch_status refine_leaders(search *state)
{
    entrant leaders[FINALISTS];
    size_t count = state->leader_count;
    memcpy(leaders, state->leaders, sizeof leaders);
    for (size_t i = 0; i < count; i++)
        clutch_kernel_retain(leaders[i].kernel);
    state->refining = true;
    clutch_status status = CLUTCH_OK;
    for (size_t i = 0; i < count; i++) {
        clutch__trial variant = {0};
        memcpy(variant.values, leaders[i].trial.values, sizeof variant.values);
        if (!status && leaders[i].kernel)
            status = search_groups(state, &variant, leaders[i].kernel, false, &(uint64_t){0});
        clutch_kernel_release(leaders[i].kernel);
    }
    return status;
}

/* Where only some groups are tried, part of what that saves is spent on more values. */
static clutch_status plan_variants(search *state, size_t count)
{
    clutch__space groups = {0};
    clutch__trial first = clutch__problem_default(&state->problem);
    clutch_status status = clutch__space_of_groups(&state->problem, &first, state->fallback.kernel, &groups);
    size_t planned = planned_among(state, count);
    if (planned_among(state, groups.count) < groups.count)
        planned = clutch__min(count, planned + planned / 4);
    state->variants_planned = planned;
    clutch__space_free(&groups);
    return status;
}

static clutch_status search_values(search *state)
{
    clutch__space space = {0};
    clutch__surrogate model = {0};
    clutch_status status = clutch__space_of_values(&state->problem, &space);
    if (!status)
        status = plan_variants(state, space.count);
    if (!status)
        status = clutch__surrogate_open(&model, space.points, space.count, state->variants_planned);
    for (size_t i = 0; i < state->results.count && !status; i++)
        if (clutch__problem_allows(&state->problem, &state->results.trials[i]))
            consider(state, &state->results.trials[i], NULL);
    for (size_t next = 0; !status && next < space.count && !must_stop(state, 0.8);
         next = clutch__surrogate_next(&model)) {
        uint64_t best = 0;
        status = try_variant(state, &space.candidates[next], next == 0, &best);
        clutch__surrogate_tell(&model, next, best);
    }
    if (!status && state->variants_planned < space.count)
        status = refine_leaders(state);
    clutch__surrogate_close(&model);
    clutch__space_free(&space);
    return status;
}

/* Leaves a time of 0 for one that fails. */
static clutch_status run_round(search *state, entrant *who, size_t round)
{
    clutch_launch launch;
    clutch__problem_launch(&state->problem, &who->trial, &launch, NULL);
    clutch_status status = CLUTCH_OK;
    if (!who->kernel && !round &&
        !(status = clutch__problem_kernel(&state->problem, who->trial.values, true, &who->kernel)))
        status = clutch__rig_verify(&state->rig, who->kernel, &launch);
    if (!status && (!round || who->times[round - 1]))
        status = clutch__rig_time(&state->rig, who->kernel, &launch,
                                  state->rig.by_host_clock ? CLUTCH__MOST_RUNS : 3, &who->times[round]);
    if (status)
        who->times[round] = 0;
    return is_fatal(status) ? status : CLUTCH_OK;
}

static int fastest_first(const void *a, const void *b)
{
    uint64_t first = (*(entrant *const *)a)->trial.time - 1;
    uint64_t second = (*(entrant *const *)b)->trial.time - 1;
    return (first > second) - (first < second);
}

/* But for one outlier each in a full final, the winner's slowest round must beat the default's fastest, which
 * noise alone brings about in one final of a hundred. It must also lead by 1% in the middle. */
static void judge(search *state, entrant **field, size_t count, size_t rounds)
{
    for (size_t i = 0; i < count; i++)
        field[i]->trial.time = field[i]->times[rounds - 1] ? clutch__median(field[i]->times, rounds) : 0;
    qsort(field, count, sizeof(entrant *), fastest_first);
    const entrant *best = field[0];
    const entrant *fallback = &state->fallback;
    clutch__results *results = &state->results;
    results->default_time = fallback->trial.time;
    results->has_winner = best != fallback && best->trial.time &&
                          best->trial.time < fallback->trial.time - fallback->trial.time / 100 &&
                          best->times[rounds - 1 - rounds / ROUNDS] < fallback->times[rounds / ROUNDS];
    results->winner = best->trial;
    for (size_t i = 0; i < count && field[i]->trial.time && state->desc.leader; i++) {
        clutch_tune_settings settings = clutch__settings_of(&state->problem, results, &field[i]->trial);
        state->desc.leader(state->desc.leader_user, &settings);
    }
}

/* The finalists take turns, so that a drifting clock or temperature treats them alike. */
static clutch_status run_final(search *state)
{
    entrant *field[FINALISTS + 1] = {&state->fallback};
    size_t count = 1;
    for (; count <= state->leader_count; count++)
        field[count] = &state->leaders[count - 1];
    clutch__results_save(&state->problem, &state->results, state->desc.label);
    bool screened = !state->out_of_time && !state->cancelled;
    size_t turns = 0;
    for (; turns < ROUNDS * count && !must_stop(state, 1); turns++) {
        clutch_status status = run_round(state, field[turns % count], turns / count);
        if (status)
            return status;
        report(state, 0);
    }
    /* With no time for the default there is no verdict, and the next call holds the final again. */
    size_t rounds = turns / count;
    if (rounds < LEAST_ROUNDS || !state->fallback.times[rounds - 1])
        return CLUTCH_OK;
    state->results.finished = screened;
    judge(state, field, count, rounds);
    return CLUTCH_OK;
}

static clutch_status prepare(search *state, clutch_queue *queue, const clutch_arg *args, size_t arg_count)
{
    entrant *fallback = &state->fallback;
    clutch_launch launch;
    fallback->trial = clutch__problem_default(&state->problem);
    clutch__problem_launch(&state->problem, &fallback->trial, &launch, NULL);
    clutch_status status =
        clutch__problem_kernel(&state->problem, fallback->trial.values, false, &fallback->kernel);
    if (status)
        return status;
    status = clutch__launch_check(queue->context, fallback->kernel, arg_count, &launch, &(clutch__grid){0});
    for (size_t i = 0; i < arg_count && !status; i++)
        status = clutch__check_argument(fallback->kernel, i, &args[i]);
    if (status)
        return clutch__launch_blame(status, fallback->kernel, &launch);
    status = clutch__rig_open(&state->rig, queue, fallback->kernel, &launch, args, arg_count,
                              state->desc.tolerance);
    if (status)
        return status;
    status = clutch__rig_time(&state->rig, fallback->kernel, &launch, 3, &fallback->trial.time);
    state->rig.by_host_clock |= status == CLUTCH_DRIVER_ERROR;
    return status == CLUTCH_DRIVER_ERROR ? CLUTCH_OK : status;
}

static clutch_status run(search *state, clutch_queue *queue, const clutch_arg *args, size_t arg_count)
{
    clutch_status status = prepare(state, queue, args, arg_count);
    if (!status) {
        status = search_values(state);
        if (!status)
            status = run_final(state);
        clutch__results_save(&state->problem, &state->results, state->desc.label);
    }
    clutch__rig_close(&state->rig);
    clutch_kernel_release(state->fallback.kernel);
    for (size_t i = 0; i < state->leader_count; i++)
        clutch_kernel_release(state->leaders[i].kernel);
    clutch__trace_since(queue->context->trace, state->started, "tune", "tuning",
                        state->problem.given.kernel_name);
    return !status && state->cancelled ? CLUTCH__FAIL(CLUTCH_CANCELLED, "the tuning was cancelled") : status;
}

/* A finished search opens again for more effort, and starts again if its winner has become illegal. */
static clutch_status recall(search *state)
{
    clutch__results *results = &state->results;
    clutch_status status = state->desc.afresh ? CLUTCH_OK : clutch__results_load(&state->problem, results);
    if (!status && results->has_winner) {
        clutch_tune_settings best = clutch__best_settings(&state->problem, results);
        clutch_kernel *kernel = NULL;
        clutch_status legal =
            best.tuned ? clutch__legal_kernel(&state->problem, &best, &kernel) : CLUTCH_INVALID;
        clutch_kernel_release(kernel);
        if (is_fatal(legal))
            return legal;
        if (legal)
            *results = (clutch__results){.trials = results->trials, .capacity = results->capacity};
    }
    if (state->desc.effort > results->effort) {
        results->effort = state->desc.effort;
        results->lesser_trials = results->count;
        results->finished = false;
    }
    state->desc.effort = (uint32_t)results->effort;
    return status;
}

clutch_status clutch_tune_sized(clutch_queue *queue, const clutch_tune_problem *problem, size_t problem_size,
                                size_t program_size, const clutch_arg *args, size_t arg_count,
                                const clutch_tune_desc *desc, size_t desc_size,
                                clutch_tune_settings *settings, size_t settings_size)
{
    if (!queue || (arg_count && !args))
        return CLUTCH__NULL("queue and args");
    search state = {.started = clutch__os_now()};
    clutch_status status = clutch__struct_in(&state.desc, sizeof state.desc, desc, desc_size);
    if (!status && (!(state.desc.tolerance >= 0) || !(state.desc.budget >= 0) || state.desc.effort > 100))
        status = CLUTCH__FAIL(CLUTCH_INVALID,
                              "the tolerance and the budget cannot be negative, nor the effort over 100");
    if (!status && settings)
        status = clutch__struct_out(settings, settings_size, &(clutch_tune_settings){0}, sizeof *settings);
    if (!status)
        status = clutch__problem_read(queue->context, problem, problem_size, program_size, &state.problem);
    if (status)
        return status;
    state.desc.effort = state.desc.effort ? state.desc.effort : DEFAULT_EFFORT;
    status = recall(&state);
    clutch_kernel *keeper = state.problem.given.kernel;
    clutch_arg *kept = NULL;
    if (!status && !state.results.finished && keeper && clutch__uses_kept(keeper, arg_count)) {
        status = clutch__kept_copy(keeper, &kept);
        args = kept;
        arg_count = keeper->info.arg_count;
        if (status)
            clutch__launch_blame(status, keeper, &(clutch_launch){0});
    }
    if (!status && !state.results.finished)
        status = run(&state, queue, args, arg_count);
    clutch__arguments_free(kept, arg_count);
    clutch_tune_settings best = clutch__best_settings(&state.problem, &state.results);
    if (settings)
        clutch__struct_out(settings, settings_size, &best, sizeof best);
    free(state.results.trials);
    return status;
}
