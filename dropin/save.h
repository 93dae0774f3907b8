/* The drop-in's cache, and saving a client's compile in it. */
#ifndef CLUTCH_DROPIN_SAVE_H
#define CLUTCH_DROPIN_SAVE_H

#include "shadow.h"

/* NULL if it cannot be made. */
clutch_cache *clutch__dropin_cache(void);

/* Saves its compile, if that has succeeded by now. */
void clutch__shadow_save(clutch__shadow *shadow);

/* Where fetching is slow, a save waits for the exit. The second takes over the drop-in's reference, unless
 * it returns false. */
bool clutch__shadow_is_worth_a_slow_save(const clutch__shadow *shadow);
bool clutch__shadow_leave_for_exit(clutch__shadow *shadow);

#endif
