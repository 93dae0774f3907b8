/* A Gaussian process over the candidates, with the next trial where its optimistic guess is best.
 *
 * It models the square of each candidate's rank, the share of those tried that it beats. Cliffs then do not
 * drown the differences among the fast, and the slow still show which way is up. Each trial adds one row to a
 * Cholesky factor, and one column to every point's projection on it. */
#include "tune/surrogate.h"

#include "base/count.h"
#include "base/error.h"

#include <stdlib.h>

enum { MOST_MODELLED = 256 };
static const float noise = 0.05F;

typedef struct clutch__observation {
    size_t point;
    uint64_t time;
    float diagonal;
} observation;

/* The library links no maths library. */
static float square_root(float value)
{
    float root = 0.5F;
    for (int i = 0; i < 8; i++)
        root = 0.5F * (root + value / root);
    return root;
}

static float likeness(const clutch__point *a, const clutch__point *b)
{
    float product = 1;
    for (size_t i = 0; i < CLUTCH_TUNE_MAX_PARAMETERS; i++) {
        float distance = (float)(a->at[i] - b->at[i]) / 255;
        if (a->at[i] != b->at[i])
            product *= 0.93F / (1 + 0.6F * distance * distance);
    }
    return product;
}

static float dot(const float *a, const float *b, size_t count)
{
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

clutch_status clutch__surrogate_open(clutch__surrogate *model, const clutch__point *points, size_t count,
                                     size_t planned, bool has_budget)
{
    *model = (clutch__surrogate){
        .points = points, .count = count, .planned = clutch__min(planned, count), .random = 1};
    model->capacity = planned < count || has_budget ? clutch__min(model->planned, MOST_MODELLED) : 0;
    model->tried = calloc(count + 1, sizeof *model->tried);
    model->variance = calloc(count + 1, sizeof *model->variance);
    model->projections = calloc(count * model->capacity + 1, sizeof *model->projections);
    model->observations = calloc(model->capacity + 1, sizeof *model->observations);
    if (!model->tried || !model->variance || !model->projections || !model->observations)
        return CLUTCH__NO_MEMORY();
    for (size_t i = 0; i < count; i++)
        model->variance[i] = 1;
    return CLUTCH_OK;
}

void clutch__surrogate_close(clutch__surrogate *model)
{
    free(model->tried);
    free(model->variance);
    free(model->projections);
    free(model->observations);
}

void clutch__surrogate_tell(clutch__surrogate *model, size_t point, uint64_t time)
{
    model->tried[point] = true;
    model->tried_count++;
    size_t row = model->modelled;
    if (row == model->capacity)
        return;
    const float *own = model->projections + point * model->capacity;
    float diagonal = square_root((model->variance[point] > 0 ? model->variance[point] : 0) + noise);
    for (size_t i = 0; i < model->count; i++) {
        float *other = model->projections + i * model->capacity;
        other[row] = (likeness(&model->points[i], &model->points[point]) - dot(other, own, row)) / diagonal;
        model->variance[i] -= other[row] * other[row];
    }
    model->observations[model->modelled++] = (observation){point, time, diagonal};
}

/* Solves for the weights that turn a point's projection into its predicted score, less the mean. */
static void fit(const clutch__surrogate *model, float *weights)
{
    float mean = 0;
    for (size_t i = 0; i < model->modelled; i++) {
        /* A failure wraps round to the slowest. */
        size_t slower = 0;
        for (size_t other = 0; other < model->modelled; other++)
            slower += model->observations[other].time - 1 > model->observations[i].time - 1;
        float rank = (float)slower / (float)model->modelled;
        weights[i] = rank * rank;
        mean += weights[i] / (float)model->modelled;
    }
    for (size_t i = 0; i < model->modelled; i++) {
        const observation *seen = &model->observations[i];
        weights[i] =
            (weights[i] - mean - dot(model->projections + seen->point * model->capacity, weights, i)) /
            seen->diagonal;
    }
}

size_t clutch__surrogate_next(clutch__surrogate *model)
{
    enum { RANDOM_SHARE = 4, LEAST_RANDOM = 4 };
    if (model->tried_count >= model->planned)
        return model->count;
    /* The first trials are scattered, always in the same way, so that a run that carries on retraces them. */
    model->random = model->random * 1664525 + 1013904223;
    size_t chosen = model->capacity ? (model->random >> 8) % model->count : model->tried_count;
    while (model->tried[chosen % model->count])
        chosen++;
    chosen %= model->count;
    if (!model->capacity || (model->tried_count * RANDOM_SHARE < model->capacity &&
                             (model->time_spent * RANDOM_SHARE < 1 || model->tried_count < LEAST_RANDOM)))
        return chosen;

    float weights[MOST_MODELLED];
    fit(model, weights);
    /* Curiosity fades as the trials or the time run out. */
    const float trials_spent = (float)model->tried_count / (float)model->planned;
    float curiosity =
        0.02F + 0.1F * (1 - (trials_spent > model->time_spent ? trials_spent : model->time_spent));
    float best = -1e9F;
    for (size_t i = 0; i < model->count; i++) {
        float hope = model->tried[i]
                         ? -1e9F
                         : dot(model->projections + i * model->capacity, weights, model->modelled) +
                               curiosity * square_root(model->variance[i] > 0 ? model->variance[i] : 0);
        if (hope > best) {
            best = hope;
            chosen = i;
        }
    }
    return chosen;
}
