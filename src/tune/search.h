/* One call's search, which its stages share. */
#ifndef CLUTCH_TUNE_SEARCH_H
#define CLUTCH_TUNE_SEARCH_H

#include "tune/checker.h"
#include "tune/results.h"

enum { CLUTCH__FINALISTS = 6, CLUTCH__FINAL_ROUNDS = 9 };

typedef struct clutch__finalist {
    clutch__trial trial;
    clutch_kernel *kernel; /* NULL if an earlier run tried it. */
    uint64_t times[CLUTCH__FINAL_ROUNDS];
} clutch__finalist;

typedef struct clutch__tuning {
    clutch__problem problem;
    clutch_tune_desc desc;
    clutch__results results;
    clutch__runner runner;
    clutch__checker checker;
    clutch__finalist fallback;                   /* The default. */
    clutch__finalist leaders[CLUTCH__FINALISTS]; /* The fastest first. */
    size_t leader_count;
    bool has_seed;
    clutch__trial seed; /* The winner at a nearby size, or the default if that stayed. */
    uint64_t started;
    size_t saved_trials; /* So many are in the cache. */
    bool noted_trial;    /* The cache has had a note of the trial under way. */
    size_t variants_planned, variants_begun;
    uint64_t default_turn;    /* Nanoseconds on the host for one turn of the default's in the final. */
    uint64_t compile_started; /* 0 once the variant has had its first trial. */
    uint64_t longest_compile; /* Nanoseconds. */
    bool cancelled;
    bool refining; /* Twice as many groups are tried. */
    bool out_of_time;
} clutch__tuning;

static inline bool clutch__ends_search(clutch_status status)
{
    return status == CLUTCH_DEVICE_LOST || status == CLUTCH_OUT_OF_HOST_MEMORY;
}

/* Whether the search is cancelled, or has spent this share of its budget. */
bool clutch__search_must_stop(clutch__tuning *search, double share);

/* Call the caller's `progress` and `trial`. */
void clutch__search_report(clutch__tuning *search, size_t trials_left);
void clutch__search_tell(const clutch__tuning *search, const clutch__trial *trial,
                         clutch_trial_outcome outcome, const char *detail);

/* Gives a candidate's launch, and readies the runner's arguments for it. */
clutch_launch clutch__search_launch(clutch__tuning *search, const clutch__trial *candidate);

/* Tries candidates, and leaves the best in `leaders`. The runner and the checker are open. */
clutch_status clutch__search_candidates(clutch__tuning *search);

#endif
