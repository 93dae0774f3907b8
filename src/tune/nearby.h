/* The results of one problem at other global sizes, from which a search for a new size starts. */
#ifndef CLUTCH_TUNE_NEARBY_H
#define CLUTCH_TUNE_NEARBY_H

#include "tune/results.h"

/* Gives the best candidate at the nearest size that is within a factor of two on each axis. A result of the
 * quick search serves only another one. */
bool clutch__nearby_find(const clutch__problem *problem, bool quick, clutch__trial *seed);

/* Adds a finished search's result. */
void clutch__nearby_add(const clutch__problem *problem, const clutch__results *results);

#endif
