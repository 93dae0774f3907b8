/* Keeps the library's threads out of the driver while the process exits. */
#include "base/background.h"

#include "base/os_process.h"

#include <stdlib.h>

static atomic_bool exiting;
static atomic_uint busy;
static atomic_uint registrations;
static _Thread_local unsigned own_steps; /* A callback may call exit. */

static void wait_for_threads(void)
{
    enum { PAUSE = 1000000, MOST_PAUSES = 30000 };
    atomic_store(&exiting, true);
#ifndef _WIN32 /* Windows has ended every other thread by now. */
    for (int i = 0; i < MOST_PAUSES && !clutch__forked() && atomic_load(&busy) > own_steps; i++)
        clutch__os_sleep(PAUSE);
#endif
}

bool clutch__background_enter(void)
{
    /* Handlers run latest first, and a driver adds its own as it first needs its parts, so ours is added
     * again. */
    enum { MOST_REGISTRATIONS = 4 };
    own_steps++;
    atomic_fetch_add(&busy, 1);
    if (atomic_load(&exiting)) {
        clutch__background_leave();
        return false;
    }
    if (atomic_load(&registrations) < MOST_REGISTRATIONS) {
        atomic_fetch_add(&registrations, 1);
        (void)atexit(wait_for_threads);
    }
    return true;
}

void clutch__background_leave(void)
{
    own_steps--;
    atomic_fetch_sub(&busy, 1);
}
