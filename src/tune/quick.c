/* The quick search: a spread of groups, two steps from the best to its neighbours, and a short final.
 * Launches go to the device in batches, since a wait costs more than a small kernel. */
#include "tune/quick.h"

#include "tune/space.h"

enum { SPREAD = 8, NEIGHBOURS = 4, STEPS = 2, FINALISTS = 2, FINAL_ROUNDS = 2 };

/* Each candidate keeps its least time, as noise only adds. One that is refused gets none. */
static clutch_status time_batch(clutch__tuning *search, clutch__trial *const *batch, size_t count)
{
    clutch_launch launches[CLUTCH__MOST_RUNS] = {0};
    uint64_t times[CLUTCH__MOST_RUNS] = {0};
    for (size_t i = 0; i < count; i++)
        launches[i] = clutch__search_launch(search, batch[i]);
    clutch_kernel *kernel = search->fallback.kernel;
    clutch_status status = clutch__runner_time_each(&search->runner, kernel, launches, count, times);
    const bool one_by_one = status != CLUTCH_OK;
    for (size_t i = 0; i < count && !clutch__ends_search(status); i++) {
        if (one_by_one)
            status = clutch__runner_time_each(&search->runner, kernel, &launches[i], 1, &times[i]);
        if (!status && times[i] && (!batch[i]->time || times[i] < batch[i]->time))
            batch[i]->time = times[i];
    }
    return clutch__ends_search(status) ? status : CLUTCH_OK;
}

/* Times the trials from this one on. */
static clutch_status time_new(clutch__tuning *search, size_t first)
{
    clutch__trials *trials = &search->results.trials;
    clutch__trial *batch[CLUTCH__MOST_RUNS];
    for (size_t i = first; i < trials->count; i++)
        batch[i - first] = &trials->items[i];
    clutch_status status =
        first < trials->count ? time_batch(search, batch, trials->count - first) : CLUTCH_OK;
    clutch__search_report(search, 0);
    return status;
}

static bool fills_the_hardware(const clutch__trial *candidate, const clutch_kernel *kernel)
{
    return (size_t)candidate->local[0] * candidate->local[1] * candidate->local[2] >=
               kernel->info.preferred_multiple &&
           !candidate->batch_modifier;
}

/* An even sample of the groups that are at least as wide as the hardware; or of all, if few are. */
static clutch_status add_spread(clutch__tuning *search, const clutch__space *space)
{
    size_t wide = 0;
    for (size_t i = 0; i < space->count; i++)
        wide += fills_the_hardware(&space->candidates[i], search->fallback.kernel);
    const bool takes_all = wide < SPREAD;
    const size_t count = takes_all ? space->count - 1 : wide;
    clutch_status status = CLUTCH_OK;
    for (size_t i = 1, seen = 0, taken = 0; i < space->count && taken < SPREAD && !status; i++) {
        if (!takes_all && !fills_the_hardware(&space->candidates[i], search->fallback.kernel))
            continue;
        /* The middle of each of the equal parts. */
        if (seen++ >= (2 * taken + 1) * count / (2 * (size_t)SPREAD)) {
            status = clutch__trials_add(&search->results.trials, &space->candidates[i]);
            taken++;
        }
    }
    return status;
}

static clutch_status add_neighbours(clutch__tuning *search, const clutch__space *space, clutch__trial centre)
{
    clutch__trials *trials = &search->results.trials;
    clutch_status status = CLUTCH_OK;
    for (size_t added = 0; added < NEIGHBOURS && !status; added++) {
        const clutch__trial *nearest = NULL;
        unsigned least = UINT32_MAX;
        for (const clutch__trial *one = space->candidates; one < space->candidates + space->count; one++) {
            const unsigned distance = clutch__group_distance(one, &centre);
            if (distance < least && !clutch__trials_find(trials, one)) {
                nearest = one;
                least = distance;
            }
        }
        status = nearest ? clutch__trials_add(trials, nearest) : CLUTCH_OK;
    }
    return status;
}

/* The fastest trial but the default, which is the first, and one other; or NULL. */
static clutch__trial *fastest_but(const clutch__trials *trials, const clutch__trial *other)
{
    clutch__trial *best = NULL;
    for (clutch__trial *one = trials->items + 1; one < trials->items + trials->count; one++)
        if (one->time && one != other && (!best || one->time < best->time))
            best = one;
    return best;
}

/* The winner must lead by 2%, as there are few samples. */
static clutch_status judge(clutch__tuning *search)
{
    clutch__results *results = &search->results;
    clutch__trial *fallback = results->trials.items;
    clutch__trial *field[] = {fallback, fastest_but(&results->trials, NULL), NULL};
    field[FINALISTS] = fastest_but(&results->trials, field[1]);
    clutch__trial *batch[FINAL_ROUNDS * CLUTCH__COUNT(field)];
    size_t count = 0;
    for (size_t i = 0; i < CLUTCH__COUNT(batch); i++)
        if (field[i % CLUTCH__COUNT(field)])
            batch[count++] = field[i % CLUTCH__COUNT(field)];
    const bool screened = !search->out_of_time && !search->cancelled;
    if (clutch__search_must_stop(search, 1))
        return CLUTCH_OK;
    clutch_status status = time_batch(search, batch, count);
    if (status)
        return status;
    const clutch__trial *best = fastest_but(&results->trials, NULL);
    results->finished = screened;
    results->default_time = fallback->time;
    results->has_winner = best && best->time < fallback->time - fallback->time / 50;
    results->winner = best ? *best : *fallback;
    for (const clutch__trial *one = fallback; one < fallback + results->trials.count; one++)
        clutch__search_tell(search, one, one->time ? CLUTCH_TRIAL_TIMED : CLUTCH_TRIAL_NOT_RUN,
                            one->time ? "" : "its launch was refused, or gave no time that can be believed");
    return CLUTCH_OK;
}

static clutch_status climb(clutch__tuning *search, const clutch__space *space)
{
    clutch__trials *trials = &search->results.trials;
    /* This launch warms up, and shows whether the driver's times can be believed. */
    const clutch_launch launch = clutch__search_launch(search, &search->fallback.trial);
    clutch_status status =
        clutch__runner_time(&search->runner, search->fallback.kernel, &launch, 1, &(uint64_t){0});
    search->runner.by_host_clock |= status == CLUTCH_DRIVER_ERROR;
    if (!status || status == CLUTCH_DRIVER_ERROR)
        status = clutch__trials_add(trials, &space->candidates[0]);
    if (!status)
        status = search->has_seed ? add_neighbours(search, space, search->seed) : add_spread(search, space);
    if (!status)
        status = time_new(search, 0);
    for (size_t step = 0;
         step < STEPS && !search->has_seed && !status && !clutch__search_must_stop(search, 0.75); step++) {
        const clutch__trial *best = fastest_but(trials, NULL);
        const size_t first = trials->count;
        status = best ? add_neighbours(search, space, *best) : CLUTCH_OK;
        if (!status)
            status = time_new(search, first);
    }
    return status ? status : judge(search);
}

clutch_status clutch__search_quickly(clutch__tuning *search, clutch_queue *callers, const clutch_arg *args)
{
    const clutch_kernel *kernel = search->fallback.kernel;
    clutch__space space = {0};
    search->results.trials.count = 0;
    search->results.effort = 0;
    search->results.has_winner = false;
    search->results.method = CLUTCH__BY_QUICK_SEARCH;
    /* A seed with no group says that the default stayed at its size, which tells nothing of where to look. */
    search->has_seed &= search->seed.local[0] != 0;
    clutch_status status = clutch__space_of_groups(&search->problem, &search->fallback.trial, kernel, &space,
                                                   &search->results.caution);
    search->results.finished = !status && space.count < 2;
    if (!status && !search->results.finished)
        status = clutch__runner_open(&search->runner, callers, kernel, args, true);
    if (!status && !search->results.finished)
        status = climb(search, &space);
    clutch__space_free(&space);
    return status;
}
