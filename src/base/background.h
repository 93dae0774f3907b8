/* Keeps the library's threads out of the driver while the process exits. */
#ifndef CLUTCH_BASE_BACKGROUND_H
#define CLUTCH_BASE_BACKGROUND_H

#include <stdbool.h>

/* Call it on the thread that begins background work. */
void clutch__watch_exit(void);

/* After that, whether the host's exit handlers and destructors have begun. */
bool clutch__exiting(void);

/* All but a load use parts of the driver's compiler for the first time. */
typedef enum clutch__step {
    CLUTCH__STEP_LOAD,
    CLUTCH__STEP_COMPILE,
    CLUTCH__STEP_SAVE,
    CLUTCH__STEP_NATIVE,
    CLUTCH__STEP_KINDS
} clutch__step;

/* Brackets a background thread's use of the driver, whose exit handlers would pull its state away. An exit
 * waits for the step that is under way, and from then on `enter` is false. */
bool clutch__background_enter(clutch__step step);
void clutch__background_leave(void);

#endif
