/* The recipe that the drop-in saves, and the one that it builds while the client starts. */
#ifndef CLUTCH_DROPIN_RECIPES_H
#define CLUTCH_DROPIN_RECIPES_H

#include "shadow.h"

/* Starts on $CLUTCH_RECIPE for a device that is about to get its first context. Give the result, which may be
 * NULL, to the second once the driver has answered. */
struct clutch_batch *clutch__recipe_begin(cl_device_id device);
void clutch__recipe_go_on(struct clutch_batch *batch);

/* Waits if the recipe's batch is at work on a program, and otherwise takes it from the batch. */
void clutch__recipe_await(clutch_context *context, const clutch__prepared *prepared);

/* Adds a program that has built to $CLUTCH_SAVE_RECIPE. */
void clutch__recipe_note(const clutch__shadow *shadow, const clutch__prepared *prepared);

#endif
