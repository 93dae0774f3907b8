/* Keeps a search's work safe from a crash, in a number of bytes that grows in step with the trials.
 *
 * All the trials are stored each time that they have grown by a quarter. Between times, a small entry of its
 * own names the trial under way, so that a candidate which ends the process is not tried again. */
#ifndef CLUTCH_TUNE_CHECKPOINT_H
#define CLUTCH_TUNE_CHECKPOINT_H

#include "tune/search.h"

/* Adds the candidate that an earlier process never finished, if there is one, to those that are deadly. */
clutch_status clutch__checkpoint_recover(clutch__tuning *search);

/* Call it before a candidate is compiled or launched. */
void clutch__checkpoint_before(clutch__tuning *search, const clutch__trial *candidate);

/* Stores everything, when no trial is under way. */
void clutch__checkpoint_save(clutch__tuning *search);

#endif
