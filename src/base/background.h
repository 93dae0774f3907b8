/* Keeps the library's threads out of the driver while the process exits. */
#ifndef CLUTCH_BASE_BACKGROUND_H
#define CLUTCH_BASE_BACKGROUND_H

#include <stdbool.h>

/* Call it on the thread that begins background work. */
void clutch__watch_exit(void);

/* After that, whether the host's exit handlers and destructors have begun. */
bool clutch__exiting(void);

/* Brackets a background thread's use of the driver, whose exit handlers would pull its state away. An exit
 * waits for the step that is under way, and from then on `enter` is false. `compiles` says that the step may
 * use the compiler, as a fetch of a binary does too. */
bool clutch__background_enter(bool compiles);
void clutch__background_leave(void);

#endif
