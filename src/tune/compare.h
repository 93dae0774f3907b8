/* Compares a candidate's output with the right one, and prepares data in which skipped work shows. Pure
 * logic. */
#ifndef CLUTCH_TUNE_COMPARE_H
#define CLUTCH_TUNE_COMPARE_H

#include <clutch/base.h>

/* The contents of one stretch of memory, before and after a launch that is right. */
typedef struct clutch__reference_output {
    clutch_type type; /* A floating type, or U8 for anything that must be equal. */
    size_t size;
    char *before;
    char *after;
    double tolerance; /* 0 for the type's default. */
    /* Of the numbers that the launch writes. One that is below `small_size` may differ as much as that may. A
     * tenth of all may differ as much as `usual_size` may. */
    double small_size, usual_size;
    size_t tenth; /* How many that is. */
} clutch__reference_output;

/* Sets the two sizes from the contents. */
void clutch__output_measure(clutch__reference_output *output);

/* Fails with CLUTCH_INVALID, and names the first element that differs. */
clutch_status clutch__output_compare(const clutch__reference_output *output, const char *actual);

/* For memory that is never read: makes every element of `before` far from what it is in `after`. */
void clutch__output_spoil(clutch__reference_output *output);

/* For memory that is read too: slightly changes the fractional numbers that the launch leaves as they are,
 * which hardly steer a kernel as a whole number may. False if there were none. */
bool clutch__output_nudge(clutch__reference_output *output);

/* Whether most elements hold their answer from the start, and are not such as can be nudged. */
bool clutch__output_is_mostly_given(const clutch__reference_output *output);

/* Whether a launch from a spoilt start has written anything other than `earlier`, its output from the real
 * one. */
bool clutch__output_shows_start(const clutch__reference_output *output, const char *earlier);

#endif
