/* A problem on the fake driver whose times are computed, with one best candidate planted among them. */
#ifndef TEST_PLANTED_H
#define TEST_PLANTED_H

#include "fake/client.h"
#include "support/test.h"

enum { BEST_GROUP = 32, BEST_TILE = 4, BEST_MODIFIER = -1, BEST_TIME = 1000, MOST_GROUP = 1024 };

typedef struct candidate {
    size_t group; /* Its width; 0 if left to the driver. */
    long tile;
    int64_t modifier;
} candidate;

typedef struct planted {
    const fake_controls *fake;
    clutch_context *context;
    clutch_queue *queue;
    clutch_program_desc program;
    clutch_tune_problem problem;
    /* Changes the usual outcome of a launch. Optional. */
    void (*twist)(candidate which, fake_outcome *outcome);
    uint64_t launches_of_group[MOST_GROUP + 1];
} planted;

extern planted plant;

/* Starts on a Mali with these settings of the fake: 256 items, with TILE among 1, 2, 4 and 8. */
void plant_begin(const char *settings);

/* Moves to a new context, as a later process would have. */
void plant_restart(const clutch_context_desc *desc);

clutch_status plant_try(clutch_tune_desc desc, clutch_tune_settings *settings);
clutch_tune_settings plant_tune(clutch_tune_desc desc);
clutch_tune_settings plant_stored(void);
uint64_t plant_launches(void);

uint64_t planted_time(candidate which);
bool is_default(candidate which);
void assert_planted_best(clutch_tune_settings settings);
void assert_default(clutch_tune_settings settings);

#define EXHAUSTIVE ((clutch_tune_desc){.effort = 100})

#endif
