/* Keeps the library's threads out of the driver while the process exits. */
#ifndef CLUTCH_BASE_BACKGROUND_H
#define CLUTCH_BASE_BACKGROUND_H

#include <stdbool.h>

/* Brackets a background thread's use of the driver, whose exit handlers would pull its state away. An exit
 * waits for the step that is under way, and from then on `enter` is false. */
bool clutch__background_enter(void);
void clutch__background_leave(void);

/* After the first, the second tells whether the host's exit handlers and destructors have begun. */
void clutch__watch_exit(void);
bool clutch__exiting(void);

#endif
