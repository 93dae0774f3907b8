/* Lists the candidates: combinations of values, and each one's groups and batch modifiers. */
#ifndef CLUTCH_TUNE_SPACE_H
#define CLUTCH_TUNE_SPACE_H

#include "tune/results.h"
#include "tune/surrogate.h"

/* The first is the default. Zero is empty. */
typedef struct clutch__space {
    clutch__trial *candidates;
    clutch__point *points;
    size_t count;
    size_t capacity;
    size_t point_capacity;
} clutch__space;

/* Every combination that meets the constraints, or an even sample of 8,192. */
clutch_status clutch__space_of_values(const clutch__problem *problem, clutch__space *space);

/* Every legal way to launch the kernel that has `variant`'s values. If other groups are left out because they
 * may be unsafe, it sets `caution`. */
clutch_status clutch__space_of_groups(const clutch__problem *problem, const clutch__trial *variant,
                                      const clutch_kernel *kernel, clutch__space *space,
                                      clutch__caution *caution);

/* The sum, over the axes and the batch modifier, of the doublings between two candidates that have groups. It
 * is in steps of 1/24. */
unsigned clutch__group_distance(const clutch__trial *a, const clutch__trial *b);
void clutch__space_free(clutch__space *space);

#endif
