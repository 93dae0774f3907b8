/* What a search found, and the three forms in which it is shown. */
#ifndef CLI_FINDINGS_H
#define CLI_FINDINGS_H

#include "problem.h"

typedef struct trial {
    clutch_tune_settings settings;
    clutch_trial_outcome ending;
    char *detail; /* The library's error, or empty. */
} trial;

typedef struct trial_list {
    trial *items;
    size_t count;
    size_t capacity;
} trial_list;

typedef struct findings {
    const space *all;
    const char *device;
    const char *tag;
    const char *options;
    trial_list trials;  /* In the order in which they were tried. */
    trial_list leaders; /* The fastest first. It is empty if no final was held. */
    clutch_tune_settings best;
    bool was_stored; /* An earlier command finished the search. */
    bool incomplete; /* Memory ran out while they were collected. */
} findings;

/* The library's callbacks, whose `user` is the findings. */
void findings_add_trial(void *user, const clutch_tune_settings *settings, clutch_trial_outcome ending,
                        const char *detail);
void findings_add_leader(void *user, const clutch_tune_settings *settings);
void findings_release(findings *found);

/* The library's outcomes come first, and then those of candidates that are left out. */
enum { ENDING_RESTRICTED = CLUTCH_TRIAL_DROPPED_EARLIER + 1, ENDING_MISSHAPEN, ENDING_COUNT };

typedef struct ending_words {
    const char *key;    /* For JSON. */
    const char *phrase; /* For people. */
} ending_words;

extern const ending_words endings[ENDING_COUNT];

size_t ending_of(const refusal *why);
size_t findings_count(const findings *found, size_t ending);

/* All that were dropped or left out. */
size_t findings_dropped(const findings *found);

bool findings_is_best(const findings *found, const clutch_tune_settings *settings);

/* How many times faster the best is than the default; 1 if the default stays. */
double findings_gain(const findings *found);

double milliseconds(uint64_t nanoseconds);

/* findings_text.c, on standard error. */
void findings_print(const findings *found);

/* findings_json.c, on standard output. */
outcome findings_print_json(const findings *found);

/* findings_html.c. */
outcome findings_write_html(const findings *found, const char *path);

/* findings_chart.c. Both write SVG on one axis of time, and need a trial that was timed. */
void chart_spread(const findings *found, FILE *page);

/* The factor is the index of a parameter, or the number of parameters for the size of the group, which
 * has a chart only if it varies. */
void chart_effect(const findings *found, size_t factor, FILE *page);

#endif
