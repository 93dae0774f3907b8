/* Chooses which candidate to try next, from the times of those tried so far. Pure logic. */
#ifndef CLUTCH_TUNE_SURROGATE_H
#define CLUTCH_TUNE_SURROGATE_H

#include <clutch/tune.h>

/* A candidate's place along each axis, from 0 to 255. Near places are taken to have like times. */
typedef struct clutch__point {
    uint8_t at[CLUTCH_TUNE_MAX_PARAMETERS];
} clutch__point;

typedef struct clutch__surrogate {
    const clutch__point *points;
    size_t count;
    size_t planned; /* Trials in all. */
    size_t tried_count;
    size_t modelled; /* The first so many trials shape the model. */
    size_t capacity;
    float time_spent; /* The share of a budget, which the caller keeps up to date. The trials may end early by
                         it. */
    uint32_t random;
    bool *tried;
    float *variance;    /* Of each point's prediction. */
    float *projections; /* `capacity` for each point. */
    struct clutch__observation *observations;
} clutch__surrogate;

/* With `has_budget` the order matters even if all the points are planned. Close it either way. */
clutch_status clutch__surrogate_open(clutch__surrogate *model, const clutch__point *points, size_t count,
                                     size_t planned, bool has_budget);
void clutch__surrogate_close(clutch__surrogate *model);

/* Gives an untried point; `count` once the planned trials are spent. */
size_t clutch__surrogate_next(clutch__surrogate *model);

/* A time of 0 is a failure. */
void clutch__surrogate_tell(clutch__surrogate *model, size_t point, uint64_t time);

#endif
